"""Which rows of a table are students: totals, footers and enrolment status."""

import io

import pytest

from gamegrader.grader.rosters import roster_file
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import BadFile
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import ANN, COURSE, JOSE, QUIZ, ROSTER, SOREN, ZOE, exported, rows, run
from tests.grader.harness.spreadsheets import workbook

PEOPLE = [["1000001", "Al Lee"], ["1000002", "Bo Ng"], ["1000003", "Cy Ito"]]
IDS = [student_id for student_id, _ in PEOPLE]
FOOTERS = [
    ["Total", "3"],
    ["TOTAL:", ""],
    ["Grand Total", "3 students"],
    ["Total students: 3", ""],
    ["", "Total"],
    ["3", "Total"],
    ["3 students", ""],
    ["Count", "3"],
    ["n = 3", ""],
    ["Average", "71.5"],
    ["Mean", "71.5"],
    ["Max", "98"],
    ["Std. Dev.", "4"],
    ["LEC A1 Total", "3"],
    ["Summe", "3"],
    ["Dropped", "1"],
    ["Generated on 5 January 2030", ""],
    ["Page 1 of 1", ""],
    ["*** End of report ***", ""],
    ["Note: subject to change", ""],
    ["-------", "-------"],
]


def ids(text, **mapping):
    return [student.student_id for student in roster_file.read(text.encode(), mapping).students.values()]


@pytest.mark.parametrize("save", [lambda *table: tables.write(table).encode(), workbook], ids=["csv", "xlsx"])
@pytest.mark.parametrize("order", [1, -1], ids=["id first", "name first"])
@pytest.mark.parametrize("footer", FOOTERS, ids=" ".join)
def test_a_summary_row_is_skipped_and_reported(footer, order, save):
    roster = roster_file.read(save(*(row[::order] for row in [["id", "name"], *PEOPLE, footer])))
    assert [student.student_id for student in roster.students.values()] == IDS
    assert list(roster.skipped) == [5]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name,id\nAl,1000001\nMax,1000002\nMin,77001\nAnn Count,1000004", 4),
        ("name,id\nAl,1\nMax,2", 2),
        ("first name,last name,id\nAl,Lee,1000001\nSam,Total,1000002\nMax,Page,3", 3),
        ("username\nal\nmax\nmin\nsum", 4),
        ("username,name\nal,Al Lee\ntotal,Tom Otal\nMax,Max Ng", 3),
        ("id,email\n1000001,a@example.edu\nTotal,t@example.edu", 2),
        ("id,name\n1000001,Al\n1000002,Bo\nguest,Cy Ito", 3),
        ("id\n1\n3\n2", 3),
    ],
)
def test_a_student_who_looks_like_a_summary_is_enrolled(text, expected):
    assert len(ids(text)) == expected


@pytest.mark.parametrize("footer", ["Yhteensä,3", "3,", "Yhteensä,3\nNaiset,1\nMiehet,2\nMuut,0"])
def test_a_row_that_may_be_a_total_is_not_guessed(footer):
    with pytest.raises(BadFile, match=r"line 5: .* is unlike the other ids"):
        ids(tables.write([["id", "name"], *PEOPLE]) + footer)


@pytest.mark.parametrize(
    ("title", "stays", "leaves"),
    [
        ("Status", "Enrolled", "Dropped"),
        ("STATUS", "", "withdrawn"),
        ("Enrollment Status", "Active", "Inactive"),
        ("enrolment_state", "invited", "deleted"),
        ("Registration Status", "**Web Registered**", "Drop/Delete"),
        ("Reg Status", "RE", "W"),
        ("Student status", "Full-time", "No longer enrolled"),
        ("Status", "Auditing", "Wait Listed"),
        ("Status", "Late add", "Withdrawn (2030-01-20)"),
        ("State", "Active", "Suspended"),
        ("Availability", "Yes", "No"),
        ("Enrolled?", "TRUE", "FALSE"),
        ("Dropped", "", "x"),
        ("Withdrawn", "N", "Y"),
        ("Drop Date", "", "20/01/2030"),
    ],
)
def test_a_status_decides_who_is_enrolled(title, stays, leaves):
    assert ids(f"id,{title}\n1,{stays}\n2,{leaves}\n") == ["1"]


