from functools import cache
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Player, Position, board_of, each
from gamegrader.solvers.hex.bridges import bridge_chain
from gamegrader.solvers.hex.search import Search


def joined(size, stones, axis):
    reached, frontier = set(), [cell for cell in stones if cell[axis] == 0]
    while frontier:
        row, col = cell = frontier.pop()
        if cell in stones and cell not in reached:
            reached.add(cell)
            frontier += [(row + r, col + c) for r, c in ((0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1))]
    return any(cell[axis] == size - 1 for cell in reached)


@cache
def wins_with(size, mine, theirs, axis, move):
    mine |= {move}
    replies = set(product(range(size), repeat=2)) - mine - theirs
    return joined(size, mine, axis) or not any(wins_with(size, theirs, mine, 1 - axis, r) for r in replies)


@st.composite
def positions(draw):
    size = draw(st.integers(1, 5))
    cells = draw(st.permutations(list(product(range(size), repeat=2))))
    stones = cells[draw(st.integers(min(4, size * size), min(9, size * size))) :]
    mine, theirs, player = frozenset(stones[::2]), frozenset(stones[1::2]), draw(st.sampled_from(Player))
    assume(not joined(size, mine, player) and not joined(size, theirs, player.opponent))
    board = board_of(size)
    return Position(board, *(sum(board.cell(*cell) for cell in s) for s in (mine, theirs)), player)


def slow_winners(position):
    board = position.board
    mine, theirs = (frozenset(map(board.place, each(s))) for s in (position.mine, position.theirs))
    empty = each(position.empty)
    return [c for c in empty if wins_with(board.size, mine, theirs, position.to_move, board.place(c))]


@given(positions())
def test_winning_moves_agree_with_plain_search(position):
    assert Search().winning_moves(position) == slow_winners(position)


@given(positions())
def test_the_winner_needs_only_the_carrier(position):
    proof = Search().prove(position)
    spare = position.empty & ~proof.carrier
    side = "theirs" if proof.mover_wins else "mine"
    handicapped = position._replace(**{side: getattr(position, side) | spare})
    assert not handicapped.is_over
    assert bool(slow_winners(handicapped)) == proof.mover_wins


@given(positions())
def test_a_line_of_play_ends_with_the_winner_bridged(position):
    winner = position.to_move if slow_winners(position) else position.to_move.opponent
    moves, bridges = Search().line(position)
    for move in moves:
        assert move & position.empty
        position = position.play(move)
    assert position.to_move == winner.opponent
    assert bridge_chain(position.board, winner, position.theirs, position.empty) == bridges


def test_the_budget_is_counted_in_nodes():
    empty = Position(board_of(4), 0, 0, Player.BLACK)
    search = Search()
    assert [empty.board.place(c) for c in search.winning_moves(empty)] == [(0, 3), (1, 2), (2, 1), (3, 0)]
    with pytest.raises(OverBudget):
        Search(budget=search.nodes - 1).winning_moves(empty)
