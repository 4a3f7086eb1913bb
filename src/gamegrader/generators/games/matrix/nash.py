"""The problem type `matrix.nash`."""

from functools import cached_property, partial
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.explanations.nash import game_table, worked_solution
from gamegrader.generators.games.matrix.marking import nash as marking
from gamegrader.generators.games.matrix.notation import Mixes, Pair, PayoffPair, Profile
from gamegrader.generators.games.matrix.position import Payoffs, check_typeable
from gamegrader.solvers.bimatrix import Game
from gamegrader.solvers.matrix import Strategy, common_denominator, solve

LARGEST_GAME = 6


class NashEquilibrium(Problem):
    """Find a Nash equilibrium of a two-player game that need not be zero-sum, and its payoffs.

    Any `equilibrium` is right, in degenerate games too, and rounded strategies are right if one exact
    equilibrium rounds to both. The `payoffs` of any equilibrium are right, and one of the two earns half.
    Payoffs worked out from the student's own wrong strategies earn full marks, unless those could be made up
    to save the work: either is nearly pure, such as (0.99, 0.01), or both are even, such as (1/2, 1/2).
    The game is up to 6×6. By default, a generated one has no pure equilibrium.
    """

    name = "matrix.nash"
    title = "Nash equilibrium"
    mistakes = marking.Mistake.meanings()

    row_payoffs: Payoffs = Field(
        description="The row player's payoffs, row by row.", examples=[[[3, 0], [1, 2]]]
    )
    column_payoffs: Payoffs = Field(
        description="The column player's payoffs, in the same rows and columns.", examples=[[[0, 2], [4, 1]]]
    )

    class Options(Problem.Options):
        rows: int = Field(2, ge=2, le=5, description="How many rows.")
        cols: int = Field(2, ge=2, le=5, description="How many columns.")
        largest: int = Field(9, ge=3, le=100, description="Payoffs run from 0 to largest.")
        pure: bool = Field(False, description="Allow games that have a pure equilibrium.")

    @field_validator("row_payoffs", "column_payoffs")
    @classmethod
    def check_shape(cls, payoffs: Payoffs, info: ValidationInfo) -> Payoffs:
        shape, other = (len(payoffs), len(payoffs[0])), info.data.get("row_payoffs", payoffs)
        if max(shape) > LARGEST_GAME:
            raise ValueError(f"the game may have {LARGEST_GAME} rows and {LARGEST_GAME} columns at most")
        if shape != (len(other), len(other[0])):
            raise ValueError(f"it must be {len(other)}×{len(other[0])}, as “row_payoffs” is")
        return payoffs

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        entries = range(options.largest + 1)
        first, second = (
            tuple(tuple(rng.choices(entries, k=options.cols)) for _ in range(options.rows)) for _ in range(2)
        )
        if Game(first, second).has_pure_equilibrium():
            return cls(row_payoffs=first, column_payoffs=second) if options.pure else None
        problem = cls(row_payoffs=first, column_payoffs=second)
        return problem if problem._shows_mistakes() else None

    def statement(self) -> Document:
        return [
            "Two players choose at the same time, one a row and the other a column. Each cell gives the row "
            "player's payoff, then the column player's. Each wants their own payoff high, and may mix.",
            game_table(self._game),
        ]

    @part("equilibrium", weight=2)
    def ask_equilibrium(self) -> Part[Mixes]:
        shape = len(self.row_payoffs), len(self.row_payoffs[0])
        prompt = "Give a Nash equilibrium: the probability of each row, then of each column."
        if 2 in shape:
            prompt += " With two choices, the probability of the first will do: p for row 1, q for column 1."
        mark = partial(marking.mark_equilibrium, self._game)
        return Part(prompt, Profile.of(*shape), self._equilibrium, mark)

    @part("payoffs")
    def ask_payoffs(self) -> Part[Pair]:
        return Part(
            "What are the expected payoffs in an equilibrium: the row player's, then the column player's?",
            PayoffPair.of_numbers(),
            lambda: self._game.payoffs(*self._equilibrium()),
            partial(marking.mark_payoffs, self._game),
            follows=("equilibrium",),
        )

    def solution(self) -> Document:
        return list(worked_solution(self._game, *self._equilibrium()))

    def difficulty(self) -> int:
        """The unknowns to solve for, and the size in bits of the fractions that come out."""
        played = [p for mix in self._equilibrium() for p in mix if p]
        return 4 * len(played) + common_denominator(played).bit_length()

    @cached_property
    def _game(self) -> Game:
        return Game(self.row_payoffs, self.column_payoffs)

    def _equilibrium(self) -> tuple[Strategy, Strategy]:
        row, column = self._game.simplest_equilibrium
        check_typeable(*row, *column, *self._game.payoffs(row, column))
        return row, column

    def _shows_mistakes(self) -> bool:
        """Whether guesses and the classic mistakes all miss the model answer."""
        row, column = self._equilibrium()
        first, second = self._game.payoffs(row, column)
        if row == column or marking.is_even(row) or marking.is_even(column) or first == second:
            return False
        is_zero_sum_answer = row == solve(self.row_payoffs).row
        return not is_zero_sum_answer and not marking.is_self_indifferent(self._game, (row, column))
