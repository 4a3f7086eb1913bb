"""The problem type `y.reduce`."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Self

from pydantic import Field, model_validator

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, part, table_score
from gamegrader.generators.documents import Document
from gamegrader.generators.games.y.figure import Triangle, YBoard
from gamegrader.generators.games.y.notation import Y_WINNER, YRows
from gamegrader.generators.notation import cell_name
from gamegrader.solvers.y import EMPTY, Rows, reduced, reductions, winner

# With two colours, a guess gets half of the cells right.
_GUESSED = Fraction(1, 3)
_WORDS = {"b": "black", "w": "white", EMPTY: "neither"}


class Mistake(NamedMistake):
    CORNER_COPIED = "Took a side off the board and left the other cells as they were."
    COLOURS_SWAPPED = "Every stone has the other colour.", "Look again at which letter is which colour."
    NO_MAJORITY = "Gave a colour to cells where neither has two of the three."
    WRONG_CELL = "Any other slip in the reduced board.", "Not every cell is right."
    WRONG_WINNER = "Not the player who joins the three sides.", "That is not the result."


class YReduce(Problem):
    """Reduce a Y board by one size, and say who has won.

    `reduced` is typed from the apex, as in `b / bw / b.w`, or with a row on each line. A board of another
    size is unreadable. With up to a sixth of the cells wrong, each loses its share of the marks; credit then
    falls faster, to nothing with a third of them wrong. `winner` is `black`, `white` or, on a board with
    empty cells, perhaps `neither`. It is marked against the board given, not the student's reduced one.
    """

    name = "y.reduce"
    title = "Reducing a Y board"
    mistakes = Mistake.meanings()

    rows: Triangle = Field(min_length=2, description="The rows from the apex, of `b`, `w` and `.` for empty.")

    class Options(Problem.Options):
        size: int = Field(6, ge=4, le=13, description="The side of the board.")
        empty: int = Field(0, ge=0, description="How many cells are empty: at most a third of them.")

        @model_validator(mode="after")
        def check_empty(self) -> Self:
            if self.empty > (most := self.size * (self.size + 1) // 6):
                raise ValueError(f"a board of side {self.size} may have {most} empty cells at most")
            return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        stones = options.size * (options.size + 1) // 2 - options.empty
        cells = [*(rng.choice(("bw", "wb")) * stones)[:stones], *EMPTY * options.empty]
        rng.shuffle(cells)
        stream = iter(cells)
        rows = tuple("".join(islice(stream, row + 1)) for row in range(options.size))
        sides = rows[-1], [row[0] for row in rows], [row[-1] for row in rows]
        # A side of one colour wins at a glance.
        is_plain = any(len(set(side)) == 1 for side in sides) or not set("bw") <= set("".join(reduced(rows)))
        return None if is_plain or reduced(rows) in _corners(rows) else cls(rows=rows)

    def statement(self) -> Document:
        return [
            "In the game of Y, a player wins with a chain of their stones that touches all three sides of "
            "the board. A corner belongs to both of its sides.",
            YBoard(rows=self.rows),
            "To **reduce** a board, make one with a row fewer. Cell $i$ of its row $r$ comes from three "
            "cells of the old board: cell $i$ of row $r$, and the two that touch it from below. It takes the "
            "colour that has at least two of the three, and is empty if neither does.",
        ]

    @part("reduced", weight=4, title="Reduced board")
    def ask_reduced(self) -> Part[Rows]:
        notation = YRows(len(self.rows) - 1)
        return Part("Reduce the board once.", notation, lambda: reduced(self.rows), by_key(self._refute))

    @part("winner")
    def ask_winner(self) -> Part[str]:
        prompt = "Who has won on the board shown: Black, White or neither?"
        mark = by_key(Mistake.WRONG_WINNER(), feedback=self._explain_winner)
        return Part(prompt, Y_WINNER, lambda: _WORDS[winner(self.rows)], mark)

    def solution(self) -> Document:
        smaller = reduced(self.rows)
        return [
            *self._explain_cell(len(smaller) - 1, 0),
            f"The same for every cell gives `{' / '.join(smaller)}`.",
            YBoard(rows=smaller),
            *self._explain_winner(),
        ]

    def difficulty(self) -> int:
        """The cells of the reduced board."""
        return sum(range(len(self.rows)))

    def _refute(self, given: Rows, key: Rows) -> Verdict:
        places = [(row, col) for row in range(len(key)) for col in range(row + 1)]
        slips = [(row, col) for row, col in places if given[row][col] != key[row][col]]
        if given in _corners(self.rows):
            hint = "That is a corner of the board as it stands. Each new cell comes from three old ones."
            verdict = Mistake.CORNER_COPIED(hint)
        elif given == tuple(row.translate(str.maketrans("bw", "wb")) for row in key):
            verdict = Mistake.COLOURS_SWAPPED()
        elif all(key[row][col] == EMPTY for row, col in slips):
            verdict = Mistake.NO_MAJORITY("A new cell is empty unless one colour has two of its three cells.")
        else:
            verdict = Mistake.WRONG_CELL()
        feedback: Document = [
            *self._explain_cell(*slips[0]),
            "This is the reduced board, with the cells to correct marked.",
            YBoard(rows=key, marked=[cell_name(*place) for place in slips]),
        ]
        return replace(verdict, score=table_score(len(slips), len(places), _GUESSED), feedback=feedback)

    def _explain_cell(self, row: int, col: int) -> Document:
        three = [cell_name(row, col), cell_name(row + 1, col), cell_name(row + 1, col + 1)]
        colour = reduced(self.rows)[row][col]
        result = "Neither colour has two" if colour == EMPTY else f"{_WORDS[colour].title()} has the majority"
        becomes = "empty" if colour == EMPTY else _WORDS[colour]
        return [
            f"The new {three[0]} comes from {', '.join(three)}. {result}, so it is {becomes}.",
            YBoard(rows=self.rows, marked=three),
        ]

    def _explain_winner(self) -> Document:
        steps = "\n".join(f"- `{' / '.join(rows)}`" for rows in reductions(self.rows))
        return [
            "A player has a winning chain exactly if they have one on the reduced board. So reduce again and "
            "again, until one cell is left:",
            steps,
            f"**{_WORDS[winner(self.rows)].title()}** has won.",
        ]


def _corners(rows: Rows) -> list[Rows]:
    """The three boards that are left by taking one side off."""
    return [rows[:-1], tuple(row[:-1] for row in rows[1:]), tuple(row[1:] for row in rows[1:])]
