"""Nim, by Bouton's theorem (1901)."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import xor
from typing import NamedTuple

from sympy import Rational

Piles = Sequence[int]


class Move(NamedTuple):
    """Piles are known by their size, so the same move in two equal piles is one move."""

    pile: int
    left: int


def nim_sum(piles: Piles) -> int:
    return reduce(xor, piles, 0)


def is_winning(piles: Piles, misere: bool = False) -> bool:
    """Misère play differs only once no pile has more than one stone."""
    if misere and all(pile <= 1 for pile in piles):
        return nim_sum(piles) == 0
    return nim_sum(piles) != 0


def is_legal(piles: Piles, move: Move) -> bool:
    return move.pile in piles and 0 <= move.left < move.pile


def play(piles: Piles, move: Move) -> tuple[int, ...]:
    index = piles.index(move.pile)
    return (*piles[:index], move.left, *piles[index + 1 :])


def targets(piles: Piles) -> tuple[int, ...]:
    """For each pile, the size that would make the nim-sum zero."""
    total = nim_sum(piles)
    return tuple(pile ^ total for pile in piles)


def winning_moves(piles: Piles, misere: bool = False) -> list[Move]:
    """A winning move leaves a pile at its target or, at the end of a misère game, at 0 or 1."""
    tries = {
        Move(pile, left)
        for pile, target in zip(piles, targets(piles), strict=True)
        for left in (target, 0, 1)
    }
    return sorted(
        move for move in tries if is_legal(piles, move) and not is_winning(play(piles, move), misere)
    )


def nim_sum_counts(choices: Sequence[Piles]) -> Counter[int]:
    """In how many ways each nim-sum comes about, if one number is taken from each list."""
    return Counter(map(nim_sum, product(*choices)))


def cancelling_chance(piles: int, starts: Sequence[Piles] = (), others: int = 1) -> Rational:
    """The chance that the piles' leading bits have a nim-sum of 0.

    Those of the first piles are uniform on their lists in `starts`, and those of the rest are `others`.
    """
    counts = nim_sum_counts(starts)
    return Rational(counts[others * ((piles - len(starts)) % 2)], counts.total())


def win_probability(piles: int, bits: int, starts: Sequence[Piles] = (), others: int = 1) -> Rational:
    """The chance that piles of exactly `bits` bits are a win in normal play.

    To lose, the leading bits must cancel. The rest are uniform, so each lower column is a fair coin.
    """
    return 1 - cancelling_chance(piles, starts, others) / 2 ** (bits - others.bit_length())
