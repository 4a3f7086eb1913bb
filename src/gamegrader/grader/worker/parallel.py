"""A command that has many jobs to do shares them with the machine's other cores."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from gamegrader.grader.db.job_queue import unfinished
from gamegrader.grader.db.site import Site
from gamegrader.grader.support import process_pool
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker.sweeper import run_until_done

# Starting a process costs about as much as this many jobs.
JOBS_A_PROCESS = 4
MOST_PROCESSES = 7


@contextmanager
def on_other_cores(site: Site, subject: str) -> Iterator[None]:
    with site.read() as db:
        count = min(len(unfinished(db, subject)) // JOBS_A_PROCESS, process_pool.cores() - 1, MOST_PROCESSES)
    site.close()
    with process_pool.processes(max(count, 1), may_fork=True) as processes:
        for _ in range(count):
            processes.submit(_run_jobs, site.settings, subject)
        yield


def _run_jobs(settings: Settings, subject: str) -> None:
    with closing(Site(settings)) as site:
        run_until_done(site, subject)
