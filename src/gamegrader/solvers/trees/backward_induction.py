"""Subgame-perfect play, where two players move in turn and each leaf pays them both."""

from collections.abc import Mapping
from typing import NamedTuple

from sympy import Rational

from gamegrader.solvers.trees.nodes import Node, Tree

Payoffs = tuple[Rational, ...]
Strategy = Mapping[str, int]
"""The child taken at each inner node, counted from 1."""


class SequentialGame(NamedTuple):
    tree: Tree
    payoffs: Mapping[str, Payoffs]
    """By leaf."""

    def play(self, node: Node, strategy: Strategy) -> Node:
        return self.play(node.children[strategy[node.name] - 1], strategy) if node.children else node

    def prospects(self, node: Node, strategy: Strategy) -> list[Payoffs]:
        """What each of the node's children leads to."""
        return [self.payoffs[self.play(child, strategy).name] for child in node.children]

    def improvable(self, strategy: Strategy) -> list[str]:
        """The nodes whose player would gain by another child, deepest first."""
        found = []
        for node in reversed(self.tree.inner):
            own = [payoffs[node.depth % 2] for payoffs in self.prospects(node, strategy)]
            found += [node.name] * bool(own[strategy[node.name] - 1] < max(own))
        return found

    def solve(self) -> dict[str, int]:
        """Of children that tie, the leftmost is taken."""
        strategy: dict[str, int] = {}
        for node in reversed(self.tree.inner):
            own = [payoffs[node.depth % 2] for payoffs in self.prospects(node, strategy)]
            strategy[node.name] = own.index(max(own)) + 1
        return strategy

    def outcomes(self, node: Node) -> set[Payoffs]:
        """Of all subgame-perfect plays. One need only match the worst that each other child may lead to."""
        if not node.children:
            return {self.payoffs[node.name]}
        player, below = node.depth % 2, list(map(self.outcomes, node.children))
        needed = max(min(payoffs[player] for payoffs in outcomes) for outcomes in below)
        return {payoffs for outcomes in below for payoffs in outcomes if payoffs[player] >= needed}
