"""A picture of a Y board."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from gamegrader.generators.documents import (
    Circle,
    Drawing,
    Figure,
    Label,
    Paint,
    Point,
    Shape,
    hexagon,
    rectangle,
)
from gamegrader.generators.notation import cell_name

_ROW_HEIGHT = 3**0.5 / 2
_STONES: dict[str, Paint] = {"b": "black", "w": "white"}


def _triangle(rows: tuple[str, ...]) -> tuple[str, ...]:
    for number, row in enumerate(rows, 1):
        if set(row.lower()) - set("bw."):
            raise ValueError(f"row {number} may hold only b, w and .")
        if len(row) != number:
            raise ValueError(
                f"row {number} needs {number} {'cells' if number > 1 else 'cell'}, not {len(row)}"
            )
    return tuple(map(str.lower, rows))


Triangle = Annotated[tuple[str, ...], Field(max_length=26), AfterValidator(_triangle)]


class YBoard(Figure, kind="y"):
    """A cell is named by its place in the row, as a letter, and then the row: the apex is a1."""

    rows: Triangle = Field(min_length=1)
    marked: Sequence[str] = ()
    labels: Mapping[str, Annotated[str, Field(max_length=3)]] = {}

    @model_validator(mode="after")
    def check_cells(self) -> Self:
        cells = {cell_name(row, col) for row in range(len(self.rows)) for col in range(row + 1)}
        if unknown := sorted({*self.marked, *self.labels} - cells):
            raise ValueError(f"{unknown[0]} is not a cell of the board")
        return self

    def description(self) -> str:
        rows = [", ".join(_STONES.get(cell, "empty") for cell in row) for row in self.rows]
        facts = [f"Row {number}: {row}." for number, row in enumerate(rows, 1)]
        facts += [f"Marked: {', '.join(self.marked)}."] if self.marked else []
        facts += [f"{name} is labelled {text}." for name, text in self.labels.items()]
        return " ".join([f"A Y board of side {len(self.rows)}, from the apex.", *facts])

    def drawing(self) -> Drawing:
        shapes: list[Shape] = []
        for row, cells in enumerate(self.rows):
            shapes.append(Label(self._centre(row, -0.9), str(row + 1)))
            shapes.append(Label(self._centre(row - 0.95, row), ascii_lowercase[row]))
            for col, cell in enumerate(cells):
                name, centre = cell_name(row, col), self._centre(row, col)
                contrast: Paint = "white" if cell == "b" else "black"
                shapes.append(hexagon(centre, "marked" if name in self.marked else "board"))
                if cell in _STONES:
                    shapes.append(Circle(centre, 0.4, _STONES[cell], raised=True))
                if name in self.labels:
                    shapes.append(Label(centre, self.labels[name], contrast))
                elif name in self.marked:
                    shapes.append(rectangle(centre, 0.2, 0.2, contrast))
        right, bottom = self._centre(len(self.rows) - 1, len(self.rows) - 1)
        return Drawing(right + 1.2, bottom + 0.7, shapes)

    def sketch(self) -> str:
        def sign(cell: str, name: str) -> str:
            return (cell.upper() + self.labels.get(name, "*" if name in self.marked else "")).ljust(4)

        lines = (
            f"{'  ' * (len(self.rows) - row - 1)}{row + 1:>2}  "
            + "".join(sign(cell, cell_name(row, col)) for col, cell in enumerate(cells))
            for row, cells in enumerate(self.rows)
        )
        return "\n".join(line.rstrip() for line in lines)

    def spots(self) -> dict[str, Point]:
        return {
            cell_name(row, col): self._centre(row, col)
            for row in range(len(self.rows))
            for col in range(row + 1)
        }

    def _centre(self, row: float, col: float) -> Point:
        return 0.7 + (len(self.rows) - row) / 2 + col, 1.1 + row * _ROW_HEIGHT
