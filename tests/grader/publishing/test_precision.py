"""A new `tolerance` or `exact` reaches the answers that were already marked."""

from gamegrader.grader.gradebook import checker
from tests.grader.harness.doors import ANN, JOSE, QUIZ_FILE, ZOE, exported, moved, run

NUMBER = """
slug = "quiz"
title = "A quiz"

[[question]]
id = "n"
problem = "general.formula"
points = 2
instance = { text = "How many?", answer = "10" }
"""


def test_a_new_tolerance_marks_the_stored_answers_again(quiz):
    quiz.answer("game", ZOE, value="1.38")
    quiz.answer("game", JOSE, value="1.3")
    loose = QUIZ_FILE + "tolerance = 0.05"
    preview = run("assignment", "publish", "games", "-", "--dry-run", input=loose)
    assert ZOE in preview.output and JOSE not in preview.output and exported()[ZOE] == "0"

    assert moved(quiz.publish(loose)["result"]) == {ZOE: (0, 2)}
    assert (exported()[ZOE], exported()[JOSE]) == ("2", "0")
    assert quiz.part("game", "value")["answer"]["status"] == "correct"
    assert moved(quiz.publish(QUIZ_FILE)["result"]) == {ZOE: (2, 0)} and exported()[ZOE] == "0"


def test_exact_takes_back_a_rounded_answer(games):
    thirds = NUMBER.replace('"10"', '"1/3"')
    games.publish(thirds)
    games.answer("n", ZOE, answer="0.333")
    games.answer("n", JOSE, answer="1/3")
    assert moved(games.publish(thirds + "exact = true")["result"]) == {ZOE: (2, 0)}
    assert exported()[JOSE] == "2" != exported()[ZOE]


def test_answers_that_come_while_it_is_published_get_the_new_tolerance(quiz, monkeypatch):
    quiz.answer("game", ZOE, value="1.38")
    meanwhile, mark = [(ANN, "1.37"), (JOSE, "1.36")], checker.mark

    def mark_while_students_submit(*arguments):
        if meanwhile:
            student, value = meanwhile.pop()
            quiz.send("game", student, value=value)
        return mark(*arguments)

    monkeypatch.setattr(checker, "mark", mark_while_students_submit)
    quiz.publish(QUIZ_FILE + "tolerance = 0.05")
    assert not meanwhile and [exported()[one] for one in (ZOE, JOSE, ANN)] == ["2"] * 3


def test_no_undo_brings_the_old_tolerance_back(games):
    games.publish(NUMBER)
    games.answer("n", ZOE, answer="10.2")
    games.answer("n", JOSE, answer="20.2")
    correction = games.adjust("correct-key", question="n", key={"answer": "20"})["action"]
    regrade = games.adjust("regrade")["action"]
    loose = run("assignment", "download", "games", "quiz").stdout + "\ntolerance = 0.5"
    assert moved(games.publish(loose)["result"]) == {JOSE: (0, 2)}
    assert moved(games.adjust("undo", action=regrade)) == {}
    assert moved(games.adjust("undo", action=correction)) == {ZOE: (0, 2), JOSE: (2, 0)}


def test_a_floor_outlasts_a_new_tolerance(quiz):
    quiz.publish(QUIZ_FILE + "tolerance = 0.05")
    quiz.answer("game", ZOE, value="1.38")
    quiz.adjust("regrade", never_lower=True)
    assert moved(quiz.publish(QUIZ_FILE)["result"]) == {} and exported()[ZOE] == "2"
