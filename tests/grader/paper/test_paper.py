import io
import os
import re
import signal
import subprocess
import tempfile
import zipfile

import openpyxl
import pypdfium2
import pytest
import typst

from gamegrader.generators.documents.maths import latex
from gamegrader.generators.registry import built_in
from gamegrader.grader.assignments.file import reader as assignment_file
from gamegrader.grader.paper import typesetting
from gamegrader.grader.paper.nodes import of_document
from gamegrader.grader.worker.job_kinds import KINDS
from tests.generators.documents.corpus import CORPUS
from tests.grader.harness.doors import (
    ANN,
    CHOICE,
    ESSAY,
    GAMEGRADER,
    JOSE,
    QUIZ,
    SOREN,
    STUDENTS,
    ZOE,
    exported,
    rows,
    run,
)
from tests.grader.harness.spreadsheets import is_grey, pages, saved_by_libreoffice
from tests.paths import ROOT

EXAMPLES = [
    ROOT / f"examples/{name}.toml"
    for name in ("practice", "secret-number", "y-and-proof-numbers", "search", "game-theory", "exam")
]
PAPER = """\
slug = "quiz"
title = "A quiz"
mode = "paper"
secret_number = { digits = [6, 7] }

[[question]]
id = "nim"
problem = "nim.winning-moves"
points = 10
"""
one_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


def finished(games, path, **asked):
    job = games.post("ta", f"{QUIZ}/{path}", 202, json=asked)
    games.work()
    result = games.get("ta", f"/api/v1/jobs/{job['id']}")["result"]
    return games.call("ta", "GET", f"/api/v1/downloads/{result['download']}").data, result["warnings"]


def printed(games, **asked):
    return by_paper(finished(games, "prints", **asked)[0])


def by_paper(pdf):
    """Each paper's text by its id or code, once its page numbers are checked."""
    found = {}
    for page in pages(pdf):
        footer = re.search(r"(\S+) Page (\d+) of (\d+)", page.replace("End of the paper ", ""))
        code, number, total = footer.groups()
        found.setdefault(code, []).append((page, int(number), int(total)))
    for own in found.values():
        assert [page[1:] for page in own] == [(n, len(own)) for n in range(1, len(own) + 1)] and len(
            own
        ) % 2 == 0
    return {code: " ".join(page[0] for page in own) for code, own in found.items()}


def piles(games, student):
    return ", ".join(
        map(str, games.get("ta", f"{QUIZ}?student={student}")["questions"][0]["instance"]["piles"])
    )


def test_each_paper_is_its_students_own_and_the_markers_copies_match(games):
    games.publish(PAPER + CHOICE + ESSAY)
    papers, copies = printed(games), printed(games, solutions=True)
    assert list(papers) == list(copies) == [ZOE, JOSE, ANN, SOREN]
    assert all(
        words in papers[ZOE]
        for words in (
            "Zoë Example",
            "Secret number 45",
            "1. Winning moves in Nim",
            "(a) Nim-sum",
            "10 points",
        )
    )
    for row in rows(run("assignment", "key", "games", "quiz").stdout):
        paper, copy = papers[row["student_id"]], copies[row["student_id"]]
        assert piles(games, row["student_id"]) in paper and piles(games, row["student_id"]) in copy
        assert row["nim.moves"] in copy and row["nim.moves"] not in paper
        assert "nim." not in paper and "Column nim.moves" in copy and "Column why.essay:points" in copy
        assert "Steal" not in paper and "Steal the strategy." in copy and "Rules out a draw: 2" in copy
    games.post(ZOE, f"{QUIZ}/prints", 403, json={})
    games.get(ZOE, "/api/v1/downloads/1", 403)


