from datetime import datetime

from apiflask import APIBlueprint, FileSchema
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import (
    TEXT,
    DryRun,
    Page,
    Paging,
    file_body,
    once,
    page,
    replayed,
    takes,
)
from gamegrader.grader.api.jobs import JobView
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, STAFF
from gamegrader.grader.files.downloads import File
from gamegrader.grader.gradebook import answer_keys
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.publishing import service, source, withdrawing
from gamegrader.grader.submissions.showing import summaries, viewing
from gamegrader.grader.submissions.views import AssignmentSummary, AssignmentView, SolutionView

blueprint = APIBlueprint("assignments", __name__)


class AssignmentsPage(Page):
    items: list[AssignmentSummary]


class Whose(BaseModel, extra="forbid"):
    student: str | None = Field(None, description="For staff: whose instances and marks to read.")


class What(BaseModel, extra="forbid"):
    solutions: bool = Field(False, description="Release the worked solutions, not the marks.")


class Publishing(DryRun):
    based_on: str | None = Field(
        None,
        max_length=100,
        description="As a dry run reported it. If the assignment has changed since, 409.",
    )


class Withdrawal(BaseModel, from_attributes=True):
    slug: str
    withdrawn_at: datetime | None


class Sample(BaseModel, extra="forbid"):
    student: str = Field("1234567", max_length=200, description="Any student id.")
    solution: bool = False


@route(blueprint, "GET", "/courses/<course>/assignments", EVERYONE)
@blueprint.input(Paging, location="query")
@blueprint.output(AssignmentsPage)
def listing(query_data: Paging) -> AssignmentsPage:
    """List assignments."""
    with site().read() as db:
        found, paged = page(db, assignments.visible(caller().course, caller().is_staff), query_data)
        return AssignmentsPage(
            items=summaries(db, found, None if caller().is_staff else caller().member), **paged
        )


@route(blueprint, "POST", "/courses/<course>/assignments", INSTRUCTORS)
@blueprint.input(Publishing, location="query")
@blueprint.output(JobView, status_code=202)
@takes({"application/toml": TEXT})
def publish(query_data: Publishing) -> Response:
    """Publish an assignment file, as a job."""
    if earlier := replayed(202):
        return earlier
    who, file = caller(), file_sent()
    with site().read() as db:
        origin = service.Origin(who.name, query_data.based_on)
        payload = service.job_payload(db, who.course, file, origin, query_data.dry_run)
    return once(202, lambda db: JobView.of(service.request(db, who.course, file, payload)))


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>/file", STAFF)
@blueprint.output(FileSchema(), content_type=source.MEDIA_TYPE)
def download(slug: str) -> Response:
    """The assignment's file as it stands, with every corrected key and reissue, to edit and publish."""
    with site().read() as db:
        return attachment(source.download(db, assignments.find(db, caller().course, slug)))


@route(blueprint, "POST", "/courses/<course>/assignments/<slug>/withdraw", INSTRUCTORS)
@blueprint.output(Withdrawal)
def withdraw(slug: str) -> Response:
    """Take an assignment away from students and out of the grades. Its work stays on record."""
    who = caller()
    return once(
        200, lambda db: Withdrawal.model_validate(withdrawing.withdraw(db, who.course, slug, who.name))
    )


@route(blueprint, "POST", "/courses/<course>/assignments/<slug>/restore", INSTRUCTORS)
@blueprint.output(Withdrawal)
def restore(slug: str) -> Response:
    """Bring back a withdrawn assignment, with its work and grades."""
    who = caller()
    return once(
        200, lambda db: Withdrawal.model_validate(withdrawing.restore(db, who.course, slug, who.name))
    )


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>", EVERYONE)
@blueprint.input(Whose, location="query")
@blueprint.output(AssignmentView)
def read(slug: str, query_data: Whose) -> AssignmentView:
    """Read one student's own problems, attempts and marks."""
    with viewing(site(), caller(), slug, query_data.student) as viewer:
        return viewer.assignment()


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>/key", STAFF)
@blueprint.output(FileSchema(), content_type="text/csv")
def key(slug: str) -> Response:
    """Every student's model answers, as CSV that a batch takes."""
    with site().read() as db:
        text = answer_keys.as_csv(db, assignments.find(db, caller().course, slug), may_solve=False)
    return attachment(File.csv(slug, text))


@route(blueprint, "GET", "/courses/<course>/assignments/<slug>/questions/<question>/solution", EVERYONE)
@blueprint.input(Whose, location="query")
@blueprint.output(SolutionView)
def read_solution(slug: str, question: str, query_data: Whose) -> SolutionView:
    """Read the worked solution of a student's own instance. Poll until its `status` is `done`."""
    with viewing(site(), caller(), slug, query_data.student) as viewer:
        return viewer.solution(site(), question)


@route(blueprint, "POST", "/courses/<course>/assignments/<slug>/release", INSTRUCTORS)
@blueprint.input(What, location="query")
@blueprint.output(AssignmentSummary)
def release(slug: str, query_data: What) -> Response:
    """Let students see their marks, or the worked solutions."""

    def act(db: Session) -> AssignmentSummary:
        assignment = assignments.lock(db, assignments.find(db, caller().course, slug).id)
        assignments.release(db, assignment, caller().name, query_data.solutions)
        return AssignmentSummary.of(assignment)

    return once(200, act)


@route(blueprint, "POST", "/assignment-checks", STAFF)
@blueprint.input(Sample, location="query")
@blueprint.output(JobView, status_code=202)
@takes({"application/toml": TEXT})
def check(query_data: Sample) -> Response:
    """Check an assignment file, as a job whose result has the `sample` that such a student would get."""
    course = caller().course
    payload = query_data.model_dump() | {"source": file_sent().source, "course": course.id}
    return once(202, lambda db: JobView.of(enqueue(db, course.id, "sample", "sample", payload)))


def file_sent() -> AssignmentFile:
    data = file_body()
    with site().read() as db:
        return service.read_for(db, caller().course, data)
