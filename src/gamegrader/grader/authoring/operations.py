"""Operations that try out problem types and assignment files, as jobs."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.authoring.json_lines_job import Generate, Process
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import STAFF, Job
from gamegrader.grader.operations import Commit, Context, plans, writes
from gamegrader.grader.publishing.service import read_for

SAMPLE_STUDENT = "1234567"


class Sample(BaseModel, extra="forbid"):
    student: str = Field(SAMPLE_STUDENT, max_length=200, description="Any student id.")
    solution: bool = Field(False, description="Add the worked solutions.")


@plans(STAFF)
def check_assignment(db: Session, context: Context, data: bytes, given: Sample) -> Commit[Job]:
    """Check an assignment file, as a job whose result has the `sample` that such a student would get."""
    course = context.course
    payload = given.model_dump() | {"source": read_for(db, course, data).source, "course": course.id}
    return lambda db: enqueue(db, course.id, "sample", "sample", payload)


@writes(STAFF)
def generate(db: Session, context: Context, given: Generate) -> Job:
    """Generate instances, as a job whose result has `lines`."""
    return enqueue(db, context.course.id, "lines", "lines", given.model_dump())


@writes(STAFF)
def process_lines(db: Session, context: Context, given: Process) -> Job:
    """Solve, check or show lines, as a job whose result has `lines`."""
    return enqueue(db, context.course.id, "lines", "lines", given.model_dump())
