"""What figures are drawn with. One unit is about the width of a stone; y grows downwards."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Point = tuple[float, float]
Paint = Literal["black", "white", "board", "marked", "ink", "none"]


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: Paint


class Circle(NamedTuple):
    centre: Point
    radius: float
    fill: Paint


class Label(NamedTuple):
    centre: Point
    text: str
    fill: Paint = "ink"


class Drawing(NamedTuple):
    width: float
    height: float
    shapes: Sequence[Polygon | Circle | Label]
