import signal
from copy import copy
from datetime import timedelta

import pytest
import redis
from sqlalchemy import select, update

from gamegrader.grader.db.broker import Broker, queue_name
from gamegrader.grader.db.models import Job, Mark
from gamegrader.grader.gradebook import checker
from gamegrader.grader.submissions import marking
from gamegrader.grader.support.times import now
from gamegrader.grader.worker import leases, queues, stalls, sweeper
from tests.grader.harness.doors import GAMEGRADER, JOSE, QUIZ, ZOE, exported, queued, run
from tests.grader.harness.servers import eventually, running


def let_time_pass(site):
    with site.write() as db:
        db.execute(
            update(Job).values(lapses_at=now() - timedelta(seconds=1), created_at=now() - timedelta(hours=1))
        )
    sweeper.sweep(site)


def test_a_worker_that_lost_its_lease_writes_nothing(quiz):
    quiz.send("game", value="7/5")
    (job_id,) = queued(quiz.site, "live")
    slow = leases.claim(quiz.site, [job_id])
    save = marking.mark_submission(quiz.site, slow.current.payload, lambda *_: None)
    sweeper.sweep(quiz.site)
    assert leases.claim(quiz.site, [job_id]) is None

    let_time_pass(quiz.site)
    second = leases.claim(quiz.site, [job_id])
    copy(slow).finish_one(save)
    assert exported()[ZOE] == "marking"
    for lease in (second, second, slow):
        copy(lease).finish_one(save)
    with quiz.site.read() as db:
        assert [mark.status for mark in db.scalars(select(Mark))] == ["correct"]


def test_a_worker_that_is_saving_results_still_has_a_heartbeat(quiz, monkeypatch):
    def save_slowly(_):
        beats.clear()
        eventually(lambda: len(beats) > 3, 10)

    beats = []
    monkeypatch.setattr(stalls, "beat", lambda: beats.append(1))
    monkeypatch.setattr(leases, "RENEWAL_SECONDS", 0.01)
    quiz.send("game", value="7/5")
    lease = leases.claim(quiz.site, queued(quiz.site, "live"))
    with lease.kept(expendable=False):
        lease.finish_one(save_slowly)
    assert len(beats) > 3


def test_an_answer_that_keeps_losing_workers_goes_to_staff(quiz):
    quiz.send("game", value="7/5")
    for _ in range(leases.MOST_TRIES):
        assert leases.claim(quiz.site, queued(quiz.site, "live"))
        let_time_pass(quiz.site)
    assert exported()[ZOE] == "awaiting staff"
    assert quiz.part("game", "value")["answer"]["status"] == "review"


def test_one_fatal_row_does_not_take_its_neighbours_to_staff(quiz, monkeypatch):
    real_mark = checker.mark

    def mark(problem, part, answers, *rest):
        if answers[part] == "13":
            raise MemoryError
        return real_mark(problem, part, answers, *rest)

    monkeypatch.setattr(checker, "mark", mark)
    run("grade", "games", "quiz", "-", input=f"student_id,game.value\n{ZOE},13\n{JOSE},7/5\n")
    assert (exported()[ZOE], exported()[JOSE]) == ("awaiting staff", "2")


def test_live_answers_have_a_queue_of_their_own(quiz):
    quiz.post("ta", f"{QUIZ}/batches", data=f"student_id,game.value\n{JOSE},7/5\n")
    quiz.send("game", value="7/5")
    leases.run(quiz.site, *queued(quiz.site, "live"))
    assert (exported()[ZOE], exported()[JOSE]) == ("2", "")


def test_bulk_work_knows_a_rush_of_answers(clock, quiz, monkeypatch):
    monkeypatch.setattr(queues, "RUSH_A_SECOND", 2)
    clock("2030-01-01 00:00:00")
    quiz.post("ta", f"{QUIZ}/batches", data=f"student_id,game.value\n{JOSE},7/5\n")
    quiz.send("game", value="1")
    assert not queues.is_rush(quiz.site)
    quiz.send("game", value="2")
    assert queues.is_rush(quiz.site)
    clock("2030-01-01 00:00:02")
    assert not queues.is_rush(quiz.site)


def test_the_health_check_fails_when_an_answer_is_left_waiting(quiz):
    quiz.send("game", value="7/5")
    run("worker", "--check")
    let_time_pass(quiz.site)
    assert "waiting for a worker" in run("worker", "--check", status=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["scaled"], indirect=True)
def test_a_frozen_or_flushed_redis_loses_nothing(quiz, scaled_servers):
    _, url, server = scaled_servers
    server.send_signal(signal.SIGSTOP)
    try:
        assert quiz.send("game", value="7/5")["status"] == "queued"
        assert "Redis is not answering" in run("worker", "--check", status=1).stderr
    finally:
        server.send_signal(signal.SIGCONT)
    redis.from_url(url).flushall()
    quiz.site.broker = Broker(url)
    with running([*GAMEGRADER, "worker"]):
        eventually(lambda: exported()[ZOE] == "2")


@pytest.mark.parametrize("mode", ["scaled"], indirect=True)
def test_a_message_that_is_unread_does_for_later_answers_too(quiz, scaled_servers):
    for student in (ZOE, JOSE):
        quiz.send("game", student, value="7/5")
    assert redis.from_url(scaled_servers[1]).llen(queue_name("live")) == 1
