"""Nim and the subtraction game, as programs play them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

from gamegrader.generators.code import Program
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.player import programs
from gamegrader.generators.games.player.figures import MOST_PILES, MOST_STONES, Move, PilesReplay, written
from gamegrader.generators.games.player.game import LOSS, WIN, Game
from gamegrader.generators.games.player.mistakes import Mistake
from gamegrader.solvers import impartial, nim

Piles = tuple[int, ...]

LARGEST_NIM_PILE, LARGEST_TAKE = 31, 12


@dataclass(frozen=True)
class Nim(Game[Piles]):
    misere: bool

    numbers = "pile", "take"
    usual_steps = 200_000

    def read(self, start: str) -> Piles:
        sizes = start.replace(",", " ").split()
        if not 1 <= len(sizes) <= MOST_PILES or not all(_is_size(size, LARGEST_NIM_PILE) for size in sizes):
            raise ValueError(f"write 1 to {MOST_PILES} piles of up to {LARGEST_NIM_PILE}, as in “3 4 5”")
        return tuple(map(int, sizes))

    def argument(self, position: Piles) -> list[int]:
        return list(position)

    def moves(self, position: Piles) -> list[Move]:
        return [(pile, take) for pile, size in enumerate(position) for take in range(1, size + 1)]

    def play(self, position: Piles, move: Move) -> Piles:
        pile, take = move
        return (*position[:pile], position[pile] - take, *position[pile + 1 :])

    def value(self, position: Piles) -> int:
        return WIN if nim.is_winning(position, self.misere) else LOSS

    def winning_moves(self, position: Piles) -> list[Move]:
        wins = nim.winning_moves(position, self.misere)
        return [(at, size - left) for at, size in enumerate(position) for pile, left in wins if pile == size]

    def length(self, position: Piles) -> int:
        return sum(position)

    def why_illegal(self, position: Piles, move: Move) -> str:
        pile, take = move
        if pile not in range(len(position)):
            return f"There is no such pile: they are numbered from 0 to {len(position) - 1}."
        return (
            "A move takes at least one stone." if take < 1 else f"Pile {pile} has {_stones(position[pile])}."
        )

    def confusions(self, position: Piles, move: Move) -> Iterator[Mistake]:
        yield from super().confusions(position, move)
        (pile, take), winning = move, self.winning_moves(position)
        if (pile - 1, take) in winning:
            yield Mistake.COUNTS_FROM_ONE
        if pile in range(len(position)) and (pile, position[pile] - take) in winning:
            yield Mistake.GIVES_WHAT_IS_LEFT
        if move in Nim(not self.misere).winning_moves(position):
            yield Mistake.WRONG_ENDING

    def in_words(self, move: Move) -> str:
        return f"takes {_stones(move[1])} from pile {move[0]}"

    def random_start(self, rng: Random, options: Any) -> str:
        return " ".join(str(rng.randint(1, options.largest)) for _ in range(rng.randint(3, options.piles)))

    def rules(self) -> str:
        ending = "**loses**" if self.misere else "wins"
        return (
            "Write a program that plays Nim. A move takes one or more stones from one pile. "
            f"Whoever takes the last stone {ending}."
        )

    def interface(self, starts: tuple[str, ...]) -> str:
        every = list(map(self.read, starts))
        return (
            f"- `position` is a list of the piles' sizes: up to {max(map(len, every))} piles, of up to "
            f"{_stones(max(map(max, every)))}. An empty pile stays in the list, as 0.\n"
            "- Return `(pile, take)`: the pile's index in the list, from 0, and how many stones to take."
        )

    def example(self) -> tuple[str, Move]:
        return "3 4 5", (0, 2)

    def figure(self, start: str) -> PilesReplay:
        return PilesReplay(sizes=self.read(start))

    def notation(self) -> Program:
        return Program(programs.NIM_STARTER, programs.NIM_AT_RANDOM)

    def model(self) -> str:
        return programs.MISERE_NIM if self.misere else programs.NIM

    def method(self, start: str) -> Document:
        piles = self.read(start)
        total, bits = nim.nim_sum(piles), max(piles).bit_length()
        rows = [
            [str(pile), str(size), f"{size:0{bits}b}", str(size ^ total)] for pile, size in enumerate(piles)
        ]
        ending = (
            " In misère play that holds until your move would leave no pile of more than one stone. "
            "Then leave an odd number of stones."
        )
        move = self.quickest_win(piles)
        return [
            "The nim-sum is the exclusive or of the piles. Leave it at 0: every reply then changes it, and "
            f"you can make it 0 again.{ending if self.misere else ''}",
            f"In your first game the nim-sum is {total}, or {total:0{bits}b} in binary. It becomes 0 if one "
            "pile goes to its target, which is its size xor the nim-sum. Only a smaller target is a move.",
            Table(header=["Pile", "Stones", "In binary", "Target"], rows=rows),
            f"One winning move is `{written(move)}`, which {self.in_words(move)}.",
        ]


@dataclass(frozen=True)
class Subtraction(Game[int]):
    take: tuple[int, ...]
    misere: bool

    numbers = ("take",)
    usual_steps = 200_000

    def read(self, start: str) -> int:
        if not _is_size(start.strip(), MOST_STONES):
            raise ValueError(f"write one number of stones, up to {MOST_STONES}")
        return int(start)

    def argument(self, position: int) -> int:
        return position

    def moves(self, position: int) -> list[Move]:
        return [(take,) for take in self.take if take <= position]

    def play(self, position: int, move: Move) -> int:
        return position - move[0]

    def value(self, position: int) -> int:
        return WIN if self._wins[position] else LOSS

    def winning_moves(self, position: int) -> list[Move]:
        return [(take,) for take in self.take if take <= position and not self._wins[position - take]]

    def length(self, position: int) -> int:
        return position

    def why_illegal(self, position: int, move: Move) -> str:
        return f"The pile has {_stones(position)}." if move[0] in self.take else self._allowed()

    def confusions(self, position: int, move: Move) -> Iterator[Mistake]:
        if (position - move[0],) in self.winning_moves(position):
            yield Mistake.GIVES_WHAT_IS_LEFT
        if move in replace(self, misere=not self.misere).winning_moves(position):
            yield Mistake.WRONG_ENDING

    def in_words(self, move: Move) -> str:
        return f"takes {_stones(move[0])}"

    def random_start(self, rng: Random, options: Any) -> str:
        return str(rng.choice(self.sizes(options.stones)))

    def sizes(self, most: int) -> range:
        """The piles from which a drawn game may start."""
        return range(most // 4, most + 1)

    def rules(self) -> str:
        return (
            f"Write a program that plays a game with one pile of stones. {self._allowed()} "
            f"A player who cannot move {'**wins**' if self.misere else 'loses'}."
        )

    def interface(self, starts: tuple[str, ...]) -> str:
        return (
            f"- `position` is the number of stones in the pile, at most {max(map(self.read, starts))}.\n"
            "- Return the number of stones to take."
        )

    def example(self) -> tuple[str, Move]:
        stones = next(size for size in range(LARGEST_TAKE + 1, MOST_STONES) if self._wins[size])
        return str(stones), self.quickest_win(stones)

    def figure(self, start: str) -> PilesReplay:
        return PilesReplay(sizes=(self.read(start),))

    def notation(self) -> Program:
        starter = programs.SUBTRACTION_STARTER.format(take=min(self.take))
        return Program(starter, programs.SUBTRACTION_AT_RANDOM.format(takes=self.take))

    def model(self) -> str:
        is_win = programs.MISERE_WIN if self.misere else programs.NORMAL_WIN
        return programs.SUBTRACTION.format(takes=list(self.take), is_win=is_win)

    def method(self, start: str) -> Document:
        stones = self.read(start)
        losing = ", ".join(str(size) for size in range(stones + 1) if not self._wins[size])
        rows = [
            [str(take), str(stones - take), "winning" if self._wins[stones - take] else "losing"]
            for (take,) in self.moves(stones)
        ]
        return [
            f"Work up from 0 stones. A pile with no move is {'winning' if self.misere else 'losing'} for the "
            "player to move. Any other is winning just if some move leaves a losing pile.",
            f"Your first game starts with {_stones(stones)}. Up to there, the losing piles are {losing}. "
            "Leave one of them.",
            Table(header=["Take", "Leaves", "For the solver"], rows=rows),
        ]

    @cached_property
    def _wins(self) -> list[bool]:
        return impartial.subtraction_wins(self.take, MOST_STONES, self.misere)

    def _allowed(self) -> str:
        *others, last = self.take
        return f"A move takes exactly {', '.join(map(str, others))} or {last} stones."


def _is_size(text: str, most: int) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 9 and int(text) <= most


def _stones(count: int) -> str:
    return "1 stone" if count == 1 else f"{count or 'no'} stones"
