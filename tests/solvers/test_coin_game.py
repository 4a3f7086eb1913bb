from fractions import Fraction
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.solvers import coins as game


def rows(last):
    return st.sets(st.integers(0, last), min_size=1).map(sorted).map(tuple).filter(game.gaps)


def after_moving(coins, coin):
    return coins - {coin} | {max(set(range(coin)) - coins)}


@cache
def turns_by_space(coins):
    results = {
        space: [least_turns(after_moving(coins, coin)) for coin in coins if coin > space]
        for space in set(range(max(coins))) - coins
    }
    return {space: 1 + Fraction(sum(turns), len(turns)) for space, turns in results.items()}


def least_turns(coins):
    return min(turns_by_space(coins).values(), default=0)


def reachable(coins):
    found, waiting = set(), [coins]
    while waiting:
        if (coins := waiting.pop()) not in found and turns_by_space(coins):
            found.add(coins)
            waiting += [after_moving(coins, coin) for coin in coins if coin > min(turns_by_space(coins))]
    return found


@given(rows(9))
def test_the_formula_agrees_with_expectimax(coins):
    turns = turns_by_space(frozenset(coins))
    assert game.expected_turns(coins) == min(turns.values())
    assert game.best_spaces(coins) == sorted(s for s in turns if turns[s] == min(turns.values()))
    assert {space: game.turns_after(game.outcomes(coins, space)) for space in game.gaps(coins)} == turns


@settings(max_examples=25)
@given(rows(6))
def test_positions_are_listed_once_each_from_the_end_back(coins):
    listed = game.nearest_positions(coins, 100)
    assert len(listed) == len(set(listed)) and set(map(frozenset, listed)) == reachable(frozenset(coins))
    for index, position in enumerate(listed):
        assert set(filter(game.gaps, game.successors(position))) <= set(listed[:index])
    assert game.nearest_positions(coins, 3) == listed[-3:]
    assert game.work_back(listed) == game.expected_turns(coins)
