"""Cells as a game or a search takes them: a game, an order, and a count for each of some moves."""

import re
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from sympy import Rational

from gamegrader.generators.notation.lists import Labelled, ListOf
from gamegrader.generators.notation.numbers import Count
from gamegrader.generators.notation.typed import Typed

_CELL = r"[a-z] ?\d{1,3}(?!\d)"
_COLOUR = r"\b(?:black|white|[bw](?= ?[:\[a-z]))(?: plays)? ?:? ?"


@dataclass(frozen=True)
class CountOf(Count):
    """A count that may be followed by its unit: `24 calls`."""

    unit: str = ""

    def parse(self, typed: Typed) -> Rational:
        return super().parse(typed.replace(rf"(?<=\d) ?(?:more )?{self.unit}s?\Z", ""))


def _bare(typed: Typed) -> Typed:
    """Without the quotes of a Python list, or dashes between cells, which in a sequence only part them."""
    for before, number in pairwise(re.finditer(r"\b(\d{1,3})[.)](?!\d)", typed.text)):
        if int(number[1]) < int(before[1]):
            raise typed.unreadable("List the cells in the order of their numbers.", number.start())
    return typed.replace(r"(?<=[\d\]]) ?- ?(?=[a-z])|(?<=\d)'|'(?=[a-z]\d)", " ")


@dataclass(frozen=True)
class GameLine(ListOf[str]):
    """Both players' moves in turn. Colours, if given, must show that they are not grouped by player."""

    first: str = "black"

    form = "both players' moves in the order played, each as a cell (column letter, then row number)"

    def parse(self, typed: Typed) -> tuple[str, ...]:
        typed = _bare(typed)
        moves = super().parse(typed.replace(rf"{_COLOUR}(?=\[?{_CELL})", " "))
        found = list(re.finditer(rf"({_COLOUR})?\[?{_CELL}", typed.text))
        is_coloured = any(move[1] for move in found[1:])
        for turn, move in enumerate(found):
            if (move[1][0] == self.first[0]) != (turn % 2 == 0) if move[1] else is_coloured:
                reason = f"List the moves in turn, {self.first.title()} first, with every colour or none."
                raise typed.unreadable(reason, move.start())
        return moves


@dataclass(frozen=True)
class CellOrder(ListOf[str]):
    """Each of `cells` once. Any other cell of the board may be listed too, and is skipped."""

    cells: tuple[str, ...] = ()

    form = "every empty cell once, first to last, separated by commas"

    def parse(self, typed: Typed) -> tuple[str, ...]:
        order = tuple(name for name in super().parse(_bare(typed)) if name in self.cells)
        for name in self.cells:
            if name not in order:
                raise typed.unreadable(f"{name} is missing.", len(typed.text))
            if order.count(name) > 1:
                raise typed.unreadable(f"{name} is given more than once.", max(typed.text.rfind(name), 0))
        return order

    def guess(self, rng: Random) -> tuple[str, ...]:
        return tuple(rng.sample(self.cells, len(self.cells)))


class ByCell(Labelled[Rational]):
    """A count for some of the cells: `b2=677`, `b2 677`, `(b2, 677)` or `after b2: 677`."""

    form = "each move with its count, as cell=count, separated by commas, or “none”"

    def parse(self, typed: Typed) -> dict[str, Rational]:
        typed = typed.replace(r"""\bafter |["']""", "")
        pair = rf"[(\[] ?({_CELL})(?: ?[,;:=] ?| )(\d[^()\[\]=:]{{0,40}})[)\]](?= ?(?:[,;\n(\[\]}}]|and|\Z))"
        typed = typed.replace(pair, lambda match: f"{match[1]}={match[2]},")
        return super().parse(typed.replace(rf"\b({_CELL})(?: ?, ?|[ \t])(?=\d)", lambda cell: f"{cell[1]}="))

    def guess(self, rng: Random) -> dict[str, Rational]:
        return {rng.choice(self.labels): self.item.guess(rng)}
