"""Piles in binary, as the Nim types show and explain them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from gamegrader.generators.documents import Table
from gamegrader.generators.notation import Count

PileSizes = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=2**64)], ...],
    Field(min_length=1, max_length=26, description="The size of each pile."),
]


def binary_table(rows: Sequence[tuple[str, int]]) -> Table:
    """Each row's number under the place values."""
    width = max(1, *(number.bit_length() for _, number in rows))
    return Table(
        header=["", *(str(1 << place) for place in reversed(range(width)))],
        rows=[[title, *f"{number:0{width}b}"] for title, number in rows],
    )


def size_notation(piles: Sequence[int]) -> Count:
    return Count(bits=max(piles).bit_length())


def odd_column(nim_sum: int) -> str:
    """Names one column of a nim-sum that is not zero, which is all that a refutation needs."""
    return f"the {nim_sum & -nim_sum}s column has an odd number of 1s"
