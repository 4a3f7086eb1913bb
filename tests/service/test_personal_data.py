import json
from zipfile import ZipFile

import pytest

from .browsing import post, sign_in
from .doors import ANN, COURSE, ESSAY, JOSE, PDF, QUIZ, QUIZ_FILE, ZOE, exported, rows, run

OLD_ID, EMAIL = ZOE, f"u{ZOE}@example.edu"
NEW_ID, WORDS = "7654321", "in my own words"


@pytest.fixture
def busy(platform):
    """A student who has left a trace wherever one can be left."""
    games = platform.games
    games.publish(QUIZ_FILE + ESSAY)
    platform.enrol("subject-of-zoe", number=ZOE)
    platform.sync()
    platform.pick()
    browser = games.app.test_client()
    post(browser, games.invitation(ZOE), login="zoe.at.home@example.org", password="correct horse battery")
    post(browser, "/courses/games/practice", problem="matrix.solve")
    digest = games.post(ZOE, f"{COURSE}/uploads", data=PDF + WORDS.encode())["digest"]
    essay = {"answers": {"essay": WORDS}, "files": {"essay": [digest]}}
    games.post(ZOE, f"{QUIZ}/questions/why/submissions", json=essay, headers={"Idempotency-Key": "1"})
    for student in (ZOE, JOSE):
        games.answer("game", student, value="7/5", row=f"{WORDS}?" * (student == ZOE))
    item = games.post("ta", f"{QUIZ}/marking/next")["item"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"], "comment": "Well put, Zoë."})
    games.post(ZOE, f"{QUIZ}/appeals", json={"question": "why", "text": WORDS})
    games.post(
        "ta", f"{QUIZ}/batches", data=f"student_id,nim.nimsum,nim.outcome\n{ZOE},1,winning\n{ANN},1,winning"
    )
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


def test_erasing_leaves_no_trace_and_moves_no_other_grade(busy, tmp_path):
    def traces():
        run("backup", file := tmp_path / "backup.zip")
        with ZipFile(file) as archive:
            tables = {name: archive.read(name).decode() for name in archive.namelist()}
        marks = OLD_ID, NEW_ID, EMAIL, r"Zo\u00eb", WORDS, "subject-of-zoe", "zoe.at.home", "JVBERi0"
        return {name for name, text in tables.items() if any(mark in text for mark in marks)}

    before = exported()
    assert len(traces()) >= 12
    run("roster", "erase-student", "games", NEW_ID, input="n\n", status=1)
    busy.send("game", JOSE, row="1 0")
    assert "work in progress" in run("roster", "erase-student", "games", NEW_ID, "--yes", status=1).stderr
    busy.work()
    run("roster", "erase-student", "games", NEW_ID, "--yes")
    assert traces() == set() and exported() == {
        student: before[student] for student in before if student != NEW_ID
    }
    busy.get(ZOE, "/api/v1/me", 401)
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
