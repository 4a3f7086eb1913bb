"""Komi in every Go type that scores, and the root window of go.search-cost."""

from fractions import Fraction

import pytest
from sympy import Rational

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.go.extra_stone import GoExtraStone
from gamegrader.generators.games.go.minimax import GoMinimax
from gamegrader.generators.games.go.proof_tree import GoProofTree
from gamegrader.generators.games.go.score import GoScore
from gamegrader.generators.games.go.search_cost import GoSearchCost
from gamegrader.generators.marking import model_answer
from gamegrader.solvers.go.alpha_beta import count_search
from gamegrader.solvers.go.rules import PASS, legal_moves
from tests.generators.judging import assert_sound, drawn, judge

# Black's area is 6 and White's 9.
ENDED = GoScore(rows=3, cols=7, black=["a1", "b1", "b2", "b3"], white=["e1", "e2", "e3"], komi=0.5)
PAIR = GoProofTree(rows=1, cols=2, komi="1/2")
SHORT = {"rows": 2, "cols": 3, "moves": ["c2", "b1", "a2", "c1", "a1", "b2"], "pass_first": True}
CORNER = GoExtraStone(rows=2, cols=4, white=["d2"], to_move="white", stone="white", komi=0.5)
KOMIS = Fraction(1, 2), Fraction(-7, 4), 3


def plain_value(position, komi):
    if position.is_over:
        black, white = position.board.areas(position.stones)
        return black - white - komi
    values = (plain_value(position.play(move), komi) for move in legal_moves(position))
    return min(values) if position.to_move else max(values)


def plain_search(position, komi, alpha, beta):
    """The value and the nodes of fail-soft alpha-beta, with the pass first."""
    if position.is_over:
        return plain_value(position, komi), 0
    values, nodes = [], 1
    for move in [PASS, *position.legal_points()]:
        value, below = plain_search(position.play(move), komi, alpha, beta)
        values, nodes = [*values, value], nodes + below
        alpha, beta = (alpha, min(beta, value)) if position.to_move else (max(alpha, value), beta)
        if alpha >= beta:
            break
    return min(values) if position.to_move else max(values), nodes


@pytest.mark.parametrize("komi", KOMIS)
@pytest.mark.parametrize("moves", ["", "a1", "b1", "a1 b1", "a1 c1", "pass b1 pass"])
def test_values_and_best_moves_follow_the_definition(komi, moves):
    problem = GoMinimax(rows=1, cols=3, moves=moves.split(), komi=str(komi))
    value = plain_value(problem.position, komi)
    assert judge(problem, "value", str(value)).code == "right"
    for move in legal_moves(problem.position):
        is_best = plain_value(problem.position.play(move), komi) == value
        assert (judge(problem, "move", problem.name_of(move)).code == "right") == is_best


@pytest.mark.parametrize("komi", [0, *KOMIS])
@pytest.mark.parametrize("window", [None, (-2, 1), (0, 1), (-9, -3)])
def test_a_search_follows_the_definition_whether_traced_or_counted(komi, window):
    for fields in (SHORT, {"rows": 2, "cols": 2, "moves": ["a1"], "pass_first": True}):
        problem = GoSearchCost(**fields, komi=str(komi), window=window)
        area = problem.board.area
        value, nodes = plain_search(problem.position, komi, *(window or (-area - komi, area - komi)))
        assert [problem.ask(name).solve() for name in ("value", "nodes")] == [Rational(value), nodes]
        counted = count_search(problem.position, True, window=window)
        assert (counted.value, counted.nodes) == (value, nodes)


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        *((ENDED, "score", text, "right") for text in ("-3.5", "−3,5", "-7/2", "-3.500", "6 - 9 - 0.5")),
        *((ENDED, "score", text, "right") for text in ("W+3.5", "White wins by 3½ points", "3.5 for White")),
        *((ENDED, "score", text, "right") for text in ("B - W - komi = -3.5", "-3.5 (W+3.5)", "W + 3 1/2")),
        *((ENDED, "score", text, "sign-swapped") for text in ("3.5", "B+3.5")),
        *((ENDED, "score", text, "unreadable") for text in ("White: 3.5", "W+-3.5")),
        (ENDED, "score", "W+3", "komi-forgotten"),
        (ENDED, "score", "-2.5", "komi-to-black"),
        (ENDED, "score", "0.5", "stones-only"),
        (ENDED, "score", "-3.499", "miscounted"),
        (PAIR, "value", "W+0.5", "right"),
        (PAIR, "value", "draw", "komi-forgotten"),
        (PAIR, "lower", "pass (a1 b1 pass pass = 1.5, b1 a1 pass pass (+3/2), pass: -0.5)", "right"),
        (PAIR, "lower", "pass (a1 pass pass, b1 a1 pass pass, pass)", "bound-not-met"),
        (PAIR, "upper", "a1 b1 pass pass, b1 a1 pass pass, pass pass", "right"),
        (PAIR, "nodes", "11", "right"),
        (GoSearchCost(**SHORT, komi=2), "value", "W+8", "right"),
        (GoSearchCost(**SHORT, komi=2), "value", "-6", "komi-forgotten"),
        (GoSearchCost(rows=1, cols=3, moves=["b1"], window=(-1, 2)), "value", "2", "failed-hard"),
        (CORNER, "point", "a white stone at d1", "right"),
        (CORNER, "loss", "5", "right"),
        (CORNER, "loss", "-3.5", "value-for-loss"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_scores_are_shown_with_the_komi():
    assert "6 − 9 − 0.5 = -3.5, so White wins by 3.5" in to_text(ENDED.solution())
    assert "pass]: score -0.5" in to_text(PAIR.solution())
    assert "the score is -2.5" in to_text(judge(PAIR, "lower", "pass (a1 pass pass, b1 a1 * *, pass)").hint)
    assert "(−6.5, 5.5)" in to_text(GoSearchCost(**SHORT, komi=0.5).statement())
    assert "the value is -8.5" in to_text(CORNER.solution())


@pytest.mark.parametrize("kind", [GoScore, GoMinimax, GoProofTree, GoExtraStone, GoSearchCost])
def test_the_option_reaches_the_statement_and_survives_storing(kind):
    [problem] = drawn(kind, 1, komi=6.5)
    assert_sound(problem)
    assert "komi of 6.5" in to_text(problem.statement())
    stored = kind.model_validate_json(problem.model_dump_json())
    assert [model_answer(stored, n) for n in kind.weights] == [model_answer(problem, n) for n in kind.weights]


def test_komi_makes_no_new_question_of_a_position():
    assert PAIR.canonical() == GoProofTree(rows=1, cols=2).canonical() == {"rows": 1, "cols": 2, "moves": []}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"komi": "1/3"}, "two decimal places"),
        ({"komi": 400}, "from -361 to 361"),
        ({"komi": "some"}, "is a number"),
        ({"window": [1, 1]}, "less than β"),
    ],
)
def test_refusals(fields, cause):
    with pytest.raises(ValueError, match=cause):
        GoSearchCost(**SHORT, **fields)
