"""Draws the strategies of `matrix.check-saddle`: saddle points, and near misses."""

from itertools import pairwise
from random import Random

from sympy import Rational

from gamegrader.solvers import matrix as games
from gamegrader.solvers.matrix import Strategy, StrategyPair, common_denominator, support

_TRIES = 20


def random_pair(rng: Random, rows: int, cols: int, largest: int, denominator: int) -> StrategyPair | None:
    """A saddle point, or a small change to one, so that the look of the numbers does not tell them apart."""
    entries = range(-largest, largest + 1)
    matrix = [rng.choices(entries, k=cols) for _ in range(rows)]
    if games.has_saddle_point(matrix):
        return None
    value, row, column = games.solve(matrix)
    if value == 0 or row == column or not all(_is_simple(mix, denominator) for mix in (row, column)):
        return None
    pair = StrategyPair(matrix, row, column)
    if rng.random() < 1 / 2:
        return pair
    improvers = rng.choice((["row"], ["row"], ["column"], ["column"], ["row", "column"]))
    for _ in range(_TRIES):
        changed = pair
        for side in improvers:
            changed = _perturbed(rng, changed.seen_by(side), entries).seen_by(side)
        if changed.improvers() == improvers and all(_is_simple(mix, denominator) for mix in changed[1:]):
            return changed
    return None


def _is_simple(mix: Strategy, denominator: int) -> bool:
    """Whether it has small fractions, and is neither pure nor even."""
    return len(support(mix)) < common_denominator(mix) <= denominator


def _perturbed(rng: Random, pair: StrategyPair, entries: range) -> StrategyPair:
    """The pair with a new unplayed row or a new column mix, which may let the row player improve."""
    unplayed = [i for i, probability in enumerate(pair.row) if not probability]
    if unplayed and rng.random() < 2 / 3:
        matrix = list(pair.matrix)
        matrix[rng.choice(unplayed)] = rng.choices(entries, k=len(pair.column))
        return pair._replace(matrix=matrix)
    played, total = support(pair.column), common_denominator(pair.column)
    cuts = [0, *sorted(rng.sample(range(1, total), len(played) - 1)), total]
    shares = {j: high - low for j, (low, high) in zip(played, pairwise(cuts), strict=True)}
    return pair._replace(column=tuple(Rational(shares.get(j, 0), total) for j in range(len(pair.column))))
