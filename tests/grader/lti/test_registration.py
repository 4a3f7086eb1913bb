"""A platform registers itself with one link."""

import gzip
import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

import pytest
from flask import Response, abort, redirect, request
from playwright.sync_api import expect
from sqlalchemy import update

from gamegrader.grader.access import accounts
from gamegrader.grader.db.models import RegistrationLink
from gamegrader.grader.lti import connection, registration_links
from gamegrader.grader.support.logs import JsonLines
from gamegrader.grader.support.times import now
from tests.grader.harness.browsing import click, fill, hosted, see, watch, words_of
from tests.grader.harness.doors import ZOE, fetch, run
from tests.grader.harness.learning_platform import CLAIM
from tests.grader.harness.lti_launches import Linked
from tests.grader.harness.lti_registration import (
    EXTENSION,
    OPENING,
    PICKING,
    PRODUCT,
    TOOL,
    RegisteringCanvas,
    RegisteringMoodle,
)
from tests.grader.harness.servers import free_port
from tests.grader.lti.test_browser import audit_frame

default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)
DONE, SPENT = "gamegrader is registered", "wrong, used or expired"


class Moodle(Linked, RegisteringMoodle):
    pass


class Canvas(Linked, RegisteringCanvas):
    pass


class NewerCanvas(Canvas):
    is_newer = True


@pytest.fixture
def moodle(empty):
    with Moodle(empty, None).hosted() as platform:
        yield platform


def new_link():
    return run("lti", "registration-link").stdout.strip()


def press(platform, address):
    """Presses “Register” in a browser that keeps no cookies."""
    return platform.games.app.test_client(use_cookies=False).post(address, follow_redirects=True)


def listed():
    return run("lti", "list").stdout.splitlines()[1:]


@contextmanager
def during(platform, path, action):
    platform.before_call = lambda: request.path == path and action()
    yield
    platform.before_call = lambda: None


@default_mode
@pytest.mark.parametrize("kind", [Moodle, Canvas, NewerCanvas])
def test_one_link_leads_to_a_launch_a_pick_a_roster_and_a_grade(kind, clock, quiz):
    with kind(quiz, clock).hosted() as platform:
        assert DONE in words_of(press(platform, platform.opens(new_link())))
        deployments = "1" if kind is Moodle else "*"
        assert listed() == [f"1,{platform.url},{platform.issuer},{platform.client},{deployments}"]
        platform.link_course()
        platform.enrol("zoe", number=ZOE)
        assert platform.pick()["title"] == "A quiz"
        assert "A quiz" in words_of(platform.launch("zoe", 0)[1])
        assert "1 unchanged" in platform.sync()
        quiz.answer("game", value="7/5")
        platform.wait()
        assert platform.grade("zoe") == 2
        assert platform.shares("name") and platform.shares("email")
        elsewhere = platform.launch("zoe", 0, {f"{CLAIM}deployment_id": "8:a-course"})[1]
        assert elsewhere.status_code == (403 if kind is Moodle else 200)
        if kind is not Moodle:
            assert f"{EXTENSION}assignment_selection" in platform.message(PICKING)["placements"]
            assert platform.message(OPENING)[f"{EXTENSION}course_navigation/default_enabled"] is False


@default_mode
def test_only_a_live_link_and_its_button_reach_the_platform(clock, moodle):
    expired = new_link()
    clock((now() + timedelta(days=7, seconds=1)).isoformat())
    assert SPENT in words_of(press(moodle, moodle.opens(expired)))
    revoked = new_link()
    assert "Revoked 1 link." in run("lti", "revoke-links").stderr
    live, browser = new_link(), moodle.games.app.test_client()
    for link in (revoked, live[:-1]):
        for page in (browser.get(moodle.opens(link)), press(moodle, moodle.opens(link))):
            assert page.status_code == 404 and SPENT in page.text and "<button" not in page.text
    assert "to paste into that platform" in words_of(browser.get(live))
    assert f"the platform at {moodle.url}" in words_of(browser.get(moodle.opens(live)))
    assert moodle.calls == listed() == []


