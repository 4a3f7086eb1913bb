"""A picture of a row of pins with gaps, as in Kayles."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self

from pydantic import Field

from gamegrader.generators.documents import (
    Drawing,
    Figure,
    Label,
    Line,
    Point,
    Polygon,
    Shape,
    rectangle,
)
from gamegrader.solvers.impartial import Move

LARGEST_GROUP = 40

_PITCH = 0.56
_PLACES_ACROSS = 26
_MARGIN = 0.2
_FLOOR = 1.25
_SHELF = 0.14
_LINE_HEIGHT = 2.05
# Half of a pin's outline, from its foot to its head: how far out, and how far up.
_PROFILE = (
    (0.10, 0), (0.17, 0.16), (0.20, 0.33), (0.17, 0.50), (0.09, 0.68), (0.07, 0.78),
    (0.09, 0.87), (0.115, 0.97), (0.10, 1.06), (0.045, 1.11),
)  # fmt: skip


class Pins(Figure, kind="pins"):
    """A long row goes on to another line at a gap."""

    groups: Sequence[Annotated[int, Field(ge=1, le=LARGEST_GROUP)]] = Field(min_length=1, max_length=12)
    down: Sequence[int] = Field((), max_length=LARGEST_GROUP)
    """The pins that a move knocks down, counted from 1 along the whole row."""

    @classmethod
    def of(cls, heaps: Sequence[int], move: Move | None = None) -> Self:
        """The heaps as groups. A move is made in the first group of its size, with more pins to its left."""
        groups = [heap for heap in heaps if heap]
        if not move:
            return cls(groups=groups)
        first = 1 + sum(groups[: groups.index(move.heap)]) + sum(move.left[:1])
        return cls(groups=groups, down=[*range(first, first + move.heap - sum(move.left))])

    def description(self) -> str:
        sizes = ", ".join(map(str, self.groups))
        row = f"pins in groups of {sizes}, with a gap between groups" if self.groups[1:] else f"{sizes} pins"
        down = (
            f" Knocked down, counting from the left: {', '.join(map(str, self.down))}." if self.down else ""
        )
        return f"A row of {row}.{down}"

    def sketch(self) -> str:
        groups = ["".join("x" if pin in self.down else "I" for pin in pins) for pins in self._numbered()]
        return " . ".join(groups) + "\n" + "   ".join(f"{size:^{size}}" for size in self.groups).rstrip()

    def spots(self) -> dict[str, Point]:
        return {f"pin {pin}": (x, y - 0.35) for feet in self._feet() for pin, (x, y) in feet.items()}

    def drawing(self) -> Drawing:
        shapes: list[Shape] = []
        groups, right = self._feet(), 0.0
        for feet in groups:
            (first, floor), (last, _) = min(feet.values()), max(feet.values())
            middle, width = (first + last) / 2, len(feet) * _PITCH
            shapes.append(rectangle((middle, floor + _SHELF / 2), width, _SHELF, "board"))
            shapes.append(Label((middle, floor + _SHELF + 0.3), str(len(feet))))
            for pin, foot in feet.items():
                shapes += _pin(foot, pin in self.down)
            right = max(right, middle + width / 2)
        return Drawing(right + _MARGIN, floor + _LINE_HEIGHT - _FLOOR, shapes, keeps_size=right > 12)

    def _numbered(self) -> Iterator[range]:
        for index, size in enumerate(self.groups):
            first = 1 + sum(self.groups[:index])
            yield range(first, first + size)

    def _feet(self) -> list[dict[int, Point]]:
        """For each group, where each of its pins stands."""
        groups, line, place = [], 0, 0
        for pins in self._numbered():
            if place and place + len(pins) > _PLACES_ACROSS:
                line, place = line + 1, 0
            floor = _FLOOR + line * _LINE_HEIGHT
            groups.append({pin: (_MARGIN + (at + 0.5) * _PITCH, floor) for at, pin in enumerate(pins, place)})
            place += len(pins) + 1
        return groups


def _pin(foot: Point, is_down: bool) -> list[Shape]:
    x, y = foot
    outline = [(x + out, y - up) for out, up in _PROFILE] + [(x - out, y - up) for out, up in _PROFILE[::-1]]
    if is_down:
        cross = (
            Line([(x - out, y - 0.53), (x + out, y - 0.17)], "bold", paint="red") for out in (-0.18, 0.18)
        )
        return [Line([*outline, outline[0]], "dashed"), *cross]
    return [Polygon(outline, "white"), rectangle((x, y - 0.76), 0.15, 0.08, "red")]
