"""A file that a command writes is what its name says."""

import json

import pytest

from tests.grader.harness.doors import QUIZ, STUDENTS, ZOE, exported, rows, run
from tests.grader.harness.spreadsheets import cells


def test_a_template_named_csv_is_csv_and_can_be_graded(quiz, tmp_path):
    run("assignment", "template", "games", "quiz", "--out", path := tmp_path / "answers.CSV")
    assert path.read_bytes() == quiz.call("ta", "GET", f"{QUIZ}/template?format=csv").data
    header, first, *_ = path.read_text("utf-8").splitlines()
    assert sorted(row["student_id"] for row in rows(path.read_text("utf-8"))) == sorted(STUDENTS)
    run("grade", "games", "quiz", "-", input=f"{header}\n{first.replace(',,,', ',,1,', 1)}")
    assert exported()[ZOE] == "3"


def test_an_exports_ending_chooses_its_format(quiz, tmp_path):
    for name in ("g.xlsx", "g.json", "g.csv", "g.2030-01-31"):
        run("grades", "export", "games", "--out", tmp_path / name)
    assert cells((tmp_path / "g.xlsx").read_bytes())[1][0] == ZOE
    assert json.loads((tmp_path / "g.json").read_bytes())[0]["student_id"] == ZOE
    for name in ("g.csv", "g.2030-01-31"):
        assert rows((tmp_path / name).read_text("utf-8"))[0]["student_id"] == ZOE


@pytest.mark.parametrize(
    ("command", "name", "right"),
    [
        ("assignment template games quiz --out", "x.xls", ".xlsx"),
        ("assignment print games quiz --out", "x.zip", ".pdf"),
        ("assignment print games quiz --each --out", "x.pdf", ".zip"),
        ("grades feedback games quiz --out", "x.pdf", ".zip"),
        ("grades export games --out", "x.ods", ".xlsx"),
        ("grades export games --format xlsx --out", "x.csv", ".xlsx"),
        ("grades export games --format canvas --out", "x.xlsx", ".csv"),
        ("grades export games --format blackboard --out", "x.csv", ".xls"),
        ("grade games quiz - --refused", "x.json", ".csv"),
        ("insight results games quiz --chart", "x.png", ".svg"),
        (f"roster export-student games {ZOE} --out", "x.json", ".zip"),
        ("backup", "x.tar.gz", ".zip"),
    ],
)
def test_an_ending_of_another_format_is_refused_before_any_work(command, name, right, tmp_path, monkeypatch):
    monkeypatch.setenv("GAMEGRADER_HOME", str(tmp_path / "home"))
    message = run(*command.split(), tmp_path / name, input="", status=2).stderr
    assert right in message.partition("wrong ending")[2]
    assert list(tmp_path.iterdir()) == []
