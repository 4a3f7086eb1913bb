"""What can go wrong in a night. Each fault happens, lasts a moment, and is repaired as an operator would."""

import os
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path

import redis

from tests.grader.harness.deadline_night import descendants
from tests.grader.harness.servers import eventually

LEASE_SECONDS, TIME_LIMIT_SECONDS = 2, 6
POISON = "666"

# One check takes up each flag, and every check of POISON crashes.
SABOTAGE = f"""
import os, pathlib, sys, time
if "worker" in sys.orig_argv:
    from gamegrader.generators import marking
    real = marking.mark
    def takes(flag):
        try:
            return not pathlib.Path(__file__).with_name(flag).unlink()
        except FileNotFoundError:
            return False
    def mark(problem, part, answers, *rest):
        if answers[part] == "{POISON}" or takes("crash"):
            os.kill(os.getpid(), 9)
        if takes("hang"):
            time.sleep(3600)
        return real(problem, part, answers, *rest)
    marking.mark = mark
"""


@contextmanager
def small_disk():
    """A file system of its own that can be filled, where we may mount one, and otherwise a plain folder."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        mounting = ["mount", "-t", "tmpfs", "-o", "size=600m,mode=755", "tmpfs", folder]
        is_mounted = shutil.which("mount") and subprocess.run(mounting, capture_output=True).returncode == 0
        try:
            yield Path(folder)
        finally:
            if is_mounted:
                subprocess.run(["umount", "--lazy", folder], check=True)


class Faults:
    def __init__(self, night, rng, flags):
        self.night, self.rng, self.flags = night, rng, flags
        self.kinds = [self.kill_serve, self.kill_web, self.kill_worker, self.kill_supervisor]
        self.kinds += [self.pause_worker, self.crash_checker, self.hang_checker]
        if night.redis:
            self.kinds += [self.stop_redis, self.freeze_redis, self.flush_redis, self.restart_postgresql]
        if night.folder.is_mount():
            self.kinds.append(self.fill_disk)
        elif not night.postgresql:
            self.kinds.append(self.refuse_writes)

    def some(self, count):
        """Every kind comes up before any comes up again."""
        rounds = ceil(count / len(self.kinds))
        return [kind for _ in range(rounds) for kind in self.rng.sample(self.kinds, len(self.kinds))][:count]

    def kill_serve(self):
        self._restart(self.rng.choice(self.night.webs), signal.SIGKILL)

    def kill_web(self):
        self._signal(self.rng.sample(self._webs(), 1), signal.SIGKILL)

    def kill_supervisor(self):
        self._restart(self.night.worker, signal.SIGKILL)
        # It refuses to start without its database, so the next fault waits until it has.
        self._workers()

    def kill_worker(self):
        self._signal(self.rng.sample(self._workers(), 1), signal.SIGKILL)

    def pause_worker(self):
        # Where workers are being replaced there may be few. Pausing several catches one that holds a lease.
        paused = [pid for pid in self._workers() if self.rng.random() < 0.6]
        self._signal(paused, signal.SIGSTOP)
        time.sleep(LEASE_SECONDS + 1.5)
        self._signal(paused, signal.SIGCONT)

    def crash_checker(self):
        (self.flags / "crash").touch()

    def hang_checker(self):
        (self.flags / "hang").touch()

    def stop_redis(self):
        self._restart(self.night.redis, signal.SIGKILL, 1.5)

    def freeze_redis(self):
        self.night.redis.process.send_signal(signal.SIGSTOP)
        time.sleep(2.5)
        self.night.redis.process.send_signal(signal.SIGCONT)

    def flush_redis(self):
        redis.from_url(self.night.redis.url).flushall()

    def restart_postgresql(self):
        self._restart(self.night.postgresql, self.rng.choice([signal.SIGINT, signal.SIGQUIT]), 0.5)

    def fill_disk(self):
        ballast = self.night.folder / "ballast"
        with ballast.open("wb") as file:
            for step in (2**24, 4096):
                with suppress(OSError):
                    while True:
                        os.posix_fallocate(file.fileno(), ballast.stat().st_size, step)
        time.sleep(2.5)
        ballast.unlink()
        if self.night.postgresql and self.night.postgresql.process.poll() is not None:
            self.night.postgresql.start()

    def refuse_writes(self):
        """The nearest thing to a full disk that needs no privilege."""
        processes = [*self._webs(), *self._workers()]
        for limit in (0, resource.RLIM_INFINITY):
            for pid in processes:
                with suppress(ProcessLookupError):
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
            time.sleep(2 * (not limit))

    def _webs(self):
        return [pid for web in self.night.webs for pid in descendants(web.process.pid)]

    def _workers(self):
        return eventually(lambda: descendants(self.night.worker.process.pid))

    def _restart(self, service, number, seconds=0):
        service.stop(number)
        time.sleep(seconds)
        service.start()

    def _signal(self, pids, number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)
