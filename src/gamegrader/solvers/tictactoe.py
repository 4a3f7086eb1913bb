"""Tic-tac-toe by negamax. Cells are 0 to 8 in row order, and a set of them is a bit mask."""

from functools import cache
from typing import NamedTuple

WIN, DRAW, LOSS = 1, 0, -1

_LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
_HAS_LINE = [any(marks & line == line for line in _LINES) for marks in range(2**9)]


class Position(NamedTuple):
    mine: int
    """The marks of the player to move."""
    theirs: int

    @property
    def empty(self) -> list[int]:
        return [cell for cell in range(9) if not (self.mine | self.theirs) >> cell & 1]

    @property
    def has_line(self) -> bool:
        return _HAS_LINE[self.mine] or _HAS_LINE[self.theirs]

    @property
    def moves(self) -> list[int]:
        return [] if self.has_line else self.empty

    @property
    def wins(self) -> list[int]:
        """The cells in which the mover completes a line."""
        return [cell for cell in self.moves if _HAS_LINE[self.mine | 1 << cell]]

    @property
    def threats(self) -> list[int]:
        """The cells in which the opponent would."""
        return self.passed().wins

    @property
    def forks(self) -> list[int]:
        """The moves that make two threats, and leave the opponent no line to complete first."""
        return [cell for cell in self.moves if len((after := self.play(cell)).threats) > 1 and not after.wins]

    def play(self, cell: int) -> "Position":
        return Position(self.theirs, self.mine | 1 << cell)

    def passed(self) -> "Position":
        return Position(self.theirs, self.mine)


def value(position: Position) -> int:
    """The result for the mover."""
    score = _score(position)
    return (score > 0) - (score < 0)


def value_of(position: Position, move: int) -> int:
    return -value(position.play(move))


def best_moves(position: Position) -> list[int]:
    """Every move that keeps the value, however slowly."""
    return [move for move in position.moves if value_of(position, move) == value(position)]


def best_play(position: Position) -> list[int]:
    """The rest of a game in which the winner hurries, and the loser holds out and blocks what it can."""
    if not position.moves:
        return []
    threats = position.threats
    move = min(position.moves, key=lambda move: (_score(position.play(move)), move not in threats))
    return [move, *best_play(position.play(move))]


@cache
def _score(position: Position) -> int:
    """The value, weighted by the cells left at the end. There are under 3^9 positions to remember."""
    if _HAS_LINE[position.theirs]:
        return -1 - len(position.empty)
    if position.wins:
        return len(position.empty)
    return max((-_score(position.play(move)) for move in position.empty), default=DRAW)
