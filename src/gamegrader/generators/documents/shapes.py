"""What figures are drawn with. One unit is about the width of a stone; y grows downwards."""

from collections.abc import Sequence
from math import cos, pi, sin, sqrt
from typing import Literal, NamedTuple

Point = tuple[float, float]
Colour = Literal["black", "white"]
Paint = Literal["black", "white", "board", "frame", "node", "marked", "gold", "blue", "red", "ink", "none"]

SMALL = 0.8
"""The size of a caption."""

_HEXAGON = [(sin(k * pi / 3) / sqrt(3), cos(k * pi / 3) / sqrt(3)) for k in range(6)]


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: Paint
    raised: bool = False
    """Whether a screen shows it as a piece of wood, with a grain and round corners."""


class Circle(NamedTuple):
    centre: Point
    radius: float
    fill: Paint
    raised: bool = False
    """Whether a screen shows it as a polished stone."""


class Line(NamedTuple):
    points: Sequence[Point]
    style: Literal["solid", "dashed", "bold", "thick"] = "solid"
    arrow: bool = False
    """Whether its last point has an arrowhead."""
    paint: Paint | None = None
    """By default a grey that shows on a light page and on a dark one."""


class Label(NamedTuple):
    centre: Point
    text: str
    fill: Paint = "ink"
    size: float = 1


Shape = Polygon | Circle | Line | Label


class Drawing(NamedTuple):
    width: float
    height: float
    shapes: Sequence[Shape]
    keeps_size: bool = False
    """Whether a narrow screen scrolls it sideways, since it could not be read if it were shrunk."""


def rectangle(centre: Point, width: float, height: float, fill: Paint, raised: bool = False) -> Polygon:
    corners = (-1, -1), (1, -1), (1, 1), (-1, 1)
    points = [(centre[0] + dx * width / 2, centre[1] + dy * height / 2) for dx, dy in corners]
    return Polygon(points, fill, raised)


def hexagon(centre: Point, fill: Paint) -> Polygon:
    """A cell one unit wide, with a corner at the top."""
    x, y = centre
    return Polygon([(x + dx, y + dy) for dx, dy in _HEXAGON], fill)


def text_width(text: str, size: float = 1) -> float:
    """Enough for digits and letters in any usual sans-serif font."""
    return 0.21 * size * len(text)
