import re
from html import unescape

import pytest
from flask import abort, request

from gamegrader.grader.db.models import BULK, LIVE, OUTSIDE
from gamegrader.grader.lti import scores
from gamegrader.grader.support.times import now
from gamegrader.grader.worker import sweeper
from tests.grader.harness.browsing import post
from tests.grader.harness.doors import ESSAY, JOSE, QUIZ, QUIZ_FILE, ZOE, queued, run
from tests.grader.harness.lti_launches import STATUS


@pytest.fixture
def platform(platform):
    platform.enrol("zoe", number=ZOE)
    platform.enrol("jose", number=JOSE)
    platform.sync()
    return platform


def status(platform, page=""):
    return unescape(platform.staff.get(STATUS + page).text)


def sent(platform):
    return sum(call.endswith("/scores") for call in platform.calls)


def test_a_grade_follows_every_change_and_nothing_else_is_sent(platform):
    games, answered_at = platform.games, now().isoformat(timespec="milliseconds")
    assert platform.pick()["lineItem"]["scoreMaximum"] == 20
    games.answer("game", value="7/5")
    platform.wait()
    assert platform.scores[0, "zoe"]["submission"] == {"submittedAt": answered_at}
    assert (platform.grade("zoe"), platform.scores[0, "zoe"]["scoreMaximum"]) == (2, 20)
    games.answer("game", row="1 0")
    platform.wait()
    platform.wait(2 * 86400)
    assert (0, "jose") not in platform.scores and platform.grade("zoe") == 2 and sent(platform) == 2
    games.adjust("override", student=ZOE, question="nim", points="10/3")
    platform.wait()
    assert platform.grade("zoe") == 5.33 and "5.33 / 20" in status(platform, "/grades/quiz")
    games.adjust("excuse", student=ZOE)
    platform.wait()
    assert platform.grade("zoe") is None
    games.adjust("undo", action=2)
    games.post("ta", f"{QUIZ}/batches", data=f"student_id,game.value\n{JOSE},7/5")
    platform.wait()
    assert (platform.grade("zoe"), platform.grade("jose"), len(platform.columns)) == (5.33, 2, 1)


