"""A picture of a Hex board."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import sqrt
from string import ascii_lowercase
from typing import Annotated, Self

from pydantic import Field, model_validator

from gamegrader.generators.documents import (
    Circle,
    Colour,
    Drawing,
    Figure,
    Label,
    Paint,
    Point,
    Polygon,
    hexagon,
)
from gamegrader.generators.notation import cell_name

_ROW_HEIGHT = sqrt(3) / 2
_LEFT, _TOP = 1.3, 1.0
# In cells: how far the borders reach beyond the outer cells' centres, and what is cut off a sharp corner.
_BORDER, _CUT = 1.1, 0.8


class HexBoard(Figure, kind="hex"):
    size: int = Field(ge=1, le=26)
    black: Sequence[str] = ()
    white: Sequence[str] = ()
    to_move: Colour = "black"
    play: Sequence[str] = ()
    """Moves drawn as numbered stones, `to_move` first."""
    marked: Sequence[str] = ()
    labels: Mapping[str, Annotated[str, Field(max_length=3)]] = {}
    """A few characters on a cell. A numbered stone shows its number instead."""

    @model_validator(mode="after")
    def check_cells(self) -> Self:
        cells = _cell_names(self.size)
        for name in (*self.black, *self.white, *self.play, *self.marked, *self.labels):
            if name not in cells:
                raise ValueError(f"{name} is not a cell of the board")
        return self

    def description(self) -> str:
        facts = {"Black": self.black, "White": self.white, "Marked": self.marked}
        facts[f"Then, {self.to_move.title()} first"] = self.play
        for cell, text in self.labels.items():
            facts[f"Labelled {text}"] = [*facts.get(f"Labelled {text}", ()), cell]
        listed = [f"{title}: {', '.join(cells)}." for title, cells in facts.items() if cells]
        return " ".join([f"A {self.size}×{self.size} Hex board.", *listed])

    def drawing(self) -> Drawing:
        stones, size = self._stones(), self.size
        texts = {**self.labels, **{name: str(number) for number, name in enumerate(self.play, 1)}}
        shapes: list[Polygon | Circle | Label] = [*self._borders()]
        for row in range(size):
            shapes.append(Label(_centre(row, -0.8), str(row + 1), "black"))
            shapes.append(Label(_centre(-0.8, row), ascii_lowercase[row], "white"))
            for col in range(size):
                name, centre = cell_name(row, col), _centre(row, col)
                shapes.append(hexagon(centre, "marked" if name in self.marked else "board"))
                if name in stones:
                    shapes.append(Circle(centre, 0.4, stones[name], raised=True))
                elif name in self.marked and name not in texts:
                    shapes.append(Circle(centre, 0.08, "black"))
                if name in texts:
                    contrast: Paint = "white" if stones.get(name) == "black" else "black"
                    shapes.append(Label(centre, texts[name], contrast))
        right, bottom = _centre(size - 1, size - 1)
        return Drawing(right + _LEFT, bottom + _TOP, shapes)

    def sketch(self) -> str:
        signs = dict.fromkeys(self.marked, "*") | {name: c[0].upper() for name, c in self._stones().items()}
        signs |= {name: signs.get(name, "") + text for name, text in self.labels.items()}
        signs |= {name: f"{signs[name][0]}{number}" for number, name in enumerate(self.play, 1)}
        lines = ["   " + "".join(letter.ljust(4) for letter in ascii_lowercase[: self.size])]
        for row in range(self.size):
            cells = "".join(signs.get(cell_name(row, col), ".").ljust(4) for col in range(self.size))
            lines.append(f"{'  ' * row}{row + 1:>2}  {cells}")
        return "\n".join(line.rstrip() for line in lines)

    def spots(self) -> dict[str, Point]:
        places = ((row, col) for row in range(self.size) for col in range(self.size))
        return {
            cell_name(*place): _centre(*place) for place in places if cell_name(*place) not in self._stones()
        }

    def _stones(self) -> dict[str, Colour]:
        turns: list[Colour] = ["black", "white"] if self.to_move == "black" else ["white", "black"]
        stones: dict[str, Colour] = dict.fromkeys(self.black, "black")
        stones.update(dict.fromkeys(self.white, "white"))
        return stones | {name: turns[index % 2] for index, name in enumerate(self.play)}

    def _borders(self) -> list[Polygon]:
        """Four wedges that meet in the middle. The cells cover all but a band along each side."""
        low, high, middle = -_BORDER, self.size - 1 + _BORDER, (self.size - 1) / 2
        top = [(low + _CUT / 2, low + _CUT / 2), (low, low + _CUT), (low, high), (middle, middle)]
        bottom = [(low + high - row, low + high - col) for row, col in top]
        return [
            *(Polygon([_centre(row, col) for row, col in side], "black") for side in (top, bottom)),
            *(Polygon([_centre(col, row) for row, col in side], "white") for side in (top, bottom)),
        ]


@cache
def _cell_names(size: int) -> frozenset[str]:
    return frozenset(cell_name(row, col) for row in range(size) for col in range(size))


def _centre(row: float, col: float) -> Point:
    return _LEFT + col + row / 2, _TOP + row * _ROW_HEIGHT
