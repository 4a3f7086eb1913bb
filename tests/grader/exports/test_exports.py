import json
import re

import pytest

from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import ANN, COURSE, JOSE, QUIZ_FILE, SOREN, STUDENTS, ZOE, rows, run
from tests.grader.harness.platform_importers import imported, unzipped
from tests.grader.harness.spreadsheets import cells
from tests.paths import ROOT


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
        f'"van der Test, Søren",903,{SOREN},u{SOREN},LEC A1,EX',
    ]
    assert f"quiz is left out for 1 awaiting staff ({JOSE}), 1 missing ({ANN})." in result.stderr
    assert export("canvas", "--column", "quiz=Other (7)").stdout.splitlines()[0].endswith(",Other (7)")


def test_canvas_never_gets_our_id_for_its_own(quiz):
    quiz.answer("game", value="7/5")
    quiz.work()
    header, _, first = export("canvas").stdout.splitlines()
    assert header.endswith("Section,A quiz") and first == f'"Example, Zoë",,{ZOE},,,2'


def test_the_other_platforms(marked):
    assert export("moodle").stdout.splitlines() == [
        "First name,Last name,ID number,Email address,HW0",
        f"Zoë,Example,{ZOE},u{ZOE}@example.edu,2.33",
    ]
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
    run("grade", "games", "quiz", "-", input=f"student_id,game.value\n{ANN},7/5")
    for form in ("csv", "xlsx", "canvas", "moodle", "blackboard", "brightspace"):
        export(form, "--out", path := tmp_path / form)
        listed = {"csv": 4, "xlsx": 4, "canvas": 3}.get(form, 2)
        assert f"{listed} students unchanged." in run("roster", "import", "games", path).stderr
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
    header, most, *_ = export("canvas", "--by", "part", "--blanks").stdout.splitlines()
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
    _, zoe, _, ann, _ = rows(export("canvas", "--by", "part", "--blanks").stdout)
    assert (zoe["HW0: game.value"], zoe["HW0: game.row"], ann["HW0: game.row"]) == ("2", "0", "")


def test_two_assignments_never_share_a_platforms_column(empty):
    roster = f"Student,ID,SIS User ID,Quiz 12 (7),Quiz 1.2 (8),Lab (9),lab2 (10)\nZoë,900,{ZOE},,,,"
    run("roster", "import", "games", "-", input=roster)
    for slug, title in (("quiz", "Quiz 1.2"), ("lab1", "Lab"), ("lab2", "Lab")):
        empty.publish(QUIZ_FILE.replace('"A quiz"', f'"{title}"').replace('"quiz"', f'"{slug}"'))
    assert set(list(rows(export("canvas").stdout)[0])[5:]) == {"Quiz 1.2 (8)", "Lab - lab1", "lab2 (10)"}
    flags = "--format", "canvas", "--column", "quiz=lab2 (10)"
    assert "two columns would be headed" in run("grades", "export", "games", *flags, status=1).stderr


@pytest.fixture
def uneven(marked):
    """Zoë has a grade in the first two assignments, Ann in the second, and nobody in the third."""
    for slug in ("hw1", "hw2"):
        marked.publish(QUIZ_FILE.replace('"quiz"', f'"{slug}"').replace('"A quiz"', f'"{slug}"'))
    run("grade", "games", "hw1", "-", input=f"student_id,game.value\n{ZOE},7/5\n{ANN},7/5")
    return marked


@pytest.mark.parametrize(
    ("form", "key", "quiz"), [("moodle", "ID number", "HW0"), ("canvas", "SIS User ID", "HW0 (101)")]
)
def test_an_export_brings_every_grade_and_erases_none_unless_asked(uneven, tmp_path, form, key, quiz):
    held = {(student, column): "9" for student in STUDENTS for column in (quiz, "hw1", "hw2")}
    ours = {(ZOE, quiz): "2.33", (ZOE, "hw1"): "2", (ANN, "hw1"): "2"}
    ours |= {(SOREN, quiz): "EX"} if form == "canvas" else {}
    refusal = run("grades", "export", "games", "--format", form, status=1)
    assert "would need blank cells" in refusal.stderr and not refusal.stdout
    assert "split=true" in uneven.call("ta", "GET", f"{COURSE}/grades?format={form}", status=422).text

    said = export(form, "--split", "--out", path := tmp_path / "grades.zip").stderr
    assert imported(held, key, *unzipped(path.read_bytes())) == held | ours
    assert "hw2 is left out for 4 missing" in said
    fetched = uneven.call("ta", "GET", f"{COURSE}/grades?format={form}&split=true")
    assert unzipped(fetched.data) == unzipped(path.read_bytes())
    warnings = json.loads(fetched.headers["Gamegrader-Warnings"])
    assert [f"Warning: {warning}" for warning in warnings] == said.splitlines()

    erasing = export(form, "--blanks")
    assert imported(held, key, erasing.stdout) == ours and "hw2 is blank for 4 missing" in erasing.stderr
    assert uneven.call("ta", "GET", f"{COURSE}/grades?format={form}&blanks=true").text == erasing.stdout


