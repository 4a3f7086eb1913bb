"""A student's start. It is stored once, so no reload, second device or restart gives or takes time."""

from secrets import compare_digest

from sqlalchemy.orm import Session

from gamegrader.grader.courses.service import FROZEN
from gamegrader.grader.db.models import Member
from gamegrader.grader.grading import timing
from gamegrader.grader.submissions import issued
from gamegrader.grader.submissions.accepting import note_start
from gamegrader.grader.submissions.issued import Issued
from gamegrader.grader.submissions.views import Clock
from gamegrader.grader.support.errors import Conflict, Forbidden, still_being_made
from gamegrader.grader.support.times import local, now


def clock(theirs: Issued, student: Member) -> Clock:
    return Clock.of(theirs.assignment.access_code, theirs.start, theirs.student_policy(student))


def check(theirs: Issued, student: Member, code: str) -> None:
    """Refuses unless the student can start now."""
    assignment, own, zone = (
        theirs.assignment,
        theirs.student_policy(student),
        theirs.assignment.policy.timezone,
    )
    if assignment.is_frozen:
        raise Conflict(FROZEN)
    if own.sitting.opens and not timing.has_opened(own, now()):
        raise Conflict(f"your sitting opens on {local(own.sitting.opens, zone)}")
    if own.closes and timing.is_past(own.closes, now()):
        raise Conflict(f"the assignment closed on {local(own.closes, zone)}")
    if assignment.access_code and not compare_digest(_as_heard(code), _as_heard(assignment.access_code)):
        raise Forbidden(f"access_code: {'that is not the code' if code.strip() else 'ask the staff for it'}")
    if not assignment.policy.has_all(theirs.current):
        raise still_being_made("your problems")


def start(db: Session, theirs: Issued, student: Member) -> Clock:
    note_start(db, theirs.assignment.id, student)
    return clock(issued.get(db, theirs.assignment.id, student.id), student)


def _as_heard(code: str) -> bytes:
    """A code is read out, so its case and its spaces do not matter."""
    return "".join(code.casefold().split()).encode(errors="replace")
