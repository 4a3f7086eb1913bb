import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamegrader.grader.rosters import roster_file
from gamegrader.grader.support import tables, times
from gamegrader.grader.support.errors import BadFile
from gamegrader.grader.support.tables import archives, workbooks
from tests.grader.harness.doors import ROSTER, rows
from tests.grader.harness.spreadsheets import saved, workbook
from tests.paths import ROOT

CLASS = [(row["student_id"], row["name"]) for row in rows(ROSTER)]


def read(data):
    return tables.read(data, lambda names: "id" in names, "an id", {})


def enrolled(data, **mapping):
    return [student[:2] for student in roster_file.read(data, mapping).students.values()]


@pytest.mark.parametrize("file", sorted((ROOT / "tests/data/rosters").iterdir()), ids=lambda file: file.name)
def test_each_platforms_roster_reads_the_same_as_a_workbook(file):
    table = tables.read(file.read_bytes(), lambda names: len(list(filter(None, names))) > 2, "", {})
    assert enrolled(workbook(["Winter"], [], table.header.cells, *(row.cells for row in table.rows))) == CLASS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("First name,Surname,ID number,Email address\nAl,Lee,,a@example.edu", "a@example.edu"),
        ("Timestamp,Username,Name\n1,a@example.edu,Al Lee\n2,a@example.edu,Al Lee", "a@example.edu"),
        ("Last Name,First Name,Username\nLee,Al,alee", "alee"),
        (
            "LastName,FirstName,ID,SIS User ID,SIS Login ID\n"
            "Points Possible,,,,\nLee,Al,9,07,al\nStudent,Test,1,,x",
            "07",
        ),
    ],
)
def test_other_shapes_of_roster(text, expected):
    assert enrolled(text.encode()) == [(expected, "Al Lee")]


def test_unknown_headings_can_be_mapped():
    data = b"Matrikel;Vorname;Nachname;ID\n007;Al;Lee;1"
    mapping = {"matrikel": "student_id", "Vorname": "first_name", "Nachname": "last_name", "ID": ""}
    assert enrolled(data, **mapping) == [("007", "Al Lee")]
    with pytest.raises(BadFile, match="no column “Vornme” to map; did you mean “Vorname”"):
        enrolled(data, Vornme="name")
    with pytest.raises(BadFile, match="cannot mean “studnt_id”; did you mean “student_id”"):
        enrolled(data, Matrikel="studnt_id")


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (12345, "0000000", "0012345"),
        (123456789012, "General", "123456789012"),
        (1.2345678901234567e19, "General", "1.23456789012346E+19"),
        (7.0, "General", "7"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (0.57, "0%", "57%"),
        (0.33, "0.000", "0.330"),
        (0.33333, "0.000", "0.33333"),
        (102116, "#,##0", "102,116"),
        ("  a1\n    b2\n  c3", "@", "a1\n  b2\nc3"),
        (4 / 3, "# ?/?", "4/3"),
        (date(2030, 1, 2), "d-mmm", "02-Jan-2030"),
        (datetime(2030, 1, 2, tzinfo=UTC).replace(tzinfo=None), "m/d/yy h:mm", "2030-01-02 00:00:00"),
        (True, "General", "TRUE"),
        (" '=1 ", "@", "=1"),
    ],
)
def test_a_cell_reads_as_it_was_typed(value, form, text):
    assert read(workbook(["id"], [value], formats={"A2": form})).rows == [(2, [text])]


def test_the_table_is_found_among_sheets_but_two_are_refused():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    book.create_sheet("A1").append(["id"])
    book["A1"].append(["7"])
    assert read(saved(book)).rows == [(2, ["7"])]
    book.create_sheet("A2").append(["id"])
    with pytest.raises(BadFile, match="the sheets A1 and A2 each have a table"):
        read(saved(book))


def swollen():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(archives.LARGEST_UNPACKED + 1))
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook(["id"], ["1"], ["=A2+1"]), "line 3: a formula has no saved value"),
        (lambda: workbook(["id", "ID"]), "line 1: the column “ID” is there twice"),
        (lambda: workbook(["id"], ["1"] * 2001), "line 2: a file may have 2,000 columns"),
        (lambda: workbook(["name"]), "no header row"),
        (lambda: workbook(["id"], ["1"])[:-200], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0", "old xls format"),
        (swollen, "100 MB at most once unpacked"),
    ],
)
def test_a_faulty_workbook_has_its_cause(make, message):
    with pytest.raises(BadFile, match=message):
        read(make())


