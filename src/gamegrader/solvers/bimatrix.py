"""Every Nash equilibrium of a game with two payoff matrices, degenerate games included.

The equilibria are a union of products of two polytopes, whose corners are corners of the players'
best-response polyhedra (Avis, Rosenberg, Savani and von Stengel 2010). An m×n game takes about 2·C(m+n, m)
small linear systems to find those corners, so callers bound its size.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from sympy import Rational

from gamegrader.solvers import matrix as games
from gamegrader.solvers.matrix import Interval, Matrix, Strategy


class Corner(NamedTuple):
    """A corner of a player's best-response polyhedron."""

    mix: Strategy
    concedes: Rational
    """The opponent's payoff from a best response."""
    played: frozenset[int]
    replies: frozenset[int]
    """The opponent's best pure responses."""


class Family(NamedTuple):
    """A set of equilibria: any mix of the `rows` is in equilibrium with any mix of the `columns`."""

    rows: tuple[Corner, ...]
    columns: tuple[Corner, ...]

    def sides_within(self, *bounds: Sequence[Interval]) -> list[bool]:
        """For each player, whether a strategy of theirs lies within their bounds."""
        return list(map(games.has_mix_within, ([corner.mix for corner in side] for side in self), bounds))

    def payoffs(self) -> tuple[Interval, Interval]:
        """Each player's least and greatest payoff. It depends only on the other's mix, so all pairs occur."""
        row, column = ([c.concedes for c in corners] for corners in (self.columns, self.rows))
        return (min(row), max(row)), (min(column), max(column))


@dataclass(frozen=True)
class Game:
    """The row player's payoffs and the column player's."""

    row: Matrix
    column: Matrix

    def matrix(self, side: str) -> Matrix:
        return self.row if side == "row" else self.column

    def payoffs(self, row: Strategy, column: Strategy) -> tuple[Rational, Rational]:
        return games.payoff(self.row, row, column), games.payoff(self.column, row, column)

    def is_best_response(self, i: int, j: int) -> tuple[bool, bool]:
        """Whether row i is best against column j, and whether column j is best against row i."""
        return self.row[i][j] == max(line[j] for line in self.row), self.column[i][j] == max(self.column[i])

    def has_pure_equilibrium(self) -> bool:
        cells = product(range(len(self.row)), range(len(self.row[0])))
        return any(all(self.is_best_response(*cell)) for cell in cells)

    @cached_property
    def families(self) -> list[Family]:
        """All the maximal families of equilibria. There is always one (Nash 1950)."""
        rows, columns = _corners(self.column), _corners(games.transposed(self.row))
        partners = [
            frozenset(j for j, y in enumerate(columns) if x.played <= y.replies and y.played <= x.replies)
            for x in rows
        ]
        shared: set[frozenset[int]] = set()
        for matched in partners:
            shared |= {matched, *(matched & others for others in shared)}
        return [
            Family(
                tuple(x for x, matched in zip(rows, partners, strict=True) if matched.issuperset(common)),
                tuple(columns[j] for j in common),
            )
            for common in sorted(map(sorted, filter(None, shared)))
        ]

    @cached_property
    def simplest_equilibrium(self) -> tuple[Strategy, Strategy]:
        """An equilibrium with the fewest rows and columns in play."""
        pairs = (pair for family in self.families for pair in product(*family))
        row, column = min(pairs, key=lambda pair: sum(len(corner.played) for corner in pair))
        return row.mix, column.mix


def equalising_mix(matrix: Matrix, rows: Sequence[int], columns: Sequence[int]) -> Strategy | None:
    """The mix of these rows that makes as many columns pay the same, if there is just one."""
    weights = _equalising_weights(games.made_positive(matrix)[0], rows, columns)
    return _normalised(weights) if weights else None


def _corners(opponents_payoffs: Matrix) -> list[Corner]:
    """The mixes of rows that are pinned down by which rows are unplayed and which columns tie for best."""
    positive, scale, shift = games.made_positive(opponents_payoffs)
    corners: dict[Strategy, Corner] = {}
    for rows, columns in _squares(len(positive), len(positive[0])):
        if weights := _equalising_weights(positive, rows, columns):
            earned, total = games.earnings(positive, weights), sum(weights)
            if (best := max(earned)) == earned[columns[0]]:
                mix, concedes = _normalised(weights), Rational(best - shift * total, total * scale)
                replies = frozenset(j for j, amount in enumerate(earned) if amount == best)
                corners[mix] = Corner(mix, concedes, frozenset(games.support(weights)), replies)
    return list(corners.values())


def _squares(height: int, width: int) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    for size in range(1, min(height, width) + 1):
        yield from product(combinations(range(height), size), combinations(range(width), size))


def _equalising_weights(
    positive: list[list[int]], rows: Sequence[int], columns: Sequence[int]
) -> list[int] | None:
    """Gauss-Jordan elimination in whole numbers. None if the system is singular or a weight is negative."""
    table, denominator = [[*(positive[i][j] for i in rows), 1] for j in columns], 1
    for step in range(len(rows)):
        at = next((k for k in range(step, len(rows)) if table[k][step]), None)
        if at is None:
            return None
        table[step], table[at] = table[at], table[step]
        table, denominator = games.pivoted(table, step, step, denominator), table[step][step]
    weights = {i: line[-1] if denominator > 0 else -line[-1] for i, line in zip(rows, table, strict=True)}
    return [weights.get(i, 0) for i in range(len(positive))] if min(weights.values()) >= 0 else None


def _normalised(weights: list[int]) -> Strategy:
    return tuple(Rational(weight, sum(weights)) for weight in weights)
