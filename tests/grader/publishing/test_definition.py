"""One definition: corrections, reissues and copies reach every reader, and no stale copy undoes them."""

import json
import tomllib
from datetime import datetime
from urllib.parse import urlsplit

import pytest
from sqlalchemy import select, update

from gamegrader.grader.assignments.generation import fingerprint
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment, Instance, Question
from gamegrader.grader.publishing import service
from gamegrader.grader.support.errors import Conflict
from tests.grader.builder.scripts import Tab
from tests.grader.harness.browsing import sign_in
from tests.grader.harness.doors import CHOICE, COURSE, ESSAY, JOSE, QUIZ, QUIZ_FILE, ZOE, exported, run
from tests.grader.harness.stored_course import STORED

FILE = "# Kept from year to year.\n" + QUIZ_FILE + CHOICE + ESSAY
HEAD = 'slug = "quiz"\ntitle = "A quiz"\n'
NIM = '[[question]]\nid = "nim"\nproblem = "nim.winning-moves"\npoints = 1\n'
SHARER = '[[question]]\nid = "same"\nproblem = "nim.winning-moves"\npoints = 1\nsame_instance_as = "nim"\n'
on_sqlite = pytest.mark.parametrize("mode", ["default"], indirect=True)


def download(course="games"):
    return run("assignment", "download", course, "quiz").stdout


def publish(text, *options, course="games", status=0):
    return run("assignment", "publish", course, "-", *options, input=text, status=status).stderr


def question(text, name):
    return next(one for one in tomllib.loads(text)["question"] if one["id"] == name)


@pytest.fixture
def corrected(games):
    games.publish(FILE)
    games.answer("mc", answer=games.letter(ZOE, "mc", "First"))
    games.adjust("correct-key", question="mc", key={"answer": "A"})
    games.adjust("rubric-item", question="why", item="draw", points=1.5)
    games.adjust("reissue", question="nim", file=FILE.replace("[45, 43, 7]", "[5, 6, 9]"))
    return games


def test_the_download_has_every_correction_and_publishing_it_changes_nothing(corrected):
    text = download()
    assert text == corrected.call("ta", "GET", f"{QUIZ}/file").text and "# Kept from year to year." in text
    assert question(text, "mc")["instance"]["answer"] == ["A"]
    assert question(text, "nim")["instance"] == {"piles": [5, 6, 9]}
    assert [item["points"] for item in question(text, "why")["rubric"]] == [3, 1.5, -1]
    assert "do not differ" in publish(text)
    assert exported()[ZOE] == "2"


def test_corrections_can_be_undone_after_the_download_is_published(corrected):
    publish(download().replace("A quiz", "The quiz"))
    for action in (1, 2, 3):
        corrected.adjust("undo", action=action)
    text = download()
    assert question(text, "mc")["instance"]["answer"] == ["B"] and exported()[ZOE] == "0"
    for name in ("nim", "why"):
        assert question(text, name) == question(FILE, name)


def test_an_old_file_is_refused_with_the_difference(corrected):
    refused = corrected.post("instructor", f"{COURSE}/assignments", 409, data=FILE.replace("A quiz", "Quiz"))
    assert refused["differences"] == [
        "title: A quiz → Quiz",
        "nim.instance.piles: [5, 6, 9] → [45, 43, 7]",
        "mc.instance.answer: [A] → [B]",
        "why.essay.rubric.draw.points: 1.5 → 2",
    ]
    insisted = publish(f'based_on = "{refused["revision"]}"\n{FILE}', status=1)
    assert all(cause in insisted for cause in ("adjust correct-key", "adjust rubric-item"))


def test_the_first_edit_of_a_copied_term_keeps_its_dates_and_corrections(corrected):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    run("course", "copy", "games", "next", "--shift-days", "182")
    assert "due: Wed 02 Aug 2130" in publish(FILE, course="next", status=1)
    address = urlsplit(run("signin-link", "next", "prof@example.edu").stdout.strip()).path
    browser = sign_in(corrected, None, address)
    tab = Tab.started(browser, "/courses/next/gallery", edit="quiz")
    tab.document["title"] = "Next year"
    assert tab.publish(corrected) == [("Title", "A quiz", "Next year")]
    text = download("next")
    assert (tomllib.loads(text)["title"], tomllib.loads(text)["due"].month) == ("Next year", 8)
    assert question(text, "mc")["instance"]["answer"] == ["A"]
    assert question(text, "nim")["instance"] == {"piles": [5, 6, 9]}
    # The stored file is now up to date, and last year's is still known for what it is.
    assert "mc.instance.answer: [A] → [B]" in publish(FILE, course="next", status=1)


