from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import all_of, any_of, gate, written
from gamegrader.solvers.hex.and_or.strategies import expression_of, paths, plans_for
from gamegrader.solvers.hex.board import Position, board_of
from gamegrader.solvers.hex.pairing import losing_choice
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search
from tests.solvers.hex.plain_hex import joined, positions, subsets, wins

BOARD = board_of(3)

# A tree is a cell, or whether it is an AND and then its terms.
trees = st.recursive(
    st.sampled_from(list(each(BOARD.cells))),
    lambda terms: st.tuples(st.booleans(), st.lists(terms, min_size=2, max_size=4).map(tuple)),
    max_leaves=24,
)


def built(tree):
    return tree if isinstance(tree, int) else gate(tree[0], map(built, tree[1]))


def is_true(tree, cells):
    if isinstance(tree, int):
        return bool(tree & cells)
    return (all if tree[0] else any)(is_true(term, cells) for term in tree[1])


def plain_game(tree):
    @cache
    def forces(taken, empty, is_players_turn):
        if is_true(tree, taken) or not is_true(tree, taken | empty):
            return is_true(tree, taken)
        results = (forces(taken | c * is_players_turn, empty ^ c, not is_players_turn) for c in each(empty))
        return any(results) if is_players_turn else all(results)

    return forces


def every_path(board, player, stones, empty):
    return any_of(all_of(each(path)) for path in paths(board, player, stones, empty))


def stones_of(position, player):
    return position.mine if player == position.to_move else position.theirs


@given(trees, st.booleans())
def test_the_checker_agrees_with_playing_out_the_whole_board(tree, first):
    forces, checker = plain_game(tree), StrategyChecker()
    assert checker.can_force(built(tree), first) == forces(0, BOARD.cells, first)
    keeping = sum(c for c in each(BOARD.cells) if forces(c * first, BOARD.cells ^ c, not first))
    assert checker.keeping_moves(built(tree), BOARD.cells, first) == keeping


@given(trees, st.booleans())
def test_a_line_settles_the_expression_and_its_winner_never_slips(tree, turn):
    forces, taken, empty = plain_game(tree), 0, BOARD.cells
    result = forces(taken, empty, turn)
    for move in StrategyChecker().line(built(tree), turn):
        assert move & empty
        taken, empty, turn = taken | move * turn, empty ^ move, not turn
        assert forces(taken, empty, turn) == result
    assert is_true(tree, taken) == is_true(tree, taken | empty) == result


@given(trees, st.sampled_from(Player), st.sampled_from(list(subsets(BOARD.cells))))
def test_a_cell_set_that_does_not_join_is_found_if_there_is_one(tree, player, stones):
    failing = [s for s in subsets(BOARD.cells) if is_true(tree, s) and not joined(BOARD, player, stones | s)]
    found = StrategyChecker().unjoined(built(tree), BOARD, player, stones)
    assert found in (failing or [None])
    assert not any(is_true(tree, found ^ cell) for cell in each(found or 0))


@given(positions(), st.sampled_from(Player))
def test_the_paths_are_the_minimal_sets_that_join(position, player):
    board, stones = position.board, stones_of(position, player)
    joining = {cells for cells in subsets(position.empty) if joined(board, player, stones | cells)}
    minimal = [cells for cells in joining if not any(cells ^ cell in joining for cell in each(cells))]
    assert sorted(paths(board, player, stones, position.empty)) == sorted(minimal)


@given(positions(), st.sampled_from(Player))
def test_the_or_of_all_paths_can_be_forced_just_by_the_winner(position, player):
    game, first = (
        (position.board, player, stones_of(position, player), position.empty),
        player == position.to_move,
    )
    assert StrategyChecker().can_force(every_path(*game), first) == wins(*game, first)


@given(positions(largest=6, most_empty=16), st.sampled_from(Player))
def test_every_plan_gives_a_winning_strategy_and_the_loser_has_none(position, player):
    board, first = position.board, player == position.to_move
    planner = Planner(Search(board), player)
    plans = list(plans_for(planner, position))
    assert bool(plans) == (Search(board).prove(position).mover_wins == first)
    for plan in plans[:3]:
        expression = expression_of(plan, planner)
        assert StrategyChecker().unjoined(expression, board, player, stones_of(position, player)) is None
        assert StrategyChecker().can_force(expression, first)


@given(positions(), st.randoms())
def test_a_pairing_wins_if_every_choice_joins(position, rng):
    board, stones, _, player = position
    cells = rng.sample(list(each(position.empty)), position.empty.bit_count())
    pairs = list(zip(cells[::2], cells[1::2], strict=False))
    failing = [sum(choice) for choice in product(*pairs) if not joined(board, player, stones | sum(choice))]
    assert losing_choice(board, player, stones, list(map(sum, pairs))) in (failing or [None])


def test_independent_pairs_are_not_searched_together():
    cells = list(each(board_of(11).cells))
    pairs = all_of(any_of(pair) for pair in zip(cells[::2], cells[1::2], strict=False))
    assert StrategyChecker(budget=5000).can_force(pairs, moving_first=False)


def test_work_beyond_a_budget_is_refused():
    board = board_of(4)
    expression = every_path(board, Player.BLACK, 0, board.cells)
    assert StrategyChecker().can_force(expression, moving_first=True)
    with pytest.raises(OverBudget):
        StrategyChecker(budget=written(expression)).can_force(expression, moving_first=True)
    with pytest.raises(OverBudget):
        StrategyChecker(budget=100).unjoined(expression, board, Player.BLACK, 0)
    planner = Planner(Search(board), Player.BLACK)
    with pytest.raises(OverBudget, match="more than 5 cells"):
        expression_of(next(plans_for(planner, Position(board, 0, 0, Player.BLACK))), planner, most=5)
