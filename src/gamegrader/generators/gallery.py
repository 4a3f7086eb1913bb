"""How a plug-in's problem types appear in the gallery, where instructors and students choose one."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

from pydantic import SkipValidation

from gamegrader.generators.documents import Drawing, Figure, Label, Shape, rectangle

_CELL_HEIGHT, _MARGIN = 0.7, 0.1


class GalleryEntry(NamedTuple):
    """A plug-in assigns one to any global name. Plug-ins with the same heading share a section."""

    heading: str
    pictures: Mapping[str, Figure] = {}
    """The picture on each type's card, by the type's name."""
    position: int = 100
    """Sections are shown from the lowest position up."""


class Illustration(Figure):
    """A picture for the card of a type whose problems have no figure."""

    words: str
    picture: SkipValidation[Drawing]

    model_config = Figure.model_config | {"arbitrary_types_allowed": True}

    @classmethod
    def of_table(
        cls, words: str, rows: Sequence[Sequence[str]], marked: Collection[str] = (), width: float = 0.9
    ) -> Self:
        """Cells of text. Those whose text is in `marked` stand out."""
        shapes: list[Shape] = []
        for down, row in enumerate(rows):
            for across, text in enumerate(row):
                centre = _MARGIN + (across + 0.5) * width, _MARGIN + (down + 0.5) * _CELL_HEIGHT
                shapes.append(rectangle(centre, width, _CELL_HEIGHT, "marked" if text in marked else "board"))
                shapes.append(Label(centre, text, "black"))
        size = 2 * _MARGIN + len(rows[0]) * width, 2 * _MARGIN + len(rows) * _CELL_HEIGHT
        return cls(words=words, picture=Drawing(*size, shapes))

    def description(self) -> str:
        return self.words

    def drawing(self) -> Drawing:
        return self.picture

    def sketch(self) -> str:
        return self.words
