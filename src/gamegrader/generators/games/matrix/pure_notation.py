"""Answers that name rows, columns or cells of a matrix game."""

from dataclasses import dataclass
from random import Random
from typing import Self

from gamegrader.generators.games.matrix.names import UNNAMED, Names
from gamegrader.generators.notation import Notation, Unreadable

Place = tuple[int, int]
"""A row and a column, counted from 1."""


@dataclass(frozen=True)
class Choice(Notation[int]):
    """A row or a column: `2`, `row 2`, `R2` or its name."""

    side: str
    count: int
    names: Names = UNNAMED

    syntax = r"""
        value: (noun? "#"? integer | "the"? ordinal noun?) -> _place | noun? name
        name: longest(meanings(_named))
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

    @property
    def _named(self) -> dict[str, int]:
        return self.names.words(self.side, self.count)

    def _place(self, number: int) -> int:
        if not 1 <= number <= self.count:
            raise Unreadable(f"The {self.side}s run from 1 to {self.count}.")
        return number

    def guess(self, rng: Random) -> int:
        return rng.randint(1, self.count)


@dataclass(frozen=True)
class MatrixCell(Notation[Place]):
    """`(1, 2)`, `row 1 column 2`, `R1C2` or `(Stag, Hare)`."""

    row: Choice
    column: Choice

    form = "a cell as (row, column)"
    plural_form = "cells by number, each as (row, column)"
    syntax = r"""
        value: bracketed(row (",|;" | spaced) column) -> collected | by_name | bracketed(by_name)
            / !behind(",|(|[") row "," column &(";|\n|and|." | at_end) -> collected
        by_name: &row.noun row ",|and"? &column.noun column -> collected
            | &column.noun column ",|and"? &row.noun row -> swapped -> collected
        qualifiers: "payoff|payoffs"
    """

    @classmethod
    def of(cls, rows: int, columns: int, names: Names) -> Self:
        return cls(Choice("row", rows, names), Choice("column", columns, names))

    def write(self, value: Place) -> str:
        return "({},{})".format(*value)

    def guess(self, rng: Random) -> Place:
        return self.row.guess(rng), self.column.guess(rng)