def test_an_assignment_that_nobody_has_done_needs_no_second_file(uneven):
    result = export("moodle", "--assignment", "hw1", "--assignment", "hw2")
    assert imported({(ZOE, "hw2"): "9"}, "ID number", result.stdout) == {
        (ZOE, "hw1"): "2",
        (ANN, "hw1"): "2",
        (ZOE, "hw2"): "9",
    }


def test_the_page_gives_a_link_for_each_file_and_says_what_is_left_out(uneven):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    staff = sign_in(uneven, "prof@example.edu")

    def made(**fields):
        page = post(staff, "/courses/games/export", format="moodle", by="assignment", **fields).text
        return page, [staff.get(link).text for link in re.findall(r'href="([^"]+/downloads/\d+)"', page)]

    page, files = made()
    assert len(files) == 2 and f"1 excused ({SOREN})" in page
    assert len(imported({(JOSE, "HW0"): "9"}, "ID number", *files)) == 4
    page, files = made(blanks="on")
    assert len(files) == 1 and len(imported({(JOSE, "HW0"): "9"}, "ID number", *files)) == 3


def test_nobody_is_written_without_an_id_that_the_platform_knows(empty):
    made_up = "lti-0123456789ab"
    roster = "student_id,name,email\n11,Both,a@example.edu\nb@example.edu,Mail,b@example.edu\n"
    roster += f"c@example.edu,Mail Too,c@example.edu\n44,Number,\n{made_up},Neither,"
    run("roster", "import", "games", "-", input=roster)
    empty.publish(QUIZ_FILE)
    answers = "".join(f"\n{line.split(',')[0]},7/5" for line in roster.splitlines()[1:])
    run("grade", "games", "quiz", "-", input=f"student_id,game.value{answers}")

    moodle = export("moodle")
    assert "ID number" not in moodle.stdout and len(imported({}, "Email address", moodle.stdout)) == 3
    assert "Left out, with no Email address for Moodle to find them by: 2 (" in moodle.stderr
    assert "44" in moodle.stderr and made_up in moodle.stderr
    for form, left_out in (("canvas", 1), ("brightspace", 3)):
        result = export(form)
        assert made_up not in result.stdout and result.stdout.count(",2") - (form == "canvas") == 5 - left_out
        assert f"to find them by: {left_out} (" in result.stderr
    flags = "--format", "blackboard", "--column", "quiz=Quiz |7"
    assert "no student has the Username" in run("grades", "export", "games", *flags, status=1).stderr


def test_blackboard_gets_no_column_that_it_would_make_text(uneven):
    result = export("blackboard")
    assert "hw1" not in result.stdout_bytes.decode("utf-16")
    assert "Left out: hw1, hw2." in result.stderr and "text column" in result.stderr
    flags = "--format", "blackboard", "--assignment", "hw1"
    assert "text column" in run("grades", "export", "games", *flags, status=1).stderr
    asked = export(*flags[1:], "--column", "hw1=New")
    assert '"New"' in asked.stdout_bytes.decode("utf-16") and "text column" in asked.stderr

    roster = (
        f"Last Name,First Name,Username,Student ID,hw1 [Total Pts: 20 Score] |77\nExample,Zoë,u{ZOE},{ZOE},"
    )
    run("roster", "import", "games", "-", input=roster)
    known = export(*flags[1:])
    assert "|77" in known.stdout_bytes.decode("utf-16") and "text column" not in known.stderr


@pytest.mark.parametrize("title", ["Final Grade check", "Quiz (2)"])
def test_a_title_that_canvas_would_misread_gives_way_to_the_slug(games, title):
    games.publish(QUIZ_FILE.replace("A quiz", title))
    assert export("canvas").stdout.splitlines()[0].endswith("Section,quiz")


def test_many_warnings_do_not_outgrow_a_proxys_room_for_headers(marked):
    for number in range(6):
        marked.publish(QUIZ_FILE.replace('"quiz"', f'"hw{number}"'))
    header = marked.call("ta", "GET", f"{COURSE}/grades?format=moodle&by=part&split=true").headers[
        "Gamegrader-Warnings"
    ]
    assert len(header) < 2200 and re.match(r"And \d+ more", json.loads(header)[-1])
