"""Pictures of sliding-tile boards."""

from collections.abc import Iterator
from math import ceil
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from gamegrader.generators.documents import (
    SMALL,
    Circle,
    Drawing,
    Figure,
    Label,
    Shape,
    rectangle,
    text_width,
)

_ACROSS = 6
_TILE = 0.62
_RIM = 0.12
_GAP = 0.4
_CAPTION = 0.5


class Panel(NamedTuple):
    caption: Annotated[str, Field(max_length=20)]
    tiles: Annotated[tuple[Annotated[int, Field(ge=0, le=15)], ...], Field(min_length=1, max_length=16)]
    """In row order, with 0 for the blank."""
    ringed: int = 0
    """A tile to draw attention to."""


class TileBoards(Figure, kind="tiles"):
    """Boards of one shape, side by side."""

    cols: int = Field(ge=1, le=4)
    panels: tuple[Panel, ...] = Field(min_length=1, max_length=40)

    @model_validator(mode="after")
    def check_shape(self) -> Self:
        if any(len(panel.tiles) != self._rows * self.cols for panel in self.panels):
            raise ValueError(f"every board has the same number of full rows of {self.cols}")
        return self

    def description(self) -> str:
        boards = ["Sliding-tile boards, each row by row."]
        for panel in self.panels:
            rows = " / ".join(" ".join(str(tile or "blank") for tile in row) for row in self._split(panel))
            ringed = f", with tile {panel.ringed} ringed" if panel.ringed else ""
            boards.append(f"{panel.caption}: {rows}{ringed}.")
        return " ".join(boards)

    def drawing(self) -> Drawing:
        captions = (text_width(panel.caption, SMALL) for panel in self.panels)
        width, height = max(self.cols * _TILE, *captions) + _GAP, self._rows * _TILE + _CAPTION + _GAP
        shapes: list[Shape] = []
        for index, panel in enumerate(self.panels):
            shelf, place = divmod(index, _ACROSS)
            shapes += self._shapes(panel, (place + 0.5) * width, shelf * height + _CAPTION)
        shelves = ceil(len(self.panels) / _ACROSS)
        return Drawing(min(len(self.panels), _ACROSS) * width, shelves * height, shapes, keeps_size=True)

    def sketch(self) -> str:
        boards = [
            [
                panel.caption,
                *(
                    "".join(
                        f"({tile})" if tile and tile == panel.ringed else f"{tile or '.':^3}" for tile in row
                    )
                    for row in self._split(panel)
                ),
            ]
            for panel in self.panels
        ]
        width = max(len(line) for board in boards for line in board) + 3
        shelves = [zip(*boards[at : at + _ACROSS], strict=True) for at in range(0, len(boards), _ACROSS)]
        return "\n\n".join(
            "\n".join("".join(piece.ljust(width) for piece in line).rstrip() for line in shelf)
            for shelf in shelves
        )

    @property
    def _rows(self) -> int:
        return len(self.panels[0].tiles) // self.cols

    def _split(self, panel: Panel) -> list[tuple[int, ...]]:
        return [panel.tiles[at : at + self.cols] for at in range(0, len(panel.tiles), self.cols)]

    def _shapes(self, panel: Panel, middle: float, top: float) -> Iterator[Shape]:
        yield Label((middle, top - _CAPTION / 2), panel.caption, size=SMALL)
        width, height = self.cols * _TILE, self._rows * _TILE
        yield rectangle((middle, top + height / 2), width + _RIM, height + _RIM, "frame", raised=True)
        for cell, tile in enumerate(panel.tiles):
            row, col = divmod(cell, self.cols)
            centre = middle + (col + 0.5 - self.cols / 2) * _TILE, top + (row + 0.5) * _TILE
            if tile:
                yield rectangle(centre, _TILE - 0.05, _TILE - 0.05, "board", raised=True)
                if tile == panel.ringed:
                    yield Circle(centre, 0.4 * _TILE, "marked")
                yield Label(centre, str(tile), "black")
