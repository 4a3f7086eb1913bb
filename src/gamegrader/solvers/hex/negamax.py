"""The calls made by boolean negamax with no memory, trying the cells in one fixed order.

A position costs the same each time that it is met, so the counting has a memory although the search has none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell
from gamegrader.solvers.hex.board import Board, Position

POSITION_BUDGET = 300_000

# One player has the same stones in many positions.
_joins = lru_cache(maxsize=1 << 14)(Board.joins)


class Result(NamedTuple):
    move: Cell
    """The winning move found first, or 0."""
    calls: int


@dataclass
class CountedSearch:
    """Counts the calls. The defaults give the search as taught; other values model students' misreadings."""

    order: Sequence[Cell]
    budget: int = POSITION_BUDGET
    joining_calls: int = 0
    """The calls made after a stone that joins the borders."""
    stops_at_win: bool = True
    joins_first: bool = False
    """Whether a stone that joins the borders is tried out of turn."""
    _results: dict[Position, Result] = field(default_factory=dict)

    @property
    def positions(self) -> int:
        """How many different positions have been met."""
        return len(self._results)

    def run(self, position: Position) -> Result:
        if position not in self._results:
            if self.positions >= self.budget:
                raise OverBudget(f"the search meets more than {self.budget:,} different positions")
            move, calls = 0, 1
            for cell, reply in self.tries(position):
                calls += reply.calls
                move = move or (0 if reply.move else cell)
            self._results[position] = Result(move, calls)
        return self._results[position]

    def tries(self, position: Position) -> Iterator[tuple[Cell, Result]]:
        """Each move that one call tries, with the opponent's result after it."""
        empty = position.empty
        cells = [cell for cell in self.order if cell & empty]
        if self.joins_first:
            cells.sort(key=lambda cell: not joins_at_once(position, cell))
        for cell in cells:
            yield cell, (reply := self.after(position, cell))
            if self.stops_at_win and not reply.move:
                return

    def after(self, position: Position, cell: Cell) -> Result:
        if joins_at_once(position, cell):
            return Result(0, self.joining_calls)
        return self.run(position.play(cell))

    def calls_by_move(self, position: Position) -> dict[Cell, int]:
        """For each winning move, the calls made after it."""
        replies = {cell: self.after(position, cell) for cell in self.order if cell & position.empty}
        return {cell: reply.calls for cell, reply in replies.items() if not reply.move}


def joins_at_once(position: Position, cell: Cell) -> bool:
    return _joins(position.board, position.to_move, position.mine | cell)
