from functools import cache
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.solvers.tiles import Puzzle, scrambles

STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)
EIGHT = Puzzle(3, 3)


def children(puzzle, board, steps=STEPS):
    blank = board.index(0)
    for down, right in steps:
        row, col = blank // puzzle.cols + down, blank % puzzle.cols + right
        if 0 <= row < puzzle.rows and 0 <= col < puzzle.cols:
            tiles, cell = list(board), row * puzzle.cols + col
            tiles[blank], tiles[cell] = tiles[cell], 0
            yield bytes(tiles)


@cache
def breadth_first(puzzle, start, goal=None, steps=STEPS):
    """The depth of each position met."""
    depths, queue = {start: 0}, [start]
    for board in queue:
        for child in children(puzzle, board, steps):
            if goal in depths:
                return depths
            if child not in depths:
                depths[child] = depths[board] + 1
                queue.append(child)
    return depths


@st.composite
def scrambled(draw):
    board = EIGHT.goal
    for choice in draw(st.lists(st.integers(0, 11), max_size=30)):
        options = list(children(EIGHT, board))
        board = options[choice % len(options)]
    return board


@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (2, 3), (3, 2)])
def test_every_small_board_agrees_with_breadth_first_search(shape):
    puzzle = Puzzle(*shape)
    depths = breadth_first(puzzle, puzzle.goal)
    assert puzzle.reachable == len(depths)
    assert dict(scrambles(puzzle, 0, 31)) == depths
    for board in map(bytes, permutations(puzzle.goal)):
        slides = puzzle.solve(board)
        assert (None if slides is None else len(slides)) == depths.get(board)
        assert slides is None or puzzle.follow(board, slides)[len(slides)] == puzzle.goal


@settings(max_examples=40)
@given(scrambled(), st.permutations(STEPS).map(tuple))
def test_length_and_positions_met_agree_with_a_search_in_any_order(board, steps):
    depths, slides = breadth_first(EIGHT, board, EIGHT.goal, steps), EIGHT.solve(board)
    assert len(slides) == depths[EIGHT.goal]
    assert EIGHT.follow(board, slides)[len(slides)] == EIGHT.goal
    fewest, most = EIGHT.met(board, len(slides))
    assert fewest <= len(depths) <= most


@given(scrambled())
def test_a_pass_of_ida_star_meets_the_goal_only_within_the_true_length(board):
    length = len(EIGHT.solve(board))
    for bound in (length - 2, length) if length else ():
        ends = {EIGHT.follow(board, end)[-1] for end in EIGHT.dead_ends(board, bound)}
        assert (EIGHT.goal in ends) == (bound == length)


@given(scrambled(), st.integers(0, 5))
def test_walks_counts_the_nodes_of_the_tree(board, depth):
    def nodes(board, depth):
        return 1 + sum(nodes(child, depth - 1) for child in children(EIGHT, board) if depth)

    assert EIGHT.walks(board, depth) == nodes(board, depth)


@pytest.mark.parametrize("tiles", [(8, 6, 7, 2, 5, 4, 3, 0, 1), (6, 4, 7, 8, 5, 0, 3, 2, 1)])
def test_the_two_hardest_boards_take_31_slides(tiles):
    assert len(EIGHT.solve(bytes(tiles))) == 31
