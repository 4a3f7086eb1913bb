"""Operations of the builder that need a worker."""

from sqlalchemy.orm import Session

from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import INSTRUCTORS, Job
from gamegrader.grader.operations import Commit, Context, plans
from gamegrader.grader.publishing.service import read_for

SAMPLE_STUDENT = "a sample student"


@plans(INSTRUCTORS)
def preview(db: Session, context: Context, data: bytes, place: int | None, student: str) -> Commit[Job]:
    """Show an assignment file, or its question at `place`, as a student would get it, as a job."""
    payload = {"source": read_for(db, context.course, data).source, "place": place}
    payload |= {"student": student[:200] or SAMPLE_STUDENT, "course": context.course.id}
    return lambda db: enqueue(db, context.course.id, "preview", "preview", payload)
