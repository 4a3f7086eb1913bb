"""A row of numbered spaces, some with a coin."""

from collections.abc import Sequence
from math import ceil
from typing import Annotated

from pydantic import Field

from gamegrader.generators.documents import (
    SMALL,
    Circle,
    Drawing,
    Figure,
    Label,
    Line,
    Point,
    Shape,
    rectangle,
)

LAST_SPACE = 59

_ACROSS = 20
_SIDE = 0.7
_LINE_HEIGHT = 1.4

_Spaces = Sequence[Annotated[int, Field(ge=0, le=LAST_SPACE)]]


class CoinRow(Figure, kind="coins"):
    coins: _Spaces = Field(min_length=1, max_length=LAST_SPACE + 1)
    marked: _Spaces = Field((), max_length=LAST_SPACE + 1)
    """Spaces drawn with a cross."""

    def description(self) -> str:
        row = f"A row of spaces numbered from 0, with coins on {', '.join(map(str, self.coins))}."
        return f"{row} Marked with a cross: {', '.join(map(str, self.marked))}." if self.marked else row

    def drawing(self) -> Drawing:
        shapes: list[Shape] = []
        for space in self._spaces():
            x, y = _centre(space)
            shapes.append(rectangle((x, y), _SIDE, _SIDE, "marked" if space in self.marked else "node"))
            shapes.append(Label((x, y + 0.6), str(space), size=SMALL))
            if space in self.coins:
                shapes.append(Circle((x, y), 0.28, "gold", raised=True))
            if space in self.marked:
                shapes += [Line([(x - 0.17, y - dy), (x + 0.17, y + dy)], "bold") for dy in (-0.17, 0.17)]
        count = len(self._spaces())
        width, height = 0.2 + min(count, _ACROSS) * _SIDE, ceil(count / _ACROSS) * _LINE_HEIGHT
        return Drawing(width, height, shapes, keeps_size=True)

    def sketch(self) -> str:
        signs = dict.fromkeys(self.coins, "O") | dict.fromkeys(self.marked, "x")
        lines = []
        for first in self._spaces()[::_ACROSS]:
            spaces = self._spaces()[first : first + _ACROSS]
            lines.append(" ".join(f"{signs.get(space, '.'):>2}" for space in spaces))
            lines.append(" ".join(f"{space:>2}" for space in spaces))
        return "\n".join(lines)

    def spots(self) -> dict[str, Point]:
        return {str(space): _centre(space) for space in self._spaces() if space not in self.coins}

    def _spaces(self) -> range:
        return range(max(*self.coins, *self.marked, 0) + 1)


def _centre(space: int) -> Point:
    line, place = divmod(space, _ACROSS)
    return 0.1 + (place + 0.5) * _SIDE, 0.1 + _SIDE / 2 + line * _LINE_HEIGHT
