from itertools import product
from random import Random

from sympy import Rational

from gamegrader.solvers.mdp import Outcome, Process


def random_process(rng):
    def outcomes():
        chance = Rational(rng.randint(0, 3), 3)
        return [Outcome(rng.choice("ABCT"), p, rng.randint(-3, 3)) for p in (chance, 1 - chance)]

    return Process(
        {state: {"x": outcomes(), "y": outcomes()} for state in "ABC"}, Rational(rng.randrange(10), 10)
    )


def test_the_optimal_values_are_the_best_of_every_policy_and_the_sweeps_approach_them():
    for process in map(random_process, map(Random, range(12))):
        optimal = process.optimal()
        every = [
            process.evaluate(dict(zip("ABC", actions, strict=True))) for actions in product("xy", repeat=3)
        ]
        assert optimal == {state: max(values[state] for values in every) for state in "ABC"}
        for count, swept in enumerate(process.sweeps(5)):
            bound = process.discount**count * max(map(abs, optimal.values()))
            assert all(abs(swept[state] - optimal[state]) <= bound for state in "ABC")


def test_a_sweep_uses_only_the_values_before_it():
    process = Process({"A": {"go": [Outcome("T", 1, 4)]}, "B": {"go": [Outcome("A", 1, 1)]}}, Rational(1, 2))
    assert process.sweeps(2) == [{"A": 0, "B": 0}, {"A": 4, "B": 1}, {"A": 4, "B": 3}]
