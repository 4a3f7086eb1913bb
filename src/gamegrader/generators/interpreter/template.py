"""An instructor's code with blanks, and the program that fills make of it."""

import ast
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gamegrader.generators.interpreter.program import Program, load
from gamegrader.generators.interpreter.source import masked, parse, place
from gamegrader.generators.notation.typed import Typed, Unreadable

MAX_BLANKS = 12

_BLANK = re.compile(r"(?<!\w)_{3,}(?!\w)")


class Blank(NamedTuple):
    start: int
    end: int
    indent: str | None
    """Of a blank that takes statements."""
    is_item: bool
    """Whether it lies between brackets or commas. There a fill needs no brackets, and `r, c` is two items."""

    @property
    def takes_statements(self) -> bool:
        return self.indent is not None


class Template(NamedTuple):
    code: str
    blanks: tuple[Blank, ...]

    def shown(self, fills: Sequence[str] = ()) -> str:
        """The code with the given fills in it, or else with its blanks numbered."""
        fills = fills or [f"___{number}___" for number in range(1, len(self.blanks) + 1)]
        return self._paste(list(map(Typed.of, fills)), bracket_all=False).text

    def program(self, fills: Sequence[Typed]) -> Program:
        """Each fill must have closed its strings and brackets, and have no comment. Errors point into it."""
        for blank, fill in zip(self.blanks, fills, strict=True):
            if blank.takes_statements:
                # Statements that stand alone cannot continue or take over a block of the instructor's.
                try:
                    statements = parse(fill.text).body
                except Unreadable as fault:
                    raise fill.unreadable(fault.reason, fault.at) from None
                if self._repeats_a_function(statements):
                    raise fill.unreadable("Leave out the “def” line, and all else that the question gives.")
        source = self._paste(fills, bracket_all=True)
        try:
            return load(source.text)
        except Unreadable as fault:
            raise source.unreadable(fault.reason, fault.at) from None

    def _repeats_a_function(self, statements: Sequence[ast.stmt]) -> bool:
        """A whole function pasted into its own blank would be defined there, and never called."""
        given = re.findall(r"\bdef +(\w+)", masked(self.code))
        others = [
            one for one in statements if not isinstance(one, ast.FunctionDef | ast.Import | ast.ImportFrom)
        ]
        return not others and any(
            isinstance(one, ast.FunctionDef) and one.name in given for one in statements
        )

    def _paste(self, fills: Sequence[Typed], bracket_all: bool) -> Typed:
        """The instructor's text takes the place of the end of the fill before it."""
        text, done, latest = "", 0, fills[0].places[0]
        places: list[int] = []
        for blank, fill in zip(self.blanks, fills, strict=True):
            if blank.takes_statements:
                fill = fill.replace("\n", f"\n{blank.indent}")
            elif not blank.is_item and (bracket_all or not self._stands_clear(blank, fill.text)):
                fill = Typed(f"({fill.text})", [fill.places[0], *fill.places, fill.places[-1]])
            text += self.code[done : blank.start] + fill.text
            places += [*[latest] * (blank.start - done), *fill.places[:-1]]
            done, latest = blank.end, fill.places[-1]
        return Typed(text + self.code[done:], places + [latest] * (len(self.code) - done + 1))

    def _stands_clear(self, blank: Blank, fill: str) -> bool:
        """Whether brackets round a fill would plainly change nothing."""
        leads = re.search(r"(\b(return|if|elif|while)|[^=!<>]=) *\Z", self.code[: blank.start])
        ends = re.match(r" *(:|#|\n|\Z)", self.code[blank.end :])
        return bool(leads and ends and "\n" not in fill) or fill.isidentifier()


@lru_cache(maxsize=32)
def template(code: str) -> Template:
    """A blank is three or more underscores. Alone on a line it takes statements, elsewhere an expression."""
    nodes, bare = list(ast.walk(parse(code))), masked(code)
    uses = {place(code, n): type(n.ctx) for n in nodes if isinstance(n, ast.Name) and _BLANK.match(n.id)}
    alone = {place(code, n.value) for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Name)}
    blanks = []
    for found in _BLANK.finditer(bare):
        before, after = bare[: found.start()], bare[found.end() :]
        indent = before.rpartition("\n")[2] if found.start() in alone else None
        if found.start() not in uses:
            raise Unreadable("A blank stands for an expression or for statements.", found.start())
        if indent is not None and (indent + after.partition("\n")[0]).strip():
            raise Unreadable("A blank for statements needs a line of its own.", found.start())
        is_item = before.rstrip().endswith(tuple("([{,")) and after.lstrip().startswith(tuple(")]},"))
        is_bracketed = sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
        blanks.append(
            Blank(*found.span(), indent, is_item and is_bracketed and uses[found.start()] is ast.Load)
        )
    if not 0 < len(blanks) <= MAX_BLANKS:
        raise Unreadable(f"The code needs from 1 to {MAX_BLANKS} blanks, each written as ____.")
    return Template(code, tuple(blanks))
