from hypothesis import given

from gamegrader.solvers.bitboards import Player
from gamegrader.solvers.hex.board import board_of
from gamegrader.solvers.hex.distance import distance, shortest_route
from tests.solvers.hex.plain_hex import joined, positions, subsets


@given(positions(largest=11, most_empty=8))
def test_a_route_is_a_smallest_set_that_joins(position):
    (board, mine, theirs, mover), empty = position, position.empty
    for player, stones in ((mover, mine), (mover.opponent, theirs)):
        joining = [cells for cells in subsets(empty) if joined(board, player, stones | cells)]
        fewest = min(map(int.bit_count, joining), default=None)
        smallest = [cells for cells in joining if cells.bit_count() == fewest] or [None]
        assert distance(board, player, stones, empty) == fewest
        assert shortest_route(board, player, stones, empty) in smallest


def test_empty_joined_and_cut_boards():
    board = board_of(11)
    top = board.borders[Player.BLACK][0]
    assert distance(board, Player.BLACK, 0, board.cells) == 11
    assert shortest_route(board, Player.WHITE, top, board.cells & ~top) == 0
    assert shortest_route(board, Player.BLACK, 0, board.cells & ~top) is None
