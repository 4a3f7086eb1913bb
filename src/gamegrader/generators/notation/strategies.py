"""Strategies written as trees of moves."""

import re
from collections.abc import Iterable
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

OTHERS = "*"
"""The move of a branch that stands for every reply that its siblings do not name."""
MOST_MOVES = 10_000

_OTHERS = (
    r"\*|(((any|every|all|each)( the)?|the) )?(others?|remaining|rest)"
    r"( (reply|replies|responses?|moves?|cells?|points?))?\b"
    r"|((any|every)(thing|where)|any|all)( (else|reply|move|cell|point))?\b"
    r"|(else(where)?|otherwise|default)\b"
)
_GRAMMAR = rf"""
    forest: branch (_COMMA branch)* _COMMA?
    branch: step+ group* | group+
    step: (CELL | OTHERS) (_OR (CELL | OTHERS))*
    group: _OPEN forest? _CLOSE

    CELL.2: /(black|white|b|w)\[([a-z]\d+|pass)\]|[a-z]\d+|pass(es)?\b/
    OTHERS.1: /{_OTHERS}/
    _OR: /[\/|]|or\b/
    _OPEN: /[(\[{{]/
    _CLOSE: /[)\]}}]/
    _COMMA: /[,;]/
    %ignore /\s+|[-=]*>|[-:]|\d{{1,3}}\.+|(black|white|b|w|if|after|then|play|plays|wins?)\b/
"""
_BULLET = r"[-*•+][ \t]"
_TWIGS = "│├└─"
_INDENTED_IN_BRACKETS = r"\n([ \t]*)[^\s(\[{][^\n(\[{]{0,200}\w\n\1[ \t]+(?=[\w*])"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="forest", parser="lalr", lexer="basic")


class Branch(NamedTuple):
    move: str
    replies: tuple["Branch", ...] = ()


Forest = tuple[Branch, ...]


@dataclass(frozen=True)
class MoveTree(Notation[Forest]):
    """Nested, `b2 (a3 b3, * a3)`, or an outline in which replies are indented under their move.

    `a1/a2 b3` gives two moves the same continuation. No two siblings of a tree that is read have the same
    move: lines that begin alike are merged.
    """

    cell: Cell

    form = "a tree of moves, as in b2 (a3 b3, * a3), or an indented outline; * is every other reply"
    keep = Keep.INDENT
    multiline = True

    def parse(self, typed: Typed) -> Forest:
        typed = _without_bullets(typed.replace(f"[{_TWIGS}]", " "))
        typed.check_brackets()
        if not any(depth and mark == "\n" for depth, mark in zip(typed.depths(), typed.text, strict=True)):
            typed = _nest_outline(typed)
            typed.check_nesting()
        elif mixed := re.search(_INDENTED_IN_BRACKETS, typed.text):
            raise typed.unreadable(
                "Inside brackets, show a reply by brackets, not by indenting.", mixed.end()
            )
        else:
            typed = typed.replace(r"(?<=[\w)\]}]) *\n\s*(?=[\w*])", ",")
        return self._forest(parse_with(_parser(), typed), typed, 0)[0]

    def _forest(self, node: Node, typed: Typed, depth: int) -> tuple[Forest, int]:
        """The trees, and how many moves they have once the shared continuations are copied."""
        forest: list[Branch] = []
        moves = 0
        for branch in branches(node):
            line = self._line([step for step in branches(branch) if step.data == "step"], typed)
            if depth + len(line) > MAX_NESTING:
                raise typed.unreadable(f"A line of play may have {MAX_NESTING} moves at most.")
            rests = [rest for group in branches(branch)[len(line) :] for rest in branches(group)]
            groups = [self._forest(rest, typed, depth + len(line)) for rest in rests]
            replies, below = _merged(b for trees, _ in groups for b in trees), sum(n for _, n in groups)
            for step in reversed(line):
                replies, below = tuple(Branch(move, replies) for move in step), len(step) * (1 + below)
            forest += replies
            if (moves := moves + below) > MOST_MOVES:
                raise typed.unreadable(f"A tree may have {MOST_MOVES:,} moves at most.")
        if [branch.move for branch in forest].count(OTHERS) > 1:
            raise typed.unreadable(f"{OTHERS} means every other reply, so it can follow a move only once.")
        return _merged(forest), moves

    def _line(self, steps: list[Node], typed: Typed) -> list[list[str]]:
        line: list[list[str]] = []
        for step in steps:
            tokens = [token for token in step.children if isinstance(token, Token)]
            # In `a3 b3 else a3`, the last two moves could follow b3 or stand beside a3.
            if len(line) > 1 and tokens[0] in ("else", "otherwise"):
                reason = f"Put a comma or an opening bracket before “{tokens[0]}”."
                raise typed.unreadable(reason, tokens[0].start_pos or 0)
            line.append(list(dict.fromkeys(self._move(token, typed) for token in tokens)))
        return line

    def _move(self, token: Token, typed: Typed) -> str:
        if token.type == "OTHERS":
            return OTHERS
        return self.cell.parse(typed[token.start_pos : token.end_pos].replace("passes", "pass"))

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


def _merged(forest: Iterable[Branch]) -> Forest:
    alike: dict[str, list[Branch]] = {}
    for branch in forest:
        alike.setdefault(branch.move, []).append(branch)
    return tuple(
        Branch(move, _merged(reply for twin in twins for reply in twin.replies)) if twins[1:] else twins[0]
        for move, twins in alike.items()
    )


def _without_bullets(typed: Typed) -> Typed:
    """A star that starts a line is a bullet only if every line has one, the same for lines that are level."""
    starts = [re.match(rf"([ \t]*)({_BULLET})?", line) for line in typed.text.split("\n") if line.strip()]
    bullets = [(len(start[1]), start[2][0]) for start in starts if start and start[2]]
    is_bulleted = len(bullets) == len(starts) > 1 and len(set(bullets)) == len(dict(bullets))
    if is_bulleted and {mark for _, mark in bullets} == {"*"} and bullets == sorted(set(bullets)):
        raise typed.unreadable("Is * a bullet here, or every other reply? Use - for a bullet.")
    return typed.replace(rf"(?m)^([ \t]*){_BULLET if is_bulleted else '[-•+] '}", lambda start: start[1])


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

    return typed.replace(r"(?:\A|[,;]?\n)(?:[ \t]*\n)*([ \t]*)|\Z", punctuate)
