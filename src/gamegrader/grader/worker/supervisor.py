"""Keeping the service's processes running, and ending them when this process ends.

They are forked, so that they share the memory of all that was loaded. To make that safe, the supervisor
has no threads and does not use the database.
"""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from socket import socket
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gamegrader.grader.worker import stalls

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.25
RESTART_SECONDS = 1


class Service(NamedTuple):
    """What one process does."""

    name: str
    run: Callable[[], None]
    stop_seconds: float = 0
    """How long it has to finish after SIGTERM."""
    patience_seconds: float | None = None
    """It is replaced if it does not call `stalls.beat` for this long."""
    listeners: Sequence[socket] = ()
    """No other process keeps these open."""


def supervise(services: Sequence[Service]) -> None:
    """Until SIGTERM or Ctrl-C."""
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: signals.append(number))
    # Or the collector would write to every shared page.
    gc.collect()
    gc.freeze()
    listeners = [listener for service in services for listener in service.listeners]
    with TemporaryDirectory(prefix="gamegrader-", ignore_cleanup_errors=True) as folder:
        children = [_Child(service, listeners, Path(folder, str(n))) for n, service in enumerate(services)]
        try:
            while not signals:
                for child in children:
                    child.keep_running()
                time.sleep(CHECK_SECONDS)
        finally:
            for listener in listeners:
                listener.close()
            _stop([child for child in children if child.process])


class _Child:
    def __init__(self, service: Service, listeners: Sequence[socket], heartbeat: Path) -> None:
        self.service, self._listeners, self._heartbeat = service, listeners, heartbeat
        self.process: BaseProcess | None = None
        self._starts_at = 0.0

    def keep_running(self) -> None:
        name, patience = self.service.name, self.service.patience_seconds
        if not self.process:
            if time.monotonic() >= self._starts_at:
                self._start()
        elif not self.process.is_alive():
            log.warning("the %s ended with status %s; starting another", name, self.process.exitcode)
            self.kill()
        elif patience and self._detector.silent_seconds() > patience:
            log.warning("the %s has stalled; starting another", name)
            self.kill()

    def kill(self) -> None:
        """With its own children, which a process that was killed leaves behind."""
        assert self.process and self.process.pid
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.process = None

    def _start(self) -> None:
        self._starts_at = time.monotonic() + RESTART_SECONDS
        self._detector = stalls.StallDetector(self._heartbeat)
        process = multiprocessing.get_context("fork").Process(target=self._run, args=[os.getpid()])
        try:
            process.start()
        except OSError as error:
            log.error("the %s could not be started, and will be tried again: %s", self.service.name, error)
        else:
            self.process = process

    def _run(self, supervisor: int) -> None:
        # A group and not a session, since Linux shares out time by session and would ignore `nice`.
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        for listener in set(self._listeners) - set(self.service.listeners):
            listener.close()
        os.dup2(2, 1)  # Celery and plug-ins print, and standard output is for data.
        os.environ[stalls.HEARTBEAT] = str(self._heartbeat)
        threading.Thread(target=_die_with, args=[supervisor], daemon=True).start()
        log.info("the %s has started", self.service.name)
        try:
            self.service.run()
        except Exception:
            log.exception("the %s failed", self.service.name)
            raise SystemExit(1) from None


def _stop(children: Sequence[_Child]) -> None:
    began = time.monotonic()
    for child in children:
        assert child.process
        child.process.terminate()
    for child in sorted(children, key=lambda child: child.service.stop_seconds):
        assert child.process
        child.process.join(max(0, began + child.service.stop_seconds - time.monotonic()))
        child.kill()


def _die_with(supervisor: int) -> None:
    while os.getppid() == supervisor:
        time.sleep(CHECK_SECONDS)
    os.killpg(0, signal.SIGKILL)
