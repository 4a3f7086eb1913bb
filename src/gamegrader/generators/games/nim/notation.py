"""Nim positions up to order, and graphs of them: `(2,1)->(1,1)`, `21: 11, 2, 1` or `2 1 0 -> 1 1 0`.

A comma can part piles or positions. An answer writes all its positions in one style, and is read in each.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from gamegrader.generators.documents import Document
from gamegrader.generators.notation import NATURAL, Notation, NotPlain, SetOf, Unreadable, Widget, plain_match
from gamegrader.solvers.nim_graph import Position, Take, children, position

Step = tuple[Position, Position]


@dataclass(frozen=True)
class NimPosition(Notation[Position]):
    piles: Sequence[int]
    take: Take = ()

    form = "a position: its pile sizes in brackets"
    plural_form = "positions (each as its pile sizes in brackets)"
    syntax = r"""
        # Each gives the positions as they were typed: for edges, the tail and the head of each in turn.
        nodes: styles(several)
        edges: styles(graph)
        styles(shape): shape(held("(", ")"), anyhow) | shape(held("[", "]"), anyhow)
            | shape(held("{", "}"), anyhow) | shape(held("<", ">"), anyhow)
            | shape(run | round(run) | empty, anyhow) | (shape(bare(comma), wide | spaced)
            | shape(bare(spaced), "," | wide) | shape(bare("," spaced), ";|and")) if _is_plain
        held(open, close): open some(size, ",|;|+|-|/" | bar | spaced) ","? close
            | some(size, "+" | tight ("-|/" | bar) tight) | empty
        run: digits if _has_runs -> each_digit -> collected
        # Without brackets, `2,1->2,2->1` could be two edges or a path.
        bare(between): !(behind(arrow) some(size, between) arrow) some(size, between) if _fits | empty
        size: digits if _is_size -> as_integer
        empty: "∅|ø|empty|end|()|[]|{}|<>" -> collected
        wide: "," (spaced | "\n") | ";|and|or|, and|\t"
        anyhow: "," | wide | spaced | &"(|[|{|<"
        start: (bullet | line_start drop(numbering) spaced)?
        arrow: "->|>|:|to|goes to|leads to|moves to"
        # Round bare numbers, brackets are likelier to make one position than a list.
        group(node, between): in_turn(node, between) | rare(bracketed(in_turn(node, between) ","?))
        in_turn(node, between): some(start node, between) if _has_no_repeats
        several(node, between): group(node, between | "\n")
        graph(node, between): wrapped(some(start said(node, between), (between | "\n") "\n"?))
        said(node, gap): node arrow (group(node !arrow, gap) | "\n" several(node !arrow, gap)) -> _fan
            | node arrow node arrow node (arrow node)* !(gap node !arrow) -> _path
            | drop(rare(node arrow ("none|nothing" | &(",|;|\n" | at_end))))
            | drop(line_start node !arrow if is_end)
            | !(line_start round(like('\d') "," like('\d'))) round(node "," node)
    """

    def plain_position(self, text: str) -> Position:
        sizes = plain_match(rf"\(({NATURAL}(?:,{NATURAL})*)\)", text)[1].split(",")
        if not all(map(self._is_size, sizes)):
            raise NotPlain
        return position(map(int, sizes))

    def is_end(self, piles: Position) -> bool:
        return not children(piles, self.take)

    def _has_runs(self, _: str) -> bool:
        """Whether a digit may stand for a pile, as in `21`."""
        return max(self.piles) < 10

    def _is_size(self, digits: str) -> bool:
        return len(digits) == 1 or int(digits) <= max(self.piles)

    def _fits(self, piles: Position) -> bool:
        return len(piles) <= len(self.piles)

    def write(self, value: Position) -> str:
        return f"({','.join(map(str, value)) or 0})"

    def guess(self, rng: Random) -> Position:
        return position(rng.randint(0, pile) for pile in self.piles)


def _is_plain(nodes: Sequence[Position]) -> bool:
    """Where other positions have no empty piles written, `2 -> 1,0` may be two edges."""
    return not (
        any(0 in node and node[1:] for node in nodes) and any(any(node) and not node[1:] for node in nodes)
    )


def _has_no_repeats(nodes: Sequence[Position]) -> bool:
    """Nobody lists a position twice running, so `(0), 2,2` is short of a pair of brackets."""
    return not any(node == other and len(node) == 1 and node[0] for node, other in pairwise(nodes))


def _fan(tail: Position, heads: Sequence[Position]) -> list[Position]:
    return [end for head in heads for end in (tail, head)]


def _path(*nodes: Position) -> list[Position]:
    return [end for edge in pairwise(nodes) for end in edge]


class NimPositions(SetOf[Position]):
    """`()` and `empty` are the empty position here, not the empty set."""

    item: NimPosition

    syntax = r"""
        value: title? "\n"? (!"()|empty" none / item.nodes) -> _positions
        title: "the"? "losing|p" "-"? "position|positions|nodes|states"? "are|are:|is|:|="
        guarded: integer
        another: integer
    """

    def read_plain(self, text: str) -> frozenset[Position]:
        nodes = list(map(self.item.plain_position, text.split(", ")))
        if len(set(nodes)) < len(nodes):
            raise NotPlain
        return frozenset(nodes)

    def _positions(self, nodes: Sequence[Position] = ()) -> frozenset[Position]:
        return frozenset(map(position, nodes))

    def widget(self, statement: Document) -> Widget | None:
        """It offers the nodes of the student's own graph, since finding them is part of the question."""
        return {"kind": "nim-positions", "graph": "edges"}


@dataclass(frozen=True)
class NimEdge(Notation[Step]):
    node: NimPosition

    form = "an edge: a position in brackets, ->, then another"
    syntax = "entries: node.edges"

    def write(self, value: Step) -> str:
        return "->".join(map(self.node.write, value))

    def guess(self, rng: Random) -> Step:
        tail = self.node.guess(rng) or position(self.node.piles)
        return tail, rng.choice(children(tail))


class NimEdges(SetOf[Step]):
    item: NimEdge

    form = "a line for each position: the position in brackets, ->, then those that it leads to"
    multiline = True
    syntax = """
        value: "none" -> frozenset | item.entries -> _edges
        guarded: integer
        another: integer
    """

    def read_plain(self, text: str) -> frozenset[Step]:
        ends = [end for edge in text.split(", ") for end in plain_match("(.+?)->(.+)", edge).groups()]
        nodes = {end: self.item.node.plain_position(end) or (0,) for end in set(ends)}
        return self._edges([nodes[end] for end in ends])

    def _edges(self, typed: Sequence[Position]) -> frozenset[Step]:
        pairs = zip(typed[::2], typed[1::2], strict=True)
        # `1 -> {}` says that an end has no children, where `1 -> 0` is an edge.
        said = (
            (position(tail), position(head))
            for tail, head in pairs
            if head or not self.item.node.is_end(tail)
        )
        if not (edges := frozenset(filter(any, said))):
            raise Unreadable("There is no edge here.")
        return edges

    def widget(self, statement: Document) -> Widget | None:
        root = self.item.node.write(tuple(sorted(self.item.node.piles, reverse=True)))
        return {"kind": "graph", "root": root, "named": True}


def position_set(piles: Sequence[int]) -> NimPositions:
    return NimPositions(NimPosition(piles))
