"""A verdict reaches whoever waits for it in one request."""

import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from playwright.sync_api import expect

from gamegrader.grader.http import context
from gamegrader.grader.submissions import waiting
from gamegrader.grader.web import answering
from tests.grader.harness.browsing import enter, filled, hosted, sign_in
from tests.grader.harness.doors import JOSE, QUIZ, ZOE, run
from tests.grader.harness.servers import eventually

PAGE, HTMX = "/courses/games/assignments/quiz", {"HX-Request": "true"}


def is_awaited(games):
    return games.app.extensions["verdicts"]._waiting


def test_a_receipt_can_be_waited_for(quiz):
    address = f"/api/v1/submissions/{quiz.send('game', value='7/5')['id']}"
    assert quiz.get(ZOE, f"{address}?wait=1")["status"] == "queued"
    with ThreadPoolExecutor() as pool:
        receipt = pool.submit(quiz.get, ZOE, f"{address}?wait=10")
        eventually(lambda: is_awaited(quiz))
        quiz.work()
        assert receipt.result()["parts"]["value"]["status"] == "correct"
    assert "wait" in quiz.get(ZOE, f"{address}?wait=11", 422)["detail"]
    quiz.get(JOSE, f"{address}?wait=10", 404)


def test_a_submission_can_wait_for_its_own_verdict_and_so_can_its_repeat(quiz):
    def send(query):
        body, key = {"answers": {"value": "7/5"}}, {"Idempotency-Key": "once"}
        return quiz.post(ZOE, f"{QUIZ}/questions/game/submissions{query}", 202, json=body, headers=key)

    with ThreadPoolExecutor() as pool:
        receipt = pool.submit(send, "?wait=10")
        eventually(lambda: is_awaited(quiz))
        quiz.work()
        assert receipt.result()["parts"]["value"]["status"] == "correct"
    assert send("?wait=1") == receipt.result() and send("")["id"] == receipt.result()["id"]


def test_nobody_can_learn_when_a_classmates_answer_is_marked(quiz, monkeypatch):
    monkeypatch.setattr(waiting, "MOST_WAITING", 0)
    address = f"{PAGE}/questions/game/verdicts?after={quiz.send('game', value='7/5')['id']}"
    statuses = [sign_in(quiz, student).get(address, headers=HTMX).status_code for student in (ZOE, JOSE)]
    assert statuses == [204, 200]


def test_the_page_gets_nothing_until_there_is_a_verdict(quiz, monkeypatch):
    browser = sign_in(quiz, ZOE)
    form = filled(browser.get(f"{PAGE}/questions/game").text, "q-game") | {"answer.value": "7/5"}
    taken = browser.post(f"{PAGE}/questions/game", data=form, headers=HTMX).text
    address = unescape(re.search('hx-get="(.*?)"', taken)[1])
    with monkeypatch.context() as impatient:
        impatient.setattr(answering, "LONGEST_WAIT_SECONDS", 0.1)
        assert browser.get(address, headers=HTMX).status_code == 204
    # When too many are waiting, it is answered at once.
    monkeypatch.setattr(waiting, "MOST_WAITING", 0)
    monkeypatch.setattr(answering, "LONGEST_WAIT_SECONDS", 3600)
    assert browser.get(address, headers=HTMX).status_code == 204
    quiz.work()
    verdict = browser.get(address, headers=HTMX).text
    assert "Correct" in verdict and "hx-get" not in verdict


@pytest.fixture
def submit(quiz):
    """As the page does, and in the background."""
    browser = sign_in(quiz, ZOE)

    def send(text, part):
        form = filled(browser.get(f"{PAGE}/questions/game").text, "q-game") | {f"answer.{part}": text}
        return browser.post(f"{PAGE}/questions/game", data=form, headers=HTMX | {"Prefer": "wait=1"}).text

    with ThreadPoolExecutor() as pool:
        yield lambda text, part="value": pool.submit(send, text, part)


def test_a_verdict_comes_with_its_receipt_and_heeds_what_staff_did_meanwhile(quiz, submit, monkeypatch):
    monkeypatch.setattr(context, "BRIEF_WAIT_SECONDS", 100)
    reply = submit("1")
    eventually(lambda: is_awaited(quiz))
    quiz.adjust("drop", question="game")
    quiz.work()
    assert all(words in reply.result() for words in ("Receipt 1", "Not right yet", "Dropped"))
    assert "hx-get" not in reply.result()


def test_no_receipt_is_held_back_while_marking_is_behind(quiz, submit, monkeypatch):
    monkeypatch.setattr(context, "BRIEF_WAIT_SECONDS", 0.1)
    assert "Marking…" in submit("1").result()
    monkeypatch.setattr(context, "BRIEF_WAIT_SECONDS", 100)
    assert "Receipt 2" in submit("1/2, 1/2", "row").result(timeout=50)

    quiz.work()
    monkeypatch.setattr(waiting, "BRIEF_WAIT_SECONDS", 100)
    quiz.get(ZOE, "/api/v1/submissions/2?wait=10")
    reply = submit("7/5")
    eventually(lambda: is_awaited(quiz))
    quiz.work()
    assert "Correct" in reply.result()


def test_an_answer_that_is_stored_gets_its_receipt_even_if_its_verdict_cannot_be_shown(
    quiz, submit, monkeypatch
):
    monkeypatch.setattr(context, "BRIEF_WAIT_SECONDS", 100)
    reply = submit("1")
    eventually(lambda: is_awaited(quiz))
    run("assignment", "withdraw", "games", "quiz")
    quiz.work()
    assert "Receipt 1" in reply.result() and "Marking…" in reply.result()


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_a_browser_asks_once_for_a_verdict(quiz, page, monkeypatch):
    asked, work = [], quiz.work
    page.on("request", lambda request: "after=" in request.url and asked.append(request.url))
    monkeypatch.setattr(quiz, "work", lambda: None)
    monkeypatch.setattr(answering, "LONGEST_WAIT_SECONDS", 100)
    with hosted(quiz) as url:
        enter(page, url, ZOE)
        page.goto(f"{url}{PAGE}/questions/game")
        page.locator("#answer-game--value").fill("7/5")
        page.get_by_role("button", name="Submit").click()
        page.get_by_text("Marking…").wait_for()
        page.wait_for_timeout(2500)
        work()
        page.locator("#q-game").get_by_text("Correct").wait_for()
        assert len(asked) == 1


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_an_earlier_verdict_does_not_hide_that_an_answer_was_refused(quiz, page, monkeypatch):
    work, question = quiz.work, page.locator("#q-game")
    monkeypatch.setattr(quiz, "work", lambda: None)

    def submit(text, then):
        page.locator("#answer-game--value").fill(text)
        question.get_by_role("button", name="Submit").click()
        expect(question).to_contain_text(then)

    with hosted(quiz) as url:
        enter(page, url, ZOE)
        page.goto(f"{url}{PAGE}/questions/game")
        submit("1", "Marking…")
        page.route("**/questions/game", lambda route: route.fulfill(status=503))
        submit("7/5", "Not submitted")
        work()
        expect(question).to_contain_text("Not right yet")
        expect(question).to_contain_text("Not submitted")
        page.unroute("**/questions/game")
        page.reload()
        expect(page.locator("#answer-game--value")).to_have_value("7/5")
