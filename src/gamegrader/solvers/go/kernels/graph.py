"""Every board of one small shape, with its score and the board that each stone leads to.

A board's code is the base-3 number whose digits are its points in row order: 1 for Black, 2 for White.
Nothing here depends on history, so superko is left to the search.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gamegrader.solvers.compiling import compiled, count, kernel

Array = Any
NO_BOARD = -1


class Shape(NamedTuple):
    cols: int
    points: int
    first_column: int
    last_column: int
    digits: Array
    """For each set of points, the code of the board with Black on just those."""


class Graph(NamedTuple):
    """Each array is indexed by a player, then by a board."""

    after: Array
    """The boards that the player's stones lead to, the most promising first, and then `NO_BOARD`."""
    score: Array
    stones: Array
    promise: Array
    """A guess at how good the board is, which only orders moves."""


def shape_of(rows: int, cols: int) -> Shape:
    size, column = rows * cols, sum(1 << row * cols for row in range(rows))
    digits = np.array([int(f"{points:b}", 3) for points in range(1 << size)])
    return Shape(cols, (1 << size) - 1, column, column << cols - 1, digits)


@cache
def graph_of(rows: int, cols: int) -> Graph:
    size = rows * cols
    after = np.full((2, 3**size, size + 1), NO_BOARD, np.int32)
    graph = Graph(after, *(np.zeros((2, 3**size), np.int8) for _ in range(3)))
    compiled(tabulate)(shape_of(rows, cols), graph)
    for boards, promise in zip(after, graph.promise, strict=True):
        order = np.lexsort((-promise[boards], boards == NO_BOARD))
        boards[:] = np.take_along_axis(boards, order, axis=1)
    return graph


@kernel
def tabulate(shape: Shape, graph: Graph) -> None:
    for mine in range(shape.points + 1):
        for theirs in range(shape.points + 1):
            if not mine & theirs:
                for player in range(2):
                    _enter(shape, graph, player, mine, theirs)


@kernel
def _enter(shape: Shape, graph: Graph, player: int, mine: int, theirs: int) -> None:
    board, empty = _code(shape, player, mine, theirs), shape.points & ~(mine | theirs)
    score = count(_spread(shape, mine, empty)) - count(_spread(shape, theirs, empty))
    room = count(_beside(shape, mine) & empty) - count(_beside(shape, theirs) & empty)
    graph.score[player, board], graph.stones[player, board] = score, count(mine)
    graph.promise[player, board] = count(mine) - count(theirs) + room
    for place in range(count(shape.points)):
        point = 1 << place
        if point & empty:
            survivors = theirs & _spread(shape, empty & ~point, theirs)
            if point & _spread(shape, shape.points & ~(mine | point | survivors), mine | point):
                graph.after[player, board, place] = _code(shape, player, mine | point, survivors)


@kernel
def _code(shape: Shape, player: int, mine: int, theirs: int) -> int:
    code: int = (1 + player) * shape.digits[mine] + (2 - player) * shape.digits[theirs]
    return code


@kernel
def _beside(shape: Shape, points: int) -> int:
    along = (points & ~shape.last_column) << 1 | (points & ~shape.first_column) >> 1
    return (along | points << shape.cols | points >> shape.cols) & shape.points


@kernel
def _spread(shape: Shape, points: int, through: int) -> int:
    before = 0
    while points != before:
        before, points = points, points | _beside(shape, points) & through
    return points
