"""A formula in fixed-width characters. Fractions and scripts stay on the line, and grids are drawn."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len

from gamegrader.generators.documents.maths.tree import (
    GAP,
    Accent,
    Alignment,
    Cell,
    Fenced,
    Fraction,
    Grid,
    Item,
    Root,
    Row,
    Rule,
    Scripts,
    Space,
    Styled,
    Token,
)

# The top, the rest, the middle and the bottom of a tall bracket.
_TALL = {
    "(": "⎛⎜⎜⎝",
    ")": "⎞⎟⎟⎠",
    "[": "⎡⎢⎢⎣",
    "]": "⎤⎥⎥⎦",
    "{": "⎧⎪⎨⎩",
    "}": "⎫⎪⎬⎭",
    "|": "││││",
    "‖": "║║║║",
}
_UPRIGHT: dict[Rule, str] = {"": " ", "solid": "│", "dashed": "┆", "heavy": "┃"}
_LEVEL: dict[Rule, str] = {"": " ", "solid": "─", "dashed": "┄", "heavy": "━"}
# By the rules that meet there: 1 from above, 2 from below, 4 from the left and 8 from the right.
_JUNCTIONS = " ╵╷│─┘┐┤─└┌├─┴┬┼"
_ENCLOSED = {"box": "[{}]", "overline": "‾({})", "underline": "_{}_", "cancel": "cancel({})", "strut": ""}


class _Box(NamedTuple):
    lines: list[str]
    base: int = 0
    """The line that is level with what stands beside it."""

    @property
    def width(self) -> int:
        return max(map(cell_len, self.lines))


def to_plain(formula: Row) -> str:
    lines = [line.rstrip() for line in _row(formula).lines]
    return lines[0].lstrip() if len(lines) == 1 else "\n".join(lines)


def aligned(text: str, width: int, alignment: Alignment) -> str:
    spare = width - cell_len(text)
    before = {"left": 0, "center": spare // 2, "right": spare}[alignment]
    return " " * before + text + " " * (spare - before)


def _row(row: Row) -> _Box:
    return _beside(_boxes(row))


def _boxes(row: Row) -> list[_Box]:
    return list(map(_item, row, (None, *row), (*row[1:], None)))


def _beside(boxes: Sequence[_Box]) -> _Box:
    if all(len(box.lines) == 1 for box in boxes):
        return _Box(["".join(box.lines[0] for box in boxes)])
    above, below = max(box.base for box in boxes), max(len(box.lines) - box.base for box in boxes)
    columns = [_filled(box, above, below, box.width, "left") for box in boxes]
    return _Box(["".join(line) for line in zip(*columns, strict=True)], above)


def _filled(box: _Box, above: int, below: int, width: int, alignment: Alignment) -> list[str]:
    lines = [""] * (above - box.base) + box.lines + [""] * (below - len(box.lines) + box.base)
    return [aligned(line, width, alignment) for line in lines]


def _item(item: Item, before: Item | None, after: Item | None) -> _Box:
    match item:
        case Grid(rows):
            return _Table(rows).box()
        case Fenced((Token("("), Fraction(top, bottom, False), Token(")"))):
            return _Box([f"C({_line(top)}, {_line(bottom)})"])
        case Fenced(body):
            return _fenced(body)
        case Styled((only,), "display" | "inline" | "script" | "scriptscript"):
            return _item(only, before, after)
        case Styled(body, "display" | "inline" | "script" | "scriptscript"):
            return _row(body)
        case Space(width):
            # A thin space is dropped where the signs on each side are clear without it.
            follows_a_comma = isinstance(before, Token) and before.text in ",;:"
            is_clear = (_is_sign(before) or _is_sign(after)) and not follows_a_comma
            return _Box(["" if width < GAP and is_clear else " " * max(1, round(2 * width))])
    text = _inline(item)
    if isinstance(item, Fraction) and (_is_operand(before) or _is_operand(after)):
        text = f"({text})"
    elif isinstance(item, Scripts) and _is_operand(after) and not text.endswith((")", "′", "″")):
        text += " "
    return _Box([text])


def _is_sign(item: Item | None) -> bool:
    return isinstance(item, Token) and item.role in ("operator", "stretchy")


def _is_operand(item: Item | None) -> bool:
    """Whether it would run into a fraction or a script that it touched."""
    if isinstance(item, Token) and _is_sign(item):
        return item.text in ("/", "!")
    return item is not None and not isinstance(item, Space)


def _inline(item: Item) -> str:
    match item:
        case Token(text):
            return text.replace("\xa0", " ")
        case Fraction(top, bottom, has_line):
            return f"{_atom(top)}/{_atom(bottom)}" if has_line else f"{_line(top)}; {_line(bottom)}"
        case Root(body, index):
            return f"{f'[{_line(index)}]' if index else ''}√({_line(body)})"
        case Scripts(base, below, above):
            is_bare = not any(isinstance(part, Fraction | Scripts | Styled) for part in base)
            text, lower = _line(base) if is_bare else f"({_line(base)})", f"_{_atom(below)}" if below else ""
            upper = _atom(above) if above else ""
            return f"{text}{lower}^{upper}" if upper.strip("′″‴⁗") else f"{text}{upper}{lower}"
        case Accent(body, mark):
            text = _line(body)
            return (
                f"({text})" if mark in "⏞⏟⎴⎵⏜⏝" else f"{text}{mark}" if len(text) == 1 else f"({text}){mark}"
            )
        case Styled(body, "phantom"):
            return " " * cell_len(_line(body))
        case Styled(body, style):
            return _ENCLOSED[style].format(_line(body))
    return _line((item,))


def _line(row: Row) -> str:
    return "; ".join(" ".join(line.split()) for line in _row(row).lines)


def _atom(row: Row) -> str:
    """In brackets, unless it is one thing."""
    text = _line(row)
    if not any(isinstance(item, Token) and item.role in ("text", "name") for item in row):
        text = re.sub(r" ?([−+=·⋅×]) ?", r"\1", text)
    is_one = len(row) == 1 and isinstance(row[0], Token | Fenced | Root | Accent) and " " not in text
    return text if is_one or re.fullmatch(r"\([^()]*\)", text) else f"({text})"


def _fenced(body: Row) -> _Box:
    boxes = _boxes(body)
    lines, base = _beside(boxes)
    for at, item in enumerate(body):
        if len(lines) > 1 and isinstance(item, Token) and item.role == "stretchy" and item.text in _TALL:
            top, rest, middle, bottom = list(_TALL[item.text])
            tall = [top, *(middle if n == base else rest for n in range(1, len(lines) - 1)), bottom]
            boxes[at] = _Box([f"{piece} " if at == 0 else f" {piece}" for piece in tall], base)
    return _beside(boxes)


class _Table:
    """A grid's lines. Edge `n` is on the left of column `n`, and takes up room only if it has a rule."""

    def __init__(self, rows: Sequence[Sequence[Cell]]) -> None:
        self.rows = [
            [
                (
                    start,
                    cell,
                    _beside([_Box([" " * cell.pads_left]), _row(cell.body), _Box([" " * cell.pads_right])]),
                )
                for start, cell in zip(accumulate((cell.span for cell in row), initial=0), row, strict=False)
            ]
            for row in rows
        ]
        self.uprights = [
            {at: cell.left for at, cell, _ in row if cell.left}
            | {at + cell.span: cell.right for at, cell, _ in row if cell.right}
            for row in self.rows
        ]
        self.ruled = {edge for rules in self.uprights for edge in rules}
        self.widths = [0] * sum(cell.span for cell in rows[0])
        for start, cell, box in sorted(
            (each for row in self.rows for each in row), key=lambda each: each[1].span
        ):
            self.widths[start + cell.span - 1] += max(box.width - self._width(start, cell.span), 0)

    def box(self) -> _Box:
        lines: list[str] = []
        for number in range(len(self.rows) + 1):
            lines += self._rule_above(number)
            lines += self._lines(number) if number < len(self.rows) else []
        return _Box(lines, (len(lines) - 1) // 2)

    def _width(self, start: int, span: int) -> int:
        return sum(self.widths[start : start + span]) + len(self.ruled & {*range(start + 1, start + span)})

    def _lines(self, number: int) -> list[str]:
        row, rules = self.rows[number], self.uprights[number]
        above, below = max(box.base for *_, box in row), max(len(box.lines) - box.base for *_, box in row)

        def edge(at: int) -> list[str]:
            return [_UPRIGHT[rules.get(at, "")] * (at in self.ruled)] * (above + below)

        columns: list[list[str]] = []
        for start, cell, box in row:
            columns += edge(start), _filled(box, above, below, self._width(start, cell.span), cell.align)
        return ["".join(line) for line in zip(*columns, edge(len(self.widths)), strict=True)]

    def _rule_above(self, number: int) -> Iterator[str]:
        is_last = number == len(self.rows)
        row = self.rows[number - is_last]
        rules = [cell.bottom if is_last else cell.top for _, cell, _ in row for _ in range(cell.span)]
        if not any(rules):
            return
        upper, lower = [{}, *self.uprights, {}][number : number + 2]
        line, left = "", ""
        for at, (rule, width) in enumerate(zip([*rules, ""], [*self.widths, 0], strict=True)):
            if at in self.ruled:
                line += _JUNCTIONS[(at in upper) + 2 * (at in lower) + 4 * bool(left) + 8 * bool(rule)]
            line, left = line + _LEVEL.get(rule, " ") * width, rule
        yield line
