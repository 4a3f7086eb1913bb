from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base
from gamegrader.grader.support.times import now

LIVE, BULK, OUTSIDE = QUEUES = "live", "bulk", "outside"
"""Each has workers of its own, so an answer never waits behind a batch, nor either behind another server."""

QUEUED, RUNNING, DONE, FAILED = "queued", "running", "done", "failed"


class Job(Base):
    __tablename__ = "job"
    __table_args__ = (Index(None, "status", "queue", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"))
    kind: Mapped[str]
    subject: Mapped[str] = mapped_column(index=True)
    """What the job is about, such as `batch 3`, for whoever waits on several."""
    payload: Mapped[dict[str, Any]]
    queue: Mapped[str]
    status: Mapped[str] = mapped_column(default=QUEUED)
    tries: Mapped[int] = mapped_column(default=0)
    """Also names the lease: only the worker that made the latest try may write."""
    spared: Mapped[int] = mapped_column(default=0, server_default="0")
    """Tries that failed because the database did, which say nothing against the job."""
    lapses_at: Mapped[datetime]
    """When a running job's lease ends."""
    steps_done: Mapped[int] = mapped_column(default=0)
    steps: Mapped[int] = mapped_column(default=0)
    result: Mapped[dict[str, Any] | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    finished_at: Mapped[datetime | None]
