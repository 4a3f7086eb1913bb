"""“Read as”, which works from the ticket in the page."""

import pytest
from itsdangerous import URLSafeTimedSerializer

from tests.grader.harness.browsing import filled, sign_in
from tests.grader.harness.doors import QUIZ_FILE, ZOE

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

PAGE = "/courses/games/assignments/quiz"
WRITTEN = """
[[question]]
id = "word"
problem = "general.short"
points = 1
instance = { text = "Which word?", answer = "zugzwang" }
"""


@pytest.fixture
def browser(clock, games):
    games.publish(QUIZ_FILE + WRITTEN)
    return sign_in(games, ZOE)


def read(browser, form, part, text):
    return browser.post(
        f"/reading/{part}", data=form | {f"answer.{part}": text}, headers={"HX-Request": "true"}
    )


def test_an_answer_is_read_against_the_students_own_problem(browser):
    form = filled(browser.get(PAGE).text, "q-game")
    assert "Read as <code>7/5</code>" in read(browser, form, "value", "14/10").text
    assert "unread" in read(browser, form, "row", "1/3, 1/3, 1/3").text
    assert read(browser, form, "nonsense", "1").status_code == 404


def test_a_ticket_holds_nothing_that_comes_of_the_key(browser):
    form = filled(browser.get(PAGE).text, "q-word")
    _, content = URLSafeTimedSerializer("any key").loads_unsafe(form["ticket"])
    assert content[1:5] == [False, None, "general.short", None] and isinstance(content[5], int)
    assert "Read as <code>pass</code>" in read(browser, form, "answer", "pass").text


def test_a_ticket_that_is_old_or_altered_reads_nothing_and_the_page_still_submits(browser, clock):
    form = filled(browser.get(PAGE).text, "q-game")
    assert "Reload" in read(browser, form | {"ticket": form["ticket"][1:]}, "value", "1").text
    clock("2030-01-04")
    assert "Reload" in read(browser, form, "value", "1").text
    assert browser.post(f"{PAGE}/questions/game", data=form | {"answer.value": "1"}).status_code == 303
