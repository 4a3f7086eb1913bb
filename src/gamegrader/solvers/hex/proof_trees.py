"""Proof trees: one child where the winner moves, and one for each empty cell where the loser does.

Cells that are neither the player's `stones` nor `empty` count as the opponent's.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Board, Cell, Cells, Player, each

STEP_BUDGET = 300_000
OTHERS = 0
"""Among a step's answers, every reply that has none of its own."""


@dataclass(frozen=True, eq=False)
class Step:
    """A move of the player's, and the answer to each reply."""

    move: Cell
    answers: Mapping[Cell, "Step"] = field(default_factory=dict)

    def after(self, reply: Cell) -> "Step | None":
        return self.answers.get(reply) or self.answers.get(OTHERS)

    @property
    def written(self) -> int:
        """How many moves it takes to write, replies included."""
        return 1 + sum(1 + step.written for step in self.answers.values())

    @property
    def depth(self) -> int:
        """The player's moves in the longest line."""
        return 1 + max((step.depth for step in self.answers.values()), default=0)


class Fault(Enum):
    OCCUPIED = auto()
    UNFINISHED = auto()
    UNANSWERED = auto()
    DEFEATED = auto()


class Flaw(NamedTuple):
    fault: Fault
    line: tuple[Cell, ...]
    """From the player's first move. If the fault is an occupied cell, that cell comes last."""


def _every_reply(stones: Cells, empty: Cells) -> Iterator[Cell]:
    return each(empty)


@dataclass
class Verifier:
    """Plays trees out. Answers to replies that cannot be made are never reached, so they do no harm."""

    board: Board
    player: Player
    replies: Callable[[Cells, Cells], Iterator[Cell]] = _every_reply
    """The order in which the opponent tries the empty cells, which decides the flaw that is found."""
    budget: int = STEP_BUDGET
    _steps: int = 0
    _flaws: dict[tuple[Step, Cells, Cells], Flaw | None] = field(default_factory=dict)

    def flaw(self, step: Step, stones: Cells, empty: Cells) -> Flaw | None:
        """None if the tree wins."""
        self._spend()
        if (key := (step, stones, empty)) not in self._flaws:
            self._flaws[key] = self._first_flaw(step, stones, empty)
        return self._flaws[key]

    def _first_flaw(self, step: Step, stones: Cells, empty: Cells) -> Flaw | None:
        if not step.move & empty:
            return Flaw(Fault.OCCUPIED, (step.move,))
        stones, empty = stones | step.move, empty ^ step.move
        if self.board.joins(self.player, stones):
            return None
        for reply in self.replies(stones, empty):
            line = step.move, reply
            if not self.board.joins(self.player, stones | empty ^ reply):
                # Whoever has cut every route has joined their own borders.
                return Flaw(Fault.DEFEATED, line)
            if not (answer := step.after(reply)):
                return Flaw(Fault.UNANSWERED if step.answers else Fault.UNFINISHED, line)
            if flaw := self.flaw(answer, stones, empty ^ reply):
                return Flaw(flaw.fault, line + flaw.line)
        return None

    def nodes(self, step: Step, stones: Cells, empty: Cells, past_the_end: bool = False) -> int:
        """The size of the expanded tree, root included, whether or not it wins.

        With `past_the_end`, moves that are written after the player has joined the borders count too.
        """
        self._spend()
        stones, empty = stones | step.move & empty, empty & ~step.move
        if not step.answers or (not past_the_end and self.board.joins(self.player, stones)):
            return 2
        return 2 + sum(
            self.nodes(answer, stones, empty ^ reply, past_the_end)
            for reply in each(empty)
            if (answer := step.after(reply))
        )

    def _spend(self) -> None:
        self._steps += 1
        if self._steps > self.budget:
            raise OverBudget(f"playing out the tree takes more than {self.budget:,} moves")
