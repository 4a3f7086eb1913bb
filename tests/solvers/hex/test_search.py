import pytest
from hypothesis import given

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.board import Position, board_of
from gamegrader.solvers.hex.kernels import dfpn, table, words
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search
from tests.solvers.hex.plain_hex import joined, positions, winning_moves, wins


def empty_board(size):
    return Position(board_of(size), 0, 0, Player.BLACK)


@given(positions(largest=9))
def test_winning_moves_agree_with_plain_search(position):
    assert Search(position.board).winning_moves(position) == winning_moves(position)


@given(positions(largest=9))
def test_the_winner_needs_only_the_carrier(position):
    board, mine, theirs, mover = position
    mover_wins, carrier = Search(board).prove(position)
    assert not carrier & ~position.empty
    assert wins(board, *((mover, mine) if mover_wins else (mover.opponent, theirs)), carrier, mover_wins)


@given(positions(largest=6, most_empty=18))
def test_a_move_is_left_out_only_if_a_search_of_its_own_refutes_it(position):
    alone = [c for c in each(position.empty) if not Search(position.board).prove(position.play(c)).mover_wins]
    assert Search(position.board).winning_moves(position) == alone


def test_the_search_is_the_same_without_numba():
    """The empty cells lie on both sides of bit 64, where a slip in the wide words would show."""
    board = board_of(9)
    black = sum(board.cell(row, col) for row in range(4) for col in range(4, 9))
    white = sum(board.cell(row, col) for row in range(4, 9) for col in range(4))
    corner = sum(board.cell(row, col) for row in range(4) for col in range(4))
    position = Position(board, black | corner, white, Player.BLACK)
    compiled, plain = Search(board), Search(board)
    plain._solve, plain._table = dfpn.solve, table.new_table(plain.budget, words.PLAIN)
    assert plain.winning_moves(position) == compiled.winning_moves(position)
    assert plain.prove(position) == compiled.prove(position)
    assert plain.nodes == compiled.nodes > 20


def test_a_board_beyond_the_words_is_refused():
    with pytest.raises(OverBudget, match="up to 9×9"):
        Search(board_of(10))


def test_the_budget_is_counted_in_nodes():
    board, search = board_of(4), Search(board_of(4))
    assert [board.place(c) for c in search.winning_moves(empty_board(4))] == [(0, 3), (1, 2), (2, 1), (3, 0)]
    with pytest.raises(OverBudget):
        Search(board, budget=search.nodes - 1).winning_moves(empty_board(4))


def test_the_empty_6x6_board_has_its_24_known_winning_moves():
    board = board_of(6)
    losers = board.cells - sum(Search(board).winning_moves(empty_board(6)))
    top = {(0, col) for col in range(5)} | {(1, 0)}
    assert set(map(board.place, each(losers))) == top | {(5 - row, 5 - col) for row, col in top}


def survives(planner, stones, links):
    """Play the plan against every order of the opponent's moves."""
    assert sum(link.cells for link in links).bit_count() == sum(link.cells.bit_count() for link in links)
    if not links:
        return joined(planner.search.board, planner.player, stones)
    for link in links:
        others, replies = [other for other in links if other != link], planner.replies(link)
        assert sum(reply.intrusions for reply in replies) == link.cells
        for intrusions, plan in replies:
            assert not plan.cells & (intrusions | ~link.cells)
            if not survives(planner, stones | plan.move, [*others, *plan.links]):
                return False
    return True


@given(positions(largest=5, most_empty=10))
def test_a_plan_wins_against_every_defence(position):
    board, mine, theirs, mover = position
    ours, others = (Planner(Search(board), player) for player in (mover, mover.opponent))
    attack, defence = ours.moving_first(mine, position.empty), others.moving_second(theirs, position.empty)
    assert (attack is None) != (defence is None)
    planner, stones, plan = (ours, mine, attack) if attack else (others, theirs, defence)
    assert not plan.cells & ~position.empty
    assert survives(planner, stones | plan.move, plan.links)
