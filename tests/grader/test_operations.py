"""What one door can do, the others can: invitations, a student's data, and appeals made in person."""

import io
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from aiosmtpd.controller import Controller

from gamegrader.grader.maintenance import vacuum
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import ANN, COURSE, JOSE, QUIZ, STUDENTS, ZOE, rows, run
from tests.grader.harness.mail_server import Inbox, configure
from tests.grader.harness.servers import free_port

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

PROF, PEOPLE = "prof@example.edu", "/courses/games/people"


@pytest.fixture
def prof(games):
    run("staff", "add", "games", PROF, "--role", "instructor")
    return sign_in(games, PROF)


def opens(games, link):
    return games.app.test_client().get(urlsplit(link.strip()).path).status_code == 200


def student_ids():
    return {row["student_id"] for row in rows(run("roster", "list", "games").stdout)}


def test_invitations_are_made_and_cancelled_by_command_and_by_the_api(games):
    by_command = run("invitation", "create", "games", ZOE).stdout
    request = {"json": {"person": JOSE}, "headers": {"Idempotency-Key": "k"}}
    by_api = games.post("instructor", f"{COURSE}/invitations", 201, **request)["url"]
    assert "only once" in games.post("instructor", f"{COURSE}/invitations", 409, **request)["detail"]
    assert (opens(games, by_command), opens(games, by_api)) == (True, True)
    games.call("instructor", "POST", f"{COURSE}/invitations/cancel", 204, json={"person": ZOE})
    assert (opens(games, by_command), opens(games, by_api)) == (False, True)
    run("invitation", "cancel", "games", JOSE)
    assert not opens(games, by_api)


def test_everyone_without_a_password_is_invited_in_one_table(games):
    by_api = games.call("instructor", "POST", f"{COURSE}/invitations/all").text
    for table in (rows(by_api), rows(run("invitation", "all", "games").stdout)):
        assert {row["student_id"] for row in table} == set(STUDENTS)
        assert all(opens(games, row["link"]) for row in table)


def test_invitations_are_emailed_by_command_and_by_the_api(games, monkeypatch):
    assert "GAMEGRADER_SMTP_URL" in run("invitation", "email", "games", status=1).stderr
    games.post("instructor", f"{COURSE}/invitations/email", 409, json={})
    server = Controller(inbox := Inbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    try:
        configure(games, smtp_url=(url := f"smtp://127.0.0.1:{server.port}"))
        queued = games.post("instructor", f"{COURSE}/invitations/email", 202, json={"person": ZOE})
        games.work()
        assert (queued, inbox.recipients) == ({"queued": 1}, [f"u{ZOE}@example.edu"])
        monkeypatch.setenv("GAMEGRADER_SMTP_URL", url)
        inbox.to_recipient[f"u{ANN}@example.edu"] = "550 No such user"
        said = run("invitation", "email", "games").stderr
    finally:
        server.stop()
    assert len(inbox) == 4 and said.count("Not sent") == 1 and f"Not sent to {ANN}" in said


def test_the_api_exports_a_student_and_erases_one_who_is_named_twice(games):
    exported = games.call("instructor", "GET", f"{COURSE}/student-data?person={ZOE}").data
    with ZipFile(io.BytesIO(exported)) as archive:
        assert any(ZOE.encode() in archive.read(name) for name in archive.namelist())
    for who, confirm, status in (("ta", ZOE, 403), ("instructor", JOSE, 422), ("instructor", None, 422)):
        games.post(who, f"{COURSE}/erasures", status, json={"person": ZOE, "confirm": confirm})
    assert student_ids() == set(STUDENTS)
    games.call("instructor", "POST", f"{COURSE}/erasures", 204, json={"person": ZOE, "confirm": ZOE})
    assert set(STUDENTS) - student_ids() == {ZOE}


def test_the_page_erases_a_student_who_is_named_twice(games, prof):
    run("roster", "withdraw", "games", ZOE)
    refused = post(prof, f"{PEOPLE}/erase", person=ZOE, confirm=JOSE)
    assert refused.status_code == 422 and "nobody was erased" in refused.text and ZOE in student_ids()
    assert post(prof, f"{PEOPLE}/erase", person=ZOE, confirm=ZOE).status_code == 303
    assert "The student is erased" in prof.get(PEOPLE).text and ZOE not in student_ids()


def test_erasing_over_http_warns_of_scraps_left_in_a_large_database(games, prof, monkeypatch):
    monkeypatch.setattr(vacuum, "LARGEST_QUICK_REWRITE", 0)
    erased = games.call("instructor", "POST", f"{COURSE}/erasures", 204, json={"person": ZOE, "confirm": ZOE})
    assert "gamegrader vacuum" in erased.headers["Gamegrader-Warnings"]
    post(prof, f"{PEOPLE}/erase", person=JOSE, confirm=JOSE)
    assert "gamegrader vacuum" in prof.get(PEOPLE).text


def test_a_persons_page_makes_a_sign_in_link(games, prof):
    page = post(prof, f"{PEOPLE}/1", form="signin").text
    link = page.partition('<pre id="link">')[2].partition("</pre>")[0]
    assert "/signin/" in link and opens(games, link)


def test_an_appeal_made_in_person_is_recorded_on_the_page_and_by_the_api(quiz, prof):
    appeal = {"question": "game", "part": "value", "text": "Look again."}
    quiz.post("instructor", f"{QUIZ}/appeals/in-person", 201, json=appeal | {"student": ZOE})
    page = "/courses/games/assignments/quiz/appeals/in-person"
    assert post(prof, page, student="nobody", **appeal).status_code == 404
    assert post(prof, page, student=JOSE, **appeal).status_code == 303
    listed = rows(run("appeal", "list", "games", "quiz").stdout)
    assert [(row["student_id"], row["text"]) for row in listed] == [
        (ZOE, "Look again."),
        (JOSE, "Look again."),
    ]
