"""`hex.proof-tree` with the tree written as an AND/OR strategy: its marking, and its working."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Rational

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Verdict, within_budget
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.andor_build import HexAndOrBuild, ModelAnswer
from gamegrader.generators.games.hex.marking import andor_build
from gamegrader.generators.games.hex.marking.and_or import Strategy, Written
from gamegrader.generators.games.hex.marking.proof_tree import Mistake, miscounted
from gamegrader.generators.notation import Junction
from gamegrader.solvers.bitboards import Cell, Cells
from gamegrader.solvers.hex.and_or.expansion import LEAF, Expansion
from gamegrader.solvers.hex.and_or.expressions import cells_of


@dataclass(frozen=True)
class StrategyTree:
    start: HexAndOrBuild
    first_move: str | None

    @cached_property
    def model(self) -> ModelAnswer | None:
        return self.start.model_answer(self.first_move)

    def key(self) -> Written | None:
        return self.model.strategy.text if self.model else None

    def key_size(self) -> Rational:
        return Rational((self.model and self.size(self.model.strategy.text)) or 0)

    def size(self, written: Written | None) -> int | None:
        """The nodes that a strategy expands to. None if it cannot be forced."""
        if not written or not (move := self._opening(expansion := self._expansion(written))):
            return None
        return expansion.nodes(self.start.stones, self.start.empty, move)

    def mark_strategy(self, given: Written | None, key: Written | None) -> Verdict:
        start = self.start
        if not (given and self.first_move and Strategy(start, given).fits(start.max_cells)):
            return andor_build.mark_strategy(start, start.max_cells, given, key)
        verdict = andor_build.mark_strategy(start, None, self._with_first_move(given), key)
        if verdict.score or not within_budget(lambda: Strategy(start, given).wins, False):
            return verdict
        return Mistake.OTHER_FIRST_MOVE(f"The strategy must start with {self.first_move}.")

    def mark_size(self, given: Rational, key: Rational, written: Written | None) -> Verdict:
        """The count for the student's own strategy, if that can be forced and takes more than one move."""
        nodes = self.size(written)
        if not (written and nodes) or (nodes == LEAF and not self._strategy(written).wins):
            hint = "This counts your own strategy, so first give a whole one that can be forced."
            return RIGHT if given == key else Mistake.WRONG_COUNT(hint)
        if given == nodes:
            return RIGHT if self._strategy(written).wins else FOLLOW_THROUGH
        verdict = miscounted(given, nodes, None, f"Your strategy expands to {nodes:,} nodes.")
        if verdict.code == Mistake.WRONG_COUNT.code and given == self._size_within_its_cells(written):
            reason = f"{self.start.opponent} may also reply outside its cells."
            verdict = replace(verdict, code=Mistake.OUTSIDE_REPLIES_LEFT_OUT.code).explained(reason)
        return verdict.explained(*self._working(written))

    def mark_smallest(self, given: Rational, key: Rational, written: Written | None) -> Verdict:
        if given == key:
            return RIGHT
        answer = f"The smallest has {key} nodes." if key else "There is no proof tree."
        if given > key and given == within_budget(lambda: self.size(written), None):
            return Mistake.NOT_SMALLEST("That is the size of your own tree.", feedback=[answer])
        return miscounted(given, key, None, answer)

    def solution(self) -> Document:
        """For a position that the mover wins."""
        assert self.model
        return [*self.start.explain_model(self.model), *self._working(self.model.strategy.text)]

    def _with_first_move(self, written: Written) -> Written:
        """A cell that the whole strategy needs has to be played first, or the opponent would take it."""
        return Junction("&", (self.first_move, written)) if self.first_move else written

    def _strategy(self, written: Written) -> Strategy:
        return Strategy(self.start, self._with_first_move(written))

    def _expansion(self, written: Written) -> Expansion:
        return Expansion(self.start.board, self.start.side, self._strategy(written).expression)

    def _opening(self, expansion: Expansion) -> Cell:
        start = self.start
        moves = start.cell(self.first_move) if self.first_move else start.empty
        best = expansion.smallest(start.stones, start.empty, moves)
        return best.move if best else 0

    def _size_within_its_cells(self, written: Written) -> int:
        """The count if the opponent could only reply in the strategy's cells."""
        expansion = self._expansion(written)
        inside = self.start.empty & cells_of(expansion.strategy)
        return expansion.nodes(self.start.stones, inside, self._opening(expansion))

    def _working(self, written: Written) -> Document:
        start, expansion = self.start, self._expansion(written)
        move = self._opening(expansion)
        name, total = start.name_of(move), expansion.nodes(start.stones, start.empty, move)
        if total == LEAF:
            return [f"**{name}** ends the strategy: the root and one leaf, 2 nodes."]
        stones, empty, rows = start.stones | move, start.empty ^ move, []
        for replies, (nodes, answer) in expansion.answers(stones, empty):
            rest = empty ^ answer ^ (replies & -replies)
            count = f"2 + {_sum(expansion, stones | answer, rest)} = {nodes:,}" if nodes > LEAF else "2"
            rows.append([start.listed(replies), start.name_of(answer), count])
        return [
            f"To expand the strategy, start with **{name}**. {start.opponent} then has {empty.bit_count()} "
            "replies, and each gets the strategy's answer that leaves the fewest nodes. A reply and an "
            "answer that ends the line are 2 nodes. Otherwise add the nodes of each reply to the answer.",
            Table(header=["Replies", "Answer", "Nodes for each"], rows=rows),
            f"With the root and {name}, that is 2 + {_sum(expansion, stones, empty)} = **{total:,}** nodes.",
        ]


def _sum(expansion: Expansion, stones: Cells, empty: Cells) -> str:
    """The nodes below each of the opponent's replies, with equal ones gathered."""
    counts: Counter[int] = Counter()
    for replies, answer in expansion.answers(stones, empty):
        counts[answer.nodes] += replies.bit_count()
    return " + ".join(f"{n} × {nodes:,}" if n > 1 else f"{nodes:,}" for nodes, n in sorted(counts.items()))
