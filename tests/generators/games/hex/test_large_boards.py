import json

import pytest
from pydantic import ValidationError

from gamegrader.generators.games.hex.andor_build import HexAndOrBuild
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.games.hex.mustplay import HexMustplay
from gamegrader.generators.games.hex.winning_moves import HexWinningMoves
from gamegrader.generators.marking import model_answer
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import each
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search
from tests.generators.judging import assert_sound, drawn, judge
from tests.paths import DATA

CASES = [json.loads(line) for line in (DATA / "hex-benchmark-large.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES[1:6] + CASES[7:20] + CASES[33:45])
def test_positions_from_an_independent_solver(case):
    problem = HexWinningMoves(**{field: case[field] for field in HexWinningMoves.model_fields})
    assert model_answer(problem, "moves") == (", ".join(sorted(case["winning_moves"])) or "none")


@pytest.mark.parametrize("size", [8, 9])
def test_a_drawn_position_is_explained_and_a_wrong_move_is_shown_a_reply_that_wins(size):
    for problem in drawn(HexWinningMoves, 3, size=size):
        assert_sound(problem)
        winners = sum(Search(problem.board).winning_moves(problem.position))
        for move in list(each(problem.empty & ~winners))[::15]:
            outcome = judge(problem, "moves", problem.name_of(move))
            (figure,) = (block for block in outcome.feedback if isinstance(block, HexBoard))
            end, played = problem.position.play_out(problem.line(figure.play))
            assert (outcome.status, played[0], len(played)) == ("wrong", move, 2)
            assert not Search(problem.board).prove(end).mover_wins


def test_a_plan_with_a_large_carrier_has_no_link_that_is_not_needed():
    problem = HexWinningMoves(
        size=8,
        black=["a2", "a7", "c2", "d3", "d6", "e4", "e5", "e8", "f8", "g8", "h8"],
        white=["b2", "c4", "d7", "d8", "f3", "f5", "f6", "g4", "h1", "h7"],
        to_move="white",
    )
    assert_sound(problem)
    planner = Planner(Search(problem.board), problem.side)
    links = [link for link in planner.moving_first(problem.stones, problem.empty).links if not link.is_pair]
    assert links and not any(problem.board.joins(problem.side, link.stones) for link in links)


@pytest.mark.parametrize(("size", "fewest"), [(8, 12), (9, 20)])
def test_a_large_board_is_not_drawn_with_too_few_stones(size, fewest):
    assert HexWinningMoves.Options(size=size, stones=fewest).stones == fewest
    with pytest.raises(ValidationError, match=f"{size}×{size} needs at least {fewest} stones"):
        HexWinningMoves.Options(size=size, stones=fewest - 1)


def test_an_opening_runs_out_of_budget():
    problem = HexWinningMoves(size=9, black=["e5"], to_move="white")
    with pytest.raises(OverBudget, match="more than 500 positions"):
        Search(problem.board, 500).winning_moves(problem.position)


@pytest.mark.parametrize(("kind", "largest"), [(HexWinningMoves, 9), (HexMustplay, 7), (HexAndOrBuild, 7)])
def test_each_type_refuses_a_board_beyond_its_own_largest(kind, largest):
    for model in (kind, kind.Options):
        with pytest.raises(ValidationError, match=f"less than or equal to {largest}"):
            model(size=largest + 1)
