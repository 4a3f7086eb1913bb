"""The statements that one submission costs, from typing it to seeing its verdict.

docs/architecture.md says why each is needed. A change that adds one must have as good a reason.
"""

import re
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, event, text

from gamegrader.grader.access import accounts
from gamegrader.grader.db.models import Account, Member
from gamegrader.grader.submissions.waiting import VerdictWatcher
from gamegrader.grader.worker import queues
from tests.grader.harness.browsing import filled, sign_in
from tests.grader.harness.doors import QUIZ, STUDENTS, ZOE

PAGE, HTMX = "/courses/games/assignments/quiz", {"HX-Request": "true"}


@contextmanager
def statements():
    """Each as its verb, with the table if it writes. A transaction that writes ends with `commit`."""

    def note(connection, cursor, statement, *_):
        write = re.match(r"(INSERT|UPDATE|DELETE)(?: INTO| FROM)? (\w+)", statement)
        seen.append(" ".join(write.groups()).lower() if write else "select")

    def commit(_):
        if seen and seen[-1] not in ("select", "commit"):
            seen.append("commit")

    seen = []
    event.listen(Engine, "before_cursor_execute", note)
    event.listen(Engine, "commit", commit)
    yield seen
    event.remove(Engine, "before_cursor_execute", note)
    event.remove(Engine, "commit", commit)


@pytest.fixture
def lock(mode):
    """SQLite's writer has the whole database."""
    return ["select"] if mode == "scaled" else []


@pytest.fixture
def accepting(lock):
    return ["select", "select", *lock, "select", "insert submission", "insert answer", "insert job", "commit"]


@pytest.fixture(params=["link", "password"])
def browser(quiz, request):
    if request.param == "link":
        return sign_in(quiz, ZOE)
    with quiz.site.write() as db:
        db.add(account := Account(login=ZOE, password_hash=""))
        db.flush()
        db.query(Member).filter_by(student_id=ZOE).update({"account_id": account.id})
        secret = accounts.issue(db, accounts.Key.SESSION, account)
    with (client := quiz.app.test_client()).session_transaction() as cookie:
        cookie["_user_id"] = secret
    return client


def test_by_page(quiz, browser, accepting):
    browser.get(PAGE)
    with statements() as opening:
        form = filled(browser.get(f"{PAGE}/questions/game").text, "q-game") | {
            "answer.value": "1",
            "answer.row": "1/2, 1/2",
        }
    with statements() as reading:
        assert "Read as" in browser.post("/reading/row", data=form, headers=HTMX).text
    with statements() as submitting:
        assert "Marking" in browser.post(f"{PAGE}/questions/game", data=form, headers=HTMX).text
    quiz.work()
    with statements() as showing:
        assert "Not right yet" in browser.get(f"{PAGE}/questions/game/verdicts", headers=HTMX).text
    assert (opening, reading, submitting, showing) == (["select"] * 5, [], accepting, ["select"] * 3)

    drafted = form | {"answer.value": "2", "serial": 1}
    del drafted["answer.row"], drafted["answer.column"]
    with statements() as saving:
        assert browser.post(f"{PAGE}/questions/game/draft", data=drafted, headers=HTMX).json == {}
    with statements() as submitting:
        browser.post(f"{PAGE}/questions/game", data=drafted | {"serial": 2, "seen.value": "x"}, headers=HTMX)
    assert saving == ["select", "select", "insert answer_draft", "commit"]
    assert submitting == [*accepting[:-1], "insert answer_draft", "commit"]


def test_a_verdict_that_is_waited_for_takes_one_more(quiz, browser, accepting, monkeypatch):
    def mark(*_):
        before = len(seen)
        quiz.work()
        del seen[before:]
        return True

    monkeypatch.setattr(VerdictWatcher, "wait", mark)
    form = filled(browser.get(f"{PAGE}/questions/game").text, "q-game") | {"answer.value": "1"}
    with statements() as seen:
        assert (
            "Not right yet"
            in browser.post(f"{PAGE}/questions/game", data=form, headers=HTMX | {"Prefer": "wait=1"}).text
        )
    assert seen == [*accepting, "select"]

    quiz.token(ZOE)
    with statements() as seen:
        receipt = quiz.post(
            ZOE, f"{QUIZ}/questions/game/submissions?wait=1", 202, json={"answers": {"value": "2"}}
        )
    assert (receipt["status"], seen) == ("done", [*accepting, "select"])


def test_by_api(quiz, accepting):
    quiz.answer("game", value="1")
    with statements() as submitting:
        receipt = quiz.send("game", value="2", row="1/2, 1/2")
    quiz.work()
    with statements() as showing:
        assert quiz.get(ZOE, f"/api/v1/submissions/{receipt['id']}")["status"] == "done"
    assert (submitting, showing) == (accepting, ["select"] * 4)


@pytest.mark.parametrize("students", [STUDENTS[:1], STUDENTS])
def test_marking_takes_the_same_few_for_one_submission_or_many(quiz, students, lock, monkeypatch):
    monkeypatch.setattr(queues, "GROUP_SECONDS", 60)
    for student in students:
        quiz.send("game", student, value="1", row="1/2, 1/2")
    with statements() as marking:
        queues.run_next(quiz.site, "live")
    claiming, loading = ["select", "update job", "commit"], ["select", "select"]
    recording = ["update job", *lock, "insert lti_notice", "select", "select", "insert mark", "commit"]
    assert marking == [*claiming, *loading, *recording]
    assert not queues.run_next(quiz.site, "live")


@pytest.mark.parametrize("mode", ["scaled"], indirect=True)
def test_a_glance_begins_no_transaction_and_so_keeps_postgresqls_plans(site):
    for _ in range(10):
        with site.glance() as db:
            prepared = db.scalar(text("SELECT count(*) FROM pg_prepared_statements"))
    assert prepared > 0
