"""A whole class answers in the last second, to real processes that are busy with a regrade."""

import json
import sys
import time
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from sqlalchemy import select

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import Job, Submission
from tests.grader.harness.deadline_night import API, PAGE, Class, Night, command
from tests.grader.harness.doors import fetch
from tests.grader.harness.faults import small_disk
from tests.grader.harness.servers import eventually

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs TCP_INFO")]

STUDENTS = 300
HOMEWORK = """
slug = "hw1"
title = "Homework"
question = [
  { id = "game", problem = "matrix.solve", points = 6 },
  { id = "nim", problem = "nim.winning-moves", points = 4 },
]
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Class(tmp_path_factory.mktemp("class"), STUDENTS, HOMEWORK)


def post(address, path, body, headers):
    """Without waiting for the response."""
    connection = HTTPConnection(address, timeout=300)
    connection.request("POST", path, body, headers)
    return connection


def call(address, token, path, body):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return post(address, f"{API}/{path}", json.dumps(body), headers)


def send(address, student, by_page):
    if not by_page:
        return call(address, student.token, "questions/game/submissions", {"answers": {"value": "1/2"}})
    headers = {"Cookie": f"gamegrader={student.cookie}", "Content-Type": "application/x-www-form-urlencoded"}
    form = urlencode({"csrf_token": student.csrf, "answer.value": "1/2"})
    return post(address, f"{PAGE}/questions/game", form, headers)


def wait_until(moment):
    time.sleep(max((moment - datetime.now(UTC)).total_seconds(), 0))


@pytest.mark.parametrize("mode", ["default", "scaled"])
def test_answers_that_arrive_in_the_last_second_are_on_time(course, mode):
    with small_disk() as folder, Night(course, mode, folder) as night:
        keys = command(night.environment, "assignment", "key", "games", "hw1")
        command(night.environment, "grade", "games", "hw1", "-", input=keys)
        token = command(night.environment, "token", "create", "games", "--role", "instructor").strip()
        url = night.add_web().url
        night.add_workers()
        # Set directly, since a command could take longer to start than the test should wait.
        due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=4)
        with night.site.write() as db:
            assignment = assignments.lock(db, 1)
            assignment.due = assignment.closes = due

        wait_until(due - timedelta(seconds=1))
        address = url.removeprefix("http://")
        regrading = call(address, token, "actions/regrade", {"reason": "a test", "never_lower": True})
        in_time = [send(address, student, n % 2) for n, student in enumerate(course.students)]
        wait_until(due + timedelta(seconds=1.1))
        late = send(address, course.students[0], by_page=False)

        assert [one.getresponse().status for one in in_time] == [202, 303] * (STUDENTS // 2)
        assert late.getresponse().status == 409
        regrade = json.load(regrading.getresponse())["id"]
        eventually(lambda: fetch(f"{url}/api/v1/jobs/{regrade}", token)["status"] == "done", 300)
        with night.site.read() as db:
            received = db.scalars(select(Submission.received_at).filter_by(batch_id=None)).all()
            assert len(received) == STUDENTS and max(received) < due + timedelta(seconds=1)
            assert db.get_one(Job, regrade).finished_at > min(received)
