import pytest

from gamegrader.grader.rosters import roster_file
from gamegrader.grader.support.errors import BadFile
from tests.grader.harness.doors import COURSE, JOSE, QUIZ, ROSTER, STUDENTS, ZOE, exported, rows, run
from tests.paths import ROOT

HEADER = "student_id,name,email\n"


def import_roster(text, *flags, status=0):
    return run("roster", "import", "games", "-", *flags, input=text, status=status).stderr


def enrolled():
    return rows(run("grades", "export", "games").stdout)


@pytest.mark.parametrize("file", sorted((ROOT / "tests/data/rosters").iterdir()), ids=lambda file: file.name)
def test_each_platform_gives_the_same_class(file):
    expected = [(row["student_id"], row["name"]) for row in rows(ROSTER)]
    assert [student[:2] for student in roster_file.read(file.read_bytes()).students.values()] == expected


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("name\nAl\n", 1, "no header row"),
        (HEADER, 1, "no students"),
        ("student_id,name,Name\n1,a,b\n", 1, "there twice"),
        (HEADER + "1,Al,\n\n,Bo,\n", 4, "id is missing"),
        (HEADER + "a1,Al,\nA1,Bo,\n", 3, "also on line 2"),
        (HEADER + "1,Al,x@example.edu\n2,Bo,X@example.edu\n", 3, "also on line 2"),
        (HEADER + "1.23457E+11,Al,\n", 2, "digits are gone"),
        (HEADER + "1239156.0,Al,\n", 2, "treated as a number"),
        (HEADER + '777,"Al,a@example.edu\n778,Bo",b@example.edu\n', 2, "stray quote"),
        (HEADER + "1,Al,\n```\n", 3, "not a student id"),
        ("student_id,emial\n1,a@example.edu\n", 1, "did you mean “email”"),
        (HEADER + "1,Al,nobody\n", 2, "not an email"),
        (HEADER + "1,Sample, Al,x@example.edu\n", 2, "4 cells"),
        (HEADER + '1,"Al,\n2,Bo,\n', 2, "not closed"),
        (HEADER + "1,Al,\n" + HEADER, 3, "header is repeated"),
        (HEADER + "1,A\0l,\n", 2, "NUL"),
        ("PK\x03\x04", 1, "workbook"),
    ],
)
def test_a_fault_has_its_line_and_cause(text, line, cause):
    with pytest.raises(BadFile) as error:
        roster_file.read(text.encode())
    assert [(fault.line, cause in fault.cause) for fault in error.value.faults] == [(line, True)]


def test_a_faulty_roster_changes_nothing(games):
    before = enrolled()
    message = import_roster(HEADER + "7,New,\n12345,Zoë,\n8,Other,u1239156@example.edu\n", status=1)
    assert "line 3: the course has 0012345" in message
    assert f"line 4: the email u1239156@example.edu belongs to the student {JOSE}" in message
    assert enrolled() == before


def test_an_import_merges_by_id(games):
    change = f"student_id,name\n{ZOE},Zoë Changed\n7,New\n"
    before = enrolled()
    assert "Added 1 student: 7" in import_roster(change, "--dry-run", "--withdraw-absent")
    assert enrolled() == before
    assert "Kept 3 students" in import_roster(change)
    assert enrolled()[0] == before[0] | {"name": "Zoë Changed"}
    assert [row["student_id"] for row in enrolled()] == [*STUDENTS, "7"]


def test_a_withdrawn_student_loses_access_and_keeps_their_work(quiz):
    quiz.answer("game", value="7/5")
    import_roster(f"student_id\n{JOSE}\n", "--withdraw-absent")
    assert exported() == {JOSE: ""}
    quiz.get(ZOE, QUIZ, 401)
    import_roster(ROSTER)
    assert exported()[ZOE] == "2"


def test_a_late_student_gets_everything_published(quiz):
    assert quiz.post("instructor", f"{COURSE}/roster", data="student_id\n77\n")["added"] == ["77"]
    assert not quiz.get("77", QUIZ)["is_ready"]
    quiz.send("game", "77", 409, value="1")
    quiz.work()
    assert quiz.answer("game", "77", value="1.4")["value"]["status"] == "correct"


def test_a_name_is_never_a_formula_in_the_export(empty):
    import_roster("student_id,name\n1,=1+1\n")
    export = run("grades", "export", "games").stdout
    assert rows(export)[0]["name"] == "'=1+1"
    assert "1 student unchanged" in import_roster(export)


def test_courses_and_staff_refuse_what_cannot_be(games):
    assert "already exists" in run("course", "create", "games", status=1).stderr
    assert "America/Edmonton" in run("course", "create", "x", "--timezone", "Edmonton", status=1).stderr
    assert "did you mean “games”" in run("grades", "export", "game", status=1).stderr
    add = "staff", "add", "games"
    assert f"is the student {ZOE}" in run(*add, "u0012345@example.edu", "--role", "ta", status=1).stderr
    assert "did you mean 0012345" in run("signin-link", "games", "12345", status=1).stderr
    assert [row["timezone"] for row in rows(run("course", "list").stdout)] == ["America/Denver"]


def test_a_corrected_id_keeps_instances_and_work(quiz):
    quiz.answer("game", value="7/5")
    before = quiz.get(ZOE, QUIZ)["questions"]
    assert "already has the id" in run("roster", "correct-id", "games", ZOE, JOSE, status=1).stderr
    run("roster", "correct-id", "games", ZOE, "0054321")
    assert (exported()["0054321"], quiz.get(ZOE, QUIZ)["questions"]) == ("2", before)
    assert "id corrected, old 0012345" in run("grades", "history", "games", "quiz", "0054321").stdout


def test_removed_staff_lose_access(games):
    run("staff", "add", "games", "ta@example.edu", "--role", "ta")
    games.get("ta@example.edu", f"{COURSE}/grades")
    run("staff", "remove", "games", "ta@example.edu")
    games.get("ta@example.edu", f"{COURSE}/grades", 401)
    assert rows(run("course", "log", "games").stdout)[-1]["what"] == "withdrawn, person ta@example.edu"
