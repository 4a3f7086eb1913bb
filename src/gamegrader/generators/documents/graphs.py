"""A picture of a directed acyclic graph."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import Annotated, Self

from pydantic import Field, model_validator

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.graph_layout import Stop, across, route
from gamegrader.generators.documents.shapes import SMALL, Drawing, Label, Line, Shape, rectangle, text_width

MOST_NODES = 64
MOST_EDGES = 256

_SIDE = 0.62
_NOTE = 0.32
_OUTLINE = 0.07
_GAP = 0.5
_BETWEEN_ROWS = 0.8
_MARGIN = 0.15

Name = Annotated[str, Field(min_length=1, max_length=30)]


class Graph(Figure, kind="graph"):
    """Drawn in rows from the sources down, so that every arrow points down the page."""

    edges: Sequence[tuple[Name, Name]] = Field((), max_length=MOST_EDGES)
    nodes: Sequence[Name] = Field((), max_length=MOST_NODES)
    """Nodes that no edge names, or the order in which to describe them all."""
    layers: Sequence[Sequence[Name]] = Field((), max_length=MOST_NODES)
    """The nodes of each row. By default a node is one row below its lowest parent."""
    marked: Sequence[Name] = Field((), max_length=MOST_NODES)
    bold: Sequence[tuple[Name, Name]] = Field((), max_length=MOST_EDGES)
    """Edges to pick out, such as a path."""
    notes: Mapping[Name, Annotated[str, Field(max_length=30)]] = {}
    """A few characters under a node's name."""

    @model_validator(mode="after")
    def check_graph(self) -> Self:
        names = self._names()
        if not 1 <= len(names) <= MOST_NODES:
            raise ValueError(f"a graph is drawn with 1 to {MOST_NODES} nodes")
        if unknown := sorted({*self.marked, *self.notes} - set(names)):
            raise ValueError(f"{unknown[0]} is not a node of the graph")
        if strays := sorted(set(self.bold) - set(self.edges)):
            raise ValueError(f"{'->'.join(strays[0])} is not an edge of the graph")
        if self.layers and sorted(name for layer in self.layers for name in layer) != sorted(names):
            raise ValueError("the layers must hold each node once")
        try:
            rows = self._rows()
        except CycleError as error:
            raise ValueError(f"the graph has a cycle, {'->'.join(error.args[1])}") from None
        if upward := [edge for edge in self.edges if rows[edge[0]] >= rows[edge[1]]]:
            raise ValueError(f"{'->'.join(upward[0])} does not lead to a lower layer")
        return self

    def description(self) -> str:
        lines = [f"{self._title(name)} leads to {self._heads(name) or 'nothing'}." for name in self._names()]
        return " ".join(["A directed graph.", *lines])

    def sketch(self) -> str:
        width = max(len(self._title(name)) for name in self._names())
        lines = (f"{self._title(name):{width}} -> {self._heads(name)}" for name in self._names())
        return "\n".join(line.removesuffix("-> ").rstrip() for line in lines)

    def drawing(self) -> Drawing:
        rows, edges = self._rows(), list(dict.fromkeys(self.edges))
        places = across(rows, edges, {name: self._width(name) + _GAP for name in rows})
        routes = [route(edge, rows) for edge in edges]
        shapes: list[Shape] = []
        for edge, stops in zip(edges, routes, strict=True):
            top, bottom = (rows[name] for name in edge)
            start = self._port(edge[0], stops[1], [r[1] for r in routes if r[0] == edge[0]], places)
            end = self._port(edge[1], stops[-2], [r[-2] for r in routes if r[-1] == edge[1]], places)
            lanes = [
                (places[stop], self._level(row) + side * (self._height / 2 + _OUTLINE))
                for row, stop in enumerate(stops[1:-1], top + 1)
                for side in (-1, 1)
            ]
            points = [
                (start, self._level(top) + self._reach(edge[0])),
                *lanes,
                (end, self._level(bottom) - self._reach(edge[1])),
            ]
            shapes.append(Line(points, "bold" if edge in self.bold else "solid", arrow=True))
        shapes += [shape for n, row in rows.items() for shape in self._node(n, places[n], self._level(row))]
        right = max(x + (self._width(s) if isinstance(s, str) else 0) / 2 for s, x in places.items())
        height = self._level(max(rows.values())) + self._height / 2 + _MARGIN
        return Drawing(right + _GAP / 2, height, shapes, keeps_size=True)

    def _names(self) -> list[str]:
        return list(dict.fromkeys(chain(self.nodes, *self.layers, *self.edges)))

    def _rows(self) -> dict[str, int]:
        parents = {name: [tail for tail, head in self.edges if head == name] for name in self._names()}
        depths: dict[str, int] = {}
        for name in TopologicalSorter(parents).static_order():
            depths[name] = max((depths[parent] + 1 for parent in parents[name]), default=0)
        fixed = {name: row for row, layer in enumerate(filter(None, self.layers)) for name in layer}
        return fixed or {name: depths[name] for name in parents}

    def _title(self, name: str) -> str:
        return " ".join(filter(None, [name, self.notes.get(name), "[marked]" if name in self.marked else ""]))

    def _heads(self, name: str) -> str:
        edges = dict.fromkeys(edge for edge in self.edges if edge[0] == name)
        return ", ".join(f"{edge[1]} [bold]" if edge in self.bold else edge[1] for edge in edges)

    @property
    def _height(self) -> float:
        return _SIDE + _NOTE if self.notes else _SIDE

    def _width(self, name: str) -> float:
        return max(_SIDE, text_width(name) + 0.15, text_width(self.notes.get(name, ""), SMALL) + 0.15)

    def _level(self, row: int) -> float:
        return _MARGIN + self._height / 2 + row * (self._height + _BETWEEN_ROWS)

    def _reach(self, name: str) -> float:
        return self._height / 2 + (_OUTLINE if name in self.marked else 0)

    def _port(self, name: str, stop: Stop, stops: list[Stop], places: Mapping[Stop, float]) -> float:
        """The edges on one side of a node share out its width, so that their arrowheads stay apart."""
        rank = sorted(stops, key=places.__getitem__).index(stop)
        return places[name] + self._width(name) * ((rank + 0.5) / len(stops) - 0.5)

    def _node(self, name: str, x: float, y: float) -> Iterator[Shape]:
        is_marked, note = name in self.marked, self.notes.get(name)
        # Colour is lost in print, so a marked node has a second outline.
        for grown in (2 * _OUTLINE, 0) if is_marked else (0,):
            size = self._width(name) + grown, self._height + grown
            yield rectangle((x, y), *size, "marked" if is_marked else "node")
        yield Label((x, y - 0.55 * _NOTE if note else y), name, "black")
        if note:
            yield Label((x, y + 0.65 * _NOTE), note, "black", SMALL)
