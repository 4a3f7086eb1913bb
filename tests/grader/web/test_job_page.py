"""What the page of a job that failed says about what it left."""

from functools import partial
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.web.jobs import TITLES
from gamegrader.grader.worker.job_kinds import KINDS, JobKind
from tests.grader.harness.browsing import sign_in
from tests.grader.harness.doors import CHOICE, QUIZ, QUIZ_FILE, ZOE, run

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)


def blank_page():
    Image.new("L", (850, 1100), "white").save(file := BytesIO(), "PDF")
    return file.getvalue()


FILE = QUIZ_FILE + CHOICE
REQUESTS = [
    ("publish", "/api/v1/courses/games/assignments", {"data": FILE}),
    ("adjust", f"{QUIZ}/actions/reissue", {"json": {"reason": "a test"}}),
    ("print", f"{QUIZ}/prints", {"json": {"solutions": True}}),
    ("print", f"{QUIZ}/prints", {"json": {"spares": 1}}),
    ("scan", f"{QUIZ}/scans", {"data": blank_page()}),
    ("feedback", f"{QUIZ}/feedback-files", {"json": {}}),
    ("fairness", "/api/v1/courses/games/fairness-checks", {"data": FILE}),
    ("preview", None, {"course": 1, "source": FILE, "student": ZOE, "place": 0}),
]


def test_a_failed_job_says_that_nothing_was_changed_only_if_that_is_so(quiz, monkeypatch, tmp_path):
    def tables():
        run("backup", file := tmp_path / "backup.zip")
        with ZipFile(file) as backup:
            return [
                backup.read(name) for name in backup.namelist() if not name.startswith(("job.", "manifest"))
            ]

    def failing_at_the_end(work):
        def save_and_fail(db, save):
            save(db)
            raise Refusal("it went wrong at the end")

        return lambda *given: partial(save_and_fail, save=work(*given))

    assert {kind for kind, _, _ in REQUESTS} == TITLES.keys() & KINDS.keys()
    for kind in TITLES.keys() & KINDS.keys():
        monkeypatch.setitem(KINDS, kind, JobKind(failing_at_the_end(KINDS[kind].work)))
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    prof = sign_in(quiz, "prof@example.edu")
    for kind, path, given in REQUESTS:
        if path:
            job_id = quiz.post("instructor", path, 202, **given)["id"]
        else:
            with quiz.site.write() as db:
                job_id = enqueue(db, 1, kind, kind, given).id
        before = tables()
        quiz.work()
        page = prof.get(f"/courses/games/jobs/{job_id}").text
        assert "It went wrong at the end." in page
        assert ("Nothing was changed" in page) == (tables() == before), (kind, given)
