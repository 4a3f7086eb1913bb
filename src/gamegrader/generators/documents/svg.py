"""Figures as SVG. Colours are attributes, since a strict Content-Security-Policy forbids inline styles."""

from html import escape

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.shapes import Circle, Label, Paint, Polygon

_PIXELS = 44
_COLOURS: dict[Paint, str] = {
    "black": "#1c1c1e",
    "white": "#ffffff",
    "board": "#e9d8b4",
    "marked": "#9fd3a8",
    "ink": "currentColor",
    "none": "none",
}
_OUTLINE = 'stroke="#6b6257" stroke-linejoin="round"'


def to_svg(figure: Figure) -> str:
    drawing = figure.drawing()
    width, height = _pixels(drawing.width), _pixels(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(figure.description())}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="15" text-anchor="middle">'
        f"{''.join(map(_shape, drawing.shapes))}</svg>"
    )


def _shape(shape: Polygon | Circle | Label) -> str:
    fill = f'fill="{_COLOURS[shape.fill]}"'
    if isinstance(shape, Polygon):
        points = " ".join(f"{_pixels(x)},{_pixels(y)}" for x, y in shape.points)
        return f'<polygon points="{points}" {fill} {_OUTLINE}/>'
    x, y = map(_pixels, shape.centre)
    if isinstance(shape, Circle):
        return f'<circle cx="{x}" cy="{y}" r="{_pixels(shape.radius)}" {fill} {_OUTLINE}/>'
    return f'<text x="{x}" y="{y}" dy="0.35em" {fill}>{escape(shape.text)}</text>'


def _pixels(units: float) -> str:
    return f"{round(units * _PIXELS, 1):g}"
