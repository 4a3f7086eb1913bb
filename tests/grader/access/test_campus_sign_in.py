"""Campus sign-in, against a real provider on loopback."""

import json
import logging
import threading
from datetime import timedelta
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
import time_machine
from cryptography.hazmat.primitives.asymmetric import rsa
from sqlalchemy import select

from gamegrader.grader.access import accounts, openid
from gamegrader.grader.db.models import Account
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.times import now
from tests.grader.harness.browsing import (
    choose_from,
    click,
    hosted,
    post,
    see,
    sign_in,
    watch,
    words_of,
)
from tests.grader.harness.campus_provider import query_of, running_provider
from tests.grader.harness.doors import COURSE, JOSE, ZOE, run
from tests.grader.harness.mail_server import configure, relay
from tests.grader.harness.servers import free_port

in_default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)
# The provider's package uses parts of authlib that are going.
pytestmark = pytest.mark.filterwarnings("ignore::authlib.deprecate.AuthlibDeprecationWarning")

EMAIL, PROF, PASSWORD = f"u{ZOE}@example.edu", "prof@example.edu", "correct horse battery"
TOKEN, DISCOVERY = "/oauth2/token", "/.well-known/openid-configuration"


class Campus:
    def __init__(self, games, provider, monkeypatch):
        self.games, self.provider, self.monkeypatch = games, provider, monkeypatch
        provider.reset()
        self.configure(**provider.register(games.site.settings.base_url))
        provider.knows("zoe", EMAIL)
        provider.knows("prof", PROF)

    def configure(self, **settings):
        for name, value in settings.items():
            self.monkeypatch.setenv(f"GAMEGRADER_{name.upper()}", value)
        self.games.site.settings = Settings.from_environment()

    def browser(self):
        return self.games.app.test_client()

    def way_back(self, browser, subject="zoe", **query):
        return self.provider.authorise(
            browser.get("/signin/campus", query_string=query).location, sub=subject
        )

    def enter(self, subject="zoe", **query):
        browser = self.browser()
        assert (response := browser.get(self.way_back(browser, subject, **query))).status_code == 303, (
            words_of(response)
        )
        return browser

    def refusal(self, subject="zoe", status=403, **query):
        browser = self.browser()
        response = browser.get(self.way_back(browser, subject, **query))
        assert (response.status_code, browser.get("/account").status_code) == (status, 401)
        return words_of(response)

    def logins(self):
        with self.games.site.read() as db:
            return db.scalars(select(Account.login)).all()


@pytest.fixture(scope="module")
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture
def campus(games, provider, monkeypatch):
    return Campus(games, provider, monkeypatch)


def add_course(slug, roster):
    run("course", "create", slug)
    run("roster", "import", slug, "-", input=roster)


def opened(browser):
    return {slug for slug in ("games", "other") if browser.get(f"/courses/{slug}").status_code == 200}


def with_password(campus, link, login):
    browser = campus.browser()
    assert post(browser, urlsplit(link.strip()).path, login=login, password=PASSWORD).status_code == 303
    return browser


def test_one_sign_in_opens_each_course_with_its_own_role_until_they_withdraw(campus):
    run("course", "create", "other")
    run("staff", "add", "other", EMAIL.upper(), "--role", "ta")
    browser = campus.enter()
    assert [browser.get(f"/courses/{c}/gradebook").status_code for c in ("games", "other")] == [403, 200]
    run("roster", "withdraw", "games", ZOE)
    assert opened(browser) == opened(campus.enter()) == {"other"}
    assert "sign in again" in words_of(browser.get("/courses/games"))
    run("staff", "remove", "other", EMAIL)
    assert "Ask your instructor" in campus.refusal()


