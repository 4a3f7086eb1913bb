from itertools import permutations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.board import Position, board_of
from gamegrader.solvers.hex.move_orders import OrderSearch
from gamegrader.solvers.hex.negamax import CountedSearch
from tests.solvers.hex.plain_hex import joined, positions, winning_moves

EMPTY = Position(board_of(3), 0, 0, Player.BLACK)


def negamax(position, order):
    """The move found and the calls made, by really making them."""
    calls = []

    def search(position):
        calls.append(position)
        board, mine, theirs, mover = position
        for cell in order:
            is_empty = not cell & (mine | theirs)
            if is_empty and (joined(board, mover, mine | cell) or not search(position.play(cell))):
                return cell
        return 0

    return search(position), len(calls)


@given(positions(largest=5, most_empty=7), st.data())
def test_the_count_is_that_of_the_search(position, data):
    assume(not position.is_over)
    order = data.draw(st.permutations(list(each(position.board.cells))))
    search = CountedSearch(order)
    assert search.run(position) == negamax(position, order)
    assert search.calls_by_move(position) == {
        cell: 0 if position.play(cell).is_over else negamax(position.play(cell), order)[1]
        for cell in winning_moves(position)
    }


@settings(max_examples=30)
@given(positions(largest=4, most_empty=5), st.booleans())
def test_the_best_order_is_the_best_of_all_orders(position, most):
    assume(not position.is_over and position.empty.bit_count() <= 5)
    calls = {order: negamax(position, order)[1] for order in permutations(each(position.empty))}
    best, orders = (max if most else min)(calls.values()), OrderSearch(position, most)
    assert calls[orders.best().order] == orders.best().calls == best
    assert calls[orders.reaching(best).order] == best
    assert orders.reaching(best + 1 if most else best - 1) is None


def test_the_extremes_of_the_empty_board():
    assert negamax(EMPTY, OrderSearch(EMPTY).best().order)[1] == 129
    slowest = [EMPTY.board.cell(*divmod(place, 3)) for place in (0, 1, 8, 7, 3, 5, 2, 6, 4)]
    assert CountedSearch(slowest).run(EMPTY).calls == negamax(EMPTY, slowest)[1] == 38_055


def test_budgets():
    with pytest.raises(OverBudget, match="100 different positions"):
        CountedSearch(list(each(EMPTY.empty)), budget=100).run(EMPTY)
    with pytest.raises(OverBudget, match="100 steps"):
        OrderSearch(EMPTY, budget=100).best()
