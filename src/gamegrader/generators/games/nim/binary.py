"""Piles in binary, as the Nim types show and explain them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from sympy import Rational

from gamegrader.generators.documents import Table
from gamegrader.generators.notation import Count, Unreadable

PileSizes = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=2**64)], ...],
    Field(min_length=1, max_length=26, description="The size of each pile."),
]


_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Binary(Count):
    """A size in binary and in nothing else, so that `11` is three. It is written with all of its `bits`."""

    form = "a number in binary"
    plural_form = "numbers in binary"
    syntax = r"""
        value: barring(like('\d*[2-9]\d*'), 'Write it in binary, with 0s and 1s only.') worked
        said: binary -> _read
    """

    def _is_binary(self, digits: str) -> bool:
        return True

    def _read(self, digits: str) -> Rational:
        return Rational(int(digits, 2))

    def _settle(self, first: Rational, last: Rational) -> Rational:
        if first != last:
            raise Unreadable("These are two different numbers. Give one.")
        return first

    def write(self, value: Rational) -> str:
        return f"{int(value):0{self.bits}b}"


def _power(place: int) -> str:
    return f"2{str(place).translate(_RAISED)}"


def binary_table(rows: Sequence[tuple[str, int]], powers: bool = False) -> Table:
    """Each row's number under the place values, which are in decimal or written as `powers`."""
    width = max(1, *(number.bit_length() for _, number in rows))
    return Table(
        header=["", *(_power(place) if powers else str(1 << place) for place in reversed(range(width)))],
        rows=[[title, *f"{number:0{width}b}"] for title, number in rows],
    )


def size_notation(piles: Sequence[int]) -> Count:
    return Count(bits=max(piles).bit_length())


def odd_column(nim_sum: int, powers: bool = False) -> str:
    """Names one column of a nim-sum that is not zero, which is all that a refutation needs."""
    value = nim_sum & -nim_sum
    return f"the {_power(value.bit_length() - 1) if powers else f'{value}s'} column has an odd number of 1s"
