"""Pairing strategies: whenever the opponent takes a cell of a pair, the player takes its partner.

The opponent thus chooses which cell of each pair the player gets, and the player can count on no others.
"""

from collections.abc import Sequence

from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import all_of, any_of
from gamegrader.solvers.hex.board import Board

Pair = Cells


def partner(pairs: Sequence[Pair], cell: Cell) -> Cell:
    """The other cell of its pair, or 0 if it is in none."""
    return next((pair ^ cell for pair in pairs if pair & cell), 0)


def losing_choice(board: Board, player: Player, stones: Cells, pairs: Sequence[Pair]) -> Cells | None:
    """One cell of each pair, which with the stones do not join the borders; None if the pairing wins."""
    return StrategyChecker().unjoined(all_of(any_of(each(pair)) for pair in pairs), board, player, stones)
