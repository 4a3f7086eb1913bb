"""The rules of Go and the counted search, against versions written with sets of coordinates."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamegrader.generators.games.go.helpers.moves import replay
from gamegrader.generators.games.go.helpers.random_positions import random_game
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.alpha_beta import count_search, trace_search
from gamegrader.solvers.go.kernels import alpha_beta as kernel
from gamegrader.solvers.go.rules import Position, board_of, each


def region(grid, start):
    """The points joined to `start` that hold what it holds, and what their other neighbours hold."""
    inside, rim, queue = {start}, set(), [start]
    for row, col in queue:
        for near in {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)} & grid.keys() - inside:
            if grid[near] == grid[start]:
                inside.add(near)
                queue.append(near)
            else:
                rim.add(grid[near])
    return inside, rim


def after(history, point, colour):
    """The grid after a move, or None if that is illegal. Black is 1, White -1 and an empty point 0."""
    grid = history[-1] | {point: colour}
    grid |= {p: 0 for p in grid if grid[p] == -colour and 0 not in region(grid, p)[1]}
    return grid if not history[-1][point] and 0 in region(grid, point)[1] and grid not in history else None


def score(grid):
    return sum(grid[point] or sum(region(grid, point)[1]) for point in grid)


def alpha_beta(history, colour, passed, alpha, beta, pass_first):
    """The value for the mover, and the nodes."""
    nodes, points = 1, sorted(history[-1])
    for move in [None, *points] if pass_first else [*points, None]:
        if move is None and passed:
            alpha = max(alpha, colour * score(history[-1]))
        elif grid := history[-1] if move is None else after(history, move, colour):
            value, below = alpha_beta([*history, grid], -colour, move is None, -beta, -alpha, pass_first)
            alpha, nodes = max(alpha, -value), nodes + below
        if alpha >= beta:
            return beta, nodes
    return alpha, nodes


def grids(position):
    board = position.board
    return [
        {board.place(point): bool(point & black) - bool(point & white) for point in each(board.points)}
        for black, white in position.history
    ]


def game(rows, cols, length, seed):
    board = board_of(rows, cols)
    return replay(board, random_game(Random(seed), board, length, pass_chance=0.1))


@given(st.builds(game, st.integers(1, 4), st.integers(1, 5), st.integers(0, 40), st.integers()))
def test_moves_captures_and_scores_follow_the_definitions(position):
    history, colour = grids(position), 1 - 2 * position.to_move
    expected = {point: grid for point in history[-1] if (grid := after(history, point, colour))}
    found = {position.board.place(p): grids(position.play(p))[-1] for p in position.legal_points()}
    assert found == expected
    assert position.score == score(history[-1])


@pytest.mark.parametrize("pass_first", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 3), (4, 1), (2, 2), (2, 3), (3, 3)])
def test_both_searches_count_as_the_definition_does(rows, cols, pass_first):
    area, compared = rows * cols, 0
    for seed in range(2000):
        position = game(rows, cols, area + seed % 20, seed)
        try:
            fast = count_search(position, pass_first, 200)
        except OverBudget:
            continue
        slow, colour = trace_search(position, pass_first, 200), 1 - 2 * position.to_move
        value, nodes = alpha_beta(grids(position), colour, position.passes, -area, area, pass_first)
        assert (fast.value, fast.nodes) == (slow.value, slow.nodes) == (colour * value, nodes)
        if (compared := compared + 1) == 12:
            break
    assert compared == 12


@pytest.mark.parametrize(("pass_first", "nodes"), [(True, 1_446), (False, 19_397_529)])
def test_the_empty_two_by_two_board(pass_first, nodes):
    root = count_search(Position(board_of(2, 2)), pass_first)
    assert (root.value, root.nodes) == (1, nodes)


def test_a_budget_is_exact():
    empty = Position(board_of(2, 2))
    assert count_search(empty, True, 1_446).nodes == 1_446
    with pytest.raises(OverBudget, match="1,445 nodes"):
        count_search(empty, True, 1_445)


def test_a_search_deeper_than_the_stack_is_over_budget(monkeypatch):
    monkeypatch.setattr(kernel, "DEEPEST", 5)
    with pytest.raises(OverBudget, match="moves deep"):
        count_search(Position(board_of(2, 2)), True)
