"""Routes by which a student submits answers, and reads the verdicts."""

import json
from contextlib import AbstractContextManager, suppress

from flask import Response, request
from pydantic import BaseModel, Field
from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.api.access import ASSIGNMENT, BLUEPRINTS, caller, route
from gamegrader.grader.api.conventions import once, replayed
from gamegrader.grader.api.openapi import takes
from gamegrader.grader.db.models import EVERYONE, STUDENTS
from gamegrader.grader.http import starting
from gamegrader.grader.http.context import received_at, site, wait_for_verdict
from gamegrader.grader.http.rate_limits import SUBMISSIONS, count_request
from gamegrader.grader.submissions import accepting, issued
from gamegrader.grader.submissions.merging import BASED_ON, Edits, Seen
from gamegrader.grader.submissions.showing import Viewer, first_receipt, read_receipt, viewing, viewing_again
from gamegrader.grader.submissions.views import Clock, Receipt
from gamegrader.grader.submissions.waiting import LONGEST_WAIT_SECONDS
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import AnswerText
from gamegrader.grader.support.validation import validate

blueprint = BLUEPRINTS["submissions"]


class NewSubmission(BaseModel, extra="forbid"):
    answers: dict[str, AnswerText] = Field(
        {}, description="By part. A part left out keeps its earlier answer."
    )
    files: dict[str, list[str]] = Field(
        {}, description="By part that staff mark: your uploads; [] removes them."
    )
    based_on: str | None = Field(
        None,
        pattern=BASED_ON,
        description="As the question gave it. If it has been reissued, or this would replace newer work, the "
        "response is 409 and no attempt is used.",
    )


class AccessCode(BaseModel, extra="forbid"):
    access_code: AnswerText = ""


class Wait(BaseModel):
    wait: int = Field(
        0,
        ge=0,
        le=LONGEST_WAIT_SECONDS,
        description="The response waits up to this many seconds, until the submission has been marked.",
    )


@blueprint.before_request
def limit_size() -> None:
    request.max_content_length = accepting.LARGEST_SUBMISSION


@route(blueprint, f"POST {ASSIGNMENT}/start", STUDENTS)
@blueprint.output(Clock)
@takes({"application/json": AccessCode.model_json_schema()})
def start(slug: str) -> Clock:
    """Start an assignment that has a time limit or an access code. The body may be empty."""
    given = validate(AccessCode, request.get_json(force=True) if request.get_data() else {}, "")
    return starting.start(caller(), slug, given.access_code)


@route(blueprint, "POST /courses/<course>/assignments/<slug>/questions/<question>/submissions", STUDENTS)
@blueprint.input(NewSubmission)
@blueprint.input(Wait, location="query")
@blueprint.output(Receipt, status_code=202)
def submit(slug: str, question: str, json_data: NewSubmission, query_data: Wait) -> Response | Receipt:
    """Submit answers to one question. For the verdicts, give `wait`, or read the receipt later."""
    arrived, who = received_at(), caller()
    # A retry that arrives after the deadline still gets the receipt of the request that was in time.
    if earlier := replayed(202):
        return _once_marked(earlier, query_data.wait, viewing(site(), who, slug))
    count_request(SUBMISSIONS, str(who.member and who.member.id))
    edits = Edits(json_data.answers, json_data.files, seen=Seen.read(json_data.based_on))
    with site().glance() as db:
        student = who.student(db)
        theirs = issued.find(db, who.course, slug, student.id)
        parsed = accepting.parse(db, theirs, question, student, edits, arrived)
    receipt = once(202, lambda db: first_receipt(db, parsed, accepting.accept(db, parsed)))
    return _once_marked(receipt, query_data.wait, viewing_again(site(), who, theirs))


def _once_marked(receipt: Response, seconds: int, work: AbstractContextManager[Viewer]) -> Response | Receipt:
    """The receipt with its verdicts, if they come within that time."""
    if seconds and wait_for_verdict(caller(), its_id := json.loads(receipt.get_data())["id"], seconds):
        # It is stored, so nothing that fails now may look like a refusal.
        with suppress(Refusal, SQLAlchemyError), work as viewer:
            return viewer.receipt(its_id)
    return receipt


@route(blueprint, "GET /submissions/<int:submission_id>", EVERYONE)
@blueprint.input(Wait, location="query")
@blueprint.output(Receipt)
def read(submission_id: int, query_data: Wait) -> Receipt:
    """Read a submission and its verdicts."""
    if query_data.wait:
        wait_for_verdict(caller(), submission_id, query_data.wait)
    return read_receipt(site(), caller(), submission_id)