def test_a_spare_paper_is_matched_and_marked(games):
    games.publish(PAPER)
    first, second = list(printed(games, spares=2))[4:]
    copies = printed(games, solutions=True)
    assert list(copies)[4:] == [first, second] == list(printed(games, spares=3))[4:6]
    moves = re.search(r"nim\.moves (.*?) Solution", copies[second])[1]
    entry = f'student_id,spare,nim.moves\n{ZOE},{second.lower()},"{moves}"\n{second},,none\n'
    refusals = run("grade", "games", "quiz", "-", input=entry, status=1).stderr
    assert f"match {second} to {ZOE} first" in refusals and f"{second} is a spare paper" in refusals
    own = piles(games, ZOE)
    action = games.adjust("use-spare", code=second.lower().replace("-", " "), student=ZOE)["action"]
    assert own != piles(games, ZOE) and piles(games, ZOE) in copies[second]
    assert (
        f"already matched to {ZOE}"
        in games.adjust("use-spare", status=409, code=second, student=ANN)["detail"]
    )
    assert "undo that first" in games.adjust("use-spare", status=409, code=first, student=ZOE)["detail"]
    run("grade", "games", "quiz", "-", input=entry, status=1)
    assert exported()[ZOE] == "6"
    assert second not in (after := printed(games, solutions=True)) and f"Spare paper {second}" in after[ZOE]
    games.adjust("undo", action=action)
    assert (piles(games, ZOE), exported()[ZOE]) == (own, "")


@one_mode
def test_peoples_text_stays_text(games):
    names = {ZOE: '#read("/etc/hostname") *x*', JOSE: "<script>$a_b$ @x \\", ANN: "Ζωή Пример"}
    run(
        "roster",
        "import",
        "games",
        "-",
        input="student_id\tname\n" + "\n".join(map("\t".join, names.items())),
    )
    games.publish(
        PAPER + "prompt = '#panic() `#v` $\\frac{1}{2}$ $\\text{#panic()}$ [a](https://example.org)'"
    )
    pdf, warnings = finished(games, "prints")
    papers = by_paper(pdf)
    assert all(name in papers[student] for student, name in names.items()) and not warnings
    assert "#panic() #v" in papers[ZOE] and "a (https://example.org)" in papers[ZOE]


@one_mode
def test_a_missing_font_is_named(games, monkeypatch):
    monkeypatch.setattr(typesetting, "_compiler", lambda: typst.Compiler(ignore_system_fonts=True))
    run("roster", "import", "games", "-", input=f"student_id,name\n{ZOE},王小明\n{ANN},สม\n{JOSE},Ζωή")
    games.publish(PAPER)
    assert finished(games, "prints")[1] == [
        f"“มส” in the name of {ANN} prints as boxes; install the font Noto Sans Thai.",
        f"“小明王” in the name of {ZOE} prints as boxes; install the font Noto Sans CJK.",
    ]


@one_mode
def test_a_file_for_each_student_with_the_courses_images(games, tmp_path):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20">'
    picture += '<text y="15" font-family="Libertinus Serif">Pictured</text></svg>'
    (tmp_path / "p.svg").write_text(picture)
    (tmp_path / "quiz.toml").write_text(f'intro = "![A picture](p.svg)"\n{PAPER}')
    run("roster", "import", "games", "-", input=f"student_id,section\n{ZOE},A\n../up,a\n")
    run("assignment", "publish", "games", tmp_path / "quiz.toml")
    run(
        "assignment",
        "print",
        "games",
        "quiz",
        "--each",
        "--section",
        "a",
        "--paper",
        "letter",
        "--out",
        tmp_path / "out",
    )
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [f"{ZOE}.pdf", "_._up.pdf"]
    assert "Pictured" in pages(tmp_path / "out" / f"{ZOE}.pdf")[0]
    assert (
        "no student is in a section “b”"
        in games.post("ta", f"{QUIZ}/prints", 404, json={"section": "b"})["detail"]
    )


def test_feedback_files(games):
    games.publish(PAPER.replace('mode = "paper"', "") + "instance = { piles = [45, 43, 7] }\n" + ESSAY)
    games.answer("nim", nimsum="95", outcome="winning")
    games.answer("why", essay=r"#text(red)[Because] *of* $\frac{1$ and $1 \le 2$")
    item = games.post("ta", f"{QUIZ}/marking/next")
    games.post(
        "ta",
        f"/api/v1/marking/{item.get('item', item)['id']}",
        json={"items": ["steal"], "comment": "Draws?"},
    )
    data, warnings = finished(games, "feedback-files")
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert sorted(archive.namelist()) == sorted(f"{student}.pdf" for student in STUDENTS)
    own = " ".join(pages(archive.read(f"{ZOE}.pdf")))
    for words in (
        "Points 4 of 15",
        "95 Wrong.",
        "ordinary sum",
        r"#text(red)[Because] *of* $\frac{1$ and 1 ≤ 2",
        "Steals the strategy: 3",
        "Draws?",
    ):
        assert words in own
    assert "nim." not in own
    assert "0 of 15 (missing)" in pages(archive.read(f"{ANN}.pdf"))[0]
    assert warnings == ["4 of these students can still submit, and feedback gives answers away."]


