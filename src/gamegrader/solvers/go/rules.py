"""The rules of Go, on bitboards.

A set of points is an integer. Each row ends with one unused bit, so that no shift wraps round an edge.
"""

from collections.abc import Iterator
from enum import Enum, auto
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from gamegrader.solvers.bitboards import Player, each

__all__ = ["PASS", "Board", "Fault", "Move", "Player", "Points", "Position", "Stones", "board_of", "each"]

Points = int
Move = int
"""One point, or `PASS`."""
PASS: Move = 0
Stones = tuple[Points, Points]
"""Black's and White's, so that a `Player` is an index."""
Value = int | Fraction
"""A score or a komi."""


class Fault(Enum):
    """Why a move is illegal."""

    GAME_OVER = auto()
    OCCUPIED = auto()
    SUICIDE = auto()
    SUPERKO = auto()


class Board:
    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols, self.stride = rows, cols, cols + 1
        self.area = rows * cols
        self.points = sum(self.point(row, col) for row in range(rows) for col in range(cols))
        self.corners = sum({self.point(row, col) for row in (0, rows - 1) for col in (0, cols - 1)})

    def point(self, row: int, col: int) -> Move:
        return 1 << (row * self.stride + col)

    def place(self, point: Move) -> tuple[int, int]:
        return divmod(point.bit_length() - 1, self.stride)

    def around(self, points: Points) -> Points:
        """The points and their neighbours."""
        down = self.stride
        return (points | points << 1 | points >> 1 | points << down | points >> down) & self.points

    def flood(self, start: Points, within: Points) -> Points:
        """The points of `within` that are joined through it to those in `start`."""
        reached = start & within
        while (grown := self.around(reached) & within) != reached:
            reached = grown
        return reached

    def blocks(self, points: Points) -> Iterator[Points]:
        """The connected parts, in row order."""
        while points:
            block = self.flood(points & -points, points)
            yield block
            points ^= block

    def empty(self, stones: Stones) -> Points:
        return self.points & ~(stones[0] | stones[1])

    def without_liberties(self, mine: Points, theirs: Points) -> Points:
        """The stones of `mine` whose blocks touch no empty point."""
        return mine & ~self.flood(self.around(self.empty((mine, theirs))), mine)

    def all_have_liberties(self, stones: Stones) -> bool:
        return not (self.without_liberties(*stones) or self.without_liberties(*stones[::-1]))

    def placed(self, stones: Stones, player: Player, point: Move) -> Stones:
        """With a stone on an empty point and its captures removed. A suicide is left on the board."""
        mine, theirs = stones[player] | point, stones[player.opponent]
        theirs ^= self.without_liberties(theirs, mine)
        return (mine, theirs) if player is Player.BLACK else (theirs, mine)

    def territory(self, stones: Stones) -> Stones:
        """The empty points that reach only Black's stones, and those that reach only White's."""
        black, white = (self.flood(self.around(side), self.empty(stones)) for side in stones)
        return black & ~white, white & ~black

    def areas(self, stones: Stones) -> tuple[int, int]:
        """The size of Black's area and of White's: stones and territory."""
        black, white = self.territory(stones)
        return (stones[0] | black).bit_count(), (stones[1] | white).bit_count()

    def score(self, stones: Stones) -> int:
        black, white = self.areas(stones)
        return black - white


@cache
def board_of(rows: int, cols: int) -> Board:
    return Board(rows, cols)


# A search meets the same few boards again and again, with different histories.
@lru_cache(maxsize=1 << 14)
def _unless_suicide(board: Board, stones: Stones, player: Player, point: Move) -> Stones | None:
    after = board.placed(stones, player, point)
    return None if point & board.without_liberties(after[player], after[player.opponent]) else after


class Position(NamedTuple):
    """`Position(board)` is the start of a game."""

    board: Board
    history: tuple[Stones, ...] = ((0, 0),)
    """The stones at the start and after each move, passes included."""
    to_move: Player = Player.BLACK
    passes: int = 0
    """How many passes in a row were just made."""
    komi: Value = 0
    """The points that White is given."""

    @property
    def stones(self) -> Stones:
        return self.history[-1]

    @property
    def empty(self) -> Points:
        return self.board.empty(self.stones)

    @property
    def is_over(self) -> bool:
        return self.passes >= 2

    @property
    def score(self) -> Value:
        return self.board.score(self.stones) - self.komi

    def best_score(self, player: Player) -> Value:
        """The score if the player takes the whole board."""
        return (self.board.area if player is Player.BLACK else -self.board.area) - self.komi

    def fault(self, move: Move) -> Fault | None:
        if self.is_over:
            return Fault.GAME_OVER
        if move == PASS:
            return None
        if not move & self.empty:
            return Fault.OCCUPIED
        if not (after := _unless_suicide(self.board, self.stones, self.to_move, move)):
            return Fault.SUICIDE
        return Fault.SUPERKO if after in self.history else None

    def legal_points(self) -> list[Move]:
        """The points where a stone may go, in row order. A pass is legal too, until the game is over."""
        board, history, player = self.board, self.history, self.to_move
        return [
            point
            for point in each(0 if self.is_over else self.empty)
            if (after := _unless_suicide(board, history[-1], player, point)) and after not in history
        ]

    def captures(self, point: Move) -> Points:
        opponent = self.to_move.opponent
        return self.stones[opponent] ^ self.board.placed(self.stones, self.to_move, point)[opponent]

    def play(self, move: Move) -> "Position":
        """The position after a move, which is not checked for a `fault`."""
        stones = self.board.placed(self.stones, self.to_move, move) if move else self.stones
        passes = 0 if move else self.passes + 1
        return Position(self.board, (*self.history, stones), self.to_move.opponent, passes, self.komi)


def legal_moves(position: Position) -> list[Move]:
    return [] if position.is_over else [*position.legal_points(), PASS]


def for_player(player: Player, score: Value) -> Value:
    """Black's score as the player sees it, or the reverse."""
    return score if player is Player.BLACK else -score
