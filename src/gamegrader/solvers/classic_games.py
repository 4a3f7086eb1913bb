"""Five impartial games from the textbooks. A position is a tuple of whole numbers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from math import isqrt

from gamegrader.solvers.nim import nim_sum

Position = tuple[int, ...]


class Game(ABC):
    @abstractmethod
    def moves(self, position: Position) -> Iterator[Position]: ...

    @abstractmethod
    def is_lost(self, position: Position) -> bool:
        """For the player to move."""

    def normal(self, position: Position) -> Position:
        """The form in which `moves` gives it."""
        return position

    def is_move(self, before: Position, after: Position) -> bool:
        return after in self.moves(before)

    def winning_move(self, position: Position) -> Position | None:
        return next(filter(self.is_lost, self.moves(position)), None)


class Wythoff(Game):
    def moves(self, position: Position) -> Iterator[Position]:
        a, b = position
        yield from ((left, b) for left in range(a))
        yield from ((a, left) for left in range(b))
        yield from ((a - taken, b - taken) for taken in range(1, min(a, b) + 1))

    def is_lost(self, position: Position) -> bool:
        return min(position) == self.smaller(abs(position[0] - position[1]))

    @staticmethod
    def smaller(difference: int) -> int:
        """Of the lost pair with that difference: its product with the golden ratio, rounded down."""
        return (difference + isqrt(5 * difference**2)) // 2


class Chomp(Game):
    """Rows that have been eaten stay, as zeros. Eating the poisoned square is no move."""

    def moves(self, position: Position) -> Iterator[Position]:
        for row, length in enumerate(position):
            for kept in range(row == 0, length):
                yield *position[:row], *(min(kept, later) for later in position[row:])

    def is_lost(self, position: Position) -> bool:
        return _is_chomp_lost(position)


@lru_cache(maxsize=2**15)
def _is_chomp_lost(position: Position) -> bool:
    return not any(map(_is_chomp_lost, Chomp().moves(position)))


class Staircase(Game):
    def moves(self, position: Position) -> Iterator[Position]:
        for step, coins in enumerate(position):
            for moved in range(1, coins + 1):
                yield tuple(n + moved * ((at == step - 1) - (at == step)) for at, n in enumerate(position))

    def is_lost(self, position: Position) -> bool:
        return not nim_sum(position[::2])


class Fibonacci(Game):
    def normal(self, position: Position) -> Position:
        return position[0], min(position)

    def moves(self, position: Position) -> Iterator[Position]:
        return (self.normal((position[0] - taken, 2 * taken)) for taken in range(1, min(position) + 1))

    def is_lost(self, position: Position) -> bool:
        return not position[0] or self.terms(position[0])[-1] > position[1]

    @staticmethod
    def terms(heap: int) -> list[int]:
        """Fibonacci numbers that sum to it, largest first, and no two of them consecutive (Zeckendorf)."""
        if not heap:
            return []
        term, following = 1, 2
        while following <= heap:
            term, following = following, term + following
        return [term, *Fibonacci.terms(heap - term)]


@dataclass(frozen=True)
class Moore(Game):
    """There are too many moves to try, so a winning one is built from the top bit down (Moore 1910)."""

    k: int

    def moves(self, position: Position) -> Iterator[Position]:
        for count in range(1, self.k + 1):
            for chosen in combinations(range(len(position)), count):
                yield from product(*(range(n) if at in chosen else [n] for at, n in enumerate(position)))

    def is_move(self, before: Position, after: Position) -> bool:
        taken = [old - new for old, new in zip(before, after, strict=True) if old != new]
        return 0 < len(taken) <= self.k and min(taken) > 0

    def is_lost(self, position: Position) -> bool:
        return not any(ones % (self.k + 1) for ones in self.column_sums(position))

    @staticmethod
    def column_sums(position: Position) -> list[int]:
        """How many heaps have each bit, from the highest."""
        return [sum(n >> bit & 1 for n in position) for bit in reversed(range(max(position).bit_length()))]

    def winning_move(self, position: Position) -> Position | None:
        heaps, lowered = list(position), list[int]()
        for bit in reversed(range(max(position).bit_length())):
            having = [at for at, heap in enumerate(heaps) if at not in lowered and heap >> bit & 1]
            if (extra := len(having) % (self.k + 1)) + len(lowered) > self.k:
                for at in lowered[: self.k + 1 - extra]:
                    heaps[at] |= 1 << bit
            else:
                for at in having[:extra]:
                    heaps[at] &= -2 << bit
                lowered += having[:extra]
        return tuple(heaps) if lowered else None