@in_default_mode
def test_a_stranger_is_told_whom_to_ask_and_an_unverified_address_matches_nobody(campus):
    campus.configure(oidc_help="help@example.edu")
    campus.provider.knows("stranger", "<b>x</b>@example.edu")
    words = campus.refusal("stranger")
    assert (
        "has <b>x</b>@example.edu on its roster. Ask your instructor" in words
        and "ask help@example.edu" in words
    )
    for claims in ({"email_verified": False}, {"email_verified": "false"}, {"email_verified": None}, {}):
        campus.provider.http.put(f"{campus.provider.url}/users/zoe", json={"email": EMAIL, **claims})
        assert "did not give a verified email address" in campus.refusal()
    campus.configure(oidc_claim="upn")
    campus.provider.knows("zoe", EMAIL, email_verified=False, upn=EMAIL)
    assert "did not give a usable “upn”" in campus.refusal()
    run("staff", "add", "games", "kim@example.edu", "--role", "ta")
    campus.provider.knows("kelvin", upn="\N{KELVIN SIGN}im@example.edu")
    assert "Ask your instructor" in campus.refusal("kelvin")
    assert campus.logins() == []
    campus.provider.knows("kim", upn=["Kim@example.edu"])
    assert opened(campus.enter("kim")) == {"games"}


@in_default_mode
def test_claims_come_from_userinfo_if_the_token_lacks_them_and_only_for_its_subject(campus):
    campus.provider.alter_token(email_verified=None)
    assert opened(campus.enter()) == {"games"}
    campus.provider.rewrite["/userinfo"] = lambda answer: answer | {"sub": "another"}
    assert "invalid_userinfo" in campus.refusal()
    # That one address is verified says nothing of another.
    campus.provider.rewrite["/userinfo"] = lambda answer: answer | {"email": "own@example.org"}
    campus.provider.knows("mallory", f"u{JOSE}@example.edu")
    assert "has own@example.org on" in campus.refusal("mallory")


@in_default_mode
def test_an_address_that_the_token_calls_unverified_is_not_trusted_in_userinfo(campus):
    campus.configure(oidc_claim="upn")
    campus.provider.knows("mallory", EMAIL, email_verified=False, upn=EMAIL)
    campus.provider.rewrite["/userinfo"] = lambda answer: {"sub": answer["sub"], "upn": EMAIL}
    assert "did not give a usable “upn”" in campus.refusal("mallory")


@in_default_mode
def test_a_bad_token_signs_nobody_in(campus):
    moment, ours = int(now().timestamp()), campus.games.site.settings.oidc_client_id
    for changes, cause in (
        ({"exp": moment - 200}, "has expired"),
        ({"iat": moment + 900}, "clock is minutes ahead"),
        ({"aud": "another"}, "for another site"),
        ({"aud": "another", "azp": ours}, "for another site"),
        ({"aud": [ours, "another"], "azp": "another"}, "for another site"),
        ({"iss": f"{campus.provider.url}/other"}, "from another issuer"),
        ({"nonce": "another"}, "belongs to another sign-in"),
        ({"nonce": None}, "refused"),
        ({"exp": None}, "refused"),
        ({"sub": None}, "refused"),
        ({"key": rsa.generate_private_key(65537, 2048)}, "wrong signature"),
        ({"algorithm": "none"}, "malformed"),
        ({"algorithm": "HS256", "key": "k" * 32}, "refused"),
    ):
        campus.provider.alter_token(**changes)
        assert cause in campus.refusal(), changes
    campus.provider.rewrite[TOKEN] = lambda answer: {n: v for n, v in answer.items() if n != "id_token"}
    assert "no ID token" in campus.refusal()
    assert campus.logins() == []
    campus.provider.alter_token(exp=moment - 30)
    assert opened(campus.enter()) == {"games"}


