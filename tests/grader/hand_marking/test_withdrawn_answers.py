"""A hand-marked answer that its student took back is as if it had not been sent."""

import pytest

from tests.grader.grading.test_staff_statements import history, results
from tests.grader.hand_marking.test_hand_marking import give, take
from tests.grader.harness.doors import COURSE, ESSAY, JOSE, PDF, QUIZ, QUIZ_FILE, ZOE, exported


def attach(games, *digests):
    games.post(ZOE, f"{QUIZ}/questions/why/submissions", 202, json={"files": {"essay": digests}})


@pytest.fixture
def photo(games):
    games.publish(QUIZ_FILE + ESSAY)
    attach(games, digest := games.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"])
    return digest


def test_a_withdrawn_answer_is_missing_and_waits_for_nobody(games, photo):
    attach(games)
    assert (exported()[ZOE], history("why.essay")["state"], take(games)) == ("", "missing", None)
    assert not any(answer["counts"] for answer in history("why.essay")["answers"])
    assert not games.part("why", "essay")["pending"]
    games.answer("why", JOSE, essay="Steal it.")
    assert games.get("ta", f"{QUIZ}/insight/results")["handed_in"] == 1
    games.answer("game", value="7/5")
    assert (exported()[ZOE], results(games, "why.essay")["answered"]) == ("2", 1)
    attach(games, photo)
    assert exported()[ZOE] == "awaiting staff"


def test_a_mark_that_was_given_outlasts_a_withdrawal(games, photo):
    give(games, take(games), points=0)
    attach(games)
    assert exported()[ZOE] == "0"
    assert [answer["counts"] for answer in history("why.essay")["answers"]] == [True, False]
