from typing import Any, Literal, Self

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from gamegrader.generators import registry
from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import once
from gamegrader.grader.authoring import json_lines_job
from gamegrader.grader.batches.service import Progress
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import STAFF, Job
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import NotFound

blueprint = APIBlueprint("jobs", __name__)


class JobView(BaseModel):
    id: int
    status: Literal["queued", "running", "done", "failed"]
    progress: Progress
    result: dict[str, Any] | None = Field(description="What the job made or, if it failed, its `error`.")

    @classmethod
    def of(cls, job: Job) -> Self:
        progress = Progress(done=job.steps_done, total=job.steps)
        return cls.model_validate(
            {"id": job.id, "status": job.status, "progress": progress, "result": job.result}
        )


class Problems(BaseModel):
    items: list[dict[str, Any]]


@route(blueprint, "GET", "/jobs/<int:job_id>", STAFF)
@blueprint.output(JobView)
def read(job_id: int) -> JobView:
    """Follow a job."""
    with site().read() as db:
        job = db.get(Job, job_id)
    if not job or job.course_id != caller().course.id:
        raise NotFound(f"there is no job {job_id}")
    return JobView.of(job)


@route(blueprint, "GET", "/problems", STAFF)
@blueprint.output(Problems)
def problems() -> Problems:
    """List the problem types."""
    return Problems(items=list(map(registry.describe, registry.problem_types().values())))


@route(blueprint, "POST", "/problems/generate", STAFF)
@blueprint.input(json_lines_job.Generate)
@blueprint.output(JobView, status_code=202)
def generate(json_data: json_lines_job.Generate) -> Response:
    """Generate instances, as a job whose result has `lines`."""
    return _start(json_data)


@route(blueprint, "POST", "/problems/run", STAFF)
@blueprint.input(json_lines_job.Process)
@blueprint.output(JobView, status_code=202)
def run(json_data: json_lines_job.Process) -> Response:
    """Solve, check or show lines, as a job whose result has `lines`."""
    return _start(json_data)


def _start(asked: BaseModel) -> Response:
    return once(
        202, lambda db: JobView.of(enqueue(db, caller().course.id, "lines", "lines", asked.model_dump()))
    )
