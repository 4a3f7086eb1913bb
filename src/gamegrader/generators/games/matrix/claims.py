"""Pairs of strategies that are said to be a saddle point: true ones, and near misses."""

from itertools import pairwise
from math import lcm
from random import Random
from typing import NamedTuple

from sympy import Rational

from gamegrader.generators.games.matrix.notation import OTHER
from gamegrader.solvers import matrix as games

_TRIES = 20


class Claim(NamedTuple):
    matrix: games.Matrix
    row: games.Strategy
    column: games.Strategy

    def seen_by(self, side: str) -> "Claim":
        """The claim in which `side` picks the row and maximises."""
        return self if side == "row" else Claim(games.swap_players(self.matrix), self.column, self.row)

    def payoffs(self, side: str) -> list[Rational]:
        """The payoff as printed, for each of the side's choices against the other's strategy."""
        if side == "row":
            return games.earnings(games.transposed(self.matrix), self.column)
        return games.earnings(self.matrix, self.row)

    def best(self, side: str) -> list[int]:
        matrix, _, other = self.seen_by(side)
        return games.best_rows(matrix, other)

    def played(self, side: str) -> list[int]:
        return games.support(self.row if side == "row" else self.column)

    def is_level(self, side: str) -> bool:
        """Whether all that the side plays pays the same."""
        payoffs = self.payoffs(side)
        return len({payoffs[i] for i in self.played(side)}) == 1

    def improvers(self) -> list[str]:
        return [side for side in OTHER if not set(self.played(side)).issubset(self.best(side))]


def draw_claim(rng: Random, rows: int, cols: int, largest: int, denominator: int) -> Claim | None:
    """A false claim is a true one, spoilt, so that the look of the numbers does not tell them apart."""
    entries = range(-largest, largest + 1)
    matrix = [rng.choices(entries, k=cols) for _ in range(rows)]
    if games.has_saddle_point(matrix):
        return None
    value, row, column = games.solve(matrix)
    if value == 0 or row == column or not all(_is_kind(mix, denominator) for mix in (row, column)):
        return None
    claim = Claim(matrix, row, column)
    if rng.random() < 1 / 2:
        return claim
    improvers = rng.choice((["row"], ["row"], ["column"], ["column"], ["row", "column"]))
    for _ in range(_TRIES):
        spoilt = claim
        for side in improvers:
            spoilt = _spoilt(rng, spoilt.seen_by(side), entries).seen_by(side)
        if spoilt.improvers() == improvers and all(_is_kind(mix, denominator) for mix in spoilt[1:]):
            return spoilt
    return None


def _denominator(mix: games.Strategy) -> int:
    return lcm(*(probability.denominator for probability in mix))


def _is_kind(mix: games.Strategy, denominator: int) -> bool:
    """Whether it has small fractions, and is neither pure nor even."""
    return len(games.support(mix)) < _denominator(mix) <= denominator


def _spoilt(rng: Random, claim: Claim, entries: range) -> Claim:
    """A change that may let the row player improve: to a row that is not played, or to the columns' mix."""
    unplayed = [i for i, probability in enumerate(claim.row) if not probability]
    if unplayed and rng.random() < 2 / 3:
        matrix = list(claim.matrix)
        matrix[rng.choice(unplayed)] = rng.choices(entries, k=len(claim.column))
        return claim._replace(matrix=matrix)
    played, total = claim.played("column"), _denominator(claim.column)
    cuts = [0, *sorted(rng.sample(range(1, total), len(played) - 1)), total]
    shares = {j: high - low for j, (low, high) in zip(played, pairwise(cuts), strict=True)}
    return claim._replace(column=tuple(Rational(shares.get(j, 0), total) for j in range(len(claim.column))))
