"""Wythoff's game as a gamegrader problem type."""

from math import isqrt
from random import Random
from typing import Annotated, Self

from pydantic import Field

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document, Piles, Table
from gamegrader.generators.notation import Count, ListOf

Position = tuple[int, ...]
Size = Annotated[int, Field(ge=0, le=200)]


def losing_pair(gap: int) -> Position:
    """Wythoff (1907): the smaller pile is the gap times the golden ratio, rounded down."""
    smaller = (gap + isqrt(5 * gap * gap)) // 2
    return smaller, smaller + gap


def moves(position: Position) -> list[Position]:
    a, b = position
    from_one = [(left, b) for left in range(a)] + [(a, left) for left in range(b)]
    from_both = [(a - taken, b - taken) for taken in range(1, min(a, b) + 1)]
    return sorted({tuple(sorted(after)) for after in from_one + from_both})


def winning_moves(position: Position) -> list[Position]:
    return [(a, b) for a, b in moves(position) if (a, b) == losing_pair(b - a)]


class WythoffMove(Problem):
    """Find a winning move in Wythoff's game.

    Any winning move is right, with its piles in either order.
    """

    name = "wythoff.winning-move"
    mistakes = {
        "illegal-move": "A position that no move leads to.",
        "played-as-nim": "Equal piles, which would win in Nim.",
        "losing-move": "Any other move that does not win.",
    }

    piles: tuple[Size, Size] = Field(description="The sizes of the two piles.")

    class Options(Problem.Options):
        largest: int = Field(60, ge=15, le=200, description="The most stones in a pile.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        a, b = rng.sample(range(8, options.largest + 1), 2)
        return cls(piles=(a, b)) if winning_moves((a, b)) else None

    def statement(self) -> Document:
        return [
            f"You are to move, with piles of {self.piles[0]} and {self.piles[1]} stones. A move takes any "
            "number from one pile, or the same number from both. Whoever takes the last stone wins.",
            Piles(sizes=self.piles),
        ]

    @part("move")
    def ask_move(self) -> Part[Position]:
        def mark(given: Position, key: Position) -> Verdict:
            after = tuple(sorted(given))
            if after == key or after in winning_moves(self.piles):
                return RIGHT
            if not after:
                return wrong("losing-move", "There is a winning move.")
            if after not in moves(self.piles):
                return wrong("illegal-move", "No move leaves those piles.")
            if after[0] == after[1]:
                return wrong("played-as-nim", "Your opponent takes both piles at once.")
            # The winning reply may be a winning move now too, so it waits until no attempt is left.
            reply = f"Your opponent then leaves {winning_moves(after)[0]}, and wins."
            return wrong("losing-move", "Your opponent then has a winning move.", feedback=[reply])

        prompt = "Which two piles does a winning move leave? Answer “none” if no move wins."
        return Part(prompt, ListOf(Count()), lambda: min(winning_moves(self.piles), default=()), mark)

    def solution(self) -> Document:
        pairs = [pair for pair in map(losing_pair, range(max(self.piles))) if pair[0] <= min(self.piles)]
        return [
            "List the losing positions. Each starts at the least size not yet used, with a gap one wider.",
            Table(header=["Gap", "Smaller", "Larger"], rows=[[str(b - a), str(a), str(b)] for a, b in pairs]),
            f"Those within one move: {', '.join(map(str, winning_moves(self.piles))) or 'none'}.",
        ]

    def difficulty(self) -> int:
        """How far down the list of losing positions the first winning move is."""
        return min((b - a for a, b in winning_moves(self.piles)), default=min(self.piles))

    def canonical(self) -> Position:
        return tuple(sorted(self.piles))
