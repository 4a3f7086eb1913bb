import io
import json
import sqlite3
import subprocess
from contextlib import closing
from zipfile import ZipFile

import pytest

from gamegrader.grader.maintenance import vacuum
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import (
    ANN,
    COURSE,
    ESSAY,
    JOSE,
    PDF,
    QUIZ,
    QUIZ_FILE,
    ROSTER,
    ZOE,
    exported,
    rows,
    run,
)
from tests.grader.mail.test_mail import inbox, restore_with  # noqa: F401

OLD_ID, EMAIL = ZOE, f"u{ZOE}@example.edu"
NEW_ID, WORDS = "7654321", "in my own words"
PLANTED = (
    *(OLD_ID, NEW_ID, EMAIL, "Zoë", r"Zo\u00eb", WORDS, "subject-of-zoe", "zoe.at.home", "zoe.before"),
    *("JVBERi0", "%PDF", "192.0.2.7", "practised answer", "mistyped row", "row without zeros"),
)


@pytest.fixture
def busy(platform, inbox):  # noqa: F811
    """A student who has left a trace wherever one can be left."""
    games = platform.games
    games.publish(QUIZ_FILE + ESSAY)
    platform.enrol("subject-of-zoe", number=ZOE)
    platform.sync()
    platform.pick()
    browser = games.app.test_client()
    for login in ("zoe.before", "zoe.at.home@example.org"):
        post(browser, games.invitation(ZOE), login=login, password="correct horse battery")
    (at_home := games.app.test_client()).environ_base["REMOTE_ADDR"] = "192.0.2.7"
    post(at_home, "/signin", login="zoe.at.home@example.org", password="a slip")
    practice = post(browser, "/courses/games/practice", problem="matrix.solve").location
    games.work()
    post(browser, practice, **{"answer.value": "practised answer"})
    inbox.to_recipient[EMAIL] = f"550 {EMAIL} is not known"
    post(platform.staff, "/courses/games/people/1", form="mail")
    games.post("ta", "/api/v1/assignment-checks?student=" + ZOE, data=QUIZ_FILE)
    games.post("ta", f"{QUIZ}/prints", json={"students": [ZOE]})
    post(platform.staff, "/courses/games/roster", file=(io.BytesIO(ROSTER.encode()), "roster.csv"))
    digest = games.post(ZOE, f"{COURSE}/uploads", data=PDF + WORDS.encode())["digest"]
    essay = {"answers": {"essay": WORDS}, "files": {"essay": [digest]}}
    games.post(ZOE, f"{QUIZ}/questions/why/submissions", json=essay, headers={"Idempotency-Key": "1"})
    for student in (ZOE, JOSE):
        games.answer("game", student, value="7/5", row=f"{WORDS}?" * (student == ZOE))
    item = games.post("ta", f"{QUIZ}/marking/next?hide_names=true", headers={"Idempotency-Key": "2"})["item"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"], "comment": "Well put, Zoë."})
    games.post(ZOE, f"{QUIZ}/appeals", json={"question": "why", "text": WORDS})
    games.post(
        "ta", f"{QUIZ}/batches", data=f"student_id,nim.nimsum,nim.outcome\n{ZOE},1,winning\n{ANN},1,winning"
    )
    refused = f"99,Zoë Example,mistyped row\n{ZOE.lstrip('0')},,row without zeros\n98,Al Lee,a stranger's row"
    games.post("ta", f"{QUIZ}/batches", data=f"student_id,name,nim.nimsum\n{refused}")
    games.work()
    games.adjust("extend", student=ZOE, attempts=1, reason="Zoë was ill")
    games.adjust("reissue", student=ZOE, question="binary")
    games.adjust("full-credit", question="binary")
    for student, answer in ((ZOE, "3/2"), (JOSE, "5/4")):
        games.adjust("also-accept", student=student, question="game", part="value", answer=answer)
    run("roster", "correct-id", "games", OLD_ID, NEW_ID)
    post(platform.staff, "/courses/games/export", format="csv", by="assignment")
    platform.wait()
    return games


def test_an_export_has_all_of_theirs_and_nothing_of_a_classmate(busy, tmp_path):
    run("roster", "export-student", "games", NEW_ID, "--out", file := tmp_path / "zoe.zip")
    with ZipFile(file) as archive:
        text, (_, upload) = archive.read("student.json").decode(), archive.namelist()
        assert archive.read(upload).startswith(PDF)
    assert json.loads(text)["person"]["name"] == "Zoë Example"
    assert all(
        words in text for words in (WORDS, "Well put", "was ill", "subject-of-zoe", "zoe.at.home", "7/5")
    )
    assert not any(words in text for words in (JOSE, ANN, "José", "scrypt"))
    assert (
        sign_in(busy, "prof@example.edu").get("/courses/games/people/1?export").mimetype == "application/zip"
    )


def traces(tmp_path, planted=PLANTED):
    """Each planted word with where it is: in a table of a backup, or in the raw files of SQLite."""
    run("backup", file := tmp_path / "backup.zip")
    with ZipFile(file) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    # Closing a file would drop this process's locks on it, so another process copies them.
    subprocess.run("cp home/gamegrader.sqlite3* .", shell=True, cwd=tmp_path, stderr=subprocess.DEVNULL)
    files |= {path.name: path.read_bytes() for path in tmp_path.glob("gamegrader.sqlite3*")}
    return {(name, word) for name, data in files.items() for word in planted if word.encode() in data}


def test_erasing_leaves_no_trace_and_moves_no_other_grade(busy, tmp_path):
    before, found = exported(), traces(tmp_path)
    # A backup encodes these two, so they show only in the files of SQLite.
    assert {word for _, word in found} >= set(PLANTED) - {"%PDF", "Zoë"} and len(dict(found)) >= 14
    run("roster", "erase-student", "games", NEW_ID, input="n\n", status=1)
    busy.send("game", JOSE, row="1 0")
    assert "work in progress" in run("roster", "erase-student", "games", NEW_ID, "--yes", status=1).stderr
    busy.work()
    run("roster", "erase-student", "games", NEW_ID, "--yes")
    assert traces(tmp_path) == set()
    assert traces(tmp_path, ["a stranger's row"]) and exported() == {
        student: before[student] for student in before if student != NEW_ID
    }
    busy.get(ZOE, "/api/v1/me", 401)
    busy.post("ta", f"{QUIZ}/marking/next?hide_names=true", 409, headers={"Idempotency-Key": "2"})
    assert busy.adjust("regrade")["movements"] == []
    for page in ("history?student=erased-1", "insight/results", "actions", "marking"):
        busy.get("ta", f"{QUIZ}/{page}")
    busy.get("ta", "/api/v1/batches/1")
    assert f"the instance of {JOSE}" in run("adjust", "list", "games", "quiz").stdout


def test_erasing_spares_a_classmate_who_now_has_their_old_id(games):
    run("roster", "correct-id", "games", ZOE, "555")
    run("roster", "correct-id", "games", JOSE, ZOE)
    run("roster", "erase-student", "games", "555", "--yes")
    events = [row["what"] for row in rows(run("course", "log", "games").stdout)]
    assert not any("555" in what for what in events)
    assert any(f"old {JOSE}" in what and f"new {ZOE}" in what for what in events)


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_erasing_reaches_what_was_deleted_long_ago_or_says_that_it_could_not(games, tmp_path, monkeypatch):
    monkeypatch.setattr(vacuum, "SQLITE_WAIT_SECONDS", 0.5)
    with closing(sqlite3.connect(tmp_path / "home/gamegrader.sqlite3", isolation_level=None)) as other:
        # The default, in most builds of SQLite.
        other.execute("PRAGMA secure_delete = OFF")
        other.execute("INSERT INTO blob VALUES ('old', ?)", [WORDS.encode() * 100_000])
        other.execute("DELETE FROM blob")
        other.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        other.execute("BEGIN").execute("SELECT * FROM member").fetchall()
        said = run("roster", "erase-student", "games", ZOE, "--yes", status=1).stderr
        assert "is erased" in said and "run `gamegrader vacuum`" in said
        assert ("gamegrader.sqlite3", WORDS) in traces(tmp_path)
        other.execute("COMMIT")
        run("vacuum")
        assert traces(tmp_path) == set()


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_erasing_empties_the_log_of_a_large_database_and_leaves_rewriting_for_a_quiet_time(games, tmp_path):
    home = tmp_path / "home"
    with closing(sqlite3.connect(home / "gamegrader.sqlite3", isolation_level=None)) as other:
        other.execute("INSERT INTO blob VALUES ('old', zeroblob(?))", [vacuum.LARGEST_QUICK_REWRITE])
        other.execute("DELETE FROM blob")
        assert "gamegrader vacuum" in run("roster", "erase-student", "games", ZOE, "--yes").stderr
        assert (home / "gamegrader.sqlite3-wal").stat().st_size == 0
        assert other.execute("PRAGMA freelist_count").fetchone()[0] > 1000
        run("vacuum")
        assert other.execute("PRAGMA freelist_count").fetchone()[0] == 0


def test_an_upgrade_erases_the_practice_answers_that_the_release_had_missed(mode, tmp_path):
    erased = {"id": 900, "student_id": "erased-900", "student_key": "erased-900", "account_id": None}
    practice = [
        {"kind": "practice", "subject": f"practice of member {number}", "payload": {"answers": words}}
        for number, words in ((900, "practised answer"), (1, "a classmate's"))
    ]
    restore_with(tmp_path, member=[erased], job=practice)
    run("vacuum", status=int(mode == "scaled"))
    assert {word for _, word in traces(tmp_path, ["practised answer", "a classmate's"])} == {"a classmate's"}
