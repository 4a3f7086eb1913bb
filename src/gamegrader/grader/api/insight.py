from collections.abc import Callable
from typing import Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.assignments import file_sent
from gamegrader.grader.api.conventions import TEXT, once, takes
from gamegrader.grader.api.description import gives
from gamegrader.grader.api.jobs import JobView
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import STAFF, Assignment
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.insight import fairness, results, sharing
from gamegrader.grader.insight.report import Report

blueprint = APIBlueprint("insight", __name__)

INSIGHT = "/courses/<course>/assignments/<slug>/insight"


class Form(BaseModel, extra="forbid"):
    format: Literal["json", "svg"] = Field("json", description="`svg` is the chart.")


@route(blueprint, "POST", "/courses/<course>/fairness-checks", STAFF)
@blueprint.output(JobView, status_code=202)
@takes({"application/toml": TEXT})
def check_fairness() -> Response:
    """Compare the problems that a file would give, as a job whose result is the report and its `svg`."""
    course = caller().course
    payload = {"source": file_sent().source, "course": course.id}
    return once(202, lambda db: JobView.of(enqueue(db, course.id, "fairness", "fairness", payload)))


@route(blueprint, "GET", f"{INSIGHT}/fairness", STAFF)
@blueprint.input(Form, location="query")
@blueprint.output(fairness.Fairness)
@gives("image/svg+xml")
def read_fairness(slug: str, query_data: Form) -> Report | Response:
    """Compare the class's problems."""
    return _report(fairness.of_published, slug, query_data)


@route(blueprint, "GET", f"{INSIGHT}/results", STAFF)
@blueprint.input(Form, location="query")
@blueprint.output(results.Results)
@gives("image/svg+xml")
def read_results(slug: str, query_data: Form) -> Report | Response:
    """Each part's scores, attempts and mistakes, and the scores by version."""
    return _report(results.of_assignment, slug, query_data)


@route(blueprint, "GET", f"{INSIGHT}/sharing", STAFF)
@blueprint.input(Form, location="query")
@blueprint.output(sharing.Sharing)
@gives("image/svg+xml")
def read_sharing(slug: str, query_data: Form) -> Report | Response:
    """Wrong answers that are right for a classmate."""
    return _report(sharing.of_assignment, slug, query_data)


def _report(make: Callable[[Session, Assignment], Report], slug: str, form: Form) -> Report | Response:
    with site().read() as db:
        report = make(db, assignments.find(db, caller().course, slug))
    return attachment(report.svg()) if form.format == "svg" else report
