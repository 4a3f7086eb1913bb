import re
import runpy
from importlib import import_module

import pytest
from click.testing import CliRunner

from gamegrader.grader.cli import gamegrader
from tests.paths import ROOT

HEAD = 'slug = "quiz"\ntitle = "A quiz"\n'
FORMULA = '[[question]]\nid = "sum"\nproblem = "general.formula"\npoints = 1\n[question.instance]\n'


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def selftest(*arguments):
    return CliRunner().invoke(gamegrader, ["selftest", "--count=30", "--draws=120", *map(str, arguments)])


@pytest.fixture
def selftest_file(tmp_path):
    def run(questions):
        (tmp_path / "quiz.toml").write_text(HEAD + questions, "utf-8")
        return selftest(tmp_path / "quiz.toml")

    return run


def test_a_type_is_reported_on():
    result = selftest("nim.winning-moves")
    assert result.exit_code == 0
    assert re.fullmatch(
        r"nim.winning-moves: passes\n"
        r"  instances +120 distinct in 120 draws, of about 7,300 or more\n"
        r"  difficulty +\d+ to \d+, median \d+; the middle half is \d+ to \d+\n"
        r"  lazy students +commonest answer \d+%, copies a neighbour \d+%, guesses and reads feedback \d+%\n",
        result.stdout,
    )


def test_options_that_leave_one_position_fail():
    result = selftest("nim.winning-moves", "--set", "piles=2", "--set", "bits=2")
    assert result.exit_code == 1
    assert "1 distinct in 120 draws, which is probably all" in result.stdout
    assert "(commonest answer) earns 100%" in result.stdout


def test_the_formula_question_in_the_manual_passes(selftest_file):
    result = selftest_file(blocks("formula-questions.md", "toml")[0])
    assert (result.exit_code, result.stdout.split("\n")[0]) == (0, "mix (general.formula): passes")


def test_the_code_questions_in_the_manual_pass(selftest_file):
    result = selftest_file("".join(blocks("code-questions.md", "toml")))
    assert (result.exit_code, result.stdout.count(": passes\n")) == (0, 4)


@pytest.mark.parametrize(
    ("instance", "finding"),
    [
        ('text = "Is {{a}} odd?"\nanswer = "a % 2"\nvariables = { a = "1..6" }', "6 distinct in 120 draws"),
        ('text = "Copy {{a}}."\nanswer = "a"\nvariables = { a = "100..999" }', "the statement holds the key"),
    ],
)
def test_a_formula_question_that_needs_no_work_fails(selftest_file, instance, finding):
    result = selftest_file(FORMULA + instance)
    assert result.exit_code == 1
    assert finding in result.stdout and "sum (general.formula): FAILS" in result.stdout


def test_a_wide_tolerance_shows_in_what_copying_earns(selftest_file):
    instance = 'text = "Halve {{a}}."\nanswer = "a/2"\nvariables = { a = "101..199" }'
    assert selftest_file(FORMULA + instance).exit_code == 0
    loose = selftest_file(FORMULA.replace("points", "tolerance = 50\npoints") + instance)
    assert "copies a neighbour 100%" in loose.stdout


def test_fixed_and_shared_questions_pass():
    result = selftest(ROOT / "examples/hw2.toml")
    assert (result.exit_code, result.stdout.count(": passes")) == (0, 6)


def test_bad_input_names_its_place(selftest_file):
    assert "quiz.toml, line 9: question[1].instance.answer: in “a +”" in (
        selftest_file(FORMULA + 'text = "?"\nanswer = "a +"\nvariables = { a = "1..9" }').stderr
    )
    assert "did you mean “matrix.solve”" in selftest("matrix.slove").stderr
    assert "No such file" in selftest("missing.toml").stderr
    assert "--set goes with one PROBLEM" in selftest("--set", "piles=3").stderr


def test_the_guide_quotes_the_plugins_as_they_are():
    files = (path for path in ROOT.glob("examples/plugin*/**/*") if path.suffix in (".py", ".toml", ".js"))
    source = " ".join("".join(path.read_text("utf-8") for path in files).split())
    tutorials = (ROOT / "docs/writing-a-type.md").read_text("utf-8").partition("\n## Plug-ins")[0]
    quoted = re.findall(r"```\w+\n(.*?)```", tutorials, re.DOTALL)
    assert quoted and [block for block in quoted if " ".join(block.split()) not in source] == []


def test_the_guides_own_notation_reads_sentences(tmp_path):
    imports = "from random import Random\nfrom gamegrader.generators.notation import Notation\n"
    (source,) = (block for block in blocks("writing-a-type.md", "python") if "class Margin" in block)
    (module := tmp_path / "margin.py").write_text(imports + source, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        margin = import_module(module.stem).Margin()
    assert margin.reading("I think it is behind by two.") == (-2, ("I think it is",))
    assert [margin.read(margin.write(value)) for value in (-1, 0, 3)] == [-1, 0, 3]


def test_the_generated_docs_are_current():
    """`make docs` writes them."""
    files = runpy.run_path(str(ROOT / "docs/generate.py"))["files"]()
    stored = {f"figures/{path.name}" for path in (ROOT / "docs/figures").iterdir()}
    assert stored == {path for path in files if path.startswith("figures/")}
    assert [path for path, text in files.items() if (ROOT / "docs" / path).read_text("utf-8") != text] == []
