import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.go.extra_stone import GoExtraStone
from gamegrader.generators.games.go.figure import GoBoard
from gamegrader.generators.games.go.helpers.proof_trees import first_flaw
from gamegrader.generators.games.go.minimax import GoMinimax
from gamegrader.generators.games.go.proof_tree import GoProofTree
from gamegrader.generators.marking import mark, model_answer
from gamegrader.generators.notation import OTHERS, Branch
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import Player, for_player, legal_moves
from tests.generators.judging import assert_sound, drawn, judge


def game(kind, rows, cols, moves=""):
    return kind(rows=rows, cols=cols, moves=moves.split())


FIGHT = game(GoMinimax, 3, 3, "a1 b1 c1 a3 c2 c3")
SEKI = game(GoMinimax, 3, 3, "b1 b2 a2 c3 a3 c2 a1 b3")
KO = game(GoMinimax, 1, 2, "a1 b1")
PAIR = game(GoProofTree, 1, 2)
EYE = GoExtraStone(rows=3, cols=3, black=["a2", "b2", "b3"], white=["a1", "c2"], to_move="white")
# Black takes all 8 points, but leads by only 3 with another stone at d1.
CORNER = GoExtraStone(rows=2, cols=4, black=["d2"])


@pytest.mark.parametrize("kind", [GoMinimax, GoProofTree, GoExtraStone])
def test_drawn_instances_are_sound(kind):
    for problem in [*drawn(kind, 5), *drawn(kind, 2, rows=1, cols=6)]:
        assert_sound(problem)


@pytest.mark.parametrize(
    ("problem", "part", "text", "code"),
    [
        (FIGHT, "value", "B+9", "right"),
        (FIGHT, "value", "-9", "sign-swapped"),
        (FIGHT, "value", "0", "scored-too-soon"),
        (FIGHT, "value", "10", "wrong-value"),
        (FIGHT, "move", "7.Black[B2]", "right"),
        (FIGHT, "move", "a1", "occupied-point"),
        (FIGHT, "move", "pass", "passed-too-soon"),
        (FIGHT, "move", "b3", "worse-move"),
        (FIGHT, "move", "d1", "unreadable"),
        (SEKI, "value", "W+4", "right"),
        (SEKI, "move", "Pass.", "right"),
        (SEKI, "move", "c1", "missed-pass"),
        (KO, "value", "2", "ignored-history"),
        (KO, "move", "a1", "superko"),
        (game(GoMinimax, 1, 3, "b1"), "move", "a1", "suicide"),
        (game(GoMinimax, 1, 3), "move", "a1", "self-atari"),
        (PAIR, "lower", "pass (a1 b1 pass pass, b1 a1 pass pass, pass)", "right"),
        (PAIR, "lower", "pass\n  a1 b1 pass pass\n  b1 a1 pass pass\n  pass", "right"),
        (PAIR, "lower", "pass a1 b1 pass pass, pass b1 a1 pass pass, pass pass", "right"),
        (PAIR, "lower", "pass (a1 b1 * pass, b1 a1 * pass, *)", "right"),
        (PAIR, "lower", "pass (a1 b1 (a1, pass pass), b1 a1 pass pass, pass pass)", "right"),
        (PAIR, "lower", "pass (a1 b1 pass pass = 2, b1 a1 pass pass (+2), pass: 0)", "right"),
        (PAIR, "lower", "1. pass (2. a1 3. b1 4. pass 5. pass, b1 a1 pass pass, pass)", "right"),
        (PAIR, "lower", "pass, a1, b1, pass, pass\npass, b1, a1, pass, pass\npass, pass", "unreadable"),
        (PAIR, "lower", "pass (a1 b1 (pass, pass), b1 a1 (pass, pass), pass)", "unreadable"),
        (PAIR, "upper", "a1 b1 pass pass; b1 a1 pass pass; B[pass], W[pass]", "unreadable"),
        (PAIR, "lower", "pass (a1 b1 pass pass, pass)", "missing-reply"),
        (PAIR, "lower", "pass (a1 b1 pass pass, b1 a1 pass pass)", "missing-pass"),
        (PAIR, "lower", "pass (a1 b1 pass, b1 a1 pass pass, pass)", "unfinished-line"),
        (PAIR, "lower", "pass (a1 pass pass, b1 a1 pass pass, pass)", "bound-not-met"),
        (PAIR, "lower", "pass (a1 a1, b1 a1 pass pass, pass)", "illegal-move"),
        (PAIR, "lower", "a1 (b1 a1, pass pass)", "superko"),
        (PAIR, "lower", "a1 b1 pass pass, b1 a1 pass pass, pass pass", "other-bound"),
        (PAIR, "upper", "a1 b1 pass pass, b1 a1 pass pass, pass pass", "right"),
        (PAIR, "nodes", "11", "right"),
        (PAIR, "nodes", "10", "left-out-root"),
        (PAIR, "nodes", "8", "left-out-leaves"),
        (PAIR, "nodes", "12", "wrong-count"),
        (PAIR, "depth", "5", "right"),
        (PAIR, "depth", "6", "counted-positions"),
        (PAIR, "depth", "2.5", "wrong-depth"),
        (EYE, "point", "A3", "right"),
        (EYE, "point", "a black stone at a3", "right"),
        (EYE, "point", "c1", "harmless-stone"),
        (EYE, "point", "b1", "no-liberty"),
        (EYE, "point", "b2", "occupied-point"),
        (EYE, "point", "no such point", "never-hurts"),
        (EYE, "point", "a3, c1", "unreadable"),
        (GoExtraStone(rows=1, cols=3, to_move="white"), "point", "b1", "helpful-stone"),
        (GoExtraStone(rows=1, cols=4), "point", "a1", "right"),
        (GoExtraStone(rows=1, cols=4), "point", "d1", "right"),
        (GoExtraStone(rows=1, cols=4), "point", "An extra stone on the point d1", "right"),
        (CORNER, "loss", "5", "right"),
        (CORNER, "loss", "-5", "right"),
        (CORNER, "loss", "3", "value-for-loss"),
        (CORNER, "loss", "0", "wrong-loss"),
        (GoExtraStone(rows=1, cols=1), "loss", "0", "right"),
        (GoExtraStone(rows=1, cols=1), "point", "None", "right"),
        (GoExtraStone(rows=1, cols=1), "point", "There is no such point", "right"),
    ],
)
def test_verdicts(problem, part, text, code):
    assert judge(problem, part, text).code == code


