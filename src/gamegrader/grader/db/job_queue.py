"""Adding work, and what a kind of work must provide."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.db.database import WriteSession, insert_all
from gamegrader.grader.db.models import BULK, QUEUED, RUNNING, Job
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.times import now

FIRST_RESEND = timedelta(seconds=5)

Payload = dict[str, Any]
Progress = Callable[[int, int], None]
"""Takes the steps done and the steps in all. Each call starts the time limit afresh."""
Save = Callable[[Session], Payload | None]
"""Writes a job's results in the transaction that ends its lease, and returns what its sender may read."""
Work = Callable[[Site, Payload, Progress], Save]
"""Does the slow part. It writes nothing and holds no transaction while it searches."""


def enqueue(db: Session, course_id: int, kind: str, subject: str, payload: Payload, queue: str = BULK) -> Job:
    job = Job(
        course_id=course_id,
        kind=kind,
        subject=subject,
        payload=payload,
        queue=queue,
        status=QUEUED,
        steps_done=0,
        steps=0,
        lapses_at=now() + FIRST_RESEND,
    )
    insert_all(db, [job])
    assert isinstance(db, WriteSession)
    db.new_jobs.append((job.id, queue))
    return job


def unfinished(db: Session, subject: str) -> list[Job]:
    jobs = select(Job).where(Job.subject == subject, Job.status.in_((QUEUED, RUNNING)))
    return list(db.scalars(jobs.order_by(Job.id)))


def batch_subject(batch_id: int) -> str:
    """The subject of the jobs that mark a batch."""
    return f"batch {batch_id}"
