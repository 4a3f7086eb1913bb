"""Invitations and resets, sent to a real SMTP server."""

import json
import ssl
from contextlib import closing
from datetime import UTC, datetime
from html import unescape
from zipfile import ZipFile

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from gamegrader.grader.db.site import Site
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker import sweeper
from tests.grader.db.test_compatibility import Restored
from tests.grader.harness.browsing import choose_from, click, enter, hosted, post, see, sign_in, watch
from tests.grader.harness.doors import ANN, JOSE, SOREN, STUDENTS, ZOE, rows, run
from tests.grader.harness.mail_server import configure, relay
from tests.grader.harness.servers import free_port
from tests.paths import ROOT

PROF, PASSWORD, PEOPLE = "prof@example.edu", "correct horse battery", "/courses/games/people"
CLASS = sorted([PROF, *(f"u{student}@example.edu" for student in STUDENTS)])
ZOES = f"u{ZOE}@example.edu"

default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def inbox(games):
    with relay(games) as received:
        yield received


@pytest.fixture
def prof(clock, games):
    clock("2030-01-10 09:00")
    run("staff", "add", "games", PROF, "--role", "instructor")
    return sign_in(games, PROF)


def email_class(games, prof):
    """Returns the address of the page that reports on it."""
    report = post(prof, PEOPLE, "/courses/games/invitations", form="mail").location
    games.work()
    return report


def wait_until(games, clock, time):
    clock(time)
    sweeper.sweep(games.site)
    games.work()


def text_of(response):
    return unescape(response.text)


def works(games, link):
    return games.app.test_client().get(link).status_code == 200


def test_invitations_and_resets_go_by_email(games, prof, inbox):
    run("roster", "import", "games", "-", input="student_id\nnomail")
    report = text_of(prof.get(email_class(games, prof)))
    assert inbox.recipients == CLASS and "5 sent, 0 waiting and 1 not sent" in report
    assert "nomail" in report and "there is no address" in report
    post(browser := games.app.test_client(), inbox.links(ZOES)[0], login=ZOES, password=PASSWORD)
    replies = [post(games.app.test_client(), "/reset", login=login) for login in (ZOES, "nobody@example.edu")]
    games.work()
    assert [reply.status_code for reply in replies] == [303, 303] and len(inbox) == 6
    post(games.app.test_client(), reset := inbox.links(ZOES)[1], password="a brand new one")
    assert [browser.get("/account").status_code, browser.get(reset).status_code] == [401, 404]
    assert post(browser, "/signin", login=ZOES, password="a brand new one").status_code == 303


@default_mode
@pytest.mark.parametrize(
    "odd",
    ["jo@[example.edu", "jo:ann@example.edu", "jo(x)@example.edu", "=?utf-8?q?=0A?=@example.edu", "jo@."],
)
def test_an_odd_address_stops_nobody_else_and_reaches_no_stranger(games, prof, inbox, odd):
    run("roster", "import", "games", "-", input=f"student_id,email\n{ZOE},{odd}")
    report = text_of(prof.get(email_class(games, prof)))
    assert inbox.recipients == [address for address in CLASS if address != ZOES]
    assert f"“{odd}” is not an address" in report and "Email not sent" in prof.get(PEOPLE).text


@default_mode
@pytest.mark.parametrize("takes_unicode", [True, False])
def test_an_address_beyond_ascii_goes_if_the_server_takes_it(games, prof, takes_unicode):
    run("roster", "import", "games", "-", input=f"student_id,email\n{ZOE},zoë@example.edu")
    with relay(games, enable_SMTPUTF8=takes_unicode) as inbox:
        report = prof.get(email_class(games, prof)).text
    assert len(inbox) == 4 + takes_unicode and ("only addresses in ASCII" in report) != takes_unicode


def test_a_large_class_gets_past_a_limit_on_each_connection(games, prof, inbox):
    more = "".join(f"\n{number},s{number}@example.edu" for number in range(100, 155))
    run("roster", "import", "games", "-", input=f"student_id,email{more}")
    inbox.most_a_connection, inbox.to_quit = 2, "421 Closing"
    assert "60 sent, 0 waiting" in prof.get(email_class(games, prof)).text
    assert len(inbox) == len(set(inbox.recipients)) == 60


