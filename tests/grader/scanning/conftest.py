import pytest

from tests.grader.harness.exam_papers import EXAM, Exam


@pytest.fixture
def exam(games):
    assert games.publish(EXAM)["status"] == "done"
    (made := Exam(games)).print(spares=1)
    return made
