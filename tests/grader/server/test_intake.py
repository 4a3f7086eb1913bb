"""A real `serve`, with clients that are slow, that vanish, or that wait."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from threading import Barrier

import pytest
from werkzeug.test import Client

from gamegrader.grader.server.intake import REQUESTS_AT_ONCE, Intake
from tests.grader.harness.deadline_night import descendants
from tests.grader.harness.doors import GAMEGRADER, JOSE, QUIZ, ZOE, fetch, run
from tests.grader.harness.servers import eventually, free_port, running

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

SUBMIT = f"POST {QUIZ}/questions/game/submissions"
BODY = b'{"answers": {"value": "7/5"}}'


@pytest.mark.slow
def test_slow_vanished_and_waiting_clients_hold_up_nobody(quiz, monkeypatch):
    def begin(request, headers="", body=b"", student=ZOE):
        connection = connections.enter_context(socket.create_connection(("127.0.0.1", port), timeout=60))
        head = f"{request} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {quiz.token(student)}\r\n"
        connection.sendall(f"{head}Content-Type: application/json\r\n{headers}\r\n".encode() + body)
        return connection

    def response(connection):
        (reply := HTTPResponse(connection)).begin()
        return reply.status, reply.read()

    monkeypatch.setenv("GAMEGRADER_WEB_PROCESSES", "1")
    port, first = free_port(), quiz.send("game", value="1")["id"]
    with running([*GAMEGRADER, "serve", "--no-workers", "--port", port]) as serve, ExitStack() as connections:
        eventually(lambda: fetch(f"http://127.0.0.1:{port}/healthz"))
        assert len(descendants(serve.pid)) == len(["gunicorn", "one web process", "the sweeper"])
        assert "cannot listen" in run("serve", "--port", port, status=1).stderr
        many = range(REQUESTS_AT_ONCE + 1)
        slow = [begin(SUBMIT, f"Content-Length: {len(BODY)}\r\n", BODY[:5]) for _ in many]
        waiting = [begin(f"GET /api/v1/submissions/{first}?wait=10") for _ in many]

        cookies = f"Cookie: campus={'x' * 20_000}\r\n"
        chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)
        assert response(begin(SUBMIT, f"Transfer-Encoding: chunked\r\n{cookies}", chunked, JOSE))[0] == 202
        # It would be valid if it were taken to end here.
        (vanished := begin(SUBMIT, f"Content-Length: {len(BODY) + 1}\r\n", BODY)).shutdown(socket.SHUT_WR)
        assert response(vanished)[0] == 400
        assert quiz.part("game", "value")["answer"]["text"] == "1"

        quiz.work()
        assert {json.loads(response(connection)[1])["status"] for connection in waiting} == {"done"}
        for connection in slow:
            connection.sendall(BODY[5:])
            assert response(connection)[0] == 202


def test_an_overloaded_server_skips_reading_and_nothing_else(quiz):
    def get(path, method="GET"):
        return client.open(path, method=method, environ_base=arrived).text

    everyone = Barrier(REQUESTS_AT_ONCE + 1, timeout=60)
    quiz.app.view_functions["monitoring.readiness"] = lambda: f"{everyone.wait()} {everyone.wait()}"
    client = Client(Intake(quiz.app, quiz.site.settings))
    with socket.socket() as connection, ThreadPoolExecutor(REQUESTS_AT_ONCE + 1) as pool:
        arrived = {"gunicorn.socket": connection, "REMOTE_ADDR": "127.0.0.1"}
        for _ in range(REQUESTS_AT_ONCE):
            pool.submit(get, "/readyz")
        everyone.wait()
        other = pool.submit(get, "/healthz")
        assert "too busy" in get("/reading/value", "POST") and not other.done()
        everyone.wait()
        assert "ok" in other.result() and "too busy" not in get("/reading/value", "POST")
