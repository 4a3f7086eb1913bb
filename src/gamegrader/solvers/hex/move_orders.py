"""The order of cells with which the counted search makes the fewest calls, or the most.

Branch and bound on the start of the order. Once the cells already ordered have all failed, each call is
allowed its own order of the rest, which no single order can beat.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from gamegrader.solvers import Budget, OverBudget
from gamegrader.solvers.bitboards import Cell, each
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.negamax import joins_at_once

Order = tuple[Cell, ...]

MOST_EMPTY = 10
STEP_BUDGET = 3_000_000


class CountedOrder(NamedTuple):
    order: Order
    calls: int


class _Node:
    """A call. Equal positions share a node, and a stone that joins the borders leads to None."""

    def __init__(self, after: "dict[Cell, _Node | None]") -> None:
        self.after = after
        self.winners: set[Cell] = {cell for cell, node in after.items() if not (node and node.winners)}


class OrderSearch:
    def __init__(self, position: Position, most: bool = False, budget: int = STEP_BUDGET) -> None:
        if position.empty.bit_count() > MOST_EMPTY:
            raise OverBudget(f"orders are searched for up to {MOST_EMPTY} empty cells")
        self._root, self._most = _graph(position, {}), most
        self._budget = Budget(budget, f"the search for an order needs more than {budget:,} steps")

    def reaching(self, target: int) -> CountedOrder | None:
        """An order that does as well as `target` or better, or None if there is none."""
        return next(self._improving(target), None)

    def best(self) -> CountedOrder:
        *_, best = self._improving(None)
        return best

    def _improving(self, target: int | None) -> Iterator[CountedOrder]:
        sign = -1 if self._most else 1
        waiting = [CountedOrder((), self._bound(()))]
        while waiting:
            start, bound = candidate = waiting.pop()
            if target is not None and sign * bound > sign * target:
                continue
            if longer := [(*start, cell) for cell in self._root.after if cell not in start]:
                bounded = [CountedOrder(order, self._bound(order)) for order in longer]
                waiting += sorted(bounded, key=lambda child: sign * child.calls)[::-1]
            else:
                yield candidate
                target = bound - sign

    def _bound(self, start: Order) -> int:
        """A bound on the calls of every order with this start. For a whole order, it is exact."""

        @cache
        def calls(node: _Node | None) -> int:
            if not node:
                return 0
            total, after, winners = 1, node.after, node.winners
            for cell in start:
                if cell in after:
                    total += calls(after[cell])
                    if cell in winners:
                        return total
            if self._most or not winners:
                total += sum(calls(after[cell]) for cell in after if not (cell in start or cell in winners))
            return total + (max if self._most else min)((calls(after[cell]) for cell in winners), default=0)

        bound = calls(self._root)
        self._budget.spend(calls.cache_info().currsize)
        return bound


def _graph(position: Position, nodes: dict[Position, _Node]) -> _Node:
    def child(cell: Cell) -> _Node | None:
        return None if joins_at_once(position, cell) else _graph(position.play(cell), nodes)

    if position not in nodes:
        nodes[position] = _Node({cell: child(cell) for cell in each(position.empty)})
    return nodes[position]
