from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

from gamegrader.grader.adjustments import extensions_file, service
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext, Report
from gamegrader.grader.adjustments.listing import ActionView, actions
from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.assignments import Whose
from gamegrader.grader.api.conventions import (
    TABLE,
    Mapped,
    Page,
    Paging,
    file_body,
    once,
    page,
    replayed,
    takes,
)
from gamegrader.grader.api.jobs import JobView
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import INSTRUCTORS, STAFF
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.http.context import site
from gamegrader.grader.records.history import History, history

blueprint = APIBlueprint("adjustments", __name__)

ASSIGNMENT = "/courses/<course>/assignments/<slug>"


class ActionsPage(Page):
    items: list[ActionView]


class Reasoned(Mapped):
    reason: str = Field("", description="For the rows that give none.")


@route(blueprint, "GET", f"{ASSIGNMENT}/actions", STAFF)
@blueprint.input(Paging, location="query")
@blueprint.output(ActionsPage)
def listing(slug: str, query_data: Paging) -> ActionsPage:
    """List what has been done to the assignment's grades."""
    with site().read() as db:
        found, paged = page(db, actions(assignments.find(db, caller().course, slug)), query_data)
        return ActionsPage(items=[ActionView.model_validate(action) for action in found], **paged)


@route(blueprint, "GET", f"{ASSIGNMENT}/history", STAFF)
@blueprint.input(Whose, location="query")
@blueprint.output(History)
def read_history(slug: str, query_data: Whose) -> History:
    """See how a student's grade came about."""
    with site().read() as db:
        assignment = assignments.find(db, caller().course, slug)
        return history(db, assignment, caller().student(db, query_data.student, even_if_withdrawn=True))


@route(blueprint, "POST", f"{ASSIGNMENT}/extensions", INSTRUCTORS)
@blueprint.input(Reasoned, location="query")
@blueprint.output(extensions_file.ExtensionsReport)
@takes(TABLE)
def extend_many(slug: str, query_data: Reasoned) -> Response:
    """Grant the extensions in a table, all or none."""
    table, who = extensions_file.read(file_body(), query_data.mapping), caller()
    if earlier := replayed(200):
        return earlier
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        planned = extensions_file.plan(db, assignment.id, who.name, table, query_data.reason)
    return once(200, lambda db: planned.preview if query_data.dry_run else extensions_file.apply(db, planned))


def _add_route(name: str, kind: type[Adjustment]) -> None:
    status = 202 if kind.is_slow else 200

    def adjust(slug: str, json_data: Adjustment) -> Response:
        if earlier := replayed(status):
            return earlier
        with site().read() as db:
            assignment, actor = assignments.find(db, caller().course, slug), caller().name
        if kind.is_slow:
            return once(status, lambda db: JobView.of(service.request(db, assignment, actor, json_data)))
        planned = service.plan(site(), assignment.id, json_data, AdjustmentContext(actor))
        return once(status, lambda db: service.carry_out(db, planned))

    adjust.__name__, adjust.__doc__ = name.replace("-", "_"), kind.__doc__
    described = blueprint.input(kind)(
        blueprint.output(JobView if kind.is_slow else Report, status_code=status)(adjust)
    )
    # Markers find the rubric's gaps as they mark.
    route(
        blueprint, "POST", f"{ASSIGNMENT}/actions/{name}", STAFF if name == Kind.RUBRIC_ITEM else INSTRUCTORS
    )(described)


for _name, _kind in service.ADJUSTMENTS.items():
    _add_route(_name, _kind)
