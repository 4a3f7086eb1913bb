"""Finding a batch, and how far its marking has come."""

from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from gamegrader.grader.batches.entries import WOULD_REVERT
from gamegrader.grader.db.job_queue import add_job, batch_subject, unfinished
from gamegrader.grader.db.models import RUNNING, Batch, BatchRow, Course, RowStatus
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.support.errors import NotFound


class Progress(BaseModel):
    done: int
    total: int


class BatchSummary(BaseModel):
    id: int
    assignment: str
    dry_run: bool
    voided: bool = Field(description="Whether an instructor has taken it back, so that none of it counts.")
    status: Literal["queued", "running", "done"]
    progress: Progress
    counts: dict[RowStatus, int]


def find(db: Session, course: Course, batch_id: int) -> Batch:
    batch = db.get(Batch, batch_id)
    if not batch or batch.assignment.course_id != course.id:
        raise NotFound(f"there is no batch {batch_id}")
    return batch


def queue_rows(db: Session, course_id: int, batch_id: int, row_ids: list[int]) -> None:
    add_job(db, course_id, "batch", batch_subject(batch_id), {"batch": batch_id, "rows": row_ids})


def summary(db: Session, batch: Batch) -> BatchSummary:
    by_status = select(BatchRow.status, func.count()).filter_by(batch_id=batch.id).group_by(BatchRow.status)
    counts = dict.fromkeys(RowStatus, 0) | {RowStatus(status): n for status, n in db.execute(by_status)}
    total, waiting = sum(counts.values()), counts[RowStatus.QUEUED]
    subject = batch_subject(batch.id)
    has_begun = counts[RowStatus.GRADED] or any(job.status == RUNNING for job in unfinished(db, subject))
    return BatchSummary(
        id=batch.id,
        assignment=batch.assignment.slug,
        dry_run=batch.dry_run,
        voided=batch.id in rules.voided(loading.rulings(db, batch.assignment_id)),
        status="done" if not waiting else "running" if has_begun else "queued",
        progress=Progress(done=total - waiting, total=total),
        counts=counts,
    )


def rows_of(batch_id: int) -> Select[BatchRow]:
    return select(BatchRow).where(BatchRow.batch_id == batch_id).order_by(BatchRow.line)


def has_reverts(db: Session, batch: Batch) -> bool:
    """Whether a row was refused because it would undo a correction."""
    return bool(db.scalar(rows_of(batch.id).where(BatchRow.reason.startswith(WOULD_REVERT)).limit(1)))
