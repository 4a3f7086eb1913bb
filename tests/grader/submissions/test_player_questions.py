"""A program that plays the solver, through the pages and the paper."""

import html
import json
import re
import zlib
from base64 import urlsafe_b64decode

import pytest
import tomlkit
from playwright.sync_api import expect

from gamegrader.grader.maintenance import sandbox
from tests.generators.games.player import programs
from tests.grader.harness.browsing import audit, enter, hosted, sign_in, watch
from tests.grader.harness.doors import QUIZ, ZOE, exported, run
from tests.grader.harness.spreadsheets import pages

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

PAGE = "/courses/games/assignments/quiz/questions/nim"
INSTANCE = {"game": "nim", "positions": ["1 2", "2 3 6", "13 11 9"]}
QUESTION = {"id": "nim", "problem": "code.player", "points": 3, "instance": INSTANCE}
FILE = tomlkit.dumps({"slug": "quiz", "title": "Code", "question": [QUESTION]})
WEAK = "def move(position):\n    return position.index(max(position)), 1"


@pytest.fixture
def asked(games):
    assert games.publish(FILE)["status"] == "done"
    return games


def in_ticket(page):
    signed = html.unescape(re.search(r'name="ticket" value="([^"]*)"', page)[1])
    payload = urlsafe_b64decode(signed.lstrip(".").split(".")[0] + "==")
    return (zlib.decompress(payload) if signed.startswith(".") else payload).decode()


def test_a_student_is_never_sent_the_positions(asked, tmp_path):
    assert asked.answer("nim", code=WEAK)["code"]["status"] == "incorrect"
    page = sign_in(asked, ZOE).get(PAGE).text
    assert "code.player" in in_ticket(page) and "move([2, 3, 6])" in page
    assert not re.search("13,? 11", page + in_ticket(page) + json.dumps(asked.get(ZOE, QUIZ)))
    run("assignment", "print", "games", "quiz", "--out", pdf := tmp_path / "quiz.pdf")
    paper = " ".join(pages(pdf.read_bytes()))
    assert "move([3, 4, 5])" in paper and "Write the whole program" in paper and "13 11" not in paper
    with asked.site.read() as db:
        assert sandbox.is_needed(db)


def test_a_student_steps_through_the_lost_game_and_then_wins(asked, page):
    errors = watch(page)
    with hosted(asked) as url:
        enter(page, url, ZOE)
        page.goto(url + PAGE)
        verdict, board = page.locator("#verdict-nim--code"), page.locator(".stage")
        expect(page.locator(".editor .cm-content")).to_contain_text("def move(position):")

        def submit(program):
            file = {"name": "nim.py", "mimeType": "text/plain", "buffer": program.encode()}
            page.get_by_label("Or use a").set_input_files(file)
            expect(page.locator("textarea")).to_have_value(program)
            page.get_by_role("button", name="Submit").click()

        submit(WEAK)
        expect(verdict).to_contain_text("Move 1 threw the win away: line 2 returned (2, 1)")
        board.get_by_role("button", name="Start", exact=True).click()
        expect(board).to_contain_text("Before the first move")
        board.get_by_role("button", name="Forward").click()
        expect(board).to_contain_text("(2, 5) wins instead")
        audit(page, "player-lost")
        submit(programs.NIM.strip())
        expect(verdict).to_contain_text("Correct")
    assert errors == [] and exported()[ZOE] == "3"