def test_the_examples_use_every_type():
    files = [assignment_file.read(path.read_bytes(), "UTC") for path in EXAMPLES]
    assert {q["problem"] for file in files for q in file.questions} == {kind.name for kind in built_in()}


@one_mode
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_is_published_printed_and_graded(empty, path):
    run("roster", "import", "games", "-", input=f"student_id\n{ZOE}")
    # Any difficulty will do for one student, and finding the usual band takes forty draws.
    generated = r'(?m)^(problem = "(?!general).*\npoints = .*\n)(?!(?:.+\n)*(?:versions|same_instance_as))'
    text = re.sub(generated, r"\1difficulty = [0, 1000000000]\n", path.read_text("utf-8"))
    file = assignment_file.read(text.replace('slug = "', 'slug = "quiz" #').encode(), "UTC")
    assert empty.publish(file.source)["status"] == "done"
    for solutions in (False, True):
        pdf, warnings = finished(empty, "prints", solutions=solutions)
        assert not warnings and is_grey(pdf) and f"{len(file.questions)}. " in by_paper(pdf)[ZOE]
    run("grade", "games", "quiz", "-", input=run("assignment", "key", "games", "quiz").stdout)
    by_hand = [f"{q['slug']}.{part}:points" for q in file.questions for part in q["rubrics"]]
    marks = {"student_id": ZOE, "honour.accept": "yes"} if "honour" in text else {"student_id": ZOE}
    if by_hand:
        run(
            "grade",
            "games",
            "quiz",
            "-",
            input=",".join([*marks, *by_hand]) + "\n" + ",".join([*marks.values(), *["100%"] * len(by_hand)]),
        )
    assert exported()[ZOE] == str(sum(q["points"] + (q["explain_points"] or 0) for q in file.questions))
    assert "Right." in " ".join(
        pages(zipfile.ZipFile(io.BytesIO(finished(empty, "feedback-files")[0])).read(f"{ZOE}.pdf"))
    )


@one_mode
def test_a_paper_exam_goes_the_whole_way(empty, tmp_path):
    run("roster", "import", "games", ROOT / "tests/data/rosters/canvas.csv")
    run("assignment", "publish", "games", ROOT / "examples/exam.toml")
    run("assignment", "print", "games", "exam", "--out", tmp_path / "exam.pdf")
    run("assignment", "template", "games", "exam", "--out", template := tmp_path / "answers.xlsx")
    keys = {row["student_id"]: row for row in rows(run("assignment", "key", "games", "exam").stdout)}
    book = openpyxl.load_workbook(template)
    header, *people = book.active
    assert [row[0].value for row in people] == list(by_paper(tmp_path / "exam.pdf"))
    for row in people[:3]:
        written = (
            keys[row[0].value]
            | {"mix.explain:points": "2"}
            | ({"mix.value": "12/31"} if row[0].value == ANN else {})
        )
        for title, cell in list(zip(header, row, strict=True))[3:]:
            cell.value = written[title.value].removeprefix("'")
    book.save(template)
    workbook = saved_by_libreoffice(template, "xlsx")
    text = saved_by_libreoffice(template, "csv:Text - txt - csv (StarCalc):59,34,76")
    trials = [run("grade", "games", "exam", file, "--dry-run").stdout for file in (workbook, text)]
    assert set(exported("exam").values()) == {""}
    assert trials == [run("grade", "games", "exam", workbook).stdout] * 2
    assert "pruning.pruned" in run("insight", "fairness", "games", "exam").stdout
    assert "3 of 4 students handed in" in run("insight", "results", "games", "exam").stdout
    canvas = rows(run("grades", "export", "games", "--format", "canvas").stdout)
    assert [(row["ID"], row["Final exam"]) for row in canvas] == [
        ("", "48"),
        ("900", "48"),
        ("901", "48"),
        ("902", "46"),
    ]


