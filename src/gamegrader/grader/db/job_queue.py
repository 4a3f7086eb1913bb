"""Adding work, and what a kind of work must provide."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.db.database import WriteSession
from gamegrader.grader.db.models import BULK, QUEUED, RUNNING, Job
from gamegrader.grader.db.prepared import insert_rows
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.times import now

Payload = dict[str, Any]
Progress = Callable[[int, int], None]
"""Takes the steps done and the steps in all. Each call starts the time limit afresh."""
Save = Callable[[Session], Payload | None]
"""Writes a job's results in the transaction that ends its lease, and returns what its sender may read."""
Work = Callable[[Site, Payload, Progress], Save]
"""Does the slow part. It writes nothing and holds no transaction while it searches."""


def enqueue(db: Session, course_id: int, kind: str, subject: str, payload: Payload, queue: str = BULK) -> Job:
    """As `add_job`, but it loads the job, for a sender who will follow it."""
    return db.get_one(Job, add_job(db, course_id, kind, subject, payload, queue))


def add_job(db: Session, course_id: int, kind: str, subject: str, payload: Payload, queue: str = BULK) -> int:
    """Add a job, and return its id."""
    assert isinstance(db, WriteSession)
    db.queues_added_to.add(queue)
    job = {"course_id": course_id, "kind": kind, "subject": subject, "payload": payload, "queue": queue}
    return insert_rows(db, Job, [job | {"lapses_at": now()}])[0]


def unfinished(db: Session, subject: str) -> list[Job]:
    jobs = select(Job).where(Job.subject == subject, Job.status.in_((QUEUED, RUNNING)))
    return list(db.scalars(jobs.order_by(Job.id)))


def batch_subject(batch_id: int) -> str:
    """The subject of the jobs that mark a batch."""
    return f"batch {batch_id}"
