"""An instructor's code with blanks, and the program that fills make of it."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gamegrader.generators.code import check_imports, check_program, masked, parse, place, statements
from gamegrader.generators.notation import Unreadable

MAX_BLANKS = 12

_BLANK = re.compile(r"(?<!\w)_{3,}(?!\w)")


class Blank(NamedTuple):
    start: int
    end: int
    indent: str | None
    """The indentation of a blank that takes statements; None for one that takes an expression."""
    is_item: bool
    """Whether it lies between brackets or commas. There a fill needs no brackets, and `r, c` is two items."""

    @property
    def takes_statements(self) -> bool:
        return self.indent is not None


class BadFill(Unreadable):
    """A fault in the fill of one blank. `at` is an index into `text`, the fill as it was laid out."""

    def __init__(self, reason: str, blank: int, text: str, at: int) -> None:
        super().__init__(reason, at)
        self.blank, self.text = blank, text


class Template(NamedTuple):
    code: str
    blanks: tuple[Blank, ...]

    def shown(self, fills: Sequence[str] = ()) -> str:
        """The code with the given fills in it, or else with its blanks numbered."""
        fills = fills or [f"___{number}___" for number in range(1, len(self.blanks) + 1)]
        return self._paste(fills, bracket_all=False)[0]

    def program(self, fills: Sequence[str]) -> str:
        """The program to run. Each fill must have closed its strings and brackets, and have no comment."""
        return self._paste(fills, bracket_all=True)[0]

    @property
    def trivial_fills(self) -> list[list[str]]:
        """Ways to fill every blank that take no thought."""
        return [["pass" if blank.takes_statements else value for blank in self.blanks] for value in "01"]

    def weakened(self, fills: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each program with a trivial fill in place of one that is not a constant, after its description."""
        for index, fill in enumerate(fills):
            is_constant = set(re.findall(r"\b[^\W\d]\w*", masked(fill))) <= {"True", "False", "None", "pass"}
            for trivial in () if is_constant else self.trivial_fills:
                program = self.program((*fills[:index], trivial[index], *fills[index + 1 :]))
                yield f"“{trivial[index]}” in blank {index + 1}", program

    def check(self, fills: Sequence[str]) -> None:
        """Raise `BadFill` unless the fills make a program."""
        source, spans = self._paste(fills, bracket_all=True)
        try:
            check_program(source)
        except Unreadable as fault:
            # A fault in the instructor's text is put down to the fill before it.
            index = max(sum(span.start <= fault.at for span in spans) - 1, 0)
            span = spans[index]
            raise BadFill(fault.reason, index, source[span], max(fault.at - span.start, 0)) from None
        for index, (blank, fill) in enumerate(zip(self.blanks, fills, strict=True)):
            try:
                if blank.takes_statements:
                    self._check_statements(fill)
            except Unreadable as fault:
                raise BadFill(fault.reason, index, fill, fault.at) from None

    def _check_statements(self, fill: str) -> None:
        if joined := re.match(r"(else|elif|except|finally)\b", fill) or re.search(r"(?m)^@.*\Z", fill):
            raise Unreadable("This is not Python on its own: it joins the lines given.", joined.start())
        check_imports(fill)
        given = re.findall(r"\bdef +(\w+)", masked(self.code))
        body = [node for node in statements(fill) if not isinstance(node, ast.Import | ast.ImportFrom)]
        functions = [node.name for node in body if isinstance(node, ast.FunctionDef)]
        # A whole function pasted into its own blank would be defined there, and never called.
        if len(functions) == len(body) and set(functions) & set(given):
            raise Unreadable("Leave out the “def” line, and all else that the question gives.")

    def _paste(self, fills: Sequence[str], bracket_all: bool) -> tuple[str, list[slice]]:
        """The code, and where in it each fill is."""
        text, done, spans = "", 0, []
        for blank, fill in zip(self.blanks, fills, strict=True):
            is_bare = blank.takes_statements or blank.is_item
            is_bare = is_bare or (not bracket_all and self._stands_clear(blank, fill))
            fill = fill.replace("\n", f"\n{blank.indent or ''}")
            text += self.code[done : blank.start] + ("" if is_bare else "(")
            spans.append(slice(len(text), len(text) + len(fill)))
            text += fill + ("" if is_bare else ")")
            done = blank.end
        return text + self.code[done:], spans

    def _stands_clear(self, blank: Blank, fill: str) -> bool:
        """Whether brackets round a fill would plainly change nothing."""
        leads = re.search(r"(\b(return|if|elif|while)|[^=!<>]=) *\Z", self.code[: blank.start])
        ends = re.match(r" *(:|#|\n|\Z)", self.code[blank.end :])
        return bool(leads and ends and "\n" not in fill) or fill.isidentifier()


@lru_cache(maxsize=32)
def parse_template(code: str) -> Template:
    """Find the blanks, each three or more underscores. One alone on a line takes statements."""
    nodes, bare = list(ast.walk(parse(code))), masked(code)
    uses = {place(code, n): type(n.ctx) for n in nodes if isinstance(n, ast.Name) and _BLANK.match(n.id)}
    alone = {place(code, n.value) for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Name)}
    blanks = []
    for blank in _BLANK.finditer(bare):
        before, after = bare[: blank.start()], bare[blank.end() :]
        indent = before.rpartition("\n")[2] if blank.start() in alone else None
        if blank.start() not in uses:
            raise Unreadable("A blank stands for an expression or for statements.", blank.start())
        if indent is not None and (indent + after.partition("\n")[0]).strip():
            raise Unreadable("A blank for statements needs a line of its own.", blank.start())
        is_item = before.rstrip().endswith(tuple("([{,")) and after.lstrip().startswith(tuple(")]},"))
        is_bracketed = sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
        blanks.append(
            Blank(*blank.span(), indent, is_item and is_bracketed and uses[blank.start()] is ast.Load)
        )
    if not 0 < len(blanks) <= MAX_BLANKS:
        raise Unreadable(f"The code needs from 1 to {MAX_BLANKS} blanks, each written as ____.")
    return Template(code, tuple(blanks))
