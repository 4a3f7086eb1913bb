"""The picture of piles of stones, for Nim and other heap games."""

from collections.abc import Sequence
from math import ceil

from pydantic import Field, NonNegativeInt

from gamegrader.generators.documents.blocks import Figure
from gamegrader.generators.documents.shapes import Circle, Drawing, Label, Shape, rectangle

_MOST_STONES_DRAWN = 64
_STONES_ACROSS = 5
_FEW = 20
_GAP = 0.45
_SHELF = 0.14


class Piles(Figure, kind="piles"):
    """Piles too large to count at a glance are drawn as bars."""

    sizes: Sequence[NonNegativeInt] = Field(min_length=1, max_length=26)

    def description(self) -> str:
        return f"Piles of {', '.join(map(str, self.sizes))} stones."

    def drawing(self) -> Drawing:
        """Each pile has an equal share of the width. The widget relies on that, and on the stones' order."""
        largest = max(*self.sizes, 1)
        are_bars, across = largest > _MOST_STONES_DRAWN, min(largest, _STONES_ACROSS)
        stone = 0.5 if largest <= _FEW and len(self.sizes) <= 3 else 0.3 if are_bars else 0.36
        width, floor = across * stone, 0.1 + stone * ceil(min(largest, _MOST_STONES_DRAWN) / across)
        shapes: list[Shape] = []
        for index, size in enumerate(self.sizes):
            middle = (index + 0.5) * (width + _GAP)
            shapes.append(rectangle((middle, floor + _SHELF / 2), width + 0.15, _SHELF, "board", raised=True))
            shapes.append(Label((middle, floor + _SHELF + 0.3), str(size)))
            if are_bars:
                height = (floor - 0.1) * size / largest
                shapes.append(rectangle((middle, floor - height / 2), width - 0.2, height, "blue"))
                continue
            for layer, place in (divmod(number, across) for number in range(size)):
                centre = middle + (place + 0.5 - min(size, across) / 2) * stone, floor - (layer + 0.5) * stone
                shapes.append(Circle(centre, stone * 0.46, "blue", raised=True))
        return Drawing(len(self.sizes) * (width + _GAP), floor + _SHELF + 0.6, shapes)

    def sketch(self) -> str:
        scale, digits = max(*self.sizes, _MOST_STONES_DRAWN), len(str(max(self.sizes)))
        return "\n".join(
            f"{n:>{digits}} {'o' * -(-n * _MOST_STONES_DRAWN // scale)}".rstrip() for n in self.sizes
        )
