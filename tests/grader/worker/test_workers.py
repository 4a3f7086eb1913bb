"""Workers that do not start, or are alive and take no work."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import redis

from gamegrader.grader.db.broker import Broker, queue_name
from gamegrader.grader.worker import leases, stalls, supervisor, sweeper
from tests.grader.harness import servers
from tests.grader.harness.deadline_night import descendants
from tests.grader.harness.doors import ANN, JOSE, ZOE, exported, queued, run
from tests.grader.harness.servers import eventually, is_worker

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"),
    pytest.mark.parametrize("mode", ["scaled"], indirect=True),
]

WORKER = "gamegrader.grader.worker.process"
SPAWNING = """
import sys, billiard
if "--billiard-fork" not in sys.orig_argv:
    billiard.set_start_method("spawn")
"""


def await_mark(site, student):
    eventually(lambda: sweeper.sweep(site) or exported()[student] == "2")


def live_worker(stderr=None, **environment):
    command = [sys.executable, "-m", WORKER, "live"]
    alone = {"stdin": subprocess.PIPE, "process_group": 0}
    return servers.running(command, env=os.environ | environment, stderr=stderr, **alone)


@pytest.mark.slow
def test_a_worker_marks_where_processes_are_spawned(quiz, tmp_path):
    """As on macOS, where a child inherits nothing from its parent."""
    (tmp_path / "sitecustomize.py").write_text(SPAWNING)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    with live_worker(PYTHONPATH=path) as worker:
        quiz.send("game", ZOE, value="7/5")
        await_mark(quiz.site, ZOE)
        assert any(
            b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes() for pid in descendants(worker.pid)
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "query", "fault"),
    [
        ("localhost", "", "self-signed certificate"),
        ("localhost", "?ssl_ca_certs={stranger}", "self-signed certificate"),
        ("another.test", "?ssl_ca_certs={own}", "Hostname mismatch"),
    ],
)
def test_redis_over_tls_must_prove_who_it_is(quiz, tmp_path, monkeypatch, host, query, fault):
    (own, key), (stranger, _) = (servers.certificate(tmp_path, name) for name in (host, "stranger.test"))
    with servers.redis_server_with_tls(own, key) as broker:
        monkeypatch.setenv(
            "GAMEGRADER_REDIS_URL", url := broker.url + query.format(own=own, stranger=stranger)
        )
        assert not Broker(url).send(1, "live")
        assert fault in run("doctor", status=1).stdout
        with (log := tmp_path / "log").open("w") as file, live_worker(stderr=file):
            eventually(lambda: fault in log.read_text())


@pytest.mark.slow
def test_redis_over_tls_may_have_a_private_authority(quiz, tmp_path, monkeypatch):
    authority, key = servers.certificate(tmp_path, "localhost")
    with servers.redis_server_with_tls(authority, key) as broker:
        monkeypatch.setenv("GAMEGRADER_REDIS_URL", url := f"{broker.url}?ssl_ca_certs={authority}")
        assert "failed" not in run("doctor").stdout
        quiz.site.broker = Broker(url)
        with live_worker():
            quiz.send("game", ZOE, value="7/5")
            await_mark(quiz.site, ZOE)


def test_an_address_may_say_not_to_check_the_certificate(mode, tmp_path):
    with servers.redis_server_with_tls(*servers.certificate(tmp_path, "another.test")) as broker:
        assert Broker(f"{broker.url}?ssl_cert_reqs=none").fault() is None


@pytest.mark.slow
def test_a_worker_carries_on_when_redis_dies_while_it_holds_a_message(quiz):
    with servers.redis_server() as broker, live_worker(GAMEGRADER_REDIS_URL=broker.url) as worker:
        quiz.site.broker = Broker(broker.url)
        quiz.send("game", ZOE, value="7/5")
        await_mark(quiz.site, ZOE)

        # A message is acknowledged when the child begins it.
        for child in descendants(worker.pid):
            os.kill(child, signal.SIGSTOP)
        quiz.send("game", JOSE, value="7/5")
        eventually(lambda: not redis.from_url(broker.url).llen(queue_name("live")))
        broker.stop(signal.SIGKILL)
        os.killpg(worker.pid, signal.SIGCONT)
        eventually(lambda: exported()[JOSE] == "2", 30)
        broker.start()

        quiz.send("game", ANN, value="7/5")
        await_mark(quiz.site, ANN)


@pytest.mark.slow
def test_a_worker_that_takes_no_jobs_is_replaced(quiz, monkeypatch):
    monkeypatch.setattr(supervisor, "QUEUES", ["live"])
    before = set(descendants(os.getpid()))
    with supervisor.workers(quiz.site):
        quiz.send("game", ZOE, value="7/5")
        await_mark(quiz.site, ZOE)
        worker, *_ = (pid for pid in descendants(os.getpid()) if pid not in before and is_worker(pid))
        os.kill(worker, signal.SIGSTOP)
        quiz.send("game", JOSE, value="7/5")
        with monkeypatch.context() as impatient:
            impatient.setattr(stalls, "PATIENCE_SECONDS", 0)
            try:
                eventually(lambda: not is_worker(worker))
            finally:
                if is_worker(worker):
                    os.kill(worker, signal.SIGKILL)
        await_mark(quiz.site, JOSE)


@pytest.mark.slow
def test_a_worker_that_could_not_be_started_is_tried_again(quiz, monkeypatch, caplog, tmp_path):
    monkeypatch.setattr(supervisor, "QUEUES", ["live"])
    python = sys.executable
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with supervisor.workers(quiz.site):
        eventually(lambda: "a live worker could not be started" in caplog.text)
        monkeypatch.setattr(sys, "executable", python)
        quiz.send("game", ZOE, value="7/5")
        await_mark(quiz.site, ZOE)


def test_a_queue_that_is_empty_busy_or_without_redis_has_not_stalled(quiz, monkeypatch):
    monkeypatch.setattr(stalls, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(stalls, "LOOK_SECONDS", 0)
    watch = stalls.StallDetector(quiz.site, "live")

    def two_looks():
        return [watch.has_stalled(), watch.has_stalled()]

    assert two_looks() == [False, False]
    for student in (ZOE, JOSE, ANN):
        quiz.send("game", student, value="7/5")
    first, second, _ = queued(quiz.site, "live")
    assert two_looks() == [False, True]
    leases.run(quiz.site, first)
    assert two_looks() == [False, True]
    with servers.redis_server() as gone, monkeypatch.context() as outage:
        gone.stop()
        outage.setattr(quiz.site, "broker", Broker(gone.url))
        assert two_looks() == [False, False]
    leases.claim(quiz.site, second)
    assert two_looks() == [False, False]
