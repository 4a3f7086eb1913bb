"""A picture of a game tree."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from pydantic import model_validator

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.shapes import (
    SMALL,
    Circle,
    Drawing,
    Label,
    Line,
    Paint,
    Point,
    Shape,
    rectangle,
    text_width,
)
from gamegrader.solvers.trees.nodes import Node, Tree

_RADIUS = 0.33
_GAP = 0.14
_NOTE = 0.36
_EDGE = 0.85
_LABELLED_EDGE = 1.6
"""It leaves room under the label for a widget's field."""


class GameTree(Figure, kind="tree"):
    """Nested lists. Inner nodes are A, B, … breadth-first, and a leaf shows its value."""

    tree: list[Any]
    numbered: bool = False
    """Whether the leaves are numbered. One without a value then shows its number."""
    growing: bool = False
    """Whether the game goes on below the leaves, so that a player is to move there too."""
    players: Sequence[str] = ()
    """Who moves at each level, in turn from the root. The first one's nodes are square."""
    notes: Mapping[str, str] = {}
    """A few characters under a node, by its letter or number."""
    edges: Mapping[str, str] = {}
    """A few characters on the edge into a node, such as its probability."""
    marked: Sequence[str] = ()
    cut: Sequence[str] = ()
    """Nodes that a search never reaches. The edge into each is dashed."""

    @model_validator(mode="after")
    def check_names(self) -> Self:
        if unknown := sorted({*self.notes, *self.edges, *self.marked, *self.cut} - set(self._nodes().named)):
            raise ValueError(f"{unknown[0]} is not a node of the tree")
        return self

    def description(self) -> str:
        tree = self._nodes()
        lines = [
            f"{self._title(node)} leads to {', '.join(self._title(c, brief=True) for c in node.children)}."
            for node in tree.inner
        ]
        return " ".join(["A tree.", *lines])

    def sketch(self) -> str:
        def outline(node: Node, first: str, rest: str) -> Iterator[str]:
            yield first + self._title(node)
            for child in node.children:
                stems = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
                yield from outline(child, rest + stems[0], rest + stems[1])

        return "\n".join(outline(self._nodes().root, "", ""))

    def drawing(self) -> Drawing:
        tree, left = self._nodes(), self._left
        centres = self._centres(tree, spans := self._spans(tree))
        shapes = [shape for node in tree.inner for shape in self._edges(node, centres)]
        shapes += [shape for name in self.edges for shape in self._edge_label(tree.named[name], centres)]
        shapes += [shape for node, centre in centres.items() for shape in self._node(node, centre)]
        if self.players:
            levels = {node.depth: y for node, (_, y) in centres.items() if self._has_player(node)}
            shapes += [Label((left / 2, y), self._player(d), size=SMALL) for d, y in levels.items()]
        bottom = max(y + _RADIUS + _NOTE * len(self._captions(node)) for node, (_, y) in centres.items())
        return Drawing(left + spans[tree.root] + 0.1, bottom + 0.15, shapes, keeps_size=True)

    def spots(self) -> dict[str, Point]:
        tree = self._nodes()
        return {node.name: centre for node, centre in self._centres(tree, self._spans(tree)).items()}

    @property
    def _left(self) -> float:
        return max((text_width(name, SMALL) + 0.3 for name in self.players), default=0.1)

    def _centres(self, tree: Tree, spans: Mapping[Node, float]) -> dict[Node, Point]:
        level = 2 * _RADIUS + (_LABELLED_EDGE if self.edges else _EDGE) + (_NOTE if self.notes else 0)
        return {node: (x, node.depth * level + 0.45) for node, x in _across(tree.root, self._left, spans)}

    def _nodes(self) -> Tree:
        return Tree(self.tree)

    def _player(self, depth: int) -> str:
        return self.players[depth % len(self.players)]

    def _has_player(self, node: Node) -> bool:
        return bool(self.players and (self.growing or node.children))

    def _title(self, node: Node, brief: bool = False) -> str:
        edge = f" [edge {self.edges[node.name]}]" if node.name in self.edges else ""
        if node.children and brief:
            return node.name + edge
        if node.children:
            title = node.name
        elif self.numbered:
            title = f"leaf {node.name}" + ("" if node.content is None else f" = {node.content}")
        else:
            title = self._face(node)
        if self._has_player(node):
            title += f" ({self._player(node.depth)})"
        states = [word for word, names in (("marked", self.marked), ("cut", self.cut)) if node.name in names]
        return " ".join(
            [title + edge, *filter(None, [self.notes.get(node.name)]), *(f"[{s}]" for s in states)]
        )

    def _face(self, node: Node) -> str:
        if node.children or (self.numbered and node.content is None):
            return node.name
        return "?" if node.content is None else str(node.content)

    def _captions(self, node: Node) -> list[str]:
        has_number = self.numbered and not node.children and node.content is not None
        return list(filter(None, [f"#{node.name}" if has_number else "", self.notes.get(node.name)]))

    def _spans(self, tree: Tree) -> dict[Node, float]:
        """The width of each subtree."""
        spans: dict[Node, float] = {}
        for node in reversed(tree.named.values()):
            captions = (text_width(caption, SMALL) for caption in self._captions(node))
            edge = 2 * (text_width(self.edges.get(node.name, ""), SMALL) + 0.08)
            width = max(2 * _RADIUS, text_width(self._face(node)), edge, *captions)
            spans[node] = max(width + _GAP, sum(spans[child] for child in node.children))
        return spans

    def _edges(self, node: Node, centres: Mapping[Node, Point]) -> Iterator[Shape]:
        x, y = centres[node]
        start = x, y + _RADIUS + _NOTE * len(self._captions(node))
        for child in node.children:
            end = centres[child][0], centres[child][1] - _RADIUS
            is_on_path = node.name in self.marked and child.name in self.marked
            yield Line(
                [start, end], "dashed" if child.name in self.cut else "bold" if is_on_path else "solid"
            )

    def _edge_label(self, node: Node, centres: Mapping[Node, Point]) -> Iterator[Shape]:
        if node.parent:
            (left, top), (x, y), text = centres[node.parent], centres[node], self.edges[node.name]
            top += _RADIUS + _NOTE * len(self._captions(node.parent))
            place = (left + x) / 2, (top + y - _RADIUS) / 2
            yield rectangle(place, text_width(text, SMALL) + 0.08, 0.32, "white")
            yield Label(place, text, "black", SMALL)

    def _node(self, node: Node, centre: Point) -> Iterator[Shape]:
        x, y = centre
        fill: Paint = "marked" if node.name in self.marked else "node" if node.children else "white"
        width = max(2 * _RADIUS, text_width(self._face(node)))
        is_square = (
            self._has_player(node) and self._player(node.depth) == self.players[0]
        ) or width > 2 * _RADIUS
        # Colour is lost in print, so a marked node has a second outline.
        for grown in (0.07, 0) if node.name in self.marked else (0,):
            wide, high = width + 2 * grown, 2 * (_RADIUS + grown)
            yield rectangle(centre, wide, high, fill) if is_square else Circle(centre, high / 2, fill)
        yield Label(centre, self._face(node), "black")
        for row, caption in enumerate(self._captions(node)):
            yield Label((x, y + _RADIUS + _NOTE * (row + 0.6)), caption, size=SMALL)


def _across(node: Node, left: float, spans: Mapping[Node, float]) -> Iterator[tuple[Node, float]]:
    """Each node with its x. Each subtree has a strip to itself, so nothing overlaps."""
    yield node, left + spans[node] / 2
    start = left + (spans[node] - sum(spans[child] for child in node.children)) / 2
    for child in node.children:
        yield from _across(child, start, spans)
        start += spans[child]
