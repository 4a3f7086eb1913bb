"""Throwaway PostgreSQL and Redis servers, on loopback, from the programs that are installed."""

import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path

import psycopg
import pytest
import redis

from tests.paths import ROOT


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
        with suppress(OSError, HTTPException, psycopg.OperationalError, redis.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.1)
    pytest.fail(f"still not so after {seconds} s: {condition}")


def started(log, name):
    """The ids of the processes of that name, by a service's log."""
    lines = (json.loads(line) for line in log.read_text().splitlines() if line.startswith("{"))
    return [line["process"] for line in lines if line["message"] == f"the {name} has started"]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def with_code_at_start(folder, code):
    """The environment in which Python runs this code as it starts."""
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT / "src")])}


@contextmanager
def running(command, **options):
    with Service(command, **options) as service:
        yield service.process


class Service:
    """A process that can be stopped and started again."""

    def __init__(self, command, is_up=lambda: True, stop=signal.SIGTERM, url=None, **options):
        self.command, self.is_up, self.options = list(map(str, command)), is_up, options
        self.usual_signal, self.url = stop, url

    def start(self):
        self.process = subprocess.Popen(self.command, **self.options)
        eventually(lambda: self.process.poll() is not None or self.is_up())

    def stop(self, number=None):
        with self.process:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(number or self.usual_signal)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


@contextmanager
def postgresql(within=None, durable=False):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    initdb = next(filter(None, [shutil.which("initdb"), *debian]), None)
    if not initdb:
        missing("PostgreSQL (scaled mode)")
    with tempfile.TemporaryDirectory(dir=within) as folder:
        quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            quiet["user"] = pwd.getpwnam("nobody").pw_uid
            os.chown(folder, quiet["user"], -1)
        set_up = "-D data -U gamegrader -A trust -E UTF8 --no-locale --no-sync"
        subprocess.run([initdb, *set_up.split()], check=True, **quiet)
        port, server = free_port(), Path(initdb).resolve().with_name("postgres")
        options = f"-D data -c fsync={durable} -h 127.0.0.1 -p {port} -c unix_socket_directories="
        url = f"postgresql://gamegrader@127.0.0.1:{port}"

        def is_up():
            return psycopg.connect(f"{url}/postgres").close() or True

        with Service([server, *options.split()], is_up, signal.SIGQUIT, url, **quiet) as service:
            yield service


def redis_server():
    if not shutil.which("redis-server"):
        missing("Redis (scaled mode)")
    url = f"redis://127.0.0.1:{(port := free_port())}/0"
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    return Service(command, lambda: redis.from_url(url).ping(), url=url, stdout=subprocess.DEVNULL)


def certificate(folder, host):
    """A new self-signed certificate for `host`, which is also its own authority, and its key."""
    paths = folder / f"{host}.crt", folder / f"{host}.key"
    options = f"-x509 -newkey rsa:2048 -nodes -subj /CN={host} -addext subjectAltName=DNS:{host}"
    command = [find_program("openssl"), "req", *options.split(), "-out", paths[0], "-keyout", paths[1]]
    subprocess.run(command, check=True, capture_output=True)
    return paths


def redis_server_with_tls(certificate, key):
    url = f"rediss://localhost:{(port := free_port())}/0"
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no".split()
    options += ["--tls-cert-file", certificate, "--tls-key-file", key, "--save", ""]
    return Service(
        [find_program("redis-server"), *options],
        lambda: redis.from_url(url, ssl_cert_reqs="none").ping(),
        url=url,
        stdout=subprocess.DEVNULL,
    )


def find_program(name):
    return shutil.which(name) or missing(name)
