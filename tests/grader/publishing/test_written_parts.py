"""A question in several parts, from its file to a corrected key."""

import tomllib

import pytest
from playwright.sync_api import expect

from tests.grader.harness.browsing import click, enter, fill, hosted, see, watch
from tests.grader.harness.doors import JOSE, QUIZ, ZOE, exported, moved, run
from tests.grader.harness.model_answers import current, submit

FILE = """slug = "quiz"
title = "Quiz"
[[question]]
id = "sum"
problem = "general.parts"
points = 10
rubric = [{ id = "good", text = "Good", points = 2 }]
[question.instance]
text = "Take {{a}} and 7."
variables = { a = "10..99" }
parts = [
  { id = "total", text = "Ad 7 to it.", answer = "a + 7", weight = 2 },
  { id = "double", text = "Double that.", answer = "2 * total" },
  { id = "parity", kind = "choice", text = "It is", choices = ["even", "odd"], answer = "A" },
  { id = "why", kind = "essay", text = "Why?" },
]
"""

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def sums(games):
    assert games.publish(FILE)["status"] == "done"
    return games


def republish(text, status=0):
    return run("assignment", "publish", "games", "-", input=text, status=status).output


def test_its_words_and_its_key_can_be_mended_and_nothing_else(sums):
    submit(sums, ZOE, "quiz", "sum", total="1", double="2")
    sums.work()
    sums.post(
        "ta",
        f"/api/v1/marking/{sums.post('ta', f'{QUIZ}/marking/next')['item']['id']}",
        json={"items": ["good"]},
    )
    assert exported()[ZOE] == "6"

    republish(mended := FILE.replace("Ad 7", "Add 7"))
    assert sums.part("sum", "total")["prompt"]["text"] == "Add 7 to it." and exported()[ZOE] == "6"
    assert "change only by `adjust reissue`" in republish(mended.replace("Add 7", "Add 8"), 1)
    assert "`adjust correct-key`" in republish(mended.replace("a + 7", "a + 8"), 1)

    total, *rest = tomllib.loads(mended)["question"][0]["instance"]["parts"]
    refused = sums.adjust("correct-key", question="sum", key={"parts": [total | {"weight": 3}, *rest]})
    assert "“parts[1].weight” is not part of the key" in str(refused)
    corrected = sums.adjust("correct-key", question="sum", key={"parts": [total | {"answer": "1"}, *rest]})
    assert moved(corrected) == {ZOE: (6, 10)} and corrected["summary"].endswith("parts[1].answer 1")
    assert "→" not in republish(run("assignment", "download", "games", "quiz").stdout)
    sums.adjust("undo", action=corrected["action"])
    assert exported()[ZOE] == "6" and sums.part("sum", "total")["prompt"]["text"] == "Add 7 to it."


def test_an_accepted_answer_is_for_that_students_numbers_alone(sums):
    for student in (ZOE, JOSE):
        sums.answer("sum", student, total="1")
    accepted = sums.adjust("also-accept", question="sum", part="total", student=ZOE, answer="1")
    assert moved(accepted) == {ZOE: (0, 4)}
    assert (
        "name a student"
        in sums.adjust("also-accept", status=422, question="sum", part="total", answer="1")["detail"]
    )


def test_a_fault_in_a_part_has_its_line(mode):
    refused = run("assignment", "check", "-", input=FILE.replace("2 * total", "2 * totl"), status=1)
    assert "line 13: question[1].instance.parts[2].answer: " in refused.stderr


def test_answering_it_in_a_browser(sums, page):
    errors, (_, keys) = watch(page), current(sums, ZOE, "quiz", "sum")
    with hosted(sums) as url:
        enter(page, url, ZOE)
        page.goto(f"{url}/courses/games/assignments/quiz/questions/sum")
        fill(page, answer__total="1", answer__double="2")
        expect(page.locator("#reading-sum--double")).to_contain_text("2")
        page.get_by_role("radio", name="even").check()
        click(page, "Submit")
        expect(page.locator("#verdict-sum--parity")).to_contain_text(f"read as {keys['parity']}")
        see(page, "Not right yet", "parts")
    assert errors == [] and exported()[ZOE] == "4"
