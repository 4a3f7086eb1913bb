import email
import email.policy
import re
from urllib.parse import urlsplit

import pytest
from aiosmtpd.controller import Controller

from gamegrader.grader.access import accounts, throttling

from .browsing import post, sign_in
from .doors import ANN, JOSE, ZOE, run
from .servers import free_port

PASSWORD, LOGIN = "correct horse battery", f"u{ZOE}@example.edu"


def accept(games, person=ZOE, login=LOGIN, password=PASSWORD, course="games", browser=None):
    browser = browser or games.app.test_client()
    return browser, post(
        browser, urlsplit(games.invitation(person, course)).path, login=login, password=password
    )


def try_password(games, login=LOGIN, password=PASSWORD):
    return post(games.app.test_client(), "/signin", login=login, password=password).status_code


def other_course():
    run("course", "create", "other")
    run("roster", "import", "other", "-", input=f"student_id,email\n{ZOE},{LOGIN}")


def test_an_invitation_works_once_and_looking_does_not_spend_it(games):
    path, browser = urlsplit(games.invitation(ZOE)).path, games.app.test_client()
    refused = post(browser, path, login="zoë", password="short")
    assert refused.status_code == 422 and 'value="zoë"' in refused.text and "Use 10 to" in refused.text
    assert post(browser, path, login=LOGIN, password=PASSWORD).status_code == 303
    assert browser.get("/courses/games").status_code == 200 and browser.get(path).status_code == 404
    assert [
        try_password(games, LOGIN.upper()),
        try_password(games, password="wrong"),
        try_password(games, "x"),
    ] == [303, 422, 422]
    with games.site.read() as db:
        assert accounts.named(db, LOGIN).password_hash.startswith("scrypt:")


def test_one_courses_invitation_never_opens_another_course(games):
    other_course()
    browser, _ = accept(games)
    assert browser.get("/courses/other").status_code == 404
    assert accept(games, course="other", password="the instructor's own")[1].status_code == 409
    post(browser, urlsplit(games.invitation(ZOE, "other")).path, form="join")
    assert browser.get("/courses/other").status_code == 200
    assert accept(games, password="the instructor's own")[1].status_code == 409
    assert try_password(games) == 303


def test_a_new_invitation_replaces_a_forgotten_password(games):
    old, _ = accept(games)
    accept(games, password="something else entirely")
    assert [old.get("/courses/games").status_code, try_password(games)] == [401, 422]
    assert accept(games, JOSE)[1].status_code == 409


def test_signing_out_everywhere_and_withdrawal_end_sessions(games):
    (first, _), by_link, (classmate, _) = accept(games), sign_in(games, ZOE), accept(games, ANN, "ann")
    post(second := games.app.test_client(), "/signin", login=LOGIN, password=PASSWORD)
    post(first, "/account", form="everywhere")
    assert [one.get("/courses/games").status_code for one in (first, second, by_link, classmate)] == [
        401,
        401,
        401,
        200,
    ]
    run("roster", "withdraw", "games", ANN)
    assert classmate.get("/courses/games").status_code == 404


def test_guessing_is_limited_but_a_lecture_hall_is_not_locked_out(games):
    accept(games), accept(games, ANN, "ann")
    assert [try_password(games, password="guess") for _ in range(9)] == [422] * 8 + [429]
    assert try_password(games) == 429
    with games.site.write() as db:
        for number in range(throttling.NOISY_ADDRESS):
            throttling.count_try(db, f"student{number}", "127.0.0.1")
    assert [try_password(games, "ann", "a slip"), try_password(games, "ann")] == [422, 303]
    assert [try_password(games, "jose", "guess") for _ in range(4)] == [422] * 3 + [429]


@pytest.mark.parametrize(
    ("onward", "expected"),
    [("/courses/games", "/courses/games"), ("//example.org", "/"), ("/\\example.org", "/")],
)
def test_signing_in_leads_only_to_our_own_pages(games, onward, expected):
    accept(games)
    assert (
        post(games.app.test_client(), f"/signin?next={onward}", login=LOGIN, password=PASSWORD).location
        == expected
    )


def test_there_is_one_first_administrator(empty):
    with empty.site.write() as db:
        first, second = (accounts.setup_link(db, "") for _ in range(2))
    assert post(browser := empty.app.test_client(), first, login="root", password=PASSWORD).status_code == 303
    assert (browser.get(second).status_code, browser.get("/new-course").status_code) == (404, 200)
    with empty.site.write() as db:
        assert accounts.setup_link(db, "") is None
    reset = urlsplit(run("reset-link", "root").stdout.strip()).path
    post(empty.app.test_client(), reset, password="another long one")
    assert [browser.get("/account").status_code, try_password(empty, "root", "another long one")] == [
        401,
        303,
    ]


@pytest.fixture
def inbox(games):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    server = Controller(received := Inbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    games.site.settings = games.site.settings.model_copy(
        update={"smtp_url": f"smtp://127.0.0.1:{server.port}"}
    )
    yield received
    server.stop()


def test_invitations_and_resets_go_by_email(games, inbox):
    def link_in(message):
        return re.search(r"http://[^/]+(/\S+)", message.get_content())[1]

    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    run("roster", "import", "games", "-", input="student_id\nnomail")
    instructor = sign_in(games, "prof@example.edu")
    job = post(instructor, "/courses/games/people", "/courses/games/invitations", form="mail").location
    games.work()
    assert "No email could go to nomail" in instructor.get(job).text and (len(inbox), inbox[0]["To"]) == (
        5,
        LOGIN,
    )
    post(browser := games.app.test_client(), link_in(inbox[0]), login=LOGIN, password=PASSWORD)
    replies = [
        post(games.app.test_client(), "/reset", login=login) for login in (LOGIN, "nobody@example.edu")
    ]
    games.work()
    assert [reply.status_code for reply in replies] == [303, 303] and len(inbox) == 6
    post(games.app.test_client(), link_in(inbox[5]), password="a brand new one")
    assert [browser.get("/account").status_code, browser.get(link_in(inbox[5])).status_code] == [401, 404]
    assert try_password(games, password="a brand new one") == 303
