"""WSGI middleware that takes in a whole request, notes when it arrived, and then has it wait its turn.

Every connection has a thread, so a slow upload or a student who waits for a verdict holds up nobody.
"""

import socket
import struct
import sys
from collections.abc import Iterable
from datetime import datetime, timedelta
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response
from werkzeug.exceptions import BadRequest, ServiceUnavailable

from gamegrader.grader.http.context import RECEIVED_AT, YIELD_TURN
from gamegrader.grader.server.turns import Turns
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.times import now
from gamegrader.grader.web import answer_drafts, reading

# More would only take turns at the interpreter, and each needs a connection to the database.
REQUESTS_AT_ONCE = 3
OPTIONAL_WAIT_SECONDS = 0.15
"""“Read as” and drafts give up after this long, so that an overloaded server takes submissions."""
BYTES_IN_MEMORY = 2**20

_NOT_READ, _NOT_SAVED = (
    Response(reading.TOO_BUSY, mimetype="text/html"),
    Response("The server is too busy.", 503),
)
# The field `tcpi_last_data_recv` of Linux's `struct tcp_info`.
_MILLISECONDS_SINCE_DATA = struct.Struct("52xI")


class Intake:
    def __init__(self, app: Flask, settings: Settings) -> None:
        self._app, self._proxy, self._scheme = app, settings.proxy, urlsplit(settings.base_url).scheme
        # Above the application's limit, so that the usual refusal is its own clear one.
        self._most_bytes = 2 * app.config["MAX_CONTENT_LENGTH"]
        self._turns = Turns(REQUESTS_AT_ONCE)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with SpooledTemporaryFile(BYTES_IN_MEMORY) as body:
            try:
                self._receive(environ, body)
            except (BadRequest, ServiceUnavailable) as error:
                return error(environ, start_response)
            environ[RECEIVED_AT] = _last_arrival(environ["gunicorn.socket"])
            environ[YIELD_TURN] = self._turns.yielded
            environ["wsgi.url_scheme"] = self._scheme
            if self._proxy in ("*", environ["REMOTE_ADDR"]) and (hops := environ.get("HTTP_X_FORWARDED_FOR")):
                environ["REMOTE_ADDR"] = hops.rpartition(",")[2].strip()
            put_off = _if_too_busy(environ["PATH_INFO"], environ["QUERY_STRING"])
            if not self._turns.take(OPTIONAL_WAIT_SECONDS if put_off else None):
                assert put_off
                return put_off(environ, start_response)
            try:
                return self._app(environ, start_response)
            finally:
                self._turns.give_back()

    def _receive(self, environ: WSGIEnvironment, body: IO[bytes]) -> None:
        while body.tell() < self._most_bytes and (chunk := _read(environ["wsgi.input"])):
            try:
                body.write(chunk)
            except OSError:
                raise ServiceUnavailable("The server has no room for this request.", retry_after=60) from None
        # Half an answer must not be taken for the whole.
        if body.tell() < min(int(environ.get("CONTENT_LENGTH") or 0), self._most_bytes):
            raise BadRequest("The request was cut short.")
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
        body.seek(0)


def _if_too_busy(path: str, query: str) -> Response | None:
    """The reply to a request that need not wait its turn. A browser keeps a draft, and sends it again."""
    if path.startswith(reading.PATH):
        return _NOT_READ
    return _NOT_SAVED if answer_drafts.PATH.fullmatch(path) and query != answer_drafts.TIMED else None


def _read(stream: IO[bytes]) -> bytes:
    try:
        return stream.read(BYTES_IN_MEMORY)
    except OSError:
        raise BadRequest("The request was cut short.") from None


def _last_arrival(connection: socket.socket) -> datetime:
    """When its latest bytes reached this machine. A busy process may read them many seconds later."""
    if sys.platform != "linux":
        return now()
    asked_at = now()
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _MILLISECONDS_SINCE_DATA.size)
    return asked_at - timedelta(milliseconds=_MILLISECONDS_SINCE_DATA.unpack(info)[0])