@in_default_mode
def test_nothing_can_be_replayed_or_finished_in_another_browser(campus):
    back = campus.way_back(browser := campus.browser())
    cookie = browser.get_cookie("gamegrader").value

    def with_old_cookie():
        (copy := campus.browser()).set_cookie("gamegrader", cookie)
        response = copy.get(back)
        assert response.status_code == 403 and not opened(copy)
        return words_of(response)

    assert "begun in another browser" in words_of(campus.browser().get(back))
    assert browser.get(back.replace("state=", "state=x")).status_code == 403
    assert browser.get(back.partition("&state")[0]).status_code == 403
    # Someone else's code, in a sign-in of one's own, fails PKCE.
    own = query_of(campus.way_back(thief := campus.browser()))
    assert "its code has" in words_of(thief.get(back.replace(query_of(back)["state"], own["state"])))
    assert [browser.get(back).location, browser.get(back).location, opened(browser)] == ["/", "/", {"games"}]
    answer = campus.provider.last[TOKEN]
    assert "its code has expired or has been used" in with_old_cookie()
    campus.provider.before[TOKEN] = lambda: answer
    assert "used already" in with_old_cookie()
    assert "belongs to another sign-in" in campus.refusal()


@in_default_mode
def test_each_tab_returns_to_its_own_page_whichever_process_answers(campus):
    browser, asked = campus.browser(), "/courses/games/practice?problem=nim.winning-moves"
    to_sign_in = f"/signin?next={asked.replace('=', '%3D')}"
    assert f'href="{to_sign_in}"' in browser.get(asked).text
    assert f'href="{to_sign_in.replace("?", "/campus?", 1)}"' in browser.get(to_sign_in).text
    first, second = (campus.way_back(browser, next=onward) for onward in (asked, "/account"))
    elsewhere = create_app(campus.games.site).test_client()
    elsewhere.set_cookie("gamegrader", browser.get_cookie("gamegrader").value)
    assert [elsewhere.get(second).location, elsewhere.get(first).location] == ["/account", asked]
    for outside in ("//example.org", "/\\example.org", "https://example.org", "/a\r\nb", "/" + "a" * 5000):
        assert browser.get(campus.way_back(browser, next=outside)).location == "/"


@in_default_mode
def test_a_sign_in_and_a_session_both_end(campus):
    signed_in, back = campus.enter(), campus.way_back(slow := campus.browser())
    with time_machine.travel(now() + timedelta(minutes=31)):
        assert "is over" in words_of(slow.get(back)) and opened(signed_in)
    with time_machine.travel(now() + timedelta(hours=25)):
        assert signed_in.get("/courses/games").status_code == 401
    signed_in, other = campus.enter(), campus.enter()
    cookie = signed_in.get_cookie("gamegrader").value
    assert "prompt" not in query_of(signed_in.get("/signin/campus").location)
    post(signed_in, "/account", "/signout")
    assert query_of(signed_in.get("/signin/campus").location)["prompt"] == "login"
    signed_in.set_cookie("gamegrader", cookie)
    assert (opened(signed_in), opened(other)) == (set(), {"games"})
    post(campus.enter(), "/account", form="everywhere")
    assert not opened(other)


@in_default_mode
def test_a_provider_that_refuses_fails_or_is_slow_is_reported_and_no_secret_is(campus, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "gamegrader")
    browser, secret = campus.browser(), campus.games.site.settings.oidc_client_secret
    denied = browser.get(campus.provider.authorise(browser.get("/signin/campus").location, action="deny"))
    assert denied.status_code == 403 and "cancelled it" in denied.text
    assert "Phone" not in browser.get("/signin/campus/return?error=Phone+us&error_description=Phone+us").text
    for answer, status, cause in (
        (("down", 502), 503, "status 502"),
        ("<html>", 503, "made no sense"),
        (({"error": "invalid_client", "error_description": secret}, 401), 403, "client id and secret"),
    ):
        campus.provider.before[TOKEN] = lambda answer=answer: answer
        assert cause in (words := campus.refusal(status=status)) and secret not in words
    monkeypatch.setattr(openid, "TIMEOUT_SECONDS", 0.3)
    campus.configure(oidc_name="a slow provider")
    released = threading.Event()
    campus.provider.before[TOKEN] = lambda: str(released.wait(60))
    try:
        assert "did not answer within" in campus.refusal(status=503)
    finally:
        released.set()
    with running_provider() as stopped:
        campus.configure(oidc_issuer=stopped.url)
    assert (down := browser.get("/signin/campus")).status_code == 503 and "could not be reached" in down.text
    logged = str([vars(record) for record in caplog.records if record.name.startswith("gamegrader")])
    assert "could not be reached" in logged and secret not in logged + repr(campus.games.site.settings)
    assert not any(code in logged for code in campus.provider.challenges if code)


