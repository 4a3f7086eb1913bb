"""Operations that publish, download and withdraw assignments."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Assignment, Job
from gamegrader.grader.files.downloads import File
from gamegrader.grader.operations import Commit, Context, DryRun, plans, reads, writes
from gamegrader.grader.publishing import jobs, service, source, withdrawing


class Publication(DryRun):
    based_on: str | None = Field(
        None,
        max_length=100,
        description="As a dry run reported it. If the assignment has changed since, 409.",
    )


class Withdrawal(BaseModel, from_attributes=True):
    slug: str
    withdrawn_at: datetime | None


@plans(INSTRUCTORS)
def publish(
    db: Session, context: Context, data: bytes, given: Publication, draft_id: int | None = None
) -> Commit[Job]:
    """Publish an assignment file, as a job."""
    file = service.read_for(db, context.course, data)
    origin = service.Origin(context.actor, given.based_on, draft_id)
    payload = jobs.job_payload(db, context.course, file, origin, given.dry_run)
    return lambda db: jobs.request(db, context.course, file, payload)


@reads(STAFF)
def download(db: Session, context: Context, assignment: Assignment) -> File:
    """Get the assignment's file as it stands, with every corrected key and reissue, to edit and publish."""
    return source.download(db, assignment)


@writes(INSTRUCTORS)
def withdraw(db: Session, context: Context, assignment: Assignment) -> Withdrawal:
    """Take an assignment away from students and out of the grades. Its work stays on record."""
    return Withdrawal.model_validate(withdrawing.withdraw(db, context.course, assignment.slug, context.actor))


@writes(INSTRUCTORS)
def restore(db: Session, context: Context, assignment: Assignment) -> Withdrawal:
    """Bring back a withdrawn assignment, with its work and grades."""
    return Withdrawal.model_validate(withdrawing.restore(db, context.course, assignment.slug, context.actor))
