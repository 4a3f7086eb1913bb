"""An order of lettered lines, as an answer."""

import re
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from string import ascii_uppercase

from gamegrader.generators.documents import Document
from gamegrader.generators.notation import StepSequence, Token, Unreadable, Widget, Word, plain_list


@dataclass(frozen=True)
class LineOrder(StepSequence[tuple[int, ...]]):
    """Lines, typed as the letters that this student sees and known by their places in the file."""

    shown: tuple[int, ...]
    """The line that is lettered A, the one that is B, and so on."""
    originals: tuple[int, ...]
    """For each line, the first that reads the same."""
    use_all: bool

    syntax = r"""
        value: with_tokens(steps) -> _lines
        step: "line|lines|first"? _letters.entries
        joiner: then | "<" !"-" | "/" | bar
    """

    def read_plain(self, text: str) -> tuple[int, ...]:
        return self._lines(tuple(map(self._letters.read_plain_entry, plain_list(text))), [])

    @property
    def form(self) -> str:
        return f"the letters of {'all ' if self.use_all else ''}the lines, first to last, separated by commas"

    @property
    def _letters(self) -> Word:
        return Word.among(ascii_uppercase[: len(self.shown)])

    def _lines(self, order: tuple[str, ...], tokens: list[Token]) -> tuple[int, ...]:
        letters = ascii_uppercase[: len(self.shown)]
        dashes = sum(token.text == "-" and not after.space for token, after in pairwise(tokens))
        if dashes and not self.use_all and not 1 < dashes == len(order) - 1:
            raise Unreadable("Is that dash a range? Put commas between the letters.")
        if twice := [letter for letter in letters if order.count(letter) > 1]:
            raise Unreadable(f"Line {twice[0]} is given twice.")
        if self.use_all and (missing := [letter for letter in letters if letter not in order]):
            raise Unreadable(f"Every line is used, and {missing[0]} is not here.")
        return tuple(self.shown[letters.index(letter)] for letter in order)

    def letter(self, line: int) -> str:
        return ascii_uppercase[self.shown.index(line)]

    def write(self, value: tuple[int, ...]) -> str:
        return ", ".join(map(self.letter, value))

    def identity(self, value: tuple[int, ...]) -> str:
        return "".join(ascii_uppercase[self.originals[line]] for line in value)

    def guess(self, rng: Random) -> tuple[int, ...]:
        return tuple(rng.sample(self.shown, len(self.shown)))

    def widget(self, statement: Document) -> Widget | None:
        return {"kind": "order", "count": len(self.shown), "code": _listing(statement)}


def _listing(statement: Document) -> dict[str, str]:
    """Lines of code by letter. The script copies lines of prose from the page, with their mathematics."""
    last = statement[-1] if statement else ""
    is_listing = isinstance(last, str) and last.startswith("```\n")
    rows = re.findall(r"(?m)^([A-Z]) \| (.*(?:\n  \| .*)*)", str(last)) if is_listing else []
    return {letter: code.replace("\n  | ", "\n   ") for letter, code in rows}
