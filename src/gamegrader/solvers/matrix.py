"""Constant-sum matrix games, in which the row player maximises.

sympy's `linprog` is wrong or stalls on about one small game in ten, so the simplex method here is our own.
"""

from collections.abc import Iterable, Sequence
from math import lcm
from operator import mul
from typing import NamedTuple

from sympy import Rational

Matrix = Sequence[Sequence[Rational]]
Strategy = tuple[Rational, ...]
Interval = tuple[Rational, Rational]

OTHER = {"row": "column", "column": "row"}
"""The two sides, each with its opponent."""


class Solution(NamedTuple):
    value: Rational
    row: Strategy
    column: Strategy


class StrategyPair(NamedTuple):
    """A game, with a mixed strategy for each side."""

    matrix: Matrix
    row: Strategy
    column: Strategy

    def seen_by(self, side: str) -> "StrategyPair":
        """The same pair, with `side` as the row player."""
        return self if side == "row" else StrategyPair(seen_by(self.matrix, side), self.column, self.row)

    def payoffs(self, side: str) -> list[Rational]:
        """The row player's payoff, for each of the side's choices against the other's strategy."""
        return payoffs_against(self.matrix, side, self.column if side == "row" else self.row)

    def best(self, side: str) -> list[int]:
        matrix, _, other = self.seen_by(side)
        return best_rows(matrix, other)

    def is_indifferent(self, side: str) -> bool:
        """Whether all that the side plays pays the same."""
        payoffs = self.payoffs(side)
        return len({payoffs[i] for i in support(getattr(self, side))}) == 1

    def improvers(self) -> list[str]:
        """The sides whose strategy is not a best response."""
        return [side for side in OTHER if not set(support(getattr(self, side))).issubset(self.best(side))]


def solve(matrix: Matrix) -> Solution:
    """The value and one optimal strategy for each player."""
    positive, scale, shift = made_positive(matrix)
    row, column, guarantee = _simplex(positive)
    _certify(positive, row, column, guarantee)
    total = sum(row)
    return Solution(
        Rational(guarantee - shift * total, total * scale),
        tuple(Rational(weight, total) for weight in row),
        tuple(Rational(weight, total) for weight in column),
    )


def earnings(matrix: Matrix, row: Sequence[Rational]) -> list[Rational]:
    """What the row player's mixed strategy earns against each column."""
    return payoffs_against(matrix, "column", row)


def payoffs_against(matrix: Matrix, side: str, mix: Sequence[Rational]) -> list[Rational]:
    """The average of each of the side's rows or columns, against the opponent's mix."""
    return [average(mix, line) for line in lines(matrix, side)]


