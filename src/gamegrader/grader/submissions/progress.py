"""Where a student stands on an assignment, and what they have sent, as far as they may see it yet."""

from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy.orm import Session

from gamegrader.grader.db.models import Assignment, Member, Question
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.grading.rules import State
from gamegrader.grader.submissions.disclosure import Disclosure
from gamegrader.grader.submissions.student_work import StudentAssignment
from gamegrader.grader.submissions.views import AnswerView, AssignmentSummary
from gamegrader.grader.support.errors import still_being_made
from gamegrader.grader.support.times import now


class Standing(NamedTuple):
    assignment: AssignmentSummary
    points: Fraction
    is_pending: bool
    is_excused: bool
    is_open: bool
    answered: int
    parts: int
    attempts_left: int
    """At the parts that are not yet known to be right."""


class Sent(NamedTuple):
    receipt: int
    at: datetime | None
    answer: AnswerView


def standing(db: Session, assignment: Assignment, student: Member) -> Standing:
    sheet = StudentAssignment(db, assignment, student)
    parts = [(Disclosure(record, False), part) for record in sheet.records.values() for part in record.parts]
    shown = {(own.record.question.id, part): own.shown_grade(part) for own, part in parts}
    open_parts = [
        (own, part)
        for own, part in parts
        if own.record.takes_answers(now()) and not own.record.policy.is_gate
    ]
    return Standing(
        AssignmentSummary.of(assignment, sheet.grade.terms),
        points=rules.total(sheet.policy, sheet.grade.terms, shown)[0],
        is_pending=any(own.may_change_total(part) for own, part in parts),
        is_excused=sheet.grade.state == State.EXCUSED,
        is_open=bool(open_parts),
        answered=sum(graded.state != State.MISSING for graded in shown.values()),
        parts=len(parts),
        attempts_left=sum(
            own.record.attempts_left(part) or 0 for own, part in open_parts if own.shown_grade(part).score < 1
        ),
    )


def attempts(db: Session, question: Question, student: Member, for_staff: bool) -> dict[str, list[Sent]]:
    """By part, latest first."""
    if not (record := StudentAssignment(db, question.assignment, student).records.get(question.id)):
        raise still_being_made()
    disclosure = Disclosure(record, for_staff)
    return {
        part: [
            Sent(answer.submission_id, answer.submission.received_at, disclosure.answer(answer))
            for answer in reversed(record.answers(part, Handling.CHARGED, Handling.FREE))
        ]
        for part in record.parts
    }