@default_mode
def test_a_link_registers_once_and_stays_out_of_the_logs(moodle, caplog):
    caplog.set_level(logging.INFO, "gamegrader")
    address = moodle.opens(link := new_link())
    assert all(DONE in words_of(press(moodle, address)) for _ in range(2))
    assert SPENT in words_of(press(moodle, moodle.opens(link)))
    assert len(moodle.calls) == 2 and len(listed()) == 1
    assert "Revoked 0 links." in run("lti", "revoke-links").stderr
    run("lti", "remove", "1")
    assert SPENT in words_of(press(moodle, address))
    ours = (record for record in caplog.records if record.name != "werkzeug")
    logged = "\n".join(map(JsonLines().format, ours))
    assert "/lti/register/<secret>" in logged
    assert not any(secret in logged for secret in (link[-20:], *moodle.registration_tokens))


def test_two_presses_at_once_make_one_developer_key(empty, monkeypatch):
    is_waiting, sleep = threading.Event(), time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: is_waiting.set() or sleep(seconds))
    with Canvas(empty, None).hosted() as canvas, ThreadPoolExecutor() as pool:
        with during(canvas, canvas.registration_path, partial(is_waiting.wait, 10)):
            pages = list(pool.map(partial(press, canvas), [canvas.opens(new_link())] * 2))
        assert all(DONE in words_of(page) for page in pages)
        assert len(canvas.tools) == len(listed()) == 1


@default_mode
def test_an_attempt_that_died_holds_the_link_for_a_minute(clock, moodle, monkeypatch):
    monkeypatch.setattr(registration_links, "WAITS", 1)
    address = moodle.opens(new_link())
    with moodle.games.site.write() as db:
        db.execute(update(RegistrationLink).values(busy_until=now() + registration_links.LONGEST_ATTEMPT))
    assert "under way" in words_of(press(moodle, address)) and moodle.calls == []
    clock((now() + timedelta(seconds=61)).isoformat())
    assert DONE in words_of(press(moodle, address))


@default_mode
def test_a_link_that_is_revoked_half_way_registers_nothing(moodle):
    def revoke():
        with moodle.games.site.write() as db:
            registration_links.revoke_unused(db)

    with during(moodle, moodle.registration_path, revoke):
        assert SPENT in words_of(press(moodle, moodle.opens(new_link())))
    assert listed() == []


@default_mode
def test_each_failure_says_why_and_leaves_the_link_usable(moodle, monkeypatch):
    link, other_name = new_link(), moodle.url.replace("localhost", "127.0.0.1")

    def fails(words, address=None):
        page = press(moodle, address or moodle.opens(link))
        assert words in words_of(page) and "the link still works" in page.text and "<b>" not in page.text
        assert page.status_code in (422, 502) and listed() == []
        return words_of(page)

    fails("“”, which is not an https address", link)
    fails("“<b>”, which is not an https address", f"{link}?openid_configuration=<b>")
    fails("token is malformed", moodle.opens(link) + "%0A")
    fails("401 UNAUTHORIZED: missing_registration_token", moodle.opens(link) + "0")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        fails("could not be reached", f"{link}?openid_configuration=http://127.0.0.1:{deaf.getsockname()[1]}")
    for words, overrides in (
        (f"gives {other_name} as its issuer", {"issuer": other_name}),
        ("on different hosts", {"token_endpoint": other_name + moodle.token_path}),
        ("configuration.jwks_uri: use https", {"jwks_uri": "http://learn.invalid/keys"}),
        ("configuration.token_endpoint: give a whole address", {"token_endpoint": f"{moodle.url}/\0"}),
        ("configuration.registration_endpoint: should be", {"registration_endpoint": None}),
        ("not an https", {PRODUCT: {"product_family_code": "canvas", f"{EXTENSION}account_domain": "<b>"}}),
    ):
        moodle.overrides = overrides
        assert "delete it there" not in fails(words)
    moodle.overrides, packed = {}, gzip.compress(b" " * 2**21)
    for path in (moodle.configuration_path, moodle.registration_path):
        for words, reply in (
            ("500 INTERNAL SERVER ERROR: <b>Down</b>", Response("<b>Down</b>", 500)),
            ("is not JSON", Response("<b>Sign in</b>")),
            ("should be a table", Response("[]")),
            ("redirected", redirect(other_name + path, 307)),
            ("over 1 MB", Response(packed, headers={"Content-Encoding": "gzip"})),
            ("over 1 MB", Response(b" " * (2**20 + 1), 302, {"Location": other_name})),
        ):
            with during(moodle, path, partial(abort, reply)):
                fails(words)
    with monkeypatch.context() as patch, during(moodle, moodle.configuration_path, partial(time.sleep, 0.5)):
        patch.setattr(connection, "TIMEOUT_SECONDS", 0.05)
        fails("did not answer within")
    assert moodle.tools == []
    for words, overrides in (
        ("registration.client_id", {"client_id": ""}),
        ("deployment_id", {TOOL: {"deployment_id": ["1"]}}),
    ):
        moodle.answer_overrides, address = overrides, moodle.opens(link)
        assert "delete it there" in fails(words, address)
    moodle.answer_overrides = {"client_id": "<b>1</b>"}
    fails("token_already_used", address)
    assert "with the client id <b>1</b>" in words_of(press(moodle, moodle.opens(link)))