def average(weights: Sequence[Rational], entries: Sequence[Rational]) -> Rational:
    """Worked in whole numbers, since sympy's arithmetic takes ten times as long."""
    top, bottom = 0, 1
    for weight, entry in zip(weights, entries, strict=True):
        below = weight.denominator * entry.denominator
        common = lcm(bottom, below)
        top = top * (common // bottom) + weight.numerator * entry.numerator * (common // below)
        bottom = common
    return Rational(top, bottom)


def payoff(matrix: Matrix, row: Sequence[Rational], column: Sequence[Rational]) -> Rational:
    return average(column, earnings(matrix, row))


def best_rows(matrix: Matrix, column: Sequence[Rational]) -> list[int]:
    """The best responses to a mix of columns are the mixes of these rows."""
    return argmax(payoffs_against(matrix, "row", column))


def argmax(amounts: Sequence[Rational]) -> list[int]:
    best = max(amounts)
    return [i for i, amount in enumerate(amounts) if amount == best]


def support(strategy: Sequence[Rational]) -> list[int]:
    return [i for i, probability in enumerate(strategy) if probability]


def pure(choice: int, choices: int) -> Strategy:
    return tuple(Rational(int(i == choice)) for i in range(choices))


def transposed(matrix: Matrix) -> Matrix:
    return list(zip(*matrix, strict=True))


def lines(matrix: Matrix, side: str) -> Matrix:
    """The rows, or the columns."""
    return matrix if side == "row" else transposed(matrix)


def seen_by(matrix: Matrix, side: str) -> Matrix:
    """The same game with `side` as the row player, who maximises."""
    return matrix if side == "row" else [[-entry for entry in column] for column in transposed(matrix)]


def pure_values(matrix: Matrix) -> tuple[Rational, Rational]:
    """What the row player and the column player can each guarantee without mixing."""
    return max(map(min, matrix)), min(map(max, transposed(matrix)))


def has_saddle_point(matrix: Matrix) -> bool:
    return len(set(pure_values(matrix))) == 1


def common_denominator(numbers: Iterable[Rational]) -> int:
    return lcm(*(number.denominator for number in numbers))


def is_strategy(mix: Sequence[Rational]) -> bool:
    return all(p.numerator >= 0 for p in mix) and bool(average(mix, [1] * len(mix)) == 1)


def has_strategy_within(bounds: Sequence[Interval]) -> bool:
    """Whether some numbers within these bounds are probabilities that sum to 1."""
    lows, highs = zip(*bounds, strict=True)
    if lows == highs:
        return is_strategy(lows)
    return bool(min(highs) >= 0 and sum(max(low, 0) for low in lows) <= 1 <= sum(highs))


def has_optimal_strategy_within(matrix: Matrix, bounds: Sequence[Interval]) -> bool:
    """Whether some optimal row strategy has each of its probabilities within its bounds."""
    if all(low == high for low, high in bounds):
        mix = [low for low, _ in bounds]
        return is_strategy(mix) and bool(min(earnings(matrix, mix)) >= solve(matrix).value)
    value = solve(matrix).value
    # A mix of these points is a strategy, followed by what it earns against each column.
    points = [(*pure(i, len(matrix)), *row) for i, row in enumerate(matrix)]
    return has_mix_within(points, [*bounds, *((value, max(column)) for column in transposed(matrix))])


def has_mix_within(points: Matrix, bounds: Sequence[Interval]) -> bool:
    """Whether some weighted average of the points has each coordinate within its bounds.

    Weights sum to 1, so each bound can be written as a column that the weights must score 0 or more against.
    They all hold at once just when the game with those columns has a value of 0 or more.
    """
    ranges = zip(transposed(points), bounds, strict=True)
    if any(max(values) < low or high < min(values) for values, (low, high) in ranges):
        return False
    conditions = [
        [room for x, (low, high) in zip(point, bounds, strict=True) for room in (x - low, high - x)]
        for point in points
    ]
    return len(points) == 1 or bool(solve(conditions).value >= 0)


def made_positive(matrix: Matrix) -> tuple[list[list[int]], int, int]:
    """The same game in positive whole numbers, then the scale and the shift that were applied in turn."""
    scale = common_denominator(entry for row in matrix for entry in row)
    whole = [[entry.numerator * (scale // entry.denominator) for entry in row] for row in matrix]
    shift = 1 - min(map(min, whole))
    return [[entry + shift for entry in row] for row in whole], scale, shift


def pivoted(table: list[list[int]], at: int, column: int, denominator: int) -> list[list[int]]:
    """Clear a column with the row `at`. Dividing by the pivot before is exact (Edmonds 1967)."""
    pivot_row, pivot = table[at], table[at][column]
    return [
        row
        if row is pivot_row
        else [(a * pivot - row[column] * b) // denominator for a, b in zip(row, pivot_row, strict=True)]
        for row in table
    ]


def _simplex(matrix: list[list[int]]) -> tuple[list[int], list[int], int]:
    """Maximise sum(y) subject to matrix·y ≤ 1 and y ≥ 0, for a positive matrix.

    Returns the dual and the primal solution and their common denominator. Bland's rule (1977) keeps
    degenerate games from cycling.
    """
    height, width = len(matrix), len(matrix[0])
    table = [[*row, *(int(i == k) for k in range(height)), 1] for i, row in enumerate(matrix)]
    table.append([-1] * width + [0] * (height + 1))
    basis = list(range(width, width + height))
    denominator = 1
    while (entering := next((j for j, cost in enumerate(table[-1]) if cost < 0), None)) is not None:
        leaving = _tightest_row(table, entering, basis)
        table = pivoted(table, leaving, entering, denominator)
        basis[leaving], denominator = entering, table[leaving][entering]
    primal = [table[basis.index(j)][-1] if j in basis else 0 for j in range(width)]
    return table[-1][width:-1], primal, denominator


def _tightest_row(table: list[list[int]], entering: int, basis: list[int]) -> int:
    best, *others = (i for i in sorted(range(len(basis)), key=basis.__getitem__) if table[i][entering] > 0)
    for i in others:
        if table[i][-1] * table[best][entering] < table[best][-1] * table[i][entering]:
            best = i
    return best


def _certify(matrix: list[list[int]], row: list[int], column: list[int], guarantee: int) -> None:
    """Two strategies that guarantee the same payoff are both optimal, however they were found."""
    floor = min(sum(map(mul, row, line)) for line in transposed(matrix))
    ceiling = max(sum(map(mul, column, line)) for line in matrix)
    if not (min(row + column) >= 0 and sum(row) == sum(column) > 0 and floor == guarantee == ceiling):
        raise ArithmeticError("the simplex method returned strategies that are not optimal")
