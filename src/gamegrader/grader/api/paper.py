from typing import Literal

from apiflask import APIBlueprint, FileSchema
from flask import Response
from pydantic import BaseModel
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import once
from gamegrader.grader.api.description import gives
from gamegrader.grader.api.jobs import JobView
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import sheets
from gamegrader.grader.db.models import STAFF
from gamegrader.grader.files import downloads
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.paper import printing
from gamegrader.grader.paper.printing import Printing, Whose
from gamegrader.grader.support.tables import workbooks

blueprint = APIBlueprint("paper", __name__)

ASSIGNMENT = "/courses/<course>/assignments/<slug>"


class TemplateQuery(BaseModel, extra="forbid"):
    section: str | None = None
    format: Literal["xlsx", "csv"] = "xlsx"


@route(blueprint, "POST", f"{ASSIGNMENT}/prints", STAFF)
@blueprint.input(Printing)
@blueprint.output(JobView, status_code=202)
def print_papers(slug: str, json_data: Printing) -> Response:
    """Print the papers, as a job whose result has a `download`."""
    return _start(slug, json_data)


@route(blueprint, "POST", f"{ASSIGNMENT}/feedback-files", STAFF)
@blueprint.input(Whose)
@blueprint.output(JobView, status_code=202)
def feedback(slug: str, json_data: Whose) -> Response:
    """Make a zip with a PDF for each student, as a job whose result has a `download`."""
    return _start(slug, json_data)


@route(blueprint, "GET", f"{ASSIGNMENT}/template", STAFF)
@blueprint.input(TemplateQuery, location="query")
@blueprint.output(FileSchema(), content_type=workbooks.MEDIA_TYPE)
@gives("text/csv")
def template(slug: str, query_data: TemplateQuery) -> Response:
    """A table in which to type the class's answers, for a batch."""
    with site().read() as db:
        assignment = assignments.find(db, caller().course, slug)
        return attachment(sheets.template(db, assignment, query_data.section, query_data.format == "xlsx"))


@route(blueprint, "GET", "/downloads/<int:download_id>", STAFF)
@blueprint.output(FileSchema(), content_type="application/octet-stream")
@gives("application/pdf", "application/zip", "*/*")  # An export made on the pages is a download too.
def download(download_id: int) -> Response:
    """Fetch a file that a job made within the last day."""
    with site().read() as db:
        return attachment(downloads.fetch(db, caller().course, download_id))


def _start(slug: str, asked: Whose) -> Response:
    def act(db: Session) -> JobView:
        return JobView.of(printing.request(db, assignments.find(db, caller().course, slug), asked))

    return once(202, act)
