"""Heap games, by the theorem of Sprague (1935) and Grundy (1939)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gamegrader.solvers.nim import nim_sum

Heaps = tuple[int, ...]
"""What a move leaves of a heap: largest first, and none empty."""

LEAVES_NOTHING, LEAVES_ONE, LEAVES_TWO = 1, 2, 4


@dataclass(frozen=True)
class Octal:
    """The bits of digit k say what taking k stones may leave (Guy and Smith, 1956)."""

    digits: tuple[int, ...]

    def options(self, heap: int) -> list[Heaps]:
        options: list[Heaps] = []
        for taken, digit in enumerate(self.digits[: heap + 1]):
            rest = heap - taken
            if digit & (LEAVES_ONE if rest else LEAVES_NOTHING):
                options.append((rest,) if rest else ())
            if digit & LEAVES_TWO:
                options += [(rest - smaller, smaller) for smaller in range(1, rest // 2 + 1)]
        return options


@dataclass(frozen=True)
class EqualSplit:
    """Take one stone, or split a heap into two or more equal heaps."""

    def options(self, heap: int) -> list[Heaps]:
        if heap < 2:
            return [()] if heap == 1 else []
        return [(heap - 1,), *((heap // count,) * count for count in range(2, heap + 1) if heap % count == 0)]


@dataclass(frozen=True)
class Subtraction:
    amounts: tuple[int, ...]

    def options(self, heap: int) -> list[Heaps]:
        return [(heap - taken,) if taken < heap else () for taken in self.amounts if taken <= heap]


@dataclass(frozen=True)
class HalfOrMore:
    def options(self, heap: int) -> list[Heaps]:
        return Subtraction(tuple(range((heap + 1) // 2 or 1, heap + 1))).options(heap)


Game = Octal | EqualSplit | Subtraction | HalfOrMore


class Move(NamedTuple):
    heap: int
    left: Heaps


def mex(numbers: Iterable[int]) -> int:
    taken = set(numbers)
    return next(number for number in range(len(taken) + 1) if number not in taken)


def value_of(heaps: Iterable[int], values: Sequence[int]) -> int:
    return nim_sum([values[heap] for heap in heaps])


def next_value(options: Iterable[Heaps], values: Sequence[int]) -> int:
    """The value of a heap with these options, given `values` for the smaller heaps."""
    return mex(value_of(left, values) for left in options)


@lru_cache(maxsize=256)
def grundy_values(game: Game, upto: int) -> tuple[int, ...]:
    values: list[int] = []
    for heap in range(upto + 1):
        values.append(next_value(game.options(heap), values))
    return tuple(values)


def moves(game: Game, heaps: Sequence[int]) -> list[Move]:
    """The same move in two equal heaps is one move."""
    return [Move(heap, left) for heap in dict.fromkeys(heaps) for left in game.options(heap)]


def play(heaps: Sequence[int], move: Move) -> tuple[int, ...]:
    index = heaps.index(move.heap)
    return (*heaps[:index], *move.left, *heaps[index + 1 :])


def winning_moves(game: Game, heaps: Sequence[int]) -> list[Move]:
    """Every move to a nim-sum of 0. Some raise a heap's value, which no move in Nim can."""
    values = grundy_values(game, max(heaps, default=0))
    total = value_of(heaps, values)
    return [move for move in moves(game, heaps) if value_of(move.left, values) == values[move.heap] ^ total]


def is_win(heap: int, take: Iterable[int], wins: Sequence[bool], misere: bool) -> bool:
    """In a subtraction game, given `wins` for the smaller heaps. In misère, a player with no move wins."""
    reached = [wins[heap - taken] for taken in take if taken <= heap]
    return not all(reached) if reached else misere


def subtraction_wins(take: Sequence[int], upto: int, misere: bool) -> list[bool]:
    wins: list[bool] = []
    for heap in range(upto + 1):
        wins.append(is_win(heap, take, wins, misere))
    return wins
