"""Every adjustment by name, and the job that carries out a slow one."""

from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import rulings
from gamegrader.grader.adjustments.base import Adjustment, Desk, carry_out
from gamegrader.grader.adjustments.regrading import CorrectKey, Regrade
from gamegrader.grader.adjustments.reissuing import Reissue
from gamegrader.grader.adjustments.spare_use import UseSpare
from gamegrader.grader.adjustments.undoing import Undo
from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.courses import service as courses
from gamegrader.grader.jobs.models import Job
from gamegrader.grader.jobs.queue import Payload, Progress, Save, enqueue
from gamegrader.grader.site import Site

_ALL: tuple[type[Adjustment], ...] = (
    rulings.Extend,
    rulings.Override,
    rulings.Excuse,
    rulings.FullCredit,
    rulings.RefundAttempts,
    rulings.Drop,
    rulings.AlsoAccept,
    rulings.RubricItem,
    rulings.VoidBatch,
    Regrade,
    CorrectKey,
    Reissue,
    UseSpare,
    Undo,
)
ADJUSTMENTS = {str(adjustment.kind): adjustment for adjustment in _ALL}


def request(db: Session, assignment: Assignment, actor: str, adjustment: Adjustment) -> Job:
    """A fault that can be seen now is refused now, not in the job's result."""
    courses.check_not_frozen(db, assignment.course_id)
    adjustment.scope(db, assignment)
    asked = {"kind": adjustment.kind, "adjustment": adjustment.model_dump(mode="json")}
    payload = asked | {"assignment": assignment.id, "actor": actor}
    return enqueue(db, assignment.course_id, "adjust", f"adjusting assignment {assignment.id}", payload)


def adjust_job(site: Site, payload: Payload, progress: Progress) -> Save:
    adjustment = ADJUSTMENTS[payload["kind"]].model_validate(payload["adjustment"])
    desk = Desk(payload["actor"], progress)
    adjustment.prepare(site, payload["assignment"], desk)
    return lambda db: carry_out(db, payload["assignment"], adjustment, desk).model_dump(mode="json")
