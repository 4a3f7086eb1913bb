"""No file, time, mark or mapping may crash or hang its reader."""

import io
import json
import re
import zipfile
from datetime import datetime
from fractions import Fraction

import pytest

from gamegrader.grader.adjustments import extensions_file
from gamegrader.grader.assignments.file import reader as assignment_file
from gamegrader.grader.grading.points import share_of
from gamegrader.grader.rosters import roster_file
from gamegrader.grader.support import tables, times
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import from_json
from tests.fuzzing import PATIENCE, Fuzzer, damaged, damaged_value
from tests.grader.harness.doors import CHOICE, COURSE, DECLARATION, ESSAY, JOSE, QUIZ, QUIZ_FILE, ZOE
from tests.grader.harness.spreadsheets import workbook
from tests.paths import ROOT

ZONE = "America/Denver"
LONGEST = 100_000
# That many characters can be 50,000 rows.
FOR_A_TABLE = 5 * PATIENCE
ROSTERS = [path.read_bytes() for path in sorted((ROOT / "tests/data/rosters").iterdir())]
DEMO, DATES = ROOT / "src/gamegrader/grader/demo", "due = 2130-02-01T23:59:00\ncloses = 2130-02-02T23:59:00\n"
ASSIGNMENTS = [
    QUIZ_FILE + CHOICE + ESSAY + DECLARATION,
    *(DATES + path.read_text("utf-8") for path in sorted(DEMO.glob("*.toml"))),
    'intro = "[Notes](http://example.edu/a.pdf)"\ncloses = 2130-02-04T23:59:00-07:00\n'
    f"late = {{ steps = [{{ after_hours = 1.5, percent = 10 }}] }}\n{QUIZ_FILE}tolerance = 0.01\n"
    "weights = { value = 1.5 }\nparts = ['value']\nexplain = 2",
]
TIMES = [
    "2030-02-01T23:59:00.5+05:30",
    "13/02/2030 11:59:00 p.m.",
    "Friday, 1 February 2030, 11:59 PM",
    "Feb 1, 2030 at 11:59pm MST",
    "1.2.30 0:00 GMT-7",
]
ANSWERS = (
    "student_id,name,submitted_at,game.value,nim.moves:points\n"
    f'{ZOE},,2030-02-01 9:00,"7/5",50%\n{JOSE},J,,1,2'
)
EXTENSIONS = (
    f"student_id,due,attempts,question,part,reason\n{ZOE},2130-02-03 09:00,,,,Ill\n{JOSE},,2,game,value,Ill"
)


def damaged_file(rng, data):
    if rng.random() < 0.15:
        at = rng.randrange(len(data))
        return data[:at] + rng.randbytes(rng.randrange(3)) + data[at + rng.choice((0, 1, len(data))) :]
    text = damaged(rng, tables.decode(data), LONGEST)
    return text.encode(rng.choice(("utf-8", "utf-8", "utf-16", "cp1252")), "replace")


def damaged_workbook(rng, data):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as original,
        zipfile.ZipFile(saved := io.BytesIO(), "w") as archive,
    ):
        chosen = rng.choice([*original.namelist(), *["xl/worksheets/sheet1.xml"] * 10])
        for name in original.namelist():
            # Values and attributes, so that most stay XML.
            pieces = re.split(r'((?<==")[^"]+|(?<=>)[^<]+)', original.read(name).decode())
            if name == chosen:
                at = rng.randrange(1, len(pieces), 2)
                pieces[at] = damaged(rng, pieces[at], LONGEST)
            archive.writestr(name, "".join(pieces))
    return saved.getvalue()


def test_assignment_files():
    with Fuzzer("assignments") as fuzzer:
        for text in ASSIGNMENTS:
            assignment_file.read(text.encode(), ZONE)
            for _ in fuzzer.rounds(60):
                data = damaged_file(fuzzer.rng, text.encode())
                fuzzer.call(assignment_file.read, data, ZONE, refusal=Refusal)


