"""Keeps worker processes running, and ends them when its own process ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gamegrader.grader.jobs.models import OUTSIDE, QUEUES
from gamegrader.grader.settings import Settings

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.5


def how_many(settings: Settings, queue: str) -> int:
    return 1 if queue == OUTSIDE else settings.workers


@contextmanager
def workers(settings: Settings) -> Iterator[None]:
    # One Celery process forks a queue's workers itself.
    queues = [
        queue for queue in QUEUES for _ in range(1 if settings.redis_url else how_many(settings, queue))
    ]
    stopping = threading.Event()
    keepers = [
        threading.Thread(target=_keep, args=(settings, queue, stopping), daemon=True) for queue in queues
    ]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(settings: Settings, queue: str, stopping: threading.Event) -> None:
    command = [sys.executable, "-P", "-m", "gamegrader.grader.jobs.worker", queue]
    environment = os.environ | settings.as_environment()
    while not stopping.is_set():
        # Leaving the block closes the worker's standard input, which tells it to stop, and waits for it.
        # It gets a group and not a session, since Linux shares out time by session and would ignore `nice`.
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=sys.stderr, process_group=0
        ) as worker:
            while not stopping.wait(CHECK_SECONDS):
                if worker.poll() is not None:
                    log.warning(
                        "a %s worker ended with status %s; starting another", queue, worker.returncode
                    )
                    break
        if hasattr(os, "killpg"):
            # A Celery process that was killed leaves its children behind.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(worker.pid, signal.SIGKILL)
