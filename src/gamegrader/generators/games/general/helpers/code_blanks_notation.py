"""Python for the blanks of a template: which fill is for which blank, and each in a standard layout."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from gamegrader.generators.code import STRING, depths, masked, read_repaired, same_place
from gamegrader.generators.documents import Document
from gamegrader.generators.games.general.helpers.code_template import BadFill, Blank, Template
from gamegrader.generators.notation import Notation, Reading, Unreadable, Widget

MAX_CODE = 3_000

_NAMED = r"(?:[Bb]lank *|_+)(?P<named>\d\d?)(?:_+ *[:=]?| *[:=).])"
_LABEL = rf"(?:{_NAMED}|(?P<number>\d\d?)(?: *:| *=(?!=)|\)|\.(?=\s))|\((?P<bracketed>\d\d?)\):?(?=\s))"
_LABEL_STARTING_LINE = re.compile(rf"(?:^|;)[ \t]*{_LABEL}", re.MULTILINE)
_LABEL_ANYWHERE = re.compile(rf"(?:^|[;,\s])[ \t]?{_LABEL}")
_ONLY_LABEL = re.compile(r"\s*(?:(?:[Bb]lank *)?1 ?[:)]|_+1_+ ?[:=]?|1\. +(?=[\w(\[]))")


@dataclass(frozen=True)
class Fills(Notation[tuple[str, ...]]):
    """The fills of a template. They are readable if the program that they complete compiles."""

    template: Template

    multiline = True

    @property
    def form(self) -> str:
        if len(self.template.blanks) == 1:
            return "only the Python that goes in the blank"
        return "each blank's number and its Python, as in “1: n + 1; 2: total = 0”, or each on a new line"

    def reading(self, raw: str) -> Reading:
        if len(raw) > MAX_CODE:
            raise Unreadable(f"The fills may have {MAX_CODE:,} characters in all.", MAX_CODE)
        return Reading(read_repaired(raw, self._read))

    def write(self, value: tuple[str, ...]) -> str:
        if len(value) == 1:
            return value[0]
        labelled = [f"{number}: {fill}".replace("\n", "\n   ") for number, fill in enumerate(value, 1)]
        return ("\n" if any("\n" in fill for fill in value) else "; ").join(labelled)

    def identity(self, value: tuple[str, ...]) -> str:
        """The fills without the spaces that mean nothing."""
        spaces = re.compile(rf"({STRING}|^ +|(?<=\w) (?= *\w))|[ \t]", re.MULTILINE)
        return self.write(tuple(spaces.sub(r"\1", fill) for fill in value))

    def guess(self, rng: Random) -> tuple[str, ...]:
        return tuple(
            "pass" if blank.takes_statements else str(rng.randrange(3)) for blank in self.template.blanks
        )

    def widget(self, statement: Document) -> Widget | None:
        code, blanks = self.template
        starts, ends = [0, *(blank.end for blank in blanks)], [*(blank.start for blank in blanks), len(code)]
        return {
            "kind": "blanks",
            "around": [code[start:end] for start, end in zip(starts, ends, strict=True)],
            "statements": [blank.takes_statements for blank in blanks],
            "shown": self.template.shown(),
        }

    def _read(self, text: str) -> tuple[str, ...]:
        spans = [_trimmed(text, span) for span in self._split(text)]
        try:
            fills = laid_out(self.template, [text[span] for span in spans])
            self.template.check(fills)
        except BadFill as fault:
            span = spans[fault.blank]
            raise Unreadable(
                fault.reason, span.start + same_place(fault.text, fault.at, text[span])
            ) from None
        return fills

    def _split(self, text: str) -> list[slice]:
        blanks, code = self.template.blanks, _outside_brackets(text)
        if len(blanks) == 1:
            # Between square brackets, `1:` begins a slice.
            may_slice = self.template.code[: blanks[0].start].rstrip().endswith(("[", "{"))
            label = None if may_slice else _ONLY_LABEL.match(code)
            return [slice(label.end() if label else 0, len(code))]
        wanted = list(range(1, len(blanks) + 1))
        for pattern in (_LABEL_STARTING_LINE, _LABEL_ANYWHERE):
            labels = list(pattern.finditer(code))
            if sorted(map(_number, labels)) == wanted and not code[: labels[0].start()].strip():
                ends = [label.start() for label in labels[1:]] + [len(code)]
                spans = {_number(tag): slice(tag.end(), end) for tag, end in zip(labels, ends, strict=True)}
                return [spans[number] for number in wanted]
        if not (labels := list(_LABEL_STARTING_LINE.finditer(code))):
            for piece in (r"[^\s][^\n]*", r"[^\s;][^;]*"):
                if len(pieces := list(re.finditer(piece, code))) == len(blanks):
                    return [slice(*match.span()) for match in pieces]
        raise _mislabelled(text, labels, wanted)


def laid_out(template: Template, pieces: Sequence[str]) -> tuple[str, ...]:
    """The fills in a standard layout, given the repaired text of each."""
    fills = []
    for index, (blank, piece) in enumerate(zip(template.blanks, pieces, strict=True)):
        piece = piece[_trimmed(piece, slice(0, len(piece)))]
        try:
            fills.append(_fill(blank, piece))
        except Unreadable as fault:
            raise BadFill(fault.reason, index, piece, fault.at) from None
    return tuple(fills)


def _trimmed(text: str, span: slice) -> slice:
    """The span without white space and semicolons at its ends."""
    start = span.stop - len(text[span].lstrip().lstrip(";").lstrip())
    return slice(start, start + len(text[start : span.stop].rstrip().rstrip(";").rstrip()))


def _outside_brackets(text: str) -> str:
    """The text with its strings and what is in brackets overwritten, but for a label such as (2)."""
    code = masked(text)
    hidden = ['"' if depth else character for character, depth in zip(code, depths(code), strict=True)]
    for label in re.finditer(r"(?<![^\s;])\(\d\d?\)", code):
        if hidden[label.start()] == "(":
            hidden[label.start() : label.end()] = label[0]
    return "".join(hidden)


def _number(label: re.Match[str]) -> int:
    return int(label["named"] or label["number"] or label["bracketed"])


def _mislabelled(text: str, labels: list[re.Match[str]], wanted: list[int]) -> Unreadable:
    numbers = list(map(_number, labels))
    for index, (label, number) in enumerate(zip(labels, numbers, strict=True)):
        if number not in wanted or number in numbers[:index]:
            fault = f"Blank {number} is filled twice." if number in wanted else f"There is no blank {number}."
            return Unreadable(fault, label.end() - len(label[0].lstrip("; \t")))
    # An open string or bracket hides the labels after it.
    _check_closed(re.sub(r"(?m)(?<=^\d)\)", ":", text))
    if labels and (missing := [number for number in wanted if number not in numbers]):
        return Unreadable(f"Blank {missing[0]} is not filled.", len(text))
    return Unreadable("Each fill starts with its blank's number.")


def _fill(blank: Blank, text: str) -> str:
    """One fill with a line for each statement. Its strings and brackets must all be closed."""
    if not text:
        raise Unreadable("This blank is not filled.")
    if text.endswith(",") and not blank.is_item:
        raise Unreadable("Leave out this comma, or put the tuple in brackets.", len(text) - 1)
    _check_closed(text)
    if stray := re.search(r"\\(?!\n)|[^\S \t\n]|[\0-\x08]", masked(text)):
        raise Unreadable("This character cannot be read here.", stray.start())
    levels = depths(masked(text))

    def joined(match: re.Match[str]) -> str:
        if "\\" in match[0] or not blank.takes_statements or levels[match.start()]:
            return " "
        return "\n" + match[0].rpartition("\n")[2].expandtabs(4)

    return _aligned(re.sub(r"(?<![ \t])[ \t]*\\?\n[ \t\n]*", joined, text))


def _check_closed(text: str) -> None:
    for match in re.finditer(rf"({STRING})|['\"]", text):
        if not match[1] or "\n" in match[1]:
            raise Unreadable("This string is not closed on its line.", match.start())
    unclosed: list[int] = []
    for at, character in enumerate(masked(text)):
        if character in "([{":
            unclosed.append(at)
        elif character in ")]}" and not (unclosed and text[unclosed.pop()] + character in "() [] {}"):
            raise Unreadable("This bracket closes nothing.", at)
    if unclosed:
        raise Unreadable("This bracket is never closed.", unclosed[-1])


def _aligned(fill: str) -> str:
    """Indent the later lines to match the first, whose indentation a label or a spreadsheet loses."""
    first, *others = fill.split("\n")
    indents = [len(line) - len(line.lstrip(" ")) for line in others]
    if not indents:
        return fill
    margin = min(indents)
    all_are_inside = first.endswith(":") and 0 < margin == indents[0]
    return fill.replace("\n" + " " * margin, "\n    " if all_are_inside else "\n")
