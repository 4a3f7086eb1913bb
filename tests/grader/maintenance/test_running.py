import json
import os
import re
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text, update

from gamegrader.grader.db.models import Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.http import rate_limits
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings
from tests.grader.harness.browsing import link, post, sign_in
from tests.grader.harness.doors import GAMEGRADER, JOSE, QUIZ, ZOE, exported, fetch, run, served_by
from tests.grader.harness.servers import eventually, free_port, running, with_code_at_start

TOKEN = "a token for metrics"
CRASH = """
from gamegrader.generators import marking
real = marking.mark
def mark(problem, part, answers, *rest):
    if answers[part] == "31415/9":
        raise ValueError(f"cannot mark {answers}")
    return real(problem, part, answers, *rest)
marking.mark = mark
"""


def test_the_doctor_finds_what_is_wrong(quiz, clock, monkeypatch, mode):
    clock("2030-01-01")
    quiz.send("game", value="1")
    clock("2030-01-01 00:05")
    with quiz.site.write() as db:
        db.execute(update(Question).filter_by(slug="nim").values(problem="wythoff.move"))
    monkeypatch.setenv("GAMEGRADER_BASE_URL", "http://games.example.edu")
    monkeypatch.setenv("GAMEGRADER_SMTP_URL", f"smtp://127.0.0.1:{free_port()}")
    monkeypatch.setenv("GAMEGRADER_REDIS_URL", f"redis://127.0.0.1:{free_port()}")
    failed = set(re.findall(r"(?m)^failed +(.{15})", run("doctor", status=1).stdout))
    expected = {"queue live", "problem types", "address", "mail", "redis"} | (
        {"clock"} if mode == "scaled" else set()
    )
    assert set(map(str.strip, failed)) == expected


def test_a_sound_installation_is_healthy_and_ready_until_it_is_migrated_past(quiz):
    assert "failed" not in run("doctor").stdout
    client = quiz.app.test_client()
    assert [client.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [200, 200, 404]
    with quiz.site.write() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]


def test_metrics_give_each_queues_depth_and_age(quiz, clock, monkeypatch):
    for student, minute in ((ZOE, "00:00"), (JOSE, "00:01")):
        clock(f"2030-01-01 {minute}")
        quiz.send("game", student, value="1")
    monkeypatch.setenv("GAMEGRADER_METRICS_TOKEN", TOKEN)
    with served_by(quiz, Site(Settings.from_environment())):
        assert (
            quiz.app.test_client().get("/metrics", headers={"Authorization": "Bearer é"}).status_code == 401
        )
        page = quiz.app.test_client().get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    found = {
        (s.name, s.labels.get("queue")): s.value
        for f in text_string_to_metric_families(page)
        for s in f.samples
    }
    assert (found["gamegrader_queue_depth", "live"], found["gamegrader_queue_depth", "bulk"]) == (2, 0)
    assert found["gamegrader_queue_age_seconds", "live"] == 60


def test_one_persons_rate_is_limited_and_nobody_elses(quiz, monkeypatch, clock):
    monkeypatch.setattr(rate_limits, "A_MINUTE", {rate_limits.REQUESTS: 6, rate_limits.SUBMISSIONS: 2})
    clock("2030-01-01 00:00")
    browser, page = sign_in(quiz, ZOE), "/courses/games/assignments/quiz"
    for value in "12":
        quiz.send("game", value=value)
    refused = post(browser, page, f"{page}/questions/game", **{"answer.value": "4321"})
    assert refused.status_code == 429 and "4321" in refused.text and refused.headers["Retry-After"] == "60"
    quiz.send("game", JOSE, value="1")
    assert [browser.get(page).status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    clock("2030-01-01 00:01")
    quiz.send("game", value="3")


def test_a_rate_limit_holds_across_processes(quiz, clock):
    processes = [create_app(quiz.site).test_client() for _ in range(3)]
    sent = {"json": {"answers": {"value": "1"}}, "headers": {"Authorization": f"Bearer {quiz.token(ZOE)}"}}
    statuses = [
        processes[n % 3].post(f"{QUIZ}/questions/game/submissions", **sent).status_code for n in range(160)
    ]
    # Each process may be one report of eight behind.
    assert set(statuses[:120]) == {202} and set(statuses[120 + 3 * 8 :]) == {429}


@pytest.mark.slow
def test_behind_a_proxy_it_logs_no_secret_and_stops_cleanly(quiz, tmp_path, mode):
    settings = {"GAMEGRADER_BASE_URL": "https://games.example.edu", "GAMEGRADER_PROXY": "127.0.0.1"}
    environment = os.environ | settings | with_code_at_start(tmp_path, CRASH)
    port, path, token, log = free_port(), link(ZOE), quiz.token(JOSE), tmp_path / "log"
    forwarded = {
        "X-Forwarded-For": "203.0.113.9, 192.0.2.7",
        "Content-Type": "application/x-www-form-urlencoded",
    }

    def through_proxy(method, body=None, **headers):
        (connection := HTTPConnection("127.0.0.1", port)).request(method, path, body, forwarded | headers)
        return connection.getresponse()

    with (
        log.open("a") as errors,
        running(
            [*GAMEGRADER, "serve", "--port", port, "--no-workers"], env=environment, stderr=errors
        ) as web,
        running([*GAMEGRADER, "worker"], env=environment, stderr=errors) as worker,
    ):
        eventually(lambda: fetch(f"http://127.0.0.1:{port}/readyz"))
        form = through_proxy("GET")
        csrf = urlencode({"csrf_token": re.search(r'token" value="(.*?)"', form.read().decode())[1]})
        entered = through_proxy("POST", csrf, Cookie=form.headers["Set-Cookie"].partition(";")[0])
        assert (entered.status, entered.headers["Location"]) == (303, "/")
        assert "Secure" in entered.headers["Set-Cookie"] and entered.headers["Strict-Transport-Security"]
        quiz.send("game", value="31415/9")
        eventually(lambda: exported()[ZOE] == "awaiting staff")

        body = b'{"answers": {"value": "1400/1000"}}'
        head = (
            f"POST {QUIZ}/questions/game/submissions HTTP/1.1\r\nAuthorization: Bearer {token}\r\nHost: a\r\n"
        )
        head += (
            f"Content-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", port)) as slow:
            slow.sendall(head.encode())
            assert b"100 Continue" in slow.recv(100)
            web.send_signal(signal.SIGTERM)
            eventually(lambda: socket.socket().connect_ex(("127.0.0.1", port)))
            slow.sendall(body)
            assert slow.recv(100).startswith(b"HTTP/1.1 202")
        assert web.wait() == 0
        eventually(lambda: exported()[JOSE] == "2")
        worker.send_signal(signal.SIGTERM)
        assert worker.wait() == 0
    lines = [line for line in log.read_text().splitlines() if line.startswith("{")]
    records = list(map(json.loads, lines))
    assert {"route": "/signin/<secret>", "address": "192.0.2.7", "status": 303}.items() <= next(
        one for one in records if one.get("method") == "POST"
    ).items()
    assert any(one.get("error") == "ValueError" and one["stack"] for one in records)
    assert not any(
        secret in log.read_text() for secret in ("31415/9", "1400/1000", token, path[-20:], "Traceback")
    )
