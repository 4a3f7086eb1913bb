"""Routes that read an assignment: a student's view and history, the key, and the reports."""

from typing import Literal

from apiflask import FileSchema
from flask import Response
from pydantic import BaseModel, Field

from gamegrader.grader.api.access import ASSIGNMENT, BLUEPRINTS, COURSE, caller, route
from gamegrader.grader.api.conventions import Page, Paging, page
from gamegrader.grader.api.openapi import gives
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import EVERYONE, STAFF
from gamegrader.grader.files.downloads import File
from gamegrader.grader.gradebook import answer_keys
from gamegrader.grader.http.context import context_of, site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.insight.operations import REPORTS
from gamegrader.grader.insight.report import Report
from gamegrader.grader.operations import Operation
from gamegrader.grader.records.history import History, history
from gamegrader.grader.submissions.showing import summaries, viewing
from gamegrader.grader.submissions.views import AssignmentSummary, AssignmentView, SolutionView

blueprint = BLUEPRINTS["assignments"]


class AssignmentsPage(Page):
    items: list[AssignmentSummary]


class StudentQuery(BaseModel, extra="forbid"):
    student: str | None = Field(None, description="For staff: whose instances and marks to read.")


class ReportFormat(BaseModel, extra="forbid"):
    format: Literal["json", "svg"] = Field("json", description="`svg` is the chart.")


@route(blueprint, f"GET {COURSE}/assignments", EVERYONE)
@blueprint.input(Paging, location="query")
@blueprint.output(AssignmentsPage)
def listing(query_data: Paging) -> AssignmentsPage:
    """List assignments."""
    with site().read() as db:
        listed, paged = page(db, assignments.visible(caller().course, caller().is_staff), query_data)
        return AssignmentsPage(
            items=summaries(db, listed, None if caller().is_staff else caller().member), **paged
        )


@route(blueprint, f"GET {ASSIGNMENT}", EVERYONE)
@blueprint.input(StudentQuery, location="query")
@blueprint.output(AssignmentView)
def read(slug: str, query_data: StudentQuery) -> AssignmentView:
    """Read one student's own problems, attempts and marks."""
    with viewing(site(), caller(), slug, query_data.student) as viewer:
        return viewer.assignment()


@route(blueprint, f"GET {ASSIGNMENT}/key", STAFF)
@blueprint.output(FileSchema(), content_type="text/csv")
def key(slug: str) -> Response:
    """Every student's model answers, as CSV that a batch takes."""
    with site().read() as db:
        text = answer_keys.as_csv(db, assignments.find(db, caller().course, slug), may_solve=False)
    return attachment(File.csv(slug, text))


class RoundQuery(StudentQuery):
    round: int | None = Field(
        None, ge=1, description="Of a mastery question; by default the last one answered."
    )


@route(blueprint, f"GET {ASSIGNMENT}/questions/<question>/solution", EVERYONE)
@blueprint.input(RoundQuery, location="query")
@blueprint.output(SolutionView)
def read_solution(slug: str, question: str, query_data: RoundQuery) -> SolutionView:
    """Read the worked solution of a student's own instance. Poll until its `status` is `done`."""
    with viewing(site(), caller(), slug, query_data.student) as viewer:
        return viewer.solution(site(), question, query_data.round)


@route(BLUEPRINTS["adjustments"], f"GET {ASSIGNMENT}/history", STAFF)
@blueprint.input(StudentQuery, location="query")
@blueprint.output(History)
def read_history(slug: str, query_data: StudentQuery) -> History:
    """See how a student's grade came about."""
    with site().read() as db:
        assignment = assignments.find(db, caller().course, slug)
        return history(db, assignment, caller().student(db, query_data.student, even_if_withdrawn=True))


def _add_report(name: str, operation: Operation) -> None:
    @blueprint.input(ReportFormat, location="query")
    @blueprint.output(operation.output)
    @gives("image/svg+xml")
    def view(slug: str, query_data: ReportFormat) -> Report | Response:
        report: Report = operation.run(context_of(caller()), slug=slug)
        return attachment(report.svg()) if query_data.format == "svg" else report

    view.__name__, view.__doc__ = f"read_{name}", operation.summary
    route(BLUEPRINTS["insight"], f"GET {ASSIGNMENT}/insight/{name}", operation.roles)(view)


for _name, _operation in REPORTS.items():
    _add_report(_name, _operation)
