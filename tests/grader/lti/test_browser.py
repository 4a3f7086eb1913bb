"""From registration to the platform's gradebook, in a Chromium that refuses cookies in frames."""

import json
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from gamegrader.grader.access import accounts
from gamegrader.grader.lti import scores
from gamegrader.grader.web import lti_launch
from tests.grader.harness.browsing import audit, click, fill, hosted, see, watch
from tests.grader.harness.doors import ZOE, fetch, run
from tests.grader.harness.learning_platform import CLIENT, DEPLOYMENT, Canvas, LearningPlatform
from tests.grader.harness.servers import eventually, free_port

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

HOMEWORK = """
slug = "quiz"
title = "A quiz"
attempts = 1

[[question]]
id = "word"
problem = "general.short"
points = 4
instance = { text = "Who wins Hex?", answer = "second" }

[[question]]
id = "game"
problem = "matrix.solve"
points = 6
instance = { matrix = [[2, -1], [1, 3]] }
"""


@pytest.fixture
def port(monkeypatch):
    monkeypatch.setenv("GAMEGRADER_BASE_URL", f"http://127.0.0.1:{(port := int(free_port()))}")
    monkeypatch.setattr(scores, "REST", timedelta(seconds=1))
    return port


def test_a_grade_reaches_the_platform_through_an_outage_and_a_regrade(port, games, browser):
    games.publish(HOMEWORK)
    errors = watch(page := browser.new_page())
    with (
        hosted(games, port) as url,
        LearningPlatform(url, lambda: fetch(f"{url}/lti/jwks")).hosted() as platform,
    ):
        platform.enrol("prof", "Instructor", name="A Professor")
        platform.enrol("zoe", number=ZOE)
        platform.enrol("crossed", number="42", name="José Muestra")
        with games.site.write() as db:
            setup = accounts.setup_link(db, url)
        page.goto(setup)
        fill(page, login="admin", password="correct horse battery")
        click(page, "Set password")
        click(page, "Learning platforms")
        page.get_by_text("Or register one by hand").click()
        assert json.loads(page.locator("#canvas").text_content())["oidc_initiation_url"] == f"{url}/lti/login"
        page.locator("#kind").select_option("moodle")
        fill(page, address=platform.url, client_id=CLIENT, deployments=DEPLOYMENT)
        click(page, "Register")
        see(page, "Registered", "platforms")
        run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
        page.goto(url + games.invitation("prof@example.edu"))
        click(page, "Add this course to admin")
        page.goto(f"{url}/courses/games/platform")
        click(page, "Make a code")
        see(page, "works once", "unlinked")
        code = page.locator("#code").inner_text()

        inside = browser.new_page()
        inside.goto(f"{platform.url}/frame/prof/pick")
        frame = inside.frame_locator("iframe")
        frame.get_by_label("Code").fill(code)
        assert (
            inside.frames[1].evaluate("document.cookie = 'a=1; SameSite=None; Secure'; document.cookie") == ""
        )
        audit_frame(inside, "link")
        frame.get_by_role("button", name="Link").click()
        expect(frame.locator("h1")).to_have_text("Pick an assignment")
        audit_frame(inside, "pick")
        frame.get_by_role("button", name="A quiz").click()
        expect(frame.locator("body")).to_have_text("Added A quiz")

        inside.goto(f"{platform.url}/frame/zoe/0")
        expect(frame.locator("h1")).to_contain_text("tab of its own")
        audit_frame(inside, "new-tab")
        with inside.expect_popup() as opened:
            frame.get_by_role("link", name="Open gamegrader").click()
        student = opened.value
        see(student, "Short answer")
        quiz_page = student.url
        platform.is_down = True
        for question, part, text, verdict in (
            ("word", "answer", "first", "Wrong"),
            ("game", "value", "7/5", "Correct"),
        ):
            student.goto(f"{quiz_page}/questions/{question}")
            student.locator(f"#answer-{question}--{part}").fill(text)
            click(student.locator(f"#q-{question}"), "Submit")
            expect(student.locator(f"#q-{question}")).to_contain_text(verdict)
        eventually(lambda: page.goto(f"{url}/courses/games/platform") and "503" in page.content())
        assert platform.scores == {}
        platform.is_down = False
        eventually(lambda: platform.grade("zoe") == 2)

        run("adjust", "full-credit", "games", "quiz", "word", "--reason", "The key was wrong.", "--yes")
        eventually(lambda: platform.grade("zoe") == 6)
        assert [(column["label"], column["scoreMaximum"]) for column in platform.columns] == [("A quiz", 10)]
        click(page, "Settings")
        click(page, "Learning platform")
        click(page, "See what a sync will change")
        see(page, "1 unchanged", "sync")
        click(page, "Import")
        see(page, "Who are these?", "platform")
        click(page, "A quiz")
        see(page, "6 / 10", "scores")
    assert errors == []


def test_canvas_under_its_other_name_takes_a_pick_and_shows_student_view(port, quiz, browser, monkeypatch):
    errors = watch(page := browser.new_page())
    with hosted(quiz, port) as url, Canvas(url, lambda: fetch(f"{url}/lti/jwks")).hosted() as canvas:
        canvas.own_host = canvas.browsed_host = "127.0.0.1"
        canvas.enrol("prof", "Instructor", name="A Professor")
        canvas.enrol_test_student("test")
        run("lti", "register", "canvas", canvas.url, "--client-id", CLIENT, "--deployment", DEPLOYMENT)
        page.goto(f"{canvas.url}/frame/prof/pick")
        frame = page.frame_locator("iframe")
        frame.get_by_label("Short name").fill("linked")
        frame.get_by_role("button", name="Create").click()
        expect(frame.locator("h1")).to_have_text("Pick an assignment")
        run("assignment", "publish", "linked", "-", input=HOMEWORK)
        page.goto(f"{canvas.url}/frame/prof/pick")
        frame.get_by_role("button", name="A quiz").click()
        expect(frame.locator("body")).to_have_text("Added A quiz")

        def open_the_tab():
            page.goto(f"{canvas.url}/frame/test/0")
            with page.expect_popup() as opened:
                frame.get_by_role("link", name="Open gamegrader").click()
            return opened.value

        see(open_the_tab(), "this link opens A quiz", "student-view")
        monkeypatch.setattr(lti_launch, "CANVAS_LAUNCH_SECONDS", -1)
        see(open_the_tab(), "reload the page in Canvas", "expired")
    assert errors == []


def audit_frame(inside, name):
    """axe-core cannot look into another site's frame, so it is given the same page in a tab."""
    address, markup, tab = inside.frames[1].url, inside.frames[1].content(), inside.context.browser.new_page()
    tab.route(address, lambda route: route.fulfill(body=markup, content_type="text/html; charset=utf-8"))
    tab.goto(address)
    audit(tab, name)
    tab.close()
