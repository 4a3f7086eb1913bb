"""A Y board, typed row by row."""

from dataclasses import dataclass
from itertools import islice
from random import Random

from gamegrader.generators.documents import Document
from gamegrader.generators.games.y.figure import YBoard
from gamegrader.generators.notation import (
    Notation,
    Token,
    Unreadable,
    Widget,
    Word,
    figure_widget,
    plain_match,
)
from gamegrader.solvers.y import EMPTY, Rows

# From the surest end of a row to the least sure.
_ROW_ENDS = "/, "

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

    multiline = True
    form = "the rows from the apex, parted by /, with b for Black, w for White and . for an empty cell"
    syntax = r"""
        value: piece piece* -> _rows
        piece: (spaced => ' ' | tight) (cells | row_end => '/' | "," => ',' | "\t" => ' ' | "(|[|{" | quote)
        cells: "black|●|⚫" => 'b' | "white|○|⚪" => 'w' | "empty|-|_|*|·" => '.' | "^" => '..'
            | with_tokens(drop(like('[bwe.]+'))) -> _as_typed
        row_end: "row" integer ":|=|)"? | integer ":|)" | line_start integer ("." | spaced)
            | like('[/\\|;\n\])}]+')
        guarded: cells
    """

    def read_plain(self, text: str) -> Rows:
        return self._rows(plain_match(r"[bw.]+( / [bw.]+)*", text)[0])

    def _as_typed(self, tokens: list[Token]) -> str:
        return tokens[0].cased.lower().replace("e", EMPTY)

    def _rows(self, *pieces: str) -> Rows:
        text = "".join(pieces)
        lengths = list(range(1, self.size + 1))
        # A full stop is an empty cell, unless it is one too many.
        if len(_cells(text)) == sum(lengths) + 1:
            text = text.removesuffix(EMPTY)
        cells = _cells(text)
        splits = ([row for row in map(_cells, text.split(end)) if row] for end in _ROW_ENDS)
        rows = next((split for split in splits if 1 < len(split) < len(cells)), None)
        if len(cells) != sum(lengths) or (rows and list(map(len, rows)) != lengths):
            raise Unreadable(f"The rows need {', '.join(map(str, lengths))} cells, in that order.")
        stream = iter(cells)
        return tuple("".join(islice(stream, length)) for length in lengths)

    def write(self, value: Rows) -> str:
        return " / ".join(value)

    def guess(self, rng: Random) -> Rows:
        return tuple("".join(rng.choices("bw", k=row + 1)) for row in range(self.size))

    def widget(self, statement: Document) -> Widget | None:
        return figure_widget("colours", YBoard(rows=tuple(EMPTY * (row + 1) for row in range(self.size))))


def _cells(text: str) -> str:
    return "".join(sign for sign in text if sign not in _ROW_ENDS)
