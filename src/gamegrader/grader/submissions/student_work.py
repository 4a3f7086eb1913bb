"""One student's work on an assignment: the stored answers, beside what the rules make of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, contains_eager, joinedload
from sqlalchemy.orm.attributes import set_committed_value

from gamegrader.generators import Part, Problem
from gamegrader.grader.db.models import Answer, Assignment, HandMark, Instance, Member, Question, Submission
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, Attempt, Handling, QuestionPolicy, Student, Work
from gamegrader.grader.submissions import assignment_cache
from gamegrader.grader.submissions.assignment_cache import Snapshot
from gamegrader.grader.submissions.problem_cache import Posed, posed

_THEIRS = Instance.member_id == bindparam("member"), Question.assignment_id == bindparam("assignment")
_INSTANCES = select(Instance).join(Question).where(*_THEIRS).order_by(Instance.issue)
_SUBMISSIONS = (
    select(Submission)
    .join(Instance)
    .join(Question)
    .where(*_THEIRS)
    .order_by(Submission.id)
    .options(joinedload(Submission.answers).joinedload(Answer.marks))
)
_SENT = (
    select(Submission, Question.assignment_id)
    .join(Submission.instance)
    .join(Instance.question)
    .where(Submission.id == bindparam("id"))
    .options(contains_eager(Submission.instance), joinedload(Submission.answers).joinedload(Answer.marks))
)
_WAITING = (
    select(Answer.id)
    .join(Submission)
    .join(Instance)
    .where(Submission.id == bindparam("id"), Instance.member_id == bindparam("member"))
    .where(Answer.handling == Handling.CHARGED, ~Answer.marks.any())
)
_SHARED = (
    select(Instance.id)
    .where(Instance.question_id == bindparam("question"), Instance.likeness == bindparam("likeness"))
    .where(Instance.member_id != bindparam("member"))
    .limit(1)
)
_HAND_MARKS = loading.HAND_MARKS.where(HandMark.identity.in_(bindparam("identities", expanding=True)))


def issued(db: Session, snapshot: Snapshot, member_id: int) -> dict[int, Instance]:
    """The current instances, by question id."""
    questions = {question.id: question for question in snapshot.assignment.all_questions}
    found = db.scalars(_INSTANCES, {"member": member_id, "assignment": snapshot.assignment.id}).all()
    for instance in found:
        set_committed_value(instance, "question", questions[instance.question_id])
    return {one.question_id: one for one in found if one.issue not in snapshot.undone}


def sent(db: Session, submission_id: int) -> Submission | None:
    """With its answers, their marks, its instance and that one's question."""
    if not (found := db.execute(_SENT, {"id": submission_id}).unique().first()):
        return None
    submission, assignment_id = found
    questions = {one.id: one for one in assignment_cache.of(db, assignment_id).assignment.all_questions}
    set_committed_value(submission.instance, "question", questions[submission.instance.question_id])
    return submission


def is_waiting(db: Session, submission_id: int, student: Member) -> bool:
    return bool(db.connection().execute(_WAITING, {"id": submission_id, "member": student.id}).all())


class StudentAssignment:
    def __init__(self, db: Session, assignment: Assignment, member: Member) -> None:
        snapshot = assignment_cache.of(db, assignment.id)
        self.db, self.assignment, self.member, self._undone = db, snapshot.assignment, member, snapshot.undone
        instances = issued(db, snapshot, member.id)
        submissions = (
            db.scalars(_SUBMISSIONS, {"member": member.id, "assignment": assignment.id}).unique().all()
        )
        self.records = {
            question.id: StudentQuestion(
                self, question, one, [s for s in submissions if s.instance_id == one.id]
            )
            for question in self.assignment.questions
            if (one := instances.get(question.id))
        }
        """By question id, for each question that the student has been issued."""
        identities = list({answer.identity for one in submissions for answer in one.answers})
        by_hand = db.connection().execute(_HAND_MARKS, {"identities": identities}).all() if identities else ()
        self.policy = loading.with_hand_marks(snapshot.policy, by_hand) if by_hand else snapshot.policy
        self.student = Student(
            member.id, member.section, {name: self._work(r) for name, r in self.records.items()}
        )

    @cached_property
    def terms(self) -> rules.StudentPolicy:
        return rules.terms(self.policy, self.student)

    @cached_property
    def grade(self) -> rules.Grade:
        return rules.grade(self.policy, self.student)

    def _work(self, record: "StudentQuestion") -> Work:
        """What `loading.students` would fetch."""
        attempts: dict[str, list[Attempt]] = {}
        for own in record.submissions:
            for answer in (answer for answer in own.answers if answer.handling in MARKED):
                marks = [mark.fact() for mark in answer.marks if mark.action_id not in self._undone]
                attempt = Attempt(
                    answer.id, answer.handling, own.batch_id, own.received_at, answer.identity, marks
                )
                attempts.setdefault(answer.part, []).append(attempt)
        return Work(record.instance.issue, record.instance.version, record.instance.content, attempts)

    def solutions_are_open(self, at: datetime) -> bool:
        can_submit = len(self.records) < len(self.policy.questions) or any(
            record.takes_answers(at) and record.attempts_left(part)
            for record in self.records.values()
            for part in record.parts
        )
        return rules.solutions_are_open(self.policy, can_submit, at)


@dataclass
class StudentQuestion:
    sheet: StudentAssignment
    question: Question
    instance: Instance
    submissions: Sequence[Submission]

    @property
    def policy(self) -> QuestionPolicy:
        return self.sheet.policy.questions[self.question.id]

    @cached_property
    def posed(self) -> Posed:
        return posed(self.instance)

    @property
    def problem(self) -> Problem:
        return self.posed.problem

    @property
    def parts(self) -> dict[str, Part[Any]]:
        return self.posed.parts

    @property
    def latest(self) -> Submission | None:
        """Of the student's own."""
        return next((one for one in reversed(self.submissions) if not one.batch_id), None)

    def is_shared(self) -> bool:
        """Whether a classmate was issued the same problem, in this form or another."""
        own = self.instance
        asked = {"question": own.question_id, "likeness": own.likeness, "member": own.member_id}
        return bool(self.sheet.db.connection().scalar(_SHARED, asked))

    def keeps_only_latest(self, part: str) -> bool:
        """Whether a new answer replaces the last one, and is not just one more attempt."""
        return self.policy.is_declaration or part in self.policy.rubrics

    def graded(self, part: str) -> rules.PartGrade:
        return self.sheet.grade.parts[self.question.id, part]

    def answers(self, part: str, *handlings: Handling) -> list[Answer]:
        """Oldest first."""
        every = (answer for submission in self.submissions for answer in submission.answers)
        return [answer for answer in every if answer.part == part and answer.handling in handlings]

    def attempts(self, part: str) -> list[Answer]:
        return self.answers(part, Handling.CHARGED, Handling.FREE)

    def attempts_left(self, part: str) -> int | None:
        sheet, has_few_choices = self.sheet, self.parts[part].has_few_choices
        return rules.attempts_left(sheet.terms, sheet.student, self.policy, part, has_few_choices)

    def takes_answers(self, at: datetime) -> bool:
        is_open = rules.takes_answers(self.sheet.policy, self.sheet.terms, self.policy, at)
        return is_open and not self.sheet.assignment.course.frozen_at