@given(st.text(st.sampled_from("=+-@'a1/,;\" é"), min_size=1).map(str.strip).filter(bool))
def test_what_we_write_stays_text_and_reads_back(text):
    assert read(tables.write([["id", "x"], ["1", text]]).encode()).rows[0].cells == ["1", text]
    cell = openpyxl.load_workbook(io.BytesIO(workbooks.write([["id"], [text]]))).active["A2"]
    assert (cell.value, cell.data_type) == (text, "s")


@pytest.mark.parametrize(
    "text",
    [
        "2030-02-13 23:59",
        "2030-02-13T23:59:00.250",
        "2030-02-14T06:59:00Z",
        "2030-02-14 07:59+01:00",
        "13 February 2030  11:59 PM",
        "February 13 2030 11:59 pm",
        "Wednesday, 13 February 2030, 11:59 PM",
        "2030/02/13 11:59:00 PM MST",
        "2030/02/14 12:29:00 PM GMT+5:30",
        "2/13/2030 23:59:00",
        "13/02/30 23:59",
        "13.02.2030 23:59",
        "2030/02/13 11:59:00 p.m. MST",
        "Feb 13, 2030 at 11:59pm",
        "13-Feb-2030 23:59",
        "Wed 13 Feb 2030, 23:59 MST",
    ],
)
def test_times_as_platforms_write_them(text):
    assert times.parse(text, "America/Denver") == datetime(2030, 2, 14, 6, 59, tzinfo=UTC)


def test_day_and_month_are_never_guessed():
    with pytest.raises(ValueError, match="day or its month first"):
        times.parse("01/02/2030 10:00", "UTC")
    column = ["01/02/2030 10:00", "13/01/2030 10:00"]
    assert times.parse(column[0], "UTC", times.has_day_first(column)).month == 2
    assert times.has_day_first([*column, "01/13/2030 10:00"]) is None


@pytest.mark.parametrize(
    "text", ["2030-02-01", "2030-02-30 10:00", "2030-02-01 10:00 PST", "2030-02-01 10:00+99", "13:00 PM"]
)
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match=r"not a time|not the course's"):
        times.parse(text, "America/Denver")


@pytest.mark.parametrize("save", [lambda *table: tables.write(table).encode(), workbook])
def test_the_header_is_neither_a_title_nor_a_second_tables(save):
    first = ["ID", "Name"], ["1", "Al"]
    assert enrolled(save(["Email", "ta@example.edu", "Winter"], [*first[0], "a", "b"], first[1])) == [
        ("1", "Al")
    ]
    with pytest.raises(BadFile, match="line 3: "):
        enrolled(save(*first, ["ID", "Name", "Section"], ["2", "Bo", "B"]))


def test_excels_separator_line_and_a_delimiter_after_every_row_make_no_difference():
    assert enrolled(b"sep=;\nID;Name\n1;Al;\n2;Bo;\n") == [("1", "Al"), ("2", "Bo")]


def test_two_columns_of_one_meaning_are_refused():
    with pytest.raises(BadFile, match="“Student ID” and “Matrikel” mean the same"):
        enrolled(b"Student ID,Matrikel\n1,2", Matrikel="student_id")


def test_a_canvas_roster_without_sis_columns_is_still_canvass():
    data = b'Student,ID,Section,Q (1)\n  Points Possible,,,5\n"Lee, Al",900,A,'
    (student,) = roster_file.read(data).students.values()
    assert (student.name, student.canvas_id) == ("Al Lee", "900")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë", "José", "Søren", "Åsa", "Šimon", "O’Neil", "½", "3×4"])
def test_a_short_file_with_one_accent_keeps_it(name, encoding):
    assert tables.decode(f"id,name\r\n1,{name}".encode(encoding)) == f"id,name\n1,{name}"


@pytest.mark.parametrize(
    "data",
    [
        "id,name\n1,山田　太郎".encode("shift-jis"),
        b"\xef\xbb\xbfid,name\n1,Jos\xe9",
        "id,name\n1,Zoë".encode("utf-16")[:-1],
        bytes(range(1, 256)),
    ],
)
def test_text_that_would_be_garbled_is_refused(data):
    with pytest.raises(BadFile, match="save the file as UTF-8"):
        tables.decode(data)
