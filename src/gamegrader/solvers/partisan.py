"""Red-blue Hackenbush stalks and Domineering. Left is Blue, and plays the vertical dominoes."""

from collections.abc import Iterable
from functools import cache

from sympy import Rational

Square = tuple[int, int]
Domino = tuple[Square, Square]


def edge_values(stalk: str) -> list[Rational]:
    """From the ground up: 1 until the colour first changes, and then half of the one before."""
    whole = len(stalk) - len(stalk.lstrip(stalk[0]))
    return [Rational(1 if edge == "B" else -1, 2 ** max(0, at - whole + 1)) for at, edge in enumerate(stalk)]


def hackenbush_value(stalks: Iterable[str]) -> Rational:
    return sum(value for stalk in stalks for value in edge_values(stalk))


def dominoes(free: frozenset[Square], is_left: bool) -> list[Domino]:
    pairs = (((row, col), (row + is_left, col + (not is_left))) for row, col in sorted(free))
    return [pair for pair in pairs if pair[1] in free]


def winning_dominoes(free: frozenset[Square], is_left: bool) -> list[Domino]:
    """For the player to move."""
    bits = {square: 1 << at for at, square in enumerate(sorted(free))}
    masks = [[bits[one] | bits[other] for one, other in dominoes(free, side)] for side in (False, True)]

    @cache
    def mover_wins(taken: int, side: bool) -> bool:
        return any(not mask & taken and not mover_wins(taken | mask, not side) for mask in masks[side])

    moves = zip(dominoes(free, is_left), masks[is_left], strict=True)
    return [domino for domino, mask in moves if not mover_wins(mask, not is_left)]


def outcome(left_wins_first: bool, right_wins_first: bool) -> str:
    if left_wins_first == right_wins_first:
        return "first" if left_wins_first else "second"
    return "left" if left_wins_first else "right"
