"""Correcting a key and replacing a question, on the pages."""

import tomllib

import pytest

from tests.grader.builder.scripts import about, call, changes, words
from tests.grader.harness.browsing import post
from tests.grader.harness.doors import CHOICE, QUIZ, QUIZ_FILE, STUDENTS, ZOE, run

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

QUESTIONS = "/courses/games/assignments/quiz/questions"
VERSIONS = """
[[question]]
id = "word"
problem = "general.short"
points = 1
versions = [{ text = "Even?", answer = "two" }, { text = "Odd?", answer = "one", explanation = "Old." }]
"""


def applied(games, browser, sent):
    """The page of the preview, which is then applied."""
    games.work()
    preview = browser.get(sent.json["next"])
    job = post(browser, sent.json["next"]).location
    games.work()
    assert "Done: " in words(browser.get(job))
    return preview


def published(name):
    questions = tomllib.loads(run("assignment", "download", "games", "quiz").stdout)["question"]
    return next(question for question in questions if question["id"] == name)


def test_a_students_version_is_corrected_and_a_colleagues_correction_stays(games, instructor):
    games.publish(
        QUIZ_FILE.replace("[[question]]", "secret_number = { digits = [7] }\n[[question]]", 1) + VERSIONS
    )
    assert int(ZOE[6]) % 2 == 1
    games.answer("word", answer="three")
    before = about(instructor, address := f"{QUESTIONS}/word/key?student={ZOE}")["document"]["question"][0][
        "instance"
    ]
    assert before["answer"] == ["one"]
    games.adjust("correct-key", question="word", version=1, key={"explanation": "Theirs."})

    def send(after, reason="A slip"):
        return call(instructor, address, before=before, after=before | after, reason=reason, is_finished=True)

    assert [fault["cause"] for fault in send({}, "").json["faults"]] == [
        "This is the key already; change it first.",
        "Give a reason.",
    ]
    assert send({"answer": []}).json["faults"][0]["path"] == ["question", "word", "instance", "answer"]
    preview = applied(games, instructor, send({"answer": ["one", "three"], "text": "Not a key."}))
    assert "Preview: Key of “4. Short answer” corrected, in version 2" in words(preview)
    assert changes(preview.text) == [("Accepted answers", "one, three")] and "1 grade affected" in words(
        preview
    )
    even, odd = published("word")["versions"]
    assert (even["answer"], odd) == (
        "two",
        {"text": "Odd?", "answer": ["one", "three"], "explanation": "Theirs."},
    )


def test_a_computed_key_and_a_missing_version_are_explained(games, instructor):
    games.publish(QUIZ_FILE + CHOICE)
    assert "has no written key" in instructor.get(f"{QUESTIONS}/nim/key").text
    assert instructor.get(f"{QUESTIONS}/mc/key?version=2").status_code == 404


def test_a_question_is_replaced_with_the_one_that_shares_its_position(games, instructor):
    trees = '[[question]]\nid = "tree"\nproblem = "pns.numbers"\npoints = 1\n'
    sets = '[[question]]\nid = "sets"\nproblem = "pns.proof-sets"\npoints = 1\nsame_instance_as = "tree"'
    games.publish(QUIZ_FILE + trees + sets)
    address = instructor.get(f"{QUESTIONS}/sets/content").location
    (before,) = about(instructor, address)["document"]["question"]

    def send(tree):
        after = before | {"instance": {"tree": tree}, "points": 50}
        return call(instructor, address, before=before, after=after, reason="Too hard", is_finished=True)

    assert send([[], "?"]).json["faults"][0]["field"] == "Tree"
    preview = applied(games, instructor, send(tree := [["?", "?"], ["?", "?", "?"]]))
    assert "“4. Proof and disproof numbers” replaced for everyone" in words(preview)
    assert published("tree") == before | {"instance": {"tree": tree}}
    assert len({games.get(student, QUIZ)["questions"][4]["statement"]["html"] for student in STUDENTS}) == 1
