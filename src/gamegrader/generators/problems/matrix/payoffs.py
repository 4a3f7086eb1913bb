"""A payoff matrix as an instance stores it and a statement shows it."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field
from sympy import Rational

from gamegrader.generators.documents import Table
from gamegrader.generators.notation import Number, Unreadable, face_value
from gamegrader.generators.notation.base import Precision
from gamegrader.solvers.matrix import Matrix

LARGEST_MATRIX = 12
LARGEST_TERM = 10**6

_EXACT = Number(precision=Precision(exact=True))


def _stored(entry: object) -> int | str:
    """A whole number, or text such as `-3/2`. The 0.1 in a file means a tenth, not the nearest float."""
    try:
        value: Rational = Rational(entry) if type(entry) is int else face_value(_EXACT.read(str(entry)))
    except Unreadable:
        raise ValueError('a payoff is a number such as 3, 0.5 or "1/3"') from None
    if max(abs(value.numerator), value.denominator) > LARGEST_TERM:
        raise ValueError(f"a payoff's numerator and denominator may be {LARGEST_TERM:,} at most")
    return int(value) if value.denominator == 1 else str(value)


def _rectangular(rows: tuple[tuple[int | str, ...], ...]) -> tuple[tuple[int | str, ...], ...]:
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows are not all of one length")
    return rows


_Side = Field(min_length=1, max_length=LARGEST_MATRIX)
_Row = Annotated[
    tuple[Annotated[int | str, BeforeValidator(_stored, json_schema_input_type=float | str)], ...], _Side
]
Payoffs = Annotated[tuple[_Row, ...], _Side, AfterValidator(_rectangular)]


def exact(payoffs: Payoffs) -> Matrix:
    return [[Rational(*map(int, str(entry).split("/"))) for entry in row] for row in payoffs]


def payoff_table(payoffs: Payoffs) -> Table:
    return Table(
        header=["", *(f"Column {j}" for j in range(1, len(payoffs[0]) + 1))],
        rows=[[f"Row {i}", *map(str, row)] for i, row in enumerate(payoffs, 1)],
    )


def weighted_sum(weights: Sequence[object], entries: Sequence[Rational]) -> str:
    """As in `(2/5)·2 + (3/5)·(-1)`, without the terms of weight 0."""
    terms = [(weight, entry) for weight, entry in zip(weights, entries, strict=True) if weight != 0]
    return " + ".join("·".join(str(x) if str(x).isalnum() else f"({x})" for x in term) for term in terms)
