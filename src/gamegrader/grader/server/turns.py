"""The queue in which requests wait to run in the application."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class _Place(NamedTuple):
    since: float
    gate: threading.Lock


class Turns:
    """A semaphore that serves in order. With Python's own, a newcomer can overtake those who are waiting."""

    def __init__(self, count: int) -> None:
        self._free, self._lock, self._queue = count, threading.Lock(), deque[_Place]()

    def take(self, most_seconds: float | None = None, goes_first: bool = False) -> bool:
        """False after that long, or at once if somebody else has waited longer."""
        with self._lock:
            if self._free:
                self._free -= 1
                return True
            if most_seconds and self._queue and time.monotonic() - self._queue[0].since > most_seconds:
                return False
            place = _Place(
                self._queue[0].since if goes_first and self._queue else time.monotonic(), threading.Lock()
            )
            self._queue.insert(0 if goes_first else len(self._queue), place)
            place.gate.acquire()
        if place.gate.acquire(timeout=most_seconds or -1):
            return True
        with self._lock:
            if is_waiting := place in self._queue:
                self._queue.remove(place)
        return not is_waiting

    def give_back(self) -> None:
        with self._lock:
            if self._queue:
                self._queue.popleft().gate.release()
            else:
                self._free += 1

    @contextmanager
    def yielded(self) -> Iterator[None]:
        """Lets another request run while this one only waits. It has queued once, and need not again."""
        self.give_back()
        try:
            yield
        finally:
            self.take(goes_first=True)
