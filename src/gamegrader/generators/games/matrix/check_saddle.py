from collections.abc import Iterator
from functools import cached_property
from math import lcm
from random import Random
from typing import ClassVar, Self

from pydantic import Field, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.claims import Claim, draw_claim
from gamegrader.generators.games.matrix.notation import OTHER, Mix, MixedStrategy, is_distribution
from gamegrader.generators.games.matrix.payoffs import (
    CONSTANT_SUM,
    NOT_A_DISTRIBUTION,
    Payoffs,
    Probabilities,
    check_typeable,
    each_gives,
    exact,
    exact_row,
    payoff_table,
    vector,
    weighted_sum,
)
from gamegrader.generators.notation import YES_NO, Number, Rounded, bounds, face_value
from gamegrader.solvers import matrix as games


class CheckSaddle(Problem):
    """Check a pair of mixed strategies: their payoff, whether they are a saddle point, and a best response.

    Any best `response` is right: `row 2`, several rows that tie, or a mix of them, which may be rounded. It
    has one attempt, as `saddle` has. About half of the generated pairs are saddle points; in most of the rest
    only one player can improve. The matrix is up to 12×12. The position cannot be shared with `matrix.solve`,
    since the strategies shown here would often be that question's answers.
    """

    name = "matrix.check-saddle"
    mistakes: ClassVar = {
        "sign-swapped": "Gave the payoff from the column player's side.",
        "players-swapped": "Weighted the rows by the column player's probabilities, or the reverse.",
        "diagonal-only": "Paired each row only with the column of the same number.",
        "best-response-payoff": "Gave the payoff after one player switches to a best response.",
        "ignored-probabilities": "Counted all the entries equally.",
        "wrong-payoff": "Gave some other payoff.",
        "missed-saddle": "Said no, though neither player can improve.",
        "unplayed-unchecked": "Said yes, though a row or column that is not played does better.",
        "one-player-checked": "Said yes, though one of the players can improve.",
        "both-can-improve": "Said yes, though both players can improve.",
        "not-a-distribution": "Gave probabilities that are negative or do not sum to 1.",
        "repeated-strategy": "Repeated the row player's strategy, which is not a best response.",
        "minimised": "Chose the row that pays least.",
        "largest-entry": "Chose the row that holds the largest entry.",
        "not-best-response": "Played some other row that is not best.",
    }

    matrix: Payoffs = Field(description="The row player's payoffs, row by row.", examples=[[[2, -1], [1, 3]]])
    row: Probabilities = Field(description="The probability of each row.", examples=[["2/5", "3/5"]])
    column: Probabilities = Field(description="The probability of each column.", examples=[["1/4", "3/4"]])

    class Options(Problem.Options):
        rows: int = Field(3, ge=2, le=6, description="The row player's choices.")
        cols: int = Field(3, ge=2, le=6, description="The column player's choices.")
        largest: int = Field(9, ge=2, le=20, description="Payoffs run from -largest to largest.")
        denominator: int = Field(10, ge=6, le=100, description="The largest denominator of a strategy.")

    @field_validator("row", "column")
    @classmethod
    def check_length(cls, mix: Probabilities, info: ValidationInfo) -> Probabilities:
        if matrix := info.data.get("matrix"):
            count = len(matrix if info.field_name == "row" else matrix[0])
            if len(mix) != count:
                raise ValueError(
                    f"it needs a probability for each {info.field_name}: {count}, not {len(mix)}"
                )
        return mix

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        claim = draw_claim(rng, options.rows, options.cols, options.largest, options.denominator)
        if not claim:
            return None
        matrix = tuple(tuple(map(int, line)) for line in claim.matrix)
        return cls(matrix=matrix, row=tuple(map(str, claim.row)), column=tuple(map(str, claim.column)))

    def statement(self) -> Document:
        return [
            CONSTANT_SUM,
            payoff_table(self.matrix),
            f"The row player picks the rows with probabilities {vector(self.row)}. Independently, the column "
            f"player picks the columns with probabilities {vector(self.column)}.",
        ]

    @part("payoff", weight=6)
    def ask_payoff(self) -> Part[Rational | Rounded]:
        def solve() -> Rational:
            check_typeable(payoff := games.payoff(*self._claim))
            return payoff

        def mark(given: Rational | Rounded, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            code = next(
                (code for code, payoff in self._mistaken_payoffs() if given == payoff), "wrong-payoff"
            )
            hint = f"That is too {'high' if face_value(given) > key else 'low'}."
            method = "An entry counts with the probability of its row times that of its column."
            return wrong(code, f"{hint} {method}", feedback=[f"{hint} {method}", *self._payoff_working()])

        return Part("What is the row player's expected payoff?", Number(), solve, mark)

    @part("saddle")
    def ask_saddle(self) -> Part[str]:
        def mark(given: str, key: str) -> Verdict:
            if given == key:
                return RIGHT
            improvers = self._claim.improvers()
            if not improvers:
                code = "missed-saddle"
            elif all(self._claim.is_level(side) for side in OTHER):
                code = "unplayed-unchecked"
            else:
                code = "one-player-checked" if len(improvers) == 1 else "both-can-improve"
            hint = "Compare the payoff with what every row and every column would give."
            return wrong(code, hint, feedback=[self._conclusion()])

        prompt = "Is this pair a saddle point: is each strategy a best response to the other?"
        return Part(prompt, YES_NO, lambda: "no" if self._claim.improvers() else "yes", mark)

    @part("response", weight=2)
    def ask_response(self) -> Part[Mix]:
        def mark(given: Mix, _: Mix) -> Verdict:
            matrix, _, column = self._claim
            best = self._claim.best("row")
            if games.has_mix_within([games.pure(i, len(matrix)) for i in best], list(map(bounds, given))):
                return RIGHT
            if not is_distribution(given):
                return NOT_A_DISTRIBUTION
            poor = max((i for i in range(len(matrix)) if i not in best), key=lambda i: face_value(given[i]))
            code = next(
                (code for code, mix in self._mistaken_responses() if given == mix), "not-best-response"
            )
            feedback = [
                f"A best response plays only rows that pay most, and row {poor + 1} is not one of them:",
                each_gives("row", matrix, column),
            ]
            return wrong(code, f"Another row does better than row {poor + 1}.", feedback=feedback)

        def solve() -> Mix:
            return games.pure(self._claim.best("row")[0], len(self.row))

        prompt = "Give a best response for the row player to the column player's strategy: a row, or a mix."
        return Part(prompt, MixedStrategy("row", len(self.row), may_tie=True), solve, mark, one_attempt=True)

    def solution(self) -> Document:
        matrix, row, _ = self._claim
        *others, last = (f"row {i + 1}" for i in self._claim.best("row"))
        best = f"{', '.join(others)} or {last}, or any mix of them" if others else last
        return [
            *self._payoff_working(),
            f"A best response plays only rows that pay most: {best}.",
            "The column player wants the payoff low. Against the row player's strategy:",
            each_gives("column", games.transposed(matrix), row),
            self._conclusion(),
        ]

    def difficulty(self) -> int:
        """The products to add up, and the size in bits of their denominator."""
        _, row, column = self._claim
        products = len(row) * len(games.support(column)) + len(column) * len(games.support(row))
        return products + lcm(*(p.denominator for p in row + column)).bit_length()

    @cached_property
    def _claim(self) -> Claim:
        return Claim(exact(self.matrix), exact_row(self.row), exact_row(self.column))

    def _payoff_working(self) -> Document:
        matrix, row, column = self._claim
        total = f"{weighted_sum(row, self._claim.payoffs('row'))} = {games.payoff(*self._claim)}"
        return [
            "Against the column player's strategy:",
            each_gives("row", matrix, column),
            f"Weight these by the row player's probabilities. The payoff is {total}.",
        ]

    def _conclusion(self) -> str:
        claim, payoff = self._claim, games.payoff(*self._claim)
        reasons = []
        for side, more in ("row", "more"), ("column", "less"):
            best = claim.best(side)[0]
            if side in claim.improvers():
                better = f"{side.title()} {best + 1} gives {claim.payoffs(side)[best]}"
                reasons.append(f"{better}, which is {more} than {payoff}, so the {side} player can improve.")
            else:
                reasons.append(f"No {side} gives {more} than {payoff}, so the {side} player cannot improve.")
        return f"{' '.join(reasons)} The pair is {'not ' if claim.improvers() else ''}a saddle point."

    def _mistaken_payoffs(self) -> Iterator[tuple[str, Rational]]:
        matrix, row, column = self._claim
        yield "sign-swapped", -games.payoff(matrix, row, column)
        if len(row) == len(column):
            yield "players-swapped", games.payoff(matrix, column, row)
            yield "diagonal-only", sum(row[i] * column[i] * matrix[i][i] for i in range(len(row)))
        yield "best-response-payoff", max(self._claim.payoffs("row"))
        yield "best-response-payoff", min(self._claim.payoffs("column"))
        yield "ignored-probabilities", sum(map(sum, matrix)) / (len(row) * len(column))

    def _mistaken_responses(self) -> Iterator[tuple[str, games.Strategy]]:
        matrix, row, _ = self._claim
        yield "repeated-strategy", row
        merits = {
            "minimised": [-payoff for payoff in self._claim.payoffs("row")],
            "ignored-probabilities": list(map(sum, matrix)),
            "largest-entry": list(map(max, matrix)),
        }
        for code, merit in merits.items():
            yield from ((code, games.pure(i, len(row))) for i, own in enumerate(merit) if own == max(merit))
