"""Operations on an assignment's actions: one for each adjustment, their list, and a table of extensions."""

from typing import Any

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import extensions_file, service
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext, Report
from gamegrader.grader.adjustments.extensions_file import ExtensionsReport
from gamegrader.grader.adjustments.listing import ActionView, actions
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Assignment, Job
from gamegrader.grader.operations import Commit, Context, Listing, Operation, TableInput, plans, reads


class Extensions(TableInput):
    reason: str = Field("", description="For the rows that give none.")


@reads(STAFF)
def list_actions(db: Session, context: Context, assignment: Assignment) -> Listing[ActionView]:
    """List the actions taken on an assignment."""
    return Listing(actions(assignment), ActionView.model_validate)


@plans(INSTRUCTORS)
def grant_extensions(
    db: Session, context: Context, assignment: Assignment, data: bytes, given: Extensions
) -> Commit[ExtensionsReport]:
    """Grant the extensions in a table, all or none."""
    table = extensions_file.read(data, given.mapping)
    plan = extensions_file.plan(db, assignment.id, context.actor, table, given.reason)
    return lambda db: plan.preview if given.dry_run else extensions_file.apply(db, plan)


def _operation(kind: type[Adjustment]) -> Operation:
    """An adjustment's class is its declaration. A slow one is a job."""

    def adjust(db: Session, context: Context, assignment: Assignment, given: Adjustment) -> Commit[Any]:
        if kind.is_slow:
            return lambda db: service.request(db, assignment, context.actor, given)
        courses.check_not_frozen(db, assignment.course_id)
        plan = service.plan_in_session(db, assignment, given, AdjustmentContext(context.actor))
        return lambda db: service.apply_unless_dry_run(db, plan)

    output = Job if kind.is_slow else Report
    adjust.__doc__ = kind.__doc__
    adjust.__annotations__ |= {"given": kind, "return": Commit[output]}  # type: ignore[misc, valid-type]
    return plans(kind.roles)(adjust)


ADJUST = {name: _operation(kind) for name, kind in service.ADJUSTMENTS.items()}
