"""The game of Y, on a triangle of hexagons whose rows are strings of `b`, `w` and `.`, from the apex."""

from collections.abc import Iterator
from itertools import pairwise

Rows = tuple[str, ...]
EMPTY = "."


def majority(cells: str) -> str:
    """The colour that has two of three cells, if one does."""
    return next((colour for colour in "bw" if cells.count(colour) >= 2), EMPTY)


def reduced(rows: Rows) -> Rows:
    """One size smaller: each cell is the majority of itself and the two below it."""
    return tuple(
        "".join(majority(cell + below[index : index + 2]) for index, cell in enumerate(row))
        for row, below in pairwise(rows)
    )


def reductions(rows: Rows) -> Iterator[Rows]:
    """Each smaller board in turn, down to one cell."""
    while rows := reduced(rows):
        yield rows


def winner(rows: Rows) -> str:
    """The colour of a chain that touches all three sides, or `EMPTY`.

    A colour has such a chain exactly if it has one on the reduced board (Schensted and Titus, Mudcrack Y
    and Poly-Y, 1975).
    """
    return [rows, *reductions(rows)][-1][0]
