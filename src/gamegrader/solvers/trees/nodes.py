"""Nested lists as a tree. Inner nodes are A, B, … breadth-first, and leaves 1, 2, … from the left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from string import ascii_uppercase
from typing import Any

MOST_NODES = 200

_LETTERS = ["".join(name) for length in (1, 2) for name in product(ascii_uppercase, repeat=length)]


@dataclass(eq=False)
class Node:
    content: Any
    """A leaf's value, or an inner node's nested lists."""
    parent: "Node | None" = field(default=None, repr=False)
    depth: int = 0
    name: str = ""
    children: list["Node"] = field(default_factory=list, repr=False)
    maximises: bool = True

    def path(self) -> list["Node"]:
        """From the root down to this node."""
        return [*self.parent.path(), self] if self.parent else [self]

    def depth_first(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.depth_first()

    def leaves(self) -> list["Node"]:
        return [leaf for child in self.children for leaf in child.leaves()] if self.children else [self]


class Tree:
    def __init__(self, nested: Sequence[Any], root_maximises: bool = True) -> None:
        self.root = Node(nested, maximises=root_maximises)
        nodes = [self.root]
        for node in nodes:
            if isinstance(node.content, dict) or node.content in ([], ()):
                raise ValueError("a node is a value, or a list of one node or more")
            if isinstance(node.content, list | tuple):
                if len(nodes) + len(node.content) > MOST_NODES:
                    raise ValueError(f"a tree may have {MOST_NODES} nodes at most")
                node.children = [
                    Node(each, node, node.depth + 1, maximises=not node.maximises) for each in node.content
                ]
                nodes += node.children
        self.inner, self.leaves = [node for node in nodes if node.children], self.root.leaves()
        for node, name in zip(self.inner, _LETTERS, strict=False):
            node.name = name
        for number, leaf in enumerate(self.leaves, 1):
            leaf.name = str(number)
        self.named = {node.name: node for node in nodes}
        """Every node, breadth-first."""
