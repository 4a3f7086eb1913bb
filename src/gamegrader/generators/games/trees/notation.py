"""Answers that name nodes of a tree: a move from the root, a path, and a set of leaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation import (
    Notation,
    NotPlain,
    SetOf,
    Unreadable,
    Value,
    Widget,
    figure_widget,
    plain_match,
    plain_natural,
)
from gamegrader.solvers.trees.nodes import Node, Tree


def typed_name(name: str) -> str:
    """A node's name as it is typed. A leaf's number takes a #, which tells it from a value."""
    return f"#{name}" if name.isdigit() else name


@dataclass(frozen=True)
class _InTree(Notation[Value]):
    tree: Tree

    syntax = r"""
        inner: "node|child|branch"? meanings(_inner)
        lower: !("node"? "a|root|the root") inner
        # A node's name may be followed by its value, or by who is to move there.
        note: skip(round(signed_whole | worth | "min|max") | "=" signed_whole | worth)
        worth: ","? "with|for|with a"? "value" "of|=|:"? signed_whole
        down: then | "-|/|to|via"
    """

    def _plain_node(self, name: str) -> Node:
        if name.startswith("#"):
            return self._leaf(plain_natural(name[1:]))
        if not (node := self.tree.named.get(plain_match("[A-Z]", name)[0])):
            raise NotPlain
        return node

    @property
    def _inner(self) -> dict[str, Node]:
        return {node.name: node for node in self.tree.inner} | dict.fromkeys(
            ("root", "the root"), self.tree.root
        )

    @property
    def _typed_leaves(self) -> dict[str, str]:
        return {leaf.name: typed_name(leaf.name) for leaf in self.tree.leaves}

    def _leaf(self, number: int) -> Node:
        if not (leaf := self.tree.named.get(str(number))):
            raise Unreadable(f"The leaves are numbered 1 to {len(self.tree.leaves)}.")
        return leaf


