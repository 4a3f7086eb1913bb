"""The problem type `tree.minimax`."""

from random import Random
from typing import Self

from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Part, Verdict, by_entry, diagnose, part
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.games.trees.position import SEE_ROOT, TreePosition, player, random_tree, title
from gamegrader.generators.notation import Count
from gamegrader.generators.notation.node_labels import ByNode
from gamegrader.generators.notation.node_names import RootMove
from gamegrader.solvers.trees import minimax

Values = dict[str, Rational]


class Mistake(NamedMistake):
    MAX_MIN_SWAPPED = "Minimised at MAX's nodes and maximised at MIN's.", SEE_ROOT
    MAX_AT_EVERY_LEVEL = (
        "Took the greatest child everywhere, or headed for the greatest leaf.",
        "You took the greatest value at every level, but MIN does not help MAX.",
    )
    MIN_AT_EVERY_LEVEL = (
        "Took the least child everywhere.",
        "You took the least value at every level, but MAX does not help MIN.",
    )
    NEGAMAX_VALUES = (
        "Gave each value for the player to move, not for MAX.",
        "You negated the values where MIN moves. Give every value for MAX.",
    )
    SIGN_IGNORED = (
        "Compared negative values by their size.",
        "You ignored the signs. Of two negative values, the one nearer 0 is greater.",
    )
    WRONG_VALUE = "A value that does not follow from the node's children."
    NOT_A_MOVE = "Named a node that is not a child of the root."
    WORSE_MOVE = "A move that does not keep the root's value."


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
    mistakes = Mistake.meanings()

    @classmethod
    def draw(cls, rng: Random, options: TreePosition.Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        problem = cls(tree=tree)
        true, greedy, swapped = map(problem._values, [(max, min), (max, max), (min, max)])
        best = problem._best(true)
        shows_mistakes = best != problem._best(greedy) and true["A"] != swapped["A"]
        return problem if len(best) == 1 and shows_mistakes else None

    @part("values", weight=4)
    def ask_values(self) -> Part[Values]:
        def refute(given: Values, key: Values, slips: list[str]) -> Verdict:
            mistaken = {
                Mistake.MAX_MIN_SWAPPED: self._values((min, max)),
                Mistake.MAX_AT_EVERY_LEVEL: self._values((max, max)),
                Mistake.MIN_AT_EVERY_LEVEL: self._values((min, min)),
                Mistake.NEGAMAX_VALUES: {n.name: key[n.name] * (-1) ** n.depth for n in self.nodes.inner},
                Mistake.SIGN_IGNORED: self._values((lambda v: max(v, key=abs), lambda v: min(v, key=abs))),
            }
            shown = f"The values to correct first: {', '.join(slips)}.", self._solved()
            if mistake := diagnose(given, mistaken, None):
                return mistake().explained(*shown)
            return Mistake.WRONG_VALUE(f"Your value for {slips[0]} is not right.", feedback=shown)

        prompt = "Give the minimax value, for MAX, of each lettered node."
        notation = ByNode(Count(), [node.name for node in self.nodes.inner])
        return Part(prompt, notation, self._values, by_entry(refute, slips=self._slips))

    @part("move")
    def ask_move(self) -> Part[str]:
        def mark(given: str, _: str) -> Verdict:
            node, true = self.nodes.named[given], minimax.values(self.nodes)
            if node.parent is not self.nodes.root:
                return Mistake.NOT_A_MOVE(f"MAX cannot move from A to {title(node)}.")
            if given in self._best(true):
                return RIGHT
            is_greedy = [given] == self._best(self._values((max, max)))
            mistake = Mistake.MAX_AT_EVERY_LEVEL if is_greedy else Mistake.WORSE_MOVE
            worth = f"The move to {title(node)} is worth {true[given]}, and MAX can get {true['A']}."
            return mistake(f"MAX can do better than {title(node)}.", feedback=[worth, self._solved()])

        return Part(
            "Give a best move for MAX: a child of A. Name a leaf by its number, not its value.",
            RootMove(self.nodes),
            lambda: self._best(self._values())[0],
            mark,
            follows=("values",),
            follow_through=lambda given, values: self._is_worked_out(values) and given in self._best(values),
            one_attempt=True,
        )

    def solution(self) -> Document:
        values = minimax.values(self.nodes)
        steps = [
            f"- {node.name} = {player(node).lower()}({', '.join(str(values[c.name]) for c in node.children)}) "
            f"= {values[node.name]}"
            for node in sorted(self.nodes.inner, key=lambda node: -node.depth)
        ]
        moves = " or ".join(map(title, minimax.best_children(self.nodes.root, values)))
        return [
            "Work up from the leaves. MAX takes the greatest of the children's values, and MIN the least.",
            "\n".join(steps),
            f"MAX gets {values['A']} by moving to {moves}. A line of best play is marked.",
            self._solved(),
        ]

    def difficulty(self) -> int:
        """The values to compare."""
        return len(self.nodes.named) - 1

    def _values(self, choices: tuple[minimax.Choice, minimax.Choice] = (max, min)) -> Values:
        values = minimax.values(self.nodes, choices)
        return {node.name: Rational(values[node.name]) for node in self.nodes.inner}

    def _best(self, values: Values) -> list[str]:
        return [node.name for node in minimax.best_children(self.nodes.root, values)]

    def _is_worked_out(self, given: Values) -> bool:
        """Whether the values were worked out. Made-up ones, such as all zeros, fail next to the leaves."""
        lowest = [node for node in self.nodes.inner if not any(child.children for child in node.children)]
        return 2 * sum(given[node.name] == minimax.backed_up(node, given) for node in lowest) >= len(lowest)

    def _slips(self, given: Values, key: Values) -> list[str]:
        """The nodes that lose marks, deepest first."""
        untrue = [node for node in reversed(self.nodes.inner) if given[node.name] != key[node.name]]
        if self._is_worked_out(given):
            untrue = [node for node in untrue if given[node.name] != minimax.backed_up(node, given)]
        return [node.name for node in untrue]

    def _solved(self) -> GameTree:
        values, line = self._values(), [self.nodes.root]
        while line[-1].children:
            line.append(minimax.best_children(line[-1], values)[0])
        notes = {name: f"= {value}" for name, value in values.items()}
        return self.figure(notes=notes, marked=[node.name for node in line])
