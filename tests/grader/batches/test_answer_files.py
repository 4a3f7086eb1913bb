"""Answers and extensions from other programs, and the way round for rows that are refused."""

import io
from datetime import date

import openpyxl
import pytest

from gamegrader.grader.support import tables
from tests.grader.harness.doors import (
    ANN,
    ESSAY,
    JOSE,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    STUDENTS,
    ZOE,
    exported,
    rows,
    run,
)
from tests.grader.harness.spreadsheets import cells, saved, workbook

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

NOTHING = dict.fromkeys(STUDENTS, "")
MOODLE = f"""\
Last name,First name,ID number,Email address,Status,Started,Completed,Duration,Grade/10.00,Question 1,\
Response 1,Response 2,Response 3,Response 4,Response 5,Response 6
Example,Zoë,{ZOE},u{ZOE}@example.edu,Finished,-,1 February 2130  9:05 AM,5 mins,-,Nim,\
part 1: 1; part 2: winning; part 3: ,-,-,'-1/2,-,-
Example,Zoë,{ZOE},u{ZOE}@example.edu,Finished,-,1 February 2130 10:05 AM,5 mins,-,Nim,-,-,-,7/5,-,-
Muestra,José,{JOSE},u{JOSE}@example.edu,In progress,-,-,-,-,Nim,-,-,-,7/5,-,-
O'Sample,Ann,{ANN},u{ANN}@example.edu,Finished,-,2 February 2130 10:05 AM,5 mins,-,Nim,-,-,-,7/5,-,-
"""
FORM = f"""\
Timestamp,Username,What is the value of the matrix game?,Your name,What is the nim-sum of the piles?
2130/01/31 1:00:00 PM MST,u{ZOE}@example.edu,0,Zoë,1
2130/01/31 2:00:00 PM MST,u{ZOE}@example.edu,1.4,Zoë,
"""


def grade(data, *flags, status=0):
    return run("grade", "games", "quiz", "-", *flags, input=data, status=status)


def test_a_moodle_mapping_is_suggested_confirmed_and_remembered(quiz):
    refusal = grade(MOODLE, status=1).stderr
    assert "Response 1 → nim\n" in refusal and "Response 4 → game.value" in refusal and "--yes" in refusal
    grade(MOODLE, "--yes", "--dry-run")
    grade(MOODLE, status=1)
    assert exported() == NOTHING
    results = rows(grade(MOODLE, "--yes").stdout)
    assert [(row["status"], row["points"]) for row in results] == [
        ("graded", "4"),
        ("graded", "2"),
        ("skipped", ""),
        ("graded", "0"),
    ]
    assert "in progress" in results[2]["note"] and "Late penalty" in results[3]["note"]
    assert exported() == NOTHING | {ZOE: "6", ANN: "0"}
    assert "Completed → submitted_at" in grade(MOODLE.replace("In progress", "Finished")).stderr
    assert exported()[JOSE] == "2"


def test_a_google_form_is_matched_by_its_words(quiz):
    suggested = quiz.post("ta", f"{QUIZ}/batches", 422, data=FORM)["suggested_mapping"]
    assert list(suggested.values()) == ["submitted_at", "game.value", "ignore", "nim.nimsum"]
    quiz.post("ta", f"{QUIZ}/batches?accept_mapping=true", 202, data=FORM)
    quiz.work()
    assert exported()[ZOE] == "5"


