"""The proof tree that an AND/OR strategy expands to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gamegrader.solvers import Budget
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import TRUE, Expression, assign, cells_of
from gamegrader.solvers.hex.board import Board
from gamegrader.solvers.hex.proof_trees import STEP_BUDGET, Smallest

LEAF = 2
"""The nodes of a tree whose first move ends it."""


def _budget() -> Budget:
    return Budget(STEP_BUDGET, f"expanding the strategy takes more than {STEP_BUDGET:,} moves")


@dataclass
class Expansion:
    """Counts the smallest tree in which the player keeps to a strategy.

    Each of the player's moves is a cell of the strategy that joins the borders or leaves the strategy
    forceable. A line ends once the borders are joined, or once a faulty strategy is true without that.
    """

    board: Board
    player: Player
    strategy: Expression
    _checker: StrategyChecker = field(default_factory=StrategyChecker)
    _budget: Budget = field(default_factory=_budget)
    _known: dict[tuple[Cells, Cells], Smallest] = field(default_factory=dict)

    def smallest(self, stones: Cells, empty: Cells, moves: Cells) -> Smallest | None:
        """The smallest tree that starts with one of `moves`, if any of them keeps to the strategy."""
        left = self._left(stones, empty)
        cells = list(each(moves & cells_of(self.strategy)))
        self._budget.spend(len(cells))
        for move in cells:
            if self.board.joins(self.player, stones | move):
                return Smallest(LEAF, move)
        keeping = (move for move in cells if self._checker.can_force(assign(left, move), moving_first=False))
        return min((Smallest(self.nodes(stones, empty, move), move) for move in keeping), default=None)

    def answers(self, stones: Cells, empty: Cells) -> Iterator[tuple[Cells, Smallest]]:
        """Replies and their answer, with the opponent to move. Those outside the strategy are all alike."""
        outside = empty & ~cells_of(self.strategy)
        for replies in filter(None, [*each(empty ^ outside), outside]):
            yield replies, self._best(stones, empty ^ (replies & -replies))

    def nodes(self, stones: Cells, empty: Cells, move: Cell) -> int:
        """The size of the tree that starts with a move which keeps to the strategy."""
        stones, empty = stones | move, empty ^ move
        if self.board.joins(self.player, stones) or self._left(stones, empty) == TRUE:
            return LEAF
        return LEAF + sum(replies.bit_count() * best.nodes for replies, best in self.answers(stones, empty))

    def _best(self, stones: Cells, empty: Cells) -> Smallest:
        if (stones, empty) not in self._known:
            best = self.smallest(stones, empty, empty)
            assert best, "a strategy that can be forced has an answer to every reply"
            self._known[stones, empty] = best
        return self._known[stones, empty]

    def _left(self, stones: Cells, empty: Cells) -> Expression:
        return assign(self.strategy, stones, self.board.cells & ~(stones | empty))
