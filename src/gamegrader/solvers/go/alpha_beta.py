"""Alpha-beta with no table and the points in row order, to count its nodes. Values are from Black's side."""

from collections.abc import Iterator
from math import ceil, floor
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import PASS, Move, Player, Position, Value

NODE_BUDGET = 50_000_000
LARGEST_AREA = 16
"""Such a board takes at most 31 bits, so that the kernel keeps both colours in one word."""

Window = tuple[Value, Value]


class Visit(NamedTuple):
    position: Position
    window: Window
    value: Value
    """Exact inside the window, and otherwise a bound."""
    nodes: int
    """This one and all below it. A finished game is none."""
    children: dict[Move, "Visit"]
    skipped: list[Move]
    """The legal moves that a cut-off left untried."""

    def lines(self, line: tuple[Move, ...] = ()) -> Iterator[tuple[tuple[Move, ...], "Visit"]]:
        """Each visit with the moves that lead to it, in the order of the search."""
        yield line, self
        for move, child in self.children.items():
            yield from child.lines((*line, move))


def full_window(position: Position) -> Window:
    return position.best_score(Player.WHITE), position.best_score(Player.BLACK)


def trace_search(position: Position, pass_first: bool, budget: int, window: Window | None = None) -> Visit:
    """The whole of a small search. The budget must be below Python's limit on recursion."""
    return _Search(pass_first, budget, budget).root(position, window)


def count_search(
    position: Position, pass_first: bool, budget: int = NODE_BUDGET, window: Window | None = None
) -> Visit:
    """The root and its children, whose subtrees are only counted."""
    return _Search(pass_first, budget, 1).root(position, window)


class _Search:
    def __init__(self, pass_first: bool, budget: int, levels_kept: int) -> None:
        self.pass_first, self.budget, self.levels_kept = pass_first, budget, levels_kept
        self.nodes = 0

    def root(self, position: Position, window: Window | None) -> Visit:
        return self._visit(position, *(window or full_window(position)), 0)

    def _visit(self, position: Position, alpha: Value, beta: Value, depth: int) -> Visit:
        window, before = (alpha, beta), self.nodes
        if position.is_over:
            return Visit(position, window, position.score, 0, {}, [])
        if depth == self.levels_kept:
            return self._count(position, alpha, beta)
        self._spend(1)
        points, maximises = position.legal_points(), position.to_move is Player.BLACK
        untried, children = [PASS, *points] if self.pass_first else [*points, PASS], {}
        while untried and alpha < beta:
            move = untried.pop(0)
            child = children[move] = self._visit(position.play(move), alpha, beta, depth + 1)
            alpha, beta = (max(alpha, child.value), beta) if maximises else (alpha, min(beta, child.value))
        value = (max if maximises else min)(child.value for child in children.values())
        return Visit(position, window, value, self.nodes - before, children, untried)

    def _count(self, position: Position, alpha: Value, beta: Value) -> Visit:
        if position.board.area > LARGEST_AREA:
            raise OverBudget(f"the search takes boards of up to {LARGEST_AREA} points")
        # No need to load numpy and numba if there is no budget left.
        self._spend(1)
        from gamegrader.solvers.go.kernels.alpha_beta import value_and_nodes

        # The kernel knows no komi. A lead on the board is whole, so these bounds cut off the same moves.
        window = floor(alpha + position.komi), ceil(beta + position.komi)
        lead, nodes = value_and_nodes(position, *window, self.pass_first, self.budget - self.nodes + 1)
        self._spend(nodes - 1)
        return Visit(position, (alpha, beta), lead - position.komi, nodes, {}, [])

    def _spend(self, nodes: int) -> None:
        self.nodes += nodes
        if self.nodes > self.budget:
            raise OverBudget(f"the search needs more than {self.budget:,} nodes")
