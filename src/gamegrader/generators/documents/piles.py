"""The picture of piles of stones, for Nim and other heap games."""

from collections.abc import Sequence
from math import ceil

from pydantic import Field, NonNegativeInt

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.shapes import Circle, Drawing, Label, Polygon

_MOST_STONES_DRAWN = 64
_STONES_ACROSS = 5
_STONE = 0.3


class Piles(Figure, kind="piles"):
    """Piles too large to count at a glance are drawn as bars."""

    sizes: Sequence[NonNegativeInt] = Field(min_length=1, max_length=26)

    def description(self) -> str:
        return f"Piles of {', '.join(map(str, self.sizes))} stones."

    def drawing(self) -> Drawing:
        largest, width = max(*self.sizes, 1), _STONES_ACROSS * _STONE
        floor = 0.1 + _STONE * ceil(min(largest, _MOST_STONES_DRAWN) / _STONES_ACROSS)
        shapes: list[Polygon | Circle | Label] = []
        for index, size in enumerate(self.sizes):
            left = 0.3 + index * (width + 0.6)
            across = size if 0 < size < _STONES_ACROSS and largest <= _MOST_STONES_DRAWN else _STONES_ACROSS
            shapes.append(Label((left + across * _STONE / 2, floor + 0.35), str(size)))
            if largest > _MOST_STONES_DRAWN:
                top, right = floor - (floor - 0.1) * size / largest, left + width
                shapes.append(Polygon([(left, top), (right, top), (right, floor), (left, floor)], "board"))
                continue
            for layer, place in (divmod(stone, _STONES_ACROSS) for stone in range(size)):
                centre = left + (place + 0.5) * _STONE, floor - (layer + 0.5) * _STONE
                shapes.append(Circle(centre, _STONE * 0.44, "board"))
        return Drawing(len(self.sizes) * (width + 0.6), floor + 0.7, shapes)

    def sketch(self) -> str:
        scale, digits = max(*self.sizes, _MOST_STONES_DRAWN), len(str(max(self.sizes)))
        return "\n".join(
            f"{n:>{digits}} {'o' * -(-n * _MOST_STONES_DRAWN // scale)}".rstrip() for n in self.sizes
        )
