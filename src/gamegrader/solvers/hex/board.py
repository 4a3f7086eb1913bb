"""The rules of Hex, on bitboards.

A set of cells is an integer. Each row ends with one unused bit, so that no shift wraps round an edge.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from gamegrader.solvers.bitboards import Cell, Cells, Player, each


class Board:
    """Black joins the first and last rows, White the first and last columns."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.stride = size + 1
        rows = [sum(self.cell(row, col) for col in range(size)) for row in range(size)]
        cols = [sum(self.cell(row, col) for row in range(size)) for col in range(size)]
        self.cells = sum(rows)
        self.borders = ((rows[0], rows[-1]), (cols[0], cols[-1]))

    def cell(self, row: int, col: int) -> Cell:
        return 1 << (row * self.stride + col)

    def place(self, cell: Cell) -> tuple[int, int]:
        return divmod(cell.bit_length() - 1, self.stride)

    def mirrored(self, cells: Cells) -> Cells:
        """The cells with left and right exchanged."""
        return sum(self.cell(row, self.size - 1 - col) for row, col in map(self.place, each(cells)))

    def around(self, cells: Cells) -> Cells:
        """The cells and their neighbours."""
        down, slant = self.stride, self.size
        shifted = cells << 1 | cells >> 1 | cells << down | cells >> down | cells << slant | cells >> slant
        return (cells | shifted) & self.cells

    def flood(self, start: Cells, stones: Cells) -> Cells:
        """The stones that are joined to those in `start`."""
        reached = start & stones
        while (grown := self.around(reached) & stones) != reached:
            reached = grown
        return reached

    def joins(self, player: Player, stones: Cells) -> bool:
        near, far = self.borders[player]
        return bool(self.flood(near, stones) & far)


@cache
def board_of(size: int) -> Board:
    return Board(size)


class Position(NamedTuple):
    board: Board
    mine: Cells
    """The stones of the player to move."""
    theirs: Cells
    to_move: Player

    @property
    def empty(self) -> Cells:
        return self.board.cells & ~(self.mine | self.theirs)

    @property
    def is_over(self) -> bool:
        joins = self.board.joins
        return joins(self.to_move.opponent, self.theirs) or joins(self.to_move, self.mine)

    def stones(self, player: Player) -> Cells:
        return self.mine if player == self.to_move else self.theirs

    def play(self, cell: Cell) -> "Position":
        return Position(self.board, self.theirs, self.mine | cell, self.to_move.opponent)

    def play_out(self, line: Sequence[Cell]) -> tuple["Position", list[Cell]]:
        """The position reached and the moves made. Play stops once the game is won, or at a taken cell."""
        position, played = self, []
        for cell in line:
            if position.is_over or not cell & position.empty:
                break
            position = position.play(cell)
            played.append(cell)
        return position, played
