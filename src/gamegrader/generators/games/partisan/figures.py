"""Pictures of Hackenbush stalks and of a Domineering board."""

from collections.abc import Sequence
from string import ascii_lowercase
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
from gamegrader.generators.notation import cell_name, cell_place

_EDGE, _APART = 0.6, 1.1


class Stalks(Figure, kind="hackenbush"):
    stalks: Sequence[Annotated[str, Field(pattern="^[BR]{1,12}$")]] = Field(min_length=1, max_length=8)

    def description(self) -> str:
        spelt = ("-".join("blue" if edge == "B" else "red" for edge in stalk) for stalk in self.stalks)
        return f"Hackenbush stalks, each from the ground up: {'; '.join(spelt)}."

    def sketch(self) -> str:
        levels = reversed(range(max(map(len, self.stalks))))
        rows = [
            "  ".join(stalk[level : level + 1] or " " for stalk in self.stalks).rstrip() for level in levels
        ]
        return "\n".join([*rows, "=" * (3 * len(self.stalks) - 2)])

    def drawing(self) -> Drawing:
        ground, width = 0.2 + _EDGE * max(map(len, self.stalks)), _APART * len(self.stalks) + 0.3
        shapes: list[Shape] = [Line([(0.1, ground), (width - 0.1, ground)], "bold")]
        for at, stalk in enumerate(self.stalks):
            joints = [(0.6 + at * _APART, ground - level * _EDGE) for level in range(len(stalk) + 1)]
            for edge, (x, y), top in zip(stalk, joints, joints[1:], strict=False):
                shapes.append(Line([(x, y), top], "thick", paint="blue" if edge == "B" else "red"))
                # Colour is lost in print.
                shapes.append(Label((x + 0.3, y - _EDGE / 2), edge, size=SMALL))
            shapes += [Circle(joint, 0.1, "white") for joint in joints]
        return Drawing(width, ground + 0.25, shapes)


class DominoBoard(Figure, kind="domineering"):
    rows: Sequence[Annotated[str, Field(pattern="^[.#]{1,10}$")]] = Field(min_length=1, max_length=10)
    dominoes: Sequence[tuple[str, str]] = Field((), max_length=50)
    """They are numbered in this order."""

    def description(self) -> str:
        played = "".join(f" Domino {n} is on {a} and {b}." for n, (a, b) in enumerate(self.dominoes, 1))
        return (
            f"A Domineering board of {len(self.rows)} rows, with the squares "
            f"{', '.join(self.spots())}.{played}"
        )

    def sketch(self) -> str:
        covered = {cell_place(name): str(n % 10) for n, pair in enumerate(self.dominoes, 1) for name in pair}
        lines = [
            " ".join([f"{row + 1:2}", *(covered.get((row, col), at) for col, at in enumerate(squares))])
            for row, squares in enumerate(line.replace("#", "x") for line in self.rows)
        ]
        return "\n".join([f"   {' '.join(ascii_lowercase[: len(self.rows[0])])}", *lines])

    def spots(self) -> dict[str, Point]:
        squares = (
            (row, col) for row, line in enumerate(self.rows) for col, at in enumerate(line) if at == "."
        )
        return {cell_name(*square): _centre(*square) for square in squares}

    def drawing(self) -> Drawing:
        width = max(map(len, self.rows))
        shapes: list[Shape] = [Label(_centre(-0.8, col), ascii_lowercase[col]) for col in range(width)]
        for row, squares in enumerate(self.rows):
            shapes.append(Label(_centre(row, -0.8), str(row + 1)))
            for col, square in enumerate(squares):
                centre = _centre(row, col)
                shapes.append(rectangle(centre, 1, 1, "board") if square == "." else Label(centre, "×"))
        for number, pair in enumerate(self.dominoes, 1):
            (row, col), (other_row, other_col) = map(cell_place, pair)
            middle, is_left = _centre((row + other_row) / 2, (col + other_col) / 2), col == other_col
            shapes.append(rectangle(middle, 1.75 - is_left, 0.75 + is_left, "blue" if is_left else "red"))
            shapes.append(Label(middle, str(number), "white"))
        return Drawing(width + 0.7, len(self.rows) + 0.7, shapes)


def _centre(row: float, col: float) -> Point:
    return col + 1.1, row + 1.1
