"""Running one job under a lease: claim it, work outside any transaction, write only if it is still ours."""

import faulthandler
import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from sqlalchemy import bindparam, select, update
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session

from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import DONE, FAILED, QUEUED, RUNNING, Job
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.logs import cause
from gamegrader.grader.support.times import now
from gamegrader.grader.worker.job_kinds import KINDS

log = logging.getLogger(__name__)

MOST_TRIES = 3
MOST_UNCOUNTED_TRIES = 20
"""A try that failed because the database did is not held against the job."""
RETRY_SECONDS = 0.5
PROGRESS_SECONDS = 1

_CLAIM = update(Job).where(Job.id == bindparam("job"), Job.status == QUEUED)
_CLAIM = _CLAIM.values(status=RUNNING, tries=Job.tries + 1).returning(*Job.__table__.columns)
_HELD = update(Job).where(Job.id == bindparam("job"), Job.status == RUNNING, Job.tries == bindparam("lease"))
_NEXT = select(Job.id).where(Job.status == QUEUED, Job.queue == bindparam("name")).order_by(Job.id).limit(8)


def run(site: Site, job_id: int, expendable: bool = False) -> bool:
    """Run a job, or return False if it is taken. An `expendable` process exits if a step takes too long."""
    job = claim(site, job_id)
    if job is None:
        return False
    try:
        with _heartbeat(site, job, expendable) as progress:
            finish(site, job, KINDS[job.kind].work(site, job.payload, progress))
    except OperationalError as error:
        log.error("job %s (%s) lost the database on try %s: %s", job.id, job.subject, job.tries, cause(error))
        job.spared = min(job.spared + 1, MOST_UNCOUNTED_TRIES)
        _release_after_outage(site, job)
    except Exception as error:
        if isinstance(error, Refusal) and not KINDS[job.kind].give_up:
            with site.write() as db:
                _fail(db, job, {"error": str(error), **error.details()})
        else:
            log.exception("job %s (%s) failed on try %s", job.id, job.subject, job.tries)
            release(site, job)
    return True


def claim(site: Site, job_id: int) -> Job | None:
    with site.write(repeatable=True) as db:
        row = db.connection().execute(_CLAIM, {"job": job_id, "lapses_at": lease_end(site)}).first()
    return Job(**row._mapping) if row else None


def finish(site: Site, job: Job, save: Save) -> None:
    with site.write(repeatable=job.kind == "mark") as db:
        is_held = _set_if_held(db, job, status=DONE, finished_at=now(), steps_done=job.steps, steps=job.steps)
        if is_held and (result := save(db)) is not None:
            db.execute(update(Job).where(Job.id == job.id).values(result=result))


def release(site: Site, job: Job) -> None:
    """End a lease whose work was not done: the job is tried again, or its answers go to staff."""
    with site.write() as db:
        if job.tries - job.spared < MOST_TRIES:
            _set_if_held(db, job, status=QUEUED, lapses_at=now(), spared=job.spared)
            return
        result = {"error": f"the job failed {job.tries} times; the workers' log has the cause"}
        if _fail(db, job, result) and (give_up := KINDS[job.kind].give_up):
            give_up(db, job.payload)


def next_queued(site: Site, queue: str) -> list[int]:
    """The first few jobs of a queue, so that a worker which loses the race for one need not ask again."""
    with site.read() as db:
        return list(db.connection().scalars(_NEXT, {"name": queue}))


def _release_after_outage(site: Site, job: Job) -> None:
    for _ in range(ceil(site.settings.lease_seconds / RETRY_SECONDS)):
        time.sleep(RETRY_SECONDS)
        with suppress(OperationalError):
            return release(site, job)


def _fail(db: Session, job: Job, result: Payload) -> bool:
    return _set_if_held(db, job, status=FAILED, finished_at=now(), result=result)


def _set_if_held(db: Session, job: Job, **values: Any) -> bool:
    return db.connection().execute(_HELD, {"job": job.id, "lease": job.tries, **values}).rowcount == 1


def lease_end(site: Site) -> datetime:
    return now() + timedelta(seconds=site.settings.lease_seconds)


@contextmanager
def _heartbeat(site: Site, job: Job, expendable: bool) -> Iterator[Progress]:
    """Renew the lease, and record progress, for as long as this process lives and works."""
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(min(PROGRESS_SECONDS, site.settings.lease_seconds / 3)):
            with suppress(SQLAlchemyError), site.write() as db:
                _set_if_held(db, job, lapses_at=lease_end(site), steps_done=job.steps_done, steps=job.steps)

    def progress(done: int, total: int) -> None:
        job.steps_done, job.steps = done, total
        if expendable:
            # This fires even while native code holds the interpreter, and logs where it was stuck.
            limit = site.settings.time_limit_seconds
            faulthandler.dump_traceback_later(limit, exit=True, file=sys.__stderr__ or 2)

    threading.Thread(target=renew, daemon=True).start()
    try:
        progress(0, 0)
        yield progress
    finally:
        ended.set()
        if expendable:
            faulthandler.cancel_dump_traceback_later()
