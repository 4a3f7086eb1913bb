"""AND/OR expressions over cells."""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Literal, NamedTuple

from lark import Lark, Token

from gamegrader.generators.notation.arithmetic import Node, branches, parse_with
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.tokens import Cell
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers import OverBudget

MOST_CELL_SETS = 1000

_GRAMMAR = r"""
    ?any: all (_OR all)*
    ?all: term (_AND term)*
    ?term: CELL -> cell | _OPEN any _CLOSE

    CELL: /(\d+\. ?)?(black|white|b|w)\[([a-z]\d+|pass)\]|(\d+\. ?)?([a-z]\d+|pass)/
    _AND: /&&?|and(?!\d)|\/\\|[*^]/
    _OR: /\|\|?|or(?!\d)|\\\/|v(?!\d)|\+/
    _OPEN: /[(\[{]/
    _CLOSE: /[)\]}]/
    %ignore /\s+/
"""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="any", parser="lalr")


class Junction(NamedTuple):
    kind: Literal["&", "|"]
    terms: tuple["Junction | str", ...]


@dataclass(frozen=True)
class AndOr(Notation[Junction | str]):
    cell: Cell

    form = "cells joined by & (and) and | (or), with brackets"

    def parse(self, typed: Typed) -> Junction | str:
        typed.check_brackets()
        return self._build(parse_with(_parser(), typed), typed)

    def _build(self, node: Node, typed: Typed) -> Junction | str:
        if node.data == "cell":
            (name,) = (token for token in node.children if isinstance(token, Token))
            return self.cell.parse(typed[name.start_pos : name.end_pos])
        terms = tuple([self._build(branch, typed) for branch in branches(node)])
        return Junction("&" if node.data == "all" else "|", terms)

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


def names_in(expression: Junction | str) -> list[str]:
    """Its cells as they are written, repeats included."""
    if isinstance(expression, str):
        return [expression]
    return [name for term in expression.terms for name in names_in(term)]


def swapped(expression: Junction | str) -> Junction | str:
    """With AND for OR, and OR for AND."""
    if isinstance(expression, str):
        return expression
    return Junction("|" if expression.kind == "&" else "&", tuple([swapped(t) for t in expression.terms]))