def test_rosters_as_text_and_as_workbooks():
    rows = ["student_id", "name", "seen"], [12, "Zoë", datetime.fromisoformat("2030-02-01")], ["7", "A", 0.5]
    book = workbook(*rows, formats={"A2": "0000", "C3": "0%"})
    assert len(roster_file.read(book).students) == 2
    with Fuzzer("rosters") as fuzzer:
        for _ in fuzzer.rounds(60):
            for roster in ROSTERS:
                data = damaged_file(fuzzer.rng, roster)
                fuzzer.call(roster_file.read, data, refusal=Refusal, patience=FOR_A_TABLE)
            fuzzer.call(roster_file.read, damaged_workbook(fuzzer.rng, book), refusal=Refusal)


def test_times_points_mappings_and_json():
    def mapped(setting):
        return extensions_file.read(b"who,due\n7,", tables.mapping_of([setting]))

    line = json.dumps({"problem": "matrix.solve", "instance": {"matrix": [[2, -1.5], [1, 3]]}, "answers": {}})
    with Fuzzer("cells") as fuzzer:
        for _ in fuzzer.rounds(200):
            rng = fuzzer.rng
            fuzzer.call(times.parse, damaged(rng, rng.choice(TIMES), LONGEST), ZONE, refusal=ValueError)
            points = damaged(rng, rng.choice(("1.5", "50%", "1 1/2")), LONGEST)
            fuzzer.call(share_of, points, Fraction(rng.randrange(3)), refusal=ValueError)
            fuzzer.call(mapped, damaged(rng, "who=student_id", LONGEST), refusal=Refusal)
            fuzzer.call(from_json, damaged(rng, line, LONGEST), refusal=(ValueError, Refusal))


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_requests(quiz):
    quiz.app.config["PROPAGATE_EXCEPTIONS"] = True
    actions, named = f"{QUIZ}/actions", {"student": ZOE, "question": "game", "part": "value", "reason": "Ill"}
    bodies = {
        f"{QUIZ}/batches?dry_run=true": {"rows": [{"student_id": ZOE, "game.value": "7/5"}]},
        f"{actions}/extend": named | {"attempts": 1, "dry_run": True},
        f"{actions}/override": named | {"points": "50%", "dry_run": True},
        f"{actions}/also-accept": named | {"answer": "3/2", "dry_run": True},
        f"{COURSE}/staff": {"email": "ta@example.edu", "role": "ta", "name": "T"},
        f"{COURSE}/copies": {"slug": "games", "title": "Games", "shift_days": 364},
        "/api/v1/courses": {"slug": "games", "timezone": ZONE},
    }

    def send(path, body):
        sent = {"data" if isinstance(body, bytes) else "json": body}
        headers = {"Authorization": f"Bearer {quiz.token('instructor')}"}
        return quiz.app.test_client().post(path, headers=headers, **sent).status_code

    files = {f"{QUIZ}/batches?dry_run=true": ANSWERS, f"{QUIZ}/extensions?dry_run=true": EXTENSIONS}
    assert [send(path, text.encode()) for path, text in files.items()] == [202, 200]
    with Fuzzer("requests") as fuzzer:
        for _ in fuzzer.rounds(15):
            for path, text in files.items():
                fuzzer.call(send, path, damaged_file(fuzzer.rng, text.encode()), patience=FOR_A_TABLE)
            for path, body in bodies.items():
                fuzzer.call(send, path, damaged_value(fuzzer.rng, body))


@pytest.mark.parametrize(
    "cell",
    ["a@" * 60_000, "x\n" + "1" * 120_000, "a" + "\u0301\u0316" * 60_000],
    ids=["like an address", "like a row", "accents"],
)
def test_a_long_cell_is_read_in_linear_time(cell):
    def faults():
        with pytest.raises(Refusal) as refused:
            roster_file.read(tables.write([["student_id", "name", cell], *[["7", cell]] * 4]).encode())
        return refused.value.faults

    with Fuzzer("") as fuzzer:
        found = fuzzer.call(faults)
    assert found[0].cause == "a cell has more than 200 characters"


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_a_query_can_hold_a_list(quiz):
    query = "map=who=student_id&map=what=game.value"
    assert quiz.post("ta", f"{QUIZ}/batches?{query}", data=f"who,what\n{ZOE},7/5")["progress"]["total"] == 1
    export = quiz.call("ta", "GET", f"{COURSE}/grades?format=moodle&assignment=quiz&column=quiz=Mine")
    assert export.text.splitlines()[0].endswith(",Mine")
