"""The fields that the matrix types share: payoffs and probabilities, as exact numbers."""

from abc import abstractmethod
from functools import cached_property, partial
from random import Random
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    field_validator,
    model_validator,
)
from sympy import Rational

from gamegrader.generators import Problem, exact_number, stored_number
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.explanations.nash import game_table
from gamegrader.generators.games.matrix.explanations.payoffs import payoff_table
from gamegrader.generators.games.matrix.names import ColumnNames, Names, RowNames
from gamegrader.generators.notation import MAX_NUMBER_LENGTH
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bimatrix import Game
from gamegrader.solvers.matrix import Matrix, Strategy

LARGEST_MATRIX = 12
LARGEST_GAME = 6
BAD_MIX = (
    "Gave probabilities that are negative or do not sum to 1.",
    "A player's probabilities are 0 or more, and sum to 1.",
)
"""The meaning and the hint of a mistake that every matrix type has."""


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
    return PlainValidator(partial(exact_number, noun=noun), json_schema_input_type=float | str)


_STORED = PlainSerializer(stored_number)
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


class MatrixPosition(Problem):
    """A game of rows and columns, which may have names."""

    row_names: RowNames = ()
    column_names: ColumnNames = ()

    class Options(Problem.Options):
        rows: int
        cols: int
        largest: int
        row_names: RowNames = ()
        column_names: ColumnNames = ()

        @model_validator(mode="after")
        def check_names(self) -> Self:
            Names(self.row_names, self.column_names).check_counts(self.rows, self.cols)
            return self

        @property
        def naming(self) -> dict[str, Any]:
            """The fields that every instance gets."""
            return {"row_names": self.row_names, "column_names": self.column_names}

    @model_validator(mode="after")
    def check_names(self) -> Self:
        self.names.check_counts(*self.shape)
        return self

    @property
    def names(self) -> Names:
        return Names(self.row_names, self.column_names)

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]: ...


class ConstantSumPosition(MatrixPosition):
    """A matrix game in which the row player maximises and the column player minimises."""

    matrix: Payoffs = Field(description="The row player's payoffs, row by row.", examples=[[[2, -1], [1, 3]]])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.matrix), len(self.matrix[0])

    def statement(self) -> Document:
        return [
            "Two players choose at the same time, one a row and the other a column. The table gives the row "
            "player's payoff, which the row player wants high and the column player wants low.",
            payoff_table(self.matrix, self.names),
        ]


class BimatrixPosition(MatrixPosition):
    """A matrix game in which each player has payoffs of their own."""

    position_kind = "bimatrix"

    row_payoffs: Payoffs = Field(
        description="The row player's payoffs, row by row.", examples=[[[3, 0], [1, 2]]]
    )
    column_payoffs: Payoffs = Field(
        description="The column player's payoffs, in the same rows and columns.", examples=[[[0, 2], [4, 1]]]
    )

    @field_validator("row_payoffs", "column_payoffs")
    @classmethod
    def check_shape(cls, payoffs: Payoffs, info: ValidationInfo) -> Payoffs:
        shape, other = (len(payoffs), len(payoffs[0])), info.data.get("row_payoffs", payoffs)
        if max(shape) > LARGEST_GAME:
            raise ValueError(f"the game may have {LARGEST_GAME} rows and {LARGEST_GAME} columns at most")
        if shape != (len(other), len(other[0])):
            raise ValueError(f"it must be {len(other)}×{len(other[0])}, as “row_payoffs” is")
        return payoffs

    @cached_property
    def game(self) -> Game:
        return Game(self.row_payoffs, self.column_payoffs)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_payoffs), len(self.row_payoffs[0])

    def statement(self) -> Document:
        return [
            "Two players choose at the same time, one a row and the other a column. Each cell gives the row "
            "player's payoff, then the column player's. Each wants their own payoff high.",
            game_table(self.game, self.names),
        ]


def random_game(rng: Random, options: MatrixPosition.Options) -> dict[str, Any]:
    """The fields of a `BimatrixPosition`."""
    payoffs = range(options.largest + 1)
    return options.naming | {
        field: tuple(tuple(rng.choices(payoffs, k=options.cols)) for _ in range(options.rows))
        for field in ("row_payoffs", "column_payoffs")
    }
