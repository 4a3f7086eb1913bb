"""Strategies: AND/OR expressions over cells, and trees of moves."""

import re
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Literal, NamedTuple

from lark import Lark, Token

from gamegrader.generators.notation.arithmetic import Node, branches, parse_with
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.tokens import Cell
from gamegrader.generators.notation.typed import MAX_NESTING, Typed
from gamegrader.solvers import OverBudget

MOST_CELL_SETS = 1000

_GRAMMAR = r"""
    ?any: all (_OR all)*
    ?all: term (_AND term)*
    ?term: CELL -> cell | _OPEN any _CLOSE

    forest: branch (_COMMA branch)*
    branch: CELL+ (_OPEN forest _CLOSE)?

    CELL: /(\d+\. ?)?(black|white|b|w)\[([a-z]\d+|pass)\]|(\d+\. ?)?([a-z]\d+|pass)/
    _AND: /&&?|and\b|\/\\/
    _OR: /\|\|?|or\b|\\\//
    _OPEN: /[(\[{]/
    _CLOSE: /[)\]}]/
    _COMMA: /[,;]/
    %ignore /\s+/
"""


@cache
def _parser(start: str) -> Lark:
    return Lark(_GRAMMAR, start=start, parser="lalr")


def _cells(node: Node, cell: Cell, typed: Typed) -> list[str]:
    return [cell.parse(typed[t.start_pos : t.end_pos]) for t in node.children if isinstance(t, Token)]


class Junction(NamedTuple):
    kind: Literal["&", "|"]
    terms: tuple["Junction | str", ...]


@dataclass(frozen=True)
class AndOr(Notation[Junction | str]):
    cell: Cell

    form = "cells joined by & (and) and | (or), with brackets"

    def parse(self, typed: Typed) -> Junction | str:
        typed.check_brackets()
        return self._build(parse_with(_parser("any"), typed), typed)

    def _build(self, node: Node, typed: Typed) -> Junction | str:
        if node.data == "cell":
            return _cells(node, self.cell, typed)[0]
        terms = tuple([self._build(branch, typed) for branch in branches(node)])
        return Junction("&" if node.data == "all" else "|", terms)

    def write(self, value: Junction | str) -> str:
        if isinstance(value, str):
            return value
        terms = [term if isinstance(term, str) else f"({self.write(term)})" for term in value.terms]
        return f" {value.kind} ".join(terms)

    def same(self, given: Junction | str, key: Junction | str) -> bool:
        return _least_cell_sets(given) == _least_cell_sets(key)

    def guess(self, rng: Random) -> Junction:
        return Junction("|", (self.cell.guess(rng), self.cell.guess(rng)))


def _least_cell_sets(expression: Junction | str) -> set[frozenset[str]]:
    """Without negation, two expressions are equivalent just when these are equal."""
    if isinstance(expression, str):
        return {frozenset([expression])}
    sets = _least_cell_sets(expression.terms[0])
    for others in map(_least_cell_sets, expression.terms[1:]):
        if (len(sets) * len(others) if expression.kind == "&" else len(sets) + len(others)) > MOST_CELL_SETS:
            raise OverBudget(f"the expression has more than {MOST_CELL_SETS:,} cell sets")
        sets = {a | b for a in sets for b in others} if expression.kind == "&" else sets | others
        sets = {cells for cells in sets if not any(other < cells for other in sets)}
    return sets


class Branch(NamedTuple):
    move: str
    replies: tuple["Branch", ...] = ()


Forest = tuple[Branch, ...]


@dataclass(frozen=True)
class MoveTree(Notation[Forest]):
    """Nested, `b2 (a3 b3, b3 a3)`, or an outline in which replies are indented under their move."""

    cell: Cell

    form = "a tree of moves, as in b2 (a3 b3, b3 a3), or an indented outline"
    keep = Keep.INDENT
    multiline = True

    def parse(self, typed: Typed) -> Forest:
        typed.check_brackets()
        if not any(depth and mark == "\n" for depth, mark in zip(typed.depths(), typed.text, strict=True)):
            typed = _nest_outline(typed)
            typed.check_nesting()
        else:
            typed = typed.replace(r"(?<=[\w)\]}]) *\n\s*(?=\w)", ",")
        return self._forest(parse_with(_parser("forest"), typed), typed, 0)

    def _forest(self, node: Node, typed: Typed, depth: int) -> Forest:
        forest: list[Branch] = []
        for branch in branches(node):
            line = _cells(branch, self.cell, typed)
            if depth + len(line) > MAX_NESTING:
                raise typed.unreadable(f"A line of play may have {MAX_NESTING} moves at most.")
            replies: Forest = ()
            for rest in branches(branch):
                replies = self._forest(rest, typed, depth + len(line))
            for move in reversed(line):
                replies = (Branch(move, replies),)
            forest += replies
        return tuple(forest)

    def write(self, value: Forest) -> str:
        return ", ".join([self._write_branch(branch) for branch in value])

    def same(self, given: Forest, key: Forest) -> bool:
        def ordered(forest: Forest) -> Forest:
            return tuple(sorted(Branch(move, ordered(replies)) for move, replies in forest))

        return ordered(given) == ordered(key)

    def _write_branch(self, branch: Branch) -> str:
        replies = self.write(branch.replies)
        return f"{branch.move} ({replies})" if len(branch.replies) > 1 else f"{branch.move} {replies}".strip()

    def guess(self, rng: Random) -> Forest:
        return (Branch(self.cell.guess(rng)),)


def _nest_outline(typed: Typed) -> Typed:
    """Turn indentation into the brackets and commas that mean the same."""
    indents: list[int] = []

    def punctuate(gap: re.Match[str]) -> str:
        if gap.end() == len(typed.text):
            return ")" * (len(indents) - 1)
        indent = len(gap[1].expandtabs(4))
        if not indents or indent > indents[-1]:
            indents.append(indent)
            return "(" if len(indents) > 1 else ""
        if indent not in indents:
            raise typed.unreadable("This line is not level with any line above it.", gap.end())
        closed = len(indents) - 1 - indents.index(indent)
        del indents[len(indents) - closed :]
        return ")" * closed + ","

    return typed.replace(r"(?:\A|,?\n)(?:[ \t]*\n)*([ \t]*)(?:[-*•] )?|\Z", punctuate)
