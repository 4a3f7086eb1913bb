"""Small bar charts side by side, as a figure that every renderer can draw."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from gamegrader.generators.documents import Drawing, Figure, Label, Line, Polygon
from gamegrader.generators.documents.shapes import SMALL, Shape

_WIDTH, _HEIGHT, _PLOT, _MARGIN = 7.6, 4.6, 2.2, 0.4
_PANELS_PER_ROW = 3
_LONGEST_TITLE = 38


class Bar(NamedTuple):
    label: str
    value: int
    stands_out: bool = False


class Panel(NamedTuple):
    title: str
    axis: str
    bars: Sequence[Bar]
    unit: str = ""
    """With `%`, the scale runs to 100."""


class Charts(Figure, kind="charts"):
    panels: Sequence[Panel]

    def description(self) -> str:
        return " ".join(f"{line}." for line in self.sketch().splitlines()) or "There is nothing to chart."

    def apart(self) -> list["Charts"]:
        """A figure for each panel, so that a page can arrange them for its width."""
        return [Charts(panels=[panel]) for panel in self.panels]

    def sketch(self) -> str:
        return "\n".join(
            f"{title}. {axis}. {', '.join(f'{label}: {value}{unit}' for label, value, _ in bars)}"
            for title, axis, bars, unit in self.panels
        )

    def drawing(self) -> Drawing:
        if not self.panels:
            return Drawing(_WIDTH, 1, [Label((_WIDTH / 2, 0.5), self.description())])
        shapes: list[Shape] = []
        for index, panel in enumerate(self.panels):
            row, column = divmod(index, _PANELS_PER_ROW)
            shapes += _panel(panel, column * _WIDTH, row * _HEIGHT)
        return Drawing(min(len(self.panels), _PANELS_PER_ROW) * _WIDTH, (row + 1) * _HEIGHT, shapes)


def _panel(panel: Panel, left: float, top: float) -> Iterator[Shape]:
    floor, middle = top + 1.45 + _PLOT, left + _WIDTH / 2
    step = (_WIDTH - 2 * _MARGIN) / max(len(panel.bars), 1)
    tallest = 100 if panel.unit == "%" else max(1, 1, *(bar.value for bar in panel.bars))
    half = min(0.4 * step, 0.6)
    for number, line in enumerate(wrap(panel.title, _LONGEST_TITLE, max_lines=2, placeholder="…")):
        yield Label((middle, top + 0.3 + 0.45 * number), line)
    for index, (label, value, stands_out) in enumerate(panel.bars):
        x, y = left + _MARGIN + (index + 0.5) * step, floor - _PLOT * value / tallest
        if value:
            corners = [(x - half, y), (x + half, y), (x + half, floor), (x - half, floor)]
            yield Polygon(corners, "ink" if stands_out else "marked")
        size = min(SMALL, step / (0.21 * max(len(bar.label) for bar in panel.bars) + 0.1))
        yield Label((x, y - 0.18), f"{value}{panel.unit}", size=size)
        yield Label((x, floor + 0.22), label, size=size)
    yield Line([(left + _MARGIN, floor), (left + _WIDTH - _MARGIN, floor)])
    yield Label((middle, floor + 0.58), panel.axis, size=SMALL)
