"""Metrics for Prometheus. They are read from the database, so every web process gives the same."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import FAILED, QUEUED, QUEUES, RUNNING, Column, Job, Score
from gamegrader.grader.support.times import now

RECENT = timedelta(days=1)


class Backlog(NamedTuple):
    depth: int
    age: float
    running: int
    failed: int


def backlog(db: Session, queue: str) -> Backlog:
    jobs = select(func.count(), func.min(Job.created_at)).where(Job.queue == queue)
    depth, oldest = db.execute(jobs.where(Job.status == QUEUED)).one()
    running = db.scalars(jobs.where(Job.status == RUNNING)).one()
    gave_up = Job.status == FAILED, Job.tries > 1, Job.finished_at > now() - RECENT
    failed = db.scalars(jobs.where(*gave_up)).one()
    return Backlog(depth, (now() - oldest).total_seconds() if oldest else 0, running, failed)


def platform_failures(db: Session) -> int:
    return sum(db.scalars(select(func.count(model.error))).one() for model in (Column, Score))


class Metrics(Collector):
    def __init__(self, db: Session) -> None:
        self.db = db

    def collect(self) -> Iterator[GaugeMetricFamily]:
        backlogs = {queue: backlog(self.db, queue) for queue in QUEUES}
        for field, name, description in (
            ("depth", "queue_depth", "Jobs that wait for a worker."),
            ("age", "queue_age_seconds", "How long the oldest of them has waited."),
            ("running", "jobs_running", "Jobs that a worker holds."),
            ("failed", "jobs_failed", "Jobs given up on in the last day."),
        ):
            family = GaugeMetricFamily(f"gamegrader_{name}", description, labels=["queue"])
            for queue, counts in backlogs.items():
                family.add_metric([queue], getattr(counts, field))
            yield family
        description = "Columns and scores that a learning platform has not taken."
        yield GaugeMetricFamily("gamegrader_platform_failures", description, platform_failures(self.db))
