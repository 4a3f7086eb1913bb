"""Our matrix solver against sympy's `linprog`, on the same games in one run."""

import signal
import sys
import time
from random import Random

from sympy import Matrix, Rational
from sympy.solvers.simplex import linprog

from gamegrader.solvers import matrix as games

GAMES_A_SIZE = 40
PATIENCE_SECONDS = 3
TARGET = 10


def by_linprog(matrix):
    """The textbook form: shift the payoffs to be positive, then maximise sum(y) with A·y ≤ 1."""
    shift = 1 - min(map(min, matrix))
    shifted = Matrix([[entry + shift for entry in row] for row in matrix])
    optimum, _ = linprog([-1] * shifted.cols, shifted, [1] * shifted.rows)
    return -1 / optimum - shift


def is_right(matrix, solution):
    value, row, column = solution
    earned, paid = Matrix([row]) * Matrix(matrix), Matrix(matrix) * Matrix(column)
    return sum(row) == sum(column) == 1 and min(row + column) >= 0 and min(earned) == value == max(paid)


def timed(solve, matrix):
    signal.alarm(PATIENCE_SECONDS)
    start = time.perf_counter()
    try:
        return solve(matrix), time.perf_counter() - start
    finally:
        signal.alarm(0)


def give_up(*_):
    raise TimeoutError


def main():
    signal.signal(signal.SIGALRM, give_up)
    rng, passed = Random(0), True
    print("size  ours ms  linprog ms  ratio  ours wrong  linprog wrong or stalled")
    for size in range(3, 9):
        ours = theirs = compared = wrong = failed = 0
        for _ in range(GAMES_A_SIZE):
            matrix = [[Rational(rng.randint(-20, 20)) for _ in range(size)] for _ in range(size)]
            solution, our_seconds = timed(games.solve, matrix)
            wrong += not is_right(matrix, solution)
            try:
                value, their_seconds = timed(by_linprog, matrix)
            except Exception:
                # A stall would flatter the ratio, so that game counts for neither.
                failed += 1
                continue
            failed += value != solution.value
            ours, theirs, compared = ours + our_seconds, theirs + their_seconds, compared + 1
        times = f"{1000 * ours / compared:7.2f}  {1000 * theirs / compared:10.1f}  {theirs / ours:5.0f}"
        print(f"{size}×{size}   {times}  {wrong:10}  {failed:24}")
        passed &= not wrong and theirs >= TARGET * ours
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
