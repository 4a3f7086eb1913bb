from random import Random

from sympy import Rational

from gamegrader.solvers.bimatrix import Game
from gamegrader.solvers.dominance import removals


def random_game(rng, cols):
    return Game(*(tuple(tuple(map(Rational, rng.choices(range(5), k=cols))) for _ in range(4)) for _ in "rc"))


def one_at_a_time(game, rng):
    rows, cols = set(range(4)), set(range(len(game.row[0])))
    while dominated := [
        *((rows, i) for i in rows for k in rows if all(game.row[k][j] > game.row[i][j] for j in cols)),
        *((cols, j) for j in cols for k in cols if all(game.column[i][k] > game.column[i][j] for i in rows)),
    ]:
        side, choice = rng.choice(dominated)
        side.remove(choice)
    return {("row", i) for i in rows} | {("column", j) for j in cols}


def test_removing_in_rounds_leaves_what_any_other_order_does():
    every = {("row", i) for i in range(4)} | {("column", j) for j in range(3)}
    for rng in map(Random, range(200)):
        game = random_game(rng, 3)
        assert every - {each[1:3] for each in removals(game, "strict")} == one_at_a_time(game, rng)


def test_a_mix_dominates_just_the_rows_that_are_never_a_best_response():
    # With payoffs below 5, two rows tie only at a belief whose denominator is 8 or less.
    beliefs = {Rational(n, d) for d in range(1, 9) for n in range(d + 1)}
    for game in (random_game(Random(seed), 2) for seed in range(60)):
        paid = [[q * left + (1 - q) * right for left, right in game.row] for q in beliefs]
        never_best = {i for i in range(4) if all(each[i] < max(each) for each in paid)}
        assert {each.choice for each in removals(game, "mixed") if each[:2] == (1, "row")} == never_best
