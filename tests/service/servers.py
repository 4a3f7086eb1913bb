"""Throwaway PostgreSQL and Redis servers, on loopback, from the programs that are installed."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import redis


def missing(what):
    if os.environ.get("GAMEGRADER_TEST_EVERYTHING"):
        pytest.fail(f"{what} was not found")
    pytest.skip(f"{what} was not found, so the tests that need it were skipped")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, psycopg.OperationalError, redis.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.1)
    pytest.fail(f"still not so after {seconds} s: {condition}")


@contextmanager
def running(command, stop=signal.SIGTERM, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGCONT)
            process.send_signal(stop)


@contextmanager
def postgresql():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    initdb = next(filter(None, [shutil.which("initdb"), *debian]), None)
    if not initdb:
        missing("PostgreSQL (scaled mode)")
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            quiet["user"] = pwd.getpwnam("nobody").pw_uid
            os.chown(folder, quiet["user"], -1)
        set_up = "-D data -U gamegrader -A trust -E UTF8 --no-locale --no-sync"
        subprocess.run([initdb, *set_up.split()], check=True, **quiet)
        port = free_port()
        options = f"-D data -F -h 127.0.0.1 -p {port} -c unix_socket_directories="
        server = Path(initdb).resolve().with_name("postgres")
        with running([server, *options.split()], signal.SIGQUIT, **quiet):
            url = f"postgresql://gamegrader@127.0.0.1:{port}"
            eventually(lambda: psycopg.connect(f"{url}/postgres").close() or True)
            yield url


@contextmanager
def redis_server():
    if not shutil.which("redis-server"):
        missing("Redis (scaled mode)")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with running(command, stdout=subprocess.DEVNULL) as process:
        url = f"redis://127.0.0.1:{port}/0"
        eventually(lambda: redis.from_url(url).ping())
        yield url, process


def find_program(name):
    return shutil.which(name) or missing(name)
