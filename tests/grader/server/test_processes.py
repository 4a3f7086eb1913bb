"""Real `serve` and `worker` processes, and a real browser."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.grader.harness.deadline_night import descendants
from tests.grader.harness.doors import GAMEGRADER, JOSE, QUIZ_FILE, ZOE, exported, fetch, run, served
from tests.grader.harness.servers import eventually, free_port, is_alive, running, with_code_at_start

pytestmark = pytest.mark.slow

HEX = '[[question]]\nid = "hex"\nproblem = "hex.winning-moves"\npoints = 5\ninstance = { size = 3 }\n'
CODE = """[[question]]
id = "code"
problem = "general.code-blanks"
points = 1
[question.instance]
text = "Find the mex."
code = "def mex(values):\\n    ____"
answer = "return min(set(range(9)) - set(values))"
tests = ["mex([0, 2])"]
hidden = ["mex([])", "mex([1, 0])"]
"""

# 14/10 kills the worker the first time, and 666 hangs every one.
SABOTAGE = """
import os, pathlib, time
from gamegrader.generators import marking
real, died = marking.mark, pathlib.Path(__file__).with_name("died")
def mark(problem, part, answers, *rest):
    if answers[part] == "14/10" and not died.exists():
        died.touch()
        os.kill(os.getpid(), 9)
    while answers[part] == "666":
        time.sleep(1)
    return real(problem, part, answers, *rest)
marking.mark = mark
"""


def test_a_student_answers_in_a_browser_and_a_worker_marks_it(games, page):
    games.publish(QUIZ_FILE + HEX + CODE)
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    with served() as (url, _):
        page.goto(url + urlsplit(run("signin-link", "games", ZOE).stdout.strip()).path)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="A quiz").click()
        page.get_by_role("link", name="Winning moves in Hex").click()
        question = page.locator("#q-hex")
        expect(question.get_by_role("img", name="A 3×3 Hex board")).to_be_visible()
        page.evaluate("window.neverReloaded = true")

        def answer(text, verdict):
            question.get_by_role("textbox").fill(text)
            question.get_by_role("button", name="Submit").click()
            expect(question).to_contain_text(verdict)

        answer("d9", "d9 is off the board")
        expect(question).to_contain_text("2 attempts left")
        answer("a2 a3 b2 c1 c2", "Correct")
        expect(page.locator("#subtotal")).to_contain_text("5 / 5")
        assert page.evaluate("window.neverReloaded")
        code, lines = page.locator("#q-code"), "n = 0\nwhile n in values:\n    n += 1\nreturn n"
        page.get_by_role("link", name="Next").click()
        code.get_by_text("Type it instead").click()
        (box := code.locator("[name='answer.fills']")).fill(lines)
        code.get_by_role("button", name="Submit").click()
        expect(code).to_contain_text("Correct")
        page.reload()
        expect(box).to_have_value(lines)
        page.get_by_role("link", name="Previous").click()
        page.wait_for_load_state("networkidle")
        assert errors == []
    answer("b2", "Not submitted")
    assert exported()[ZOE] == "6"


def test_workers_that_die_or_hang_are_replaced_and_nothing_is_lost(quiz, tmp_path):
    quiz.send("game", ZOE, value="14/10")
    quiz.send("game", JOSE, value="666")
    limits = {"GAMEGRADER_LEASE_SECONDS": "2", "GAMEGRADER_TIME_LIMIT_SECONDS": "3"}
    with served(**with_code_at_start(tmp_path, SABOTAGE), **limits):
        eventually(lambda: "marking" not in exported().values(), 180)
    assert (tmp_path / "died").exists()
    assert (exported()[ZOE], exported()[JOSE]) == ("2", "awaiting staff")


@pytest.mark.skipif(not Path("/proc/self/environ").exists(), reason="needs /proc to see processes")
def test_no_process_outlives_a_supervisor_that_is_killed(quiz):
    quiz.send("game", value="7/5")
    with served() as (_, supervisor):
        eventually(lambda: exported()[ZOE] == "2")
        processes = descendants(supervisor.pid)
        assert len(processes) >= 4
        supervisor.kill()
        eventually(lambda: not any(map(is_alive, processes)))


def test_the_demo_prints_a_link_for_each_role(tmp_path, page):
    port, environment = (
        free_port(),
        os.environ | {"GAMEGRADER_HOME": str(tmp_path), "GAMEGRADER_WORKERS": "1"},
    )
    with running(
        [*GAMEGRADER, "demo", "--port", port], env=environment, stdout=subprocess.PIPE, text=True
    ) as demo:
        links = dict(demo.stdout.readline().split() for _ in range(3))
        assert list(links) == ["student", "ta", "instructor"]
        assert eventually(lambda: fetch(f"http://127.0.0.1:{port}/healthz")) == {"status": "ok"}
        for link in links.values():
            page.goto(link)
            page.get_by_role("button", name="Sign in").click()
            expect(page.locator("main")).to_contain_text(re.compile("your appeal|answers to mark"))
    assert demo.returncode == 0