@in_default_mode
def test_an_instructor_reaches_nobodys_other_course_or_rights_through_the_roster(campus):
    add_course("other", f"student_id,email\n{ZOE},{EMAIL}")
    admin = with_password(campus, run("admin-link").stdout, EMAIL)
    for course in ("games", "other"):
        post(admin, campus.games.invitation(ZOE, course), form="join")
    zoe = campus.enter()
    assert [one.get("/platforms").status_code for one in (admin, zoe)] == [200, 403]
    run("roster", "edit", "games", ZOE, "--email", PROF)
    by_campus = campus.enter("prof")
    by_invitation = with_password(campus, campus.games.invitation(ZOE), PROF)
    for browser in (by_campus, by_invitation, sign_in(campus.games, ZOE)):
        assert (opened(browser), browser.get("/platforms").status_code) == ({"games"}, 403)
    assert opened(zoe) == {"other"}
    # Nor does a reset, which merges all of a login's passwords, take in its campus account.
    assert opened(with_password(campus, run("reset-link", EMAIL).stdout, "")) == {"other"}
    assert (opened(zoe), zoe.get("/platforms").status_code) == ({"other"}, 403)


@in_default_mode
def test_a_place_follows_the_person_and_not_an_address_that_is_given_to_another(campus):
    campus.enter()
    campus.provider.knows("zoe", "renamed@example.edu")
    campus.provider.knows("heir", EMAIL)
    assert "another campus account" in campus.refusal("heir")
    add_course("other", f"student_id,email\n77,{EMAIL}")
    heir, zoe = campus.enter("heir"), campus.enter()
    assert "another campus account" in words_of(heir.get("/courses/other"))
    assert (opened(heir), opened(zoe)) == ({"other"}, {"games"})
    campus.games.call("instructor", "POST", f"{COURSE}/campus-accounts/forget", 204, json={"person": ZOE})
    assert (opened(zoe), opened(campus.enter("heir"))) == (set(), {"games", "other"})
    with running_provider() as successor:
        campus.provider = successor
        campus.configure(**successor.register(campus.games.site.settings.base_url))
        successor.knows("new", EMAIL)
        assert (opened(heir), opened(campus.enter("new"))) == (set(), {"games", "other"})


@in_default_mode
def test_students_are_matched_by_id_where_it_is_theirs_and_staff_by_email(campus):
    campus.configure(oidc_claim="number", oidc_match="student_id")
    add_course("other", f"student_id,name,email\n{ZOE},Someone Else,else@example.edu\n7,,")
    campus.provider.knows("zoe", "alias@example.edu", number=ZOE, given_name="Zoe")
    browser = campus.enter()
    assert opened(browser) == {"games"}
    campus.provider.knows("short", number=int(ZOE))
    assert "has 12345 on its roster" in campus.refusal("short")
    campus.provider.knows("third", "third@example.edu", number=JOSE, name="Third Party")
    assert "under another name" in campus.refusal("third")
    run("staff", "add", "other", PROF, "--role", "ta")
    campus.provider.knows("prof", PROF, number=7)
    assert "two people who could both be you" in campus.refusal("prof")
    campus.provider.knows("prof", PROF)
    assert opened(campus.enter("prof")) == {"other"}
    run("roster", "correct-id", "games", ZOE, "999")
    assert not opened(browser)