@one_mode
def test_a_markers_copy_never_replaces_a_students_file(games, tmp_path):
    run("roster", "import", "games", "-", input=f"student_id,section\n{ZOE},A")
    games.publish(PAPER)
    command = "assignment", "print", "games", "quiz", "--each", "--section", "A", "--out", tmp_path / "out"
    assert "the same spare papers" in run(*command, "--spares", 1).stderr
    run(*command, "--solutions")
    assert "MARKER" not in pages(tmp_path / "out" / f"{ZOE}.pdf")[0]
    assert "MARKER" in pages(tmp_path / "out" / f"{ZOE}-solutions.pdf")[0]


@one_mode
def test_a_print_that_is_killed_leaves_no_paper_behind(games, tmp_path):
    games.publish(PAPER)
    run("roster", "import", "games", "-", input="student_id\n" + "\n".join(map(str, range(1000, 1200))))
    (scratch := tmp_path / "scratch").mkdir()
    command = [
        *GAMEGRADER,
        "assignment",
        "print",
        "games",
        "quiz",
        "--solutions",
        "--out",
        scratch / "all.pdf",
    ]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(scratch)}
    ) as process:
        assert b"Printing [#" in process.stderr.readline()
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert [path for path in scratch.rglob("*") if path.is_file()] == []


@one_mode
@pytest.mark.parametrize("kind", ["print", "feedback"])
def test_a_worker_never_has_a_paper_in_a_named_file(games, tmp_path, monkeypatch, kind):
    games.publish(PAPER)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    seen, payload = [], {"course": 1, "assignment": 1, "asked": {}}
    KINDS[kind].work(games.site, payload, lambda *_: seen.append(list(scratch.glob("*/*"))))
    assert seen == [[]] * len(STUDENTS)


def typeset_alone(document, folder):
    heading = dict.fromkeys(("title", "course", "stamp", "whose", "code"), "")
    page = {"size": "a4", "page_width": 210, "width": 170, "radius": 2, "scanned": None, "even": False}
    paper = heading | page | {"fields": [], "intro": [], "body": of_document(document, {})}
    return typesetting.typeset(paper, str(folder)).pdf


def test_the_corpus_is_printed_with_no_latex_left(tmp_path):
    text = " ".join(pages(typeset_alone([CORPUS[name] for name in CORPUS if name != "prose"], tmp_path)))
    assert "\\" not in text and all(words in text for words in ("Player 2", "by induction", "otherwise."))


def test_an_array_is_printed_with_its_rules(tmp_path):
    def lines(columns, rule):
        pdf = typeset_alone(
            [rf"$$\begin{{array}}{{{columns}}} a & b \\ {rule} c & d \end{{array}}$$"], tmp_path
        )
        with pypdfium2.PdfDocument(pdf) as document:
            return len(list(document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH])))

    assert lines("cc", "") < lines("c|c", "") < lines("c|c", r"\hline")


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        (r"\sqrt{", "}"),
        (r"\left(", r"\right)"),
        ("x^{", "}"),
        (r"\boxed{", "}"),
        (r"\begin{pmatrix}\sqrt{\hat{", r"}}\end{pmatrix}"),
    ],
)
def test_the_deepest_formula_is_within_the_limits_of_typst(tmp_path, opening, closing):
    nested = (opening * depth + "7" + closing * depth for depth in range(20, 0, -1))
    deepest = next(formula for formula in nested if latex.read(formula, is_display=True))
    assert "7" in pages(typeset_alone(["- " * 9 + f"**$${deepest}$$ ${deepest}$**"], tmp_path))[0]


@one_mode
def test_the_terminal_typesets_an_essay_for_its_marker(games):
    games.publish(PAPER.replace('mode = "paper"', "") + ESSAY)
    games.answer("why", essay="# of *moves*\n  $n \\le 2$")
    assert "> # of *moves*\n>   n ≤ 2\n" in run("marking", "next", "games", "quiz").stdout
