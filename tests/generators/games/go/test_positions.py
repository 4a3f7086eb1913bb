"""go.score, go.legal-moves, go.search-cost and the Go figure."""

from fractions import Fraction

import pytest

from gamegrader.generators.documents import parse_markdown, to_text
from gamegrader.generators.games.go.figure import GoBoard
from gamegrader.generators.games.go.legal_moves import GoLegalMoves
from gamegrader.generators.games.go.score import GoScore
from gamegrader.generators.games.go.search_cost import GoSearchCost
from gamegrader.generators.marking import model_answer
from tests.generators.judging import assert_sound, drawn, judge

# Black has 4 stones and 2 points, White 3 stones and 6 points, and columns c and d are neutral.
ENDED = GoScore(rows=3, cols=7, black=["a1", "b1", "b2", "b3"], white=["e1", "e2", "e3"])
# White has just taken a ko at b1, and has eyes at d2 and d4.
KO = GoLegalMoves(
    rows=4,
    cols=4,
    moves=["a1", "d1", "b2", "c2", "c1", "c4", "pass", "d3", "pass", "b1"],
    marked=["c1", "a2", "d4", "b3"],
)
# Black's a1 has no liberty until it takes b1.
SNAP = GoLegalMoves(rows=1, cols=5, moves=["c1", "b1"])
SHORT = GoSearchCost(rows=2, cols=3, moves=["c2", "b1", "a2", "c1", "a1", "b2"], pass_first=True)
EMPTY = GoSearchCost(rows=2, cols=2, pass_first=True)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *((text, "right") for text in ("-3", "−3.", "6 - 9", "6-9=-3", "W+3", "white wins by 3 points")),
        *((text, "right") for text in ("3 for White", "B - W = -3", "The score is -3", "score: W + 3")),
        *((text, "unreadable") for text in ("White: 3", "W = 3", "White = -3", "Black", "6, 9, 3")),
        *((text, "sign-swapped") for text in ("3", "+3", "B+3", "Black minus White = 3")),
        *((text, "right") for text in ("White won by 3", "W+3.0")),
        ("1", "stones-only"),
        ("-4", "territory-only"),
        ("6", "one-area"),
        ("-9", "neutral-counted"),
        ("jigo", "miscounted"),
        ("400", "miscounted"),
    ],
)
def test_a_score(text, code):
    assert judge(ENDED, "score", text).code == code


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (KO, "legal", "a2 a3 a4 b3 b4 c3", "right"),
        (KO, "legal", "B[a2], a3, a4, b3, b4, c3 and pass", "right"),
        (KO, "legal", "a2 a3 a4 b3 b4 c3 c1", "repetition-allowed"),
        (KO, "legal", "a2 a3 a4 b3 b4 c3 d4", "suicide-allowed"),
        (KO, "legal", "a1", "occupied-point"),
        (KO, "legal", "c1 d2 d4", "illegal-points-listed"),
        (KO, "legal", "no legal points", "incomplete"),
        (KO, "legal", "e1", "unreadable"),
        (SNAP, "legal", "d1 e1", "capture-taken-for-suicide"),
        (KO, "effects", "c1=superko, a2=ordinary, d4=suicide, b3=ordinary", "right"),
        (KO, "effects", "ko, normal, suicide, nothing", "right"),
        (KO, "effects", "A2 no capture\nB3 - legal, ordinary\nC1: illegal (ko)\nD4 is a suicide", "right"),
        (KO, "effects", "c1 -> ko; a2 plain; b3 plain and d4 illegal - suicide.", "right"),
        (KO, "effects", "c1=illegal, a2=ordinary, d4=suicide, b3=ordinary", "unreadable"),
        (KO, "effects", "c1=ko, a2=legal, d4=suicide, b3=ordinary", "unreadable"),
        (KO, "effects", "c1=ko, a2=ordinary, d4=not suicide, b3=ordinary", "unreadable"),
        (KO, "effects", "capture, ordinary, suicide, ordinary", "repetition-allowed"),
        (KO, "effects", "ko, ordinary, capture, ordinary", "suicide-allowed"),
        (KO, "effects", "suicide, ordinary, suicide, ordinary", "capture-taken-for-suicide"),
        (KO, "effects", "ko, capture, suicide, ordinary", "wrong-effect"),
        (SHORT, "value", "W+6", "right"),
        (SHORT, "value", "6", "sign-swapped"),
        (EMPTY, "value", "0", "scored-too-soon"),
        (EMPTY, "value", "4", "wrong-value"),
        (SHORT, "nodes", "10", "right"),
        (SHORT, "nodes", "9", "root-not-counted"),
        (SHORT, "nodes", "15", "second-pass-counted"),
        (SHORT, "nodes", "21/2", "miscounted"),
        (EMPTY, "nodes", "1,446", "right"),
        (EMPTY, "nodes", "1447", "miscounted"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_the_count_of_the_other_order_is_recognised():
    first = GoSearchCost(rows=1, cols=3, moves=["a1"], pass_first=True)
    last = model_answer(GoSearchCost(rows=1, cols=3, moves=["a1"]), "nodes")
    assert judge(first, "nodes", last).code == "other-order"


def test_partial_credit():
    assert judge(KO, "legal", "a2 a3 a4 b3 b4 c3 c1 d2 d4").score == 0
    assert judge(KO, "legal", "a2 a3 a4").score == Fraction(1, 2)
    assert judge(KO, "effects", "ko, capture, suicide, ordinary").score == Fraction(3, 4)


def test_a_hint_on_the_legal_points_does_not_answer_the_effects():
    outcome = judge(KO, "legal", "c1")
    assert "superko" not in to_text(outcome.hint)
    assert "as it was after move 8" in to_text(outcome.feedback)


@pytest.mark.parametrize(
    ("kind", "instance", "cause"),
    [
        (GoScore, {"black": ["c1"]}, "c1 is off the 2×2 board"),
        (GoScore, {"black": ["a1"], "white": ["A1"]}, "a1 has two stones"),
        (GoScore, {"black": ["a2", "b1"], "white": ["a1"]}, "white: the block at a1 has no liberty"),
        (GoLegalMoves, {"moves": ["a1", "a1"]}, "move 2, White a1, is on a point that already has a stone"),
        (GoLegalMoves, {"moves": ["a1", "pass", "b2", "a2"]}, "move 4, White a2, is suicide"),
        (GoLegalMoves, {"rows": 1, "moves": ["a1", "b1", "a1"]}, "move 3, Black a1, .* after move 1"),
        (GoLegalMoves, {"moves": ["pass", "pass"]}, "already over"),
        (GoLegalMoves, {"moves": ["pass", "pass", "a1"]}, "move 3, Black a1, comes after two passes"),
        (GoLegalMoves, {"moves": ["a3"]}, "a3 is off"),
        (GoLegalMoves, {"moves": ["a1"], "marked": ["a1"]}, "a1 is not an empty point"),
        (GoLegalMoves, {"marked": ["a1", "a1"]}, "a1 is given twice"),
        (GoSearchCost, {"rows": 9}, "16 points at most"),
        (GoSearchCost.Options, {"rows": 3, "cols": 6}, "16 points at most"),
    ],
)
def test_an_illegal_instance_is_refused(kind, instance, cause):
    with pytest.raises(ValueError, match=cause):
        kind.model_validate({"rows": 2, "cols": 2} | instance)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (GoScore, {"rows": 19, "cols": 19}),
        (GoScore, {"rows": 4, "cols": 4, "neutral": False}),
        (GoLegalMoves, {"rows": 1, "cols": 5}),
        (GoLegalMoves, {"rows": 5, "cols": 5, "superko": False}),
        (GoSearchCost, {"rows": 1, "cols": 5, "pass_first": False, "max_nodes": 16}),
        (GoSearchCost, {"rows": 3, "cols": 3, "max_nodes": 100}),
    ],
)
def test_other_options_give_sound_instances(kind, options):
    for problem in drawn(kind, 3, **options):
        assert_sound(problem)


