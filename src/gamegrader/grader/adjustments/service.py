"""Every adjustment by name. One is planned with no lock held, and then applied in one short transaction."""

from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import basis, rulings
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext, Report
from gamegrader.grader.adjustments.basis import Basis
from gamegrader.grader.adjustments.descriptions import describe
from gamegrader.grader.adjustments.regrade import CorrectKey, Regrade
from gamegrader.grader.adjustments.reissue import Reissue
from gamegrader.grader.adjustments.time_limits import AddMinutes, Reopen
from gamegrader.grader.adjustments.undo import Undo
from gamegrader.grader.adjustments.use_spare import UseSpare
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Payload, Progress, Save, enqueue
from gamegrader.grader.db.models import Assignment, Job, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import effects, remarking
from gamegrader.grader.gradebook.effects import Change
from gamegrader.grader.gradebook.remarking import Remarking
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.publishing import issuing
from gamegrader.grader.support.times import now

_ALL: tuple[type[Adjustment], ...] = (
    rulings.Extend,
    AddMinutes,
    Reopen,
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


@dataclass(frozen=True)
class Plan:
    assignment_id: int
    adjustment: Adjustment
    context: AdjustmentContext
    basis: Basis
    preview: Report
    remarking: Remarking | None = None

    def as_previewed(self) -> "Plan":
        """To be applied only if the preview still holds."""
        update = {"based_on": self.preview.based_on}
        return replace(self, adjustment=self.adjustment.model_copy(update=update))


def plan(site: Site, assignment_id: int, adjustment: Adjustment, context: AdjustmentContext) -> Plan:
    """All the slow work: drawing, marking, and finding who would gain or lose."""
    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        courses.check_not_frozen(db, assignment.course_id)
        if not adjustment.is_slow:
            return plan_in_session(db, assignment, adjustment, context)
        change, first = _propose(db, assignment, adjustment, context)
        marking = Remarking(db, assignment, change) if remarking.is_needed(change) else None
    adjustment.prepare(site, assignment_id, context)
    if marking:
        marking.catch_up(site, context.progress)
    with site.read() as db:
        result = plan_in_session(db, db.get_one(Assignment, assignment_id), adjustment, context, marking)
    if marking and not adjustment.dry_run:
        marking.catch_up(site, context.progress)
    # The slow work rests on how things stood before it.
    return replace(result, basis=first)


def plan_in_session(
    db: Session,
    assignment: Assignment,
    adjustment: Adjustment,
    context: AdjustmentContext,
    marking: Remarking | None = None,
) -> Plan:
    """The last step of `plan`, and the only one for a quick adjustment."""
    change, current = _propose(db, assignment, adjustment, context)
    warnings = list(adjustment.warnings(db, assignment, context))
    effect = effects.predict(db, assignment, change, marking.marks if marking else {})
    preview = Report(
        action=None,
        summary=_summary(change),
        description=_description(db, assignment, change),
        dry_run=True,
        movements=effect.movements,
        warnings=warnings + effect.warnings,
        based_on=str(current),
    )
    return Plan(assignment.id, adjustment, context, current, preview, marking)


def apply(db: Session, planned: Plan) -> Report:
    """Store a planned adjustment, with the assignment locked."""
    adjustment, assignment = planned.adjustment, assignments.lock(db, planned.assignment_id)
    change, current = _propose(db, assignment, adjustment, planned.context)
    (action,) = change.subjects
    if adjustment.is_slow:
        basis.check(db, assignment, action, planned.basis._replace(grade=current.grade), current)
    if change.undone:
        action.undone_at, action.undone_by = now(), planned.context.actor
        action.undo_reason = adjustment.reason
    db.add(action)
    db.flush()
    if change.edit:
        change.edit()
    for question_id, allocation in change.allocations.items():
        issuing.store(db, db.get_one(Question, question_id), allocation, action.id)
    if planned.remarking:
        planned.remarking.store(db, change.actions)
    if action.kind == Kind.REISSUE:
        # Students may have joined while the instances were being drawn, or since those that come back.
        issuing.request_for(db, assignment)
    if action.kind in (Kind.USE_SPARE, Kind.REISSUE):
        # A paper that has been scanned may have become theirs.
        reached = (
            [action.member_id]
            if action.member_id
            else [m.id for m in db.scalars(courses.students(assignment.course))]
        )
        scan_batches.request_entering(db, assignment, reached)
    done = {"action": action.id, "summary": _summary(change), "dry_run": False, "based_on": None}
    return planned.preview.model_copy(update=done)


def apply_unless_dry_run(db: Session, planned: Plan) -> Report:
    """Apply it, unless it is a dry run."""
    return planned.preview if planned.adjustment.dry_run else apply(db, planned)


def request(db: Session, assignment: Assignment, actor: str, adjustment: Adjustment) -> Job:
    """Start a job for a slow adjustment. A fault that can be seen now is refused now, not by the job."""
    courses.check_not_frozen(db, assignment.course_id)
    adjustment.scope(db, assignment)
    fields = {"kind": adjustment.kind, "adjustment": adjustment.model_dump(mode="json")}
    payload = fields | {"assignment": assignment.id, "actor": actor}
    return enqueue(db, assignment.course_id, "adjust", f"adjusting assignment {assignment.id}", payload)


def check(db: Session, assignment: Assignment, adjustment: Adjustment) -> None:
    """Refuse an adjustment that could not be applied, or whose preview no longer holds."""
    _propose(db, assignment, adjustment, AdjustmentContext(""))


def adjust_job(site: Site, payload: Payload, progress: Progress) -> Save:
    adjustment = ADJUSTMENTS[payload["kind"]].model_validate(payload["adjustment"])
    planned = plan(site, payload["assignment"], adjustment, AdjustmentContext(payload["actor"], progress))
    return lambda db: apply_unless_dry_run(db, planned).model_dump(mode="json")


def _propose(
    db: Session, assignment: Assignment, adjustment: Adjustment, context: AdjustmentContext
) -> tuple[Change, Basis]:
    change = adjustment.propose(db, assignment, context)
    (action,) = change.subjects
    fields = adjustment.kind, adjustment.model_dump(mode="json", exclude=set(Adjustment.model_fields))
    current = basis.of(db, assignment, fields, action)
    if adjustment.based_on:
        basis.check(db, assignment, action, Basis(*adjustment.based_on.split("-")), current)
    return change, current


def _summary(change: Change) -> str:
    (action,) = change.subjects
    return f"undo action {action.id}: {action.summary}" if change.undone else action.summary


def _description(db: Session, assignment: Assignment, change: Change) -> str:
    (action,) = change.subjects
    described = describe(action, assignment, db.get(Member, action.member_id) if action.member_id else None)
    return f"Undo: {described}" if change.undone else described
