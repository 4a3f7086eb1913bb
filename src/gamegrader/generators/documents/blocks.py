"""Statements, feedback and solutions as data. A plain string is Markdown with `$maths$`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from gamegrader.generators.documents.shapes import Drawing, Point
from gamegrader.generators.plugins import load_plugins

MOST_FIGURES_A_PAGE = 200
LONGEST_NUMBER = 16


class Element(BaseModel):
    """A block that is not prose. Feedback is stored, so `kind` and the fields are a stored format."""

    model_config = ConfigDict(frozen=True)

    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str = "") -> None:
        super().__init_subclass__()
        if not kind:
            return
        cls.kind, holder = kind, _KINDS.get(kind, cls)
        # gamegrader's own class takes its kind even from a plug-in that was imported before it.
        is_reloaded = (holder.__module__, holder.__qualname__) == (cls.__module__, cls.__qualname__)
        if not is_reloaded and not cls.__module__.startswith("gamegrader."):
            raise TypeError(f"the figure kind “{kind}” is taken by {holder.__module__}.{holder.__qualname__}")
        _KINDS[kind] = cls


_KINDS: dict[str, type[Element]] = {}

Block = str | Element
Document = Sequence[Block]


class Table(Element, kind="table"):
    """Cells are plain text, and the first of each row is its heading."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def columns_of_words(self) -> set[int]:
        """Those with a cell too long to be a number, which read better from the left."""
        return {at for row in self.rows for at, cell in enumerate(row) if len(cell) > LONGEST_NUMBER}


class Writing(Element, kind="writing"):
    """A student's or a marker's own text. Its formulas are typeset, and none of it is read as Markdown."""

    text: str


class Excerpt(Element, kind="excerpt"):
    """Someone's own text, with one place in it pointed at. None of it is read as Markdown."""

    message: str
    before: str
    after: str

    @classmethod
    def of(cls, text: str, at: int, message: str) -> "Excerpt":
        before, after = text[max(at - 30, 0) : at].split("\n")[-1], text[at : at + 30].split("\n")[0]
        return cls(message=message, before=printable(before), after=printable(after))


def printable(text: str) -> str:
    """The text with a visible stand-in for each character that cannot be shown."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


class Figure(Element):
    """A picture. A subclass names its kind, as in `class Board(Figure, kind="board")`."""

    @abstractmethod
    def description(self) -> str:
        """All that the picture says, for someone who cannot see it."""

    @abstractmethod
    def drawing(self) -> Drawing: ...

    @abstractmethod
    def sketch(self) -> str:
        """The picture in fixed-width characters."""

    def spots(self) -> dict[str, Point]:
        """Where in the drawing each thing that an answer can name is."""
        return {}

    @property
    def moves(self) -> int:
        """The length of a line of play that a reader can step through."""
        return len(getattr(self, "play", ()))

    def after(self, moves: int) -> "Figure":
        return self.model_copy(update={"play": getattr(self, "play", ())[: max(moves, 0)]})


def first_figure(document: Document) -> Figure | None:
    return next((block for block in document if isinstance(block, Figure)), None)


def within_figure_limit(document: Document) -> Iterator[Block]:
    """The blocks, with a note in place of each figure past the limit."""
    figures = 0
    for block in document:
        figures += isinstance(block, Figure)
        if isinstance(block, Figure) and figures > MOST_FIGURES_A_PAGE:
            yield f"*A figure is left out, since a page may have {MOST_FIGURES_A_PAGE}.*"
        else:
            yield block


def to_json(document: Document) -> list[Any]:
    return [b if isinstance(b, str) else {"kind": b.kind, **b.model_dump(mode="json")} for b in document]


def from_json(blocks: Sequence[Any]) -> Document:
    return [b if isinstance(b, str) else element_type(b["kind"]).model_validate(b) for b in blocks]


def element_type(kind: str) -> type[Element]:
    """The class of a stored block, which a plug-in may define. Raises KeyError if there is none."""
    load_plugins()
    return _KINDS[kind]
