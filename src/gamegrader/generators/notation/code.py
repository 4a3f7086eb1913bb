"""Python for the blanks of a template. The usual normaliser would harm code, so it has repairs of its own."""

import re
import unicodedata
from dataclasses import dataclass
from random import Random

from gamegrader.generators.interpreter.source import STRING, masked
from gamegrader.generators.interpreter.template import Blank, Template
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.typed import Typed, Unreadable

MAX_CODE = 3_000

_SIGNS = {"−": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "∞": "inf", "ˆ": "^"}
_CURLY_STRING = r"['‘’][^'‘’\n]*['‘’]|[\"“”„][^\"“”\n]*[\"“”]"
_NAMED = r"(?:[Bb]lank *|_+)(?P<named>\d\d?)(?:_+ *[:=]?| *[:=).])"
_LABEL = rf"(?:{_NAMED}|(?P<number>\d\d?)(?: *:| *=(?!=)|\)|\.(?=\s))|\((?P<bracketed>\d\d?)\):?(?=\s))"
_LABEL_STARTING_LINE = re.compile(rf"(?:^|;)[ \t]*{_LABEL}", re.MULTILINE)
_LABEL_ANYWHERE = re.compile(rf"(?:^|[;,\s])[ \t]?{_LABEL}")
_ONLY_LABEL = re.compile(r"\s*(?:(?:[Bb]lank *)?1 ?[:)]|_+1_+ ?[:=]?|1\. +(?=[\w(\[]))")


@dataclass(frozen=True)
class Fills(Notation[tuple[str, ...]]):
    """A text is readable if the program that it completes is in the subset."""

    template: Template

    multiline = True

    @property
    def form(self) -> str:
        if len(self.template.blanks) == 1:
            return "only the Python that goes in the blank"
        return "each blank's number and its Python, as in “1: n + 1; 2: total = 0”, or each on a new line"

    def read(self, raw: str) -> tuple[str, ...]:
        try:
            return self.parse(Typed.of(raw))
        except Unreadable as fault:
            if not raw.startswith("'"):
                raise
            try:  # It may be the quote with which a spreadsheet marks text.
                return self.parse(Typed.of(raw)[1:])
            except Unreadable as without_quote:
                raise max(fault, without_quote, key=lambda one: one.at) from None

    def parse(self, typed: Typed) -> tuple[str, ...]:
        return self.checked(self._split(repaired(typed)))

    def checked(self, pieces: list[Typed]) -> tuple[str, ...]:
        """The fills, given the repaired text of each."""
        fills = [_fill(blank, piece) for blank, piece in zip(self.template.blanks, pieces, strict=True)]
        self.template.program(fills)
        return tuple(fill.text for fill in fills)

    def write(self, value: tuple[str, ...]) -> str:
        if len(value) == 1:
            return value[0]
        labelled = [f"{number}: {fill}".replace("\n", "\n   ") for number, fill in enumerate(value, 1)]
        return ("\n" if any("\n" in fill for fill in value) else "; ").join(labelled)

    def identity(self, value: tuple[str, ...]) -> str:
        """Without the spaces that mean nothing."""
        spaces = re.compile(rf"({STRING}|^ +|(?<=\w) (?= *\w))|[ \t]", re.MULTILINE)
        return self.write(tuple(spaces.sub(r"\1", fill) for fill in value))

    def guess(self, rng: Random) -> tuple[str, ...]:
        return tuple(
            "pass" if blank.takes_statements else str(rng.randrange(3)) for blank in self.template.blanks
        )

    def _split(self, typed: Typed) -> list[Typed]:
        blanks, code = self.template.blanks, _outside_brackets(typed)
        if len(blanks) == 1:
            # Between square brackets, `1:` begins a slice.
            may_slice = self.template.code[: blanks[0].start].rstrip().endswith(("[", "{"))
            label = None if may_slice else _ONLY_LABEL.match(code)
            return [typed[label.end() if label else 0 :]]
        wanted = list(range(1, len(blanks) + 1))
        for pattern in (_LABEL_STARTING_LINE, _LABEL_ANYWHERE):
            labels = list(pattern.finditer(code))
            if sorted(map(_number, labels)) == wanted and not code[: labels[0].start()].strip():
                ends = [label.start() for label in labels[1:]] + [len(code)]
                pieces = {_number(one): typed[one.end() : end] for one, end in zip(labels, ends, strict=True)}
                return [pieces[number] for number in wanted]
        if not (labels := list(_LABEL_STARTING_LINE.finditer(code))):
            for piece in (r"[^\s][^\n]*", r"[^\s;][^;]*"):
                if len(found := list(re.finditer(piece, code))) == len(blanks):
                    return [typed[one.start() : one.end()] for one in found]
        raise _mislabelled(typed, labels, wanted)


