"""No input may crash or hang a reader: it is read, or refused in the way that the reader documents."""

import json
from fractions import Fraction
from functools import partial

import pytest

from gamegrader.generators import marking, registry
from gamegrader.generators.code.program import Program
from gamegrader.generators.conformance import checks
from gamegrader.generators.documents import parse_markdown, to_html, to_text
from gamegrader.generators.documents.instructor_text import LONGEST_TEXT, files_named
from gamegrader.generators.notation import Unreadable
from gamegrader.generators.notation.base import MAX_ANSWER_LENGTH
from gamegrader.generators.sandbox.guest.encoding import encode
from gamegrader.generators.sandbox.runner import run
from gamegrader.generators.sandbox.values import agree, decode
from gamegrader.grader.authoring import json_lines
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import from_json
from gamegrader.grader.support.validation import validate
from gamegrader.solvers import OverBudget
from tests.fuzzing import MULTIPLIER, PATIENCE, Fuzzer, damaged, damaged_value
from tests.paths import DATA

TYPES = registry.problem_types()
BOOK = (DATA / "book-5x5.txt").read_text("utf-8")
SOLVING = 60
PROGRAM = """\
def f(piles, depth=2):
    best, seen = -1, {0: "a"}
    for i, pile in enumerate(sorted(piles)):
        while pile > 0 and i not in seen:
            pile //= 2
            best = max(best, pile ** 2 % 7, 1 << depth, round(pile / 3))
    names = [str(x) * 2 for x in range(3) if x] + list("a,b".split(","))
    return best if depth == 0 else (f(piles[1:], depth - 1), names, sum({1, 2}), int("12"))
"""
FIGURES = {
    "hex": 'size = 3\nblack = ["a1"]\nplay = ["b2"]\nlabels = { c3 = "x" }',
    "go": 'rows = 3\ncols = 2\nwhite = ["a1"]\nplay = ["b2", "pass"]\nmarked = ["a2"]',
    "y": 'rows = ["b", "w."]',
    "piles": "sizes = [3, 40, 500]",
    "tree": 'tree = [[1, 2], 3]\nplayers = ["MAX", "MIN"]\nnotes = { A = "2" }\ncut = ["B"]',
    "graph": 'edges = [["A", "B"], ["B", "C"]]\nbold = [["A", "B"]]\nlayers = [["A"], ["B"], ["C"]]',
    "tictactoe": 'board = "xo......."\nplay = ["b2"]',
    "tiles": 'cols = 2\npanels = [["Start", [1, 2, 0, 3]]]',
    "coins": "coins = [1, 3]\nmarked = [2]",
}
PROSE = (
    "# A *b* **c** `d` $x^{2} + \\frac{1}{2}$\n\n- [e](f.pdf) ![g](//h/i.png)\n\n"
    "|a|b|\n|-|-|\n|1|2|\n\n$$\\sqrt{2}$$"
)


@pytest.fixture(autouse=True)
def failed_checks_are_raised(monkeypatch):
    """In use they go to staff, which would hide them here."""
    for_staff = marking._for_staff

    def raising(problem, name, error, *rest):
        if not isinstance(error, OverBudget):
            raise error
        return for_staff(problem, name, error, *rest)

    monkeypatch.setattr(marking, "_for_staff", raising)


def show(document):
    return to_text(document), to_html(document)


def mark(problem, keys, reading, part, text):
    outcome = marking.mark(problem, part, keys | {part: text}, key=keys[part], reading=reading)
    show([*outcome.hint, *outcome.feedback])


@pytest.mark.parametrize("name", TYPES)
def test_answers(name):
    with Fuzzer(name) as fuzzer:
        for problem in checks.sample(TYPES[name], min(len(fuzzer.rounds(2)), 6)):
            keys = {part: marking.model_answer(problem, part) for part in problem.weights}
            for part, key in keys.items():
                notation, read = problem.ask(part).notation, partial(marking.read, problem, part)
                for _ in fuzzer.rounds(8):
                    good = fuzzer.rng.choice((key, key, notation.write(notation.guess(fuzzer.rng))))
                    text = damaged(fuzzer.rng, good, MAX_ANSWER_LENGTH)
                    if reading := fuzzer.call(read, text, patience=3 * PATIENCE):
                        fuzzer.call(partial(mark, problem, keys, reading), part, text, patience=SOLVING)


def load(kind, instance):
    """What the web process does with an instance: it shows it and reads answers, and solves nothing."""
    problem = validate(kind, from_json(json.dumps(instance)), "instance")
    show(problem.statement())
    assert all(problem.ask(part).notation.form for part in problem.weights)
    return {"problem": kind.name, "instance": json.loads(problem.model_dump_json())}


