"""The HTTP server: gunicorn, with a process for each core and a thread for each request."""

import resource
import select
import socket
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import TConn, ThreadWorker

from gamegrader.grader.server.intake import Intake
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.settings import Settings

THREADS, MOST_CONNECTIONS = 500, 2000
"""For each process. A thread is started only when the others are all in use."""
# The kernel takes, and times, the requests of this many more connections.
MOST_WAITING = 4096
DRAIN_SECONDS, IDLE_SECONDS, LINGER_SECONDS = 20, 120, 1
# A thread that holds SQLite's write lock must not wait Python's usual 5 ms after each statement.
SWITCH_SECONDS = 0.001


def listen(host: str, port: int) -> list[socket.socket]:
    """A socket for each address of the host."""
    try:
        addresses = {info[4]: info[0] for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)}
        return [
            socket.create_server(at, family=family, backlog=MOST_WAITING) for at, family in addresses.items()
        ]
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot listen on {host}:{port}: {error}") from None


class Server(BaseApplication):  # type: ignore[misc]
    """`run` serves until SIGTERM, and then answers the requests that it has taken."""

    def __init__(self, app: Flask, settings: Settings, listeners: Sequence[socket.socket]) -> None:
        self._intake = Intake(app, settings)
        self._options = {
            "bind": [f"fd://{listener.detach()}" for listener in listeners],
            "backlog": MOST_WAITING,
            "workers": settings.web_processes,
            "worker_class": _Worker,
            "threads": THREADS,
            "worker_connections": MOST_CONNECTIONS,
            "keepalive": IDLE_SECONDS,
            "timeout": IDLE_SECONDS,
            "graceful_timeout": DRAIN_SECONDS,
            "limit_request_line": 8190,
            # A browser also sends the cookies of the whole university's domain.
            "limit_request_field_size": 2**16,
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
            "logger_class": _Logger,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Intake:
        sys.setswitchinterval(SWITCH_SECONDS)
        files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, min(2 * MOST_CONNECTIONS, most)), most))
        return self._intake


class _Logger(Logger):  # type: ignore[misc]
    """Leaves gunicorn's warnings to our own handler."""

    def setup(self, cfg: object) -> None:
        self.error_log.propagate = True


class _Worker(ThreadWorker):  # type: ignore[misc]
    def handle(self, conn: TConn) -> Any:
        if not conn.initialized:
            # Or a client that vanished in mid-request would keep its thread for ever.
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                conn.sock.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", IDLE_SECONDS, 0))
        outcome = super().handle(conn)
        while outcome is True and self._is_followed(conn):
            outcome = super().handle(conn)
        if outcome is False:
            # Gunicorn would wait for the client to hang up in the one thread that accepts connections.
            with suppress(OSError):
                close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)
        return outcome

    def _is_followed(self, conn: TConn) -> bool:
        """Whether another request comes soon. Waiting for it here saves two changes of thread."""
        if not self.alive or self.nr_conns > THREADS // 2:
            return False
        poll = select.poll()
        poll.register(conn.sock, select.POLLIN)
        return bool(poll.poll(1000 * LINGER_SECONDS))

    def set_accept_enabled(self, enabled: bool) -> None:
        super().set_accept_enabled(enabled)
        if not self.alive:
            # While it drains, a new connection must be refused and not left waiting.
            for listener in self.sockets:
                listener.close()
