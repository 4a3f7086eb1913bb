"""One student's work on an assignment: the stored answers, beside what the rules make of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, Self

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload

from gamegrader.generators import Part, Problem
from gamegrader.grader.assignments.snapshots import INSTANCE_COLUMNS, InstanceSnapshot, instance_from
from gamegrader.grader.db.models import (
    Answer,
    Assignment,
    HandMark,
    Instance,
    Member,
    Question,
    Submission,
)
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, Handling, QuestionPolicy, Student, Work
from gamegrader.grader.submissions import assignment_cache
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.submissions.problem_cache import CachedProblem, cached_problem
from gamegrader.grader.support.errors import still_being_made

# Statements are built once, as building one takes longer than running it.
_THEIRS = Instance.member_id == bindparam("member"), Question.assignment_id == bindparam("assignment")
_WITH_MARKS = joinedload(Submission.answers).joinedload(Answer.marks)
_INSTANCES = select(*INSTANCE_COLUMNS).join(Question).where(*_THEIRS).order_by(Instance.issue)
_SUBMISSIONS = (
    select(Submission)
    .join(Instance)
    .join(Question)
    .where(*_THEIRS)
    .order_by(Submission.id)
    .options(_WITH_MARKS)
)
_SUBMISSION = (
    select(Submission, Question.assignment_id, *INSTANCE_COLUMNS)
    .join(Submission.instance)
    .join(Instance.question)
    .where(Submission.id == bindparam("id"))
    .options(_WITH_MARKS)
)
_UNMARKED = (
    select(Answer.id)
    .join(Submission)
    .join(Instance)
    .where(Submission.id == bindparam("id"), Instance.member_id == bindparam("member"))
    .where(Answer.handling == Handling.CHARGED, ~Answer.marks.any())
)
_CLASSMATE_WITH_THE_SAME = (
    select(Instance.id)
    .where(Instance.question_id == bindparam("question"), Instance.likeness == bindparam("likeness"))
    .where(Instance.member_id != bindparam("member"))
    .limit(1)
)
_HAND_MARKS = loading.HAND_MARKS.where(HandMark.identity.in_(bindparam("identities", expanding=True)))


def current_instances(
    db: Session, assignment: AssignmentSnapshot, member_id: int
) -> dict[int, InstanceSnapshot]:
    """By question id."""
    rows = db.connection().execute(_INSTANCES, {"member": member_id, "assignment": assignment.id})
    issued = (instance_from(row, assignment.questions) for row in rows)
    return {each.question_id: each for each in issued if each.issue not in assignment.undone_actions}


class StoredSubmission(NamedTuple):
    """A submission, with its answers and their marks, and what it answers."""

    submission: Submission
    assignment: AssignmentSnapshot
    instance: InstanceSnapshot


def find_submission(db: Session, submission_id: int) -> StoredSubmission | None:
    # Rows that hold JSON cannot be compared, and all of these have the same submission.
    if not (rows := db.execute(_SUBMISSION, {"id": submission_id}).unique(lambda row: row[0]).all()):
        return None
    submission, assignment_id, *instance = rows[0]
    assignment = assignment_cache.get(db, assignment_id)
    return StoredSubmission(submission, assignment, instance_from(instance, assignment.questions))


def is_waiting(db: Session, submission_id: int, student: Member) -> bool:
    """Whether a worker has yet to mark this student's submission."""
    return bool(db.connection().execute(_UNMARKED, {"id": submission_id, "member": student.id}).all())