class RootMove(_InTree[str]):
    """The node that the root's player moves to: `B`, `A->B`, `#1` or `left`. A longer line is its start."""

    form = "the letter of a child of A, or # and its number if it is a leaf"
    syntax = r"""
        value: verb{4} listed("from"? node (note | &behind(lower) skip(":" signed_whole))?, down) -> _first
        verb: mover | "should|would|choose|chooses|pick|picks|play|plays|move|moves|go|goes|to|the"
        node: inner | leaf_mark integer -> _leaf | meanings(_sides) "most"? "child|branch|one"?
            | signed_whole -> _bare
        answer: value ("for|is the best move for" mover)?
        mover: when(_is_max) "max" | !when(_is_max) "min"
        guarded: lower | leaf_mark integer | side
        qualifiers: !mover "min|max"
    """

    def read_plain(self, text: str) -> str:
        return self._first([self._plain_node(text)])

    @property
    def _is_max(self) -> bool:
        return self.tree.root.maximises

    @property
    def _sides(self) -> dict[str, Node]:
        first, *others = children = self.tree.root.children
        middle = {} if len(others) % 2 else dict.fromkeys(("middle", "centre"), children[len(others) // 2])
        return {"left": first, "leftmost": first, "right": children[-1], "rightmost": children[-1]} | middle

    def _bare(self, number: int) -> Node:
        """A bare number might be a value, or the place of a child."""
        meant = [
            child for child in self.tree.root.children if number == child.content or str(number) == child.name
        ]
        if [child.name for child in meant] != [str(number)]:
            raise Unreadable("Name the node, not its value or its place.")
        return meant[0]

    def _first(self, line: Sequence[Node]) -> str:
        moves = [node for node in dict.fromkeys(line) if node is not self.tree.root] or line
        if any(below.parent is not above for above, below in pairwise(moves)):
            raise Unreadable("Give just one move.")
        return moves[0].name

    def write(self, value: str) -> str:
        return typed_name(value)

    def guess(self, rng: Random) -> str:
        return rng.choice(self.tree.root.children).name

    def widget(self, statement: Document) -> Widget | None:
        moves, figure = [child.name for child in self.tree.root.children], first_figure(statement)
        return figure_widget("pick", figure, moves.__contains__, mode="one", typed=self._typed_leaves)


class RootPath(_InTree[tuple[str, ...]]):
    """A path down from the root. Its last node settles it, so those before may be left out."""

    form = "the letters of the nodes from A down, and then the leaf's number, separated by commas or arrows"
    syntax = r"""
        value: listed((line_start drop(numbering) spaced)? "from"? node score?, down) -> _path
        node: letters | (letters tight)? (!over leaf_mark? integer -> _leaf)
        letters: inner / word if _is_run -> _each_letter
        score: skip(bracketed(over | integer "," integer | like('\d*\.\d+')) | "=|:"? over)
        another: inner | integer
    """

    def read_plain(self, text: str) -> tuple[str, ...]:
        return self._path(list(map(self._plain_node, text.split("->"))))

    def _is_run(self, word: str) -> bool:
        """Letters rise along a path, which tells `ABE` from most words."""
        return sorted(set(word.upper()) & set(self._inner)) == list(word.upper())

    def _each_letter(self, run: str) -> list[Node]:
        return [self.tree.named[letter] for letter in run.upper()]

    def _path(self, nodes: Sequence[Node]) -> tuple[str, ...]:
        given = list(dict.fromkeys(nodes))
        # Several numbers may be the places of children.
        if sum(not node.children for node in given) > 1:
            raise Unreadable("A path has just one leaf number, at its end.")
        whole = max(given, key=lambda node: node.depth).path()
        return tuple(node.name for node in (whole if set(given) <= set(whole) else given))

    def write(self, value: tuple[str, ...]) -> str:
        return "->".join(map(typed_name, value))

    def guess(self, rng: Random) -> tuple[str, ...]:
        return tuple(node.name for node in rng.choice(self.tree.leaves).path())

    def widget(self, statement: Document) -> Widget | None:
        return figure_widget(
            "pick", first_figure(statement), mode="list", typed=self._typed_leaves, joiner="->"
        )


class LeafNumber(_InTree[int]):
    """In a list, `9-11` is a range and a letter is all the leaves below it.

    A number that is only some leaf's value is read too, so that the checker can name that mistake.
    """

    form = "a leaf number"
    plural_form = "leaf numbers (a range such as 2-4, or a node's letter for all the leaves below it)"
    syntax = r"""
        # In `7 -9` the dash may make a range. `E (4)` and `E-4` may mean only a part of what is below E.
        value: (or_range(leaf) | !(behind(numeral) "-") signed_whole if _is_a_value) note?
            | lower !"-|(|[|{" -> _below
        leaf: (leaf_mark | "node|nodes")? integer -> _leaf -> _below
    """

    def read_plain_entry(self, text: str) -> int:
        return int(self._leaf(plain_natural(text)).name)

    def _is_a_value(self, number: int) -> bool:
        return any(leaf.content == number for leaf in self.tree.leaves)

    def _below(self, node: Node) -> list[int]:
        return [int(leaf.name) for leaf in node.leaves()]

    def guess(self, rng: Random) -> int:
        return rng.randint(1, len(self.tree.leaves))


class LeafSet(SetOf[int]):
    """The leaves that a search prunes. Clicking a node cuts off all those below it."""

    item: LeafNumber

    syntax = r"""
        value: (listed(item, never) -> _numbered | (none | "no" "pruning|cuts|cutoffs|cut-offs") -> frozenset)
            ("is|are|get|gets|was|were"? ("pruned|cut|cut off|skipped" | "not|never" "evaluated|visited"))?
        qualifiers: "evaluated|visited|kept|value|values"
    """
    read_plain = SetOf.read_plain

    def _numbered(self, leaves: Sequence[int]) -> frozenset[int]:
        if set(leaves) == {0}:
            raise Unreadable("The leaves are numbered from 1. If there are none, say “none”.")
        return frozenset(leaves)

    def widget(self, statement: Document) -> Widget | None:
        covers = {node.name: [leaf.name for leaf in node.leaves()] for node in self.item.tree.inner}
        return figure_widget(
            "pick", first_figure(statement), mode="set", covers=covers, sign="✂", none="none"
        )
