"""Finding jobs that a dead process left behind or that have come due, and running jobs with no worker."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import func, select

from gamegrader.grader.db.job_queue import unfinished
from gamegrader.grader.db.models import FAILED, LIVE, QUEUED, QUEUES, RUNNING, Course, Job
from gamegrader.grader.db.site import Site
from gamegrader.grader.lti import scores
from gamegrader.grader.mail import outbox
from gamegrader.grader.submissions import collecting
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.logs import cause
from gamegrader.grader.support.times import now
from gamegrader.grader.worker import leases, pruning, stalls

log = logging.getLogger(__name__)

SWEEP_SECONDS, REMIND_SECONDS, PRUNE_SECONDS = 1, 600, 3600
WAIT_SECONDS = 0.1
LONGEST_HEALTHY_WAIT = timedelta(minutes=2)


def sweep(site: Site) -> None:
    leases.release_lapsed(site)
    collecting.start_due(site)
    scores.start_due(site)
    outbox.start_due(site)


def sweep_forever(site: Site, group: str | None) -> None:
    """It also wakes its own `group` of Celery's workers, which repairs a lost message and tests each one."""
    reminds_at = prunes_at = 0.0
    while True:
        stalls.beat()
        for queue in QUEUES if group else ():
            site.wake(queue, group)
        try:
            sweep(site)
            if time.monotonic() > prunes_at and not pruning.prune(site):
                prunes_at = time.monotonic() + PRUNE_SECONDS
            if time.monotonic() > reminds_at:
                reminds_at = time.monotonic() + REMIND_SECONDS
                outbox.queue_reminders(site)
        except Exception as error:
            log.error("the sweeper failed, and will try again: %s", cause(error))
        time.sleep(SWEEP_SECONDS)


def check_health(site: Site) -> None:
    if site.broker and not site.broker.answers():
        raise Refusal("Redis is not answering")
    with site.read() as db:
        oldest = db.scalar(select(func.min(Job.created_at)).where(Job.status == QUEUED, Job.queue == LIVE))
    if oldest and now() - oldest > LONGEST_HEALTHY_WAIT:
        raise Refusal(f"a student's answer has been waiting for a worker since {oldest:%Y-%m-%d %H:%M} UTC")


def run_until_done(site: Site, subject: str, after_each: Callable[[], None] = lambda: None) -> list[str]:
    """Do a subject's jobs here, waiting for any that a worker took first. Returns why some failed."""
    seen: set[int] = set()
    while True:
        with site.read() as db:
            if not (jobs := unfinished(db, subject)):
                failed = db.scalars(select(Job).where(Job.subject == subject, Job.status == FAILED))
                return [job.result["error"] for job in failed if job.id in seen and job.result]
        seen.update(job.id for job in jobs)
        for job in jobs:
            if job.status == QUEUED:
                leases.run(site, job.id)
            elif job.lapses_at < now():
                leases.release_lapsed(site)
            else:
                time.sleep(WAIT_SECONDS)
            after_each()


def run_course_jobs(site: Site, course: Course) -> None:
    """Finish making the course's instances, and any batch that an interrupted command left."""
    with site.read() as db:
        is_wanted = (Job.kind == "issue") | Job.subject.startswith("batch ")
        query = select(Job.subject).where(Job.course_id == course.id, is_wanted)
        subjects = db.scalars(query.where(Job.status.in_((QUEUED, RUNNING))).order_by(Job.id)).all()
    for subject in dict.fromkeys(subjects):
        run_until_done(site, subject)
