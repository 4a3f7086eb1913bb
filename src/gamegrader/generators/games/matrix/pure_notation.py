"""Answers that name rows, columns or cells of a matrix game."""

from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation import Notation, Unreadable

Place = tuple[int, int]
"""A row and a column, counted from 1."""


@dataclass(frozen=True)
class Choice(Notation[int]):
    """A row or a column: `2`, `row 2` or `R2`."""

    side: str
    count: int

    syntax = r"""
        value: (noun? "#"? integer | "the"? ordinal noun?) -> _place
        noun: when(_is_row) "row|rows|r" | !when(_is_row) "column|columns|col|cols|c"
        qualifiers: "removed|eliminated|dominated|remove|eliminate|row|rows|column|columns"
    """

    @property
    def form(self) -> str:
        return f"the number of a {self.side}"

    @property
    def plural_form(self) -> str:
        return f"{self.side} numbers"

    @property
    def _is_row(self) -> bool:
        return self.side == "row"

    def _place(self, number: int) -> int:
        if not 1 <= number <= self.count:
            raise Unreadable(f"The {self.side}s run from 1 to {self.count}.")
        return number

    def guess(self, rng: Random) -> int:
        return rng.randint(1, self.count)


@dataclass(frozen=True)
class MatrixCell(Notation[Place]):
    """`(1, 2)`, `row 1 column 2` or `R1C2`."""

    row: Choice
    column: Choice

    form = "a cell as (row, column)"
    plural_form = "cells by number, each as (row, column)"
    syntax = r"""
        value: bracketed(row ",|;" column) -> collected | by_name | bracketed(by_name)
        by_name: &row.noun row ",|and"? &column.noun column -> collected
            | &column.noun column ",|and"? &row.noun row -> swapped -> collected
        qualifiers: "payoff|payoffs"
    """

    def write(self, value: Place) -> str:
        return "({},{})".format(*value)

    def guess(self, rng: Random) -> Place:
        return self.row.guess(rng), self.column.guess(rng)
