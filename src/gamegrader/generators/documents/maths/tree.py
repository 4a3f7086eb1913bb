"""A formula as data. All its spacing is spelled out, so that no medium has to work any out."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

Size = Literal["display", "inline", "script", "scriptscript"]
Decoration = Literal["box", "overline", "underline", "cancel", "phantom", "strut"]
Rule = Literal["", "solid", "dashed", "heavy"]
Alignment = Literal["left", "center", "right"]

GAP = 0.2
"""A space of so many ems is around a relation or a binary operator, where a line may break."""


class BadFormula(ValueError):
    """Its message says why the LaTeX cannot be typeset."""


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    role: Literal["letter", "name", "number", "text", "operator", "large", "stretchy"]
    """A letter is italic and a name is upright. A large operator, such as a sum, grows in a display."""
    styles: tuple[str, ...] = ()
    """Of text: `bold`, `italic`, `mono`, `sans` or `small-caps`."""
    height: float = 0
    r"""In ems, of a bracket after `\big` and the like."""


@dataclass(frozen=True, slots=True)
class Space:
    width: float
    """In ems."""


@dataclass(frozen=True, slots=True)
class Fenced:
    """Its stretchy tokens grow to the height of the rest."""

    body: "Row"


@dataclass(frozen=True, slots=True)
class Fraction:
    top: "Row"
    bottom: "Row"
    has_line: bool


@dataclass(frozen=True, slots=True)
class Root:
    body: "Row"
    index: "Row"


@dataclass(frozen=True, slots=True)
class Scripts:
    base: "Row"
    below: "Row"
    above: "Row"
    place: Literal["beside", "limits", "limits-in-display"]


@dataclass(frozen=True, slots=True)
class Accent:
    body: "Row"
    mark: str
    """A combining character, or a horizontal brace or bracket."""
    is_below: bool
    is_wide: bool


@dataclass(frozen=True, slots=True)
class Styled:
    body: "Row"
    style: Size | Decoration


@dataclass(frozen=True, slots=True)
class Cell:
    body: "Row"
    align: Alignment
    span: int = 1
    left: Rule = ""
    right: Rule = ""
    top: Rule = ""
    bottom: Rule = ""
    pads_left: bool = True
    pads_right: bool = True


@dataclass(frozen=True, slots=True)
class Grid:
    """An array, a matrix, cases or lines of working. Its rows all span the same number of columns."""

    rows: tuple[tuple[Cell, ...], ...]
    size: Size


Item = Token | Space | Fenced | Fraction | Root | Scripts | Accent | Styled | Grid
Row = tuple[Item, ...]


def depth(formula: Row, kind: type = object) -> int:
    """How many items of this kind are around its innermost token."""
    inside = ((item, _contents(item)) for item in formula)
    return max((isinstance(item, kind) + depth(row, kind) for item, row in inside if row), default=0)


def _contents(item: Item) -> Row:
    match item:
        case Grid(rows):
            return tuple(inner for row in rows for cell in row for inner in cell.body)
        case Fraction(top, bottom):
            return top + bottom
        case Root(body, index):
            return body + index
        case Scripts(base, below, above):
            return base + below + above
        case Fenced(body) | Accent(body) | Styled(body):
            return body
    return ()


def pieces(formula: Row) -> list[Row]:
    """The formula, cut where a line of text may break: after each outermost relation, operator or comma."""
    cuts = [
        index + 1
        for index, (before, item) in enumerate(pairwise(formula), 1)
        if isinstance(item, Space)
        and isinstance(before, Token)
        and before.role == "operator"
        and (item.width >= GAP or before.text in ",;")
    ]
    return [formula[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
