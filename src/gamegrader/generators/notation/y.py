"""A Y board, typed row by row."""

import re
from dataclasses import dataclass
from itertools import islice
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.tokens import Word
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers.y import EMPTY, Rows

_SPELLINGS = {"…": EMPTY * 3, r"\bblack\b|[●⚫]": "b", r"\bwhite\b|[○⚪]": "w", r"\bempty\b|[-_*e]": EMPTY}
_ROW_LABEL = r"\b(?:row ?)?\d{1,2}[:)]|\brow ?\d{1,2}\b|(?m:^ *\d{1,2}\.(?= ))"
# From the surest end of a row to the least sure.
_ROW_ENDS = (r"[/\\|;\n\])}]", ",", r"\s")

Y_WINNER = Word(
    {
        "black": ("b", "black has won", "black won"),
        "white": ("w", "white has won", "white won"),
        "neither": ("none", "nobody", "no one", "no-one", "no winner", "empty", "neither player"),
    }
)


@dataclass(frozen=True)
class YRows(Notation[Rows]):
    size: int

    keep = Keep.STOP
    multiline = True
    form = "the rows from the apex, parted by /, with b for Black, w for White and . for an empty cell"

    def parse(self, typed: Typed) -> Rows:
        typed = typed.replace(_ROW_LABEL, "/")
        for spelling, cells in _SPELLINGS.items():
            typed = typed.replace(spelling, cells)
        if stray := re.search(r"[^bw./\\|;,\s()\[\]{}'\"`]", typed.text):
            raise typed.unexpected(stray.start())
        lengths = list(range(1, self.size + 1))
        # A full stop is an empty cell, unless it is one too many.
        if len(_cells(typed.text)) == sum(lengths) + 1 and typed.text.endswith(EMPTY):
            typed = typed[:-1]
        cells = _cells(typed.text)
        splits = ([row for row in map(_cells, re.split(end, typed.text)) if row] for end in _ROW_ENDS)
        rows = next((split for split in splits if 1 < len(split) < len(cells)), None)
        if len(cells) != sum(lengths) or (rows and list(map(len, rows)) != lengths):
            raise typed.unreadable(f"The rows need {', '.join(map(str, lengths))} cells, in that order.")
        stream = iter(cells)
        return tuple("".join(islice(stream, length)) for length in lengths)

    def write(self, value: Rows) -> str:
        return " / ".join(value)

    def guess(self, rng: Random) -> Rows:
        return tuple("".join(rng.choices("bw", k=row + 1)) for row in range(self.size))


def _cells(text: str) -> str:
    return re.sub("[^bw.]", "", text)
