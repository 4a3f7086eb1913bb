"""Each rule alone, run as plain Python. One that is unsound would mark a right answer wrong."""

import sys

from hypothesis import given

from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.board import board_of
from gamegrader.solvers.hex.kernels import carriers, connections, inferior, lessons, network
from gamegrader.solvers.hex.kernels.grid import PLACES, grid_of
from gamegrader.solvers.hex.kernels.words import PLAIN
from gamegrader.solvers.hex.search import Search
from tests.solvers.hex.plain_hex import joined, positions, subsets, winning_moves, wins


@given(positions())
def test_a_dead_cell_never_changes_the_winner(position):
    board, mine, theirs, mover = position
    for cell in each(inferior.dead(grid_of(board.size), mover, mine, theirs)):
        for taken in subsets(position.empty):
            assert joined(board, mover, mine | taken | cell) == joined(board, mover, (mine | taken) & ~cell)


@given(positions())
def test_captured_cells_are_as_good_as_stones(position):
    (board, mine, theirs, mover), empty = position, position.empty
    cells = inferior.captured(grid_of(board.size), mover, mine, theirs)
    assert not cells & ~empty
    for first in (True, False):
        assert wins(board, mover, mine | cells, empty ^ cells, first) == wins(
            board, mover, mine, empty, first
        )


@given(positions())
def test_what_a_move_would_capture_is_as_good_as_stones_after_it(position):
    (board, mine, _, mover), empty = position, position.empty
    captures = network.new_networks(PLAIN)[0]["captures"]
    inferior.find_captures(grid_of(board.size), mover, mine, empty, captures)
    for move in each(empty):
        if cells := captures[move.bit_length() - 1]:
            stones, left = mine | move, empty ^ move
            assert not cells & ~left
            assert wins(board, mover, stones, left, False) == wins(
                board, mover, stones | cells, left ^ cells, False
            )


def test_a_stone_on_the_second_row_would_capture_its_bridge_to_the_border():
    board, captures = board_of(9), network.new_networks(PLAIN)[0]["captures"]
    inferior.find_captures(grid_of(9), Player.BLACK, 0, board.cells, captures)
    assert captures[board.cell(7, 4).bit_length() - 1] == board.cell(8, 3) | board.cell(8, 4)


@given(positions())
def test_filling_in_keeps_the_winner(position):
    (board, mine, theirs, mover), empty = position, position.empty
    own, other = inferior.fill_in(grid_of(board.size), mover, mine, theirs)
    left = empty & ~(own | other)
    for first in (True, False):
        expected = wins(board, mover, mine, empty, first)
        assert wins(board, mover, own, left, first) == expected
        assert wins(board, mover.opponent, other, left, not first) != expected


@given(positions())
def test_some_winning_move_is_not_vulnerable(position):
    board, mine, theirs, mover = position
    futile, replies = inferior.vulnerable(grid_of(board.size), mover, mine, theirs, position.empty)
    winners = sum(winning_moves(position))
    assert not winners or winners & ~futile
    for cell in each(futile):
        after = (inferior.dead(grid_of(board.size), mover, mine, theirs | r) for r in each(replies & ~cell))
        assert any(cell & dead for dead in after)


@given(positions(largest=9, most_empty=10))
def test_a_virtual_connection_holds_within_its_carrier(position):
    (board, mine, _, mover), empty = position, position.empty
    points = network.new_networks(PLAIN)[0]
    network.survey(grid_of(board.size), points, mover, mine, empty)
    full = connections.connect(points)
    threats = [carrier for carrier in points["threats"] if carrier != carriers.NONE]
    if full != carriers.NONE:
        assert not full & ~empty and wins(board, mover, mine, full, False)
    for carrier in threats:
        assert not carrier & ~empty and wins(board, mover, mine, carrier, True)
    assert threats or full != carriers.NONE or not any(joined(board, mover, mine | c) for c in each(empty))


@given(positions())
def test_a_shrunk_carrier_still_wins(position):
    (board, mine, _, mover), empty = position, position.empty
    carrier = lessons.shrunk(grid_of(board.size), mover, mine, empty)
    for first in (True, False):
        assert wins(board, mover, mine, carrier, first) == wins(board, mover, mine, empty, first)


def as_int(word):
    return word if isinstance(word, int) else int.from_bytes(bytes(word), sys.byteorder)


@given(positions(largest=9, most_empty=20))
def test_every_lesson_and_solved_node_that_a_search_keeps_is_true(position):
    board, search = position.board, Search(position.board)
    search.winning_moves(position)
    known, claims = search._table.lessons, []
    for winner in Player:
        for index, lesson in enumerate(known.learnt[winner, : known.counts[winner]]):
            block, slot = divmod(index, lessons.BLOCK)
            rows = known.needs[winner, :PLACES, block].tolist()
            stones = sum(1 << cell for cell, row in enumerate(rows) if row >> slot & 1)
            claims.append((winner, stones, as_int(lesson["carrier"]), lesson["moving_first"]))
    for node in search._table.nodes[1 : search.nodes + 1]:
        if not (node["proof"] and node["disproof"]):
            mover, won = Player(node["player"]), not node["proof"]
            winner, stones = (mover, node["mine"]) if won else (mover.opponent, node["theirs"])
            claims.append((winner, as_int(stones), as_int(node["carrier"]), won))
    assert claims
    for winner, stones, carrier, first in [claim for claim in claims if claim[2].bit_count() <= 8][-10:]:
        assert wins(board, winner, stones, carrier, bool(first))
