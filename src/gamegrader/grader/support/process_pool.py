"""Process pools, for work that can use every core."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

TASKS_A_MESSAGE = 4

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
"""The built-in `map`, or one that spreads the work over processes."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def every_core() -> Iterator[Mapper]:
    with processes(cores()) as pool:
        yield partial(pool.map, chunksize=TASKS_A_MESSAGE)


@contextmanager
def processes(count: int, may_fork: bool = False) -> Iterator[ProcessPoolExecutor]:
    """A pool of processes. Forking saves imports, but is safe only with no open database connection."""
    is_forked = may_fork and sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if is_forked else "spawn")
    pool = ProcessPoolExecutor(count, context, initializer=_follow_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
