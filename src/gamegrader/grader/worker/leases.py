"""Running jobs under a lease: claim them, work outside any transaction, write only if they are still ours."""

import faulthandler
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from math import ceil
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session

from gamegrader.grader.db.job_queue import Payload, Save
from gamegrader.grader.db.models import DONE, FAILED, QUEUED, RUNNING, Job
from gamegrader.grader.db.prepared import Among, Prepared
from gamegrader.grader.db.site import Site
from gamegrader.grader.submissions.marking import MARK
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.logs import cause
from gamegrader.grader.support.times import now
from gamegrader.grader.worker import stalls
from gamegrader.grader.worker.job_kinds import KINDS

log = logging.getLogger(__name__)

MOST_TRIES = 3
MOST_UNCOUNTED_TRIES = 20
"""A try that failed because the database did is not held against the job."""
RETRY_SECONDS = 0.5
RENEWAL_SECONDS = 1


class ClaimedJob(NamedTuple):
    """A running `Job`, under the same names."""

    id: int
    kind: str
    subject: str
    payload: Payload
    tries: int
    spared: int


_COLUMNS = [getattr(Job, name) for name in ClaimedJob._fields]
_CHOSEN = Among(Job.id, "jobs")
_FREE = select(Job.id).where(_CHOSEN, Job.status == QUEUED).with_for_update(skip_locked=True)
_CLAIM, _CLAIM_UNTRIED = (
    Prepared(
        update(Job).where(Job.id.in_(free)).values(status=RUNNING, tries=Job.tries + 1).returning(*_COLUMNS)
    )
    for free in (_FREE, _FREE.where(Job.tries == 0))
)
_HELD = Prepared(
    update(Job).where(_CHOSEN, Job.status == RUNNING, Job.tries == bindparam("lease")).returning(Job.id)
)


class Lease:
    """One worker's hold on a job, or on a group of jobs that are all on the same try."""

    def __init__(self, site: Site, jobs: Sequence[ClaimedJob]) -> None:
        self._site, self.jobs, self.current = site, jobs, jobs[0]
        self._steps_done = self._steps = 0
        self._is_expendable, self._lock = False, threading.Lock()

    @contextmanager
    def kept(self, expendable: bool) -> Iterator[None]:
        """Renew the lease while the block works, and give up the jobs if it fails.

        An `expendable` process exits if a step takes too long.
        """
        try:
            with self._renewing(expendable):
                yield
        except OperationalError as error:
            log.error("%s lost the database: %s", _described(self.current), cause(error))
            self._release_after_outage()
        except Exception as error:
            if isinstance(error, Refusal) and not KINDS[self.current.kind].give_up:
                with self._site.write() as db:
                    _fail(db, self.current, {"error": str(error), **error.details()})
            else:
                log.exception("%s failed", _described(self.current))
                for job in self.jobs:
                    release(self._site, job)

    def progress(self, done: int, total: int) -> None:
        self._steps_done, self._steps = done, total
        if self._is_expendable:
            # This fires even while native code holds the interpreter, and logs where it was stuck.
            limit = self._site.settings.time_limit_seconds
            faulthandler.dump_traceback_later(limit, exit=True, file=sys.__stderr__ or 2)

    def finish(self, done: Sequence[ClaimedJob], save: Callable[[Session, list[ClaimedJob]], None]) -> None:
        """`save` writes the results of those that are still ours. Any others go back to the queue."""
        with self._lock:
            with self._site.write(repeatable=self.current.kind == MARK) as db:
                ended = {"finished_at": now(), "steps_done": self._steps, "steps": self._steps}
                if held := _set_if_held(db, self._keep_only(db, done), status=DONE, **ended):
                    save(db, held)
            self.jobs = []

    def finish_one(self, save: Save) -> None:
        def save_with_result(db: Session, _: object) -> None:
            if (result := save(db)) is not None:
                db.execute(update(Job).where(Job.id == self.current.id).values(result=result))

        self.finish([self.current], save_with_result)

    def _renew(self) -> None:
        """It also breaks up a group, so that no answer waits long behind a slow one."""
        with self._site.write() as db:
            kept, steps = self._keep_only(db, [self.current]), (self._steps_done, self._steps)
            _set_if_held(db, kept, lapses_at=_lease_end(self._site), steps_done=steps[0], steps=steps[1])
        self.jobs = kept

    def _keep_only(self, db: Session, wanted: Sequence[ClaimedJob]) -> list[ClaimedJob]:
        """Put the others back in the queue, as if they had not been claimed."""
        others = [job for job in self.jobs if job not in wanted]
        _set_if_held(db, others, status=QUEUED, tries=self.current.tries - 1)
        return [job for job in self.jobs if job in wanted]

    @contextmanager
    def _renewing(self, expendable: bool) -> Iterator[None]:
        ended, self._is_expendable = threading.Event(), expendable

        def renew_until_ended() -> None:
            while not ended.wait(min(RENEWAL_SECONDS, self._site.settings.lease_seconds / 3)):
                stalls.beat()
                # Results that are being saved need no renewal, and the heartbeat must not wait for them.
                if self._lock.acquire(blocking=False):
                    try:
                        with suppress(SQLAlchemyError):
                            self._renew()
                    finally:
                        self._lock.release()

        threading.Thread(target=renew_until_ended, daemon=True).start()
        try:
            self.progress(0, 0)
            yield
        finally:
            ended.set()
            if expendable:
                faulthandler.cancel_dump_traceback_later()

    def _release_after_outage(self) -> None:
        for _ in range(ceil(self._site.settings.lease_seconds / RETRY_SECONDS)):
            stalls.beat()
            time.sleep(RETRY_SECONDS)
            with suppress(OperationalError):
                for job in self.jobs:
                    release(self._site, job._replace(spared=min(job.spared + 1, MOST_UNCOUNTED_TRIES)))
                return


