"""Noticing a worker that is alive and takes no work, as Celery's can be after losing Redis.

Each worker gives a heartbeat whenever it looks at its queue or renews a lease. It is a file's time, since a
process that Celery spawns shares no memory with its supervisor.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

HEARTBEAT = "GAMEGRADER_HEARTBEAT_FILE"
"""The supervisor gives each of its processes this variable."""


def beat() -> None:
    if path := os.environ.get(HEARTBEAT):
        with suppress(OSError):
            Path(path).touch()


class StallDetector:
    """It goes by the monotonic clock, so that a machine which slept finds nothing wrong."""

    def __init__(self, heartbeat: Path) -> None:
        self._heartbeat, self._last_beat, self._heard_at = heartbeat, 0, time.monotonic()

    def silent_seconds(self) -> float:
        with suppress(OSError):
            if (beat := self._heartbeat.stat().st_mtime_ns) != self._last_beat:
                self._last_beat, self._heard_at = beat, time.monotonic()
        return time.monotonic() - self._heard_at
