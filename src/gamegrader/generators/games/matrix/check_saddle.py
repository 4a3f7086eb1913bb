"""The problem type `matrix.check-saddle`."""

from functools import partial
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import Part, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.explanations.payoffs import payoff_list, vector, weighted_sum
from gamegrader.generators.games.matrix.generation import random_pair
from gamegrader.generators.games.matrix.marking import check_saddle as marking
from gamegrader.generators.games.matrix.notation import Mix, MixedStrategy
from gamegrader.generators.games.matrix.position import ConstantSumPosition, Probabilities, check_typeable
from gamegrader.generators.notation import YES_NO, Number, Rounded
from gamegrader.solvers import matrix as games


class CheckSaddle(ConstantSumPosition):
    """Check a pair of mixed strategies: their payoff, whether they are a saddle point, and a best response.

    Any best `response` is right: `row 2`, several rows that tie, or a mix of them, which may be rounded.
    `response` and `saddle` have one attempt each. About half of the generated pairs are saddle points; in
    most of the rest only one player can improve. The matrix is up to 12×12. It cannot be shared with a
    `matrix.solve` question, since the strategies shown here would often be that question's answers.
    """

    name = "matrix.check-saddle"
    title = "Check a saddle point"
    mistakes = marking.Mistake.meanings()

    row: Probabilities = Field(description="The probability of each row.", examples=[["2/5", "3/5"]])
    column: Probabilities = Field(description="The probability of each column.", examples=[["1/4", "3/4"]])

    class Options(ConstantSumPosition.Options):
        rows: int = Field(3, ge=2, le=6, description="How many rows.")
        cols: int = Field(3, ge=2, le=6, description="How many columns.")
        largest: int = Field(9, ge=2, le=20, description="Payoffs run from -largest to largest.")
        denominator: int = Field(10, ge=6, le=100, description="The largest denominator of a strategy.")

    @field_validator("row", "column")
    @classmethod
    def check_length(cls, mix: Probabilities, info: ValidationInfo) -> Probabilities:
        side, matrix = str(info.field_name), info.data.get("matrix")
        if matrix and len(mix) != (count := len(games.lines(matrix, side))):
            raise ValueError(f"it needs a probability for each {side}: {count}, not {len(mix)}")
        return mix

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        pair = random_pair(rng, options.rows, options.cols, options.largest, options.denominator)
        return cls(**pair._asdict(), **options.naming) if pair else None

    def statement(self) -> Document:
        return [
            *super().statement(),
            f"The row player picks the rows with probabilities {vector(self.row)}. Independently, the column "
            f"player picks the columns with probabilities {vector(self.column)}.",
        ]

    @part("payoff", weight=6)
    def ask_payoff(self) -> Part[Rational | Rounded]:
        def solve() -> Rational:
            check_typeable(payoff := games.payoff(*self._pair))
            return payoff

        mark = by_key(partial(marking.refute_payoff, self._pair), working=self._payoff_working)
        return Part("What is the row player's expected payoff?", Number(), solve, mark)

    @part("saddle", title="Saddle point")
    def ask_saddle(self) -> Part[str]:
        return Part(
            "Is this pair a saddle point: is each strategy a best response to the other?",
            YES_NO,
            lambda: "no" if self._pair.improvers() else "yes",
            by_key(lambda *_: marking.refute_saddle(self._pair), feedback=lambda: [self._conclusion()]),
        )

    @part("response", weight=2, title="Best response")
    def ask_response(self) -> Part[Mix]:
        return Part(
            "Give a best response for the row player to the column player's strategy: a row, or a mix.",
            MixedStrategy("row", len(self.row), may_tie=True, names=self.names),
            lambda: games.pure(self._pair.best("row")[0], len(self.row)),
            partial(marking.mark_response, self._pair),
            one_attempt=True,
        )

    def solution(self) -> Document:
        *others, last = (f"row {i + 1}" for i in self._pair.best("row"))
        best = f"{', '.join(others)} or {last}, or any mix of them" if others else last
        return [
            *self._payoff_working(),
            f"A best response plays only rows that pay most: {best}.",
            "The column player wants the payoff low. Against the row player's strategy:",
            payoff_list(self.matrix, "column", self.row),
            self._conclusion(),
        ]

    def difficulty(self) -> int:
        """The products to add up, and the size in bits of their denominator."""
        _, row, column = self._pair
        products = len(row) * len(games.support(column)) + len(column) * len(games.support(row))
        return products + games.common_denominator(row + column).bit_length()

    @property
    def _pair(self) -> games.StrategyPair:
        return games.StrategyPair(self.matrix, self.row, self.column)

    def _payoff_working(self) -> Document:
        total = f"{weighted_sum(self.row, self._pair.payoffs('row'))} = {games.payoff(*self._pair)}"
        return [
            "Against the column player's strategy:",
            payoff_list(self.matrix, "row", self.column),
            f"Weight these by the row player's probabilities. The payoff is {total}.",
        ]

    def _conclusion(self) -> str:
        pair, payoff, reasons = self._pair, games.payoff(*self._pair), []
        for side, more in ("row", "more"), ("column", "less"):
            if side in pair.improvers():
                best = pair.best(side)[0]
                better = f"{side.title()} {best + 1} gives {pair.payoffs(side)[best]}"
                reasons.append(f"{better}, which is {more} than {payoff}, so the {side} player can improve.")
            else:
                reasons.append(f"No {side} gives {more} than {payoff}, so the {side} player cannot improve.")
        return f"{' '.join(reasons)} The pair is {'not ' if pair.improvers() else ''}a saddle point."
