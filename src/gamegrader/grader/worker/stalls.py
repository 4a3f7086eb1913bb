"""Noticing workers that are alive and take no work, as Celery's can be after losing Redis."""

import time

from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.db.models import QUEUED, RUNNING, Job
from gamegrader.grader.db.site import Site

# Well above a worker's start, or a slow one would be replaced for ever.
PATIENCE_SECONDS = 60
LOOK_SECONDS = 2


class StallDetector:
    """A queue has stalled when one job stays first in it, while Redis answers and no job of it runs."""

    def __init__(self, site: Site, queue: str) -> None:
        self._site, self._queue = site, queue
        self._first_job: int | None = None
        self._since = self._checked_at = time.monotonic()

    def has_stalled(self) -> bool:
        if time.monotonic() - self._checked_at < LOOK_SECONDS:
            return False
        first_job, self._checked_at = self._unserved_job(), time.monotonic()
        if first_job is None or first_job != self._first_job:
            self._first_job, self._since = first_job, self._checked_at
        return self._checked_at - self._since > PATIENCE_SECONDS

    def _unserved_job(self) -> int | None:
        if not (broker := self._site.broker):
            return None
        first = select(func.min(Job.id)).where(Job.queue == self._queue)
        try:
            with self._site.read() as db:
                waiting, running = (db.scalar(first.filter_by(status=s)) for s in (QUEUED, RUNNING))
        except SQLAlchemyError:
            return None
        return waiting if waiting and not running and broker.answers() else None