@default_mode
def test_a_public_server_calls_no_plain_http_even_on_its_own_machine(moodle, monkeypatch):
    assert "a real platform cannot use http://127.0.0.1:8000" in run("lti", "registration-link").stderr
    address, site = moodle.opens(new_link()), moodle.games.site
    monkeypatch.setattr(site, "settings", site.settings.model_copy(update={"base_url": "https://gg.invalid"}))
    assert "not an https address" in words_of(press(moodle, address)) and moodle.calls == []


@default_mode
def test_a_registration_cannot_take_the_client_id_of_another(moodle):
    press(moodle, moodle.opens(new_link()))
    before, link = listed(), new_link()
    with Moodle(moodle.games, None).hosted() as second:
        second.answer_overrides = moodle.answer_overrides = {"client_id": moodle.client}
        for platform in (moodle, second):
            assert "registered here already" in words_of(press(platform, platform.opens(link)))
            assert listed() == before


@pytest.fixture
def port(monkeypatch):
    monkeypatch.setenv("GAMEGRADER_BASE_URL", f"http://127.0.0.1:{(port := int(free_port()))}")
    return port


@default_mode
def test_an_administrator_pastes_the_link_into_a_frame_with_no_cookies(port, empty, browser):
    errors = watch(page := browser.new_page())
    with (
        hosted(empty, port) as url,
        RegisteringCanvas(url, lambda: fetch(f"{url}/lti/jwks")).hosted() as canvas,
    ):
        with empty.site.write() as db:
            setup = accounts.setup_link(db, url)
        page.goto(setup)
        fill(page, login="admin", password="correct horse battery")
        click(page, "Set password")
        click(page, "Learning platforms")
        click(page, "Make a link")
        click(page, "Revoke 1 unused link")
        see(page, "no longer work")
        click(page, "Make a link")
        see(page, "Revoke 1 unused link", "registration-link")
        page.goto(f"{canvas.url}/add-tool?url={page.locator('#link').inner_text()}")
        frame = page.frame_locator("iframe")
        expect(frame.locator("h1")).to_have_text("Register gamegrader")
        audit_frame(page, "register")
        frame.get_by_role("button", name="Register").dblclick()
        expect(frame.locator("h1")).to_have_text(DONE)
        page.frames[1].goto(page.frames[1].url)
        audit_frame(page, "registered")
        frame.get_by_role("button", name="Finish").click()
        expect(page.locator("body")).to_have_text("Closed")
        page.goto(f"{url}/platforms")
        see(page, canvas.client)
        assert len(canvas.tools) == 1
    assert errors == []
