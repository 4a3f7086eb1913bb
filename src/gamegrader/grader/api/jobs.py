"""Routes that follow a job, and list the problem types."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from gamegrader.generators import registry
from gamegrader.grader.api.access import BLUEPRINTS, caller, route
from gamegrader.grader.batches.service import Progress
from gamegrader.grader.db.models import STAFF, Job
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import NotFound

blueprint = BLUEPRINTS["jobs"]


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


@route(blueprint, "GET /jobs/<int:job_id>", STAFF)
@blueprint.output(JobView)
def read(job_id: int) -> JobView:
    """Follow a job."""
    with site().read() as db:
        job = db.get(Job, job_id)
    if not job or job.course_id != caller().course.id:
        raise NotFound(f"there is no job {job_id}")
    return JobView.of(job)


@route(blueprint, "GET /problems", STAFF)
@blueprint.output(Problems)
def problems() -> Problems:
    """List the problem types."""
    return Problems(items=list(map(registry.describe, registry.problem_types().values())))
