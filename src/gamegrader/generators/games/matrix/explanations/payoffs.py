"""Payoff tables and expected payoffs, as the matrix types write them."""

from collections.abc import Sequence

from sympy import Rational

from gamegrader.generators.documents import Table
from gamegrader.generators.games.matrix.names import UNNAMED, Names
from gamegrader.generators.notation import write_number
from gamegrader.solvers.matrix import Matrix, Strategy, average, lines


def payoff_table(payoffs: Sequence[Sequence[object]], names: Names = UNNAMED) -> Table:
    """A name stands beside its number, since the working uses numbers."""

    def heading(side: str, at: int) -> str:
        return ": ".join([f"{side.title()} {at + 1}", *names.of(side)[at : at + 1]])

    return Table(
        header=["", *(heading("column", j) for j in range(len(payoffs[0])))],
        rows=[[heading("row", i), *map(write_number, row)] for i, row in enumerate(payoffs)],
    )


def vector(mix: Sequence[object]) -> str:
    return f"({', '.join(map(write_number, mix))})"


def weighted_sum(weights: Sequence[object], entries: Sequence[Rational]) -> str:
    """The sum as in `(2/5)·2 + (3/5)·(-1)`, without the terms of weight 0."""
    terms = [map(write_number, term) for term in zip(weights, entries, strict=True) if term[0] != 0]
    return " + ".join("·".join(x if x.isalnum() else f"({x})" for x in term) for term in terms)


def payoff_sums(matrix: Matrix, side: str, mix: Strategy) -> list[str]:
    """For each row or column of the side, the working of what it pays against the opponent's mix."""
    return [
        f"{side.title()} {number} gives {weighted_sum(mix, line)} = {write_number(average(mix, line))}"
        for number, line in enumerate(lines(matrix, side), 1)
    ]


def payoff_list(matrix: Matrix, side: str, mix: Strategy) -> str:
    return "\n".join(f"- {line}" for line in payoff_sums(matrix, side, mix))
