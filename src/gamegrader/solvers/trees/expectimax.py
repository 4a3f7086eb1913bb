"""The values of a game tree that has chance nodes."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from sympy import Rational

from gamegrader.solvers.trees.nodes import Node, Tree

Level = Literal["max", "min", "chance"]
Values = dict[str, Rational]


class ChanceTree(NamedTuple):
    tree: Tree
    levels: Sequence[Level]
    probabilities: Mapping[str, Sequence[Rational]]

    def level(self, node: Node) -> Level:
        return self.levels[node.depth % len(self.levels)]

    def chances(self, node: Node) -> Sequence[Rational]:
        return self.probabilities.get(node.name) or [Rational(1, len(node.children))] * len(node.children)

    def backed_up(self, node: Node, values: Values) -> Rational:
        """What a node gets from its children, where the inner ones have these `values`."""
        below = [values.get(child.name, child.content) for child in node.children]
        if self.level(node) == "chance":
            return sum(p * value for p, value in zip(self.chances(node), below, strict=True))
        return Rational((max if self.level(node) == "max" else min)(below))

    def values(self) -> Values:
        """Of the inner nodes."""
        values: Values = {}
        for node in reversed(self.tree.inner):
            values[node.name] = self.backed_up(node, values)
        return values

    def best_moves(self, values: Values) -> list[str]:
        best = self.backed_up(root := self.tree.root, values)
        return [child.name for child in root.children if values.get(child.name, child.content) == best]