@on_sqlite
def test_a_copied_date_that_the_clocks_show_twice_is_written_with_its_offset(games):
    games.publish(HEAD + "due = 2030-10-27T01:30:00\n" + NIM)
    run("course", "copy", "games", "next", "--shift-days", "7")
    assert tomllib.loads(download("next"))["due"] == datetime.fromisoformat("2030-11-03T01:30:00-07:00")
    assert "do not differ" in publish(download("next"), course="next")


LINES = """[[question]]
id = "q"
problem = "general.order-lines"
points = 2
explain = 2
[question.instance] # A table of its own.
use_all = false
text = "Order them."
lines = ["a", "b", "c", "d"]
"""
VERSIONS = """[[question]]
id = "q"
problem = "general.short"
points = 2
[[question.versions]]
text = "One?"
answer = "one"
[[question.versions]]
text = "Two?"
answer = "two"
"""
ONE_VERSION = VERSIONS[: VERSIONS.rindex("[[")]
GENERATED = NIM.replace('"nim"', '"q"')


@on_sqlite
@pytest.mark.parametrize(
    ("written", "action", "fields"),
    [
        (LINES, "correct-key", {"key": {"distractors": "D", "needs": {"C": "A"}}}),
        (LINES, "rubric-item", {"item": "gap", "text": r"No $\frac12$", "points": -0.25}),
        (VERSIONS, "correct-key", {"version": 1, "key": {"answer": "deux", "explanation": "It's\n$\\nu$"}}),
        (VERSIONS, "reissue", {"file": HEAD + ONE_VERSION}),
        (ONE_VERSION, "reissue", {"file": HEAD + VERSIONS}),
        (GENERATED, "reissue", {"file": HEAD + GENERATED + "options = { piles = 5 }"}),
        (GENERATED, "reissue", {"file": HEAD + GENERATED + "instance = { piles = [1, 2] }"}),
        (GENERATED + "instance = { piles = [1, 2] }\n", "reissue", {"file": HEAD + GENERATED}),
        (
            GENERATED + "difficulty = [1, 99]\n",
            "reissue",
            {"file": HEAD + GENERATED + "difficulty = [2, 98]"},
        ),
    ],
    ids=lambda value: value if value in ("correct-key", "rubric-item", "reissue") else "",
)
def test_every_way_of_writing_a_question_takes_its_corrections(games, written, action, fields):
    games.publish((HEAD + written + NIM).replace("\n", "\r\n"))
    before = question(download(), "q")
    assert games.adjust(action, question="q", **fields)["action"]
    assert question(download(), "q") != before
    assert "do not differ" in publish(download())


def test_a_download_is_refused_once_a_colleague_has_published(quiz):
    mine, theirs = download(), download()
    assert quiz.publish(theirs.replace("attempts = 2", "attempts = 4"))["status"] == "done"
    assert "attempts: 4 → 5" in publish(mine.replace("attempts = 2", "attempts = 5"), status=1)
    # Whoever published a download may go on editing it.
    assert quiz.publish(theirs.replace("attempts = 2", "attempts = 6"))["result"]["changes"] == [
        "attempts: 4 → 6"
    ]
    assert "attempts: 6 → 2" in publish(QUIZ_FILE, status=1)


@on_sqlite
def test_the_owner_of_a_file_may_change_a_value_and_change_it_back(quiz):
    publish(QUIZ_FILE.replace("attempts = 2", "attempts = 3"))
    assert "attempts: 3 → 2" in publish(QUIZ_FILE)


def test_what_is_published_is_what_was_previewed(quiz):
    edited = QUIZ_FILE.replace("attempts = 2", f'attempts = 2\nintro = "{"Long words. " * 20}The end."')
    preview = publish(edited, "--dry-run")
    assert "Long words. The end." in preview
    quiz.publish(QUIZ_FILE.replace("points = 6", "points = 6.0001"))
    revision = preview.split()[-1]
    assert "game.points: 6.0001 → 6" in publish(edited, "--based-on", revision, status=1)
    quiz.post("instructor", f"{COURSE}/assignments?based_on={revision}", 409, data=edited)
    publish(edited, "--based-on", publish(edited, "--dry-run").split()[-1])


def positions(games, student):
    return [one["instance"] for one in games.get(student, QUIZ)["questions"]]