@pytest.mark.parametrize(
    "problem",
    [GoScore(rows=1, cols=1), GoLegalMoves(rows=1, cols=1), GoSearchCost(rows=1, cols=1), EMPTY, SNAP],
)
def test_written_instances_are_sound(problem):
    assert_sound(problem)


def test_the_figure_notes_what_numbered_stones_cannot_show():
    figure = GoBoard(rows=1, cols=4, white=["d1"], play=["a1", "b1", "pass", "a1", "c1", "pass", "d1"])
    assert figure.sketch().split("\n")[1].split() == ["1", "B1", "W2", "B5", "W"]
    notes = " ".join(figure.sketch().split("\n")[2:])
    assert notes == "2 takes a1; 3 is a pass; 4 at 1; 5 takes a1 b1 d1; 6 is a pass; 7 at d1"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('marked = ["c1"]', "c1 is not a point"),
        ('black = ["a1"]\nwhite = ["a1"]', "two stones"),
        ('play = ["a1", "a1"]', "move 2, a1, is on a stone"),
        ('white = ["a2", "b1"]\nplay = ["a1"]', "move 1, a1, is suicide"),
    ],
)
def test_an_instructor_is_told_why_a_figure_cannot_be_drawn(keys, cause):
    with pytest.raises(ValueError, match=cause):
        parse_markdown(f"```go\nrows = 2\ncols = 2\n{keys}\n```")
