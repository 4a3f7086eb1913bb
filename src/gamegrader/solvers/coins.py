"""The coin game: choose an empty space, and a random coin beyond it moves left to the nearest one."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from sympy import Rational

Coins = tuple[int, ...]
"""The occupied spaces, in order."""


def gaps(coins: Coins) -> list[int]:
    """The spaces that may be chosen. The game is over when there are none."""
    return [space for space in range(coins[-1]) if space not in coins]


def to_the_right(coins: Coins, space: int) -> Coins:
    return tuple(coin for coin in coins if coin > space)


def moved(coins: Coins, coin: int, to: int) -> Coins:
    return tuple(sorted(to if other == coin else other for other in coins))


def outcomes(coins: Coins, space: int) -> list[Coins]:
    """The equally likely results of choosing a space."""
    return [
        moved(coins, coin, next(left for left in reversed(range(coin)) if left not in coins))
        for coin in to_the_right(coins, space)
    ]


def expected_turns(coins: Coins) -> Rational:
    """With best play: the sum, over the empty spaces, of H(m) = 1 + 1/2 + … + 1/m for m coins to the right.

    Choose a space with m coins to its right. The one that moves has j coins beyond it, for j uniform from 0
    to m - 1, and one term of the sum falls from at most H(m) to H(j). The mean of H(m) - H(j) is 1. So no
    turn is expected to take more than 1 off the sum, and a turn takes just that if the m coins are adjacent.
    """
    return sum((_harmonic(len(to_the_right(coins, space))) for space in gaps(coins)), Rational(0))


def best_spaces(coins: Coins) -> list[int]:
    """The last run of empty spaces, as `expected_turns` shows."""
    return choices(coins)[-1]


def turns_at_risk(coins: Coins, space: int, chance: Rational, lost: int) -> Rational:
    """After a first choice that works only with this chance, and otherwise costs `lost` turns for nothing."""
    return chance * turns_after(outcomes(coins, space)) + (1 - chance) * (lost + expected_turns(coins))


def choices(coins: Coins) -> list[list[int]]:
    """The runs of empty spaces. Within a run, every space has the same outcomes."""
    runs = (list(range(before + 1, coin)) for before, coin in zip((-1, *coins), coins, strict=False))
    return list(filter(None, runs))


def successors(coins: Coins) -> list[Coins]:
    return outcomes(coins, spaces[0]) if (spaces := gaps(coins)) else []


def turns_after(results: Sequence[Coins], value: Callable[[Coins], Rational] = expected_turns) -> Rational:
    """One turn, and then the mean of what its results need."""
    return 1 + mean(map(value, results))


def mean(numbers: Iterable[Rational]) -> Rational:
    listed = list(numbers)
    return sum(listed) / len(listed)


def nearest_positions(start: Coins, most: int) -> list[Coins]:
    """Up to `most` unfinished positions, those whose coins have moved least. Each follows its successors."""
    positions: list[Coins] = []
    waiting = {start}
    while waiting and len(positions) < most:
        positions.append(max(waiting, key=lambda coins: (sum(coins), coins)))
        waiting = (waiting - {positions[-1]}) | set(filter(gaps, successors(positions[-1])))
    return positions[::-1]


def work_back(
    positions: Sequence[Coins],
    choose: Callable[[Iterable[Rational]], Rational] = min,
    results: Callable[[Coins, int], list[Coins]] = outcomes,
) -> Rational:
    """The last position's value under other rules, if any position that is not listed has its true value."""
    values: dict[Coins, Rational] = {}

    def value(coins: Coins) -> Rational:
        if coins not in values:
            values[coins] = expected_turns(coins)
        return values[coins]

    for coins in positions:
        values[coins] = choose(turns_after(results(coins, space), value) for space in gaps(coins))
    return values[positions[-1]]


@cache
def _harmonic(count: int) -> Rational:
    return sum(Rational(1, term) for term in range(1, count + 1))
