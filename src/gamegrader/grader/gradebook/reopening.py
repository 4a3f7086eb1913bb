"""Noticing that a change lets students answer a question whose key they have been shown."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import Assignment, Instance, KeySeen, Member
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules, timing
from gamegrader.grader.grading.facts import Policy, Student
from gamegrader.grader.support.times import now

MOST_IDS_LISTED = 10

Seen = Mapping[tuple[int, int, int], Instance]
"""The instances whose keys were shown, by question id, member id and issue."""


def keys_seen(db: Session, assignment: Assignment, members: Sequence[Member]) -> Seen:
    seen = db.scalars(loading.of_members(select(Instance).join(KeySeen), assignment, members))
    return {(instance.question_id, instance.member_id, instance.issue): instance for instance in seen}


def could_use_key(policy: Policy, students: Sequence[Student], seen: Seen) -> set[tuple[int, int]]:
    """The id of each question, with that of a student who has seen its key and can still gain by it."""
    reopened = set()
    for student in students if seen else ():
        student_policy = timing.policy_for(policy, student)
        for question in policy.questions.values():
            work = student.work.get(question.id)
            # A key of a mastery question is for a round that is over.
            instance = work and not question.mastery and seen.get((question.id, student.id, work.issue))
            if instance and timing.takes_answers(policy, student_policy, question, now()):
                problem = instance.load()
                if any(
                    rules.attempts_left(
                        student_policy, student, question, part, problem.ask(part).has_few_choices
                    )
                    for part in instance.question.weights
                    if rules.grade_part(policy, student_policy, student, question, part).score < 1
                ):
                    reopened.add((question.id, student.id))
    return reopened


def warnings(
    assignment: Assignment, members: Sequence[Member], reopened: set[tuple[int, int]]
) -> Iterator[str]:
    for question in assignment.questions:
        if ids := sorted(member.student_id for member in members if (question.id, member.id) in reopened):
            listed = ", ".join(ids[:MOST_IDS_LISTED])
            if len(ids) > MOST_IDS_LISTED:
                listed += f" and {len(ids) - MOST_IDS_LISTED} more"
            yield (
                f"{question.heading}: {listed} saw its solution or full feedback, and can now answer it "
                "again. Consider a reissue."
            )
