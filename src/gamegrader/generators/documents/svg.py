"""Figures as SVG. Colours are attributes, since a strict Content-Security-Policy forbids inline styles."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from math import atan2, cos, dist, sin
from typing import TypeGuard

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.shapes import Circle, Drawing, Label, Line, Paint, Point, Polygon, Shape

_PIXELS = 44
_FONT = 15
_ARROWHEAD = 0.2
_CORNER = 0.1
# In units. Anything narrower fits on a phone.
_NARROW = 8
_COLOURS: dict[Paint, str] = {
    "black": "#1c1c1e",
    "white": "#ffffff",
    "board": "#e6c083",
    "frame": "#6b4a2b",
    "node": "#d9e3f8",
    "marked": "#8fd3a0",
    "gold": "#e3a81b",
    "blue": "#2f5cc4",
    "red": "#c9402f",
    "ink": "currentColor",
    "none": "none",
}
_STROKE = "#857b6e"
_OUTLINE = f'stroke="{_STROKE}" stroke-linejoin="round"'
_LINE_STYLES = {
    "solid": "",
    "dashed": ' stroke-dasharray="4 4"',
    "bold": ' stroke-width="3"',
    "thick": ' stroke-width="5" stroke-linecap="round"',
}
_GREYS: dict[Paint, str] = {
    "black": "#000000",
    "board": "#f0f0f0",
    "frame": "#c8c8c8",
    "node": "#f0f0f0",
    "marked": "#b0b0b0",
    "gold": "#505050",
    "blue": "#505050",
    "red": "#505050",
    "ink": "#000000",
}
_IN_PRINT = {_COLOURS[paint]: grey for paint, grey in _GREYS.items()} | {_STROKE: "#000000"}
# These lie over a plain fill. A page's figures share the ids, and a browser may ignore those of a hidden one.
_FINISHES = (
    '<defs><radialGradient id="gloss" cx=".36" cy=".3" r=".75">'
    '<stop stop-color="#fff" stop-opacity=".42"/><stop offset=".5" stop-color="#fff" stop-opacity="0"/>'
    '<stop offset=".5" stop-opacity="0"/><stop offset="1" stop-opacity=".26"/></radialGradient>'
    '<linearGradient id="grain" gradientUnits="userSpaceOnUse" x2="67" y2="2" spreadMethod="reflect">'
    + "".join(
        f'<stop offset="{offset}%" stop-color="#8a4b12" stop-opacity=".{depth:02}"/>'
        for offset, depth in (
            (0, 2),
            (14, 9),
            (19, 3),
            (41, 6),
            (46, 12),
            (52, 4),
            (78, 8),
            (84, 2),
            (100, 7),
        )
    )
    + "</linearGradient></defs>"
)


def to_svg(figure: Figure) -> str:
    drawing = figure.drawing()
    about = f'aria-label="{escape(figure.description())}" data-kind="{escape(getattr(figure, "kind", ""))}"'
    if drawing.keeps_size and drawing.width > _NARROW:
        # What scrolls must be within reach of the keyboard.
        about += ' class="keeps-size" tabindex="0"'
    shapes = "".join(_raised(shape) if _is_raised(shape) else _flat(shape) for shape in drawing.shapes)
    finishes = _FINISHES if any(map(_is_raised, drawing.shapes)) else ""
    return _svg(drawing, about, "sans-serif", finishes + shapes)


def to_print_svg(drawing: Drawing) -> str:
    """In black and greys, for paper. Quotes in a label are escaped, so only attributes can match."""
    svg = _svg(drawing, 'aria-label=""', "Libertinus Serif", "".join(map(_flat, drawing.shapes)))
    for colour, grey in _IN_PRINT.items():
        svg = svg.replace(f'="{colour}"', f'="{grey}"')
    return svg


def _svg(drawing: Drawing, about: str, font: str, shapes: str) -> str:
    width, height = _pixels(drawing.width), _pixels(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {about} '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{font}" font-size="{_FONT}" text-anchor="middle">{shapes}</svg>'
    )


def _flat(shape: Shape) -> str:
    if isinstance(shape, Line):
        stroke = _OUTLINE.replace(_STROKE, _COLOURS[shape.paint]) if shape.paint else _OUTLINE
        line = f'<polyline points="{_points(shape.points)}" fill="none" {stroke}{_LINE_STYLES[shape.style]}/>'
        return line + _arrowhead(*shape.points[-2:]) if shape.arrow else line
    fill = f'fill="{_COLOURS[shape.fill]}"'
    if isinstance(shape, Polygon):
        return f'<polygon points="{_points(shape.points)}" {fill} {_OUTLINE}/>'
    x, y = map(_pixels, shape.centre)
    if isinstance(shape, Circle):
        return f'<circle cx="{x}" cy="{y}" r="{_pixels(shape.radius)}" {fill} {_OUTLINE}/>'
    size = "" if shape.size == 1 else f' font-size="{_FONT * shape.size:g}"'
    return f'<text x="{x}" y="{y}" dy="0.35em" {fill}{size}>{escape(shape.text)}</text>'


def _is_raised(shape: Shape) -> TypeGuard[Circle | Polygon]:
    return not isinstance(shape, Line | Label) and shape.raised


def _raised(shape: Circle | Polygon) -> str:
    solid = f'class="raised" fill="{_COLOURS[shape.fill]}" stroke="#0005" stroke-width=".6"'
    if isinstance(shape, Polygon):
        path = _rounded(shape.points)
        return f'<path d="{path}" {solid}/><path d="{path}" fill="url(#grain) none"/>'
    centre, radius = 'cx="{}" cy="{}"'.format(*map(_pixels, shape.centre)), _pixels(shape.radius)
    gloss = f'<ellipse {centre} rx="{radius}" ry="{radius}" fill="url(#gloss) none"/>'
    return f'<circle {centre} r="{radius}" {solid}/>{gloss}'


def _rounded(points: Sequence[Point]) -> str:
    def near(corner: Point, other: Point) -> Point:
        share = _CORNER / max(dist(corner, other), 2 * _CORNER)
        return corner[0] + share * (other[0] - corner[0]), corner[1] + share * (other[1] - corner[1])

    corners = zip([points[-1], *points], points, [*points[1:], points[0]], strict=False)
    curves = (f"{_points([near(at, last)])}Q{_points([at, near(at, to)])}" for last, at, to in corners)
    return f"M{'L'.join(curves)}Z"


def _arrowhead(tail: Point, tip: Point) -> str:
    back = atan2(tail[1] - tip[1], tail[0] - tip[0])
    barbs = [(tip[0] + _ARROWHEAD * cos(a), tip[1] + _ARROWHEAD * sin(a)) for a in (back - 0.35, back + 0.35)]
    return f'<polygon points="{_points([tip, *barbs])}" fill="{_STROKE}"/>'


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{_pixels(x)},{_pixels(y)}" for x, y in points)


@lru_cache(maxsize=10_000)
def _pixels(units: float) -> str:
    return f"{round(units * _PIXELS, 1):zg}"