def repaired(typed: Typed) -> Typed:
    """Without comments, and with what a word processor or a phone changed put back, except inside strings."""

    def repair(found: re.Match[str]) -> str:
        if found["string"]:
            return found[0]
        if found["curly"]:
            quote = "'" if found[0][0] in "'‘’" else '"'
            return quote + found[0][1:-1] + quote
        return _plain(found[0]) if found["sign"] else ""

    if len(typed.text) > MAX_CODE:
        raise typed.unreadable(f"The fills may have {MAX_CODE:,} characters in all.", MAX_CODE)
    typed = typed.replace("\r\n?|[\u2028\u2029\x85]", "\n")
    dropped = r"#[^\n]*|```(?:python3?|py)\b|`"
    return typed.replace(
        rf"(?P<string>{STRING})|(?P<curly>{_CURLY_STRING})|{dropped}|(?P<sign>[^\0-~])", repair
    )


def _plain(character: str) -> str:
    if unicodedata.decomposition(character).startswith("<wide>"):
        return unicodedata.normalize("NFKC", character)
    by_category = {"Cf": "", "Zs": " ", "Pd": "-"}.get(unicodedata.category(character), character)
    return _SIGNS.get(character, by_category)


def _outside_brackets(typed: Typed) -> str:
    """The text with its strings and what is in brackets overwritten, but for a label such as (2)."""
    code = masked(typed.text)
    hidden = ['"' if depth else one for one, depth in zip(code, Typed.of(code).depths(), strict=True)]
    for label in re.finditer(r"(?<![^\s;])\(\d\d?\)", code):
        if hidden[label.start()] == "(":
            hidden[label.start() : label.end()] = label[0]
    return "".join(hidden)


def _number(label: re.Match[str]) -> int:
    return int(label["named"] or label["number"] or label["bracketed"])


def _mislabelled(typed: Typed, labels: list[re.Match[str]], wanted: list[int]) -> Unreadable:
    numbers = list(map(_number, labels))
    for index, (label, number) in enumerate(zip(labels, numbers, strict=True)):
        if number not in wanted or number in numbers[:index]:
            fault = f"Blank {number} is filled twice." if number in wanted else f"There is no blank {number}."
            return typed.unreadable(fault, label.end() - len(label[0].lstrip("; \t")))
    # An open string or bracket hides the labels after it.
    _check_closed(typed.replace(r"(?m)(?<=^\d)\)", ":"))
    if labels and (missing := [number for number in wanted if number not in numbers]):
        return typed.unreadable(f"Blank {missing[0]} is not filled.", len(typed.text))
    return typed.unreadable("Each fill starts with its blank's number.")


def _fill(blank: Blank, typed: Typed) -> Typed:
    """One fill, closed in on itself, with a line for each statement."""
    typed = typed.strip().strip(";").strip()
    if not typed.text:
        raise typed.unreadable("This blank is not filled.")
    if typed.text.endswith(",") and not blank.is_item:
        raise typed.unreadable("Leave out this comma, or put the tuple in brackets.", len(typed.text) - 1)
    _check_closed(typed)
    depths = Typed.of(masked(typed.text)).depths()

    def joined(found: re.Match[str]) -> str:
        if "\\" in found[0] or not blank.takes_statements or depths[found.start()]:
            return " "
        return "\n" + found[0].rpartition("\n")[2].expandtabs(4)

    typed = typed.replace(r"(?<![ \t])[ \t]*\\?\n[ \t\n]*", joined)
    if stray := re.search(r"\\|[^\S \t\n]|[\0-\x08]", masked(typed.text)):
        raise typed.unexpected(stray.start())
    return _aligned(typed)


def _check_closed(typed: Typed) -> None:
    for found in re.finditer(rf"({STRING})|['\"]", typed.text):
        if not found[1] or "\n" in found[1]:
            raise typed.unreadable("This string is not closed on its line.", found.start())
    Typed(masked(typed.text), typed.places).check_brackets()


def _aligned(typed: Typed) -> Typed:
    """A label or a spreadsheet loses the first line's indentation, but the other lines imply it."""
    first, *others = typed.text.split("\n")
    indents = [len(line) - len(line.lstrip(" ")) for line in others]
    if not indents:
        return typed
    margin = min(indents)
    all_are_inside = first.endswith(":") and 0 < margin == indents[0]
    return typed.replace("\n" + " " * margin, "\n    " if all_are_inside else "\n")
