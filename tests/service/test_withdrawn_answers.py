"""A hand-marked answer that its student took back is as if it had not been sent."""

import pytest

from gamegrader.generators.marking import Outcome, Status
from gamegrader.grader.database import now
from gamegrader.grader.submissions.models import Answer, Mark, Submission

from .doors import COURSE, ESSAY, JOSE, PDF, QUIZ, QUIZ_FILE, ZOE, exported
from .test_hand_marking import give, take
from .test_staff_statements import history, results


def attach(games, *digests):
    games.post(ZOE, f"{QUIZ}/questions/why/submissions", 202, json={"files": {"essay": digests}})


def withdraw(games):
    with games.site.write() as db:
        marks = [Mark.of(Outcome(Status.BLANK, "withdrawn"))]
        blank = Answer(part="essay", raw="", identity="nothing", handling="free", marks=marks)
        instance_id = db.get_one(Submission, 1).instance_id
        db.add(Submission(instance_id=instance_id, actor=ZOE, received_at=now(), answers=[blank]))


@pytest.fixture
def photo(games):
    games.publish(QUIZ_FILE + ESSAY)
    attach(games, digest := games.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"])
    return digest


def test_a_withdrawn_answer_is_missing_and_waits_for_nobody(games, photo):
    withdraw(games)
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
    withdraw(games)
    assert exported()[ZOE] == "0"
    assert [answer["counts"] for answer in history("why.essay")["answers"]] == [True, False]
