import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from gamegrader.solvers import matrix as games

entries = st.integers(-2, 2).map(Rational) | st.builds(Rational, st.integers(-20, 20), st.integers(1, 4))


def matrices(rows):
    def of(shape):
        row = st.lists(entries, min_size=shape[1], max_size=shape[1])
        return st.lists(row, min_size=shape[0], max_size=shape[0])

    return st.tuples(rows, st.integers(1, 6)).flatmap(of)


def guarantee(matrix, row):
    return min(sum(p * matrix[i][j] for i, p in enumerate(row)) for j in range(len(matrix[0])))


@given(matrices(st.integers(1, 6)))
def test_both_strategies_guarantee_the_value(matrix):
    value, row, column = games.solve(matrix)
    assert sum(row) == sum(column) == 1
    assert min(row + column) >= 0
    assert guarantee(matrix, row) == value
    assert max(sum(q * entry for q, entry in zip(column, line, strict=True)) for line in matrix) == value
    assert all(isinstance(number, Rational) for number in (value, *row, *column))


@given(matrices(st.just(2)), st.integers(0, 10), st.integers(0, 3))
def test_a_range_holds_an_optimal_strategy_just_when_a_corner_in_it_is_optimal(matrix, start, width):
    low, high = Rational(start, 10), Rational(min(start + width, 10), 10)
    value, (best, _), _ = games.solve(matrix)
    # The guarantee is concave, so within a range it peaks at the point nearest to an optimum.
    nearest = min(max(best, low), high)
    expected = guarantee(matrix, (nearest, 1 - nearest)) == value
    assert games.has_optimal_strategy_within(matrix, [(low, high), (1 - high, 1 - low)]) == expected


def test_a_wrong_result_from_the_simplex_method_is_caught(monkeypatch):
    monkeypatch.setattr(games, "_simplex", lambda matrix: ([1, 1], [1, 1], 5))
    with pytest.raises(ArithmeticError):
        games.solve([[Rational(2), Rational(-1)], [Rational(1), Rational(3)]])
