"""The fields that the matrix types share: payoffs and probabilities, as exact numbers."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator
from sympy import Rational

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.explanations.payoffs import payoff_table
from gamegrader.generators.notation import MAX_NUMBER_LENGTH, Number, Precision, Unreadable, face_value
from gamegrader.solvers import OverBudget
from gamegrader.solvers.matrix import Matrix, Strategy

LARGEST_MATRIX = 12
LARGEST_TERM = 10**6
BAD_MIX = (
    "Gave probabilities that are negative or do not sum to 1.",
    "A player's probabilities are 0 or more, and sum to 1.",
)
"""The meaning and the hint of a mistake that every matrix type has."""

_EXACT = Number(precision=Precision(exact=True))


def _exact(noun: str, entry: object) -> Rational:
    """Reads a number, or text such as `-3/2`. The 0.1 in a file means a tenth, not the nearest float."""
    try:
        is_exact = type(entry) is int or isinstance(entry, Rational)
        value = Rational(entry) if is_exact else face_value(_EXACT.read(str(entry)))
    except Unreadable:
        raise ValueError(f'a {noun} is a number such as 1, 0.5 or "1/3"') from None
    if max(abs(value.numerator), value.denominator) > LARGEST_TERM:
        raise ValueError(f"a {noun}'s numerator and denominator may be {LARGEST_TERM:,} at most")
    return value


def _rectangular(rows: Matrix) -> Matrix:
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows are not all of one length")
    return rows


def _distribution(probabilities: Strategy) -> Strategy:
    if min(probabilities) < 0:
        raise ValueError("a probability cannot be negative")
    if sum(probabilities) != 1:
        raise ValueError(f'the probabilities sum to {sum(probabilities)}, not 1 (write a third as "1/3")')
    return probabilities


def _reading(noun: str) -> PlainValidator:
    return PlainValidator(partial(_exact, noun), json_schema_input_type=float | str)


_STORED = PlainSerializer(lambda number: int(number) if number.denominator == 1 else str(number))
_LENGTH = Field(min_length=1, max_length=LARGEST_MATRIX)
_Payoff = Annotated[Rational, _reading("payoff"), _STORED]
_Probability = Annotated[Rational, _reading("probability"), _STORED]
Payoffs = Annotated[
    tuple[Annotated[tuple[_Payoff, ...], _LENGTH], ...], _LENGTH, AfterValidator(_rectangular)
]
Probabilities = Annotated[tuple[_Probability, ...], _LENGTH, AfterValidator(_distribution)]


def check_typeable(*numbers: Rational) -> None:
    """Refuses a key whose numbers are too long to be read back, since keys are kept as text."""
    if any(max(abs(x.numerator), x.denominator) >= 10 ** (MAX_NUMBER_LENGTH // 2 - 1) for x in numbers):
        raise OverBudget("the answer has fractions that are too long to type")


class ConstantSumPosition(Problem):
    """A matrix game in which the row player maximises and the column player minimises."""

    matrix: Payoffs = Field(description="The row player's payoffs, row by row.", examples=[[[2, -1], [1, 3]]])

    def statement(self) -> Document:
        return [
            "Two players choose at the same time, one a row and the other a column. The table gives the row "
            "player's payoff, which the row player wants high and the column player wants low.",
            payoff_table(self.matrix),
        ]