def test_a_server_that_wants_a_rest_gets_one_and_then_the_rest_of_the_class(games, prof, inbox, clock):
    inbox.most = 1
    report = email_class(games, prof)
    assert "1 sent, 4 waiting" in prof.get(report).text and "421 4.7.0 Too many" in prof.get(report).text
    wait_until(games, clock, "2030-01-10 09:00:30")
    assert len(inbox.asked) == 3
    inbox.most = 100
    wait_until(games, clock, "2030-01-10 09:01")
    assert inbox.recipients == CLASS and "5 sent, 0 waiting" in prof.get(report).text
    assert all(works(games, *inbox.links(address)) for address in CLASS)
    assert sum("invited" in row["what"] for row in rows(run("course", "log", "games").stdout)) == 5


def test_each_recipient_has_their_own_result_and_retry(games, prof, inbox, clock):
    replies = {ZOE: "421 Not now", JOSE: "550 No such <b>user", ANN: "452 Mailbox full"}
    inbox.to_recipient = {f"u{student}@example.edu": reply for student, reply in replies.items()}
    report = email_class(games, prof)
    assert inbox.recipients == [PROF, f"u{SOREN}@example.edu"]
    assert all(words in text_of(prof.get(report)) for words in ("2 waiting and 1 not", *replies.values()))
    assert "550 No such &lt;b&gt;user" in prof.get(f"{PEOPLE}/2").text
    del inbox.to_recipient[ZOES]
    wait_until(games, clock, "2030-01-10 09:01")
    wait_until(games, clock, "2030-01-11 09:01")
    assert "3 sent, 0 waiting and 2 not sent" in prof.get(report).text
    inbox.to_recipient.clear()
    post(prof, report), post(prof, PEOPLE, report)
    games.work()
    assert inbox.recipients == CLASS


def test_a_reset_outlasts_a_server_that_is_down(games, prof, clock):
    post(games.app.test_client(), games.invitation(ZOE), login=ZOES, password=PASSWORD)
    configure(games, smtp_url=f"smtp://127.0.0.1:{(port := free_port())}")
    post(games.app.test_client(), "/reset", login=ZOES)
    games.work()
    assert "Password reset waiting" in prof.get(f"{PEOPLE}/1").text
    with relay(games, port=port) as inbox:
        wait_until(games, clock, "2030-01-10 09:01")
    assert works(games, *inbox.links(ZOES))


def test_no_invitation_ends_another_until_one_is_used(games, prof, inbox, clock):
    def download():
        listed = rows(post(prof, PEOPLE, "/courses/games/invitations").text)
        return {row["student_id"]: row["link"].removeprefix(games.site.settings.base_url) for row in listed}

    run("roster", "import", "games", "-", input="student_id\nnomail")
    first = download()
    email_class(games, prof), email_class(games, prof)
    hers = [first[ZOE], download()[ZOE], *inbox.links(ZOES)]
    assert len(hers) == 4 and all(works(games, link) for link in (*first.values(), *hers))
    inbox.to_recipient[ZOES] = "450 Later"
    email_class(games, prof)
    post(games.app.test_client(), hers[2], login="zoe", password=PASSWORD)
    inbox.to_recipient.clear()
    wait_until(games, clock, "2030-01-10 10:00")
    assert not any(works(games, link) for link in (*hers, *inbox.links(ZOES)))
    post(prof, f"{PEOPLE}/2", form="cancel")
    assert [works(games, first[student]) for student in (JOSE, ANN)] == [False, True]


def test_an_invitation_to_a_corrected_address_ends_those_that_went_to_the_wrong_one(games, prof, inbox):
    downloaded = games.invitation(ZOE)
    email_class(games, prof)
    run("roster", "import", "games", "-", input=f"student_id,email\n{ZOE},zoe@example.edu")
    post(prof, f"{PEOPLE}/1", form="mail")
    games.work()
    links = downloaded, *inbox.links(ZOES), *inbox.links("zoe@example.edu")
    assert [works(games, link) for link in links] == [True, False, True]


def test_a_link_to_hand_over_ends_those_that_went_to_a_wrong_address(games, prof, inbox):
    email_class(games, prof)
    run("roster", "import", "games", "-", input=f"student_id,email\n{ZOE},zoe@example.edu")
    assert works(games, games.invitation(ZOE)) and not works(games, *inbox.links(ZOES))


