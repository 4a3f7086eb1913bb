"""One queue's worker, as a process that `supervisor` starts: a poller, or Celery where there is Redis."""

import logging
import os
import signal
import sys
import threading
import time
from itertools import takewhile

from sqlalchemy.exc import SQLAlchemyError

from gamegrader.generators import registry
from gamegrader.grader.db.models import LIVE, OUTSIDE
from gamegrader.grader.db.site import Site
from gamegrader.grader.support import logs
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker import leases
from gamegrader.grader.worker.supervisor import worker_count

log = logging.getLogger("gamegrader.grader.worker.process")

POLL_SECONDS = 0.1
GRACE_SECONDS = 5
# A spawned child imports everything again, which on a busy machine outlasts Celery's 4 seconds.
START_SECONDS = 60
BULK_NICENESS = 10


def poll(settings: Settings, queue: str) -> None:
    site, stopping = Site(settings), threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    while not stopping.is_set():
        try:
            queued = takewhile(lambda _: not stopping.is_set(), leases.next_queued(site, queue))
            if not sum(leases.run(site, job_id, expendable=True) for job_id in queued):
                time.sleep(POLL_SECONDS)
        except SQLAlchemyError as error:
            log.error("the database failed, and will be tried again: %s", logs.cause(error))
            time.sleep(1)


def consume(settings: Settings, queue: str) -> None:
    from gamegrader.grader.db.broker import celery_app, queue_name

    app = celery_app(settings.redis_url or "")
    app.conf.update(broker_connection_retry_on_startup=True, broker_connection_max_retries=None)
    # An acknowledgement that Redis misses would hold its place for ever, and the worker would stop reading.
    # The sweeper repeats lost messages, so Redis needs none.
    app.conf.update(broker_transport_options={"ack_emulation": False})
    app.conf.update(imports=["gamegrader.grader.worker.celery_task"], worker_proc_alive_timeout=START_SECONDS)
    pool = f"--pool prefork --concurrency {worker_count(settings, queue)}"
    options = f"{pool} --queues {queue_name(queue)} --loglevel WARNING"
    no_peers = "--without-gossip --without-mingle --without-heartbeat"
    app.worker_main(["--quiet", "worker", *options.split(), *no_peers.split()])


def _stop_with_supervisor() -> None:
    """Stop when standard input closes, which it does however the supervisor dies."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    if hasattr(os, "killpg"):
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def main(queue: str) -> None:
    settings = Settings.from_environment()
    logs.begin(settings.log_level)
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    if queue != OUTSIDE:
        registry.problem_types()  # Loaded now, so that it is not counted in the first job's time.
    if queue != LIVE and hasattr(os, "nice"):
        os.nice(BULK_NICENESS)
    (consume if settings.redis_url else poll)(settings, queue)


if __name__ == "__main__":
    main(sys.argv[1])
