"""What a game must supply for programs to play it, and how the solver plays any such game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from gamegrader.generators.code import Program
from gamegrader.generators.documents import Document
from gamegrader.generators.games.player.figures import Move, Replay
from gamegrader.generators.games.player.mistakes import Mistake

Position = TypeVar("Position")

WIN, DRAW, LOSS = 1, 0, -1


class Game(ABC, Generic[Position]):
    """A start is a position as an instance writes it. The program is to move there."""

    numbers: ClassVar[tuple[str, ...]]
    """The name of each number in a move."""
    usual_steps: ClassVar[int]

    @abstractmethod
    def read(self, start: str) -> Position:
        """Raises ValueError, with the reason, for a text that is no position of this game."""

    @abstractmethod
    def argument(self, position: Position) -> Any:
        """What the program is given."""

    @abstractmethod
    def moves(self, position: Position) -> list[Move]: ...

    @abstractmethod
    def play(self, position: Position, move: Move) -> Position: ...

    @abstractmethod
    def value(self, position: Position) -> int:
        """The result for the mover, with best play."""

    @abstractmethod
    def length(self, position: Position) -> int:
        """A number that grows with the time that the winner still needs."""

    @abstractmethod
    def why_illegal(self, position: Position, move: Move) -> str: ...

    @abstractmethod
    def in_words(self, move: Move) -> str:
        """What the move does, to follow the word “which”."""

    @abstractmethod
    def random_start(self, rng: Random, options: Any) -> str: ...

    @abstractmethod
    def rules(self) -> str: ...

    @abstractmethod
    def interface(self, starts: tuple[str, ...]) -> str:
        """What `position` is, how large it gets, and what to return."""

    @abstractmethod
    def example(self) -> tuple[str, Move]:
        """A start and a winning move. It is found with no search."""

    @abstractmethod
    def figure(self, start: str) -> Replay: ...

    @abstractmethod
    def notation(self) -> Program:
        """It has the starter code."""

    @abstractmethod
    def model(self) -> str:
        """A program that wins from every winning position."""

    @abstractmethod
    def method(self, start: str) -> Document:
        """How the model finds its move, worked on this start."""

    def confusions(self, position: Position, move: Move) -> Iterator[Mistake]:
        """The misreadings of the question under which this move, which may be illegal, would win."""
        if move[::-1] in self.winning_moves(position):
            yield Mistake.SWAPPED

    def winning_moves(self, position: Position) -> list[Move]:
        return [move for move in self.moves(position) if self.value(self.play(position, move)) == LOSS]

    def wins_at_once(self, position: Position) -> bool:
        return any(not self.moves(self.play(position, move)) for move in self.winning_moves(position))

    def quickest_win(self, position: Position) -> Move:
        return min(self.winning_moves(position), key=lambda move: self._time_left(self.play(position, move)))

    def reply(self, position: Position) -> Move:
        """The solver's move. It wins as soon as it can, and otherwise holds a draw.

        If it is lost, it stops a win in one where it can. It then leaves the smallest share of winning
        replies, and of such moves plays the one that lasts longest.
        """
        if (value := self.value(position)) == WIN:
            return self.quickest_win(position)

        def ease(move: Move) -> tuple[int, bool, Fraction, int]:
            after = self.play(position, move)
            if not (moves := self.moves(after)):
                return self.value(after), value == LOSS, Fraction(1), 0
            share = Fraction(len(self.winning_moves(after)), len(moves))
            return self.value(after), self.wins_at_once(after), share, -self.length(after)

        return min(self.moves(position), key=ease)

    def _time_left(self, position: Position) -> tuple[bool, int]:
        return bool(self.moves(position)), self.length(position)
