"""Reading LaTeX. Environments and text are taken apart here, since math-core reads too few of their forms."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from gamegrader.generators.documents.maths.expressions import expression, stand_in
from gamegrader.generators.documents.maths.grids import ENVIRONMENTS, MOST_COLUMNS, Entry, Line, grid
from gamegrader.generators.documents.maths.tree import BadFormula, Grid, Item, Row, Rule, Styled, depth

LONGEST_FORMULA = 4000
LONGEST_REMEMBERED = 200
MOST_OPEN_BRACES = 20
DEEPEST = 12
"""Typst stops at a depth of its own, so this leaves room for the lists that a formula may be in."""
DEEPEST_GRID = 3
"""Each grid around a cell trebles the time that printing it takes."""

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
_TOO_DEEP = "it is nested too deeply"
_ENDS_A_CELL = "&", "\\\\", r"\end"
_LINES: dict[str, Rule] = {r"\hdashline": "dashed", r"\toprule": "heavy", r"\bottomrule": "heavy"}
_LINES |= dict.fromkeys((r"\hline", r"\midrule", r"\cline", r"\cmidrule"), "solid")
_TEXT = {rf"\text{face}" for face in ("", "bf", "it", "tt", "sf", "sc", "rm")} | {r"\emph"}
_SYNONYMS = {
    **dict.fromkeys((r"\mbox", r"\hbox", r"\textnormal", r"\textup", r"\textmd"), r"\text"),
    **dict.fromkeys((r"\mathbbm", r"\mathds"), r"\mathbb"),
    **dict.fromkeys((r"\ldots", r"\dots", r"\dotsc"), "…"),
    **dict.fromkeys((r"\cr", r"\newline"), "\\\\"),
    **dict.fromkeys((r"\nicefrac", r"\sfrac"), r"\tfrac"),
    r"\colon": r"\,{:}\;",
    r"\dotsb": r"\cdots",
    r"\pmb": r"\boldsymbol",
    r"\qed": r"\square",
}
# These adjust TeX's own layout, and change no meaning.
_IGNORED = re.compile(
    r"\\(?:nonumber|notag|smash|ensuremath|mathnormal|math[clr]lap|allowbreak|nobreak|hfill?|strut|centering"
    r"|tiny|scriptsize|footnotesize|small|normalsize|[lL]arge|LARGE|[hH]uge)(?![a-zA-Z])"
    r"|\\(?:renewcommand\{?\\arraystretch\}?|def\\arraystretch)\{[\d.]+\}|\\label\{[^{}]*\}"
)
_DOTS_IN_A_SUM = re.compile(r"\\dots(?=\s*(?:[-+=<>]|\\(?:times|cdot|oplus|le|ge|leq|geq|cup|cap)\b))")
_ROW_SPACING = re.compile(r"(?<=\\\\)\[ *-?[\d.]+ *[a-z]{2} *\]")
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|futurelet|(?:re|provide|new|renew)command|Declare\w+)")
_COLOUR = re.compile(r"\\(?:text)?color(?![a-zA-Z])")


def read(latex: str, is_display: bool) -> Row | None:
    """The formula, or None if it cannot be typeset. Every medium then shows it as it was typed."""
    return (_remembered if len(latex) <= LONGEST_REMEMBERED else _read_or_none)(latex, is_display)


def fault(latex: str, is_display: bool) -> str | None:
    """Why the formula would not be shown as its author meant."""
    try:
        _read(latex, is_display)
    except BadFormula as error:
        return str(error)
    if _COLOUR.search(latex):
        return r"paper has no colours, so use \mathbf, \underline or \boxed"
    return None


def _read_or_none(latex: str, is_display: bool) -> Row | None:
    try:
        return _read(latex, is_display)
    except BadFormula:
        return None


_remembered = lru_cache(maxsize=4096)(_read_or_none)


def _read(latex: str, is_display: bool) -> Row:
    if len(latex) > LONGEST_FORMULA:
        raise BadFormula(f"it has more than {LONGEST_FORMULA:,} characters")
    if not (latex := " ".join(latex.split())).isprintable():
        raise BadFormula("it has a character that cannot be shown")
    formula = _Reader(latex, is_display).whole()
    if not formula:
        raise BadFormula("it shows nothing")
    if depth(formula) > DEEPEST or depth(formula, Grid) > DEEPEST_GRID:
        raise BadFormula(_TOO_DEEP)
    return formula


class _Reader:
    """Rewrites LaTeX into what math-core reads, with a stand-in for each environment."""

    def __init__(self, latex: str, is_display: bool) -> None:
        # Short rows are filled out, so a few characters could otherwise make very many cells.
        self.cells_left = 2 * len(latex)
        latex = _DOTS_IN_A_SUM.sub(r"\\cdots", _ROW_SPACING.sub("", latex))
        self.tokens = [_SYNONYMS.get(token, token) for token in _TOKEN.findall(_IGNORED.sub(" ", latex))]
        self.tokens.reverse()
        self.is_display, self.open_groups = is_display, 0
        self.made: list[Item] = []
        self.tag = ""

    def whole(self) -> Row:
        lines = self._lines("equation", self.is_display)
        if self.tokens:
            raise BadFormula(r"it has an \end with no \begin")
        return self._unwrapped(lines)

    def _unwrapped(self, lines: list[Line]) -> Row:
        r"""Lines that are in no environment are aligned at any &, and otherwise centred."""
        has_columns = any(len(line.entries) > 1 for line in lines)
        if len(lines) == 1 and not (has_columns or lines[0].tag):
            return lines[0].entries[0].body
        return (self._grid("aligned" if has_columns else "gathered", "", lines),)

    def _grid(self, name: str, columns: str, lines: list[Line]) -> Item:
        self.cells_left -= len(lines) * max(sum(entry.span for entry in line.entries) for line in lines)
        if self.cells_left < 0:
            raise BadFormula("it has too many empty cells")
        return grid(ENVIRONMENTS[name], columns, lines)

    def _environment(self) -> str:
        given = self._argument()
        if (name := given.removesuffix("*")) not in ENVIRONMENTS:
            raise BadFormula(f"unknown environment “{given[:30]}”")
        columns = ""
        if not ENVIRONMENTS[name].columns:
            self._option()
            columns = self._argument() or "c"
        elif name in ("alignat", "alignedat"):
            self._argument()
        elif given.endswith("matrix*"):
            columns = self._option() * MOST_COLUMNS
        lines = self._lines(name, ENVIRONMENTS[name].size == "display")
        if not (self._takes(r"\end") and self._argument() == given):
            raise BadFormula(rf"\begin{{{given}}} has no \end{{{given}}}")
        if name in ("equation", "displaymath"):
            return self._stand_in(Styled(self._unwrapped(lines), "display"))
        return self._stand_in(self._grid(name, columns, lines))

    def _stand_in(self, item: Item) -> str:
        self.made.append(item)
        return stand_in(len(self.made) - 1)

    def _lines(self, name: str, is_display: bool, ends: Collection[str] = _ENDS_A_CELL) -> list[Line]:
        lines: list[Line] = []
        while not lines or self._takes("\\\\"):
            lines.append(line := Line(rules=self._rules()))
            while not line.entries or self._takes("&"):
                line.entries.append(self._entry(name, is_display, len(line.entries), ends))
            if self.tag and ENVIRONMENTS[name].size == "display":
                line.tag, self.tag = expression(self.tag, False, self.made), ""
        return lines

    def _rules(self) -> dict[int, Rule]:
        rules: dict[int, Rule] = {}
        while self._next() in _LINES:
            command, first, last = self.tokens.pop(), 1, MOST_COLUMNS
            if command in (r"\cline", r"\cmidrule"):
                if not (span := re.fullmatch(r"(\d\d?)-(\d\d?)", self._argument().replace(" ", ""))):
                    raise BadFormula(rf"{command} needs its columns, as in {command}{{2-3}}")
                first, last = map(int, span.groups())
            rules |= {at: "heavy" if at in rules else _LINES[command] for at in range(first - 1, last)}
        return rules

    def _entry(self, name: str, is_display: bool, column: int, ends: Collection[str]) -> Entry:
        span, own_column = "1", ""
        if self._takes(r"\multicolumn"):
            span, own_column = self._argument().strip(), self._argument()
            if not re.fullmatch(r"[1-9]\d?", span):
                raise BadFormula(r"\multicolumn needs a number of columns")
        self._next()
        latex = self._text((r"\text",), ends) if name == "tabular" else self._maths(ends)
        if ENVIRONMENTS[name].size == "display" and column % (3 if name == "eqnarray" else 2) == 1:
            # The sign that lines are aligned at is spaced as if something stood on each side of it.
            latex = f"{{}}{latex}{{}}"
        return Entry(expression(latex, is_display, self.made), int(span), own_column)

    def _maths(self, ends: Collection[str]) -> str:
        self._open()
        latex: list[str] = []
        while self.tokens and self.tokens[-1] not in ends:
            match token := self.tokens.pop():
                case "{":
                    latex.append(f"{{{self._closed(self._maths(['}']))}}}")
                case r"\begin":
                    latex.append(self._environment())
                case r"\substack" if self._takes("{"):
                    lines = self._lines("subarray", False, (*_ENDS_A_CELL, "}"))
                    latex.append(self._closed(self._stand_in(self._grid("subarray", "c", lines))))
                case r"\tag":
                    is_bare, tag = self._takes("*"), self._text_argument((r"\text",))
                    self.tag = tag if is_bare else f"({tag})"
                case _ if token in _TEXT:
                    latex.append(f"{{{self._text_argument((token,))}}}")
                case "%" if "".join(latex[-2:]).rstrip()[-1:].isdigit():
                    latex.append(r"\%")
                case "%":
                    raise BadFormula(r"write \% for a percent sign, and leave comments out")
                case "\\\\":
                    raise BadFormula(r"it has a \\ inside braces")
                case _ if _DEFINITION.fullmatch(token):
                    raise BadFormula("commands cannot be defined, so write each one out")
                case r"\ref" | r"\eqref":
                    raise BadFormula(r"lines are not numbered, so give one a \tag and name that")
                case _:
                    latex.append(token)
        self.open_groups -= 1
        return "".join(latex)

    def _text_argument(self, commands: tuple[str, ...]) -> str:
        if not self._takes("{"):
            raise BadFormula(f"{commands[-1]} needs its text in braces")
        return self._closed(self._text(commands, ["}"]))

    def _text(self, commands: tuple[str, ...], ends: Collection[str]) -> str:
        """Words in the faces that the commands give, with any maths among them brought out."""
        self._open()
        latex = []
        while self.tokens and self.tokens[-1] not in ends:
            if words := "".join(self._words(ends)):
                if self.tokens and self.tokens[-1] in _ENDS_A_CELL:
                    words = words.rstrip()
                latex.append("".join(f"{command}{{" for command in commands) + words + "}" * len(commands))
            elif (token := self.tokens.pop()) in _TEXT:
                latex.append(self._text_argument((*commands, token)))
            elif token == "{":
                latex.append(self._closed(self._text(commands, ["}"])))
            else:
                closer = "$" if token == "$" else r"\)"
                latex.append(f"{{{self._closed(self._maths([closer]), closer)}}}")
        self.open_groups -= 1
        return "".join(latex)

    def _words(self, ends: Collection[str]) -> Iterator[str]:
        while self.tokens and self.tokens[-1] not in (*ends, *_TEXT, "{", "$", r"\("):
            token = self.tokens.pop()
            if token.startswith("\\") and self.tokens[-1:] == ["{"]:
                token += f"{{{self._argument()}}}"
                if "%" in token or token.count("{") > MOST_OPEN_BRACES or _DEFINITION.search(token):
                    raise BadFormula("its text is too intricate")
            yield f"\\{token}" if token in ("_", "#", "%", "&") else token

    def _argument(self) -> str:
        """What is in the next pair of braces, as it was typed."""
        if not self._takes("{"):
            raise BadFormula("a “{” is missing")
        depth, taken = 0, []
        while self.tokens and (depth or self.tokens[-1] != "}"):
            taken.append(self.tokens.pop())
            depth += (taken[-1] == "{") - (taken[-1] == "}")
        return self._closed("".join(taken))

    def _option(self) -> str:
        """The letter in an option such as `[r]`."""
        if self._next() == "[" and self.tokens[-3:-2] == ["]"]:
            return [self.tokens.pop() for _ in range(3)][1]
        return ""

    def _open(self) -> None:
        self.open_groups += 1
        if self.open_groups > MOST_OPEN_BRACES:
            raise BadFormula(_TOO_DEEP)

    def _closed(self, latex: str, closer: str = "}") -> str:
        if not self._takes(closer):
            raise BadFormula(f"a “{closer}” is missing")
        return latex

    def _takes(self, token: str) -> bool:
        return self._next() == token and bool(self.tokens.pop())

    def _next(self) -> str:
        """The next token that is not a space, which stays to be taken."""
        while self.tokens[-1:] == [" "]:
            self.tokens.pop()
        return self.tokens[-1] if self.tokens else ""
