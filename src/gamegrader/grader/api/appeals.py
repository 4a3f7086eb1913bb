from apiflask import APIBlueprint
from flask import Response
from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import Page, Paging, once, page
from gamegrader.grader.appeals import service
from gamegrader.grader.appeals.service import AppealView
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import EVERYONE, STAFF, STUDENTS, Appeal
from gamegrader.grader.http.context import site

blueprint = APIBlueprint("appeals", __name__)


class AppealsQuery(Paging):
    open: bool = Field(False, description="Only those that have no answer yet.")


class AppealsPage(Page):
    items: list[AppealView]


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>/appeals", EVERYONE)
@blueprint.input(AppealsQuery, location="query")
@blueprint.output(AppealsPage)
def listing(slug: str, query_data: AppealsQuery) -> AppealsPage:
    """List appeals: a student's own, or all of them for staff."""
    who = caller()
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug, who.is_staff)
        wanted = service.appeals(assignment, None if who.is_staff else who.student(db))
        found, paged = page(
            db, wanted.where(Appeal.replied_at.is_(None)) if query_data.open else wanted, query_data
        )
        return AppealsPage(items=list(map(AppealView.of, found)), **paged)


@route(blueprint, "POST", "/courses/<course>/assignments/<slug>/appeals", STUDENTS)
@blueprint.input(service.NewAppeal)
@blueprint.output(AppealView, status_code=201)
def open_appeal(slug: str, json_data: service.NewAppeal) -> Response:
    """Ask about the mark of one part."""

    def act(db: Session) -> AppealView:
        who = caller()
        assignment = assignments.find(db, who.course, slug, for_staff=False)
        return AppealView.of(service.open_appeal(db, assignment, who.student(db), who.name, json_data))

    return once(201, act)


@route(blueprint, "POST", "/appeals/<int:appeal_id>/reply", STAFF)
@blueprint.input(service.Reply)
@blueprint.output(service.Answered)
def reply(appeal_id: int, json_data: service.Reply) -> Response:
    """Answer an appeal."""
    who = caller()
    return once(200, lambda db: service.answer(db, who.course, appeal_id, who.name, who.role, json_data))
