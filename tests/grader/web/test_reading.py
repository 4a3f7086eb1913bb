"""“Read as”, which works from the ticket in the page."""

import re

import pytest
from itsdangerous import URLSafeTimedSerializer

from gamegrader.generators.notation import Formula
from gamegrader.grader.web.typeset_reading import typeset
from tests.grader.harness.browsing import filled, sign_in
from tests.grader.harness.doors import QUIZ_FILE, ZOE

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

QUESTIONS = "/courses/games/assignments/quiz/questions"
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
    form = filled(browser.get(f"{QUESTIONS}/game").text, "q-game")
    assert "<mfrac><mn>7</mn><mn>5</mn></mfrac>" in read(browser, form, "value", "14/10").text
    assert "Read as <code>7</code>" in read(browser, form, "value", "14/2").text
    assert "<mark>&lt;</mark>b&gt;" in read(browser, form, "value", "<b>").text
    assert "unread" in read(browser, form, "row", "1/3, 1/3, 1/3").text
    assert read(browser, form, "nonsense", "1").status_code == 404


def test_a_ticket_holds_nothing_that_comes_of_the_key(browser):
    form = filled(browser.get(f"{QUESTIONS}/word").text, "q-word")
    _, content = URLSafeTimedSerializer("any key").loads_unsafe(form["ticket"])
    assert content[1:5] == [False, None, "general.short", None] and isinstance(content[5], int)
    assert "Read as <code>pass</code>" in read(browser, form, "answer", "pass").text


def test_a_ticket_that_is_old_or_altered_reads_nothing_and_the_page_still_submits(browser, clock):
    form = filled(browser.get(f"{QUESTIONS}/game").text, "q-game")
    assert "Reload" in read(browser, form | {"ticket": form["ticket"][1:]}, "value", "1").text
    clock("2030-01-04")
    assert "Reload" in read(browser, form, "value", "1").text
    assert browser.post(f"{QUESTIONS}/game", data=form | {"answer.value": "1"}).status_code == 303


def test_an_explanation_is_previewed_with_its_maths_and_without_its_html(browser):
    form = filled(browser.get(f"{QUESTIONS}/game").text, "q-game")
    preview = read(browser, form, "explain", "<b>So</b> $2^n$").text
    assert "<msup>" in preview and "&lt;b&gt;So" in preview


def test_a_typeset_formula_shows_how_it_was_grouped(mode):
    def shown(text):
        maths = re.sub(r"</?(math|mrow|mi|mn|mo|mtext)\b.*?>", "", typeset(Formula("k").read(text)))
        return re.sub(r"<m(\w+).*?>", r"\1[", re.sub("</.*?>", "]", maths))

    layouts = {
        "1 - (k - 2)": "1−(k−2)",
        "(k + 1) * (-2)": "(k+1)⋅(−2)",
        "(k + 1) / (7k)": "frac[k+17⋅k]",
        "(-2)^k": "sup[(−2)k]",
        "-2^k": "−sup[2k]",
        "(1/2)^k": "sup[(frac[12])k]",
        "(k^2)^3": "sup[(sup[k2])3]",
        "(2k)! + sqrt(pi)": "(2⋅k)!+sqrt[π]",
        "floor(k/2) + max(k, 3)": "⌊frac[k2]⌋+max(k,3)",
    }
    assert {text: shown(text) for text in layouts} == layouts
