import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from gamegrader.grader.grading.points import show
from tests.grader.harness.doors import COURSE, JOSE, QUIZ, QUIZ_FILE, ZOE, exported, run


def test_a_submission_is_marked_in_the_background(quiz):
    receipt = quiz.send("game", value="1,4")
    assert (receipt["status"], receipt["parts"]["value"]["read_as"]) == ("queued", "7/5")
    assert exported()[ZOE] == "marking"
    quiz.work()
    receipt = quiz.get(ZOE, f"/api/v1/submissions/{receipt['id']}")
    assert (receipt["status"], receipt["parts"]["value"]["status"]) == ("done", "correct")
    assert (exported()[ZOE], exported()[JOSE], quiz.get(ZOE, QUIZ)["points"]) == ("2", "", 2)


def test_only_a_changed_readable_part_costs_an_attempt(quiz):
    parts = quiz.answer("game", value="1", row="1/2 oops\0\ud800", column=" ")
    assert {name: part["status"] for name, part in parts.items()} == {
        "value": "incorrect",
        "row": "unreadable",
    }
    assert "Type a list of 2" in parts["row"]["feedback"]["text"]
    again = quiz.answer("game", value="2/2")["value"]
    assert (again["handling"], again["status"]) == ("unchanged", "incorrect")
    assert [quiz.part("game", name)["attempts_left"] for name in ("value", "row", "column")] == [1, 2, 2]


def test_a_json_number_keeps_its_places(quiz):
    receipt = quiz.post(ZOE, f"{QUIZ}/questions/game/submissions", data='{"answers": {"value": 0.630}}')
    assert receipt["parts"]["value"]["read_as"] == "0.630"


def test_the_best_attempt_counts_and_none_after_the_last(quiz):
    quiz.answer("game", value="7/5", row="1 0")
    quiz.answer("game", value="0", row="0 1")
    assert quiz.answer("game", row="2/5 3/5")["row"]["status"] == "not-marked"
    assert exported()[ZOE] == "2"


def test_feedback_hides_the_key_until_no_attempt_is_left(alone):
    (quiz := alone).publish(QUIZ_FILE)
    hint = quiz.answer("nim", outcome="win", moves="45->44, 7->0")["moves"]
    assert (hint["status"], hint["code"]) == ("incorrect", None)
    assert "7->0" in hint["feedback"]["text"]
    moves = quiz.part("nim", "moves")
    assert (moves["points"], moves["pending"], quiz.get(ZOE, QUIZ)["points"]) == (0, True, 1)
    assert "43->42" in json.dumps(quiz.get("ta", f"{QUIZ}?student={ZOE}"))

    # The nim-sum can still be answered, and the missing moves would give it away.
    assert quiz.answer("nim", moves="45->44")["moves"]["status"] == "partial"
    assert "43->42" not in json.dumps(quiz.get(ZOE, QUIZ))
    quiz.answer("nim", nimsum="1")
    assert "43->42" in quiz.part("nim", "moves")["answer"]["feedback"]["text"]
    assert quiz.get(ZOE, QUIZ)["points"] == float(exported()[ZOE]) == 6


def test_a_choice_has_one_attempt_and_comes_before_other_feedback(quiz):
    held = quiz.answer("nim", nimsum="1")["nimsum"]
    assert (held["status"], held["feedback"], quiz.get(ZOE, QUIZ)["points"]) == ("held", None, 0)
    assert quiz.answer("nim", outcome="losing")["outcome"]["status"] == "wrong"
    assert quiz.part("nim", "nimsum")["answer"]["status"] == "correct"
    assert quiz.answer("nim", outcome="winning")["outcome"]["status"] == "not-marked"
    quiz.publish(QUIZ_FILE.replace("points = 10", "points = 10\nattempts = { outcome = 2 }"))
    assert quiz.answer("nim", outcome="winning")["outcome"]["status"] == "correct"


def test_a_part_that_follows_a_changed_one_is_marked_again_free(quiz):
    assert quiz.answer("binary", legal="A, B")["legal"]["status"] == "incorrect"
    again = quiz.answer("binary", targets="102, 70, 91, 116")["legal"]
    assert (again["handling"], again["status"]) == ("free", "correct")
    assert quiz.part("binary", "legal")["attempts_left"] == 1
    assert exported()[ZOE] == "3.25"


@pytest.mark.parametrize("feedback", ["after-due", "on-release"])
def test_marks_are_held_but_reading_is_immediate(quiz, clock, feedback):
    quiz.publish(f'feedback = "{feedback}"\n{QUIZ_FILE}')
    parts = quiz.answer("game", value="1.4", row="?")
    assert [(part["status"], part["read_as"]) for part in parts.values()] == [
        ("held", "7/5"),
        ("unreadable", None),
    ]
    assert quiz.get(ZOE, QUIZ)["points"] == 0
    clock("2130-02-02 00:00")
    assert quiz.get(ZOE, QUIZ)["points"] == (2 if feedback == "after-due" else 0)
    run("assignment", "release", "games", "quiz")
    assert quiz.get(ZOE, QUIZ)["points"] == 2


