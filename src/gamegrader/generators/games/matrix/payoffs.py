"""Payoffs and probabilities as an instance stores them, and as statements and solutions show them."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field
from sympy import Rational

from gamegrader.generators import wrong
from gamegrader.generators.documents import Table
from gamegrader.generators.notation import MAX_NUMBER_LENGTH, Number, Precision, Unreadable, face_value
from gamegrader.solvers import OverBudget
from gamegrader.solvers.matrix import Matrix, Strategy, average

LARGEST_MATRIX = 12
LARGEST_TERM = 10**6

CONSTANT_SUM = (
    "Two players choose at the same time, one a row and the other a column. The table gives the row "
    "player's payoff, which the row player wants high and the column player wants low."
)
NOT_A_DISTRIBUTION = wrong("not-a-distribution", "A player's probabilities are 0 or more, and sum to 1.")

_EXACT = Number(precision=Precision(exact=True))


def _stored(noun: str, entry: object) -> int | str:
    """A whole number, or text such as `-3/2`. The 0.1 in a file means a tenth, not the nearest float."""
    try:
        value: Rational = Rational(entry) if type(entry) is int else face_value(_EXACT.read(str(entry)))
    except Unreadable:
        raise ValueError(f'a {noun} is a number such as 1, 0.5 or "1/3"') from None
    if max(abs(value.numerator), value.denominator) > LARGEST_TERM:
        raise ValueError(f"a {noun}'s numerator and denominator may be {LARGEST_TERM:,} at most")
    return int(value) if value.denominator == 1 else str(value)


def _rectangular(rows: tuple[tuple[int | str, ...], ...]) -> tuple[tuple[int | str, ...], ...]:
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows are not all of one length")
    return rows


def _distribution(entries: tuple[int | str, ...]) -> tuple[int | str, ...]:
    if min(probabilities := exact_row(entries)) < 0:
        raise ValueError("a probability cannot be negative")
    if sum(probabilities) != 1:
        raise ValueError(f'the probabilities sum to {sum(probabilities)}, not 1 (write a third as "1/3")')
    return entries


def _reading(noun: str) -> BeforeValidator:
    return BeforeValidator(partial(_stored, noun), json_schema_input_type=float | str)


_Side = Field(min_length=1, max_length=LARGEST_MATRIX)
_Row = Annotated[tuple[Annotated[int | str, _reading("payoff")], ...], _Side]
Probabilities = Annotated[
    tuple[Annotated[int | str, _reading("probability")], ...], _Side, AfterValidator(_distribution)
]
Payoffs = Annotated[tuple[_Row, ...], _Side, AfterValidator(_rectangular)]


def exact_row(entries: Sequence[int | str]) -> Strategy:
    return tuple(Rational(*map(int, str(entry).split("/"))) for entry in entries)


def exact(payoffs: Payoffs) -> Matrix:
    return list(map(exact_row, payoffs))


def check_typeable(*numbers: Rational) -> None:
    """Keys are kept as text, so one that is too long to be read back is no key."""
    if any(max(abs(x.numerator), x.denominator) >= 10 ** (MAX_NUMBER_LENGTH // 2 - 1) for x in numbers):
        raise OverBudget("the answer has fractions that are too long to type")


def payoff_table(payoffs: Sequence[Sequence[object]]) -> Table:
    return Table(
        header=["", *(f"Column {j}" for j in range(1, len(payoffs[0]) + 1))],
        rows=[[f"Row {i}", *map(str, row)] for i, row in enumerate(payoffs, 1)],
    )


def weighted_sum(weights: Sequence[object], entries: Sequence[Rational]) -> str:
    """As in `(2/5)·2 + (3/5)·(-1)`, without the terms of weight 0."""
    terms = [(weight, entry) for weight, entry in zip(weights, entries, strict=True) if weight != 0]
    return " + ".join("·".join(str(x) if str(x).isalnum() else f"({x})" for x in term) for term in terms)


def gives(side: str, choice: int, lines: Matrix, mix: Strategy) -> str:
    """What one row or column, of these `lines`, pays against the opponent's mix."""
    line = lines[choice]
    return f"{side.title()} {choice + 1} gives {weighted_sum(mix, line)} = {average(mix, line)}"


def each_gives(side: str, lines: Matrix, mix: Strategy) -> str:
    return "\n".join(f"- {gives(side, choice, lines, mix)}" for choice in range(len(lines)))


def vector(mix: Sequence[object]) -> str:
    return f"({', '.join(map(str, mix))})"
