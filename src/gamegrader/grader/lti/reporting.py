"""What a platform is told of a grade: no more than the student's own page shows."""

from datetime import datetime
from hashlib import sha256
from math import inf
from typing import Any

from gamegrader.grader.db.models import Assignment, Member
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading import explanations, timing
from gamegrader.grader.grading.facts import Policy
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.rules import Grade, State
from gamegrader.grader.submissions import showing

NO_GRADE = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
_PENDING = "PendingManual"


def is_shown(policy: Policy, grade: Grade, at: datetime) -> bool:
    return timing.has_opened(grade.student_policy, at) and timing.marks_are_released(
        policy, grade.student_policy, at
    )


def basis(assignment: Assignment, member: Member, grade: Grade, at: datetime) -> str:
    """A hash that changes whenever `report` could, and is far quicker to work out."""
    parts = [(part.score, part.state, len(part.scored)) for part in grade.parts.values()]
    is_closed = timing.is_past(grade.student_policy.closes, at) or bool(assignment.course.frozen_at)
    rulings = [ruling.id for ruling in grade.student_policy.rulings]
    facts = member.id, grade.points, grade.state, parts, rulings, is_closed, assignment.source
    return sha256(repr(facts).encode()).hexdigest()


def report(work: ClassWork, member: Member) -> dict[str, Any]:
    """A student's grade as the fields of an LTI score."""
    assignment, grade = work.assignment, work.grades[member.id]
    if grade.state in (State.MISSING, State.EXCUSED) or not assignment.points:
        return NO_GRADE
    shown = showing.progress(work.db, assignment, member)
    counted = filter(None, map(explanations.counted, grade.parts.values()))
    # Without a time, Canvas calls the work late if its score arrives after the deadline.
    moments = [scored.attempt.received_at for scored in counted if scored.attempt.received_at]
    handed_in = max(moments, default=min(assignment.published_at, assignment.due or assignment.published_at))
    return {
        "scoreGiven": float(show(shown.points)),
        "scoreMaximum": float(show(assignment.points)),
        "activityProgress": "Submitted" if shown.is_pending else "Completed",
        "gradingProgress": "FullyGraded" if work.total(member).is_final else _PENDING,
        "submission": {"submittedAt": stamp(handed_in)},
    }


def for_moodle(report: dict[str, Any], sent: dict[str, Any] | None) -> dict[str, Any]:
    """Moodle takes a pending score for a blank, so this keeps the last one sent, unless it is too high."""
    if report["gradingProgress"] != _PENDING:
        return report
    return sent if sent and sent.get("scoreGiven", inf) <= report["scoreGiven"] else NO_GRADE


def stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