def run(site: Site, job_id: int, expendable: bool = False) -> None:
    """Run a job, unless it is taken."""
    if lease := claim(site, [job_id]):
        with lease.kept(expendable):
            lease.finish_one(KINDS[lease.current.kind].work(site, lease.current.payload, lease.progress))


def claim(site: Site, job_ids: Sequence[int], only_untried: bool = False) -> Lease | None:
    """Those of the jobs that nobody else has taken, if there are any."""
    with site.write(repeatable=True) as db:
        rows = (_CLAIM_UNTRIED if only_untried else _CLAIM).rows(db, jobs=job_ids, lapses_at=_lease_end(site))
    return Lease(site, sorted(map(ClaimedJob._make, rows))) if rows else None


def release(site: Site, job: ClaimedJob) -> None:
    """End a lease whose work was not done: the job is tried again, or its answers go to staff."""
    with site.write() as db:
        if job.tries - job.spared < MOST_TRIES:
            _set_if_held(db, [job], status=QUEUED, spared=job.spared)
            return
        result = {"error": f"the job failed {job.tries} times; the workers' log has the cause"}
        if _fail(db, job, result) and (give_up := KINDS[job.kind].give_up):
            give_up(db, job.payload)


def release_lapsed(site: Site) -> None:
    with site.read() as db:
        lapsed = db.execute(select(*_COLUMNS).where(Job.status == RUNNING, Job.lapses_at < now())).all()
    for job in map(ClaimedJob._make, lapsed):
        log.warning("%s lost its worker", _described(job))
        release(site, job)


def _fail(db: Session, job: ClaimedJob, result: Payload) -> bool:
    return bool(_set_if_held(db, [job], status=FAILED, finished_at=now(), result=result))


def _set_if_held(db: Session, jobs: Sequence[ClaimedJob], **values: Any) -> list[ClaimedJob]:
    """Returns those that it changed."""
    if not jobs:
        return []
    changed = _HELD.column(db, jobs=[job.id for job in jobs], lease=jobs[0].tries, **values)
    return [job for job in jobs if job.id in changed]


def _lease_end(site: Site) -> datetime:
    return now() + timedelta(seconds=site.settings.lease_seconds)


def _described(job: ClaimedJob) -> str:
    return f"try {job.tries} of job {job.id} ({job.subject})"