def test_a_reissue_during_a_republish_cannot_part_a_shared_position(games):
    games.publish(HEAD + NIM)
    with games.site.read() as db:
        course = courses.find(db, "games")
        file = service.read_for(db, course, (HEAD + NIM + SHARER).encode())
    prepared = service.prepare(games.site, course, file, lambda *_: None)
    games.adjust("reissue", question="nim", student=ZOE)
    with pytest.raises(Conflict), games.site.write() as db:
        service.commit(db, prepared, "someone")
    games.publish(HEAD + NIM + SHARER)
    reissued = positions(games, ZOE)
    games.adjust("undo", action=1)
    first = positions(games, ZOE)
    assert first[0] == first[1] != reissued[0] == reissued[1]


@on_sqlite
def test_a_question_that_is_put_back_shares_the_position_that_was_reissued_meanwhile(games):
    games.publish(HEAD + NIM + SHARER)
    games.publish(HEAD + NIM)
    games.adjust("reissue", question="nim")
    games.publish(HEAD + NIM + SHARER)
    first, second = positions(games, ZOE)
    assert first == second


@on_sqlite
def test_the_reports_use_the_corrected_key(games):
    versions = VERSIONS.replace('"two"', '"one"')
    games.publish(HEAD + "[secret_number]\ndigits = [7]\n" + versions)
    games.adjust("correct-key", question="q", version=1, key={"answer": "two"})
    games.answer("q", JOSE, answer="two")
    (match,) = games.get("ta", f"{QUIZ}/insight/sharing")["matches"]
    assert (match["student"], match["answers"][0]["answer"]) == (JOSE, "two")
    assert games.get("ta", f"{QUIZ}/insight/fairness")["questions"][0]["answers"]["answer"]["distinct"] == 2


@on_sqlite
def test_the_definition_opens_when_a_file_that_it_included_has_been_replaced(games, tmp_path):
    (words := tmp_path / "words.txt").write_text("Why does it hold?")
    run("file", "add", "games", words)
    games.publish(HEAD + ESSAY.replace('"Why?"', '{ file = "words.txt" }'))
    assert question(download(), "why")["instance"]["text"] == {"file": "words.txt"}
    words.write_text("```hex\nsize = 999\n```")
    run("file", "add", "games", words)
    assert question(download(), "why")["instance"]["text"] == "Why does it hold?"
    assert "do not differ" in publish(download())
    with games.site.read() as db:
        assert "words.txt" not in db.scalars(select(Assignment.source)).one()


@on_sqlite
def test_undoing_a_reissue_keeps_a_late_students_shared_position(games):
    first, second = (NIM + f"options = {{ piles = {piles} }}\n" for piles in (3, 5))
    games.publish(HEAD + first)
    games.adjust("reissue", question="nim", file=HEAD + second)
    games.publish(HEAD + second + SHARER)
    run("roster", "import", "games", "-", input="student_id\nlate")
    games.adjust("undo", action=1)
    games.work()
    for student in (ZOE, "late"):
        own, shared = positions(games, student)
        assert own == shared and len(own["piles"]) == 3


@on_sqlite
def test_corrections_reach_a_late_student_after_the_type_has_gained_a_field(games):
    games.publish(HEAD + ONE_VERSION)
    with games.site.write() as db:
        # As it was stored before general.short had `range`.
        stored = db.scalars(select(Question)).one()
        stored.versions = [{name: value for name, value in stored.versions[0].items() if name != "range"}]
        old = fingerprint(stored.problem, stored.versions[0])
        db.execute(update(Instance).values(data=stored.versions[0], fingerprint=old, content=old))
        db.execute(update(Assignment).values(revision="older"))
    games.adjust("correct-key", question="q", key={"answer": "un"})
    publish(download().replace("One?", "One, in French?"))
    run("roster", "import", "games", "-", input="student_id\nlate")
    for student in (ZOE, "late"):
        games.answer("q", student, answer="un")
        assert exported()[student] == "2"
        assert "in French" in games.get(student, QUIZ)["questions"][0]["statement"]["text"]


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("backup", sorted(STORED.glob("*.zip")), ids=lambda path: path.stem)
def test_what_a_release_stored_is_downloaded_and_copied_as_it_stands(mode, backup):
    run("restore", backup)
    run("course", "copy", "games", "next", "--shift-days", "0")
    for slug in json.loads(backup.with_suffix(".json").read_text("utf-8"))["files"]:
        text, copied = (run("assignment", "download", course, slug).stdout for course in ("games", "next"))
        assert "do not differ" in publish(text, "--dry-run")
        assert tomllib.loads(copied) | {"based_on": ""} == tomllib.loads(text) | {"based_on": ""}
