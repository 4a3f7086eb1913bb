from functools import cached_property
from math import lcm
from random import Random
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.notation import ListOf, Number, Rounded, bounds, face_value
from gamegrader.generators.problems.matrix.payoffs import Payoffs, exact, payoff_table, weighted_sum
from gamegrader.solvers import matrix as games

Mix = tuple[Rational | Rounded, ...]
OTHER = {"row": "column", "column": "row"}


class SolveMatrix(Problem):
    """Find the value of a matrix game and an optimal mixed strategy for each player."""

    name = "matrix.solve"
    position_kind = "matrix"

    matrix: Payoffs = Field(description="The row player's payoffs, row by row.")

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
        return [
            "Two players choose at the same time, one a row and the other a column. The table gives the row "
            "player's payoff, which the row player wants high and the column player wants low.",
            payoff_table(self.matrix),
        ]

    @part("value")
    def ask_value(self) -> Part[Rational | Rounded]:
        def mark(given: Rational | Rounded, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            side = "column" if face_value(given) > key else "row"
            hint = f"The {side} player can keep the payoff {'below' if side == 'column' else 'above'} that."
            payoffs = exact(self.matrix)
            pure = max(map(min, payoffs)), min(map(max, zip(*payoffs, strict=True)))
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
            mix, faced = self._optimal(side), [i for i, p in enumerate(self._optimal(other)) if p]
            unknowns = [f"{side[0]}{i}" if p else 0 for i, p in enumerate(mix, 1)]
            lines = self._lines(side)
            if len(faced) > 1:
                equal = " = ".join(weighted_sum(unknowns, lines[i]) for i in faced)
                steps.append(f"The {side} player makes the {other}s that are played pay the same: {equal}.")
            steps.append(
                f"With probabilities that sum to 1, the {side} player plays {self._mix(side).write(mix)}:"
            )
            steps.append("\n".join(f"- {self._against(side, mix, i)}" for i in range(len(lines))))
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
        return games.solve(exact(self.matrix))

    def _optimal(self, side: str) -> games.Strategy:
        return self._solved.row if side == "row" else self._solved.column

    def _game(self, side: str) -> games.Matrix:
        """The game in which `side` picks the row and maximises."""
        return exact(self.matrix) if side == "row" else games.swap_players(exact(self.matrix))

    def _lines(self, side: str) -> games.Matrix:
        """The payoffs as printed, for each choice of the opponent."""
        return list(zip(*exact(self.matrix), strict=True)) if side == "row" else exact(self.matrix)

    def _mix(self, side: str) -> ListOf[Rational | Rounded]:
        return ListOf(Number(), len(self._game(side)))

    def _against(self, side: str, mix: games.Strategy, choice: int) -> str:
        line = self._lines(side)[choice]
        payoff = sum(p * entry for p, entry in zip(mix, line, strict=True))
        return f"{OTHER[side].title()} {choice + 1} gives {weighted_sum(mix, line)} = {payoff}"

    def _is_optimal(self, side: str, given: Mix) -> bool:
        game = self._game(side)
        return len(given) == len(game) and games.has_optimal_strategy_within(game, list(map(bounds, given)))

    def _ask_strategy(self, side: str) -> Part[Mix]:
        def mark(given: Mix, _: Mix) -> Verdict:
            if self._is_optimal(side, given):
                return RIGHT
            lows, highs = zip(*map(bounds, given), strict=True)
            if min(highs) < 0 or not sum(max(low, 0) for low in lows) <= 1 <= sum(highs):
                return wrong("not-a-distribution", "Probabilities are 0 or more, and sum to 1.")
            mix = tuple(map(face_value, given))
            earned = games.earnings(self._game(side), mix)
            worse = "below" if side == "row" else "above"
            hint = (
                f"{self._against(side, mix, earned.index(min(earned)))}, which is {worse} the game's value."
            )
            if self._is_optimal(OTHER[side], given):
                return wrong(
                    "players-swapped", hint, feedback=[hint, f"That mix is the {OTHER[side]} player's."]
                )
            return wrong("exploitable", hint, feedback=[hint, f"The value is {self._solved.value}."])

        prompt = f"Give an optimal strategy for the {side} player: the probability of each {side}."
        return Part(prompt, self._mix(side), lambda: self._optimal(side), mark)
