import threading
from zipfile import ZipFile

import psycopg
import pytest
from sqlalchemy import select

from gamegrader.grader.db.database import Base
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.settings import Settings
from tests.grader.harness.browsing import sign_in
from tests.grader.harness.doors import (
    COURSE,
    ESSAY,
    JOSE,
    PDF,
    QUIZ,
    QUIZ_FILE,
    ZOE,
    exported,
    run,
    served_by,
)


def contents(site):
    with site.read() as db:
        return {
            t.name: db.execute(select(t).order_by(*t.primary_key)).all() for t in Base.metadata.sorted_tables
        }


@pytest.fixture
def elsewhere(monkeypatch, tmp_path):
    """Calling it names an empty installation on SQLite."""

    def move():
        monkeypatch.setenv("GAMEGRADER_HOME", str(tmp_path / "elsewhere"))
        monkeypatch.delenv("GAMEGRADER_DATABASE_URL", raising=False)

    return move


def test_a_backup_comes_back_whole_with_uploads_sessions_and_tokens(games, tmp_path, elsewhere):
    games.publish(QUIZ_FILE + ESSAY)
    digest = games.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"]
    games.answer("game", value="7/5", row="\0\ud800")
    games.adjust("extend", student=JOSE, attempts=1)
    games.send("game", JOSE, value="14/10")
    cookie, before = sign_in(games, ZOE).get_cookie("gamegrader").value, contents(games.site)
    run("backup", file := tmp_path / "backup.zip")
    assert file.stat().st_mode & 0o077 == 0
    assert "not empty" in run("restore", file, status=1).stderr and contents(games.site) == before

    elsewhere()
    run("course", "list")
    assert "1 course, 3 answers and 1 file" in run("restore", "-", input=file.read_bytes()).stderr
    with served_by(games, Site(Settings.from_environment())):
        assert contents(games.site) == before
        assert games.call(ZOE, "GET", f"{COURSE}/files/{digest}").data == PDF
        (browser := games.app.test_client()).set_cookie("gamegrader", cookie)
        assert "Zoë" in browser.get("/courses/games").text
        games.answer("nim", nimsum="1", outcome="winning")
        assert (exported()[ZOE], exported()[JOSE]) == ("6", "2")


@pytest.mark.parametrize("mode", ["default"], indirect=True)
@pytest.mark.slow
def test_a_course_moves_from_sqlite_to_postgresql(quiz, scaled_servers, tmp_path, monkeypatch):
    quiz.answer("game", value="7/5")
    quiz.token(JOSE)
    before = contents(quiz.site)
    run("backup", file := tmp_path / "backup.zip")
    with psycopg.connect(f"{scaled_servers[0]}/postgres", autocommit=True) as connection:
        connection.execute("CREATE DATABASE moved")
    monkeypatch.setenv("GAMEGRADER_DATABASE_URL", f"{scaled_servers[0]}/moved")
    run("restore", file)
    with served_by(quiz, Site(Settings.from_environment())):
        assert quiz.site.reader.dialect.name == "postgresql" and contents(quiz.site) == before
        assert quiz.send("game", JOSE, value="7/5")["id"] == 2


def test_a_backup_made_while_answers_arrive_is_of_one_moment(quiz, tmp_path):
    token, ended = quiz.token(ZOE), threading.Event()

    def submit():
        for number in range(100):
            answers, headers = (
                {"answers": {"value": f"{number}", "row": "?"}},
                {"Authorization": f"Bearer {token}"},
            )
            quiz.app.test_client().post(f"{QUIZ}/questions/game/submissions", json=answers, headers=headers)
            if ended.is_set():
                return

    (student := threading.Thread(target=submit)).start()
    for number in range(3):
        run("backup", file := tmp_path / f"{number}.zip")
        with ZipFile(file) as archive:
            counts = [archive.read(f"{name}.jsonl").count(b"\n") for name in ("submission", "answer", "mark")]
        assert counts == [counts[0], 2 * counts[0], counts[0]]
    ended.set()
    student.join()
    assert counts[0]


def test_a_damaged_or_newer_backup_changes_nothing(quiz, tmp_path, elsewhere):
    run("backup", whole := tmp_path / "whole.zip")
    elsewhere()

    def rewritten(name, change):
        with ZipFile(whole) as archive, ZipFile(path := tmp_path / "changed.zip", "w") as copy:
            for member in archive.namelist():
                copy.writestr(member, (change if member == name else bytes)(archive.read(member)))
        return path.read_bytes()

    for data, words in (
        (whole.read_bytes()[:-100], "not a whole"),
        (b"student_id\n1", "not a whole"),
        (rewritten("instance.jsonl", lambda data: data.partition(b"\n")[2]), "rows of instance are missing"),
        (rewritten("member.jsonl", lambda data: data.replace(b'"id": 1,', b'"id": 9,')), "not a whole"),
        (rewritten("manifest.json", lambda data: data.replace(b'"schema": "0', b'"schema": "9')), "newer"),
    ):
        assert words in run("restore", "-", input=data, status=1).stderr
        assert "games" not in run("course", "list").stdout
    run("restore", whole)
    assert list(exported()) and "games" in run("course", "list").stdout


def test_a_backup_to_a_link_goes_where_the_link_leads(quiz, tmp_path):
    """As /dev/stdout is one, to the file that the shell has opened."""
    with (file := tmp_path / "games.zip").open("wb"):
        (link := tmp_path / "stdout").symlink_to(file)
        run("backup", link)
    with ZipFile(file) as archive:
        assert link.is_symlink() and "manifest.json" in archive.namelist()
