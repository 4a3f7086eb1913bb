"""Deleting the rows that are only of use for a while."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, tuple_

from gamegrader.grader.db.models import Job, RememberedRequest, RequestCount, SentForm
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.times import now

KEPT, KEPT_BRIEFLY = timedelta(days=30), timedelta(hours=1)
# Submissions wait for SQLite's write lock.
ROWS_AT_A_TIME = 1000


def prune(site: Site) -> bool:
    """Delete some of what has expired. Returns whether there may be more."""
    # SQLite would give the newest job's id to the next, if that job were deleted.
    is_older = Job.id < select(func.max(Job.id)).scalar_subquery()
    expired = {
        Job: (Job.finished_at < now() - KEPT) & is_older,
        RememberedRequest: RememberedRequest.created_at < now() - KEPT,
        SentForm: SentForm.sent_at < now() - KEPT_BRIEFLY,
        RequestCount: RequestCount.minute < now() - KEPT_BRIEFLY,
    }
    return max(_delete_some(site, model, which) for model, which in expired.items()) == ROWS_AT_A_TIME


def _delete_some(site: Site, model: Any, which: ColumnElement[bool]) -> int:
    key = list(model.__table__.primary_key)
    with site.read() as db:
        rows = db.execute(select(*key).where(which).limit(ROWS_AT_A_TIME)).all()
    if rows:
        with site.write(repeatable=True) as db:
            # SQLite uses no index for a list of tuples, so the first column is named too.
            chosen = key[0].in_({row[0] for row in rows}), tuple_(*key).in_(rows)
            db.connection().execute(delete(model).where(*chosen))
    return len(rows)
