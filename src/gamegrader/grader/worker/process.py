"""The processes that do background work: each queue's pollers, or Celery where there is Redis."""

import logging
import os
import signal
import time
from collections.abc import Iterator
from functools import partial

from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.db.models import LIVE, OUTSIDE, QUEUES
from gamegrader.grader.db.site import Site
from gamegrader.grader.support import logs
from gamegrader.grader.worker import queues
from gamegrader.grader.worker.supervisor import Service

log = logging.getLogger(__name__)

STOP_SECONDS = 5
# Well above a worker's start, or a slow one would be replaced for ever.
PATIENCE_SECONDS = 60
BULK_NICENESS = 10


def workers(site: Site, group: str) -> Iterator[Service]:
    """`group` names this machine's workers, for the messages that only they must get."""
    # A worker that has been silent for as long as a lease has lost its job already.
    patience = max(PATIENCE_SECONDS, site.settings.lease_seconds)
    for queue in QUEUES:
        service = Service(f"{queue} worker", partial(_work, site, queue, group), STOP_SECONDS, patience)
        # One Celery process starts a queue's workers itself.
        yield from [service] * (1 if site.settings.redis_url else _count(site, queue))


def _count(site: Site, queue: str) -> int:
    return 1 if queue == OUTSIDE else site.settings.workers


def _work(site: Site, queue: str, group: str) -> None:
    if queue != LIVE:
        os.nice(BULK_NICENESS)
    if site.settings.redis_url:
        _consume(site, queue, group)
    else:
        _poll(site, queue)


def _poll(site: Site, queue: str) -> None:
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    while not signals:
        try:
            if not queues.run_next(site, queue, expendable=True):
                time.sleep(queues.PAUSE_SECONDS)
        except SQLAlchemyError as error:
            log.error("the database failed, and will be tried again: %s", logs.cause(error))
            time.sleep(1)


def _consume(site: Site, queue: str, group: str) -> None:
    from gamegrader.grader.db.broker import celery_app, queue_name

    # Celery's children read their settings from the environment.
    os.environ.update(site.settings.as_environment())
    app = celery_app(site.settings.redis_url or "")
    app.conf.update(broker_connection_retry_on_startup=True, broker_connection_max_retries=None)
    # An acknowledgement that Redis misses would hold its place for ever, and the worker would stop reading.
    # A lost message only delays a job until the next one, so Redis needs none.
    app.conf.update(broker_transport_options={"ack_emulation": False})
    # A spawned child imports everything again, which on a busy machine outlasts Celery's 4 seconds.
    app.conf.update(
        imports=["gamegrader.grader.worker.celery_task"], worker_proc_alive_timeout=PATIENCE_SECONDS
    )
    pool = f"--pool prefork --concurrency {_count(site, queue)}"
    options = f"{pool} --queues {queue_name(queue)},{queue_name(queue, group)} --loglevel WARNING"
    no_peers = "--without-gossip --without-mingle --without-heartbeat"
    app.worker_main(["--quiet", "worker", *options.split(), *no_peers.split()])
