"""What is applied is what was previewed, once, and no submission waits for it."""

import re
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest

from gamegrader.grader.adjustments import service
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.gradebook import checker
from gamegrader.grader.support.errors import Stale
from tests.grader.builder.scripts import Tab
from tests.grader.harness.browsing import filled, post, sign_in
from tests.grader.harness.doors import (
    ANN,
    CHOICE,
    COURSE,
    ESSAY,
    JOSE,
    QUIZ,
    QUIZ_FILE,
    ROSTER,
    ZOE,
    exported,
    moved,
    run,
)

ACTIONS = "/courses/games/assignments/quiz/actions"
TEACHER = "teacher@example.edu"


@pytest.fixture
def quiz(games):
    games.publish(QUIZ_FILE + CHOICE + ESSAY)
    run("staff", "add", "games", TEACHER, "--role", "instructor")
    return games


def taken(games):
    return [action["summary"] for action in games.get("ta", f"{QUIZ}/actions")["items"]]


def previewed(browser, name, **fields):
    """The form, as it is when Apply is pressed."""
    address = f"{ACTIONS}/{name}"
    shown = browser.post(address, data=filled(browser.get(address).text) | fields | {"reason": "a test"})
    return filled(shown.text) | {"form": "apply"}


def test_a_double_click_on_apply_acts_once(quiz):
    browser = sign_in(quiz, TEACHER)
    form, cookie = previewed(browser, "extend", student=ZOE, attempts="1"), browser.get_cookie("gamegrader")

    def press(_):
        tab = quiz.app.test_client()
        tab.set_cookie(cookie.key, cookie.value)
        return tab.post(f"{ACTIONS}/extend", data=form)

    with ThreadPoolExecutor(3) as clicks:
        assert {(one.status_code, one.location) for one in clicks.map(press, range(3))} == {(303, ACTIONS)}
    # The same preview in a second tab.
    again = browser.post(f"{ACTIONS}/extend", data=form | {"form_id": "another"})
    assert again.status_code == 409 and f"{TEACHER} took action 1" in again.text
    assert len(taken(quiz)) == 1 and quiz.part("game", "value")["attempts_left"] == 3


def test_any_form_that_is_sent_twice_acts_once(quiz):
    quiz.answer("game", value="1")
    browser, address = sign_in(quiz, ZOE), "/courses/games/assignments/quiz/questions/game/attempts"
    form = filled(browser.get(address).text)
    assert [browser.post(address, data=form).status_code for _ in "ab"] == [422, 422]
    assert [browser.post(address, data=form | {"text": "Look."}).status_code for _ in "ab"] == [303, 303]
    assert len(quiz.get("ta", f"{QUIZ}/appeals")["items"]) == 1


def test_what_is_edited_after_the_preview_is_previewed_again(quiz):
    browser = sign_in(quiz, TEACHER)
    form = previewed(browser, "override", student=ZOE, question="game", points="2")
    shown = browser.post(f"{ACTIONS}/override", data=form | {"points": "5"})
    assert "“3. Solve a matrix game” set to 5 of 6" in shown.text and taken(quiz) == []
    browser.post(f"{ACTIONS}/override", data=filled(shown.text) | {"form": "apply", "reason": "a better one"})
    assert exported()[ZOE] == "5"
    assert quiz.get("ta", f"{QUIZ}/actions")["items"][0]["reason"] == "a better one"


def test_another_file_of_extensions_is_previewed_before_it_is_applied(quiz):
    browser, address = sign_in(quiz, TEACHER), "/courses/games/assignments/quiz/extensions"

    def send(page, student, **more):
        file = {"file": (BytesIO(f"student_id,attempts\n{student},1".encode()), "e.csv")} if student else {}
        return browser.post(address, data=filled(page.text) | {"reason": "ill"} | file | more)

    second = send(send(browser.get(address), ZOE), JOSE, form="apply")
    assert "Extension for José" in second.text and taken(quiz) == []
    send(second, None, form="apply")
    assert taken(quiz) == [f"extend {JOSE}: 1 more at every question"]


def test_a_preview_holds_until_something_that_bears_on_it_changes(quiz):
    def override(status, **more):
        return quiz.adjust("override", status=status, student=ZOE, question="game", points="1", **more)

    for change, cause in (
        (lambda: quiz.answer("game", value="7/5"), "the student's grade has changed"),
        (lambda: quiz.adjust("full-credit", question="game"), "took action 1, “full credit on game"),
        (lambda: quiz.adjust("undo", action=1), "an action was undone"),
        (lambda: quiz.publish(QUIZ_FILE.replace("= 6", "= 7") + CHOICE + ESSAY), "published"),
    ):
        based_on = override(200, dry_run=True)["based_on"]
        change()
        assert cause in override(409, based_on=based_on)["detail"]
    based_on = override(200, dry_run=True)["based_on"]
    quiz.answer("game", JOSE, value="7/5")
    quiz.adjust("override", student=JOSE, question="game", points="0")
    assert override(200, based_on=based_on)["action"]
    override(409, based_on=based_on)
    override(422, based_on="anything")


def test_a_slow_preview_that_no_longer_holds_is_made_again(quiz):
    browser, address = sign_in(quiz, TEACHER), f"{ACTIONS}/regrade"

    def press(page):
        job = browser.post(page, data=filled(browser.get(page).text) | {"reason": "a test"}).location
        quiz.work()
        return job

    first = press(address)
    quiz.adjust("drop", question="nim")
    second = press(first)
    assert re.search(
        r"(?s)Since the preview, .* “drop nim”.*Preview: .* marked again", browser.get(second).text
    )
    assert "Done: Answers of everyone" in browser.get(press(second)).text and len(taken(quiz)) == 2


