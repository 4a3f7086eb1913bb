"""The problem type `matrix.pure`."""

from itertools import product
from random import Random
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Verdict, by_element, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.explanations.nash import game_table
from gamegrader.generators.games.matrix.explanations.payoffs import vector
from gamegrader.generators.games.matrix.position import BimatrixPosition, random_game
from gamegrader.generators.games.matrix.pure_notation import MatrixCell, Place
from gamegrader.generators.notation import Number, Rounded, SetOf
from gamegrader.solvers.matrix import pure_values

Places = frozenset[Place]


class Mistake(NamedMistake):
    TIE_BREAKS_IT = "Left out the equilibria in which a player could switch for the same payoff."
    CONCEPTS_SWAPPED = "Gave the equilibria for the Pareto-optimal cells, or the reverse."
    UNSTABLE_CELL = "Listed a cell from which a player would switch."
    GREATEST_TOTAL = "Listed only the cells with the greatest total."
    DOMINATED_CELL = "Listed a cell that another one beats."
    MINIMAX_FOR_MAXIMIN = "Took the least of the columns' greatest.", "The row player must choose first."
    OTHERS_PAYOFFS = "Used the column player's payoffs.", "The row player's payoff is the first in each cell."
    WRONG_SECURITY = "Any other number."


class PureAnalysis(BimatrixPosition):
    """Find a game's pure Nash equilibria, its Pareto-optimal cells and the row player's security level.

    A cell is typed `(1, 2)` or `row 1 column 2`. The two sets earn partial credit, and each part has one
    attempt. A generated game has an equilibrium that is not Pareto-optimal.
    """

    name = "matrix.pure"
    title = "Pure equilibria and Pareto optima"
    mistakes = Mistake.meanings()

    class Options(BimatrixPosition.Options):
        rows: int = Field(3, ge=2, le=6, description="How many rows.")
        cols: int = Field(4, ge=2, le=6, description="How many columns.")
        largest: int = Field(12, ge=5, le=100, description="Payoffs run from 0 to largest.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        problem = cls(**random_game(rng, options))
        floor, ceiling = pure_values(problem.row_payoffs)
        pareto = problem._pareto()
        return problem if problem._equilibria() - pareto and len(pareto) > 1 and floor != ceiling else None

    @part("equilibria", weight=2)
    def ask_equilibria(self) -> Part[Places]:
        def refute(cell: Place) -> Verdict:
            is_row_best, _ = self.game.is_best_response(cell[0] - 1, cell[1] - 1)
            side = "column" if is_row_best else "row"
            return Mistake.UNSTABLE_CELL(f"From {vector(cell)}, the {side} player gains by switching.")

        def mistaken(key: Places) -> dict[Mistake, Places]:
            return {
                Mistake.TIE_BREAKS_IT: frozenset(filter(self._is_strict, key)),
                Mistake.CONCEPTS_SWAPPED: self._pareto(),
            }

        prompt = (
            "Which cells are Nash equilibria? In one, neither player gains by switching alone; a tie is no "
            "gain."
        )
        mark = by_element(self._notation, refute, len(self._cells), mistaken=mistaken, working=self._starred)
        return Part(prompt, self._notation, self._equilibria, mark, one_attempt=True)

    @part("pareto", weight=2, title="Pareto optima")
    def ask_pareto(self) -> Part[Places]:
        def refute(cell: Place) -> Verdict:
            better = self._betters(cell)[0]
            return Mistake.DOMINATED_CELL(f"Another cell beats {vector(cell)}.").explained(
                f"It is {vector(better)}."
            )

        def mistaken(key: Places) -> dict[Mistake, Places]:
            most = max(sum(self._payoffs(cell)) for cell in key)
            richest = frozenset(cell for cell in key if sum(self._payoffs(cell)) == most)
            return {Mistake.GREATEST_TOTAL: richest, Mistake.CONCEPTS_SWAPPED: self._equilibria()}

        prompt = (
            "Which cells are Pareto-optimal? No other cell pays both players as much, and one of them more."
        )
        mark = by_element(self._notation, refute, len(self._cells), mistaken=mistaken, working=self._frontier)
        return Part(prompt, self._notation, self._pareto, mark, one_attempt=True)

    @part("security", title="Security level")
    def ask_security(self) -> Part[Rational | Rounded]:
        mark = by_key(
            Mistake.WRONG_SECURITY("The most that one row guarantees is not {given}."),
            mistaken=lambda _: {
                Mistake.MINIMAX_FOR_MAXIMIN: pure_values(self.row_payoffs)[1],
                Mistake.OTHERS_PAYOFFS: pure_values(self.column_payoffs)[0],
            },
            working=self._worst_cases,
        )
        prompt = "What is the most that the row player can guarantee with one row, without mixing?"
        return Part(prompt, Number(), lambda: pure_values(self.row_payoffs)[0], mark, one_attempt=True)

    def solution(self) -> Document:
        return [*self._starred(), *self._frontier(), *self._worst_cases()]

    def difficulty(self) -> int:
        """The cells to list."""
        return len(self._equilibria()) + len(self._pareto())

    @property
    def _cells(self) -> list[Place]:
        return list(product(range(1, self.shape[0] + 1), range(1, self.shape[1] + 1)))

    @property
    def _notation(self) -> SetOf[Place]:
        return SetOf(MatrixCell.of(*self.shape, self.names), among=self._cells)

    def _payoffs(self, cell: Place) -> tuple[Rational, Rational]:
        row, column = cell[0] - 1, cell[1] - 1
        return self.row_payoffs[row][column], self.column_payoffs[row][column]

    def _equilibria(self) -> Places:
        return frozenset((i, j) for i, j in self._cells if all(self.game.is_best_response(i - 1, j - 1)))

    def _is_strict(self, cell: Place) -> bool:
        first, second = self._payoffs(cell)
        column = [row[cell[1] - 1] for row in self.row_payoffs]
        return column.count(first) == self.column_payoffs[cell[0] - 1].count(second) == 1

    def _betters(self, cell: Place) -> list[Place]:
        first, second = own = self._payoffs(cell)
        return [c for c in self._cells if (p := self._payoffs(c)) != own and p[0] >= first and p[1] >= second]

    def _pareto(self) -> Places:
        return frozenset(cell for cell in self._cells if not self._betters(cell))

    def _starred(self) -> Document:
        return [
            "Star the row player's best payoffs in each column, and the column player's best in each row.",
            game_table(self.game, self.names, starred=True),
            f"The equilibria are the cells with two stars: {self._notation.write(self._equilibria())}.",
        ]

    def _frontier(self) -> Document:
        cells = sorted(self._pareto(), key=self._payoffs, reverse=True)
        return [
            "For the Pareto optima, go down the row player's payoffs from the greatest, and keep a cell "
            "only if it pays the column player more than those that pay the row player more, and most "
            "among its equals.",
            "\n".join(f"- {vector(cell)} pays {vector(self._payoffs(cell))}" for cell in cells),
        ]

    def _worst_cases(self) -> Document:
        worst = list(map(min, self.row_payoffs))
        return [f"At worst the rows pay the row player {vector(worst)}. The best of those is {max(worst)}."]
