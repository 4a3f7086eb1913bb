from urllib.parse import urlsplit

import pytest

from gamegrader.grader.access import accounts, throttling
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import ANN, JOSE, ZOE, run

PASSWORD, LOGIN = "correct horse battery", f"u{ZOE}@example.edu"
NEW = "a brand new one"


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
        assert accounts.named(db, LOGIN)[0].password_hash.startswith("scrypt:")


def test_one_courses_invitation_never_opens_another_course(games):
    other_course()
    browser, _ = accept(games)
    assert browser.get("/courses/other").status_code == 404
    assert accept(games, course="other", password="the instructor's own")[1].status_code == 409
    post(browser, urlsplit(games.invitation(ZOE, "other")).path, form="join")
    assert browser.get("/courses/other").status_code == 200
    assert accept(games, password="the instructor's own")[0].get("/courses/other").status_code == 404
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


def in_two_courses(games):
    """Zoë, under a name that is no email address."""
    other_course()
    browser, _ = accept(games, login="zoe")
    post(browser, urlsplit(games.invitation(ZOE, "other")).path, form="join")
    return browser


def courses_of(browser):
    return [slug for slug in ("games", "other") if browser.get(f"/courses/{slug}").status_code == 200]


def opened_by(games, password, login="zoe"):
    post(browser := games.app.test_client(), "/signin", login=login, password=password)
    return courses_of(browser)


def test_someone_in_two_courses_with_no_email_replaces_a_forgotten_password(games):
    old = in_two_courses(games)
    browser, _ = accept(games, login="zoe", password=NEW)
    assert courses_of(browser) == opened_by(games, NEW) == ["games"]
    browser, _ = accept(games, login="Zoe", password=NEW, course="other")
    assert courses_of(browser) == opened_by(games, NEW) == ["games", "other"]
    assert courses_of(old) == opened_by(games, PASSWORD) == []


def test_an_instructor_who_uses_an_invitation_neither_gets_nor_locks_the_other_course(games):
    student = in_two_courses(games)
    instructor, _ = accept(games, login="zoe", password=NEW)
    post(instructor, "/account", form="password", current=NEW, password="the instructor's own")
    assert courses_of(instructor) == opened_by(games, "the instructor's own") == ["games"]
    post(instructor, "/account", form="everywhere")
    assert courses_of(student) == opened_by(games, PASSWORD) == ["other"]
    accept(games, login="zoe")
    assert opened_by(games, PASSWORD) == ["games", "other"]
    assert opened_by(games, "the instructor's own") == []


def test_one_courses_password_and_invitations_buy_no_more_guesses_at_the_other(games):
    in_two_courses(games)
    accept(games, login="zoe", password=NEW)
    for _ in range(throttling.TRIES_FROM_ONE_ADDRESS // 2):
        try_password(games, "zoe", "a wrong guess"), try_password(games, "zoe", NEW)
    assert try_password(games, "zoe") == 429
    assert courses_of(accept(games, login="zoe")[0]) == ["games"]


def test_a_reset_link_is_for_every_course_of_the_login(games):
    in_two_courses(games)
    instructor, _ = accept(games, login="zoe", password="the instructor's own")
    assert courses_of(instructor) == ["games"]
    post(games.app.test_client(), urlsplit(run("reset-link", "zoe").stdout.strip()).path, password=NEW)
    assert opened_by(games, NEW) == ["games", "other"]
    assert courses_of(instructor) == opened_by(games, PASSWORD) == []


def test_an_invitation_never_sets_an_administrators_password(games):
    with games.site.write() as db:
        setup = accounts.setup_link(db, "")
    post(root := games.app.test_client(), setup, login="root", password=PASSWORD)
    post(root, games.invitation(ZOE), form="join")
    instructor, _ = accept(games, login="root", password=NEW)
    assert [one.get("/platforms").status_code for one in (root, instructor)] == [200, 403]
