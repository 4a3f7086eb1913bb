"""Verifying a proof tree, and finding the smallest one.

A node has one child where the winner moves, and one for each empty cell where the loser does.
Cells that are neither the player's `stones` nor `empty` count as the opponent's.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from gamegrader.solvers import Budget, OverBudget
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.board import Board
from gamegrader.solvers.hex.connections import ConnectionSearch
from gamegrader.solvers.hex.distance import distance

STEP_BUDGET = 300_000
OTHERS = 0
"""The key, among a tree's answers, for every reply that is not listed."""


@dataclass(frozen=True, eq=False)
class Tree:
    """A move of the player's, and the answer to each reply."""

    move: Cell
    answers: Mapping[Cell, "Tree"] = field(default_factory=dict)

    def after(self, reply: Cell) -> "Tree | None":
        return self.answers.get(reply) or self.answers.get(OTHERS)

    @property
    def written(self) -> int:
        """How many moves it takes to write, replies included."""
        return 1 + sum(1 + tree.written for tree in self.answers.values())

    @property
    def depth(self) -> int:
        """The player's moves in the longest line."""
        return 1 + max((tree.depth for tree in self.answers.values()), default=0)


class Fault(Enum):
    OCCUPIED = auto()
    UNFINISHED = auto()
    UNANSWERED = auto()
    DEFEATED = auto()


class Flaw(NamedTuple):
    fault: Fault
    line: tuple[Cell, ...]
    """From the player's first move. If the fault is an occupied cell, that cell comes last."""


ReplyOrder = Callable[[Cells, Cells], Iterator[Cell]]
"""From the stones and the empty cells, the order in which to try replies. It decides which flaw is found."""


class TreeVerifier:
    """Plays trees out. Answers to replies that cannot be made are never reached, so they do no harm."""

    def __init__(
        self, board: Board, player: Player, replies: ReplyOrder | None = None, budget: int = STEP_BUDGET
    ) -> None:
        self.board, self.player, self.replies = board, player, replies
        self._budget = Budget(budget, f"playing out the tree takes more than {budget:,} moves")
        self._flaws: dict[tuple[Tree, Cells, Cells], Flaw | None] = {}

    def flaw(self, tree: Tree, stones: Cells, empty: Cells) -> Flaw | None:
        """A line of play that beats the tree, or None if it wins."""
        self._budget.spend()
        if (key := (tree, stones, empty)) not in self._flaws:
            self._flaws[key] = self._first_flaw(tree, stones, empty)
        return self._flaws[key]

    def _first_flaw(self, tree: Tree, stones: Cells, empty: Cells) -> Flaw | None:
        if not tree.move & empty:
            return Flaw(Fault.OCCUPIED, (tree.move,))
        stones, empty = stones | tree.move, empty ^ tree.move
        if self.board.joins(self.player, stones):
            return None
        for reply in self.replies(stones, empty) if self.replies else each(empty):
            line = tree.move, reply
            if not self.board.joins(self.player, stones | empty ^ reply):
                # Whoever has cut every route has joined their own borders.
                return Flaw(Fault.DEFEATED, line)
            if not (answer := tree.after(reply)):
                return Flaw(Fault.UNANSWERED if tree.answers else Fault.UNFINISHED, line)
            if flaw := self.flaw(answer, stones, empty ^ reply):
                return Flaw(flaw.fault, line + flaw.line)
        return None

    def nodes(self, tree: Tree, stones: Cells, empty: Cells, past_the_end: bool = False) -> int:
        """The size of the expanded tree, root included, whether or not it wins.

        With `past_the_end`, moves that are written after the player has joined the borders count too.
        """
        self._budget.spend()
        stones, empty = stones | tree.move & empty, empty & ~tree.move
        if not tree.answers or (not past_the_end and self.board.joins(self.player, stones)):
            return 2
        return 2 + sum(
            self.nodes(answer, stones, empty ^ reply, past_the_end)
            for reply in each(empty)
            if (answer := tree.after(reply))
        )


class Smallest(NamedTuple):
    nodes: int
    move: Cell


class SmallestTreeSearch:
    """Finds the proof tree with the fewest nodes, within the budget of the search that it is given."""

    def __init__(self, search: ConnectionSearch) -> None:
        self.search, self._verifier = search, TreeVerifier(search.board, search.player)
        self._known: dict[tuple[Cells, Cells], Smallest] = {}
        self._trees: dict[tuple[Cells, Cells, Cell], Tree] = {}

    def smallest(self, stones: Cells, empty: Cells, moves: Cells) -> Smallest | None:
        """The size and first move of the smallest tree that starts with one of `moves`, if any wins."""
        board, player, best = self.search.board, self.search.player, None
        needs = {move: distance(board, player, stones | move, empty ^ move) for move in each(moves)}
        for needed, move in sorted((needed, move) for move, needed in needs.items() if needed is not None):
            if best and best.nodes <= _fewest_nodes(1 + needed, empty.bit_count()):
                break
            if self.search.result(stones | move, empty ^ move, moving_first=False).joins:
                replies = each(empty ^ move if needed else 0)
                nodes = 2 + sum(self._best(stones | move, empty ^ move ^ reply).nodes for reply in replies)
                best = best if best and best.nodes <= nodes else Smallest(nodes, move)
        return best

    def tree(self, stones: Cells, empty: Cells, move: Cell) -> Tree:
        """The smallest tree that starts with a winning `move`. Its commonest answer is written once."""
        if (key := (stones, empty, move)) not in self._trees:
            is_over = self.search.board.joins(self.search.player, stones | move)
            self._trees[key] = Tree(move, {} if is_over else self._answers(stones | move, empty ^ move))
        return self._trees[key]

    def _answers(self, stones: Cells, empty: Cells) -> dict[Cell, Tree]:
        best = {reply: self._best(stones, empty ^ reply) for reply in each(empty)}
        answers = {reply: self.tree(stones, empty ^ reply, move) for reply, (_, move) in best.items()}

        def suited(answer: Tree) -> list[Cell]:
            return [
                reply
                for reply, (nodes, _) in best.items()
                if not self._verifier.flaw(answer, stones, empty ^ reply)
                and self._verifier.nodes(answer, stones, empty ^ reply) == nodes
            ]

        covered, usual = max(((suited(tree), tree) for tree in answers.values()), key=lambda fit: len(fit[0]))
        if len(covered) == 1:
            return answers
        return {reply: tree for reply, tree in answers.items() if reply not in covered} | {OTHERS: usual}

    def _best(self, stones: Cells, empty: Cells) -> Smallest:
        if (stones, empty) not in self._known:
            if len(self._known) + self.search.nodes >= self.search.budget:
                raise OverBudget(
                    f"finding the smallest tree needs more than {self.search.budget:,} positions"
                )
            best = self.smallest(stones, empty, empty)
            assert best, "a winning move has an answer to every reply"
            self._known[stones, empty] = best
        return self._known[stones, empty]


@cache
def _fewest_nodes(needed: int, empty: int) -> int:
    """No tree is smaller than if the opponent's moves never got in the way of the stones `needed`."""
    return 2 if needed == 1 else 2 + max(empty - 1, 0) * _fewest_nodes(needed - 1, empty - 2)
