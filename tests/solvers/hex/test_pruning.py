"""Each rule alone, run as plain Python. One that is unsound would mark a right answer wrong."""

from hypothesis import given

from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.kernels import connections, inferior, lessons, network
from gamegrader.solvers.hex.kernels.grid import grid_of
from gamegrader.solvers.hex.search import Search
from tests.solvers.hex.plain_hex import joined, positions, subsets, winning_moves, wins


@given(positions())
def test_a_dead_cell_never_changes_the_winner(position):
    board, mine, theirs, mover = position
    for cell in each(inferior.dead(grid_of(board), mover, mine, theirs)):
        for taken in subsets(position.empty):
            assert joined(board, mover, mine | taken | cell) == joined(board, mover, (mine | taken) & ~cell)


@given(positions())
def test_captured_cells_are_as_good_as_stones(position):
    (board, mine, theirs, mover), empty = position, position.empty
    cells = inferior.captured(grid_of(board), mover, mine, theirs)
    assert not cells & ~empty
    for first in (True, False):
        assert wins(board, mover, mine | cells, empty ^ cells, first) == wins(
            board, mover, mine, empty, first
        )


@given(positions())
def test_filling_in_keeps_the_winner(position):
    (board, mine, theirs, mover), empty = position, position.empty
    own, other = inferior.fill_in(grid_of(board), mover, mine, theirs)
    left = empty & ~(own | other)
    for first in (True, False):
        expected = wins(board, mover, mine, empty, first)
        assert wins(board, mover, own, left, first) == expected
        assert wins(board, mover.opponent, other, left, not first) != expected


@given(positions())
def test_some_winning_move_is_not_vulnerable(position):
    board, mine, theirs, mover = position
    futile, replies = inferior.vulnerable(grid_of(board), mover, mine, theirs, position.empty)
    winners = sum(winning_moves(position))
    assert not winners or winners & ~futile
    for cell in each(futile):
        after = (inferior.dead(grid_of(board), mover, mine, theirs | r) for r in each(replies & ~cell))
        assert any(cell & dead for dead in after)


@given(positions(most_empty=10))
def test_a_virtual_connection_holds_within_its_carrier(position):
    (board, mine, _, mover), empty = position, position.empty
    points, found = network.new_network(), connections.new_connections()
    full = connections.connect(
        points, found, empty, network.survey(grid_of(board), points, mover, mine, empty)
    )
    threats = list(map(int, found.threats[1 : found.threats[0] + 1]))
    if full != connections.NONE:
        assert not full & ~empty and wins(board, mover, mine, int(full), False)
    for carrier in threats:
        assert not carrier & ~empty and wins(board, mover, mine, carrier, True)
    assert threats or full != connections.NONE or not any(joined(board, mover, mine | c) for c in each(empty))


@given(positions())
def test_a_shrunk_carrier_still_wins(position):
    (board, mine, _, mover), empty = position, position.empty
    carrier = lessons.shrunk(grid_of(board), mover, mine, empty)
    for first in (True, False):
        assert wins(board, mover, mine, carrier, first) == wins(board, mover, mine, empty, first)


@given(positions(most_empty=20))
def test_every_lesson_and_solved_node_that_a_search_keeps_is_true(position):
    board, search = position.board, Search(position.board)
    search.winning_moves(position)
    learnt, claims = search._table.lessons, []
    for winner in Player:
        fields = (field[winner, : learnt.counts[winner]].tolist() for field in learnt[:3])
        claims += [(winner, *lesson) for lesson in zip(*fields, strict=True)]
    for node in search._table.nodes[1 : search.nodes + 1]:
        if not (node["proof"] and node["disproof"]):
            mover, won = Player(node["player"]), not node["proof"]
            winner, stones = (mover, node["mine"]) if won else (mover.opponent, node["theirs"])
            claims.append((winner, int(stones), int(node["carrier"]), won))
    assert claims
    for winner, stones, carrier, first in [claim for claim in claims if claim[2].bit_count() <= 8][-10:]:
        assert wins(board, winner, stones, carrier, bool(first))
