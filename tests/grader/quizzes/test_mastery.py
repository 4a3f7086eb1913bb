"""Mastery questions, which give a new instance after each answer."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from gamegrader.grader.db.models import LIVE
from gamegrader.grader.worker import queues
from tests.grader.harness.browsing import click, enter, fill, hosted, see, sign_in, watch, words_of
from tests.grader.harness.doors import COURSE, ESSAY, JOSE, QUIZ, ZOE, exported, moved, run
from tests.grader.harness.model_answers import current, submit

HEAD = """slug = "quiz"
title = "Drill"
due = 2030-01-10T00:00:00
closes = 2030-01-13T00:00:00
late = { per_day = 10 }
retry_penalty = 50
"""
SUMS = """[[question]]
id = "sum"
problem = "general.formula"
points = 6
mastery = 3
[question.instance]
text = "What is {{a}} + {{b}}?"
variables = { a = "1..8", b = "11..14" }
answer = "a + b"
wrong_answers = [{ answer = "0", code = "nothing", hint = "It is more." }]
"""
GAMES = '[[question]]\nid = "game"\nproblem = "matrix.solve"\npoints = 4\nmastery = 2\n'

default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def drill(clock, games):
    assert games.publish(HEAD + SUMS + GAMES)["status"] == "done"
    return games


def shown(games, place=0, student=ZOE):
    return games.get(student, QUIZ)["questions"][place]


def play(games, outcomes, student=ZOE):
    for outcome in outcomes:
        submit(games, student, "quiz", "sum", **({} if outcome == "R" else {"answer": "0"}))
        games.work()


def test_each_answer_brings_its_solution_and_an_instance_that_is_new(drill):
    solution, seen, points = f"{QUIZ}/questions/sum/solution", [], []
    drill.get(ZOE, solution, 403)
    for outcome in "WRWWRRRW" + "W" * 22:
        seen.append(shown(drill)["statement"]["text"])
        key = current(drill, ZOE, "quiz", "sum")[1]["answer"]
        receipt = drill.send("sum", answer=key if outcome == "R" else "0")
        # No worker has run, and the next one is there.
        assert shown(drill)["mastery"]["round"] == len(seen) + 1
        drill.get(ZOE, solution), drill.work()
        verdict = drill.get(ZOE, f"/api/v1/submissions/{receipt['id']}")["parts"]["answer"]["status"]
        assert verdict == {"R": "correct", "W": "wrong"}[outcome]
        assert f"that is {key}." in drill.get(ZOE, solution)["solution"]["text"].replace("`", "")
        (
            drill.get(ZOE, f"{solution}?round={len(seen) + 1}", 403),
            drill.get(ZOE, f"{solution}?round={len(seen) + 2}", 404),
        )
        points.append(drill.get(ZOE, QUIZ)["points"])
    assert points[:8] == [0, 2, 2, 2, 4, 6, 6, 6] and exported()[ZOE] == "6"
    # There are 32 in all.
    assert len(set(seen)) == len(seen) == 30
    history = drill.get("ta", f"{QUIZ}/history?student={ZOE}")
    assert [each["round"] for each in history["instances"] if each["question"] == "sum"] == list(range(1, 32))
    assert sum(answer["counts"] for answer in history["parts"][0]["answers"]) == 3


def test_a_round_is_right_only_if_every_part_is_and_ends_when_all_are_answered(drill):
    _, keys = current(drill, ZOE, "quiz", "game")
    first = drill.answer("game", **keys | {"value": "what?"})
    assert first["value"]["status"] == "unreadable" and shown(drill, 1)["mastery"]["rounds"] == ["open"]
    drill.get(ZOE, f"{QUIZ}/questions/game/solution", 403)
    drill.answer("game", value=keys["value"])
    submit(drill, ZOE, "quiz", "game", value="1000")
    drill.work()
    assert shown(drill, 1)["mastery"]["rounds"] == ["correct", "wrong", "open"] and exported()[ZOE] == "2"
    drill.adjust("full-credit", question="game", part="value")
    assert exported()[ZOE] == "4"


def test_a_second_click_or_an_old_tab_never_answers_the_next_instance(drill):
    def send(text):
        body = {"answers": {"answer": text}, "based_on": based_on}
        return drill.post(ZOE, f"{QUIZ}/questions/sum/submissions", json=body)["parts"]["answer"]["handling"]

    play(drill, "W")
    based_on, key = shown(drill)["based_on"], current(drill, ZOE, "quiz", "sum")[1]["answer"]
    with ThreadPoolExecutor(3) as tabs:
        assert sorted(tabs.map(send, "000")) == ["charged", "unchanged", "unchanged"]
    # By now its solution can be read.
    assert send(key) == "no-attempts"
    drill.work()
    assert shown(drill)["mastery"]["rounds"] == ["wrong", "wrong", "open"] and exported()[ZOE] == "0"


def test_a_student_who_outruns_the_workers_gets_the_next_from_the_live_queue(drill):
    for _ in range(3):
        submit(drill, ZOE, "quiz", "sum")
    assert shown(drill)["mastery"]["is_finished"]
    while queues.run_next(drill.site, LIVE):
        pass
    assert shown(drill)["mastery"]["rounds"] == ["correct"] * 3 + ["open"]


def test_lateness_and_corrections_apply_to_every_round(drill, clock):
    play(drill, "RW")
    clock("2030-01-11 12:00")
    play(drill, "RW")
    assert exported()[ZOE] == "3.6"
    corrected = drill.adjust(
        "correct-key", question="sum", key={"answer": "0", "wrong_answers": []}, never_lower=True
    )
    assert moved(corrected) == {ZOE: (3.6, 5.6)}
    drill.adjust("undo", action=corrected["action"])
    assert drill.adjust("regrade")["movements"] == []
    reissue = drill.adjust("reissue", student=ZOE, question="sum")
    drill.work(), play(drill, "R")
    assert exported()[ZOE] == "1.6" and shown(drill)["mastery"]["rounds"] == ["correct", "open"]
    assert moved(drill.adjust("undo", action=reissue["action"])) == {ZOE: (1.6, 3.6)}
    play(drill, "RR")
    assert exported()[ZOE] == "5.2"
    assert drill.publish(HEAD + SUMS.replace("mastery = 3", "mastery = 2") + GAMES)["status"] == "done"
    assert exported()[ZOE] == "5.4"
    clock("2030-01-14 00:00")
    submit(drill, ZOE, "quiz", "sum", 409)


@default_mode
def test_staff_see_the_mistakes_that_the_class_keeps_making(drill, tmp_path):
    play(drill, "WWR"), play(drill, "WR", JOSE)
    part = drill.get("instructor", f"{QUIZ}/insight/results")["parts"][0]
    assert [(m["code"], m["students"], m["repeated_by"]) for m in part["mistakes"]] == [("nothing", 2, 1)]
    assert part["mean"] == pytest.approx(1 / 3)
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    page = sign_in(drill, "prof@example.edu").get(f"/courses/games/assignments/quiz/history?student={ZOE}")
    assert "1 right, of the 3 needed" in words_of(page) and "problem 3" in words_of(page)
    entered = run("grade", "games", "quiz", "-", input=f"student_id,sum.answer\n{ZOE},12", status=1)
    assert "only an override" in entered.output
    run("grades", "feedback", "games", "quiz", "--out", tmp_path / "feedback.zip")
    refused = run(
        "assignment", "publish", "games", "-", input=HEAD + SUMS.replace("mastery = 3\n", ""), status=1
    )
    assert "cannot change" in refused.stderr


@default_mode
@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            f'{HEAD}feedback = "after-due"\n{GAMES}',
            "line 12: question[1].mastery: a mastery question shows its",
        ),
        (f"{HEAD}{GAMES}attempts = 2", "has no “attempts”"),
        (f"{HEAD}{GAMES}explain = 2", "no part that staff mark"),
        (f"{HEAD}{ESSAY}mastery = 2", "no part that staff mark"),
        (HEAD + GAMES.replace("2\n", "0\n"), "line 11: question[1].mastery: should be greater"),
        (HEAD + SUMS.replace("1..8", "1..2"), "needs 22 different instances, and there are only 8"),
        (f"{HEAD}{GAMES}instance = {{ matrix = [[2, -1], [1, 3]] }}", "there are only 1"),
    ],
)
def test_a_question_that_cannot_be_drilled_is_refused(mode, text, fault):
    assert fault in run("assignment", "check", "-", input=text, status=1).stderr


@default_mode
def test_drilling_in_a_browser(games, page):
    games.publish(f'slug = "quiz"\ntitle = "Drill"\n{SUMS}')
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, ZOE)
        page.goto(f"{url}/courses/games/assignments/quiz/questions/sum")
        see(page, "0 right, of the 3 needed", "mastery-first")
        fill(page, answer__answer="0")
        page.get_by_role("button", name="Submit").dblclick()
        see(page, "The answer is")
        expect(page.locator("#afterwards")).to_contain_text("The answer is")
        expect(page.get_by_role("button", name="Submit")).to_be_hidden()
        expect(page.locator(".verdict")).to_have_count(1)
        see(page, "Wrong", "mastery-wrong")
        for right in (1, 2, 3):
            click(page, "Next problem")
            expect(page.locator("[name='answer.answer']")).to_have_value("")
            fill(page, answer__answer=current(games, ZOE, "quiz", "sum")[1]["answer"])
            click(page, "Submit")
            see(page, f"{right} right, of")
        see(page, "Mastered")
        click(page, "Problem 1: wrong")
        expect(page.locator("#afterwards")).to_contain_text("The answer is")
        see(page, "Wrong", "mastery-earlier")
    assert errors == [] and games.get(ZOE, f"{COURSE}/assignments/quiz")["points"] == 6