def test_a_failed_tree_is_shown_the_line_that_beats_it():
    hint = judge(PAIR, "lower", "pass (a1 pass pass, b1 a1 pass pass, pass)").hint
    assert [tuple(block.play) for block in hint if isinstance(block, GoBoard)] == [
        ("pass", "a1", "pass", "pass")
    ]
    assert "the score is -2" in to_text(hint)


def test_the_trees_of_a_solution_can_be_typed_as_they_are_shown():
    for problem in [PAIR, *drawn(GoProofTree, 5)]:
        lower, _, upper = problem.solution()[-3:]
        assert judge(problem, "lower", lower).code == judge(problem, "upper", upper).code == "right"


def test_an_extra_stone_is_drawn_for_a_crowded_board_on_which_not_any_corner_will_do():
    for problem in drawn(GoExtraStone, 20):
        assert 4 <= problem.board.area - len(problem.black) - len(problem.white) <= 6
        corners = [f"{col}{row}" for col in ("a", "abcd"[problem.cols - 1]) for row in (1, problem.rows)]
        codes = [judge(problem, "point", corner).code for corner in corners]
        assert codes.count("right") <= codes.count("harmless-stone") + codes.count("helpful-stone")


def test_two_by_two():
    problem = game(GoProofTree, 2, 2)
    assert (model_answer(problem, "value"), model_answer(problem, "nodes")) == ("1", "41")
    assert_sound(problem)


def proves(problem, position, tree, prover):
    if position.is_over:
        return for_player(prover, position.score - problem.value) >= 0
    replies, legal = dict(tree), {problem.name_of(move): move for move in legal_moves(position)}
    needed = replies if position.to_move is prover and OTHERS not in replies else legal
    if position.to_move is prover and not (replies and set(replies) <= {*legal, OTHERS}):
        return False
    return all(
        (below := replies.get(name, replies.get(OTHERS))) is not None
        and proves(problem, position.play(legal[name]), below, prover)
        for name in needed
    )


@st.composite
def damaged(draw, tree):
    choices = st.sampled_from([None] * 20 + ["drop", "a1", "b1", "pass", OTHERS])
    kept = {draw(choices) or move: draw(damaged(replies)) for move, replies in tree}
    return tuple(Branch(move, replies) for move, replies in kept.items() if move != "drop")


@settings(max_examples=150)
@given(st.data(), st.sampled_from([PAIR, game(GoProofTree, 1, 4, "b1")]), st.sampled_from(Player))
def test_the_checker_follows_the_definition(data, problem, prover):
    tree = data.draw(damaged(problem.ask(("lower", "upper")[prover]).solve()))
    flaw = first_flaw(problem.position, tree, prover, problem.value)
    assert (flaw is None) == proves(problem, problem.position, tree, prover)


def test_a_tree_that_stands_for_too_much_goes_to_staff():
    assert mark(game(GoProofTree, 3, 3), "upper", {"upper": "* " * 30}, key="pass").code == "over-budget"


def test_a_key_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr("gamegrader.solvers.go.proofs.POSITION_BUDGET", 500)
    with pytest.raises(OverBudget, match="more than 500 positions"):
        model_answer(game(GoProofTree, 3, 3), "upper")


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (GoMinimax, {"rows": 3, "cols": 4}, "3×4 board is too large"),
        (GoMinimax, {"rows": 1, "cols": 2, "moves": ["a1", "b1", "a1"]}, "superko"),
        (GoProofTree, {"rows": 2, "cols": 2, "moves": ["pass", "pass"]}, "already over"),
        (GoExtraStone, {"rows": 2, "cols": 2, "black": ["a1"], "white": ["a1"]}, "a1 has two stones"),
        (GoExtraStone, {"rows": 2, "cols": 2, "black": ["c1"]}, "c1 is off"),
        (GoExtraStone, {"rows": 1, "cols": 3, "black": ["a1"], "white": ["b1"]}, "a1 has no liberty"),
        (GoMinimax.Options, {"rows": 2}, "give both"),
        (GoMinimax.Options, {"rows": 4, "cols": 4}, "too large"),
    ],
)
def test_refusals(kind, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        kind(**fields)
