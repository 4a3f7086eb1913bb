"""Input past a limit gets a clear refusal from a process whose memory and CPU time are capped."""

import io
import json
import resource
import struct
import subprocess
import sys
import time
import zipfile
from functools import partial

import pytest

from gamegrader.grader.db.site import Site
from gamegrader.grader.support.settings import Settings
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import COURSE, PDF, QUIZ, QUIZ_FILE, ROSTER, ZOE, Games, run
from tests.grader.harness.spreadsheets import workbook
from tests.paths import ROOT

MB = 2**20
MORE_MEMORY, CPU_SECONDS_EACH = 600 * MB, 20
NEARLY_32_MB = 32 * MB - 1000
SHEET = "xl/worksheets/sheet1.xml"
SUBMISSIONS = f"{QUIZ}/questions/game/submissions"


def workbook_with(name, pieces):
    original, data = zipfile.ZipFile(io.BytesIO(workbook(["student_id"]))), io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other in set(original.namelist()) - {name}:
            archive.writestr(other, original.read(other))
        with archive.open(name, "w") as member:
            for piece in pieces:
                member.write(piece)
    return data.getvalue()


def sheet_with(rows):
    original = zipfile.ZipFile(io.BytesIO(workbook(["student_id"]))).read(SHEET)
    return workbook_with(SHEET, [original.replace(b"</sheetData>", rows.encode() + b"</sheetData>")])


def understated(data):
    """The last member claims to have 100 bytes."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", 100) + data[at + 4 :]


def tables():
    yield "a body of 33 MB", b"x" * 33 * MB, "may have 32 MB"
    yield "only commas", b"," * NEARLY_32_MB, "5,000,000 cells"
    yield "only newlines", b"\r" * NEARLY_32_MB, "is empty"
    yield "a row after many blank ones", b"student_id" + b"\n" * NEARLY_32_MB + b"1", "100,000 rows"
    yield "many rows", b"student_id" + b"\n1" * (NEARLY_32_MB // 2), "100,000 rows"
    yield "many columns", b"student_id" + b",a" * MB, "2,000 columns"
    yield "many cells", b"student_id" + (b"\n" + b"1," * 1000) * 15_000, "5,000,000 cells"
    yield "short rows under a wide header", b"student_id" + b"," * 16_000 + b"\n1" * 99_000, "5,000,000 cells"
    yield "a long cell", b"student_id\n" + b"x" * NEARLY_32_MB, "far too long"
    swollen = workbook_with("xl/styles.xml", [bytes(MB)] * 700)
    yield "a swollen workbook", swollen, "100 MB at most"
    yield "a workbook that lies about its size", understated(swollen), "100 MB at most"
    strings = [b"<si><t>a</t></si>" * 50_000] * 100
    yield "many shared strings", workbook_with("xl/sharedStrings.xml", strings), "too many cells, texts"
    yield "many styles", workbook_with("xl/styles.xml", [b"<xf/>" * MB]), "too many cells, texts"
    yield "many empty cells", sheet_with(f"<row>{'<c/>' * 6 * MB}</row>"), "too many cells, texts"
    yield "a far-off row", sheet_with('<row r="2000000000"><c><v>1</v></c></row>'), "100,000 rows"
    yield "far-off empty cells", sheet_with('<row><c r="XFD2"/></row>' * 50_000), "5,000,000 cells"


def assignments():
    yield "a long assignment", "a = [" + "1," * 10 * MB + "]", "4 MB at most"
    yield "nested arrays", "a = " + "[" * MB, "nesting is too deep"
    yield "a long dotted key", "a." * MB + "a = 1", "50 parts at most"
    yield "many unknown keys", "".join(f"k{n} = 1\n" for n in range(100_000)), "unknown key"
    yield "a value that no line closes", f"{QUIZ_FILE}z = [[[[[\n" + "1,\n" * 30_000 + "]]]]]", "unknown key"
    yield "many questions", QUIZ_FILE + "[[question]]\n" * 100_000, "200 items"
    yield "long Markdown", f"intro = '{'>' * MB}'\n{QUIZ_FILE}", "50000 characters"
    yield "a figure's dotted key", f"intro = '''```hex\n{'a.' * 20_000}a = 1\n```'''\n{QUIZ_FILE}", "50 parts"


def batches():
    yield "nested JSON", "[" * 500_000, "220 levels"
    yield "many JSON values", "[" + "1.0," * 8_000_000 + "1]", "1,000,000 values"
    yield "many JSON rows", json.dumps([{}] * 100_001), "100000 items"
    yield "many faulty JSON rows", json.dumps([0] * 100_000), "should be a table"
    yield (
        "many JSON columns",
        json.dumps([{"student_id": ZOE, n: ""} for n in range(50_000)]),
        "2,000 columns",
    )


def refusals(games):
    """Each case's name, a function that gives its response, and the words expected in that."""

    def send(who, path, data, content_type="text/plain"):
        headers = {"Authorization": f"Bearer {games.token(who)}"}
        return games.app.test_client().post(path, data=data, headers=headers, content_type=content_type)

    as_json = partial(send, content_type="application/json")
    for cases, door in (
        (tables, partial(send, "instructor", f"{COURSE}/roster")),
        (assignments, partial(send, "instructor", f"{COURSE}/assignments")),
        (batches, partial(as_json, "ta", f"{QUIZ}/batches")),
    ):
        yield from ((name, partial(door, data), words) for name, data, words in cases())
    headings = ",".join(f"game value {n} of the quiz" for n in range(1_999))
    yield "many unmapped columns", partial(send, "ta", f"{QUIZ}/batches", f"email,{headings}\na"), "no part"
    yield "a long submission", partial(as_json, ZOE, SUBMISSIONS, " " * 2 * MB), "may have 1 MB"
    yield "a long upload", partial(send, ZOE, f"{COURSE}/uploads", PDF + bytes(16 * MB)), "15 MB"
    answer = partial(post, sign_in(games, ZOE), "/signin", "/courses/games/assignments/quiz/questions/game")
    yield "many form fields", partial(answer, **{f"answer.{n}": "1" for n in range(200_000)}), "may have 1 MB"
    parts = b'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n\r\n' * 500_000 + b"--b--"
    yield (
        "many form parts",
        partial(send, ZOE, "/signin", parts, "multipart/form-data; boundary=b"),
        "1,000 f",
    )


def main():
    games = Games(Site(Settings.from_environment()))
    run("roster", "import", "games", "-", input=ROSTER)
    games.publish(QUIZ_FILE)
    with open("/proc/self/statm") as usage:  # noqa: PTH123
        memory = int(usage.read().split()[0]) * resource.getpagesize() + MORE_MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for name, respond, words in refusals(games):
        print(name, end=": ", flush=True)
        resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + CPU_SECONDS_EACH, -1))
        response = respond()
        is_clear = response.status_code in (413, 422) and words in response.text
        print("refused" if is_clear else f"{response.status_code} {response.text[:200]!r}")
    for text, words in (("1" * 500_000, "20,000 characters"), ("(" * 20_000, "100 deep")):
        print("an answer:", "refused" if words in str(games.answer("game", value=text)) else "taken")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_time(mode):
    command = [sys.executable, "-c", "from tests.grader.test_limits import main; main()"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    unrefused = [line for line in done.stdout.splitlines() if not line.endswith(": refused")]
    assert (unrefused, done.returncode) == ([], 0), done.stderr[-3000:]
