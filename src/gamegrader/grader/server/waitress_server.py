"""The HTTP server. It notes when each request arrived, and answers those it has taken before it stops."""

import signal
import socket
import struct
import sys
import threading
import time
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from gamegrader.grader.http.context import RECEIVED_AT
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.times import now

# More threads only take turns at the interpreter, and answer fewer requests.
THREADS, MOST_CONNECTIONS = 4, 900
# The kernel takes, and times, the requests of this many more connections.
MOST_WAITING = 4096
DRAIN_SECONDS = 20
TURN_SECONDS = 0.2
SHORT_RESPONSE = 2**20
# A photo must not be late because it was read in small pieces, with a wait for the interpreter after each.
LARGEST_READ = 2**18

# The field `tcpi_last_data_recv` of Linux's `struct tcp_info`.
_MILLISECONDS_SINCE_DATA = struct.Struct("52xI")


def _last_arrival(connection: socket.socket) -> datetime:
    """When its latest bytes reached this machine. A busy process may read them many seconds later."""
    if sys.platform != "linux":
        return now()
    asked_at = now()
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _MILLISECONDS_SINCE_DATA.size)
    return asked_at - timedelta(milliseconds=_MILLISECONDS_SINCE_DATA.unpack(info)[0])


class _Task(WSGITask):
    channel: "_Channel"

    def get_environment(self) -> dict[str, Any]:
        environment: dict[str, Any] = super().get_environment()
        environment[RECEIVED_AT] = self.channel.received_at
        return environment


class _Channel(HTTPChannel):
    task_class = _Task

    def received(self, data: bytes) -> bool:
        # Nothing more is read from a connection while its request is being served.
        assert self.socket
        self.received_at = _last_arrival(self.socket)
        return bool(super().received(data))

    def writable(self) -> bool:
        """A thread sends its own short response. Offering to help would spin, and keep the GIL from it."""
        is_being_sent = self.requests and self.total_outbufs_len < SHORT_RESPONSE
        return bool(super().writable()) and not is_being_sent


class Server:
    def __init__(self, app: Flask, settings: Settings, host: str, port: int) -> None:
        self.sockets: dict[int, Any] = {}
        options: dict[str, Any] = {
            "threads": THREADS,
            "connection_limit": MOST_CONNECTIONS,
            "backlog": MOST_WAITING,
            "recv_bytes": LARGEST_READ,
            # Above the application's limit, so that the usual refusal is its own clear one.
            "max_request_body_size": 2 * app.config["MAX_CONTENT_LENGTH"],
            "url_scheme": urlsplit(settings.base_url).scheme,
        }
        if settings.proxy:
            options |= {"trusted_proxy": settings.proxy, "trusted_proxy_headers": {"x-forwarded-for"}}
        try:
            create_server(app, self.sockets, host=host, port=port, **options)
        except (OSError, ValueError) as error:
            raise Refusal(f"cannot listen on {host}:{port}: {error}") from None
        self.listeners = [server for server in self.sockets.values() if isinstance(server, BaseWSGIServer)]
        for listener in self.listeners:
            listener.channel_class = _Channel

    def run(self) -> None:
        """Until SIGTERM or Ctrl-C."""
        stopping = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopping.set())
        while not stopping.is_set():
            self._turn()
        self._turn()
        for listener in self.listeners:
            wasyncore.dispatcher.close(listener)
        deadline = time.monotonic() + DRAIN_SECONDS
        while self._is_busy() and time.monotonic() < deadline:
            self._turn()

    def _turn(self) -> None:
        wasyncore.loop(TURN_SECONDS, use_poll=True, map=self.sockets, count=1)

    def _is_busy(self) -> bool:
        channels = (channel for channel in self.sockets.values() if isinstance(channel, HTTPChannel))
        return any(channel.request or channel.requests or channel.total_outbufs_len for channel in channels)