def test_receipt_decides_not_marking(quiz, clock):
    key = {"Idempotency-Key": "first"}
    receipt = quiz.send("game", headers=key, value="7/5")
    clock("2130-02-02 00:00")
    assert "closed on Wed 01 Feb 2130, 23:59 MST" in quiz.send("game", status=409, row="2/5 3/5")["detail"]
    assert quiz.send("game", headers=key, value="7/5") == receipt
    quiz.work()
    assert exported()[ZOE] == "2"


def test_an_answer_tried_before_costs_nothing(quiz):
    for value in ("1", "7/5"):
        quiz.answer("game", value=value)
    stale = quiz.answer("game", value="1", row="2/5 3/5")
    assert (stale["value"]["handling"], stale["value"]["status"]) == ("unchanged", "wrong")
    assert quiz.part("game", "value")["best"]["text"] == "7/5"


def test_going_back_to_an_earlier_answer_carries_its_follow_through(quiz):
    quiz.answer("binary", targets="102,94,91,90")
    assert quiz.answer("binary", targets="102,60,91,116", legal="A,D")["legal"]["status"] == "incorrect"
    assert quiz.answer("binary", targets="102,94,91,90")["legal"]["status"] == "correct"
    assert exported()[ZOE] == "3.25"


def test_full_feedback_waits_for_every_question_on_the_same_position(alone):
    (games := alone).publish(
        QUIZ_FILE.replace("instance = { piles = [113, 73, 76, 99] }", 'same_instance_as = "nim"')
    )
    for targets, legal in (("1 1 1", "A"), ("2 2 2", "B")):
        games.answer("binary", targets=targets, legal=legal)
    assert "44" not in games.part("binary", "targets")["answer"]["feedback"]["text"]
    games.answer("nim", nimsum="1", outcome="win", moves="45->44 43->42 7->6")
    assert "A = 44" in games.part("binary", "targets")["answer"]["feedback"]["text"]


def test_each_retry_costs_its_penalty(games):
    games.publish("retry_penalty = 25\n" + QUIZ_FILE.replace("attempts = 2", "attempts = 3"))
    for value in ("1", "?", "1", "2", "7/5"):
        games.answer("game", value=value)
    assert (exported()[ZOE], games.part("game", "value")["notes"]) == ("1", ["Retry penalty: 50%."])


def test_students_see_nothing_before_it_opens(quiz):
    quiz.publish("opens = 2129-01-01T00:00:00\n" + QUIZ_FILE)
    assert quiz.get(ZOE, f"{COURSE}/assignments")["items"] == []
    assert "quiz" not in quiz.get(ZOE, f"{COURSE}/assignments/quit", 404)["detail"]
    quiz.get(ZOE, QUIZ, 404)
    quiz.send("game", status=404, value="7/5")


def test_tabs_racing_for_the_attempts_get_only_as_many_as_there_are(quiz):
    quiz.token(ZOE)
    with ThreadPoolExecutor(8) as tabs:
        receipts = list(tabs.map(lambda number: quiz.send("game", value=str(number)), range(8)))
    assert sorted(r["parts"]["value"]["handling"] for r in receipts) == ["charged"] * 2 + ["no-attempts"] * 6


def test_a_request_repeated_with_its_key_counts_once(quiz):
    quiz.token(ZOE)
    key = {"Idempotency-Key": "once"}
    with ThreadPoolExecutor(6) as retries:
        receipts = list(retries.map(lambda _: quiz.send("game", headers=key, value="1"), range(6)))
    assert len({receipt["id"] for receipt in receipts}) == 1
    quiz.send("game", status=422, headers=key, value="2")


@pytest.mark.parametrize(("points", "text"), [("20", "20"), ("0", "0"), ("1/8", "0.13"), ("201/200", "1.01")])
def test_points_are_rounded_half_up(points, text):
    assert show(Fraction(points)) == text


@pytest.mark.parametrize(
    ("content", "is_shared"),
    [
        ("instance = { matrix = [[2, -1], [1, 3]] }", True),
        ("versions = [{ matrix = [[2, -1], [1, 3]] }, { matrix = [[2, -1], [1, 3]] }]", True),
        ("", False),
    ],
)
def test_full_feedback_on_a_classmates_instance_waits_for_the_solutions(games, clock, content, is_shared):
    question = (
        f'[[question]]\nid = "game"\nproblem = "matrix.solve"\npoints = 1\nparts = ["value"]\n{content}'
    )
    games.publish(f'slug = "quiz"\ntitle = "Q"\ndue = 2030-02-01T23:59:00\nattempts = 1\n{question}')
    spent = games.answer("game", value="1000")["value"]
    assert spent["status"] == "wrong" and ("guarantees" in spent["feedback"]["text"]) != is_shared
    clock("2030-02-02 00:00")
    assert "guarantees" in games.part("game", "value")["answer"]["feedback"]["text"]
