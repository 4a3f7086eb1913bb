"""Who wins a Hex position, up to 9×9."""

from functools import cache
from typing import Any, NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell, Cells, each
from gamegrader.solvers.compiling import compiled
from gamegrader.solvers.hex.board import Board, Position

LARGEST_SEARCHED = 9
LARGEST_SOLVED = 7
"""The largest board for a problem that needs many searches, or a whole strategy."""
NODE_BUDGET = 1_000_000


class Proof(NamedTuple):
    mover_wins: bool
    carrier: Cells
    """The empty cells that the winner needs: the loser could be given all the others."""


class Search:
    """Solves positions on one board. Proofs are remembered, and share one budget."""

    def __init__(self, board: Board, budget: int = NODE_BUDGET) -> None:
        # The kernels bring in numpy, which a process that never searches should not wait for.
        from gamegrader.solvers.hex.kernels import dfpn, table

        if board.size > LARGEST_SEARCHED:
            raise OverBudget(f"the search takes boards up to {LARGEST_SEARCHED}×{LARGEST_SEARCHED}")
        self.board, self.budget = board, budget
        self._dfpn, self._tables, (self._solve, storage) = dfpn, table, _solver()
        self._table = table.new_table(budget, storage)

    @property
    def nodes(self) -> int:
        return int(self._table.used[0])

    def prove(self, position: Position) -> Proof:
        _, mine, theirs, mover = position
        while True:
            result, carrier = self._solve(self._table, self.board.size, int(mover), mine, theirs)
            if result != self._dfpn.UNFINISHED:
                return Proof(result == self._dfpn.WON, carrier)
            if (room := self._tables.room(self._table)) >= self.budget:
                raise OverBudget(f"the search needs more than {self.budget:,} positions")
            self._table = self._tables.with_room(self._table, min(4 * room, self.budget))

    def winning_moves(self, position: Position, most: int | None = None) -> list[Cell]:
        """Every winning move, in row order; or the first `most` that are found.

        Pruning that only keeps some winning move would lose others, so here a move is passed over only if it
        is outside the carrier of a refutation.
        """
        mustplay, winners = position.empty, 0
        if most is None:
            # No move is worse than a pass, so one proof settles many moves, or all of them.
            after_pass = self.prove(position.play(0))
            if not after_pass.mover_wins:
                return list(each(mustplay))
            mustplay = after_pass.carrier
        for cell in from_the_centre(self.board, mustplay):
            if cell & mustplay and winners.bit_count() != most:
                reply = self.prove(position.play(cell))
                if reply.mover_wins:
                    mustplay &= reply.carrier
                else:
                    winners |= cell
        return list(each(winners))


@cache
def _solver() -> tuple[Any, Any]:
    """`dfpn.solve`, compiled if it can be, and the storage for its tables."""
    from gamegrader.solvers.hex.kernels import dfpn, table, words

    if (dispatcher := compiled(dfpn.solve)) is dfpn.solve:
        return dfpn.solve, words.PLAIN
    from gamegrader.solvers.hex.kernels.machine_words import entry_point

    return entry_point(dispatcher, table.new_table(1, words.PACKED)), words.PACKED


def from_the_centre(board: Board, cells: Cells) -> list[Cell]:
    """The cells, nearest to the centre first."""

    def distance(cell: Cell) -> int:
        row, col = (2 * place - board.size + 1 for place in board.place(cell))
        return row * row + col * col + row * col

    return sorted(each(cells), key=distance)
