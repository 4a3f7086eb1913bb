from fractions import Fraction
from random import Random

import pytest

from gamegrader.generators.documents import GameTree, parse_markdown, to_html, to_text
from gamegrader.generators.documents.instructor_text import files_named
from gamegrader.generators.games.general.choice import Choice
from gamegrader.generators.games.general.declaration import Declaration
from gamegrader.generators.games.general.essay import Essay
from gamegrader.generators.games.general.short import Short
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.marking import mark, model_answer, read

GAMES = {"text": "Which?", "choices": ["Nim", "Go", "Kayles", "Hex"]}


def score(problem, text, part="answer"):
    return mark(problem, part, {part: text}).score


def test_each_student_has_their_own_letters_for_the_same_answer():
    copies = [Choice(**GAMES, answer="c").personalised(Random(seed)) for seed in range(20)]
    letters = [model_answer(copy, "answer") for copy in copies]
    assert set(letters) == set("ABCD")
    for copy, letter in zip(copies, letters, strict=True):
        assert f"{letter}. Kayles" in to_text(copy.statement())
        assert [score(copy, other) for other in "ABCD"] == [other == letter for other in "ABCD"]
        assert read(copy, "answer", letter).identity == "C"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a, c", 1), ("AC", 1), ("A", "1/2"), ("A B C", "1/3"), ("A B C D", 0), ("none", 0)],
)
def test_all_that_apply(text, expected):
    assert score(Choice(**GAMES, answer=["A", "C"], multiple=True), text) == Fraction(expected)


def test_with_one_choice_any_right_option_will_do():
    assert [score(Choice(**GAMES, answer="A, C"), letter) for letter in "ABCD"] == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        ({"answer": ["strategy stealing", "theft"]}, "Strategy-Stealing.", "pairing"),
        ({"answer": "2/3", "notation": "number"}, "0.667", "0.6"),
        ({"answer": 0.125, "notation": "number"}, "1/8", "0.1256"),
        ({"answer": 1446, "notation": "count"}, "1,446", "1445"),
        ({"answer": "2^n - 1", "notation": "formula"}, "2*2^(n-1) - 1", "2n - 1"),
        ({"answer": "P", "notation": "outcome"}, "losing", "win"),
        ({"answer": "1 2", "notation": "count", "shape": "list"}, "(1, 2)", "2, 1"),
        ({"answer": "a1, b2", "notation": "cell", "shape": "set"}, "B2 A1", "a1 b2 c1 c2"),
        (
            {"answer": "1, 2", "notation": "number", "shape": "labelled", "labels": ["x", "y"]},
            "y=2, x=1",
            "2 1",
        ),
        ({"answer": "7->2", "notation": "heap-move"}, "take 5 from 7", "7->5"),
        ({"answer": "a1 & (b1 | b2)", "notation": "and-or"}, "b2 & a1 | a1 & b1", "a1 & b1 | b2"),
        ({"answer": "b2 (a3 b3, b3 a3)", "notation": "tree"}, "b2 (b3 a3, a3 b3)", "b2 a3 b3"),
    ],
)
def test_a_short_answer_in_each_notation(fields, right, wrong):
    problem = Short(text="?", **fields)
    assert (score(problem, right), score(problem, wrong)) == (1, 0)
    assert to_text(mark(problem, "answer", {"answer": wrong}).hint) == "That is not right."


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (Choice, GAMES | {"answer": "E"}, "from A to D"),
        (Choice, GAMES | {"answer": "Nim"}, "by letter"),
        (Short, {"text": "?", "notation": "number", "answer": "half"}, "“half” is not a number"),
        (Essay, {"text": '```hex\nsize = 2\nblack = ["c3"]\n```'}, "c3 is not a cell"),
        (Essay, {"text": "```tree\ntree = [[]]\n```"}, "a node is a value"),
        (Essay, {"text": "```piles\nsize = [1]\n```"}, "piles figure cannot be drawn"),
    ],
)
def test_a_faulty_question_is_refused(kind, fields, cause):
    with pytest.raises(ValueError, match=cause):
        kind.model_validate(fields)


def test_an_essay_is_kept_as_typed_for_staff():
    outcome = mark(Essay(text="?"), "essay", {"essay": "x = $1½$.\r\n  Done. "})
    assert (outcome.status, outcome.read_as) == ("review", "x = $1½$.\n  Done.")


def test_a_declaration_needs_acceptance_words_and_a_small_group():
    problem = Declaration(text="Work alone.", group_limit=2)
    assert [score(problem, text, "accept") for text in ("I agree", "no")] == [1, 0]
    assert [score(problem, text, "sources") for text in ("The notes", "-")] == [1, 0]
    assert mark(problem, "group", {"group": "1 and 2"}).read_as == "1, 2"
    assert mark(problem, "group", {"group": "1, 2, 3"}).status == "unreadable"


def test_figures_and_files_in_an_instructors_words():
    text = "![A](a%20b.png) [n](n.pdf) [w](https://example.edu)"
    text += "\n```hex\nsize = 2\n```\n```tree\ntree = [[1, 2], 3]\n```"
    prose, board, tree = document = parse_markdown(text)
    assert (board, tree) == (HexBoard(size=2), GameTree(tree=[[1, 2], 3]))
    assert tree.description() == "A tree. A leads to B, 3. B leads to 1, 2."
    assert list(files_named(document)) == ["a b.png", "n.pdf"]
    assert '<img src="/f/1" alt="A">' in to_html([prose], {"a b.png": "/f/1"})
    assert "<img" not in to_html(["![x](https://example.edu/x.png)"])
    assert "href" not in to_html(["[x](javascript:alert(1))"])


def padded_table(columns, rows):
    return "|a" * columns + "|\n" + "|-" * columns + "|\n" + "x\n" * (rows - 1) + "\n"


def test_tables_may_have_ten_thousand_cells():
    html = to_html(parse_markdown(padded_table(100, 100)))
    assert (html.count("<th>"), html.count("<td>")) == (100, 9_900)
    assert parse_markdown("$|x|$ is no table.\n" * 1000)


@pytest.mark.parametrize(
    "text",
    [
        padded_table(100, 101),
        padded_table(100, 101).replace("\n", "\r"),
        padded_table(2, 24_000),
        padded_table(50, 50) * 5,
        "A paragraph.\n" + padded_table(250, 250) * 30,
        "> " + padded_table(100, 101).replace("\n", "\n> "),
    ],
    ids=["wide", "carriage returns", "long", "several", "after a paragraph", "quoted"],
)
def test_larger_tables_are_refused(text):
    with pytest.raises(ValueError, match="its tables have more than 10,000 cells"):
        parse_markdown(text)
