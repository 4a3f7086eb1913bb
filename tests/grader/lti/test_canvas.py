"""Where Canvas differs from Moodle."""

import re
from html import unescape

import pytest
import requests
from flask import request

from tests.grader.harness.browsing import post
from tests.grader.harness.doors import ESSAY, JOSE, QUIZ_FILE, ZOE, exported
from tests.grader.harness.learning_platform import LTI
from tests.grader.harness.lti_launches import STATUS, LinkedCanvas, hidden

OTHER_NAME = "127.0.0.1"


@pytest.fixture
def canvas(clock, quiz):
    with LinkedCanvas(quiz, clock).hosted() as linked:
        linked.set_up()
        linked.enrol("zoe", number=ZOE)
        linked.enrol("jose", number=JOSE)
        yield linked


def test_its_services_may_be_on_its_other_host_name(canvas):
    hosts = set()
    canvas.own_host, canvas.before_call = OTHER_NAME, lambda: hosts.add(request.host_url)
    canvas.launch("prof")
    assert "2 unchanged" in canvas.sync()
    canvas.pick()
    canvas.games.answer("game", value="7/5")
    canvas.wait()
    assert canvas.grade("zoe") == 2 and "lineItem" not in canvas.pick()
    # Under either name it is one column, and it now belongs to another assignment.
    canvas.games.publish(QUIZ_FILE.replace('"quiz"', '"other"'))
    canvas.links[0] = {"assignment": "other"}, canvas.links[0][1]
    canvas.launch("zoe", 0)
    canvas.wait()
    canvas.wait()
    assert canvas.grade("zoe") is None and hosts == {f"{canvas.url}/"}


def test_a_pick_returns_to_the_host_name_that_the_instructor_uses(canvas):
    def pick(changed=None):
        browser, page = canvas.launch("prof", "pick", changed)
        return browser.post("/lti/pick", data={"ticket": hidden(page, "ticket"), "assignment": "quiz"})

    canvas.browsed_host = OTHER_NAME
    page = pick()
    assert f'action="{canvas.browsed_url}/picked"' in page.text
    assert page.headers["Content-Security-Policy"].endswith(canvas.browsed_url)
    assert canvas.take_pick(hidden(page, "JWT"))["title"] == "A quiz"
    settings = {"accept_types": ["ltiResourceLink"], "accept_presentation_document_targets": ["iframe"]}
    for address in ("javascript:void(0)", "http://learn.invalid/picked", None):
        page = pick({f"{LTI}-dl/claim/deep_linking_settings": settings | {"deep_link_return_url": address}})
        assert page.status_code == 422 and "no https address" in page.text


def test_student_view_is_shown_the_course_and_enrols_nobody(canvas):
    canvas.games.publish(
        "opens = 2129-01-01T00:00:00\n" + QUIZ_FILE.replace('"quiz"', '"later"').replace("A quiz", "Later")
    )
    canvas.enrol_test_student("test")
    before = exported()
    canvas.pick()
    canvas.pick("later")
    for link, words in ((None, "front page"), (0, "opens A quiz"), (1, "cannot see yet")):
        browser, page = canvas.launch("test", link)
        assert page.status_code == 200 and "Student View" in page.text and words in page.text
        assert "Later" not in page.text and browser.get("/courses/games").status_code == 401
    assert "does not allow" in canvas.launch("test", "pick")[1].text
    assert "0 added" in canvas.sync() and exported() == before
    assert "Who are these?" not in canvas.staff.get(STATUS).text


def test_a_rate_limit_pauses_the_column_and_blames_no_student(canvas):
    canvas.sync()
    canvas.pick()
    canvas.is_throttled = lambda: request.path.endswith("/scores")
    for student in (ZOE, JOSE):
        canvas.games.answer("game", student, value="7/5")
    canvas.wait()
    page = canvas.staff.get(STATUS).text
    assert sum(call.endswith("/scores") for call in canvas.calls) == 1
    assert "too many calls" in page and "<td>0</td><td>0</td>" in page
    canvas.is_throttled = lambda: False
    canvas.wait()
    assert (canvas.grade("zoe"), canvas.grade("jose")) == (2, 2)


def test_a_rate_limit_does_not_use_up_a_press_of_send_now(canvas):
    canvas.sync()
    canvas.games.answer("game", value="7/5")
    canvas.is_throttled = lambda: (request.method, request.path) == ("POST", "/api/lti/columns")
    post(canvas.staff, STATUS, send="quiz")
    canvas.wait()
    canvas.is_throttled = lambda: False
    canvas.wait()
    assert canvas.grade("zoe") == 2 and len(canvas.columns) == 1


def test_it_shows_the_points_so_far_while_an_answer_awaits_staff(canvas):
    canvas.sync()
    canvas.games.publish(QUIZ_FILE + ESSAY)
    canvas.pick()
    canvas.games.answer("game", value="7/5")
    canvas.games.answer("why", essay="Steal it.")
    canvas.wait()
    assert (canvas.grade("zoe"), canvas.scores[0, "zoe"]["gradingProgress"]) == (2, "PendingManual")


def test_a_launch_that_it_has_forgotten_is_not_sent_back_to_it(canvas):
    def open_the_tab_after(seconds):
        browser = canvas.games.app.test_client()
        frame = browser.post("/lti/login", data=canvas.login("zoe"), headers={"Sec-Fetch-Dest": "iframe"})
        canvas.wait(seconds)
        return browser.get(unescape(re.search(r'href="(/lti/login[^"]+)"', frame.text)[1]))

    assert "id_token" in requests.get(open_the_tab_after(280).location, timeout=10).text
    late = open_the_tab_after(301)
    assert late.status_code == 410 and "reload" in late.text
