"""Answers that name nodes of a tree: a move from the root, a path, and a set of leaves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.lists import SetOf
from gamegrader.generators.notation.normalise import LEADING_NAME, Keep
from gamegrader.generators.notation.splitting import without_bullets
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers.trees.nodes import Node, Tree

# No word here can turn a sentence's meaning round, as "not" or "except" would.
_FILLER = (
    r"(?:and|then|to|the|is|are|from|via|only|nodes?|child|branch|best|optimal|moves?|plays?|go(?:es)?"
    r"|chooses?|picks?|selects?|should|would|(?:for )?max|path|leaf|leaves|numbers?)\b|[\s,;&*\"()\[\]{}<>⟨⟩]"
)
_LEAF = r"(?:(?:leaf(?: number| no\.?)? ?#?|#) ?|l)"
_RANGE = r"(?:-{1,2}|\.{2,3}|…|to|through)"
_REMARK = (
    r"(?<=\w),? ?(?:\((?:min|(?:value ?[=:]? ?)?-?\d+)\)"
    r"|(?:=|(?<=\b[b-z]):|(?:(?:with|for) (?:a )?)?\bvalue(?: of| ?[=:])?) ?-?\d+)"
)
"""What may follow the name of a move: its value, or who is to move there."""
_SPEAKER = r"^i(?:'d| (?=would|choose|pick|play|move|go))"


def spelt(name: str) -> str:
    """A leaf's number takes a #, which tells it from a value."""
    return f"#{name}" if name.isdigit() else name


def _scan(typed: Typed, token: str, filler: str) -> Iterator[re.Match[str]]:
    pattern, at = re.compile(f"{token}|(?P<filler>{filler})"), 0
    while at < len(typed.text):
        if not (match := pattern.match(typed.text, at)):
            raise typed.unexpected(at)
        if not match["filler"]:
            yield match
        at = match.end()


def _letters(nodes: list[Node]) -> str:
    return rf"(?P<letter>{'|'.join(node.name.lower() for node in nodes if node.name.isalpha()) or '(?!)'})\b"


def _leaf(tree: Tree, number: str, typed: Typed, at: int) -> Node:
    if not (leaf := tree.named.get(str(int(number)))):
        raise typed.unreadable(f"The leaves are numbered 1 to {len(tree.leaves)}.", at)
    return leaf


