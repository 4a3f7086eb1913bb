"""Placing the bubbles of a shaded answer. All lengths are millimetres from the answer's top left corner."""

from collections.abc import Sequence
from math import dist
from typing import Any, NamedTuple

from gamegrader.generators.documents.shapes import Point
from gamegrader.generators.documents.svg import to_print_svg
from gamegrader.generators.notation import Notation, Shading, Unreadable
from gamegrader.generators.notation.shading import DIGITS, Picks

WIDTH, RADIUS = 170, 2
"""Papers that have been printed are read by these."""
PITCH, MARGIN, LETTER = 5.8, 6, 1.9
"""From one bubble to the next, from the frame to the first, and the width of a letter."""
CELL, TALLEST_BOARD = 9, 90

_HOW = {
    "one": "Shade one.",
    "several": "Shade all that apply.",
    "each": "Shade one for each.",
    "number": "Shade one digit in each row that you need, from the top.",
}


class Label(NamedTuple):
    x: float
    y: float
    text: str
    align: str = "center"


class Grid:
    """The bubbles of one answer, by group and option, with the words and the board around them."""

    def __init__(self, shading: Shading) -> None:
        self.shading, self.labels = shading, [Label(2, 3, _HOW[shading.kind], "left")]
        self.bubbles: list[dict[str, Point]] = [{} for _ in shading.groups]
        self.picture: dict[str, Any] | None = None
        self.box: tuple[float, float, float, float] | None = None
        """Where to write an answer that does not fit."""
        self.height = {"each": self._table, "number": self._digits}.get(shading.kind, self._options)()

    def to_print(self, shaded: Picks | None) -> dict[str, Any]:
        picks = shaded or [()] * len(self.bubbles)
        bubbles = [
            (*point, option in chosen)
            for group, chosen in zip(self.bubbles, picks, strict=True)
            for option, point in group.items()
        ]
        return {"bubbles": bubbles, "labels": self.labels, "picture": self.picture, "box": self.box}

    def to_read(self) -> dict[str, Any]:
        """What is stored with the paper."""
        points = [
            [group[option] for option in options]
            for group, options in zip(self.bubbles, self.shading.groups, strict=True)
        ]
        return {"shading": self.shading._replace(board=None)._asdict(), "bubbles": points}

    def _options(self) -> float:
        left, bottom = self._board() if self.shading.board else (0, 0)
        others = [option for option in self.shading.groups[0] if option not in self.bubbles[0]]
        # Short names go above their bubbles, so that a long row of them fits.
        is_compact = len(others) > 8
        x, y = left + MARGIN, 13.0 if is_compact else 9.5
        for option in others:
            words = LETTER * len(option)
            room = max(PITCH + 1, words + 2) if is_compact else words + 13
            if x + room > WIDTH:
                x, y = left + MARGIN, y + (11 if is_compact else 7)
            centre = x + (room - PITCH - 1) / 2 if is_compact else x
            self.bubbles[0][option] = centre, y
            self.labels.append(
                Label(centre, y - 4.6, option) if is_compact else Label(x + 4, y, option, "left")
            )
            x += room
        return max(bottom, y + 5)

    def _board(self) -> Point:
        """Returns its far corner. It is as small as the bubbles allow."""
        assert self.shading.board
        drawing, spots = self.shading.board.drawing(), self.shading.board.spots()
        scale = min(CELL, TALLEST_BOARD / drawing.height, (WIDTH - 35) / drawing.width)
        gaps = (dist(one, other) for one in spots.values() for other in spots.values() if one != other)
        if scale * min(gaps, default=1) < PITCH:
            return 0, 0
        left, top, width, height = 4, 6, scale * drawing.width, scale * drawing.height
        self.picture = {"svg": to_print_svg(drawing), "x": left, "y": top, "width": width}
        offered = (name for name in self.shading.groups[0] if name in spots)
        self.bubbles[0] = {
            name: (left + scale * spots[name][0], top + scale * spots[name][1]) for name in offered
        }
        return left + width, top + height + 2

    def _table(self) -> float:
        """A column for each group, in as many bands as it takes."""
        options, names = self.shading.groups[0], self.shading.labels
        left, pitch = 4 + LETTER * max(map(len, options)), max(PITCH + 1, LETTER * max(map(len, names)) + 2)
        a_band, band_height = max(int((WIDTH - left - 3) // pitch), 1), PITCH * len(options) + 6
        for place, name in enumerate(names):
            band, column = divmod(place, a_band)
            x, top = left + (column + 0.5) * pitch + 1, 8.4 + band * band_height
            self.labels.append(Label(x, top, name))
            for row, option in enumerate(options):
                self.bubbles[place][option] = x, (y := top + 4.6 + row * PITCH)
                self.labels += [Label(left, y, option, "right")] * (not column)
        return y + 5

    def _digits(self) -> float:
        rows = (len(self.bubbles) - 1) // (blocks := 1 + self.shading.is_fraction)
        self.bubbles[0]["-"] = (MARGIN, top := 13.0)
        self.labels.append(Label(MARGIN, top - 4.6, "minus"))
        left = MARGIN + 9.0
        for block in range(blocks):
            options = self.shading.groups[1 + block * rows]
            for column, option in enumerate(options):
                self.labels.append(
                    Label(x := left + column * PITCH, top - 4.6, option if option in DIGITS else "point")
                )
                for row in range(rows):
                    self.bubbles[1 + block * rows + row][option] = x, top + row * PITCH
            left = x + 6
            if block < blocks - 1:
                self.labels += (
                    Label(left + 1, top + 2 * PITCH, "over"),
                    Label(left + 5, 3, "Only for a fraction:", "left"),
                )
                left += 8
        bottom = top + (rows - 1) * PITCH + 5
        self.box = left, 6, min(WIDTH - left - 2, 60), bottom - 8
        self.labels.append(Label(left + 1, 8.4, "If it does not fit:", "left"))
        return bottom


def picks_for(notation: Notation[Any], shading: Shading, text: str) -> Picks | None:
    """What to shade to give a typed answer, or None if it cannot be shaded."""
    wanted = notation.read(text)
    if shading.kind == "number":
        values: Sequence[str] = [text]
    elif shading.kind == "each":
        entries = wanted.values() if isinstance(wanted, dict) else wanted
        values = list(map(str, entries))
    else:
        read = {option: notation.read(option) for option in shading.groups[0]}
        is_set = shading.kind == "several"
        values = [
            o for o, value in read.items() if (value and value <= wanted if is_set else value == wanted)
        ]
    try:
        picks = shading.picks(values)
        return picks if picks and notation.same(notation.read(shading.text(picks)), wanted) else None
    except Unreadable:
        return None
