"""A command that has many jobs to do shares them with the machine's other cores."""

from collections.abc import Iterator
from contextlib import contextmanager

from gamegrader.grader.db.job_queue import unfinished
from gamegrader.grader.db.site import Site
from gamegrader.grader.support import process_pool
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker.sweeper import run_until_done

# Starting a process costs about as much as this many jobs.
JOBS_A_HELPER = 4
MOST_HELPERS = 7


@contextmanager
def on_other_cores(site: Site, subject: str) -> Iterator[None]:
    with site.read() as db:
        helpers = min(len(unfinished(db, subject)) // JOBS_A_HELPER, process_pool.cores() - 1, MOST_HELPERS)
    site.close()
    with process_pool.processes(max(helpers, 1), may_fork=True) as processes:
        for _ in range(helpers):
            processes.submit(_help, site.settings, subject)
        yield


def _help(settings: Settings, subject: str) -> None:
    site = Site(settings)
    try:
        run_until_done(site, subject)
    finally:
        site.close()