def self_signed(path):
    """Writes a certificate for some other host name, and gives a server's context for it."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=relay")
    dates = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, hashes.SHA256())
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    path.write_bytes(
        key.private_bytes(pem, form, serialization.NoEncryption()) + certificate.public_bytes(pem)
    )
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(path)
    return context


@default_mode
@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_a_self_signed_relay_is_used_only_once_its_certificate_is_named(
    games, prof, tmp_path, monkeypatch, scheme, option
):
    own, other, logins = tmp_path / "own.pem", tmp_path / "other.pem", []
    self_signed(other)
    (junk := tmp_path / "junk.pem").write_bytes(b"\xff not one")
    options = {option: self_signed(own), "auth_require_tls": False}
    options["authenticator"] = lambda *given: logins.append(given[-1].password) or AuthResult(success=True)
    with relay(games, f"{scheme}://me:secret@127.0.0.1", **options) as inbox:
        monkeypatch.setenv("GAMEGRADER_SMTP_URL", games.site.settings.smtp_url)
        for path, words in (
            ("", "not trusted"),
            (other, "is not the one in GAMEGRADER_SMTP_CERTIFICATE"),
            (tmp_path / "absent.pem", "No such file"),
            (junk, "no PEM certificate"),
            (own, "5 sent"),
        ):
            assert (inbox, logins) == ([], [])
            monkeypatch.setenv("GAMEGRADER_SMTP_CERTIFICATE", str(path))
            games.site.settings = Settings.from_environment()
            assert words in prof.get(email_class(games, prof)).text
    assert inbox.recipients == CLASS and set(logins) == {b"secret"}


@default_mode
def test_a_named_certificate_forbids_plain_text(games, prof, inbox, tmp_path):
    self_signed(path := tmp_path / "own.pem")
    configure(games, smtp_certificate=path)
    assert "STARTTLS" in prof.get(email_class(games, prof)).text and not inbox.asked


def restore_with(tmp_path, **added):
    """Restores a course that the release stored, with more rows: copies of the last, changed."""
    stored = ROOT / "tests/data/stored/schema-0005-types-45.zip"
    with ZipFile(stored) as old, ZipFile(backup := tmp_path / "backup.zip", "w") as new:
        files = {name: old.read(name).decode() for name in old.namelist()}
        manifest = json.loads(files["manifest.json"])
        for table, more in added.items():
            last = json.loads(files[f"{table}.jsonl"].splitlines()[-1])
            for number, row in enumerate(more, 901):
                files[f"{table}.jsonl"] += json.dumps(last | {"id": number} | row) + "\n"
            manifest["rows"][table] += len(more)
        for name, text in (files | {"manifest.json": json.dumps(manifest)}).items():
            new.writestr(name, text)
    run("restore", backup)


def test_mail_jobs_of_the_release_are_finished_or_reported_truly(mode, clock, tmp_path):
    invite = {"kind": "invite", "payload": {"actor": "prof", "members": [1, 2]}}
    jobs = [
        invite | {"status": "failed", "result": {"error": "the mail server failed"}},
        invite | {"status": "done", "result": {"sent": 1, "unsent": [JOSE]}},
        invite | {"status": "running"},
        {"kind": "reset", "payload": {"account": 1}, "status": "queued"},
    ]
    restore_with(tmp_path, job=jobs)
    with closing(Site(Settings.from_environment())) as site, relay(games := Restored(site, {})) as inbox:
        wait_until(games, clock, "2131-01-01")
        assert inbox.recipients == sorted([PROF, ZOES, f"u{JOSE}@example.edu"])
        failed, done = (sign_in(games, PROF).get(f"/courses/games/jobs/{job}").text for job in (901, 902))
    assert "may have been sent" in failed and "Nothing was changed" not in failed
    assert f"No email could go to {JOSE}" in done


@default_mode
def test_staff_follow_the_emails_in_a_browser(games, inbox, page):
    run("staff", "add", "games", PROF, "--role", "instructor")
    inbox.to_recipient = {ZOES: "550 5.1.1 No such user", PROF: "452 4.2.2 Mailbox full"}
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, PROF)
        page.goto(url + PEOPLE)
        choose_from(page, "Invite", "Email invitations")
        see(page, "Try these again now", "emails")
        see(page, "3 sent, 1 waiting and 1 not sent")
        click(page, "Zoë Example")
        see(page, "Invitation not sent", "person-not-emailed")
        inbox.to_recipient.clear()
        click(page, "Email it")
        see(page, "Invitation sent")
        page.goto(url + PEOPLE)
        see(page, "Email waiting", "people-emailed")
        choose_from(page, "Invite", "What became of the emails")
        click(page, "Try these again now")
        see(page, "5 sent, 0 waiting")
    assert (inbox.recipients, errors) == (CLASS, [])
