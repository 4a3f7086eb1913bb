"""Refusing a change to an assignment while a batch of its answers is being marked."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.db.job_queue import batch_subject, unfinished
from gamegrader.grader.db.models import Batch, BatchRow, RowStatus
from gamegrader.grader.support.errors import Conflict


def check_none(db: Session, assignment_id: int, advice: str, *, even_dry_runs: bool) -> None:
    waiting = select(Batch.id).filter_by(assignment_id=assignment_id).join(BatchRow)
    waiting = waiting.where(BatchRow.status == RowStatus.QUEUED).distinct().order_by(Batch.id)
    for batch_id in db.scalars(waiting if even_dry_runs else waiting.where(~Batch.dry_run)).all():
        # An upload that was killed leaves rows that no job will mark.
        if unfinished(db, batch_subject(batch_id)):
            raise Conflict(f"batch {batch_id} is still being marked; {advice}")