def solve(line):
    """Whatever was accepted can be solved, or is refused as too large, and its key is right."""
    assert {"wrong", "partial", "unreadable"}.isdisjoint(
        part["status"] for part in json_lines.check(json_lines.solve(line))["parts"].values()
    )
    json_lines.show(line, solution=True)


def generate(name, options):
    return list(json_lines.generate(name, options, "fuzz", 1))


@pytest.mark.parametrize("name", TYPES)
def test_instances_and_options(name):
    kind = TYPES[name]
    instances = [problem.model_dump(mode="json") for problem in checks.sample(kind, 2)]
    options = kind.Options.model_construct().model_dump(mode="json")
    with Fuzzer(name) as fuzzer:
        for _ in fuzzer.rounds(15):
            instance = damaged_value(fuzzer.rng, fuzzer.rng.choice(instances))
            chosen = damaged_value(fuzzer.rng, options)
            line = fuzzer.call(load, kind, instance, refusal=Refusal)
            is_valid = fuzzer.call(validate, kind.Options, chosen, "", refusal=Refusal)
            # Searching is too slow for the everyday run.
            if line and MULTIPLIER > 1:
                fuzzer.call(solve, line, refusal=OverBudget, patience=SOLVING)
            if is_valid and MULTIPLIER > 1:
                fuzzer.call(generate, name, chosen, refusal=Refusal, patience=SOLVING)


def test_programs():
    with Fuzzer("programs") as fuzzer:
        for _ in fuzzer.rounds(200):
            text = damaged(fuzzer.rng, PROGRAM, MAX_ANSWER_LENGTH)
            if source := fuzzer.call(Program().read, text, refusal=Unreadable):
                fuzzer.call(run, source, "f([9, 4])", 20_000)


def test_results_that_a_program_forged():
    good = json.loads(
        json.dumps(encode([{1: (0.5, None)}, {"a", b"b", 2**70}, Fraction(1, 3), range(2), 1j]))
    )

    def compare(data):
        return agree(decode(data), decode(good)), agree(decode(["set", data, good]), decode(good))

    with Fuzzer("results") as fuzzer:
        assert compare(good) == (True, False)
        for _ in fuzzer.rounds(500):
            fuzzer.call(compare, damaged_value(fuzzer.rng, good), refusal=ValueError)


def test_strategy_books():
    kind = TYPES["hex.follow-strategy"]
    with Fuzzer("books") as fuzzer:
        load(kind, {"book": BOOK, "moves": ["a1"]})
        for _ in fuzzer.rounds(100):
            instance = {"book": damaged(fuzzer.rng, BOOK, 100_000), "moves": ["a1"]}
            fuzzer.call(load, kind, instance, refusal=Refusal)


def test_markdown_and_figures():
    def read(text):
        try:
            document = parse_markdown(text)
        except ValueError as error:
            assert "figure cannot be drawn" in str(error) or "its tables have more" in str(error)
        else:
            return list(files_named(document)), show(document)

    figures = [f"```{kind}\n{source}\n```" for kind, source in FIGURES.items()]
    with Fuzzer("markdown") as fuzzer:
        for good in (PROSE, PROSE, PROSE, *figures):
            assert read(good)
            for _ in fuzzer.rounds(10):
                fuzzer.call(read, damaged(fuzzer.rng, good, LONGEST_TEXT), patience=5 * PATIENCE)


@pytest.mark.parametrize(
    ("name", "part", "text"),
    [
        ("tictactoe.best-move", "move", f"({'x' * 200}?)"),
        ("hex.move-order", "order", f"(b3, {'x' * 200})"),
        ("mcts.step", "path", "1" * (MAX_ANSWER_LENGTH - 1) + "!"),
    ],
    ids=["a long word in brackets", "a long word in a list", "a long number in a path"],
)
def test_a_long_run_is_refused_without_trying_every_way_to_cut_it(name, part, text):
    (problem,) = checks.sample(TYPES[name], 1)
    with Fuzzer(name) as fuzzer:
        outcome = fuzzer.call(marking.read, problem, part, text)
    assert outcome.status == "unreadable"


def test_a_book_for_a_huge_board_is_refused():
    with pytest.raises(Refusal, match="11×11 at most"):
        load(TYPES["hex.follow-strategy"], {"book": BOOK.replace("SIZE 5", "SIZE 99"), "moves": ["a1"]})


def test_a_link_to_an_impossible_host_is_no_file_of_the_course():
    assert list(files_named(["[a](http://[x:y]) [b](//[1:2]/) [c](c.pdf) [d]()"])) == ["c.pdf"]
