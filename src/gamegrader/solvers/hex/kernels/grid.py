"""The board as the kernels see it: the bitboards of `Board`, up to 9×9."""

from typing import NamedTuple

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.words import bit, word

BLACK = 0
PLACES = 90


class Grid(NamedTuple):
    size: int
    cells: int
    top: int
    bottom: int
    left: int
    right: int


@kernel
def grid_of(size: int) -> Grid:
    top, left = bit(size) - 1, bit(0)
    for row in range(size):
        left |= bit(row * (size + 1))
    return Grid(size, (left << size) - left, top, top << (size * size - 1), left, left << (size - 1))


@kernel
def stride(grid: Grid) -> int:
    """The mask tells the compiler that a shift by this is a short one, which is quicker."""
    return (grid.size & 15) + 1


@kernel
def borders(grid: Grid, player: int) -> tuple[int, int]:
    return (grid.top, grid.bottom) if player == BLACK else (grid.left, grid.right)


@kernel
def lowest(cells: int) -> int:
    return cells & -cells


@kernel
def around(grid: Grid, cells: int) -> int:
    """The cells and their neighbours."""
    left, right, down = cells | cells >> 1, cells | cells << 1, stride(grid)
    return (left | right | left << down | right >> down) & grid.cells


@kernel
def flood(grid: Grid, start: int, stones: int) -> int:
    reached, grown = word(0), start & stones
    while grown != reached:
        reached, grown = grown, around(grid, grown) & stones
    return reached
