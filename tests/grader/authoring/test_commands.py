import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from gamegrader.generators.registry import generates, problem_types
from gamegrader.grader.cli import gamegrader

NIM = {"problem": "nim.winning-moves", "instance": {"piles": [3, 4, 5]}}


def run(*arguments, input=None):
    return CliRunner().invoke(gamegrader, arguments, input=input, catch_exceptions=False)


def results(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", [name for name, kind in problem_types().items() if generates(kind)])
def test_generate_solve_check_gives_full_marks(name):
    generated = run("generate", name, "--count", "3", "--seed", "7").stdout
    assert generated == run("generate", name, "--count", "3", "--seed", "7").stdout
    checked = run("check", input=run("solve", input=generated).stdout)
    assert [line["score"] for line in results(checked)] == [1, 1, 1]
    assert "Solution" not in run("show", input=generated).stdout
    assert run("show", "--solution", input=generated).stdout.count("Solution") == 3


def test_problems_describes_each_type():
    described = {kind["name"]: kind for kind in json.loads(run("problems", "--json").stdout)}
    assert described["matrix.solve"]["parts"] == ["value", "row", "column"]
    assert described["hex.winning-moves"]["options"]["size"]["default"] == 5
    assert all(
        kind["generates"] != kind["name"].startswith("general.") and kind["summary"] and kind["version"]
        for kind in described.values()
    )


def test_options_are_set_and_checked():
    (line,) = results(run("generate", "nim.winning-moves", "--set", "piles=3", "--set", "misere=true"))
    assert (len(line["instance"]["piles"]), line["instance"]["misere"]) == (3, True)
    assert "did you mean “piles”" in run("generate", "nim.winning-moves", "--set", "pile=3").stderr
    assert "did you mean “matrix.solve”" in run("generate", "matrix.slove").stderr


def test_a_bad_line_does_not_stop_the_rest():
    lines = [
        "{",
        "[]",
        "[" * 100_000,
        json.dumps(NIM | {"instance": {"piles": "x"}}),
        json.dumps(NIM | {"answers": {"move": "3->1"}}),
        json.dumps(NIM | {"answers": {"nimsum": 2, "moves": "?"}}),
    ]
    result = run("check", input=b"\xff\n" + "\n".join(lines).encode())
    *errors, last = results(result)
    assert result.exit_code == 1
    assert [error["error"].split(":")[0] for error in errors] == [f"line {n}" for n in range(1, 7)]
    assert "instance.piles" in errors[4]["error"]
    assert "did you mean “moves”" in errors[5]["error"]
    assert [part["status"] for part in last["parts"].values()] == ["correct", "blank", "unreadable"]
    assert last["score"] == 0.3


def test_help_imports_nothing_slow():
    listing = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gamegrader", "--help"], capture_output=True, text=True
    )
    assert "Commands:" in listing.stdout
    assert not any(slow in listing.stderr for slow in ("sympy", "sqlalchemy", "flask", "pydantic", "rich"))


def test_another_package_adds_a_type_and_a_broken_one_does_no_harm(tmp_path):
    info = tmp_path / "plugin-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[gamegrader.problems]\na = missing:Type\nb = tests.generators.test_conformance:Double\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    command = [sys.executable, "-m", "gamegrader", "generate", "test.double"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert json.loads(result.stdout)["problem"] == "test.double"
    assert "missing:Type was not loaded" in result.stderr
