from apiflask import APIBlueprint
from flask import Response, request
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader import tables
from gamegrader.grader.api.access import STAFF, caller, route
from gamegrader.grader.api.conventions import TEXT, DryRun, Page, Paging, file_body, once, page, takes
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import answers_file, service
from gamegrader.grader.batches.models import Batch
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.current import site
from gamegrader.grader.errors import NotFound
from gamegrader.grader.lines import AnswerText
from gamegrader.grader.validation import validate

blueprint = APIBlueprint("batches", __name__)


class JsonBatch(BaseModel, extra="forbid"):
    rows: list[dict[str, AnswerText]] = Field(
        max_length=tables.MOST_ROWS, description="Each row has the columns of an answers file as its keys."
    )


class BatchView(service.BatchSummary, Page):
    rows: list[service.RowResult]


@route(blueprint, "POST", "/courses/<course>/assignments/<slug>/batches", STAFF)
@blueprint.input(DryRun, location="query")
@blueprint.output(service.BatchSummary, status_code=202)
@takes({"text/csv": TEXT, "application/json": JsonBatch.model_json_schema()})
def create(slug: str, query_data: DryRun) -> Response:
    """Enter many students' answers. Poll the batch for each row's result."""
    who = caller()
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        rows = answers_file.read(_table(), assignment, Directory(db, who.course))

    def act(db: Session) -> service.BatchSummary:
        return service.summary(
            db, db.get_one(Batch, service.create(db, assignment.id, who.name, rows, query_data.dry_run))
        )

    return once(202, act)


@route(blueprint, "GET", "/batches/<int:batch_id>", STAFF)
@blueprint.input(Paging, location="query")
@blueprint.output(BatchView)
def read(batch_id: int, query_data: Paging) -> BatchView:
    """Read a batch's progress and a page of its rows."""
    with site().read() as db:
        batch = db.get(Batch, batch_id)
        if not batch or batch.assignment.course_id != caller().course.id:
            raise NotFound(f"there is no batch {batch_id}")
        rows, paged = page(db, service.rows_of(batch.id), query_data)
        return BatchView(**dict(service.summary(db, batch)), **paged, rows=list(map(service.result, rows)))


def _table() -> tables.Table:
    if not request.is_json:
        return answers_file.from_csv(file_body())
    body = request.get_json()
    return answers_file.from_json(
        validate(JsonBatch, {"rows": body} if isinstance(body, list) else body, "body").rows
    )
