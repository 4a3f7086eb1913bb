"""The problem type `matrix.nash`."""

from functools import partial
from random import Random
from typing import Self

from pydantic import Field

from gamegrader.generators import Part, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.explanations.nash import worked_solution
from gamegrader.generators.games.matrix.marking import nash as marking
from gamegrader.generators.games.matrix.notation import Mixes, Pair, PayoffPair, Profile
from gamegrader.generators.games.matrix.position import BimatrixPosition, check_typeable, random_game
from gamegrader.solvers.matrix import Strategy, common_denominator, solve


class NashEquilibrium(BimatrixPosition):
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

    class Options(BimatrixPosition.Options):
        rows: int = Field(2, ge=2, le=5, description="How many rows.")
        cols: int = Field(2, ge=2, le=5, description="How many columns.")
        largest: int = Field(9, ge=3, le=100, description="Payoffs run from 0 to largest.")
        pure: bool = Field(False, description="Allow games that have a pure equilibrium.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        problem = cls(**random_game(rng, options))
        if problem.game.has_pure_equilibrium():
            return problem if options.pure else None
        return problem if problem._shows_mistakes() else None

    @part("equilibrium", weight=2)
    def ask_equilibrium(self) -> Part[Mixes]:
        prompt = (
            "Give a Nash equilibrium, which may be mixed: the probability of each row, then of each column."
        )
        if 2 in self.shape:
            prompt += " With two choices, the probability of the first will do: p for row 1, q for column 1."
        mark = partial(marking.mark_equilibrium, self.game)
        return Part(prompt, Profile.of(*self.shape, self.names), self._equilibrium, mark)

    @part("payoffs")
    def ask_payoffs(self) -> Part[Pair]:
        return Part(
            "What are the expected payoffs in an equilibrium: the row player's, then the column player's?",
            PayoffPair.of_numbers(),
            lambda: self.game.payoffs(*self._equilibrium()),
            partial(marking.mark_payoffs, self.game),
            follows=("equilibrium",),
        )

    def solution(self) -> Document:
        return list(worked_solution(self.game, *self._equilibrium()))

    def difficulty(self) -> int:
        """The unknowns to solve for, and the size in bits of the fractions that come out."""
        played = [p for mix in self._equilibrium() for p in mix if p]
        return 4 * len(played) + common_denominator(played).bit_length()

    def _equilibrium(self) -> tuple[Strategy, Strategy]:
        row, column = self.game.simplest_equilibrium
        check_typeable(*row, *column, *self.game.payoffs(row, column))
        return row, column

    def _shows_mistakes(self) -> bool:
        """Whether guesses and the classic mistakes all miss the model answer."""
        row, column = self._equilibrium()
        first, second = self.game.payoffs(row, column)
        if row == column or marking.is_even(row) or marking.is_even(column) or first == second:
            return False
        is_zero_sum_answer = row == solve(self.row_payoffs).row
        return not is_zero_sum_answer and not marking.is_self_indifferent(self.game, (row, column))
