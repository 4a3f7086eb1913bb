"""The order of cells with which the counted search makes the fewest calls, or the most.

Branch and bound on the start of the order. Once the cells already ordered have all failed, each call is
allowed its own order of the rest, which no single order can beat.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cell, Position, each
from gamegrader.solvers.hex.counted import joins_at_once

Order = tuple[Cell, ...]

MOST_EMPTY = 10
STEP_BUDGET = 3_000_000


class Found(NamedTuple):
    order: Order
    calls: int


class _Node:
    """A call. Equal positions share a node, and a stone that joins the borders leads to None."""

    def __init__(self, after: "dict[Cell, _Node | None]") -> None:
        self.after = after
        self.winners: set[Cell] = {cell for cell, node in after.items() if not (node and node.winners)}


class Orders:
    def __init__(self, position: Position, most: bool = False, budget: int = STEP_BUDGET) -> None:
        if position.empty.bit_count() > MOST_EMPTY:
            raise OverBudget(f"orders are searched for up to {MOST_EMPTY} empty cells")
        self._root, self._most, self._budget, self._steps = _graph(position, {}), most, budget, 0

    def reaching(self, target: int) -> Found | None:
        """An order that does as well as `target` or better, or None if there is none."""
        return next(self._improving(target), None)

    def best(self) -> Found:
        *_, best = self._improving(None)
        return best

    def _improving(self, target: int | None) -> Iterator[Found]:
        sign = -1 if self._most else 1
        waiting = [Found((), self._bound(()))]
        while waiting:
            start, bound = found = waiting.pop()
            if target is not None and sign * bound > sign * target:
                continue
            if longer := [(*start, cell) for cell in self._root.after if cell not in start]:
                bounded = [Found(order, self._bound(order)) for order in longer]
                waiting += sorted(bounded, key=lambda found: sign * found.calls)[::-1]
            else:
                yield found
                target = bound - sign

    def _bound(self, start: Order) -> int:
        """No order that starts so does better. For a whole order, it is the number of calls."""
        known: dict[_Node | None, int] = {None: 0}

        def calls(node: _Node | None) -> int:
            if node and node not in known:
                known[node] = 1 + calls_below(node)
            return known[node]

        def calls_below(node: _Node) -> int:
            total, after, winners = 0, node.after, node.winners
            for cell in start:
                if cell in after:
                    total += calls(after[cell])
                    if cell in winners:
                        return total
            if self._most or not winners:
                total += sum(calls(after[cell]) for cell in after if not (cell in start or cell in winners))
            return total + (max if self._most else min)((calls(after[cell]) for cell in winners), default=0)

        bound = calls(self._root)
        self._steps += len(known)
        if self._steps > self._budget:
            raise OverBudget(f"the search for an order needs more than {self._budget:,} steps")
        return bound


def _graph(position: Position, nodes: dict[Position, _Node]) -> _Node:
    if position not in nodes:
        nodes[position] = _Node(
            {
                cell: None if joins_at_once(position, cell) else _graph(position.play(cell), nodes)
                for cell in each(position.empty)
            }
        )
    return nodes[position]