@pytest.mark.parametrize(
    "column", ["State,CA,WA", "Drop Date,2030-02-01,2030-02-01", "Fee status,Paid,Cancelled"]
)
def test_other_columns_are_no_status(column):
    assert ids("id,{}\n1,{}\n2,{}\n".format(*column.split(","))) == ["1", "2"]


@pytest.mark.parametrize("status", ["Pending", "Drop requested", "Transferred in", "Not confirmed", "0"])
def test_an_unknown_status_is_named(status):
    text = f"id,Status\n1,Enrolled\n2,{status}\n"
    with pytest.raises(BadFile, match=f"line 3: “Status” says “{status}”, which is not a status"):
        ids(text)
    assert ids(text, Status="") == ["1", "2"]


def test_dropped_under_an_unknown_heading_must_be_settled():
    text = "id,Standing\n1,\n2,Dropped\n"
    with pytest.raises(BadFile, match="line 3: “Standing” says “Dropped”; map “Standing=status”"):
        ids(text)
    assert (ids(text, Standing="status"), ids(text, Standing="")) == (["1"], ["1", "2"])


def test_a_student_who_changed_section_stays():
    text = "id,section,status\n1,A,Dropped\n1,B,Enrolled\n"
    (student,) = roster_file.read(text.encode()).students.values()
    assert student.section == "B"
    with pytest.raises(BadFile, match="line 2: the student_id 1 is also on line 3, with another status"):
        ids(text.replace("B", "A"))


LEAVING = f"student_id,status\n{ZOE},Dropped\n{JOSE},Enrolled\n7000001,Withdrawn\n{JOSE},Enrolled\nTotal,\n"


def test_an_enrolled_student_who_dropped_is_withdrawn_and_keeps_their_work(quiz):
    quiz.answer("game", value="7/5")
    preview = quiz.post("instructor", f"{COURSE}/roster?dry_run=true", data=LEAVING)
    assert (preview["withdrawn"], preview["unchanged"], preview["absent"]) == ([ZOE], 1, 2)
    assert [row["line"] for row in preview["not_enrolled"]] == [2, 4, 5, 6]
    assert exported()[ZOE] == "2"
    report = run("roster", "import", "games", "-", input=LEAVING).stderr
    assert f"Line 2: {ZOE} is withdrawn, since “status” says “Dropped”." in report
    assert "Line 4: 7000001 is not enrolled" in report and "Line 6: “Total” is not a student's row" in report
    assert list(exported()) == [JOSE, ANN, SOREN]
    assert quiz.post("instructor", f"{COURSE}/roster", data=LEAVING)["withdrawn"] == []
    assert ZOE not in exported()
    run("roster", "import", "games", "-", input=ROSTER)
    assert exported()[ZOE] == "2"


def test_the_page_previews_every_row(games):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    browser = sign_in(games, "prof@example.edu")
    page = post(browser, "/courses/games/roster", file=(io.BytesIO(LEAVING.encode()), "roster.csv")).text
    assert f"Line 2: {ZOE} is withdrawn" in page and "Line 6: “Total” is not" in page


def test_a_dropped_id_that_lost_its_zeros_is_named(games):
    refusal = games.post("instructor", f"{COURSE}/roster", 422, data="id,status\n12345,Dropped\n")
    assert "lose its zeros" in refusal["faults"][0]["cause"]


def test_summary_rows_of_answers_and_extensions_are_skipped(quiz):
    run("roster", "import", "games", "-", input="student_id,name\nmax,Max Ng\n")
    text = f"student_id,game.value\n{ZOE},7/5\nmax,7/5\nMin,0\nAverage,1.4\n"
    results = rows(run("grade", "games", "quiz", "-", input=text).stdout)
    assert [row["status"] for row in results] == ["graded", "graded", "skipped", "skipped"]
    text = f"student_id,attempts,Remarks\n{ZOE},1,by email\nTotal,1,\n"
    report = quiz.post("instructor", f"{QUIZ}/extensions?reason=ill", data=text)
    assert (len(report["granted"]), report["unchanged"], report["skipped"][0]["line"]) == (1, 0, 3)


def test_an_answer_that_reads_like_a_label_is_still_graded(quiz):
    text = f"nim.nimsum,student_id\ntotal 1,{ZOE}\n1,{ANN}\n"
    assert {row["status"] for row in rows(run("grade", "games", "quiz", "-", input=text).stdout)} == {
        "graded"
    }
