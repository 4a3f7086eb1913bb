"""The board as the kernels see it. Up to 7×7, a set of cells fits in a signed 64-bit word."""

from typing import Any, NamedTuple

import numpy as np

from gamegrader.solvers.compiling import count, kernel
from gamegrader.solvers.hex.board import Board

BLACK = 0
PLACES = 56

Array = Any


def zeros(*shape: int) -> Array:
    return np.zeros(shape, np.int64)


class Grid(NamedTuple):
    size: int
    cells: int
    top: int
    bottom: int
    left: int
    right: int


def grid_of(board: Board) -> Grid:
    return Grid(board.size, board.cells, *board.borders[0], *board.borders[1])


@kernel
def borders(grid: Grid, player: int) -> tuple[int, int]:
    return (grid.top, grid.bottom) if player == BLACK else (grid.left, grid.right)


@kernel
def lowest(cells: int) -> int:
    return cells & -cells


@kernel
def place(cells: int) -> int:
    """The index of the lowest cell."""
    return count(~cells & (cells - 1))


@kernel
def around(grid: Grid, cells: int) -> int:
    """The cells and their neighbours."""
    left, right, down = cells | cells >> 1, cells | cells << 1, grid.size + 1
    return (left | right | left << down | right >> down) & grid.cells


@kernel
def flood(grid: Grid, start: int, stones: int) -> int:
    reached, grown = 0, start & stones
    while grown != reached:
        reached, grown = grown, around(grid, grown) & stones
    return reached
