"""AND/OR expressions over cells."""

import re
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, NamedTuple

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.cells import Cell
from gamegrader.generators.notation.plain import NotPlain
from gamegrader.generators.notation.widgets import Widget, board_widget
from gamegrader.solvers import OverBudget

MOST_CELL_SETS = 1000
_DEEPEST_PLAIN = 10
_SIGNS: dict[str, Literal["&", "|"]] = {" & ": "&", " | ": "|"}


class Junction(NamedTuple):
    kind: Literal["&", "|"]
    terms: tuple["Junction | str", ...]


@dataclass(frozen=True)
class AndOr(Notation[Junction | str]):
    cell: Cell

    form = "cells joined by & (and) and | (or), with brackets"
    syntax = r"""
        value: (=> '|') some(all_of, "\n"? (bar bar? | "or|v|+") "\n"?) -> _joined
        all_of: (=> '&') some(term, "\n"? "&|and|*|·|^" "\n"?) -> _joined
        term: drop(numbering)? cell | bracketed("\n"? value "\n"?)
        guarded: cell.guarded
        qualifiers: guarded
    """

    def read_plain(self, text: str) -> Junction | str:
        # The terms and signs so far, for each open bracket.
        levels: list[list[Any]] = [[]]
        for piece in re.findall(r" [&|] |\w+|.", text, re.DOTALL):
            if piece == "(" and len(levels) < _DEEPEST_PLAIN:
                levels.append([])
            elif piece == ")" and levels[1:]:
                inner = _plain_junction(levels.pop())
                levels[-1].append(inner)
            else:
                levels[-1].append(piece if piece in _SIGNS else self.cell.read_plain_entry(piece))
        if levels[1:]:
            raise NotPlain
        return _plain_junction(levels[0])

    def _joined(self, kind: Literal["&", "|"], terms: tuple[Junction | str, ...]) -> Junction | str:
        return Junction(kind, terms) if terms[1:] else terms[0]

    def write(self, value: Junction | str) -> str:
        if isinstance(value, str):
            return value
        terms = [term if isinstance(term, str) else f"({self.write(term)})" for term in value.terms]
        return f" {value.kind} ".join(terms)

    def same(self, given: Junction | str, key: Junction | str) -> bool:
        """Without negation, two expressions are equivalent just when their minimal cell sets are equal."""
        return cell_sets(given, least=True) == cell_sets(key, least=True)

    def guess(self, rng: Random) -> Junction:
        return Junction("|", (self.cell.guess(rng), self.cell.guess(rng)))

    def widget(self, statement: Document) -> Widget | None:
        return board_widget("expression", first_figure(statement))


def _plain_junction(pieces: list[Any]) -> Junction | str:
    """Of terms with the same sign between each two."""
    terms, signs = tuple(pieces[::2]), set(pieces[1::2])
    if len(pieces) % 2 == 0 or len(signs) > 1 or not signs <= _SIGNS.keys() or _SIGNS.keys() & terms:
        raise NotPlain
    return Junction(_SIGNS[signs.pop()], terms) if signs else terms[0]


def cell_sets(expression: Junction | str, least: bool = False) -> frozenset[frozenset[str]]:
    """The terms of its expansion. With `least`, only those that contain no other."""
    if isinstance(expression, str):
        return frozenset([frozenset([expression])])
    sets = cell_sets(expression.terms[0], least)
    for term in expression.terms[1:]:
        others = cell_sets(term, least)
        if (len(sets) * len(others) if expression.kind == "&" else len(sets) + len(others)) > MOST_CELL_SETS:
            raise OverBudget(f"the expression has more than {MOST_CELL_SETS:,} cell sets")
        sets = frozenset(a | b for a in sets for b in others) if expression.kind == "&" else sets | others
        if least:
            sets = frozenset(cells for cells in sets if not any(other < cells for other in sets))
    return sets
