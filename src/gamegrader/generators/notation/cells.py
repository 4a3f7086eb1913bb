"""Cells of a board: one by its name, a game, an order, and a count for each of some moves."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from string import ascii_lowercase

from sympy import Rational

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.lists import Labelled, ListOf
from gamegrader.generators.notation.plain import plain_list, plain_match
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.generators.notation.widgets import Widget, board_widget

PASS = "pass"


def cell_name(row: int, col: int) -> str:
    return f"{ascii_lowercase[col]}{row + 1}"


@lru_cache(maxsize=1024)
def cell_place(name: str) -> tuple[int, int]:
    return int(name[1:]) - 1, ascii_lowercase.index(name[0])


@dataclass(frozen=True)
class Cell(Notation[str]):
    """`b2`, or as a move, `B[b2]` or `Black b2`."""

    rows: int
    cols: int
    may_pass: bool = False
    empty: tuple[str, ...] = ()
    """What a guess is among: even someone who does no work can see which cells are taken."""
    played: tuple[str, ...] = ()
    """Moves made since the position in the statement's figure, which the widget adds to it."""

    form = "a cell: its column letter, then its row number"
    plural_form = "cells (column letter, then row number)"
    syntax = r"""
        value: cell
        cell: ("black|white|black's|white's" "plays|to|at|on|:|should play"? | "b|w" spaced)? name
            | "black|white|b|w"? "[" name "]"
        name: letter (integer | "_" wrapped(integer)) -> _on_the_board | "pass|passes|passing" -> _passing
        answer: once(drop(numbering)? value)
        guarded: letter integer | "pass"
        qualifiers: "suicide|superko|ko|occupied"
    """

    def read_plain_entry(self, text: str) -> str:
        if text == PASS:
            return self._passing()
        letter, number = plain_match("([A-Za-z])([1-9][0-9]?)", text).groups()
        return self._on_the_board(letter.lower(), int(number))

    def _on_the_board(self, letter: str, number: int) -> str:
        row, col = cell_place(f"{letter}{number}")
        if not (0 <= row < self.rows and col < self.cols):
            last = cell_name(self.rows - 1, self.cols - 1)
            raise Unreadable(f"{letter}{number} is off the board, which runs from a1 to {last}.")
        return cell_name(row, col)

    def _passing(self) -> str:
        if not self.may_pass:
            raise Unreadable("There is no passing in this game.")
        return PASS

    def guess(self, rng: Random) -> str:
        return (
            rng.choice(self.empty) if self.empty else cell_name(*map(rng.randrange, (self.rows, self.cols)))
        )

    def widget(self, statement: Document) -> Widget | None:
        board, words = first_figure(statement), [PASS] if self.may_pass else []
        # A stone hides its cell's label.
        later = {"played": self.played, "tags": dict(getattr(board, "labels", {}))} if self.played else {}
        return board_widget("pick", board, mode="one", words=words, **later)


Move = tuple[int | None, str | None, str]
"""Its number, its colour and its cell."""


@dataclass(frozen=True)
class GameLine(ListOf[str]):
    """Both players' moves in turn. Colours, if given, must show that they are not grouped by player."""

    first: str = "black"

    form = "both players' moves in the order played, each as a cell (column letter, then row number)"
    syntax = r"""
        value: none -> collected | listed((numbering | => None) move -> collected, then) -> _in_turn
        move: colour "plays"? ":"? item | item round(colour) -> swapped
            | like('[bw][a-z]') integer -> _run_together / (=> None) item
        colour: "black|b" => 'black' | "white|w" => 'white'
        qualifiers: colour | side
    """

    def read_plain(self, text: str) -> tuple[str, ...]:
        return tuple(map(self.item.read_plain_entry, plain_list(text)))

    def _run_together(self, letters: str, row: int) -> list[str]:
        return ["black" if letters[0] == "b" else "white", self.item.read(f"{letters[1]}{row}")]

    def _in_turn(self, moves: tuple[Move, ...]) -> tuple[str, ...]:
        numbers = [number for number, _, _ in moves if number is not None]
        if len(set(numbers)) == len(moves):
            moves = tuple(sorted(moves))
        elif numbers != sorted(numbers):
            raise Unreadable("List the moves in the order of their numbers.")
        is_coloured = any(colour for _, colour, _ in moves[1:])
        for turn, (_, colour, _) in enumerate(moves):
            if (colour == self.first) != (turn % 2 == 0) if colour else is_coloured:
                raise Unreadable(
                    f"List the moves in turn, {self.first.title()} first, with every colour or none."
                )
        return tuple(name for _, _, name in moves)

    def widget(self, statement: Document) -> Widget | None:
        return board_widget("pick", first_figure(statement), mode="list", alternates=True, none="none")


@dataclass(frozen=True)
class CellOrder(ListOf[str]):
    """Each of `cells` once. A cell with a stone on it may be listed too."""

    cells: tuple[str, ...] = ()

    form = "every empty cell once, first to last, separated by commas"
    syntax = "value: in_turn -> _checked"

    def read_plain(self, text: str) -> tuple[str, ...]:
        return self._checked(super().read_plain(text))

    def _checked(self, listed: tuple[str, ...]) -> tuple[str, ...]:
        for name in self.cells:
            if listed.count(name) != 1:
                raise Unreadable(f"{name} is {'given more than once' if name in listed else 'missing'}.")
        return listed

    def guess(self, rng: Random) -> tuple[str, ...]:
        return tuple(rng.sample(self.cells, len(self.cells)))


class ByCell(Labelled[Rational]):
    """A count for some of the cells: `b2=677`, `b2 677`, `(b2, 677)` or `after b2: 677`."""

    form = "each move with its count, as cell=count, separated by commas, or “none”"
    syntax = r"""
        entry: pair | "(|[" pair ")|]"
        pair: labelled("after"? quote? named(labels) quote?, beside | ",", item | round(item))
    """
    read_plain = Labelled.read_plain

    def guess(self, rng: Random) -> dict[str, Rational]:
        return {rng.choice(self.labels): self.item.guess(rng)}

    def widget(self, statement: Document) -> Widget | None:
        return board_widget("labels", first_figure(statement), example="12", none="none")
