"""Each game of `impartial.classic`: its rules in words, its positions, and the theory that solves it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from random import Random

from gamegrader.generators.documents import Document, Piles, Table
from gamegrader.generators.games.impartial.figure import Chocolate
from gamegrader.generators.games.impartial.working import xor_sum
from gamegrader.solvers import classic_games as games
from gamegrader.solvers.classic_games import Position
from gamegrader.solvers.nim import nim_sum

LARGEST_BAR = 64


def listed(position: Position) -> str:
    return f"({', '.join(map(str, position))})"


class Classic(games.Game, ABC):
    method: str
    """How to tell a lost position."""

    def check(self, position: Position) -> None:
        """Raises ValueError if it is no position of this game."""

    @abstractmethod
    def draw(self, rng: Random) -> Position: ...

    @abstractmethod
    def statement(self, position: Position) -> Document: ...

    @abstractmethod
    def working(self, position: Position) -> str:
        """The method on one position."""


class Wythoff(games.Wythoff, Classic):
    method = (
        r"For each difference $d$ there is one lost pair, whose smaller heap is $\lfloor d \varphi \rfloor$ "
        r"with $\varphi = 1.618\ldots$: (0, 0), (1, 2), (3, 5), (4, 7), (6, 10), and so on. From any other "
        "pair, take from both heaps to reach the lost pair with the same difference. If that one is larger, "
        "cut the larger heap down to the smaller one's partner in the list."
    )

    def check(self, position: Position) -> None:
        if len(position) != 2:
            raise ValueError("Wythoff's game has two heaps")

    def draw(self, rng: Random) -> Position:
        return tuple(rng.sample(range(8, 61), 2))

    def statement(self, position: Position) -> Document:
        rules = (
            "In Wythoff's game, a move takes any number of stones from one heap, or the same number from "
            "both."
        )
        return [f"{rules} The heaps are {listed(position)}.", Piles(sizes=position)]

    def working(self, position: Position) -> str:
        smaller = self.smaller(difference := max(position) - min(position))
        return f"The lost pair with the difference {difference} is {listed((smaller, smaller + difference))}."


class Chomp(games.Chomp, Classic):
    method = "There is no formula, so work up from (1): a position is lost if no move leaves a lost one."

    def check(self, position: Position) -> None:
        if (
            sorted(position, reverse=True) != list(position)
            or not 0 < position[0] * len(position) <= LARGEST_BAR
        ):
            raise ValueError(
                f"Chomp's rows come longest first, and fit in a bar of 1 to {LARGEST_BAR} squares"
            )

    def draw(self, rng: Random) -> Position:
        rows, longest = rng.choice(((3, 7), (4, 5)))
        return tuple(sorted((rng.randint(1, longest) for _ in range(rows)), reverse=True))

    def statement(self, position: Position) -> Document:
        rules = (
            "In Chomp, a move eats one square, with all that are in its row or lower and not to its left. "
            "Nobody may eat the poisoned square, X. A position is the lengths of the rows, from the top."
        )
        return [f"{rules} It is now {listed(position)}.", Chocolate(rows=position)]

    def working(self, position: Position) -> str:
        if move := self.winning_move(position):
            return f"It has a move to {listed(move)}."
        replies = (
            f"{listed(move)} by {listed(self.winning_move(move) or ())}" for move in self.moves(position)
        )
        return (
            "Each move has an answer that leaves a lost position: "
            f"{'; '.join(replies) or 'there is no move'}."
        )


class Staircase(games.Staircase, Classic):
    method = "Coins moved from an even step can be moved on at once, so this is Nim on steps 1, 3, 5, …"

    def draw(self, rng: Random) -> Position:
        return tuple(rng.randint(0, 12) for _ in range(rng.randint(5, 6)))

    def statement(self, position: Position) -> Document:
        rules = (
            "In Staircase Nim, a move takes any number of coins from one step to the step below. Those "
            "moved from step 1 are out of play. A position is the coins on each step, from step 1."
        )
        steps = map(str, range(1, len(position) + 1))
        return [rules, Table(header=["Step", *steps], rows=[["Coins", *map(str, position)]])]

    def working(self, position: Position) -> str:
        return f"The odd steps have the nim-sum {xor_sum(position[::2])} = {nim_sum(position[::2])}."


class Fibonacci(games.Fibonacci, Classic):
    method = (
        "Write the heap as a sum of Fibonacci numbers, always taking the largest that fits. The position "
        "is lost just when the smallest of them is more than may be taken."
    )

    def check(self, position: Position) -> None:
        if len(position) != 2 or not position[1]:
            raise ValueError(
                "Fibonacci Nim has a heap, and then the most that may be taken, which is 1 or more"
            )

    def draw(self, rng: Random) -> Position:
        return rng.randint(30, 140), rng.randint(4, 20)

    def statement(self, position: Position) -> Document:
        return [
            "In Fibonacci Nim, a move takes stones from a heap: at least 1, and at most twice as many as "
            "the move before. A position is the heap, and then the most that may be taken from it.",
            f"It is now {listed(position)}: there are {position[0]} stones, and you may take up to "
            f"{position[1]}.",
        ]

    def working(self, position: Position) -> str:
        terms = " + ".join(map(str, self.terms(position[0]))) or "0"
        return f"The heap is {terms}, and up to {position[1]} may be taken."


@dataclass(frozen=True)
class Moore(games.Moore, Classic):
    @property
    def method(self) -> str:  # type: ignore[override]
        return f"In binary, a position is lost just when each column has a multiple of {self.k + 1} ones."

    def draw(self, rng: Random) -> Position:
        return tuple(rng.randint(1, 15) for _ in range(self.k + 2))

    def statement(self, position: Position) -> Document:
        rules = f"In Moore's Nim, a move takes any numbers of stones from up to {self.k} of the heaps."
        return [f"{rules} The heaps are {listed(position)}.", Piles(sizes=position)]

    def working(self, position: Position) -> str:
        binary = ", ".join(f"{heap:0{max(position).bit_length()}b}" for heap in position)
        return (
            f"The heaps are {binary}, so the columns have "
            f"{listed(tuple(self.column_sums(position)) or (0,))} ones."
        )


def classic(game: str, k: int) -> Classic:
    plain: dict[str, Classic] = {
        "wythoff": Wythoff(),
        "chomp": Chomp(),
        "staircase": Staircase(),
        "fibonacci": Fibonacci(),
    }
    return plain.get(game) or Moore(k)
