from functools import cached_property
from math import lcm
from random import Random
from typing import ClassVar, Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.matrix.notation import OTHER, Mix, MixedStrategy, is_distribution
from gamegrader.generators.games.matrix.payoffs import (
    CONSTANT_SUM,
    NOT_A_DISTRIBUTION,
    Payoffs,
    check_typeable,
    each_gives,
    exact,
    gives,
    payoff_table,
    weighted_sum,
)
from gamegrader.generators.notation import Number, Rounded, bounds, face_value
from gamegrader.solvers import matrix as games


class SolveMatrix(Problem):
    """Find the value of a matrix game and an optimal mixed strategy for each player.

    The game is constant-sum, and the row player maximises. Any optimal strategy is right, in degenerate games
    too, and a rounded strategy is right if some optimal strategy rounds to it. The matrix is up to 12×12, of
    numbers or text such as `"1/3"`. A generated game has no pure saddle point.
    """

    name = "matrix.solve"
    position_kind = "matrix"
    mistakes: ClassVar = {
        "sign-swapped": "Gave the value from the column player's side.",
        "pure-value": "Gave what a player can guarantee without mixing.",
        "wrong-value": "Gave some other value.",
        "not-a-distribution": "Gave probabilities that are negative or do not sum to 1.",
        "players-swapped": "Gave the other player's optimal strategy.",
        "exploitable": "Gave a strategy that some reply holds to less than the player can guarantee.",
    }

    matrix: Payoffs = Field(description="The row player's payoffs, row by row.", examples=[[[2, -1], [1, 3]]])

    class Options(Problem.Options):
        rows: int = Field(2, ge=2, le=8, description="The row player's choices.")
        cols: int = Field(2, ge=2, le=8, description="The column player's choices.")
        largest: int = Field(9, ge=2, le=100, description="Payoffs run from -largest to largest.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        payoffs = range(-options.largest, options.largest + 1)
        problem = cls(matrix=tuple(tuple(rng.choices(payoffs, k=options.cols)) for _ in range(options.rows)))
        value, row, column = problem._solved
        guessable = value == 0 or row == column or len(set(row)) == 1 or len(set(column)) == 1
        return None if guessable or games.has_saddle_point(exact(problem.matrix)) else problem

    def statement(self) -> Document:
        return [CONSTANT_SUM, payoff_table(self.matrix)]

    @part("value")
    def ask_value(self) -> Part[Rational | Rounded]:
        def mark(given: Rational | Rounded, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            side = "column" if face_value(given) > key else "row"
            hint = f"The {side} player can keep the payoff {'below' if side == 'column' else 'above'} that."
            payoffs = exact(self.matrix)
            pure = max(map(min, payoffs)), min(map(max, games.transposed(payoffs)))
            code = "sign-swapped" if given == -key else "pure-value" if given in pure else "wrong-value"
            proof = f"The mix {self._mix(side).write(self._optimal(side))} does: it guarantees {key}."
            return wrong(code, hint, feedback=[f"{hint} {proof}"])

        return Part("What is the value of the game?", Number(), lambda: self._solved.value, mark)

    @part("row")
    def ask_row(self) -> Part[Mix]:
        return self._ask_strategy("row")

    @part("column")
    def ask_column(self) -> Part[Mix]:
        return self._ask_strategy("column")

    def solution(self) -> Document:
        rows, columns = (", ".join(str(i) for i, p in enumerate(self._optimal(s), 1) if p) for s in OTHER)
        if games.has_saddle_point(exact(self.matrix)):
            plan = "The best of the rows' minimums equals the least of the columns' maximums: a saddle point."
        else:
            plan = (
                "No entry is both least in its row and greatest in its column, so the players must mix. Try "
                f"sets of rows and columns, dominated ones last, until the checks below hold: rows {rows} "
                f"and columns {columns} do. Let r1 be the probability of row 1, c1 of column 1, and so on."
            )
        steps: list[Block] = [plan]
        for side, other in OTHER.items():
            mix, faced = self._optimal(side), games.support(self._optimal(other))
            unknowns = [f"{side[0]}{i}" if p else 0 for i, p in enumerate(mix, 1)]
            lines = self._lines(side)
            if len(faced) > 1:
                equal = " = ".join(weighted_sum(unknowns, lines[i]) for i in faced)
                steps.append(f"The {side} player makes the {other}s that are played pay the same: {equal}.")
            steps.append(
                f"With probabilities that sum to 1, the {side} player plays {self._mix(side).write(mix)}:"
            )
            steps.append(each_gives(other, lines, mix))
        value = self._solved.value
        return [
            *steps,
            f"One player gets at least {value} and the other gives at most that, so it is the value.",
        ]

    def difficulty(self) -> int:
        """The unknowns to solve for, and the size in bits of the fractions that come out."""
        played = [p for p in self._solved.row + self._solved.column if p]
        return (
            4 * len(played)
            + lcm(self._solved.value.denominator, *(p.denominator for p in played)).bit_length()
        )

    @cached_property
    def _solved(self) -> games.Solution:
        solved = games.solve(exact(self.matrix))
        check_typeable(solved.value, *solved.row, *solved.column)
        return solved

    def _optimal(self, side: str) -> games.Strategy:
        return self._solved.row if side == "row" else self._solved.column

    def _game(self, side: str) -> games.Matrix:
        """The game in which `side` picks the row and maximises."""
        return exact(self.matrix) if side == "row" else games.swap_players(exact(self.matrix))

    def _lines(self, side: str) -> games.Matrix:
        """The payoffs as printed, for each choice of the opponent."""
        return games.transposed(exact(self.matrix)) if side == "row" else exact(self.matrix)

    def _mix(self, side: str) -> MixedStrategy:
        return MixedStrategy(side, len(self._game(side)))

    def _is_optimal(self, side: str, given: Mix) -> bool:
        game = self._game(side)
        return len(given) == len(game) and games.has_optimal_strategy_within(game, list(map(bounds, given)))

    def _ask_strategy(self, side: str) -> Part[Mix]:
        def mark(given: Mix, _: Mix) -> Verdict:
            if self._is_optimal(side, given):
                return RIGHT
            if not is_distribution(given):
                return NOT_A_DISTRIBUTION
            mix = tuple(map(face_value, given))
            earned = games.earnings(self._game(side), mix)
            worse = "below" if side == "row" else "above"
            reply = gives(OTHER[side], earned.index(min(earned)), self._lines(side), mix)
            hint = f"{reply}, which is {worse} the game's value."
            if self._is_optimal(OTHER[side], given):
                return wrong(
                    "players-swapped", hint, feedback=[hint, f"That mix is the {OTHER[side]} player's."]
                )
            return wrong("exploitable", hint, feedback=[hint, f"The value is {self._solved.value}."])

        prompt = f"Give an optimal strategy for the {side} player: the probability of each {side}."
        return Part(prompt, self._mix(side), lambda: self._optimal(side), mark)
