"""Celery's one task. Each worker process imports this, since one that is spawned inherits nothing."""

import logging
import time
from functools import cache

from celery import shared_task, signals
from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.db.broker import TASK
from gamegrader.grader.db.site import Site
from gamegrader.grader.support import logs
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker import queues

log = logging.getLogger(__name__)

TURN_SECONDS = 1
"""Celery can stop a worker only between tasks, so a task leaves the rest of a long queue to the next."""


def run_queue(queue: str) -> None:
    site, ends_at = _site(), time.monotonic() + TURN_SECONDS
    try:
        while queues.run_next(site, queue, expendable=True):
            if time.monotonic() > ends_at:
                return site.wake(queue)
    except SQLAlchemyError as error:
        log.error("the database failed, and will be tried again: %s", logs.cause(error))


@cache
def _site() -> Site:
    """Opened by each child at its first task, since processes cannot share a connection."""
    return Site(Settings.from_environment())


def _begin_logs(**_: object) -> None:
    logs.begin(Settings.from_environment().log_level)


shared_task(name=TASK)(run_queue)
# A receiver of this signal also stops Celery from setting up logs of its own.
signals.setup_logging.connect(_begin_logs)