def test_a_column_without_a_guess_must_be_mapped_by_hand(quiz):
    text = f"Matrikel,x = ?,Blah\n{ZOE},7/5,1\n"
    assert "no header row" in grade(text, status=1).stderr
    assert "“Blah” is no part" in grade(text, "--yes", "--map", "Matrikel=student_id", status=1).stderr
    grade(text, "--map", "Matrikel=student_id", "--map", "x = ?=game.value", "--map", "Blah=")
    grade(text.replace(ZOE, ANN))
    assert exported() == NOTHING | {ZOE: "2", ANN: "2"}
    assert "“game.value” is there twice" in grade(text, "--map", "Blah=game", status=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        f"Student,ID,SIS User ID,SIS Login ID,Section,Q (1)\n,,,,,Manual Posting\n  Points Possible,,,,,2\n"
        f'"Example, Zoë",9,{ZOE},,A,1.5\n"Student, Test",1,,x,A,1',
        f"OrgDefinedId,Username,Q (1),End-of-Line Indicator\n#{ZOE},#u{ZOE},1.5,#",
    ],
)
def test_marks_from_a_platforms_gradebook(quiz, text):
    grade(text, "--map", "Q (1)=game.value:points")
    assert exported() == NOTHING | {ZOE: "1.5"}


def test_a_spreadsheets_damage_is_named(quiz):
    header = ["student_id", "game.value", "game.row:points"]
    data = workbook(
        header, [12345, "7/5"], [JOSE, date(2030, 7, 5)], [ANN, None, date(2030, 1, 2)], [SOREN, 1.4, 0.5]
    )
    notes = [row["note"] for row in rows(grade(data, status=1).stdout)]
    assert "did you mean 0012345" in notes[0]
    assert all("looks like a date" in note for note in notes[1:3])
    assert exported() == NOTHING | {JOSE: "awaiting staff", SOREN: "2.5"}


def test_the_template_keeps_what_is_typed_as_text(games):
    games.publish(QUIZ_FILE + ESSAY)
    data = games.call("ta", "GET", f"{QUIZ}/template").data
    assert cells(data) == cells(run("assignment", "template", "games", "quiz").stdout_bytes)
    book = openpyxl.load_workbook(io.BytesIO(data))
    sheet = book.active
    assert [cell.value for cell in sheet[1]][-3:] == ["game.row", "game.column", "why.essay:points"]
    assert {cell.number_format for row in sheet for cell in row} == {"@"}
    assert {column.number_format for column in sheet.column_dimensions.values()} == {"@"}
    sheet["I2"], sheet["L2"] = "7/5", "1/2"
    grade(saved(book))
    assert exported() == NOTHING | {ZOE: "2.5"}


def test_sending_a_file_twice_changes_nothing(quiz):
    text = "student_id,binary.targets,binary.legal,game.value\n"
    text += f"{ZOE},1 2 3 4,,7/5\n{ZOE},1 2 3 5,A,0\n{ANN},,,1\n"
    grade(text)
    history = run("grades", "history", "games", "quiz", ZOE).stdout
    assert {(row["status"], row["note"]) for row in rows(grade(text).stdout)} == {
        ("skipped", "already entered")
    }
    assert run("grades", "history", "games", "quiz", ZOE).stdout == history
    corrected = rows(grade(text.replace(",,,1", ",,,7/5")).stdout)
    assert [row["status"] for row in corrected] == ["skipped", "skipped", "graded"]
    assert exported()[ANN] == "2"
    grade(text, "--revert")
    assert exported()[ANN] == "0"


def test_a_voided_file_can_be_sent_again(quiz):
    grade(text := f"student_id,game.value\n{ZOE},7/5")
    quiz.adjust("void-batch", batch=1)
    grade(text)
    assert exported()[ZOE] == "2"


@pytest.mark.parametrize("name", ["again.csv", "again.xlsx"])
def test_refused_rows_come_back_to_be_fixed(quiz, tmp_path, name):
    text = f"student_id,game.value,submitted_at\n12345,-1/2,\n{ANN},7/5,\n{JOSE},7/5,\n{ANN},0,soon\n"
    grade(text, "--refused", path := tmp_path / name, status=1)
    fetched = quiz.call("ta", "GET", f"/api/v1/batches/1/refused?format={path.suffix[1:]}").data
    if name.endswith("xlsx"):
        table = cells(path.read_bytes())
        assert cells(fetched) == table
        table[1][1], table[3][3] = ZOE, None
        fixed = workbook(*table)
    else:
        assert fetched == path.read_bytes() and b",'-1/2," in fetched
        fixed = fetched.replace(b",12345,", f",{ZOE},".encode()).replace(b",soon\n", b",\n")
    assert [row["student"] for row in rows(grade(fixed).stdout)] == [ZOE, ANN, ANN]
    assert exported() == NOTHING | {ZOE: "0", ANN: "2", JOSE: "2"}


