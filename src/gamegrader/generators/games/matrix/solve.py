"""The problem type `matrix.solve`."""

from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Part, Verdict, by_key, diagnose, part
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.matrix.explanations.payoffs import payoff_list, payoff_sums, weighted_sum
from gamegrader.generators.games.matrix.notation import Mix, MixedStrategy, is_distribution
from gamegrader.generators.games.matrix.position import BAD_MIX, ConstantSumPosition, check_typeable
from gamegrader.generators.notation import Number, Rounded, bounds, face_value
from gamegrader.solvers import matrix as games
from gamegrader.solvers.matrix import OTHER


class Mistake(NamedMistake):
    SIGN_SWAPPED = "Gave the value from the column player's side."
    PURE_VALUE = "Gave what a player can guarantee without mixing."
    WRONG_VALUE = "Gave some other value."
    NOT_A_DISTRIBUTION = BAD_MIX
    PLAYERS_SWAPPED = "Gave the other player's optimal strategy."
    EXPLOITABLE = "Gave a strategy that some reply holds to less than the player can guarantee."


class SolveMatrix(ConstantSumPosition):
    """Find the value of a matrix game and an optimal mixed strategy for each player.

    The game is constant-sum, and the row player maximises. Any optimal strategy is right, in degenerate games
    too, and a rounded strategy is right if some optimal strategy rounds to it. The matrix is up to 12×12, of
    numbers or text such as `"1/3"`. A generated game has no pure saddle point.
    """

    name = "matrix.solve"
    title = "Solve a matrix game"
    position_kind = "matrix"
    mistakes = Mistake.meanings()

    class Options(ConstantSumPosition.Options):
        rows: int = Field(2, ge=2, le=8, description="How many rows.")
        cols: int = Field(2, ge=2, le=8, description="How many columns.")
        largest: int = Field(9, ge=2, le=100, description="Payoffs run from -largest to largest.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        payoffs = range(-options.largest, options.largest + 1)
        matrix = tuple(tuple(rng.choices(payoffs, k=options.cols)) for _ in range(options.rows))
        problem = cls(matrix=matrix, **options.naming)
        value, row, column = problem._solved
        guessable = value == 0 or row == column or len(set(row)) == 1 or len(set(column)) == 1
        return None if guessable or games.has_saddle_point(problem.matrix) else problem

    @part("value")
    def ask_value(self) -> Part[Rational | Rounded]:
        def refute(given: Rational | Rounded, key: Rational) -> Verdict:
            side, beyond = ("column", "below") if face_value(given) > key else ("row", "above")
            pure = [(Mistake.PURE_VALUE, value) for value in games.pure_values(self.matrix)]
            mistake = diagnose(given, [(Mistake.SIGN_SWAPPED, -key), *pure], Mistake.WRONG_VALUE)
            hint = f"The {side} player can keep the payoff {beyond} that."
            proof = f"The mix {self._written(side)} does: it guarantees {key}."
            return mistake(hint, feedback=[f"{hint} {proof}"])

        return Part("What is the value of the game?", Number(), lambda: self._solved.value, by_key(refute))

    @part("row", title="Row strategy")
    def ask_row(self) -> Part[Mix]:
        return self._ask_strategy("row")

    @part("column", title="Column strategy")
    def ask_column(self) -> Part[Mix]:
        return self._ask_strategy("column")

    def solution(self) -> Document:
        rows, columns = (", ".join(str(i + 1) for i in games.support(self._optimal(side))) for side in OTHER)
        steps: list[Block] = [
            "The best of the rows' minimums equals the least of the columns' maximums: a saddle point."
            if games.has_saddle_point(self.matrix)
            else "No entry is both least in its row and greatest in its column, so the players must mix. Try "
            f"sets of rows and columns, dominated ones last, until the checks below hold: rows {rows} "
            f"and columns {columns} do. Let r1 be the probability of row 1, c1 of column 1, and so on."
        ]
        for side, other in OTHER.items():
            mix, faced = self._optimal(side), games.support(self._optimal(other))
            unknowns = [f"{side[0]}{i}" if p else 0 for i, p in enumerate(mix, 1)]
            if len(faced) > 1:
                equal = " = ".join(weighted_sum(unknowns, games.lines(self.matrix, other)[i]) for i in faced)
                steps.append(f"The {side} player makes the {other}s that are played pay the same: {equal}.")
            steps.append(f"With probabilities that sum to 1, the {side} player plays {self._written(side)}:")
            steps.append(payoff_list(self.matrix, other, mix))
        value = self._solved.value
        steps.append(
            f"One player gets at least {value} and the other gives at most that, so it is the value."
        )
        return steps

    def difficulty(self) -> int:
        """The unknowns to solve for, and the size in bits of the fractions that come out."""
        played = [p for p in self._solved.row + self._solved.column if p]
        return 4 * len(played) + games.common_denominator([self._solved.value, *played]).bit_length()

    @cached_property
    def _solved(self) -> games.Solution:
        solved = games.solve(self.matrix)
        check_typeable(solved.value, *solved.row, *solved.column)
        return solved

    def _optimal(self, side: str) -> games.Strategy:
        return self._solved.row if side == "row" else self._solved.column

    def _written(self, side: str) -> str:
        return self.ask(side).notation.write(self._optimal(side))

    def _is_optimal(self, side: str, given: Mix) -> bool:
        game = games.seen_by(self.matrix, side)
        return len(given) == len(game) and games.has_optimal_strategy_within(game, list(map(bounds, given)))

    def _ask_strategy(self, side: str) -> Part[Mix]:
        game, other = games.seen_by(self.matrix, side), OTHER[side]

        def mark(given: Mix, _: Mix) -> Verdict:
            if self._is_optimal(side, given):
                return RIGHT
            if not is_distribution(given):
                return Mistake.NOT_A_DISTRIBUTION()
            mix = tuple(map(face_value, given))
            earned = games.earnings(game, mix)
            reply = payoff_sums(self.matrix, other, mix)[earned.index(min(earned))]
            hint = f"{reply}, which is {'below' if side == 'row' else 'above'} the game's value."
            if self._is_optimal(other, given):
                return Mistake.PLAYERS_SWAPPED(hint).explained(f"That mix is the {other} player's.")
            return Mistake.EXPLOITABLE(hint).explained(f"The value is {self._solved.value}.")

        prompt = f"Give an optimal strategy for the {side} player: the probability of each {side}."
        return Part(
            prompt, MixedStrategy(side, len(game), names=self.names), lambda: self._optimal(side), mark
        )