def test_the_platform_learns_no_more_than_the_student_may_see(platform):
    games = platform.games
    due = QUIZ_FILE.replace("2130-02-01T23:59", "2030-01-02T00:00")
    games.publish(due.replace("attempts = 2", 'attempts = 2\nfeedback = "on-release"') + ESSAY)
    platform.pick()
    games.answer("nim", nimsum="1", outcome="winning", moves="45->44")
    games.answer("why", JOSE, essay="Steal it.")
    platform.wait()
    assert platform.scores == {}
    run("assignment", "release", "games", "quiz")
    platform.wait()
    seen = games.get(ZOE, QUIZ)["points"]
    assert platform.grade("zoe") == seen and (0, "jose") not in platform.scores
    item = games.post("ta", f"{QUIZ}/marking/next")["item"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"]})
    platform.wait()
    assert (platform.grade("jose"), platform.scores[0, "jose"]["gradingProgress"]) == (3, "FullyGraded")
    platform.clock("2030-01-01 23:59:00")
    platform.wait()
    platform.wait(60)
    assert platform.grade("zoe") == games.get(ZOE, QUIZ)["points"] > seen


def test_moodle_keeps_its_grade_while_an_answer_awaits_staff(platform):
    games = platform.games
    games.publish(QUIZ_FILE + ESSAY)
    platform.pick()
    games.answer("game", value="7/5")
    platform.wait()
    games.answer("why", essay="Steal it.")
    platform.wait()
    assert platform.grade("zoe") == 2
    item = games.post("ta", f"{QUIZ}/marking/next")["item"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"]})
    platform.wait()
    assert platform.grade("zoe") == 5


def test_moodle_does_not_keep_a_score_that_is_now_too_high(platform):
    games = platform.games
    games.publish(QUIZ_FILE + ESSAY)
    platform.pick()
    games.answer("game", value="7/5")
    action = games.adjust("override", student=ZOE, question="nim", points="10")["action"]
    platform.wait()
    games.answer("why", essay="Steal it.")
    platform.wait()
    assert platform.grade("zoe") == 12
    games.adjust("undo", action=action)
    platform.wait()
    assert platform.grade("zoe") is None


def test_a_hand_marked_column_that_was_never_entered_is_final_nowhere(platform):
    platform.games.publish(QUIZ_FILE + ESSAY)
    platform.pick()

    def exported_rows(*flags):
        return run("grades", "export", "games", "--format", "moodle", *flags).stdout.splitlines()

    run("grade", "games", "quiz", "-", input=f"student_id,game.value\n{ZOE},7/5")
    platform.wait()
    assert sent(platform) == 0 and len(exported_rows()) == 1
    assert "why.essay" not in exported_rows("--by", "part")[0]
    run("grade", "games", "quiz", "-", input=f"student_id,why.essay:points\n{ZOE},3")
    platform.wait()
    assert platform.grade("zoe") == 5 and exported_rows()[1].endswith(",5")


def test_a_score_is_cleared_once_so_a_grade_entered_there_afterwards_stays(platform):
    platform.pick()
    platform.games.answer("game", value="7/5")
    platform.wait()
    platform.games.adjust("excuse", student=ZOE)
    platform.wait()
    assert platform.grade("zoe") is None
    platform.scores[0, "zoe"] = platform.scores[0, "jose"] = {"scoreGiven": 17}
    post(platform.staff, STATUS, send="quiz")
    platform.wait()
    assert (platform.grade("zoe"), platform.grade("jose")) == (17, 17)


@pytest.mark.parametrize("answer", [401, 429])
def test_a_score_that_was_turned_away_is_not_cleared_later(platform, answer):
    platform.pick()
    platform.scores[0, "zoe"] = {"scoreGiven": 17}
    platform.before_call = lambda: request.path.endswith("/scores") and abort(answer)
    platform.games.answer("game", value="7/5")
    platform.wait()
    platform.before_call = lambda: None
    platform.games.adjust("excuse", student=ZOE)
    platform.wait()
    assert sent(platform) == 1 and platform.grade("zoe") == 17


def test_an_outage_is_retried_ever_more_slowly_and_delays_no_marking(platform):
    platform.pick()
    platform.is_down = True
    platform.games.answer("game", value="7/5")
    sweeper.sweep(platform.games.site)
    waiting = [len(queued(platform.games.site, queue)) for queue in (LIVE, BULK, OUTSIDE)]
    platform.calls.clear()
    for _ in range(32):
        platform.wait(10)
    assert waiting == [0, 0, 1] and len(platform.calls) == 6
    assert "503 SERVICE UNAVAILABLE: Down for maintenance" in status(platform)
    platform.is_down = False
    platform.wait(320)
    assert platform.grade("zoe") == 2 and "kept in step" in status(platform)


def test_a_refused_student_holds_up_nobody_and_is_tried_again(platform):
    platform.pick()
    platform.enrol("zoe", "Mentor")
    for student in (ZOE, JOSE):
        platform.games.answer("game", student, value="7/5")
    platform.wait()
    assert platform.grade("jose") == 2 and "400 BAD REQUEST: Incorrect score" in status(
        platform, "/grades/quiz"
    )
    assert re.search(r"<td>1</td><td>1</td>", status(platform))
    platform.enrol("zoe")
    platform.wait()
    assert (
        platform.grade("zoe") == 2 and "400" not in status(platform, "/grades/quiz").partition("<tbody>")[2]
    )


@pytest.mark.parametrize("heeds_timestamps", [True, False])
def test_a_stalled_worker_cannot_leave_an_old_score(platform, monkeypatch, heeds_timestamps):
    platform.pick()
    platform.games.answer("game", value="7/5")
    send = scores._send

    def stall(*arguments):
        monkeypatch.setattr(scores, "_send", send)
        platform.games.adjust("override", student=ZOE, question="game", points="6")
        platform.wait(60)
        assert platform.grade("zoe") == 6
        if not heeds_timestamps:
            platform.scores.clear()
        send(*arguments)

    monkeypatch.setattr(scores, "_send", stall)
    platform.wait()
    assert platform.grade("zoe") == (6 if heeds_timestamps else 2)
    platform.wait()
    assert platform.grade("zoe") == 6


def test_a_score_that_arrived_unacknowledged_is_still_corrected(platform):
    platform.pick()
    platform.games.answer("game", value="7/5")
    platform.wait()
    platform.after_call = lambda: request.path.endswith("/scores") and platform.app.response_class(status=504)
    platform.games.adjust("override", student=ZOE, question="game", points="6")
    platform.wait()
    assert platform.grade("zoe") == 6
    platform.after_call = lambda: None
    platform.games.adjust("undo", action=1)
    platform.wait()
    assert platform.grade("zoe") == 2


def test_a_column_is_made_only_when_asked_for_and_never_twice(platform):
    platform.columns += [{"id": f"{platform.url}/other/{n}", "label": "Another tool's"} for n in range(3)]
    platform.games.answer("game", value="7/5")
    platform.wait()
    assert len(platform.columns) == 3
    is_creating = lambda: (request.method, request.path) == ("POST", "/columns")  # noqa: E731
    platform.after_call = lambda: is_creating() and platform.app.response_class(status=504)
    for _ in range(3):
        post(platform.staff, STATUS, send="quiz")
        platform.wait()
    assert len(platform.columns) == 4 and platform.grade("zoe", 3) == 2
    assert "lineItem" not in platform.pick()

    platform.columns[3] = None
    platform.games.adjust("override", student=ZOE, question="game", points="6")
    platform.wait()
    platform.wait()
    assert "has no column for it" in status(platform) and len(platform.columns) == 4
    platform.pick()
    platform.wait(60)
    assert len(platform.columns) == 5 and platform.grade("zoe", 4) == 6


def test_a_student_who_is_back_on_the_roster_gets_their_grade_at_once(platform):
    platform.pick()
    platform.games.answer("game", value="7/5")
    run("roster", "withdraw", "games", ZOE)
    platform.wait()
    assert platform.grade("zoe") is None
    run("roster", "import", "games", "-", input=f"student_id\n{ZOE}")
    platform.wait()
    assert platform.grade("zoe") == 2
