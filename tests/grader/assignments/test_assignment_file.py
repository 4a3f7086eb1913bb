import json
import tomllib
from datetime import UTC, datetime
from fractions import Fraction

import pytest
from jsonschema import Draft202012Validator

from gamegrader.grader.assignments.file import reader as files
from gamegrader.grader.support.errors import BadFile
from tests.grader.harness.doors import run
from tests.paths import ROOT

HW1 = (ROOT / "examples/hw1.toml").read_text()


def read(text):
    return files.read(text.encode(), "America/Denver")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('title = "Nim', "title = Nim", "not TOML"),
        ("attempts = 3", "atempts = 3", "did you mean “attempts”"),
        ("attempts = 3", "attempts = 0", "greater than or equal to 1"),
        ('"immediate"', '"soon"', "'after-due'"),
        ('slug = "hw1"', 'slug = "hw 1"', "letters, digits"),
        ('slug = "hw1"', 'slug = "name"', "column in every export"),
        ("2030-02-01T23:59:00", "2030-02-01", "a date and a time"),
        ("2030-02-01T23:59:00", "2030-03-10T02:30:00", "skips"),
        ("2030-02-01T23:59:00", "2030-11-03T01:30:00", "repeats"),
        ("attempts = 3", "closes = 2030-01-01T00:00:00", "is before “due”"),
        ("digits = [4, 5]", "digit = [4, 5]", "did you mean “digits”"),
        ('id = "hex"', 'id = "NIM"', "already the id of question 1"),
        ('"matrix.solve"', '"matrix.slove"', "did you mean “matrix.solve”"),
        ("points = 2", "points = -2", "greater than or equal to 0"),
        ("points = 2", "points = 1e999999999", "question[3].points"),
        ("points = 2", "points = nan", "finite"),
        ("size = 5", "size = 10", "less than or equal to 9"),
        ("rows = 2", "row = 2", "did you mean “rows”"),
        ("[47, 80, 101, 118]", "[47, -80]", "versions[2].piles[2]"),
        ('["probability"]', '["probabilty"]', "did you mean “probability”"),
        ("options = { rows = 2, cols = 2 }", "weights = { value = 1 }", "no weight for row, column"),
        ("options = { rows = 2, cols = 2 }", "attempts = { rows = 1 }", "did you mean “row”"),
        ("options = { size = 5 }", 'instance = { size = 2, black = ["a1", "a2"] }', "already over"),
        ('parts = ["probability"]', "difficulty = [1, 2]", "only a generated question"),
    ],
)
def test_a_fault_has_its_line_and_cause(old, new, cause):
    line = HW1[: HW1.index(old)].count("\n") + 1
    with pytest.raises(BadFile) as error:
        read(HW1.replace(old, new, 1))
    assert any(fault.line == line and cause in fault.cause for fault in error.value.faults), error.value


def test_a_missing_key_is_reported_at_its_question():
    with pytest.raises(BadFile, match=r"line 26: question\[3\].points: is missing"):
        read(HW1.replace("points = 2\n", ""))


def test_times_are_in_the_courses_zone_and_points_are_exact():
    file = read("\ufeff" + HW1.replace("points = 2", "points = 0.1").replace("\n", "\r\n"))
    assert file.settings["due"] == file.settings["closes"] == datetime(2030, 2, 2, 6, 59, tzinfo=UTC)
    assert file.questions[2]["points"] == Fraction(1, 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("late = { per_day = 10 }\n" + HW1, "line 1: late: applies between"),
        ("closes = 2031-01-01T00:00:00\nlate = { per_day = 101 }\n" + HW1, "line 2: late.per_day"),
        ("closes = 2031-01-01T00:00:00\nlate = {}\n" + HW1, "either “per_day” or “steps”"),
        (HW1 + "gate = true", "only a declaration"),
        (HW1 + 'rubric = [{ id = "a", text = "A", points = 1 }]', "did you mean “explain.rubric”"),
        (HW1 + "explain = { point = 1 }", "did you mean “points”"),
        (
            HW1.replace("options = { size = 5 }", 'same_instance_as = "nim"'),
            "cannot be asked about a position",
        ),
        (HW1.replace("options = { size = 5 }", 'same_instance_as = "saddle"'), "no earlier question"),
        (
            HW1 + 'prompt = "```hex\\nsize = 0\\n```"',
            "line 44: question[5].prompt: the hex figure cannot be drawn",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_in_the_policy(text, cause):
    with pytest.raises(BadFile) as error:
        read(text)
    assert cause in str(error.value)


def test_check_shows_any_students_sample_with_no_course(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMEGRADER_HOME", str(tmp_path / "home"))
    text = HW1.replace("size = 5", "size = 3") + "explain = 1"
    sample = run("assignment", "check", "-", "--student", "0009100", input=text).stdout
    assert "secret number 91, version 1" in sample and "A = 47" in sample and "[explain]" in sample
    assert "Solution" not in sample and not (tmp_path / "home").exists()
    assert (
        "line 4" in run("assignment", "check", "-", input=HW1.replace("attempts", "tries"), status=1).stderr
    )


def test_the_schema_is_valid_and_describes_every_key():
    schema = json.loads(run("assignment", "schema").stdout)
    Draft202012Validator.check_schema(schema)
    for table in (schema, *schema["$defs"].values()):
        for name, key in table["properties"].items():
            assert key.get("description") and key["examples"][0] is not None, name


@pytest.mark.parametrize(
    "file",
    sorted([*ROOT.glob("examples/*.toml"), *ROOT.glob("examples/term/*.toml")]),
    ids=lambda file: file.name,
)
def test_the_examples_are_valid_by_the_schema_and_a_misspelt_option_is_not(file):
    def errors(text):
        return list(validator.iter_errors(json.loads(json.dumps(tomllib.loads(text), default=str))))

    validator = Draft202012Validator(json.loads(run("assignment", "schema").stdout))
    text = file.read_text("utf-8")
    assert read(text).questions and errors(text) == []
    assert errors(
        text.replace("bits =", "bit =") if "bits =" in text else text.replace("points =", "point =")
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [('title =\u00a0"Quiz"', "no-break space"), ("title = “Quiz”", "left double quotation")],
)
def test_a_character_pasted_from_a_word_processor_is_named(line, cause):
    assert cause in run("assignment", "check", "-", input=f'slug = "quiz"\n{line}\n', status=1).stderr
