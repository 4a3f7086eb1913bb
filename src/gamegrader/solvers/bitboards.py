"""The two players of Hex and Go, and sets of cells held as the bits of an integer."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import reduce
from operator import or_

Cell = int
"""A bitboard with one bit set."""
Cells = int


class Player(IntEnum):
    BLACK = 0
    WHITE = 1

    @property
    def opponent(self) -> "Player":
        return _OPPONENT[self]


_OPPONENT = (Player.WHITE, Player.BLACK)


def each(cells: Cells) -> Iterator[Cell]:
    """The cells one at a time, in row order."""
    while cells:
        cell = cells & -cells
        yield cell
        cells ^= cell


def union(sets: Iterable[Cells]) -> Cells:
    return reduce(or_, sets, 0)
