"""Routes that list the marking queue, and take from it."""

from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import ASSIGNMENT, BLUEPRINTS, caller, route
from gamegrader.grader.api.conventions import Page, Paging, once, page
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import STAFF
from gamegrader.grader.hand_marking import queue, views
from gamegrader.grader.hand_marking.operations import Anonymity
from gamegrader.grader.http.context import site

blueprint = BLUEPRINTS["marking"]


class NextQuery(Anonymity):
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


@route(blueprint, f"GET {ASSIGNMENT}/marking", STAFF)
@blueprint.input(QueueQuery, location="query")
@blueprint.output(QueuePage)
def listing(slug: str, query_data: QueueQuery) -> QueuePage:
    """List what awaits a marker."""
    with site().read() as db:
        assignment = assignments.find(db, caller().course, slug)
        items, paged = page(db, queue.waiting(db, assignment, query_data.question), query_data)
        blank = queue.never_entered(db, assignment)
        return QueuePage(items=views.entries(db, assignment, items), never_entered=blank, **paged)


@route(blueprint, f"POST {ASSIGNMENT}/marking/next", STAFF)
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
