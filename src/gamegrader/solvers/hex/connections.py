"""One player tries to join two ends and the other to cut them: exact search, for a few empty cells.

The ends are the player's borders, or two cells. Cells that are neither the player's `stones` nor `empty`
count as the opponent's. Unlike the compiled search, this loads nothing and takes a board of any size.
"""

from collections.abc import Iterator
from copy import copy
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.board import Board, Position
from gamegrader.solvers.hex.distance import shortest_route

NODE_BUDGET = 200_000
_MOST_CELLS_PAIRED = 8


class Connection(IntEnum):
    NONE = 0
    SEMI = 1
    FULL = 2


class Result(NamedTuple):
    joins: bool
    carrier: Cells
    """The empty cells that the winner needs: the loser could be given all the others."""
    move: Cell = 0
    """A winning move, if the winner moves first and needs one."""


class ConductingBoard(Board):
    """A board on which all the cells along a border of the player's touch one another."""

    def __init__(self, size: int, player: Player) -> None:
        super().__init__(size)
        self._conducting = self.borders[player]

    def around(self, cells: Cells) -> Cells:
        return super().around(cells) | sum(border for border in self._conducting if border & cells)


def between(board: Board, first: Cell, second: Cell) -> Board:
    """The same board, with two cells as the ends to join."""
    linked = copy(board)
    linked.borders = (first, second), (first, second)
    return linked


class ConnectionSearch:
    """Decides whether the player can join the ends. Results are remembered, and share one budget."""

    def __init__(self, board: Board, player: Player, budget: int = NODE_BUDGET) -> None:
        self.board, self.player, self.budget = board, player, budget
        self._known: dict[tuple[Cells, Cells, bool], Result] = {}

    @property
    def nodes(self) -> int:
        return len(self._known)

    def connection(self, stones: Cells, empty: Cells) -> Connection:
        if self.result(stones, empty, moving_first=False).joins:
            return Connection.FULL
        return Connection.SEMI if self.result(stones, empty, moving_first=True).joins else Connection.NONE

    def result(self, stones: Cells, empty: Cells, moving_first: bool) -> Result:
        if (key := (stones, empty, moving_first)) not in self._known:
            if self.nodes >= self.budget:
                raise OverBudget(f"the search needs more than {self.budget:,} positions")
            self._known[key] = self._search(stones, empty, moving_first)
        return self._known[key]

    def _search(self, stones: Cells, empty: Cells, moving_first: bool) -> Result:
        if not (route := shortest_route(self.board, self.player, stones, empty)):
            return Result(route is not None, 0)
        mustplay, carrier = empty, 0
        while mustplay:
            cell = next(each(mustplay & route or mustplay))
            after = self.result(stones | cell * moving_first, empty ^ cell, not moving_first)
            if after.joins == moving_first:
                return Result(moving_first, after.carrier | cell, cell)
            # A move outside the carrier of this refutation loses in the same way.
            mustplay &= after.carrier
            carrier |= after.carrier
        return Result(not moving_first, carrier)

    def minimal_result(self, stones: Cells, empty: Cells, moving_first: bool) -> Result:
        """The result, with a carrier from which no cell can be spared."""
        best = self.result(stones, empty, moving_first)
        for cell in each(best.carrier):
            if cell & best.carrier:
                fewer = self.result(*confined(stones, empty, best.joins, best.carrier ^ cell), moving_first)
                best = fewer if fewer.joins == best.joins else best
        return best

    def answers(self, stones: Cells, empty: Cells, moving_first: bool) -> Iterator[tuple[Cells, Result]]:
        """Groups the moves of the side to move, which must be losing, by the result that answers them."""
        results = {
            cell: self.minimal_result(stones | cell * moving_first, empty ^ cell, not moving_first)
            for cell in each(empty)
        }
        while empty:
            best = max(results.values(), key=lambda result: (empty & ~result.carrier).bit_count())
            yield empty & ~best.carrier, best
            empty &= best.carrier

    def pairing(self, stones: Cells, empty: Cells, joins: bool) -> list[Cells] | None:
        """A split of `empty` into pairs, such that any one cell of each is enough to join, or to cut."""
        for pairs in _pairings(empty) if empty.bit_count() <= _MOST_CELLS_PAIRED else ():
            choices = map(sum, product(*map(each, pairs)))
            if all(self.board.joins(self.player, stones | cells) == joins for cells in choices):
                return pairs
        return None


def pair_search(
    position: Position, player: Player, ends: Cells, budget: int = NODE_BUDGET
) -> tuple[ConnectionSearch, Cells, Cells]:
    """A search between two cells, with the stones and the empty cells once the player has both."""
    search = ConnectionSearch(between(position.board, *each(ends)), player, budget)
    return search, position.stones(player) | ends, position.empty & ~ends


def confined(stones: Cells, empty: Cells, joins: bool, carrier: Cells) -> tuple[Cells, Cells]:
    """The stones and the empty cells once the loser is given every cell outside the winner's carrier."""
    return stones if joins else stones | empty & ~carrier, carrier


def _pairings(cells: Cells) -> Iterator[list[Cells]]:
    if not cells:
        yield []
    first = cells & -cells
    for other in each(cells ^ first):
        yield from ([first | other, *rest] for rest in _pairings(cells ^ first ^ other))
