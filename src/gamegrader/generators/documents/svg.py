"""Figures as SVG. Colours are attributes, since a strict Content-Security-Policy forbids inline styles."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from math import atan2, cos, sin

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.shapes import Circle, Drawing, Line, Paint, Point, Polygon, Shape

_PIXELS = 44
_FONT = 15
_ARROWHEAD = 0.2
_COLOURS: dict[Paint, str] = {
    "black": "#1c1c1e",
    "white": "#ffffff",
    "board": "#e9d8b4",
    "marked": "#9fd3a8",
    "ink": "currentColor",
    "none": "none",
}
_STROKE = "#6b6257"
_OUTLINE = f'stroke="{_STROKE}" stroke-linejoin="round"'
_LINE_STYLES = {"solid": "", "dashed": ' stroke-dasharray="4 4"', "bold": ' stroke-width="3"'}
_IN_PRINT = {
    _COLOURS["black"]: "#000000",
    _COLOURS["board"]: "#f0f0f0",
    _COLOURS["marked"]: "#b0b0b0",
    _COLOURS["ink"]: "#000000",
    _STROKE: "#000000",
}


def to_svg(figure: Figure) -> str:
    return _svg(figure.drawing(), figure.description(), "sans-serif")


def to_print_svg(drawing: Drawing) -> str:
    """In black and greys, for paper. Quotes in a label are escaped, so only attributes can match."""
    svg = _svg(drawing, "", "Libertinus Serif")
    for colour, grey in _IN_PRINT.items():
        svg = svg.replace(f'="{colour}"', f'="{grey}"')
    return svg


def _svg(drawing: Drawing, description: str, font: str) -> str:
    width, height = _pixels(drawing.width), _pixels(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(description)}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{font}" font-size="{_FONT}" text-anchor="middle">'
        f"{''.join(map(_shape, drawing.shapes))}</svg>"
    )


def _shape(shape: Shape) -> str:
    if isinstance(shape, Line):
        line = (
            f'<polyline points="{_points(shape.points)}" fill="none" {_OUTLINE}{_LINE_STYLES[shape.style]}/>'
        )
        return line + _arrowhead(*shape.points[-2:]) if shape.arrow else line
    fill = f'fill="{_COLOURS[shape.fill]}"'
    if isinstance(shape, Polygon):
        return f'<polygon points="{_points(shape.points)}" {fill} {_OUTLINE}/>'
    x, y = map(_pixels, shape.centre)
    if isinstance(shape, Circle):
        return f'<circle cx="{x}" cy="{y}" r="{_pixels(shape.radius)}" {fill} {_OUTLINE}/>'
    size = "" if shape.size == 1 else f' font-size="{_FONT * shape.size:g}"'
    return f'<text x="{x}" y="{y}" dy="0.35em" {fill}{size}>{escape(shape.text)}</text>'


def _arrowhead(tail: Point, tip: Point) -> str:
    back = atan2(tail[1] - tip[1], tail[0] - tip[0])
    barbs = [(tip[0] + _ARROWHEAD * cos(a), tip[1] + _ARROWHEAD * sin(a)) for a in (back - 0.35, back + 0.35)]
    return f'<polygon points="{_points([tip, *barbs])}" fill="{_STROKE}"/>'


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{_pixels(x)},{_pixels(y)}" for x, y in points)


@lru_cache(maxsize=10_000)
def _pixels(units: float) -> str:
    return f"{round(units * _PIXELS, 1):zg}"