@dataclass(frozen=True)
class RootMove(Notation[str]):
    """The node that the root's player moves to: `B`, `A->B`, `#1` or `left`. A longer line is its start."""

    tree: Tree

    keep = Keep.NAME
    form = "the letter of a child of A, or # and its number if it is a leaf"

    def parse(self, typed: Typed) -> str:
        root = self.tree.root
        if not re.match(rf"(?:node )?(?:{_letters(self.tree.inner)}|{_LEAF}\d)", typed.text):
            typed = typed.replace(LEADING_NAME, "")
        typed = typed.replace(_SPEAKER, "").replace(_REMARK, "")
        token = (
            rf"{_letters(self.tree.inner)}|{_LEAF}(?P<leaf>\d{{1,9}})\b|(?P<bare>-?\d{{1,9}})\b"
            r"|(?P<side>left|right|middle)(?:-?most)?\b|(?P<root>root)\b"
        )
        line = [self._node(match, typed) for match in _scan(typed, token, rf"{_FILLER}|[-=]+>?")]
        moves = [node for node in dict.fromkeys(line) if node is not root] or line
        if not moves:
            raise typed.unexpected(0)
        if any(below.parent is not above for above, below in pairwise(moves)):
            raise typed.unreadable("Give just one move.")
        return moves[0].name

    def _node(self, match: re.Match[str], typed: Typed) -> Node:
        children = self.tree.root.children
        if match["letter"] or match["root"]:
            return self.tree.named[(match["letter"] or "a").upper()]
        if match["leaf"]:
            return _leaf(self.tree, match["leaf"], typed, match.start())
        if match["side"]:
            if match["side"] == "middle" and len(children) % 2 == 0:
                raise typed.unreadable("No child is in the middle.", match.start())
            return children[{"left": 0, "middle": len(children) // 2, "right": -1}[match["side"]]]
        # A bare number might be a value, or the place of a child.
        number = int(match["bare"])
        meant = [child for child in children if str(number) == child.name or number == child.content]
        if [child.name for child in meant] != [str(number)]:
            raise typed.unreadable("Name the node, not its value or its place.", match.start())
        return meant[0]

    def write(self, value: str) -> str:
        return spelt(value)

    def guess(self, rng: Random) -> str:
        return rng.choice(self.tree.root.children).name


@dataclass(frozen=True)
class RootPath(Notation[tuple[str, ...]]):
    """A path down from the root. Its last node settles it, so those before may be left out."""

    tree: Tree

    form = "the letters of the nodes from A down, and then the leaf's number, separated by commas or arrows"

    def parse(self, typed: Typed) -> tuple[str, ...]:
        named = self.tree.named
        label_or_score = r"[(\[]\d+(?: ?, ?|\.)\d+[)\]]|(?:[=:] ?)?(?<!\d)\d+ ?/ ?\d+"
        typed = without_bullets(typed).replace(r"(?m)^\d{1,2}\. (?=\w|#)", "")
        typed = typed.replace(_SPEAKER, "").replace(label_or_score, " ")
        # Letters rise along a path, which tells `ABE` from most words.
        run = re.fullmatch(r"([a-z]+)#?\d*", typed.text)
        if run and run[1].upper() not in named and list(run[1]) == sorted(run[1]):
            typed = typed.replace(r"(?<=[a-z])(?=[a-z])", " ")
        typed = typed.replace(r"(?<=[a-z])(?<!\bl)(?=\d)", " ")
        token = rf"{_LEAF}?(?P<leaf>\d{{1,9}})\b|{_letters(self.tree.inner)}|root\b"
        nodes = [self._node(match, typed) for match in _scan(typed, token, rf"{_FILLER}|[-=/]")]
        if not (given := list(dict.fromkeys(nodes))):
            raise typed.unexpected(0)
        # Several numbers may be the places of children.
        if sum(not node.children for node in given) > 1:
            raise typed.unreadable("A path has just one leaf number, at its end.")
        whole = max(given, key=lambda node: node.depth).path()
        return tuple(node.name for node in (whole if set(given) <= set(whole) else given))

    def _node(self, match: re.Match[str], typed: Typed) -> Node:
        if match["leaf"]:
            return _leaf(self.tree, match["leaf"], typed, match.start())
        return self.tree.named[(match["letter"] or "a").upper()]

    def write(self, value: tuple[str, ...]) -> str:
        return "->".join(map(spelt, value))

    def guess(self, rng: Random) -> tuple[str, ...]:
        return tuple(node.name for node in rng.choice(self.tree.leaves).path())


@dataclass(frozen=True)
class LeafNumber(Notation[int]):
    """In a list, `9-11` is a range and a letter is all the leaves below it.

    A number that is only some leaf's value is read too, so that the checker can name that mistake.
    """

    tree: Tree

    form = "a leaf number"
    plural_form = "leaf numbers (a range such as 2-4, or a node's letter for all the leaves below it)"

    def parse(self, typed: Typed) -> int:
        first, *others = self.parse_many(typed, None)
        if others:
            raise typed.unreadable("Give just one leaf.")
        return first

    def parse_many(self, typed: Typed, length: int | None) -> list[int]:
        typed.check_brackets()
        value = r"(?<=\d) ?(?:\((?:value ?[=:]? ?)?-?\d+\)|= ?-?\d+)"
        typed = without_bullets(typed).replace(value, "")
        token = (
            rf"{_LEAF}?(?P<first>\d{{1,9}}) ?{_RANGE} ?{_LEAF}?(?P<last>\d{{1,9}})\b"
            rf"|{_LEAF}(?P<leaf>\d{{1,9}})\b|(?P<bare>-?\d{{1,9}})\b"
            # `E (4)` and `E-4` may mean only a part of what is below E.
            rf"|{_letters(self.tree.inner[1:])}(?! ?[-(\[{{])"
        )
        pruned = r"(?:pruned|cut(?: off)?|skipped|(?:not|never) (?:evaluated|visited)|get|were)\b"
        filler = rf"(?!to\b|from\b|>)(?:{_FILLER})|{pruned}"
        numbers = [number for match in _scan(typed, token, filler) for number in self._numbers(match, typed)]
        if set(numbers) == {0}:
            raise typed.unreadable("The leaves are numbered from 1. If there are none, say “none”.")
        return numbers

    def _numbers(self, match: re.Match[str], typed: Typed) -> list[int]:
        tree, at = self.tree, match.start()
        if match["letter"]:
            return [int(leaf.name) for leaf in tree.named[match["letter"].upper()].leaves()]
        if match["first"]:
            first, last = (int(_leaf(tree, match[end], typed, at).name) for end in ("first", "last"))
            if first > last or re.search(r" -\d", match[0]):
                raise typed.unreadable("Write a range from low to high, with no spaces.", at)
            return list(range(first, last + 1))
        if match["bare"] and any(leaf.content == int(match["bare"]) for leaf in tree.leaves):
            return [int(match["bare"])]
        return [int(_leaf(tree, match["leaf"] or match["bare"], typed, at).name)]

    def write(self, value: int) -> str:
        return str(value)

    def guess(self, rng: Random) -> int:
        return rng.randint(1, len(self.tree.leaves))


class LeafSet(SetOf[int]):
    keep = Keep.NAME

    def parse(self, typed: Typed) -> frozenset[int]:
        # In `L4 = 3` the name is the answer, and 3 only its value.
        if not re.match(rf"{_LEAF}\d", typed.text):
            typed = typed.replace(LEADING_NAME, "")
        nothing = r"^(?:none|nothing|no (?:leaf|leaves|nodes?)) (?:is|are|gets?|was|were) (?:pruned|cut)\Z"
        return super().parse(typed.replace(rf"{nothing}|^no (?:pruning|cuts?|cut-?offs?)\Z", "none"))
