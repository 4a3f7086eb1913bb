"""Keeping worker processes running, and ending them when this process ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gamegrader.grader.db.models import OUTSIDE, QUEUES
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker.stalls import StallDetector

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.5
RETRY_SECONDS = 2
STOP_SECONDS = 10


def worker_count(settings: Settings, queue: str) -> int:
    return 1 if queue == OUTSIDE else settings.workers


@contextmanager
def workers(site: Site) -> Iterator[None]:
    settings = site.settings
    # One Celery process starts a queue's workers itself.
    queues = [q for q in QUEUES for _ in range(1 if settings.redis_url else worker_count(settings, q))]
    stopping = threading.Event()
    threads = [threading.Thread(target=_keep_running, args=(site, q, stopping), daemon=True) for q in queues]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        # A thread may be waiting for a frozen database. Its worker stops anyway when this process ends.
        deadline = time.monotonic() + STOP_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))


def _keep_running(site: Site, queue: str, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            _run_worker(site, queue, stopping)
        except OSError as error:
            log.error("a %s worker could not be started, and will be tried again: %s", queue, error)
            stopping.wait(RETRY_SECONDS)


def _run_worker(site: Site, queue: str, stopping: threading.Event) -> None:
    command = [sys.executable, "-P", "-m", "gamegrader.grader.worker.process", queue]
    environment, detector = os.environ | site.settings.as_environment(), StallDetector(site, queue)
    # Leaving the block closes the worker's standard input, which tells it to stop, and waits for it.
    # It gets a group and not a session, since Linux shares out time by session and would ignore `nice`.
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=sys.__stderr__, process_group=0
    ) as worker:
        while not stopping.wait(CHECK_SECONDS):
            if worker.poll() is not None:
                log.warning("a %s worker ended with status %s; starting another", queue, worker.returncode)
                break
            if detector.has_stalled():
                log.warning("a %s worker takes no jobs; starting another", queue)
                worker.kill()
                break
    if hasattr(os, "killpg"):
        # A Celery process that was killed leaves its children behind.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
