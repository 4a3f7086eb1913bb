"""A picture of a game tree."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_uppercase
from typing import Any

from pydantic import field_validator

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.shapes import Circle, Drawing, Label, Point, Polygon

MOST_NODES = 200
_LEVEL = 1.3
_RADIUS = 0.36


@dataclass
class _Node:
    label: str = ""
    children: list["_Node"] = field(default_factory=list)


class GameTree(Figure, kind="tree"):
    """Nested lists. Inner nodes are A, B, … breadth-first, and a leaf shows its value."""

    tree: list[Any]

    @field_validator("tree")
    @classmethod
    def check_tree(cls, tree: list[Any]) -> list[Any]:
        _nodes(tree)
        return tree

    def description(self) -> str:
        inner = [node for node in _nodes(self.tree) if node.children]
        lines = [f"{node.label} leads to {', '.join(c.label for c in node.children)}." for node in inner]
        return " ".join(["A tree.", *lines])

    def drawing(self) -> Drawing:
        edges: list[Polygon] = []
        marks: list[Circle | Label] = []
        columns = count()

        def place(node: _Node, depth: int) -> Point:
            below = [place(child, depth + 1) for child in node.children]
            x = (below[0][0] + below[-1][0]) / 2 if below else next(columns) * 0.9 + 0.5
            centre = x, depth * _LEVEL + 0.5
            edges.extend(Polygon([centre, end], "none") for end in below)
            marks.append(Circle(centre, _RADIUS, "board" if below else "white"))
            marks.append(Label(centre, node.label, "black"))
            return centre

        place(_nodes(self.tree)[0], 0)
        width, height = (max(mark.centre[axis] for mark in marks) + 0.5 for axis in (0, 1))
        return Drawing(width, height, [*edges, *marks])

    def sketch(self) -> str:
        def outline(node: _Node, depth: int) -> Iterator[str]:
            yield "  " * depth + node.label
            for child in node.children:
                yield from outline(child, depth + 1)

        return "\n".join(outline(_nodes(self.tree)[0], 0))


def _nodes(tree: list[Any]) -> list[_Node]:
    """Breadth-first."""
    names = ("".join(letters) for length in (1, 2) for letters in product(ascii_uppercase, repeat=length))
    nodes = [_Node()]
    waiting: deque[tuple[_Node, Any]] = deque([(nodes[0], tree)])
    while waiting:
        node, content = waiting.popleft()
        if content == [] or isinstance(content, dict):
            raise ValueError("a node is a value, or a list of one node or more")
        if not isinstance(content, list):
            node.label = "?" if content is None else str(content)
            continue
        node.label, node.children = next(names), [_Node() for _ in content]
        nodes += node.children
        waiting += zip(node.children, content, strict=True)
        if len(nodes) > MOST_NODES:
            raise ValueError(f"a tree may have {MOST_NODES} nodes at most")
    return nodes