def extend(text, *flags, status=0):
    return run("adjust", "extensions", "games", "quiz", "-", *flags, input=text, status=status).stderr


def test_extensions_from_a_table(quiz):
    text = f"Email;Due;Attempts;Reason\nu{ZOE}@example.edu;13/02/2130 17:00;1;\n"
    text += f"u{ANN}@example.edu;03/02/2130 9:00;;ill\nu{JOSE}@example.edu;;;\n"
    assert "line 2: reason: is missing" in extend(text, status=1)
    assert "line 5: “x@example.edu” is not in" in extend(
        text + "x@example.edu;;1;ill", "--reason", "r", status=1
    )
    assert f"Would extend {ZOE}" in extend(text, "--reason", "r", "--dry-run")
    assert quiz.get("ta", f"{QUIZ}/actions")["total"] == 0
    assert "2 extensions; 1 row with nothing new" in extend(text, "--reason", "r")
    assert quiz.post("instructor", f"{QUIZ}/extensions?reason=r", data=text)["granted"] == []
    assert quiz.get(ANN, QUIZ)["due"].startswith("2130-02-03")
    assert (quiz.part("game", "value")["attempts_left"], quiz.get("ta", f"{QUIZ}/actions")["total"]) == (3, 2)
    assert "“dew” is not known; did you mean “due”" in extend("email,dew\n", status=1)


def test_an_unquoted_comma_is_refused_even_before_a_blank_cell(quiz):
    text = f"student_id,game.value,game.row\n{ZOE},1,4,\n{ANN},7/5,\n"
    assert "line 2: the row has 4 cells" in grade(text, status=1).stderr
    assert exported() == NOTHING | {ANN: "2"}


def test_a_second_table_with_its_columns_in_another_order_stops_the_file(quiz):
    text = f"student_id,game.value,nim.nimsum\n{ZOE},7/5,1\nstudent_id,nim.nimsum,game.value\n{ANN},1,7/5\n"
    assert "line 3: a table with other columns" in grade(text, status=1).stderr
    assert exported() == NOTHING


def test_a_row_with_a_classmates_name_is_refused(quiz):
    text = f'student_id,name,game.value\n{ZOE},"Muestra, José",7/5\n{ANN},Annie,7/5\n{SOREN},,7/5\n'
    assert f"{ZOE} is Zoë Example, and José Muestra is {JOSE}" in grade(text, status=1).stderr
    assert exported() == NOTHING | {ANN: "2", SOREN: "2"}


def test_a_question_about_a_score_is_not_taken_for_the_forms_own(quiz):
    question = "In the matrix game what value is the score?"
    text = f"Username,Total score,{question},{question} [Score],{question} [Feedback]\n"
    grade(f"{text}u{ZOE}@example.edu,0,7/5,0,\n", "--yes")
    assert exported()[ZOE] == "2"


def test_a_parts_own_heading_is_remapped_for_one_file_and_its_refused_rows(quiz, tmp_path):
    header, again = "student_id,game.value,game.row,game.column,nim.nimsum\n", tmp_path / "again.csv"
    swap = ["game.value=nim.nimsum", "nim.nimsum=game.value", "game.row=", "game.column="]
    grade(f"{header}12345,1,?,?,7/5", *(f"--map={one}" for one in swap), "--refused", again, status=1)
    grade(again.read_bytes().replace(b",12345,", f",{ZOE},".encode()))
    grade(f"{header}{ANN},7/5,2/5 3/5,,1")
    assert exported() == NOTHING | {ZOE: "5", ANN: "7"}


