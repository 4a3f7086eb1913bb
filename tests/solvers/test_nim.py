from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from gamegrader.solvers import nim


@cache
def wins(piles, misere):
    if not any(piles):
        return misere
    return any(not wins(tuple(sorted(after)), misere) for _, after in moves(piles))


def moves(piles):
    for index, pile in enumerate(piles):
        for left in range(pile):
            yield (pile, left), (*piles[:index], left, *piles[index + 1 :])


@given(st.lists(st.integers(0, 7) | st.integers(0, 1), min_size=1, max_size=5).map(tuple), st.booleans())
def test_outcome_and_winning_moves_agree_with_playing_the_game_out(piles, misere):
    assert nim.is_winning(piles, misere) == wins(piles, misere)
    winners = {move for move, after in moves(piles) if not wins(tuple(sorted(after)), misere)}
    assert nim.winning_moves(piles, misere) == sorted(winners)


@pytest.mark.parametrize(("piles", "bits"), list(product(range(1, 5), range(1, 4))))
def test_win_probability_agrees_with_counting(piles, bits):
    positions = list(product(range(2 ** (bits - 1), 2**bits), repeat=piles))
    winning = sum(wins(tuple(sorted(position)), False) for position in positions)
    assert nim.win_probability(piles, bits) == Rational(winning, len(positions))