def test_previews_need_no_lock(quiz):
    quiz.answer("mc", answer=quiz.letter(ZOE, "mc", "First"))
    asked = (["correct-key", "mc", "--set", "answer=A"], ["regrade"], ["reissue"], ["drop", "nim"])
    with quiz.site.write() as db:
        assignments.lock(db, 1)
        for name, *more in asked:
            assert "Would" in run("adjust", name, "games", "quiz", *more, "--reason=r", "--dry-run").stderr
        edited = QUIZ_FILE + "tolerance = 0.5" + CHOICE
        assert "Would" in run("assignment", "publish", "games", "-", "--dry-run", input=edited).stderr
        table = f"student_id,attempts\n{ZOE},1"
        run("adjust", "extensions", "games", "quiz", "-", "--reason=r", "--dry-run", input=table)


@pytest.mark.parametrize("never_lower", [False, True])
def test_answers_are_taken_while_a_key_is_corrected_and_get_the_new_key(quiz, monkeypatch, never_lower):
    right, old = quiz.letter(JOSE, "mc", "First"), quiz.letter(ANN, "mc", "Second")
    quiz.answer("mc", answer=quiz.letter(ZOE, "mc", "First"))
    meanwhile, mark = [(ANN, old), (JOSE, right)], checker.mark

    def mark_while_students_submit(*arguments):
        if meanwhile:
            student, letter = meanwhile.pop()
            quiz.send("mc", student, answer=letter)
        return mark(*arguments)

    monkeypatch.setattr(checker, "mark", mark_while_students_submit)
    report = quiz.adjust("correct-key", question="mc", key={"answer": "A"}, never_lower=never_lower)
    assert not meanwhile and moved(report)[ZOE] == (0, 2)
    assert [exported()[one] for one in (ZOE, JOSE, ANN)] == ["2", "2", "2" if never_lower else "0"]


def test_a_reissue_notices_that_the_assignment_was_published_while_it_drew(quiz):
    payload = {"kind": "reissue", "adjustment": {"reason": "r"}, "assignment": 1, "actor": "a test"}
    save = service.adjust_job(quiz.site, payload, lambda *_: None)
    quiz.publish(
        QUIZ_FILE + CHOICE + ESSAY + '[[question]]\nid = "more"\nproblem = "matrix.solve"\npoints = 1'
    )
    with pytest.raises(Stale, match="published"), quiz.site.write() as db:
        save(db)


def test_a_rubric_items_points_are_undone_apart_from_its_words(quiz):
    quiz.send("why", essay="Steal it.")
    item = quiz.post("ta", f"{QUIZ}/marking/next")["item"]
    quiz.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"]})
    points = quiz.adjust("rubric-item", question="why", item="steal", points=1)["action"]
    quiz.adjust("rubric-item", question="why", item="steal", text="Steals it")
    assert moved(quiz.adjust("undo", action=points)) == {ZOE: (1, 3)}
    assert quiz.part("why", "essay")["answer"]["rubric"] == [
        {"id": "steal", "text": "Steals it", "points": 3}
    ]


def test_a_roster_is_imported_only_as_it_was_previewed(quiz):
    browser, address = sign_in(quiz, TEACHER), "/courses/games/roster"
    preview = post(browser, address, file=(BytesIO(ROSTER.encode()), "roster.csv"), withdraw="on")
    by_api = f"{COURSE}/roster?withdraw_absent=true"
    based_on = quiz.post("instructor", f"{by_api}&dry_run=true", data=ROSTER)["based_on"]
    run("roster", "import", "games", "-", input="student_id\nlate")

    again = browser.post(address, data=filled(preview.text) | {"form": "apply"})
    assert again.status_code == 409 and "has changed" in again.text and "1 withdrawn" in again.text
    quiz.post("instructor", f"{by_api}&based_on={based_on}", 409, data=ROSTER)
    assert "late" in exported()
    browser.post(address, data=filled(again.text) | {"form": "apply"})
    assert "late" not in exported()


def test_publishing_is_previewed_again_once_a_colleague_has_adjusted_a_grade(quiz):
    browser = sign_in(quiz, TEACHER)
    tab = Tab.started(browser, edit="quiz")

    def press(address, **fields):
        led_to = post(browser, address, **fields).location
        quiz.work()
        return led_to

    tab.remove("why")
    first = tab.review(quiz)
    quiz.adjust("override", student=JOSE, question="why", points="5")
    second = press(first)
    shown = browser.get(second).text
    assert "Since the preview" in shown and JOSE in shown and exported()[JOSE] == "5"
    press(second)
    assert exported()[JOSE] == ""


def test_a_reissue_warns_of_an_old_key_only_where_it_would_be_back(quiz):
    quiz.adjust("correct-key", question="mc", key={"answer": "A"})
    for choice, is_back in ((CHOICE, False), (CHOICE.replace("Nobody", "Neither"), True)):
        report = quiz.adjust("reissue", question="mc", file=QUIZ_FILE + choice + ESSAY, dry_run=True)
        assert any("would be back" in warning for warning in report["warnings"]) == is_back


def test_what_is_typed_goes_before_what_the_address_suggests(quiz):
    quiz.answer("game", value="3")
    browser = sign_in(quiz, TEACHER)
    address = f"{ACTIONS}/also-accept?question=game&part=value&student={ZOE}&answer=3"
    shown = browser.post(
        address, data=filled(browser.get(address).text) | {"answer": "1/3", "reason": "Fine"}
    )
    browser.post(address, data=filled(shown.text) | {"form": "apply"})
    assert "1/3" in taken(quiz)[0] and exported()[ZOE] == "0"
