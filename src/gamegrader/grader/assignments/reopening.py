"""Noticing that a change lets students answer a question whose key they have been shown."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment, Instance, KeySeen
from gamegrader.grader.courses import service as courses
from gamegrader.grader.database import now
from gamegrader.grader.gradebook import loading, rules

MOST_IDS_LISTED = 10


def warnings(assignment: Assignment, reopened: set[tuple[str, str]]) -> Iterator[str]:
    for question in assignment.questions:
        if ids := sorted(student for slug, student in reopened if slug == question.slug):
            listed = ", ".join(ids[:MOST_IDS_LISTED])
            if len(ids) > MOST_IDS_LISTED:
                listed += f" and {len(ids) - MOST_IDS_LISTED} more"
            yield (
                f"{question.slug}: {listed} saw its solution or full feedback, and can now answer it again. "
                "Consider a reissue."
            )


def could_use_key(db: Session, assignment: Assignment) -> set[tuple[str, str]]:
    """Each question's slug with the id of a student who has seen its key and can still gain by it."""
    asked = [question.id for question in assignment.questions]
    seen = set(db.scalars(select(KeySeen.instance_id).join(Instance).where(Instance.question_id.in_(asked))))
    if not seen:
        return set()
    members = db.scalars(courses.students(assignment.course)).all()
    policy = loading.policy(db, assignment)
    issued = assignments.instances(db, assignment.questions)
    found = set()
    for member, student in zip(members, loading.students(db, assignment, members), strict=True):
        grade = rules.grade(policy, student)
        for question in assignment.questions:
            instance, rule = issued.get((question.id, member.id)), policy.questions[question.id]
            if instance and instance.id in seen and rules.takes_answers(policy, grade.terms, rule, now()):
                problem = instance.load()
                if any(
                    rules.attempts_left(grade.terms, student, rule, part, problem.ask(part).has_few_choices)
                    for part in question.weights
                    if grade.parts[question.id, part].score < 1
                ):
                    found.add((question.slug, member.student_id))
    return found
