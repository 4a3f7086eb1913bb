from fractions import Fraction
from random import Random
from typing import Self

from sympy import Rational

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Part, Verdict, part, table_score, wrong
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.games.trees.notation import RootMove
from gamegrader.generators.games.trees.position import TreeOptions, TreePosition, player, random_tree, title
from gamegrader.generators.notation import ByNode, Count
from gamegrader.solvers.trees import minimax
from gamegrader.solvers.trees.nodes import Node

Values = dict[str, Rational]

_HINTS = {
    "max-min-swapped": "You have the players the wrong way round. See who moves at the root.",
    "max-at-every-level": "You took the greatest value at every level, but MIN does not help MAX.",
    "min-at-every-level": "You took the least value at every level, but MAX does not help MIN.",
    "negamax-values": "You negated the values where MIN moves. Give every value for MAX.",
    "sign-ignored": "You ignored the signs. Of two negative values, the one nearer 0 is greater.",
}


class TreeMinimax(TreePosition):
    """Find the minimax value of every inner node of a game tree, and a best move.

    `values` are labelled (`A=3, B=-1`) in any order, or bare in the order of the letters. A value counts
    if it is true or follows from the student's own values of its children, so a slip costs one entry.
    `move` is any best child of the root (`B`, `A->B`, `#1`, `left`) or the best by the student's own
    values, and has one attempt. So that made-up values earn nothing, both kinds of follow-through need
    at least half of the nodes that have only leaves below them to be right.

    A tree may be ragged, with up to 200 nodes and 20 levels.
    """

    name = "tree.minimax"
    mistakes = {
        "max-min-swapped": "Minimised at MAX's nodes and maximised at MIN's.",
        "max-at-every-level": "Took the greatest child everywhere, or headed for the greatest leaf.",
        "min-at-every-level": "Took the least child everywhere.",
        "negamax-values": "Gave each value for the player to move, not for MAX.",
        "sign-ignored": "Compared negative values by their size.",
        "wrong-value": "A value that does not follow from the node's children.",
        "not-a-move": "Named a node that is not a child of the root.",
        "worse-move": "A move that does not keep the root's value.",
    }

    class Options(TreeOptions):
        pass

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        drawn = cls(tree=tree)
        best, mistaken = minimax.best_moves(drawn.nodes), drawn._mistaken_values()
        tempting = drawn._best_by(mistaken["max-at-every-level"])
        is_telling = len(best) == 1 and best != tempting
        return drawn if is_telling and mistaken["max-min-swapped"]["A"] != drawn._values()["A"] else None

    @part("values", weight=4)
    def ask_values(self) -> Part[Values]:
        def mark(given: Values, key: Values) -> Verdict:
            if given == key:
                return RIGHT
            slips = self._slips(given, key)
            score = table_score(len(slips), len(key))
            shown: Document = [
                f"The values to correct first: {', '.join(node.name for node in slips)}.",
                self._solved(),
            ]
            for code, values in self._mistaken_values().items():
                if given == values:
                    return Verdict(score, code, [_HINTS[code]], [_HINTS[code], *shown])
            return Verdict(score, "wrong-value", [f"Your value for {slips[0].name} is not right."], shown)

        notation = ByNode(Count(), [node.name for node in self.nodes.inner])
        return Part("Give the minimax value, for MAX, of each lettered node.", notation, self._values, mark)

    @part("move")
    def ask_move(self) -> Part[str]:
        def mark(given: str, key: str, values: Values | None) -> Verdict:
            node, true = self.nodes.named[given], self._values()
            if node.parent is not self.nodes.root:
                return wrong("not-a-move", f"MAX cannot move from A to {title(node)}.")
            if node in self._best_by(true):
                return RIGHT
            if values and self._is_earnest(values, true) and node in self._best_by(values):
                return FOLLOW_THROUGH
            worth, code = self._worth(node, true), "worse-move"
            if [node] == self._best_by(self._mistaken_values()["max-at-every-level"]):
                code = "max-at-every-level"
            shown: Document = [
                f"The move to {title(node)} is worth {worth}, and MAX can get {true['A']}.",
                self._solved(),
            ]
            return wrong(code, f"MAX can do better than {title(node)}.", feedback=shown)

        prompt = "Give a best move for MAX: a child of A. Name a leaf by its number, not its value."
        notation, follows = RootMove(self.nodes), ("values",)
        return Part(
            prompt, notation, lambda: self._best_by(self._values())[0].name, mark, follows, one_attempt=True
        )

    def solution(self) -> Document:
        values = minimax.values(self.nodes)
        steps = [
            f"- {node.name} = {player(node).lower()}({', '.join(str(values[c]) for c in node.children)}) "
            f"= {values[node]}"
            for node in sorted(self.nodes.inner, key=lambda node: -node.depth)
        ]
        moves = " or ".join(map(title, minimax.best_moves(self.nodes)))
        return [
            "Work up from the leaves. MAX takes the greatest of the children's values, and MIN the least.",
            "\n".join(steps),
            f"MAX gets {values[self.nodes.root]} by moving to {moves}. A line of best play is marked.",
            self._solved(),
        ]

    def difficulty(self) -> int:
        """The values to compare."""
        return len(self.nodes.named) - 1

    def _values(self, choices: tuple[minimax.Choice, minimax.Choice] = (max, min)) -> Values:
        values = minimax.values(self.nodes, choices)
        return {node.name: Rational(values[node]) for node in self.nodes.inner}

    def _mistaken_values(self) -> dict[str, Values]:
        true = self._values()
        return {
            "max-min-swapped": self._values((min, max)),
            "max-at-every-level": self._values((max, max)),
            "min-at-every-level": self._values((min, min)),
            "negamax-values": {n.name: true[n.name] * (-1) ** n.depth for n in self.nodes.inner},
            "sign-ignored": self._values((lambda vs: max(vs, key=abs), lambda vs: min(vs, key=abs))),
        }

    def _worth(self, node: Node, values: Values) -> Rational:
        return values.get(node.name, node.content)

    def _best_by(self, values: Values, node: Node | None = None) -> list[Node]:
        node = node or self.nodes.root
        best = (max if node.maximises else min)(self._worth(child, values) for child in node.children)
        return [child for child in node.children if self._worth(child, values) == best]

    def _is_earnest(self, given: Values, true: Values) -> bool:
        """Values that only agree with each other, such as all zeros, fail where they meet the leaves."""
        lowest = [node.name for node in self.nodes.inner if not any(c.children for c in node.children)]
        return Fraction(sum(given[name] == true[name] for name in lowest), len(lowest)) >= Fraction(1, 2)

    def _slips(self, given: Values, true: Values) -> list[Node]:
        """The nodes that lose marks, deepest first."""
        untrue = [node for node in reversed(self.nodes.inner) if given[node.name] != true[node.name]]
        if not self._is_earnest(given, true):
            return untrue
        return [n for n in untrue if given[n.name] != self._worth(self._best_by(given, n)[0], given)]

    def _solved(self) -> GameTree:
        values, line = self._values(), [self.nodes.root]
        while line[-1].children:
            line.append(self._best_by(values, line[-1])[0])
        notes = {name: f"= {value}" for name, value in values.items()}
        return self.figure(notes=notes, marked=[node.name for node in line])
