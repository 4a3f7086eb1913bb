"""Celery's one task. Each worker process imports this, since one that is spawned inherits nothing."""

import logging
from functools import cache

from celery import shared_task, signals
from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.db.broker import TASK
from gamegrader.grader.db.site import Site
from gamegrader.grader.support import logs
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker import leases

log = logging.getLogger(__name__)


def run_job(job_id: int) -> None:
    try:
        leases.run(_site(), job_id, expendable=True)
    except SQLAlchemyError as error:
        log.error("the database failed, and job %s will be sent again: %s", job_id, logs.cause(error))


@cache
def _site() -> Site:
    """Opened by each child at its first job, since processes cannot share a connection."""
    return Site(Settings.from_environment())


def _begin_logs(**_: object) -> None:
    logs.begin(Settings.from_environment().log_level)


shared_task(name=TASK)(run_job)
# A receiver of this signal also stops Celery from setting up logs of its own.
signals.setup_logging.connect(_begin_logs)
