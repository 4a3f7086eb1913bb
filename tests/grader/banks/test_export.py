"""`gamegrader bank export`. The files are read back as the platforms read them, with none of its code."""

import base64
import io
import json
import re
import zipfile
from contextlib import nullcontext
from html import unescape
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from gamegrader.generators import registry
from gamegrader.grader.support import process_pool
from tests.grader.banks.imports import Result
from tests.grader.harness.doors import run

HEAD = 'slug = "hw"\ntitle = "Homework"\n'
FILE = (
    HEAD
    + """
intro = "Work alone."
[[question]]
id = "nim"
problem = "nim.winning-moves"
points = 4
weights = { nimsum = 2, outcome = 1, moves = 1 }
[[question]]
id = "again"
problem = "nim.pile-targets"
points = 2
parts = ["legal"]
same_instance_as = "nim"
[[question]]
id = "third"
problem = "general.formula"
points = 1
instance = { variables = { n = "1..50" }, text = 'What is $\\frac{ {{n}} }{7}$?', answer = "n/7" }
[[question]]
id = "near"
problem = "general.short"
points = 1
tolerance = 0.5
versions = [
  { text = "One?", notation = "number", answer = 1 },
  { text = "Two?", notation = "number", answer = 2 },
]
[[question]]
id = "ticks"
problem = "general.choice"
points = 1
explain = 2
instance = { text = "Which?", choices = ["a", "b", "c", "d", "e", "f"], answer = "A C", multiple = true }
"""
)
CLOZE = re.compile(r"\{(\d*):([A-Z_]+):(.*?)\}", re.S)
ENDINGS = {"moodle": "xml", "canvas": "zip"}


@pytest.fixture
def export(tmp_path, monkeypatch):
    # Starting a pool of processes would take most of each test's time.
    monkeypatch.setattr(process_pool, "every_core", lambda: nullcontext(map))
    monkeypatch.chdir(tmp_path)

    def export(source, platform, *options, status=0):
        (tmp_path / "hw.toml").write_text(source, "utf-8")
        out = tmp_path / f"bank.{ENDINGS[platform]}"
        result = run("bank", "export", "hw.toml", "--format", platform, "--out", out, *options, status=status)
        return result.output, out.read_bytes() if out.exists() else None

    return export


def moodle_questions(data):
    """By category."""
    found = {}
    for question in ElementTree.fromstring(data):
        if question.get("type") == "category":
            members = found[question.findtext("category/text").rpartition("/")[2]] = []
        elif question.get("type") == "cloze":
            members.append(question)
    return found


def moodle_keys(question):
    """For each box, everything that Moodle would give full marks."""
    for _, kind, options in CLOZE.findall(question.findtext("questiontext/text")):
        right = [unescape(unescape(option[1:])) for option in options.split("~") if option[0] == "="]
        if kind == "NUMERICAL":
            yield [option.split(":")[0] for option in right]
        else:
            yield [", ".join(right)] if kind.startswith("MULTIRESPONSE") else right


