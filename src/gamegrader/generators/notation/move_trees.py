"""Strategies written as trees of moves."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation import outlines
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.cells import PASS, Cell
from gamegrader.generators.notation.outlines import MoveLine
from gamegrader.generators.notation.plain import NotPlain, plain_match
from gamegrader.generators.notation.reader import MAX_NESTING, Unreadable
from gamegrader.generators.notation.widgets import Widget, board_widget

OTHERS = "*"
"""The move of a branch that stands for every reply that its siblings do not name."""
MOST_MOVES = 10_000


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
    multiline = True
    modules = (outlines,)
    syntax = r"""
        value: tree
        tree: outline(some(line, ",|;") ",|;"?) -> forest
        line: link* (steps | &"(|[|{" -> collected) (group* -> collected) -> MoveLine
        group: bracketed("\n"? (line (break break* is_level line)*)? break*) link*
        break: ",|;|\n"
        # In `a3 b3 else a3`, the last two moves could follow b3 or stand beside a3.
        steps: step (!step | step (&step not_else step)*) -> collected
        not_else: barring("else|otherwise", 'Put a comma or an opening bracket before this.')
        step: some(move, "/|or" | bar) link*
        move: longest(cell | any_other => OTHERS)
        any_other: "any|every|all|each"? "the"? "other|others|remaining|rest" reply?
            | "*|else|elsewhere|otherwise"
            | "anything|everything|anywhere|everywhere|any|all|default" ("else" | reply)?
        reply: "reply|replies|response|responses|move|moves|cell|cells|point|points"
        link: "->|>|-|:|\t|black|white|if|after|then|play|plays|win|wins" | "b|w" !(integer | "[")
            | drop(numbering)
        guarded: cell.guarded | any_other
        another: guarded
        qualifiers: guarded
    """

    def read_plain(self, text: str) -> Forest:
        # Each line is read up to its bracket or comma. There is a list of lines for each open bracket.
        levels: list[list[MoveLine]] = [[]]
        for line in re.split(r", |(?<= \()", text):
            moves, opens, closes = plain_match(r"([^()]+?)(?:( \()|(\)*))", line).groups("")
            steps = (
                move if move == OTHERS else self.cell.read_plain_entry(move) for move in moves.split(" ")
            )
            levels[-1].append(MoveLine(tuple((step,) for step in steps)))
            levels += [[]] if opens else []
            while closes and levels[1:]:
                branches, closes = tuple(levels.pop()), closes[1:]
                levels[-1][-1] = MoveLine(levels[-1][-1].steps, branches)
            if closes:
                raise NotPlain
        if levels[1:]:
            raise NotPlain
        return self.forest(tuple(levels[0]))

    def forest(self, lines: tuple[MoveLine, ...]) -> Forest:
        return _forest(lines, 0)[0]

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

    def widget(self, statement: Document) -> Widget | None:
        words = [PASS] if self.cell.may_pass else []
        return board_widget("moves", first_figure(statement), words=words, none="" if words else "none")


def _merged(forest: Iterable[Branch]) -> Forest:
    alike: dict[str, list[Branch]] = {}
    for branch in forest:
        alike.setdefault(branch.move, []).append(branch)
    return tuple(
        Branch(move, _merged(reply for twin in twins for reply in twin.replies)) if twins[1:] else twins[0]
        for move, twins in alike.items()
    )


def _forest(lines: tuple[MoveLine, ...], depth: int) -> tuple[Forest, int]:
    """The trees, and how many moves they have once the shared continuations are copied."""
    forest: list[Branch] = []
    moves = 0
    for steps, branches in lines:
        if depth + len(steps) > MAX_NESTING:
            raise Unreadable(f"A line of play may have {MAX_NESTING} moves at most.")
        replies, below = _forest(branches, depth + len(steps))
        for step in map(dict.fromkeys, reversed(steps)):
            replies, below = tuple(Branch(move, replies) for move in step), len(step) * (1 + below)
        forest += replies
        if (moves := moves + below) > MOST_MOVES:
            raise Unreadable(f"A tree may have {MOST_MOVES:,} moves at most.")
    if [branch.move for branch in forest].count(OTHERS) > 1:
        raise Unreadable(f"{OTHERS} means every other reply, so it can follow a move only once.")
    return _merged(forest), moves
