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
        """A start and a winning move. The statement shows them, so this must be quick."""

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

    def repeats(self, move: Move, last: Move) -> bool:
        """Whether a program could make this move from habit: in a heap game, it takes as many as before."""
        return move[-1] == last[-1]

    def reply(self, position: Position, last: Move) -> Move:
        """The solver's answer to the program's last move. It wins soon, or else holds a draw.

        If it is lost, it makes the win as hard to find as it can: not at once, not by repeating the last
        move, and with the smallest share of the moves winning. Of such answers it gives the longest.
        """
        if (value := self.value(position)) == WIN:
            return self.quickest_win(position)

        def ease(move: Move) -> tuple[int, bool, bool, Fraction, int]:
            after = self.play(position, move)
            moves, winning = self.moves(after), self.winning_moves(after)
            is_over = self.wins_at_once(after) or (value == LOSS and not moves)
            is_habit = any(self.repeats(each, last) for each in winning)
            share = Fraction(len(winning), len(moves) or 1)
            return self.value(after), is_over, is_habit, share, -self.length(after)

        return min(self.moves(position), key=ease)

    def _time_left(self, position: Position) -> tuple[bool, int]:
        return bool(self.moves(position)), self.length(position)
