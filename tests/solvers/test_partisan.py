"""Hackenbush beside the simplicity rule, and Domineering beside its published results."""

from fractions import Fraction
from functools import cache
from itertools import count, product
from math import inf

import pytest

from gamegrader.solvers.partisan import hackenbush_value, outcome, winning_dominoes


@cache
def by_definition(stalks):
    """The simplest number between Left's best option and Right's."""
    options = {"B": [-inf], "R": [inf]}
    for at, stalk in enumerate(stalks):
        for cut, colour in enumerate(stalk):
            options[colour].append(by_definition((*stalks[:at], stalk[:cut], *stalks[at + 1 :])))
    for bits in count():
        numbers = (Fraction(n, 2**bits) for n in range(-9 << bits, 9 << bits))
        if between := [x for x in numbers if max(options["B"]) < x < min(options["R"])]:
            return min(between, key=abs)


def test_a_hackenbush_value_is_the_simplest_number_between_the_options():
    stalks = ["".join(edges) for length in range(1, 6) for edges in product("BR", repeat=length)]
    for position in [*zip(stalks), *product(stalks[:14], repeat=2)]:
        assert hackenbush_value(position) == by_definition(position)


# From Breuker, Uiterwijk and van den Herik, "Solving 8×8 Domineering" (2000).
@pytest.mark.parametrize(
    ("rows", "cols", "winner"),
    [
        (1, 1, "second"),
        (2, 1, "left"),
        (2, 2, "first"),
        (2, 3, "first"),
        (2, 4, "right"),
        (2, 5, "left"),
        (3, 3, "first"),
        (3, 4, "right"),
        (4, 4, "first"),
        (4, 5, "left"),
    ],
)
def test_who_wins_domineering_on_a_rectangle(rows, cols, winner):
    free = frozenset(product(range(rows), range(cols)))
    assert outcome(bool(winning_dominoes(free, True)), bool(winning_dominoes(free, False))) == winner
