from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from gamegrader.generators.games.coins.expected_turns import ExpectedTurns
from gamegrader.solvers import coins as game
from tests.generators.judging import assert_sound, drawn, judge


def risky(coins, *offers):
    return ExpectedTurns(
        coins=coins, offers=[dict(zip(("space", "percent", "lost"), o, strict=True)) for o in offers]
    )


@cache
def plain_turns(coins):
    return min((after_choosing(coins, space) for space in game.gaps(coins)), default=0)


def after_choosing(coins, space):
    results = game.outcomes(coins, space)
    return 1 + Fraction(sum(map(plain_turns, results)), len(results))


def test_the_best_offer_follows_the_definition():
    for problem in drawn(ExpectedTurns, 10, coins=3, spaces=9):
        turns = {
            offer.space: offer.percent * after_choosing(problem.coins, offer.space)
            + (100 - offer.percent) * (offer.lost + plain_turns(problem.coins))
            for offer in problem.offers
        }
        right = [space for space in turns if judge(problem, "space", str(space)).code == "right"]
        assert right == [space for space in turns if turns[space] == min(turns.values())]


# From (1, 4), space 0 takes 15/4 turns, and spaces 2 and 3 take 7/2. So 0 and 3 tie here.
@pytest.mark.parametrize(
    ("text", "code"), [("0", "right"), ("0 or 3", "right"), ("2", "not-offered"), ("1", "occupied-space")]
)
def test_names_the_outcome(text, code):
    assert_sound(problem := risky([1, 4], (0, 100, 1), (3, 75, 1)))
    assert judge(problem, "space", text).code == code


def test_the_last_gap_loses_to_a_safer_one():
    assert judge(risky([1, 4], (0, 100, 1), (3, 75, 2)), "space", "3").code == "slower-space"


def test_no_simple_rule_finds_the_best_offer():
    problems, right = drawn(ExpectedTurns, 300), Counter()
    for problem in problems:
        offers, [key] = problem.offers, problem.ask("space").solve()
        picks = {
            "first": offers[0],
            "middle": offers[len(offers) // 2],
            "last": offers[-1],
            "surest": max(offers, key=lambda offer: offer.percent),
            "cheapest": min(offers, key=lambda offer: (offer.lost, -offer.percent)),
            "safest": min(offers, key=lambda offer: (100 - offer.percent) * offer.lost),
        }
        right.update(rule for rule, offer in picks.items() if offer.space == key)
    assert max(right.values()) <= len(problems) / 4


@pytest.mark.parametrize(
    ("offers", "cause"),
    [([(1, 50, 1)], "not an empty"), ([(5, 50, 1)], "not an empty"), ([(0, 50, 1)] * 2, "twice")],
)
def test_an_illegal_offer_is_refused(offers, cause):
    with pytest.raises(ValueError, match=cause):
        risky([1, 4], *offers)
