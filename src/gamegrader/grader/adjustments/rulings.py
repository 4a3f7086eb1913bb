"""Adjustments that store a ruling and nothing else: the rules do the rest."""

import re
from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from random import Random
from typing import ClassVar

from pydantic import Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from gamegrader.generators import marking
from gamegrader.generators.documents import to_text
from gamegrader.generators.marking import Outcome
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext, Words
from gamegrader.grader.adjustments.scope import OnlyPart, OnlySection, OnlyStudent, Scope
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file.format import MOST_ATTEMPTS
from gamegrader.grader.assignments.file.format import SignedAmount as SignedPoints
from gamegrader.grader.assignments.generation import fingerprint
from gamegrader.grader.courses.service import SLUG, SLUG_RULE
from gamegrader.grader.db.database import LARGEST_ID
from gamegrader.grader.db.models import (
    STAFF,
    Answer,
    Assignment,
    Batch,
    Instance,
    Member,
    Question,
    points_of,
)
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.effects import Change
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.grading.points import share_of, show
from gamegrader.grader.submissions import parsing
from gamegrader.grader.submissions.student_work import StudentAssignment
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, NotFound, Refusal, still_being_made
from gamegrader.grader.support.json_input import AnswerText
from gamegrader.grader.support.times import now


class Extend(Adjustment):
    """Give a student, or a section, later dates or more attempts."""

    kind = Kind.EXTEND

    student: OnlyStudent = None
    section: OnlySection = None
    due: str | None = Field(None, description="In the course's time zone, as 2030-02-01 23:59.")
    closes: str | None = Field(
        None, description="By default, as long after the new `due` as it is for the class."
    )
    attempts: int = Field(0, ge=0, le=MOST_ATTEMPTS, description="Extra attempts at each part.")
    question: str | None = Field(None, description="Limits the extra attempts to one question.")
    part: str | None = Field(None, description="Only a part that is named gets more tries at a few choices.")

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        return self.grant(db, assignment, context, self.scope(db, assignment))

    def grant(self, db: Session, assignment: Assignment, context: AdjustmentContext, scope: Scope) -> Change:
        if not (scope.student or scope.section):
            raise Refusal("name a student or a section; to move everyone's dates, publish the file again")
        if not (self.due or self.closes or self.attempts):
            raise Refusal("an extension needs a due time, a closing time or extra attempts")
        if scope.question and (self.due or self.closes):
            raise Refusal("dates belong to the whole assignment, so they cannot be extended for one question")
        due, closes = (self._later(assignment, name) for name in ("due", "closes"))
        if due and assignment.due and assignment.closes:
            closes = closes or due + (assignment.closes - assignment.due)
        if due and closes and closes < due:
            raise Refusal("closes: it is before the new due time")
        dates, zone = {"due": due, "closes": closes}, assignment.course.timezone
        granted = [f"{name} {times.local(moment, zone)}" for name, moment in dates.items() if moment]
        granted += [f"{self.attempts} more at {scope.what}"] if self.attempts else []
        stored = {name: moment and moment.isoformat() for name, moment in dates.items()}
        summary = f"extend {scope.whom}: {'; '.join(granted)}"
        return self.change(db, assignment, context, scope, summary, attempts=self.attempts, **stored)

    def warnings(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Iterator[str]:
        if assignment.time_limit and (self.due or self.closes):
            starts = loading.policy_without_hand_marks(db, assignment).starts
            students = self.scope(db, assignment).students(db, assignment)
            if started := sum(each.id in starts for each in students):
                yield (
                    f"{started} of them started already, and later dates do not restart a clock. "
                    "Reopen it for them, or add minutes."
                )

    def _later(self, assignment: Assignment, name: str) -> datetime | None:
        if not (text := getattr(self, name)):
            return None
        try:
            moment = times.parse(text, assignment.course.timezone)
        except ValueError as error:
            raise Refusal(f"{name}: {error}") from None
        if not (usual := getattr(assignment, name)):
            raise Refusal(f"{name}: the assignment has no such time to extend")
        usual = min([usual, *(window[name] for window in assignment.windows)])
        if moment < usual:
            raise Refusal(
                f"{name}: it is before the class's, {times.local(usual, assignment.course.timezone)}"
            )
        return moment


class Override(Adjustment):
    """Set a student's points for a part, or for a whole question."""

    kind = Kind.OVERRIDE

    student: str
    question: str
    part: OnlyPart = None
    points: AnswerText = Field(description="Points, or a percentage such as 50%.")

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope, question = self.scope(db, assignment), assignments.find_question(assignment, self.question)
        worth = question.part_points
        most = worth[scope.part] if scope.part else sum(worth.values(), Fraction(0))
        try:
            share = share_of(self.points, most)
        except ValueError as error:
            raise Refusal(f"points: {error}") from None
        summary = f"set {scope.what} of {scope.whom} to {show(share * most)} of {show(most)}"
        return self.change(db, assignment, context, scope, summary, score=str(share))

    def warnings(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Iterator[str]:
        (action,) = self.propose(db, assignment, context).actions
        work = StudentAssignment.load(db, assignment, db.get_one(Member, action.member_id))
        question = work.questions.get(action.question_id or 0)
        if question and question.can_submit(now()) and Fraction(action.details["score"]) < 1:
            yield "the student can still submit, but no attempt will count over this."


class Excuse(Adjustment):
    """Excuse a student from the assignment."""

    kind = Kind.EXCUSE

    student: str

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope = self.scope(db, assignment)
        return self.change(db, assignment, context, scope, f"excuse {scope.whom}")


class VoidBatch(Adjustment):
    """Take back a file of answers that staff entered, so that what it hid counts again."""

    kind = Kind.VOID_BATCH

    batch: int = Field(ge=1, le=LARGEST_ID)

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        batch = db.get(Batch, self.batch)
        if not batch or batch.assignment_id != assignment.id or batch.dry_run:
            raise NotFound(f"no batch {self.batch} was entered for {assignment.slug}")
        return self.change(db, assignment, context, Scope(), f"void batch {batch.id}", batch=batch.id)


class OnQuestion(Adjustment):
    question: str
    part: OnlyPart = None
    student: OnlyStudent = None
    version: int | None = Field(
        None, ge=0, description="Counted from 0. With no student either, it is for all."
    )


class FullCredit(OnQuestion):
    """Give full marks for a question or a part, answered or not."""

    kind = Kind.FULL_CREDIT

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope = self.scope(db, assignment)
        return self.change(db, assignment, context, scope, f"full credit on {scope.what} for {scope.whom}")


class RefundAttempts(OnQuestion):
    """Give back the attempts used so far, and lift their retry penalty. Their scores still count."""

    kind = Kind.REFUND_ATTEMPTS

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope, through = self.scope(db, assignment), db.scalar(select(func.max(Answer.id))) or 0
        summary = f"refund attempts on {scope.what} for {scope.whom}"
        return self.change(db, assignment, context, scope, summary, through=through)


class Drop(Adjustment):
    """Drop a question, and scale the rest to the assignment's total."""

    kind = Kind.DROP

    question: str

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope, question = self.scope(db, assignment), assignments.find_question(assignment, self.question)
        gone = {
            ruling.question_id for ruling in loading.rulings(db, assignment.id) if ruling.kind == Kind.DROP
        }
        if question.id in gone:
            raise Conflict(f"{question.slug} is already dropped")
        if assignment.points and not points_of(assignment.questions, without={*gone, question.id}):
            raise Refusal(
                "no question with points would be left for some; give full credit or excuse students instead"
            )
        return self.change(db, assignment, context, scope, f"drop {scope.what}")


class AlsoAccept(OnQuestion):
    """Count one more answer as right, for everyone who has the same instance."""

    kind = Kind.ALSO_ACCEPT
    whose: ClassVar[re.Pattern[str]] = re.compile(r"(?<= for the instance of )\S+$")
    """Finds the student in its summary. The action is the whole class's, so no column names them."""

    answer: AnswerText = Field(
        description="As the student named would type it, or else as the file letters it."
    )

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope, question = self.scope(db, assignment), assignments.find_question(assignment, self.question)
        part, instance = assignments.find_part(question, self.part), instance_in_scope(db, question, scope)
        problem = instance.load()
        if question.mastery:
            raise Refusal(
                f"{question.slug} has many instances for each student; override their points instead"
            )
        if problem.drawn_fields and problem.personalised(Random(0)) is not problem and not scope.student:
            raise Refusal(f"each student has numbers of their own in {question.slug}; name a student")
        read = marking.read(problem, part, self.answer, question.precision)
        if isinstance(read, Outcome):
            raise Refusal(f"answer: {to_text(read.feedback) or 'it is blank'}")
        whose = f"the instance of {scope.whom}" if scope.student else f"version {instance.version}"
        summary = f"also accept “{read.read_as[:200]}” in {question.slug}.{part} for {whose}"
        identity = parsing.identity(instance, part, read.identity)
        return self.change(db, assignment, context, Scope(question, part), summary, identity=identity)


class RubricItem(Adjustment):
    """Add or change a rubric item. Every mark that used it changes with it."""

    kind = Kind.RUBRIC_ITEM
    roles = STAFF  # Markers find the rubric's gaps as they mark.

    question: str
    part: OnlyPart = None
    item: str = Field(description="The item's id.")
    text: Words | None = Field(None, description="What the student is told.")
    points: SignedPoints | None = Field(None, description="Negative to subtract.")

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        question = assignments.find_question(assignment, self.question)
        by_hand = next(iter(question.rubrics)) if len(question.rubrics) == 1 else None
        scope = Scope(question, part := assignments.find_part(question, self.part or by_hand))
        if not re.fullmatch(SLUG, self.item):
            raise Refusal(f"item: an id is {SLUG_RULE}")
        policy = loading.policy_without_hand_marks(db, assignment)
        rubric = rules.rubric(policy.questions[question.id], part, policy.rulings.get(None, ()))
        old = rubric.items.get(self.item)
        text = self.text or (old and old.text)
        points = Fraction(self.points) if self.points is not None else old and old.points
        if not isinstance(text, str) or not isinstance(points, Fraction):
            raise Refusal(f"the rubric has no item “{self.item}”; a new one needs its text and its points")
        summary = f"rubric item {self.item} of {scope.what}: {show(points)} for “{text}”"
        # Only what was given, so that undoing a change of points does not depend on a later change of words.
        given = {"text": self.text, "points": None if self.points is None else str(points)}
        details = {name: value for name, value in given.items() if value is not None}
        return self.change(db, assignment, context, scope, summary, id=self.item, **details)


def instance_in_scope(db: Session, question: Question, scope: Scope) -> Instance:
    """Find the instance that a scope names: a student's, or a version as the file has it."""
    if scope.student:
        if not (issued := assignments.instances(db, [question], [scope.student.id])):
            raise still_being_made()
        return next(iter(issued.values()))
    versions = question.versions or []
    if not versions or (scope.version is None and len(versions) > 1):
        whom = "a student or a version" if versions else "a student"
        raise Refusal(f"{question.slug} differs by student; name {whom}")
    data = versions[scope.version or 0]
    content = fingerprint(question.problem, data)
    written = Instance(question_id=question.id, data=data, version=scope.version or 0, content=content)
    # This stand-in is never stored.
    set_committed_value(written, "question", question)
    return written
