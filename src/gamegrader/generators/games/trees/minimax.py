"""The problem type `tree.minimax`."""

from functools import partial
from random import Random
from typing import Self

from gamegrader.generators import Part, by_entry, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.trees.marking import minimax as marking
from gamegrader.generators.games.trees.marking.minimax import Values, best_moves, inner_values
from gamegrader.generators.games.trees.notation import RootMove
from gamegrader.generators.games.trees.position import TreePosition, player, random_tree, title
from gamegrader.generators.notation import ByNode
from gamegrader.solvers.trees import minimax


class TreeMinimax(TreePosition):
    """Find the minimax value of every inner node of a game tree, and a best move.

    `values` are labelled (`A=3, B=-1`) in any order, or bare in the order of the letters. A value also counts
    if it follows from the student's own values for its children: if D is wrong, and B and A are wrong only
    because of D, then only D loses marks. `move` is any best child of the root (`B`, `A->B`, `#1`, `left`),
    or the best by the student's own values, and has one attempt. So that made-up values earn nothing, both
    allowances need right values at half or more of the nodes whose children are all leaves.

    Leaves may be at different depths. A tree may have up to 200 nodes and 20 levels.
    """

    name = "tree.minimax"
    title = "Minimax"
    mistakes = marking.Mistake.meanings()

    @classmethod
    def draw(cls, rng: Random, options: TreePosition.Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        problem = cls(tree=tree, root=options.root)
        nodes = problem.nodes
        own = max if nodes.root.maximises else min
        true, greedy, swapped = (inner_values(nodes, c) for c in [(max, min), (own, own), (min, max)])
        best = best_moves(nodes, true)
        shows_mistakes = best != best_moves(nodes, greedy) and true["A"] != swapped["A"]
        return problem if len(best) == 1 and shows_mistakes else None

    @part("values", weight=4)
    def ask_values(self) -> Part[Values]:
        return Part(
            "Give the minimax value, for MAX, of each lettered node.",
            ByNode(self.number, [node.name for node in self.nodes.inner]),
            lambda: inner_values(self.nodes),
            by_entry(partial(marking.refute_values, self), slips=partial(marking.slips, self.nodes)),
        )

    @part("move", title="Best move")
    def ask_move(self) -> Part[str]:
        def is_best_by(given: str, values: Values) -> bool:
            return marking.is_worked_out(self.nodes, values) and given in best_moves(self.nodes, values)

        return Part(
            f"Give a best move for {self.root.upper()}: a child of A. Name a leaf by its number, not its "
            "value.",
            RootMove(self.nodes),
            lambda: best_moves(self.nodes, inner_values(self.nodes))[0],
            partial(marking.mark_move, self),
            follows=("values",),
            follow_through=is_best_by,
            one_attempt=True,
        )

    def solution(self) -> Document:
        values, steps = minimax.values(self.nodes), []
        for node in sorted(self.nodes.inner, key=lambda node: -node.depth):
            below = ", ".join(str(values[child.name]) for child in node.children)
            steps.append(f"- {node.name} = {player(node).lower()}({below}) = {values[node.name]}")
        moves = " or ".join(map(title, minimax.best_children(self.nodes.root, values)))
        return [
            "Work up from the leaves. MAX takes the greatest of the children's values, and MIN the least.",
            "\n".join(steps),
            f"{self.root.upper()} gets {values['A']} by moving to {moves}. A line of best play is marked.",
            marking.best_play_figure(self),
        ]

    def difficulty(self) -> int:
        """The values to compare."""
        return len(self.nodes.named) - 1
