"""A picture of a graph that may have cycles, with the cost of each edge."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Annotated, Self

from pydantic import Field, model_validator

from gamegrader.generators import ExactNumber, Name
from gamegrader.generators.documents import (
    SMALL,
    Circle,
    Drawing,
    Figure,
    Label,
    Line,
    Point,
    Shape,
    rectangle,
    text_width,
)
from gamegrader.generators.games.graphs.layout import layout, tightest_gap

MOST_NODES, MOST_EDGES = 20, 60
_MARGIN, _APART = 0.15, 0.2

Place = Annotated[int, Field(ge=0, le=MOST_NODES)]


class Network(Figure, kind="network"):
    edges: Sequence[tuple[Name, Name, ExactNumber]] = Field(min_length=1, max_length=MOST_EDGES)
    directed: bool = True
    notes: Mapping[Name, Annotated[str, Field(max_length=20)]] = {}
    """A few characters under a node's name."""
    places: Mapping[Name, tuple[Place, Place]] = {}
    """Each node's column and row. If one is missing or in the way, all are laid out anew."""
    bold: Sequence[tuple[Name, Name]] = ()

    @model_validator(mode="after")
    def check_graph(self) -> Self:
        if len(self._names) > MOST_NODES or any(tail == head for tail, head, _ in self.edges):
            raise ValueError(f"a network has up to {MOST_NODES} nodes, and no edge from a node to itself")
        return self

    def description(self) -> str:
        return f"A{' directed' if self.directed else 'n undirected'} graph. {'. '.join(self._lines())}."

    def sketch(self) -> str:
        return "\n".join(self._lines())

    def spots(self) -> dict[str, Point]:
        return {name: _point(centre) for name, centre in self._centres().items()}

    def drawing(self) -> Drawing:
        centres, radius = self._centres(), self._radius
        lines = list(self._segments(centres))
        shapes: list[Shape] = [
            Line(
                [_point(start), _point(end)], "thick" if self._is_bold(*edge[:2]) else "solid", self.directed
            )
            for edge, (start, end) in zip(self.edges, lines, strict=True)
        ]
        for (_, _, cost), place in zip(self.edges, _clear_places(lines), strict=True):
            shapes.append(rectangle(_point(place), text_width(str(cost), SMALL) + 0.14, 0.34, "white"))
            shapes.append(Label(_point(place), str(cost), "black", SMALL))
        for name, centre in centres.items():
            note = self.notes.get(name)
            shapes.append(Circle(_point(centre), radius, "node"))
            shapes.append(Label(_point(centre - 0.15j * bool(note)), name, "black"))
            shapes += [Label(_point(centre + 0.19j), note, "black", 0.7)] if note else []
        right, bottom = (
            max(lengths) + radius + _MARGIN for lengths in zip(*self.spots().values(), strict=True)
        )
        return Drawing(right, bottom, shapes, keeps_size=True)

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(edge[:2] for edge in self.edges)))

    @property
    def _radius(self) -> float:
        widths = [*map(text_width, self._names), *(text_width(note, 0.7) for note in self.notes.values())]
        return max(0.48 if self.notes else 0.36, max(widths) / 2 + 0.1)

    def _is_bold(self, tail: str, head: str) -> bool:
        return (tail, head) in self.bold or (not self.directed and (head, tail) in self.bold)

    def _lines(self) -> Iterator[str]:
        for name in sorted(self._names):
            ways = [edge[1:] for edge in self.edges if edge[0] == name]
            ways += [(tail, cost) for tail, head, cost in self.edges if head == name and not self.directed]
            heads = (f"{to} ({cost}){' [bold]' * self._is_bold(name, to)}" for to, cost in sorted(ways))
            note = f" ({self.notes[name]})" if name in self.notes else ""
            yield f"{name}{note} leads to {', '.join(heads) or 'nothing'}"

    def _centres(self) -> dict[str, complex]:
        names, pitch = self._names, 2 * self._radius + 1.2
        edges = tuple(edge[:2] for edge in self.edges)
        given = {name: complex(*self.places[name]) for name in names if name in self.places}
        is_usable = len(given) == len(names) and tightest_gap(given, edges) >= 1
        centres = {name: pitch * place for name, place in (given if is_usable else layout(edges)).items()}
        corner = complex(*map(min, zip(*map(_point, centres.values()), strict=True)))
        return {
            name: centre - corner + (self._radius + _MARGIN) * (1 + 1j) for name, centre in centres.items()
        }

    def _segments(self, centres: Mapping[str, complex]) -> Iterator[tuple[complex, complex]]:
        pairs = {edge[:2] for edge in self.edges}
        for tail, head, _ in self.edges:
            along = (centres[head] - centres[tail]) / (abs(centres[head] - centres[tail]) or 1)
            aside = _APART * along * 1j if (head, tail) in pairs else 0
            yield centres[tail] + self._radius * along + aside, centres[head] - self._radius * along + aside


def _point(place: complex) -> Point:
    return place.real, place.imag


def _clear_places(lines: Sequence[tuple[complex, complex]]) -> list[complex]:
    """For each line's label, a place on it that keeps away from the other lines and labels."""
    places: list[complex] = []
    for line in lines:
        others = [a + (b - a) * step / 16 for a, b in lines if (a, b) != line for step in range(17)] + places
        tried = [line[0] + (line[1] - line[0]) * share for share in (0.45, 0.33, 0.6, 0.22, 0.72)]
        places.append(max(tried, key=lambda place: min([0.4, *(abs(place - other) for other in others)])))
    return places
