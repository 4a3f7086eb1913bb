"""What the platform holds after its instructor, or ours, rearranges things."""

import pytest
from flask import request

from tests.grader.harness.browsing import post
from tests.grader.harness.doors import JOSE, QUIZ_FILE, ZOE, run
from tests.grader.harness.learning_platform import COLUMNS, LTI, SCORE
from tests.grader.harness.lti_launches import STATUS

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def platform(platform):
    """Zoë has 2 points in the first column."""
    platform.enrol("zoe", number=ZOE)
    platform.enrol("jose", number=JOSE)
    platform.sync()
    platform.pick()
    assert "lineItem" not in platform.pick()
    platform.games.answer("game", value="7/5")
    platform.wait()
    assert platform.grade("zoe") == 2
    return platform


def test_a_deleted_column_is_replaced_by_a_pick_a_copy_or_one_press(platform):
    # Canvas answers so, as it does for one student whom it will not grade.
    platform.answer_if_deleted = 422
    platform.columns[0] = None
    assert "lineItem" in platform.pick()
    platform.wait()
    assert platform.grade("zoe", 1) == 2

    platform.columns.append(platform.columns[1] | {"id": f"{platform.url}/columns/2?type_id=1"})
    platform.columns[1] = None
    platform.games.answer("game", JOSE, value="7/5")
    platform.wait()
    platform.wait()
    assert (platform.grade("zoe", 2), platform.grade("jose", 2)) == (2, 2)

    platform.columns[2] = None
    post(platform.staff, STATUS, send="quiz")
    platform.wait()
    platform.wait()
    assert platform.grade("zoe", 3) == 2 and len(platform.columns) == 4


def test_a_column_given_to_another_assignment_holds_only_that_ones_grades(platform):
    platform.games.publish(QUIZ_FILE.replace('"quiz"', '"other"'))
    # The same column under a host that is not registered, which a launch must not make us keep.
    elsewhere = platform.links[0][1].replace("localhost", "127.0.0.1")
    grades = {"scope": [SCORE, COLUMNS], "lineitem": elsewhere}
    platform.links[0] = {"assignment": "other"}, platform.links[0][1]
    platform.launch("zoe", 0, changed={f"{LTI}-ags/claim/endpoint": grades})
    platform.launch("zoe", 0)
    platform.games.answer("game", JOSE, value="7/5")
    platform.wait()
    platform.wait()
    assert (platform.grade("zoe"), platform.grade("jose")) == (None, None)
    assert "has no column for it" in platform.staff.get(STATUS).text


def test_a_grade_that_is_hidden_again_or_was_someone_elses_is_taken_back(platform):
    platform.games.publish(QUIZ_FILE.replace("attempts = 2", 'attempts = 2\nfeedback = "on-release"'))
    platform.wait()
    assert platform.grade("zoe") is None
    run("assignment", "release", "games", "quiz")
    platform.wait()
    assert platform.grade("zoe") == 2

    mistaken, _ = platform.launch("zoe")
    for user in ("real", "third"):
        platform.enrol(user, number=ZOE)
        platform.launch(user)
    twice = post(platform.staff, STATUS, form="settle", **{"person-4": ZOE, "person-5": ZOE})
    assert "given to two people" in twice.text and mistaken.get("/courses/games").status_code == 200
    post(platform.staff, STATUS, form="settle", **{"person-4": ZOE})
    platform.wait()
    assert (platform.grade("zoe"), platform.grade("real")) == (None, 2)
    assert mistaken.get("/courses/games").status_code == 401
    assert "no longer matched" in platform.staff.get(f"{STATUS}/grades/quiz").text


def test_staff_can_act_while_scores_are_being_sent(platform, caplog):
    def during_the_next_score(**form):
        def act():
            if request.path.endswith("/scores"):
                platform.before_call = lambda: None
                post(platform.staff, STATUS, **form)

        platform.before_call = act

    during_the_next_score(send="quiz")
    del platform.scores[0, "zoe"]
    platform.games.answer("game", JOSE, value="7/5")
    platform.wait()
    platform.wait()
    assert (platform.grade("zoe"), platform.grade("jose")) == (2, 2)

    during_the_next_score(form="unlink")
    post(platform.staff, STATUS, send="quiz")
    platform.scores.clear()
    platform.wait()
    assert len(platform.scores) == 1 and "failed on try" not in caplog.text
