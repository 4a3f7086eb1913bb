"""More time in an assignment that has a time limit. TAs can give it, since they watch the room."""

from datetime import timedelta
from math import ceil

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext
from gamegrader.grader.adjustments.scope import OnlySection, OnlyStudent
from gamegrader.grader.assignments.file.format import Minutes
from gamegrader.grader.db.models import STAFF, Assignment, Start
from gamegrader.grader.gradebook.effects import Change
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Refusal


class AddMinutes(Adjustment):
    """Add minutes to the time limit of a student, a section or everyone. Their dates move by as much."""

    kind = Kind.ADD_MINUTES
    roles = STAFF

    minutes: Minutes = Field(description="They may be fractional.")
    student: OnlyStudent = None
    section: OnlySection = None

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        _check_is_timed(assignment)
        scope = self.scope(db, assignment)
        summary = f"add {self.minutes} minutes for {scope.whom}"
        return self.change(db, assignment, context, scope, summary, minutes=str(self.minutes))


class Reopen(Adjustment):
    """Let a student whose time has run out go on, for some minutes from now."""

    kind = Kind.REOPEN
    roles = STAFF

    student: str
    minutes: Minutes = Field(description="From now.")

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        _check_is_timed(assignment)
        scope = self.scope(db, assignment)
        until = times.now().replace(microsecond=0) + timedelta(seconds=ceil(60 * self.minutes))
        summary = f"reopen for {scope.whom} for {self.minutes} minutes"
        details = {"minutes": str(self.minutes), "until": until.isoformat()}
        before_start = not (scope.student and db.get(Start, (assignment.id, scope.student.id)))
        return self.change(db, assignment, context, scope, summary, before_start=before_start, **details)


def _check_is_timed(assignment: Assignment) -> None:
    if not assignment.time_limit:
        raise Refusal("this assignment has no time limit; an extension gives later dates")