@in_default_mode
def test_passwords_off_shuts_every_way_to_one_and_on_brings_them_back(campus):
    zoe = with_password(campus, campus.games.invitation(ZOE), EMAIL)
    links = campus.games.invitation(JOSE), run("reset-link", EMAIL).stdout, run("admin-link").stdout
    campus.configure(passwords="off")
    assert zoe.get("/courses/games").status_code == 401
    guest = sign_in(campus.games, JOSE)
    for path in ("/signin", "/reset", *(urlsplit(link.strip()).path for link in links)):
        assert 'type="password"' not in guest.get(path).text
        assert post(guest, "/account", path, login=EMAIL, password=PASSWORD).status_code == 403
    for command in (
        f"invitation create games {ZOE}",
        "invitation all games",
        "invitation email games",
        f"reset-link {EMAIL}",
    ):
        assert "no passwords" in run(*command.split(), status=1).stderr
    run("staff", "add", "games", PROF, "--role", "instructor")
    prof = campus.enter("prof")
    for path in ("/account", "/courses/games", "/courses/games/people", "/courses/games/people/1"):
        assert "password" not in words_of(prof.get(path))
    assert opened(guest) == opened(campus.enter()) == {"games"}
    campus.configure(passwords="on")
    assert post(campus.browser(), "/signin", login=EMAIL, password=PASSWORD).status_code == 303
    assert post(campus.browser(), "/signin", login=PROF, password="").status_code == 422


@in_default_mode
def test_an_invitation_that_was_waiting_when_passwords_went_off_is_not_sent(campus):
    with relay(campus.games) as inbox:
        assert campus.games.post("instructor", f"{COURSE}/invitations/email", 202, json={})["queued"] == 4
        configure(campus.games, passwords="off")
        campus.games.work()
    assert list(inbox) == []


@in_default_mode
def test_an_administrator_who_is_shut_out_gets_in_by_a_link_and_creates_a_course(campus):
    with_password(campus, run("admin-link").stdout, "root")
    campus.configure(passwords="off")
    with campus.games.site.write() as db:
        secret = accounts.setup_link(db, "", campus.games.site.settings).rpartition("/")[2]
    assert f"/signin/campus?setup={secret}" in campus.browser().get(f"/setup/{secret}").text
    assert secret not in campus.browser().get(f"/signin/campus?setup={secret}").location
    campus.enter("prof", setup=secret)
    assert "used or has expired" in campus.refusal(status=404, setup=secret)
    admin = campus.enter("prof")
    post(admin, "/new-course", title="Other", timezone="UTC")
    assert (admin.get("/platforms").status_code, opened(admin)) == (200, {"other"})
    own = post(admin, "/courses/other/people/5", form="details", email="a@example.edu", old_email=PROF)
    assert "That is you" in own.text
    assert "That is you" in post(admin, "/courses/other/people/5", form="campus").text
    assert (
        admin.get(post(admin, "/courses/other/term", form="copy", next_title="Next").location).status_code
        == 200
    )
    with campus.games.site.write() as db:
        assert accounts.setup_link(db, "", campus.games.site.settings) is None


@in_default_mode
def test_what_is_stored_is_exported_and_erased(campus, tmp_path):
    campus.enter()
    campus.provider.knows("zoe", "renamed@example.edu")
    browser, subject = campus.enter(), f"{campus.provider.url} zoe"

    def backed_up():
        run("backup", tmp_path / "all.zip")
        with ZipFile(tmp_path / "all.zip") as archive:
            return b"".join(map(archive.read, archive.namelist())).decode()

    run("roster", "export-student", "games", ZOE, "--out", tmp_path / "zoe.zip")
    with ZipFile(tmp_path / "zoe.zip") as archive:
        assert json.loads(archive.read("student.json"))["campus_account"][0]["campus_subject"] == subject
    assert subject in (before := backed_up()) and campus.provider.last[TOKEN]["access_token"] not in before
    run("roster", "erase-student", "games", ZOE, "--yes")
    after = backed_up()
    assert [word for word in (subject, EMAIL, "renamed@") if word in after] == []
    assert browser.get("/account").status_code == 401


