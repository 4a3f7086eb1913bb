"""The proof tree with the fewest nodes."""

from functools import cache
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cell, Cells, each
from gamegrader.solvers.hex.distance import distance
from gamegrader.solvers.hex.duels import Duel
from gamegrader.solvers.hex.proof_trees import OTHERS, Step, Verifier


class Smallest(NamedTuple):
    nodes: int
    move: Cell


class Prover:
    """For the player of a duel, who is to move. It shares the duel's budget."""

    def __init__(self, duel: Duel) -> None:
        self.duel, self._verifier = duel, Verifier(duel.board, duel.player)
        self._known: dict[tuple[Cells, Cells], Smallest] = {}
        self._trees: dict[tuple[Cells, Cells, Cell], Step] = {}

    def smallest(self, stones: Cells, empty: Cells, moves: Cells) -> Smallest | None:
        """Among the trees that start with one of `moves`. None if none of them wins."""
        board, player, best = self.duel.board, self.duel.player, None
        needs = {move: distance(board, player, stones | move, empty ^ move) for move in each(moves)}
        for needed, move in sorted((needed, move) for move, needed in needs.items() if needed is not None):
            if best and best.nodes <= _fewest_nodes(1 + needed, empty.bit_count()):
                break
            if self.duel.result(stones | move, empty ^ move, moving_first=False).joins:
                replies = each(empty ^ move if needed else 0)
                nodes = 2 + sum(self._best(stones | move, empty ^ move ^ reply).nodes for reply in replies)
                best = best if best and best.nodes <= nodes else Smallest(nodes, move)
        return best

    def tree(self, stones: Cells, empty: Cells, move: Cell) -> Step:
        """The smallest that starts with a winning `move`. Its commonest answer is written once."""
        if (key := (stones, empty, move)) not in self._trees:
            is_over = self.duel.board.joins(self.duel.player, stones | move)
            self._trees[key] = Step(move, {} if is_over else self._answers(stones | move, empty ^ move))
        return self._trees[key]

    def _answers(self, stones: Cells, empty: Cells) -> dict[Cell, Step]:
        best = {reply: self._best(stones, empty ^ reply) for reply in each(empty)}
        answers = {reply: self.tree(stones, empty ^ reply, move) for reply, (_, move) in best.items()}

        def suited(answer: Step) -> list[Cell]:
            return [
                reply
                for reply, (nodes, _) in best.items()
                if not self._verifier.flaw(answer, stones, empty ^ reply)
                and self._verifier.nodes(answer, stones, empty ^ reply) == nodes
            ]

        covered, usual = max(((suited(step), step) for step in answers.values()), key=lambda fit: len(fit[0]))
        if len(covered) == 1:
            return answers
        return {reply: step for reply, step in answers.items() if reply not in covered} | {OTHERS: usual}

    def _best(self, stones: Cells, empty: Cells) -> Smallest:
        if (stones, empty) not in self._known:
            if len(self._known) + self.duel.nodes >= self.duel.budget:
                raise OverBudget(f"finding the smallest tree needs more than {self.duel.budget:,} positions")
            best = self.smallest(stones, empty, empty)
            assert best, "a winning move has an answer to every reply"
            self._known[stones, empty] = best
        return self._known[stones, empty]


@cache
def _fewest_nodes(needed: int, empty: int) -> int:
    """No tree is smaller than if the opponent's moves never got in the way of the stones `needed`."""
    return 2 if needed == 1 else 2 + max(empty - 1, 0) * _fewest_nodes(needed - 1, empty - 2)
