from apiflask import APIBlueprint, FileSchema
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import EVERYONE, INSTRUCTORS, STAFF, caller, route
from gamegrader.grader.api.conventions import (
    TEXT,
    DryRun,
    Page,
    Paging,
    csv_response,
    file_body,
    once,
    page,
    takes,
)
from gamegrader.grader.api.jobs import JobView
from gamegrader.grader.assignments import file as files
from gamegrader.grader.assignments import keys, publishing
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.current import site
from gamegrader.grader.submissions.disclosure import assignment_view
from gamegrader.grader.submissions.views import AssignmentSummary, AssignmentView

blueprint = APIBlueprint("assignments", __name__)


class AssignmentsPage(Page):
    items: list[AssignmentSummary]


class Whose(BaseModel, extra="forbid"):
    student: str | None = Field(None, description="For staff: whose instances and marks to read.")


@route(blueprint, "GET", "/courses/<course>/assignments", EVERYONE)
@blueprint.input(Paging, location="query")
@blueprint.output(AssignmentsPage)
def listing(query_data: Paging) -> AssignmentsPage:
    """List assignments."""
    with site().read() as db:
        found, paged = page(db, assignments.visible(caller().course, caller().is_staff), query_data)
        return AssignmentsPage(items=list(map(AssignmentSummary.of, found)), **paged)


@route(blueprint, "POST", "/courses/<course>/assignments", INSTRUCTORS)
@blueprint.input(DryRun, location="query")
@blueprint.output(JobView, status_code=202)
@takes({"application/toml": TEXT})
def publish(query_data: DryRun) -> Response:
    """Publish an assignment file, as a job."""
    who = caller()
    file = files.read(file_body(), who.course.timezone)
    return once(
        202, lambda db: JobView.of(publishing.request(db, who.course, who.name, file, query_data.dry_run))
    )


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>", EVERYONE)
@blueprint.input(Whose, location="query")
@blueprint.output(AssignmentView)
def read(slug: str, query_data: Whose) -> AssignmentView:
    """Read one student's own problems, attempts and marks."""
    who = caller()
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug, who.is_staff)
        return assignment_view(db, assignment, who.student(db, query_data.student), who.is_staff)


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>/key", STAFF)
@blueprint.output(FileSchema(), content_type="text/csv")
def key(slug: str) -> Response:
    """Every student's model answers, as CSV that a batch takes."""
    with site().read() as db:
        return csv_response(
            keys.as_csv(db, assignments.find(db, caller().course, slug), may_solve=False), slug
        )


@route(blueprint, "POST", "/courses/<course>/assignments/<slug>/release", INSTRUCTORS)
@blueprint.output(AssignmentSummary)
def release(slug: str) -> Response:
    """Let students see their marks now."""

    def act(db: Session) -> AssignmentSummary:
        assignment = assignments.find(db, caller().course, slug)
        assignments.release_marks(db, assignment, caller().name)
        return AssignmentSummary.of(assignment)

    return once(200, act)
