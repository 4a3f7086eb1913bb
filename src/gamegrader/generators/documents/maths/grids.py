"""What each of LaTeX's environments does with its rows and cells: alignment, rules and brackets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gamegrader.generators.documents.maths.tree import (
    Alignment,
    BadFormula,
    Cell,
    Fenced,
    Grid,
    Item,
    Row,
    Rule,
    Size,
    Space,
    Token,
)

MOST_COLUMNS = 40


class Environment(NamedTuple):
    columns: str
    """As `array` takes them, repeated as often as is needed. If empty, the environment is given them."""
    size: Size = "inline"
    left: str = ""
    right: str = ""


_ALIGNED, _GATHERED, _CASES = Environment("r@{}l", "display"), Environment("c", "display"), "ll"
ENVIRONMENTS = {
    **dict.fromkeys(("aligned", "align", "split", "flalign", "alignat", "alignedat"), _ALIGNED),
    **dict.fromkeys(("gathered", "gather", "multline", "equation", "displaymath"), _GATHERED),
    "eqnarray": Environment("r@{}c@{}l", "display"),
    "array": Environment(""),
    "tabular": Environment(""),
    "subarray": Environment("", "script"),
    "cases": Environment(_CASES, left="{"),
    "dcases": Environment(_CASES, "display", left="{"),
    "rcases": Environment(_CASES, right="}"),
    "matrix": Environment("c"),
    "smallmatrix": Environment("c", "script"),
    "pmatrix": Environment("c", "inline", "(", ")"),
    "bmatrix": Environment("c", "inline", "[", "]"),
    "Bmatrix": Environment("c", "inline", "{", "}"),
    "vmatrix": Environment("c", "inline", "|", "|"),
    "Vmatrix": Environment("c", "inline", "‖", "‖"),
}

_ALIGNMENTS: dict[str, Alignment] = {"c": "center", "r": "right"}
_RULES: dict[str, Rule] = {"": "", "|": "solid", ":": "dashed"}
_BETWEEN = r"(?:[|:]|@\{\})*"
_COLUMN = re.compile(rf"([lcr]|[pmb]\{{[^{{}}]*\}})({_BETWEEN})")
_REPEATED = re.compile(r"\*\{?(\d\d?)\}?\{([lcr|:]{1,9})\}")


class Entry(NamedTuple):
    body: Row
    span: int = 1
    column: str = ""
    r"""What `\multicolumn` puts in place of the array's own columns."""


@dataclass
class Line:
    entries: list[Entry] = field(default_factory=list)
    rules: dict[int, Rule] = field(default_factory=dict)
    """Those above it, by column."""
    tag: Row = ()


def columns(given: str) -> list[Cell]:
    """An empty cell of each column in a text such as `r|cc`."""
    text = _REPEATED.sub(lambda repeat: repeat[2] * int(repeat[1]), "".join(given.split()))
    if not (whole := re.fullmatch(rf"({_BETWEEN})(?:{_COLUMN.pattern})+", text)):
        raise BadFormula(f"the columns “{given[:30]}” cannot be read: use l, c, r, | and :")
    cells, before = list[Cell](), whole[1]
    for letter, after in _COLUMN.findall(text):
        cell = Cell(
            (), _ALIGNMENTS.get(letter, "left"), left="" if cells else _rule(before), right=_rule(after)
        )
        cells.append(replace(cell, pads_left="@" not in before, pads_right="@" not in after))
        before = after
    return cells


def _rule(between: str) -> Rule:
    return _RULES.get(between.replace("@{}", ""), "heavy")


def grid(environment: Environment, given_columns: str, lines: Sequence[Line]) -> Item:
    # What follows a final \\ is no row, but its rules close the one before.
    is_closed = (
        len(lines) > 1 and len(lines[-1].entries) == 1 and not (lines[-1].entries[0].body or lines[-1].tag)
    )
    below, lines = (lines[-1].rules, lines[:-1]) if is_closed else ({}, lines)
    blank = columns(given_columns or environment.columns)
    width = max(sum(entry.span for entry in line.entries) for line in lines)
    if width > MOST_COLUMNS:
        raise BadFormula(f"it has more than {MOST_COLUMNS} columns")
    # As in MathJax, cells beyond an array's columns are shown all the same.
    blank = (blank + ([Cell((), "center")] if given_columns else blank) * width)[:width]
    has_tags = any(line.tag for line in lines)
    rows = []
    for line in lines:
        cells = list(_cells(line, blank, below if line is lines[-1] else {}))
        cells += [Cell((Space(1), *line.tag) if line.tag else (), "right")] if has_tags else []
        if not any(line.rules for line in lines):
            # So that the outer columns line up with what is around them.
            cells[0] = replace(cells[0], pads_left=bool(cells[0].left))
            cells[-1] = replace(cells[-1], pads_right=bool(cells[-1].right))
        rows.append(tuple(cells))
    body = Grid(tuple(rows), environment.size)
    left: Row = (Token(environment.left, "stretchy"), Space(0.1)) if environment.left else ()
    right: Row = (Space(0.1), Token(environment.right, "stretchy")) if environment.right else ()
    return Fenced((*left, body, *right)) if left or right else body


def _cells(line: Line, blank: Sequence[Cell], below: dict[int, Rule]) -> Iterator[Cell]:
    entries, at = iter(line.entries), 0
    while at < len(blank):
        body, span, column = next(entries, Entry(()))
        cell = columns(column)[0] if column else blank[at]
        yield replace(cell, body=body, span=span, top=line.rules.get(at, ""), bottom=below.get(at, ""))
        at += span