def canvas_groups(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    quiz = ElementTree.fromstring(archive.read("imsmanifest.xml")).find(".//{*}file").get("href")
    sections = ElementTree.fromstring(archive.read(quiz)).iterfind(".//{*}section/{*}section")
    return {section.get("title"): section for section in sections}


def canvas_keys(item):
    words = {
        each.get("ident"): each.findtext(".//{*}mattext") for each in item.iterfind(".//{*}response_label")
    }
    for rule in item.iterfind(".//{*}respcondition[{*}setvar]/{*}conditionvar"):
        if item.find(".//{*}render_fib") is not None:
            yield rule.findtext(".//{*}varequal") or rule.findtext("{*}vargte")
        else:
            yield ", ".join(
                words[each.text] for each in rule.findall("{*}varequal") or rule.findall("{*}and/{*}varequal")
            )


def assert_full_marks(answered):
    """Each is a line of `--keys`, a part, and an answer."""
    lines = [json.dumps(line | {"answers": {part: answer}}) for line, part, answer in answered]
    results = map(json.loads, run("check", input="\n".join(lines)).stdout.splitlines())
    for (_, part, answer), result in zip(answered, results, strict=True):
        assert result["parts"][part]["score"] == 1, (part, answer)


def key_lines(folder):
    lines = map(json.loads, (folder / "keys.jsonl").read_text().splitlines())
    return {(line["question"], line["variant"]): line for line in lines}


def test_every_key_in_a_moodle_bank_gets_full_marks(export, tmp_path):
    report, data = export(FILE, "moodle", "--count", 3, "--seed", "s", "--keys", "keys.jsonl")
    lines, categories, answered = key_lines(tmp_path), moodle_questions(data), []
    assert {name: len(each) for name, each in categories.items()} == {
        "hw": 0, "nim+again": 3, "third": 3, "near": 2, "ticks": 3,
    }  # fmt: skip
    for name, questions in categories.items():
        for number, question in enumerate(questions, 1):
            parts = [
                (lines[slug, number], part)
                for slug in name.split("+")
                for part in lines[slug, number]["answers"]
            ]
            for (line, part), keys in zip(parts, moodle_keys(question), strict=True):
                answered += [(line, part, key) for key in [*keys, line["answers"][part]]]
    assert_full_marks(answered)
    assert all(
        lines["nim", n]["instance"]["piles"] == lines["again", n]["instance"]["piles"] for n in (1, 2, 3)
    )
    assert len({tuple(sorted(lines["nim", n]["instance"]["piles"])) for n in (1, 2, 3)}) == 3
    weights = [
        weight for weight, *_ in CLOZE.findall(categories["nim+again"][0].findtext("questiontext/text"))
    ]
    assert weights == ["2", "1", "2"]
    assert "nim: 3 variants, 3 of 4 points" in report
    assert "moves: needs gamegrader: Moodle cannot read its answer" in report
    assert "explain: needs gamegrader: staff mark it" in report


def test_every_key_in_a_canvas_bank_gets_full_marks(export, tmp_path):
    report, data = export(FILE, "canvas", "--count", 3, "--seed", "s", "--keys", "keys.jsonl")
    lines, groups, answered = key_lines(tmp_path), canvas_groups(data), []
    assert {name: group.findtext(".//{*}points_per_item") for name, group in groups.items()} == {
        "nim.nimsum": "2", "nim.outcome": "1", "again.legal": "2", "third.answer": "1", "near.answer": "1",
        "ticks.answer": "1",
    }  # fmt: skip
    for name, group in groups.items():
        slug, part = name.split(".")
        for number, item in enumerate(group.iterfind("{*}item"), 1):
            keys = list(canvas_keys(item))
            assert keys
            answered += [(lines[slug, number], part, key) for key in keys]
    assert_full_marks(answered)
    assert "nim: Canvas draws each part apart" in report


def question(problem="general.short", **keys):
    lines = "".join(f"{name} = {value}\n" for name, value in keys.items())
    return f'{HEAD}[[question]]\nid = "q"\nproblem = "{problem}"\npoints = 1\n{lines}'


NIM = question("nim.winning-moves", parts='["nimsum"]')


@pytest.mark.parametrize("platform", ENDINGS)
def test_only_a_seed_gives_the_same_bank_again(export, platform):
    first, again, *unseeded = (
        export(NIM, platform, "--count", 2, *seed)[1] for seed in [["--seed", "s"]] * 2 + [[]] * 2
    )
    assert first == again and len({first, *unseeded}) == 3


def test_variants_are_in_the_band_of_difficulty(export, tmp_path):
    kind = registry.problem_type("nim.winning-moves")
    level = registry.generate(kind, kind.Options(), "any").difficulty()
    export(f"{NIM}difficulty = [{level}, {level}]", "canvas", "--count", 3, "--keys", "keys.jsonl")
    assert [kind(**line["instance"]).difficulty() for line in key_lines(tmp_path).values()] == [level] * 3


def test_figures_and_images_are_files_with_alt_text(export, tmp_path):
    Image.new("RGB", (3, 2)).save(tmp_path / "my board.png")
    source = f"{NIM}prompt = '![A board](my%20board.png) $x^2$'"
    [cloze] = moodle_questions(export(source, "moodle", "--count", 1)[1])["q"]
    stored = {
        f"@@PLUGINFILE@@/{f.get('name')}": base64.b64decode(f.text)
        for f in cloze.iterfind("questiontext/file")
    }
    data = export(source, "canvas", "--count", 1)[1]
    archive = zipfile.ZipFile(io.BytesIO(data))
    stored |= {name: archive.read(name) for name in archive.namelist()}
    for html in (
        cloze.findtext("questiontext/text"),
        canvas_groups(data)["q.nimsum"].findtext(".//{*}mattext"),
    ):
        page = BeautifulSoup(html, "html.parser")
        own, figure = page("img")
        assert own["alt"] == "A board" and stored[own["src"]] == (tmp_path / "my board.png").read_bytes()
        assert figure["alt"].startswith("Piles of") and page.math.msup
        assert len(Image.open(io.BytesIO(stored[figure["src"]])).getcolors()) > 2


def test_an_instructor_s_text_stays_text(export):
    text = '{1:SA:=x} {#1} <script>a</script> ]]> & @@PLUGINFILE@@/a (n) ="file:a"'
    source = question(
        title=json.dumps(f"{text}\b"),
        instance=f"{{ text = '{text}', notation = 'count', answer = 1, explanation = '{text}' }}",
    )
    [cloze] = moodle_questions(export(source, "moodle")[1])["q"]
    html = cloze.findtext("questiontext/text")
    assert len(CLOZE.findall(html)) == html.count("{") == 1 and "@@" not in html and "(n)" not in html
    item = canvas_groups(export(source, "canvas")[1])["q.answer"]
    pages = [
        html,
        cloze.findtext("generalfeedback/text"),
        *(each.text for each in item.iterfind(".//{*}mattext")),
    ]
    assert [BeautifulSoup(page, "html.parser").text.count(text) for page in pages] == [2, 1, 2, 1]


def test_a_text_that_canvas_would_drop_stays(export):
    source = question(instance=f"{{ text = '{'word ' * 4000}', notation = 'count', answer = 1 }}")
    report, data = export(source, "canvas", status=1)
    assert "its text is longer than Canvas allows" in report and data is None


@pytest.mark.parametrize(
    ("source", "options", "status", "message"),
    [
        (question("general.essay", instance="{ text = 'Why?' }"), [], 1, "No part can go to Moodle"),
        (f"{NIM}prompt = '![A](absent.png)'", [], 1, "“absent.png” is not beside the file"),
        (f"{NIM}difficulty = [9000, 9001]", [], 1, "line 3: question[1]: cannot be issued"),
        (NIM, ["--keys", "no/folder.jsonl"], 1, "cannot be written"),
        (NIM, ["--out", "bank.zip"], 2, "a bank for Moodle is written as .xml"),
    ],
)
def test_a_refusal_leaves_the_old_bank_alone(export, tmp_path, source, options, status, message):
    (tmp_path / "bank.xml").write_text("old")
    report, data = export(source, "moodle", "--count", 1, *options, status=status)
    assert message in report
    assert data == b"old" and {path.name for path in tmp_path.iterdir()} == {"bank.xml", "hw.toml"}


@pytest.mark.parametrize("platform", ENDINGS)
def test_a_bank_is_imported_again_with_its_keys(export, platform, tmp_path):
    source = (
        HEAD + '[[question]]\nid = "stalks"\nproblem = "partisan.hackenbush"\npoints = 2\nparts = ["value"]\n'
    )
    _, data = export(source, platform, "--count", 3, "--keys", "keys.jsonl")
    keys = [
        json.loads(line)["answers"]["value"] for line in (tmp_path / "keys.jsonl").read_text().splitlines()
    ]
    imported = Result(data)
    places = [(at, n) for at, q in enumerate(imported.questions) for n in range(len(q.get("versions", [q])))]
    assert not imported.left_out and len(imported.files) == 3
    for (at, version), key in zip(places, keys, strict=True):
        assert [imported.score(text, question=at, version=version) for text in (key, f"{key} + 1/64")] == [
            1,
            0,
        ]