def test_refused_rows_bring_along_the_rows_entered_before_and_spare_the_original(quiz, tmp_path):
    (path := tmp_path / "answers.csv").write_text(
        f"student_id,game.value,submitted_at\n{ANN},7/5,\n{ANN},0,soon"
    )
    run("grade", "games", "quiz", path, status=1)
    assert "overwrite" in run("grade", "games", "quiz", path, "--refused", path, status=2).stderr
    run("grade", "games", "quiz", path, "--refused", again := tmp_path / "again.csv", status=1)
    grade(again.read_bytes().replace(b",soon\n", b",\n"))
    assert exported()[ANN] == "2"


def test_an_extension_that_is_brought_forward_has_a_warning(quiz):
    text = f"student_id,due,reason\n{ZOE},2130-03-20 12:00,ill\n"
    assert "keeps" not in extend(text)
    assert f"{ZOE} keeps a later due time, Mon 20 Mar 2130" in extend(text.replace("03-20", "02-20"))


@pytest.mark.parametrize("save", [lambda *table: tables.write(table).encode(), workbook], ids=["csv", "xlsx"])
def test_a_date_in_any_form_goes_to_staff(quiz, save):
    typed = {ZOE: "46085", JOSE: "46085.00", ANN: "1/2/2026", SOREN: "460"}
    typed = typed | {ZOE: 46085} if save is workbook else typed
    results = rows(grade(save(["student_id", "game.value"], *typed.items())).stdout)
    assert all("looks like a date" in row["note"] for row in results[:3])
    assert exported() == dict.fromkeys(STUDENTS, "awaiting staff") | {SOREN: "0"}


def test_a_count_of_five_digits_is_no_date(games):
    order = '["b1", "a1", "b3", "a2", "c3", "c2", "c1", "a3", "b2"]'
    question = 'id = "cost"\nproblem = "hex.search-cost"\npoints = 2\nparts = ["calls"]\n'
    question += f"instance = {{ size = 3, order = {order} }}\n"
    assert games.publish(f"{QUIZ_FILE}\n[[question]]\n{question}")["status"] == "done"
    grade(f"student_id,cost.calls\n{ZOE},27225\n{ANN},27226\n")
    assert exported() == NOTHING | {ZOE: "2", ANN: "0"}


def test_a_students_own_five_digits_are_marked(quiz):
    assert quiz.answer("game", value="46085")["value"]["status"] == "incorrect"


def test_a_serial_number_for_a_time_is_named(quiz):
    message = extend(f"student_id,due,reason\n{ZOE},46085.5,ill\n", status=1)
    assert "line 2: due: “46085.5” is a spreadsheet's number for a date" in message


def test_extra_attempts_as_a_spreadsheet_writes_them(quiz):
    text = f"student_id,attempts,reason\n{ZOE},2E+00,ill\n"
    assert "2 more at every question" in extend(text)
    assert "line 2: attempts: “#REF!” is not a number" in extend(text.replace("2E+00", "#REF!"), status=1)


ALL_BUT_ONE = "nim.nimsum,nim.outcome,nim.moves,binary.targets,binary.legal,game.value,game.row"


@pytest.mark.parametrize("title", ["Remarks", "Note", "TA's comments", "MarkerNotes", "Feedback (optional)"])
def test_a_column_of_notes_is_ignored(quiz, title):
    grade(f"student_id,game.value,{title}\n{ZOE},7/5,see me\n")
    assert exported()[ZOE] == "2"


@pytest.mark.parametrize(
    "title", ["Huomautukset", "Checked by", "Comments on the game column", "Remarks on Q3"]
)
def test_only_what_may_be_a_question_is_suggested_as_the_last_part(quiz, title):
    def suggested(last):
        text = f"student_id,{ALL_BUT_ONE},{last}\n{ZOE},1,,,,,,,see me\n"
        return quiz.post("ta", f"{QUIZ}/batches", 422, data=text)["suggested_mapping"]

    assert (suggested("Response 8"), suggested(title)) == ({"Response 8": "game.column"}, {title: None})