@in_default_mode
def test_the_doctor_tries_the_provider(campus):
    def findings(status):
        printed = run("doctor", status=status).output
        assert campus.games.site.settings.oidc_client_secret not in printed
        return " ".join(printed.split())

    run("roster", "add", "games", "55")
    campus.games.work()
    campus.provider.rewrite[DISCOVERY] = lambda answer: (
        answer | {"code_challenge_methods_supported": ["plain"]}
    )
    said = findings(0)
    assert "http://127.0.0.1:8000/signin/campus/return" in said
    assert "does not list S256" in said and "1 on the rosters cannot use it" in said
    campus.configure(oidc_client_secret="a mistaken secret")
    assert "does not accept this site's client id and secret" in findings(1)
    campus.configure(oidc_issuer=f"{campus.provider.url}/")
    with pytest.raises(Refusal, match="even a final slash"):
        openid.check(campus.games.site.settings)
    campus.configure(oidc_issuer=campus.provider.url)
    campus.provider.rewrite[DISCOVERY] = lambda answer: answer | {"authorization_endpoint": "javascript:1"}
    with pytest.raises(Refusal, match="no https address as its authorization_endpoint"):
        openid.check(campus.games.site.settings)


WHOLE = {"oidc_issuer": "https://id.example.edu", "oidc_client_id": "games", "oidc_client_secret": "hush"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"passwords": "off"}, "PASSWORDS is off, so campus sign-in also needs GAMEGRADER_OIDC_ISSUER"),
        ({"oidc_claim": "upn"}, "OIDC_CLAIM is set, so"),
        (WHOLE | {"oidc_client_id": ""}, "also needs GAMEGRADER_OIDC_CLIENT_ID$"),
        (WHOLE | {"oidc_issuer": "http://localhost.example.edu"}, "https address"),
        (WHOLE | {"oidc_issuer": "https://id.example.edu/.well-known/openid-configuration"}, "without"),
        (WHOLE | {"oidc_match": "username"}, "name the claim that holds the username"),
        (WHOLE | {"oidc_match": "name"}, "OIDC_MATCH: Input should be"),
        (WHOLE | {"oidc_scopes": "openid,email"}, "include openid"),
    ],
)
def test_settings_that_are_half_given_are_refused_with_the_cause(given, cause, monkeypatch):
    for name, value in given.items():
        monkeypatch.setenv(f"GAMEGRADER_{name.upper()}", value)
    with pytest.raises(Refusal, match=cause) as refused:
        Settings.from_environment()
    assert "hush" not in str(refused.value)


@in_default_mode
def test_in_a_browser(campus, page):
    url = f"http://127.0.0.1:{(port := free_port())}"
    campus.configure(base_url=url, oidc_help="help@example.edu", **campus.provider.register(url))
    campus.provider.knows("stranger", "stranger@example.edu")
    # The provider's form asks another host for a style sheet.
    page.route("https://**", lambda route: route.abort())
    errors = watch(page)

    def sign_in_as(subject):
        page.get_by_role("textbox").fill(subject)
        click(page, "Authorize")

    with hosted(campus.games, port):
        page.goto(f"{url}/courses/games/practice")
        click(page, "Sign in")
        see(page, "Or use a password", "campus-sign-in")
        click(page, "Sign in with your campus account")
        sign_in_as("stranger")
        see(page, "Ask your instructor", "campus-refused")
        click(page, "Use another account")
        sign_in_as("zoe")
        page.wait_for_url(f"{url}/courses/games/practice")
        choose_from(page, "Your account", "Sign out")
        see(page, "not from your campus")
    assert errors == []
