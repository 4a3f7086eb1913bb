"""Workers that do not start, or are alive and take no work."""

import os
import signal
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
import redis

from gamegrader.grader.db.broker import Broker, queue_name
from tests.grader.harness import servers
from tests.grader.harness.deadline_night import descendants
from tests.grader.harness.doors import ANN, GAMEGRADER, JOSE, ZOE, exported, run
from tests.grader.harness.servers import eventually, is_alive, started, with_code_at_start

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"),
    pytest.mark.parametrize("mode", ["scaled"], indirect=True),
]

SPAWNING = """
import sys, billiard
if "--billiard-fork" not in sys.orig_argv:
    billiard.set_start_method("spawn")
"""
NO_FORK_AT_FIRST = """
import os
real, failures = os.fork, [BlockingIOError("no more processes")]
def fork():
    if failures:
        raise failures.pop()
    return real()
os.fork = fork
"""
# It leaves out the queues that no test here needs.
ONLY_LIVE = "from gamegrader.grader.worker import process; process.QUEUES = ['live']\n"


def await_mark(student):
    eventually(lambda: exported()[student] == "2")


@contextmanager
def live_worker(folder, code="", **environment):
    """`gamegrader worker`. Gives its log."""
    folder.mkdir(exist_ok=True)
    environment = os.environ | with_code_at_start(folder, code + ONLY_LIVE) | environment
    log = folder / "log"
    with log.open("w") as file, servers.running([*GAMEGRADER, "worker"], env=environment, stderr=file):
        yield log


@pytest.mark.slow
def test_a_worker_marks_where_processes_are_spawned(quiz, tmp_path):
    """As on macOS, where a child of Celery's inherits nothing from its parent."""
    with live_worker(tmp_path, SPAWNING) as log:
        quiz.send("game", ZOE, value="7/5")
        await_mark(ZOE)
        children = descendants(*started(log, "live worker"))
        assert any(b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes() for pid in children)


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
        assert fault in Broker(url).fault()
        assert fault in run("doctor", status=1).stdout
        with live_worker(tmp_path) as log:
            eventually(lambda: fault in log.read_text())


@pytest.mark.slow
def test_redis_over_tls_may_have_a_private_authority(quiz, tmp_path, monkeypatch):
    authority, key = servers.certificate(tmp_path, "localhost")
    with servers.redis_server_with_tls(authority, key) as broker:
        monkeypatch.setenv("GAMEGRADER_REDIS_URL", url := f"{broker.url}?ssl_ca_certs={authority}")
        assert "failed" not in run("doctor").stdout
        quiz.site.broker = Broker(url)
        with live_worker(tmp_path):
            quiz.send("game", ZOE, value="7/5")
            await_mark(ZOE)


def test_an_address_may_say_not_to_check_the_certificate(mode, tmp_path):
    with servers.redis_server_with_tls(*servers.certificate(tmp_path, "another.test")) as broker:
        assert Broker(f"{broker.url}?ssl_cert_reqs=none").fault() is None


@pytest.mark.slow
def test_a_worker_carries_on_when_redis_dies_while_it_holds_a_message(quiz, tmp_path):
    with servers.redis_server() as broker, live_worker(tmp_path, GAMEGRADER_REDIS_URL=broker.url) as log:
        quiz.site.broker = Broker(broker.url)
        quiz.send("game", ZOE, value="7/5")
        await_mark(ZOE)

        # A message is acknowledged when the child begins it.
        (worker,) = started(log, "live worker")
        for child in descendants(worker):
            os.kill(child, signal.SIGSTOP)
        quiz.send("game", JOSE, value="7/5")
        # Messages go unread only once it holds one.
        unread = partial(redis.from_url(broker.url).scan_iter, f"{queue_name('live')}.*", _type="list")
        eventually(lambda: any(unread()))
        broker.stop(signal.SIGKILL)
        os.killpg(worker, signal.SIGCONT)
        eventually(lambda: exported()[JOSE] == "2", 30)
        broker.start()

        quiz.send("game", ANN, value="7/5")
        await_mark(ANN)


@pytest.mark.slow
@pytest.mark.parametrize("redis_url", ["as it is", ""])
def test_a_stalled_worker_is_replaced_even_while_another_serves_its_queue(quiz, tmp_path, redis_url):
    impatient = "from gamegrader.grader.worker import process; process.PATIENCE_SECONDS = 6\n"
    settings = {"GAMEGRADER_LEASE_SECONDS": "6"} | ({} if redis_url else {"GAMEGRADER_REDIS_URL": ""})
    with (
        live_worker(tmp_path / "sound", impatient, **settings) as sound,
        live_worker(tmp_path / "stalling", impatient, **settings) as stalling,
    ):
        (worker,) = eventually(lambda: started(stalling, "live worker"))
        os.kill(worker, signal.SIGSTOP)
        quiz.send("game", ZOE, value="7/5")
        await_mark(ZOE)
        eventually(lambda: len(started(stalling, "live worker")) == 2)
        assert "the live worker has stalled" in stalling.read_text() and not is_alive(worker)
        assert "stalled" not in sound.read_text()


@pytest.mark.slow
def test_a_worker_that_could_not_be_started_is_tried_again(quiz, tmp_path):
    with live_worker(tmp_path, NO_FORK_AT_FIRST, GAMEGRADER_REDIS_URL="") as log:
        quiz.send("game", ZOE, value="7/5")
        await_mark(ZOE)
        assert "the live worker could not be started" in log.read_text()
