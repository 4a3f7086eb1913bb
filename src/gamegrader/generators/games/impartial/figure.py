"""A picture of a Chomp position."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from gamegrader.generators.documents import Drawing, Figure, Label, Shape, rectangle

_SIDE = 0.7


class Chocolate(Figure, kind="chocolate"):
    rows: Sequence[Annotated[int, Field(ge=0, le=64)]] = Field(min_length=1, max_length=64)

    def description(self) -> str:
        return (
            f"Rows of {', '.join(map(str, self.rows))} squares. The first square of the first row is "
            "poisoned."
        )

    def sketch(self) -> str:
        return "\n".join("#" * length for length in self.rows if length).replace("#", "X", 1)

    def drawing(self) -> Drawing:
        shapes: list[Shape] = [
            rectangle(
                (0.5 + col * _SIDE, 0.5 + row * _SIDE), _SIDE, _SIDE, "board" if row or col else "black"
            )
            for row, length in enumerate(self.rows)
            for col in range(length)
        ]
        shapes.append(Label((0.5, 0.5), "X", "white"))
        return Drawing(0.3 + _SIDE * max(self.rows), 0.3 + _SIDE * len(self.rows), shapes)
