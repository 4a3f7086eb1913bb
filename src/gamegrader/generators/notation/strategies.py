"""Trees of moves."""

import re
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

from lark import Lark, Token

from gamegrader.generators.notation.arithmetic import Node, branches, parse_with
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.tokens import Cell
from gamegrader.generators.notation.typed import MAX_NESTING, Typed

_GRAMMAR = r"""
    forest: branch (_COMMA branch)*
    branch: CELL+ (_OPEN forest _CLOSE)?

    CELL: /(\d+\. ?)?(black|white|b|w)\[([a-z]\d+|pass)\]|(\d+\. ?)?([a-z]\d+|pass)/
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
