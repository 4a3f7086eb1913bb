"""Students submit while things fail: each kind once, or GAMEGRADER_TEST_FAULTS in all."""

import os
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from sqlalchemy import func, select

from gamegrader.grader.db.models import QUEUED, RUNNING, Answer, Job, Mark, Submission
from gamegrader.grader.server.app import create_app
from tests.grader.harness.deadline_night import API, ByApi, Class, Failed, Night
from tests.grader.harness.doors import work
from tests.grader.harness.faults import (
    LEASE_SECONDS,
    POISON,
    SABOTAGE,
    TIME_LIMIT_SECONDS,
    Faults,
    small_disk,
)
from tests.grader.harness.servers import eventually, with_code_at_start

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and prlimit")]

COUNT = int(os.environ.get("GAMEGRADER_TEST_FAULTS", "0"))
STUDENTS, SENDERS, A_SECOND = (1000 if COUNT else 150), 16, 20
HOMEWORK = """
slug = "hw1"
title = "Homework"
attempts = 2
retry_penalty = 25
question = [
  { id = "nim", problem = "nim.winning-moves", points = 4 },
  { id = "binary", problem = "nim.pile-targets", points = 4 },
  { id = "game", problem = "matrix.solve", points = 6 },
  { id = "minimax", problem = "tree.minimax", points = 5 },
]
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Class(tmp_path_factory.mktemp("class"), STUDENTS, HOMEWORK)


def until_taken(send):
    """As a script would: the same request again, under the same Idempotency-Key."""
    deadline = time.monotonic() + 120
    while True:
        try:
            return send()
        except Failed as failure:
            assert str(failure) == "status 503" or not str(failure).startswith("status")
            assert time.monotonic() < deadline
            time.sleep(0.3)


def submit_until(ended, door, sendings):
    """One sender has all of a student's attempts, so they arrive in order. Returns each with its receipt."""
    taken = []
    for number, sending in enumerate(sendings):
        taken.append((sending, until_taken(lambda s=sending, n=number: door.submit(s, str(n)))["id"]))
        if ended.wait(SENDERS / A_SECOND):
            break
    return taken


def without_faults(course, folder, sendings):
    with Night(course, "default", folder) as calm:
        client = create_app(calm.site).test_client()
        for student, question, answers in sendings:
            headers = {"Authorization": f"Bearer {student.token}"}
            client.post(f"{API}/questions/{question}/submissions", json={"answers": answers}, headers=headers)
        headers = {"Authorization": f"Bearer {course.ta}", "Content-Type": "application/json"}
        client.post(API.replace("hw1", "exam/batches"), data=course.batch(STUDENTS), headers=headers)
        work(calm.site)
        return calm.grades()


@pytest.mark.parametrize("mode", ["default", "scaled"])
def test_every_acknowledged_submission_counts_once_whatever_fails(course, mode, tmp_path):
    rng, ended, (victim, *others) = Random(1), threading.Event(), course.students
    # Each student's two attempts come close together, so that a short night has both.
    places = {student: place for place, student in enumerate(others)}
    planned = sorted(
        (one for one in course.sendings() if one.student != victim), key=lambda one: places[one.student] // 48
    )
    limits = {"lease_seconds": LEASE_SECONDS, "time_limit_seconds": TIME_LIMIT_SECONDS}
    with (
        small_disk() as disk,
        Night(course, mode, disk, **limits) as night,
        ThreadPoolExecutor(SENDERS + 1) as pool,
    ):
        night.environment |= with_code_at_start(tmp_path, SABOTAGE)
        door = ByApi([night.add_web(), night.add_web()])
        night.add_workers()
        poisoned = door.submit(
            planned[0]._replace(student=victim, question="game", answers={"value": POISON}), None
        )
        shares = [[one for one in planned if places[one.student] % SENDERS == n] for n in range(SENDERS)]
        senders = [pool.submit(submit_until, ended, door, share) for share in shares]
        batch = pool.submit(until_taken, lambda: door.send_batch(course, STUDENTS))
        faults = Faults(night, rng, tmp_path)
        try:
            for fault in (chosen := faults.some(COUNT or len(faults.kinds))):
                time.sleep(rng.uniform(0.5, 2.5))
                fault()
        finally:
            ended.set()
        taken = [pair for sender in senders for pair in sender.result()]
        batch.result()

        def ask(query):
            with night.site.read() as db:
                return db.execute(query).all()

        eventually(lambda: not ask(select(Job.id).where(Job.status.in_((QUEUED, RUNNING))).limit(1)), 600)
        stored = [
            own for (own,) in ask(select(Submission.id).filter_by(batch_id=None).order_by(Submission.id))
        ]
        assert stored == sorted([poisoned["id"], *(receipt for _, receipt in taken)])
        entered = ask(
            select(func.count(), func.count(Submission.instance_id.distinct())).where(Submission.batch_id > 0)
        )
        assert entered == [(4 * STUDENTS, 4 * STUDENTS)]
        marks = select(func.count(Mark.id)).select_from(Answer).outerjoin(Mark).group_by(Answer.id)
        assert set(ask(marks.where(Answer.handling.in_(("charged", "free", "entered"))))) == {(1,)}
        assert ask(select(Answer.raw).join(Mark).filter_by(code="not-checked")) == [(POISON,)]
        retried, grades = ask(select(func.count()).where(Job.tries > 1))[0][0], night.grades()
    assert grades[1:] == without_faults(course, tmp_path / "calm", [sending for sending, _ in taken])[1:]
    assert retried > 1
    print(
        f"\n{mode}: {len(taken):,} submissions, {retried} jobs tried again,",
        dict(Counter(f.__name__ for f in chosen)),
    )
