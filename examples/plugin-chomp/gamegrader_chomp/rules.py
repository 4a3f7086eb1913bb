"""The rules of Chomp, and a solver."""

from functools import cache
from typing import Annotated

from pydantic import AfterValidator, Field

from gamegrader.generators.notation import cell_name, cell_place

MOST_ROWS, MOST_COLUMNS = 6, 9


def _check_shape(rows: tuple[int, ...]) -> tuple[int, ...]:
    if list(rows) != sorted(rows, reverse=True):
        raise ValueError("no row may be longer than the one above it")
    return rows


Bar = Annotated[
    tuple[Annotated[int, Field(ge=1, le=MOST_COLUMNS)], ...],
    Field(min_length=1, max_length=MOST_ROWS, description="The number of squares in each row, from the top."),
    AfterValidator(_check_shape),
]


def bites(bar: Bar) -> list[str]:
    """Every square but the poisoned one."""
    return [cell_name(row, col) for row, length in enumerate(bar) for col in range(length) if row or col]


def after_bite(bar: Bar, square: str) -> Bar:
    """What is left once the square is eaten, with all those below it and to its right."""
    top, left = cell_place(square)
    lengths = (length if row < top else min(length, left) for row, length in enumerate(bar))
    return tuple(length for length in lengths if length)


@cache
def winning_bites(bar: Bar) -> tuple[str, ...]:
    return tuple(square for square in bites(bar) if not winning_bites(after_bite(bar, square)))
