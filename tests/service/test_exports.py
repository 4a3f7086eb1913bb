import json

import pytest

from .doors import ANN, COURSE, JOSE, QUIZ_FILE, ROOT, SOREN, STUDENTS, ZOE, rows, run
from .spreadsheets import cells


@pytest.fixture
def marked(empty):
    for platform in ("canvas.csv", "blackboard.xls", "moodle.csv"):
        run("roster", "import", "games", ROOT / "tests/data/rosters" / platform)
    empty.publish(QUIZ_FILE.replace('"A quiz"', '"HW0"'))
    run(
        "grade",
        "games",
        "quiz",
        "-",
        input=f"student_id,game.value,nim.nimsum:points\n{ZOE},7/5,1/3\n{JOSE},?,",
    )
    empty.adjust("excuse", student=SOREN)
    return empty


def export(form, *flags):
    return run("grades", "export", "games", "--format", form, *flags)


def test_canvas_gets_its_own_ids_back(marked):
    result = export("canvas")
    assert result.stdout.splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW0 (101)",
        "Points Possible,,,,,20",
        f'"Example, Zoë",900,{ZOE},u{ZOE},LEC A1,2.33',
        f'"Muestra, José",901,{JOSE},u{JOSE},LEC A1,',
        f'"O\'Sample, Ann Marie",902,{ANN},u{ANN},LEC A1,',
        f'"van der Test, Søren",903,{SOREN},u{SOREN},LEC A1,EX',
    ]
    assert "quiz is left blank for 1 awaiting staff, 1 missing." in result.stderr
    assert export("canvas", "--column", "quiz=Other (7)").stdout.splitlines()[0].endswith(",Other (7)")


def test_canvas_never_gets_our_id_for_its_own(quiz):
    header, _, first, *_ = export("canvas").stdout.splitlines()
    assert header.endswith("Section,A quiz") and first == f'"Example, Zoë",,{ZOE},,,'
    assert "Blackboard needs usernames, and 4 have none" in export("blackboard").stderr


def test_the_other_platforms(marked):
    header, first, *_, last = export("moodle").stdout.splitlines()
    assert header == "First name,Last name,ID number,Email address,HW0"
    assert (first, last) == (
        f"Zoë,Example,{ZOE},u{ZOE}@example.edu,2.33",
        f"Søren,van der Test,{SOREN},u{SOREN}@example.edu,",
    )
    header, first, *_ = export("blackboard").stdout_bytes.decode("utf-16").splitlines()
    assert (
        header == '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"HW0 [Total Pts: 10 Score] |660463"'
    )
    assert first == f'"Example"\t"Zoë"\t"u{ZOE}"\t"{ZOE}"\t"2.33"'
    assert "has 10 points there and 20 here" in export("blackboard").stderr
    header, first, *_ = export("brightspace").stdout.splitlines()
    assert header == "OrgDefinedId,Username,Last Name,First Name,Email,HW0 Points Grade,End-of-Line Indicator"
    assert first == f"#{ZOE},#u{ZOE},Example,Zoë,u{ZOE}@example.edu,2.33,#"


def test_every_export_is_a_roster_of_the_same_class_and_the_api_agrees(marked, tmp_path):
    for form in ("csv", "xlsx", "canvas", "moodle", "blackboard", "brightspace"):
        export(form, "--out", path := tmp_path / form)
        assert run("roster", "import", "games", path).stderr.endswith("4 students unchanged.\n")
        fetched = marked.call("ta", "GET", f"{COURSE}/grades?format={form}").data
        assert cells(fetched) == cells(path.read_bytes()) if form == "xlsx" else fetched == path.read_bytes()


def test_a_workbook_has_numbers_for_grades_and_text_for_the_rest(marked):
    run("roster", "import", "games", "-", input=f"student_id,name\n{ANN},=1+1")
    table = cells(export("xlsx").stdout_bytes)
    assert [row[0] for row in table] == ["student_id", *STUDENTS]
    assert [row[3] for row in table] == ["quiz", 2.33, "awaiting staff", None, "excused"]
    assert table[3][1] == "=1+1" and ",'=1+1," in export("csv").stdout


def test_by_part_the_columns_add_up_to_the_total(marked):
    marked.adjust("drop", question="binary")
    zoe, jose, _, soren = rows(export("csv", "--by", "part", "--assignment", "quiz").stdout)
    assert {name: cell for name, cell in list(zoe.items())[3:] if cell} == {
        "quiz.nim.nimsum": "0.42",
        "quiz.game.value": "2.5",
        "quiz": "2.92",
    }
    assert (jose["quiz.game.value"], jose["quiz.game.row"], soren["quiz.nim.moves"]) == (
        "awaiting staff",
        "",
        "excused",
    )
    header, most, *_ = export("canvas", "--by", "part").stdout.splitlines()
    assert header.endswith("HW0: game.column") and sum(map(float, most.split(",")[5:])) == 20
    assert json.loads(export("json", "--by", "part").stdout) == marked.get("ta", f"{COURSE}/grades?by=part")


def test_bad_requests_are_refused(quiz, tmp_path):
    for flags, message in (
        (["--assignment", "quz"], "did you mean “quiz”"),
        (["--column", "hw9=X"], "no column “hw9”"),
        (["--column", "quiz"], "SLUG=HEADING"),
        (["--out", tmp_path / "none" / "x.csv"], "cannot be written"),
    ):
        assert message in run("grades", "export", "games", *flags, status=1).stderr


def test_a_skipped_part_is_a_zero_on_a_platform_unless_nothing_was_handed_in(marked):
    _, zoe, _, ann, _ = rows(export("canvas", "--by", "part").stdout)
    assert (zoe["HW0: game.value"], zoe["HW0: game.row"], ann["HW0: game.row"]) == ("2", "0", "")


def test_two_assignments_never_share_a_platforms_column(empty):
    roster = f"Student,ID,SIS User ID,Quiz 12 (7),Quiz 1.2 (8),Lab (9),lab2 (10)\nZoë,900,{ZOE},,,,"
    run("roster", "import", "games", "-", input=roster)
    for slug, title in (("quiz", "Quiz 1.2"), ("lab1", "Lab"), ("lab2", "Lab")):
        empty.publish(QUIZ_FILE.replace('"A quiz"', f'"{title}"').replace('"quiz"', f'"{slug}"'))
    assert set(list(rows(export("canvas").stdout)[0])[5:]) == {"Quiz 1.2 (8)", "Lab - lab1", "lab2 (10)"}
    flags = "--format", "canvas", "--column", "quiz=lab2 (10)"
    assert "two columns would be headed" in run("grades", "export", "games", *flags, status=1).stderr
