from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import Page, Paging, once, page_of
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import STAFF
from gamegrader.grader.hand_marking import queue, views
from gamegrader.grader.http.context import site

blueprint = APIBlueprint("marking", __name__)


class Names(BaseModel, extra="forbid"):
    hide_names: bool = Field(
        False, description="The assignment's own `hide_names` cannot be switched off here."
    )


class NextQuery(Names):
    question: str | None = None


class QueueQuery(Paging):
    question: str | None = None


class QueuePage(Page):
    items: list[views.QueueEntry]
    never_entered: dict[str, int] = Field(
        description="By `QUESTION.PART`, how many students await a mark in its `:points` column of a batch."
    )


class Claimed(BaseModel):
    item: views.Item | None = Field(description="None once everything is marked, or in other markers' hands.")


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>/marking", STAFF)
@blueprint.input(QueueQuery, location="query")
@blueprint.output(QueuePage)
def listing(slug: str, query_data: QueueQuery) -> QueuePage:
    """List what awaits a marker."""
    with site().read() as db:
        assignment = assignments.find(db, caller().course, slug)
        items, paged = page_of(queue.waiting(db, assignment, query_data.question), query_data)
        blank = queue.never_entered(db, assignment)
        return QueuePage(items=views.entries(db, assignment, items), never_entered=blank, **paged)


@route(blueprint, "POST", "/courses/<course>/assignments/<slug>/marking/next", STAFF)
@blueprint.input(NextQuery, location="query")
@blueprint.output(Claimed)
def claim_next(slug: str, query_data: NextQuery) -> Response:
    """Take the next item. Nobody else is given it for 30 minutes."""
    who = caller()
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        items = queue.waiting(db, assignment, query_data.question)

    def act(db: Session) -> Claimed:
        taken = queue.claim_next(db, assignment, items, who.name)
        return Claimed(
            item=taken and views.item(db, queue.find(db, who.course, taken.id), query_data.hide_names)
        )

    return once(200, act)


@route(blueprint, "GET", "/marking/<int:item_id>", STAFF)
@blueprint.input(Names, location="query")
@blueprint.output(views.Item)
def read(item_id: int, query_data: Names) -> views.Item:
    """Read an item, marked or not."""
    with site().read() as db:
        return views.item(db, queue.find(db, caller().course, item_id), query_data.hide_names)


@route(blueprint, "POST", "/marking/<int:item_id>", STAFF)
@blueprint.input(queue.Marking)
@blueprint.output(queue.GivenMark)
def mark(item_id: int, json_data: queue.Marking) -> Response:
    """Mark an item, and with it every identical answer. A mark that you have not seen comes back in a 409."""
    who = caller()
    return once(200, lambda db: queue.mark(db, queue.find(db, who.course, item_id), who.name, json_data))


@route(blueprint, "DELETE", "/marking/<int:item_id>/claim", STAFF)
@blueprint.output({}, status_code=204)
def release(item_id: int) -> Response:
    """Put an item back in the queue."""
    with site().write() as db:
        queue.release(db, queue.find(db, caller().course, item_id))
    return Response(status=204)
