"""Taking the next work from a queue. Students' answers are claimed, and their marks stored, in groups."""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from gamegrader.grader.db.models import BULK, LIVE, QUEUED, Job
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.db.site import Site
from gamegrader.grader.submissions.marking import MARK, Marker
from gamegrader.grader.support.times import now
from gamegrader.grader.worker import leases, stalls

LARGEST_GROUP = 32
GROUP_SECONDS = 0.2
"""After this long, the marks so far are stored and the rest of the group goes back to the queue."""
PAUSE_SECONDS = 0.2
RUSH_A_SECOND, REST_SECONDS = 20, 2
"""While so many answers arrive, a bulk worker rests before each job."""


class WaitingJob(NamedTuple):
    id: int
    kind: str
    tries: int


_WAITING = Prepared(
    select(Job.id, Job.kind, Job.tries)
    .filter_by(status=QUEUED, queue=bindparam("name"))
    .order_by(Job.id)
    .limit(LARGEST_GROUP)
)


def waiting(site: Site, queue: str) -> list[WaitingJob]:
    """Its first few jobs."""
    with site.glance() as db:
        return list(map(WaitingJob._make, _WAITING.rows(db, name=queue)))


def run_next(site: Site, queue: str, expendable: bool = False) -> bool:
    """Run the first job or group, or return False if there is none.

    `expendable` is for a worker's own process, which paces itself, and exits if a job hangs.
    """
    stalls.beat()
    if not (jobs := waiting(site, queue)):
        return False
    # An answer that was tried before is marked alone, so that it can bring no others down with it.
    group = [job.id for job in jobs if job.kind == MARK and not job.tries]
    if jobs[0].id not in group:
        if expendable and queue == BULK and is_rush(site):
            # A low priority is not enough: it takes a core whenever a web process changes thread.
            time.sleep(REST_SECONDS)
        leases.run(site, jobs[0].id, expendable)
    elif _mark_together(site, group, expendable) == len(jobs) < LARGEST_GROUP and expendable:
        # It has caught up. Answers that arrive meanwhile make a group, which costs less than each alone.
        time.sleep(PAUSE_SECONDS)
    return True


def is_rush(site: Site) -> bool:
    """Whether students are keeping the service busy."""
    latest = select(Job.queue, Job.created_at).order_by(Job.id.desc()).limit(10 * RUSH_A_SECOND).subquery()
    recent = latest.c.queue == LIVE, latest.c.created_at > now() - timedelta(seconds=1)
    with site.glance() as db:
        return db.scalars(select(func.count()).where(*recent)).one() >= RUSH_A_SECOND


def _mark_together(site: Site, job_ids: Sequence[int], expendable: bool) -> int:
    """Returns how many it marked."""
    if not (lease := leases.claim(site, job_ids, only_untried=True)):
        return 0
    marked = []
    with lease.kept(expendable):
        marker = Marker(site, [job.payload for job in lease.jobs])
        ends_at = time.monotonic() + GROUP_SECONDS
        for job in lease.jobs:
            lease.current = job
            marker.mark(job.payload)
            marked.append(job)
            if time.monotonic() > ends_at:
                break
        lease.finish(marked, lambda db, held: marker.save(db, [job.payload for job in held]))
    return len(marked)
