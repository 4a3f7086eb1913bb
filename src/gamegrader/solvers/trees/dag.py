"""A game as a directed acyclic graph of named nodes. Unlike in a tree, a node may have several parents."""

from collections.abc import Callable, Iterable
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Self, TypeVar

from gamegrader.solvers.trees.nodes import Tree

T = TypeVar("T")

FIRST, SECOND = 0, 1
"""The player who moves at the root, and the other."""


class Dag(dict[str, list[str]]):
    """The children of every node. The root is first, and each node comes before its children."""

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        return cls({name: [child.name for child in node.children] for name, node in tree.named.items()})

    @classmethod
    def from_edges(cls, edges: Iterable[tuple[str, str]]) -> Self:
        """Raises `graphlib.CycleError`. If several nodes have no parent, any of them may come first."""
        children: dict[str, list[str]] = {}
        order = TopologicalSorter[str]()
        for tail, head in edges:
            children.setdefault(tail, []).append(head)
            order.add(head, tail)
        return cls({node: children.get(node, []) for node in order.static_order()})

    @property
    def root(self) -> str:
        return next(iter(self))

    @property
    def inner(self) -> list[str]:
        return [node for node, children in self.items() if children]

    @property
    def leaves(self) -> list[str]:
        return [node for node, children in self.items() if not children]

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return tuple((node, child) for node, children in self.items() for child in children)

    @cached_property
    def depths(self) -> dict[str, int]:
        """The length of the longest path from the root to each node."""
        depths = dict.fromkeys(self, 0)
        for node, child in self.edges:
            depths[child] = max(depths[child], depths[node] + 1)
        return depths

    def mover(self, node: str) -> int:
        return self.depths[node] % 2

    def parents(self, node: str) -> list[str]:
        return [parent for parent, children in self.items() if node in children]

    def out_of_turn(self) -> str | None:
        """The first node that is reached after both an odd and an even number of moves."""
        return next((node for node in self if len(set(map(self.mover, self.parents(node)))) > 1), None)

    def evaluate(
        self,
        player: int,
        leaf: Callable[[str], T],
        at_player: Callable[..., T],
        at_opponent: Callable[..., T],
    ) -> dict[str, T]:
        """A value for every node, from the bottom up. Who moves there decides which function joins its list
        of children's values."""
        values: dict[str, T] = {}
        for node, children in reversed(self.items()):
            join = at_player if self.mover(node) == player else at_opponent
            values[node] = join([values[child] for child in children]) if children else leaf(node)
        return values
