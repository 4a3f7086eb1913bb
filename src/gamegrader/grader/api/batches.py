"""Routes that enter a file of answers, and report on it."""

from flask import Response, request
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import ASSIGNMENT, BLUEPRINTS, caller, route
from gamegrader.grader.api.conventions import Page, Paging, WithLists, file_body, once, page, replayed
from gamegrader.grader.api.openapi import TABLE, takes
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import columns, receiving, results, service, suggesting
from gamegrader.grader.db.database import LARGEST_ID
from gamegrader.grader.db.models import STAFF, Assignment
from gamegrader.grader.http.context import site
from gamegrader.grader.operations import TableInput
from gamegrader.grader.support import tables
from gamegrader.grader.support.json_input import AnswerText
from gamegrader.grader.support.validation import validate

blueprint = BLUEPRINTS["batches"]


class JsonBatch(BaseModel, extra="forbid"):
    rows: list[dict[str, AnswerText]] = Field(
        max_length=tables.MOST_ROWS, description="Each row has the columns of an answers file as its keys."
    )


class BatchQuery(TableInput, WithLists):
    accept_mapping: bool = Field(False, description="Use the `suggested_mapping` that a refusal gave.")
    revert: bool = Field(False, description="Let rows bring back entries that a later batch changed.")
    based_on: int | None = Field(
        None,
        ge=1,
        le=LARGEST_ID,
        description="The `id` of this file's dry run. It is refused if it would now do anything else.",
    )


class BatchView(service.BatchSummary, Page):
    rows: list[results.RowResult]


@route(blueprint, f"POST {ASSIGNMENT}/batches", STAFF)
@blueprint.input(BatchQuery, location="query")
@blueprint.output(service.BatchSummary, status_code=202)
@takes({**TABLE, "application/json": JsonBatch.model_json_schema()})
def create(slug: str, query_data: BatchQuery) -> Response:
    """Enter many students' answers. Poll the batch for each row's result."""
    if earlier := replayed(202):
        return earlier
    who = caller()
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        table = _columns(db, assignment, query_data)
    options = query_data.model_dump(include={"dry_run", "revert", "based_on"})
    upload = receiving.Upload(assignment.id, who.name, table, **options)
    return receiving.receive(site(), upload, lambda staged: once(202, staged.accept))


@route(blueprint, "GET /batches/<int:batch_id>", STAFF)
@blueprint.input(Paging, location="query")
@blueprint.output(BatchView)
def read(batch_id: int, query_data: Paging) -> BatchView:
    """Read a batch's progress and a page of its rows."""
    with site().read() as db:
        batch = service.find(db, caller().course, batch_id)
        rows, paged = page(db, service.rows_of(batch.id), query_data)
        shown = list(results.of_rows(db, batch, rows))
        return BatchView(**dict(service.summary(db, batch)), **paged, rows=shown)


def _columns(db: Session, assignment: Assignment, query: BatchQuery) -> columns.MatchedColumns:
    if not request.is_json:
        return suggesting.columns_of(db, assignment, file_body(), query.mapping, query.accept_mapping)
    body = request.get_json()
    rows = validate(JsonBatch, {"rows": body} if isinstance(body, list) else body, "body").rows
    return columns.of_json(rows, assignment)