class StudentAssignment:
    """All of one student's questions on an assignment, and their grade."""

    def __init__(self, db: Session, assignment: AssignmentSnapshot, member: Member) -> None:
        self.db, self.assignment, self.member = db, assignment, member
        instances = current_instances(db, assignment, member.id)
        submissions = (
            db.scalars(_SUBMISSIONS, {"member": member.id, "assignment": assignment.id}).unique().all()
        )
        self.questions = {
            question_id: StudentQuestion(
                self, instance, [s for s in submissions if s.instance_id == instance.id]
            )
            for question_id in assignment.policy.questions
            if (instance := instances.get(question_id))
        }
        """By id, each question that the student has been issued."""
        identities = list({answer.identity for submission in submissions for answer in submission.answers})
        by_hand = db.connection().execute(_HAND_MARKS, {"identities": identities}).all() if identities else ()
        self.policy = loading.with_hand_marks(assignment.policy, by_hand) if by_hand else assignment.policy
        work = {question_id: question.facts() for question_id, question in self.questions.items()}
        self.student = Student(member.id, member.section, work)

    @classmethod
    def load(cls, db: Session, assignment: Assignment, member: Member) -> Self:
        """Without the cache."""
        return cls(db, AssignmentSnapshot.of(db, assignment), member)

    @cached_property
    def student_policy(self) -> rules.StudentPolicy:
        return rules.policy_for(self.policy, self.student)

    @cached_property
    def grade(self) -> rules.Grade:
        return rules.grade(self.policy, self.student)

    def find_question(self, slug: str) -> "StudentQuestion":
        if not (question := self.questions.get(self.assignment.find_question(slug).id)):
            raise still_being_made()
        return question

    def solutions_are_open(self, at: datetime) -> bool:
        can_submit = len(self.questions) < len(self.policy.questions) or any(
            question.can_submit(at) for question in self.questions.values()
        )
        return rules.solutions_are_open(self.policy, can_submit, at)


@dataclass
class StudentQuestion:
    """One student's current instance of a question, and what has been submitted for it, oldest first."""

    work: StudentAssignment
    instance: InstanceSnapshot
    submissions: Sequence[Submission]

    @property
    def policy(self) -> QuestionPolicy:
        return self.work.policy.questions[self.instance.question_id]

    @cached_property
    def cached(self) -> CachedProblem:
        return cached_problem(self.work.assignment, self.instance)

    @property
    def problem(self) -> Problem:
        return self.cached.problem

    @property
    def parts(self) -> dict[str, Part[Any]]:
        return self.cached.parts

    @property
    def latest(self) -> Submission | None:
        """The student's own last submission, and not an entry by staff."""
        return next((each for each in reversed(self.submissions) if not each.batch_id), None)

    def facts(self) -> Work:
        """What the rules read."""
        instance, undone = self.instance, self.work.assignment.undone_actions
        attempts = {
            part: [answer.fact(undone) for answer in self.answers(part, *MARKED)]
            for part in instance.question.part_points
        }
        return Work(instance.issue, instance.version, instance.content, attempts)

    def is_shared(self) -> bool:
        """Whether a classmate was issued the same problem, in this form or another."""
        instance = self.instance
        same = {"question": instance.question_id, "likeness": instance.likeness, "member": instance.member_id}
        return bool(self.work.db.connection().scalar(_CLASSMATE_WITH_THE_SAME, same))

    def keeps_only_latest(self, part: str) -> bool:
        """Whether a new answer replaces the last one, and is not just one more attempt."""
        return self.policy.is_declaration or part in self.policy.rubrics

    def graded(self, part: str) -> rules.PartGrade:
        return self.work.grade.parts[self.policy.id, part]

    def answers(self, part: str, *handlings: Handling) -> list[Answer]:
        every = (answer for submission in self.submissions for answer in submission.answers)
        return [answer for answer in every if answer.part == part and answer.handling in handlings]

    def attempts(self, part: str) -> list[Answer]:
        return self.answers(part, Handling.CHARGED, Handling.FREE)

    def attempts_left(self, part: str) -> int | None:
        work, has_few_choices = self.work, self.parts[part].has_few_choices
        return rules.attempts_left(work.student_policy, work.student, self.policy, part, has_few_choices)

    def takes_answers(self, at: datetime) -> bool:
        is_open = rules.takes_answers(self.work.policy, self.work.student_policy, self.policy, at)
        return is_open and not self.work.assignment.is_frozen

    def can_submit(self, at: datetime) -> bool:
        return self.takes_answers(at) and any(map(self.attempts_left, self.parts))
