"""Answers about a proof-number tree: its leaves, and a pair (p, d) for each node."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation import (
    NATURAL,
    ByNode,
    Entry,
    Notation,
    NotPlain,
    PairOf,
    Unreadable,
    Widget,
    figure_widget,
    plain_list,
    plain_match,
    plain_natural,
)
from gamegrader.solvers.trees.proof_numbers import Pair

_PAIRS: Widget = {"pairs": True, "above": True, "example": "1, 2"}


@dataclass(frozen=True)
class Leaves(Notation[frozenset[int]]):
    """A set of leaves by number. `4-7` is a range. A leaf that the tree lacks is readable, and wrong."""

    count: int

    form = "leaf numbers, separated by commas"
    syntax = r"""
        value: (none | listed(or_range(leaf) if _has_leaves, never)) -> frozenset
        leaf: (leaf_mark | "node|nodes")? integer
        guarded: integer
        another: integer
    """

    def read_plain(self, text: str) -> frozenset[int]:
        return frozenset(map(plain_natural, plain_list(text, "{}")))

    def _has_leaves(self, *run: int) -> bool:
        return not run[1:] or run[-1] <= self.count

    def write(self, value: frozenset[int]) -> str:
        return ", ".join(map(str, sorted(value))) or "none"

    def guess(self, rng: Random) -> frozenset[int]:
        return frozenset(rng.sample(range(1, self.count + 1), rng.randint(1, (self.count + 1) // 2)))

    def widget(self, statement: Document) -> Widget | None:
        return figure_widget("pick", first_figure(statement), where=str.isdigit, mode="set")


class ProofPair(PairOf[Pair]):
    form = "a pair (p, d)"
    plural_form = "pairs (p, d) of whole numbers or inf"
    syntax = """
        value: updated(pair) -> Pair
        number: !"-" infinity | signed_whole
        first: "p|pn|proof|proof number"
        second: "d|dn|disproof|disproof number"
    """

    def read_plain_entry(self, text: str) -> Pair:
        if "-" in text:
            raise NotPlain
        return Pair(*self.plain_pair(text))

    def guess(self, rng: Random) -> Pair:
        return Pair(rng.randint(1, 3), rng.randint(1, 4))


@dataclass(frozen=True)
class NodePairs(ByNode[Pair]):
    """A pair for each of the `needed` nodes, and for any others. `C unchanged` need not be said."""

    needed: Sequence[str] = ()

    multiline = True
    syntax = r"""
        answer: ("node|nodes" item.between item.first item.between item.second "\n")? value
        entry: labelled(label, beside | "changes to|stays", item)
            | of(item.first) item.between of(item.second) -> _entry
            | here label beside ("unchanged" => None) -> as_entries | "so"? no_more
        of(number): number (bracketed(node) | "_"? node) "=|:" item.number
        no_more: "none|nothing|nothing else" | "the rest|others|all others" "is|are"? "unchanged"
            | ("none|nothing|nothing else" | "no" "other"? "node|nodes"?) "change|changes"
        qualifiers: side | !"a|i" inner | item.second "," item.first
    """
    read_plain = ByNode.read_plain

    @classmethod
    def of_nodes(cls, needed: Sequence[str], others: Sequence[str]) -> "NodePairs":
        return cls(ProofPair(), [*needed, *others], False, needed)

    @property
    def form(self) -> str:
        return f"{ProofPair.plural_form}, as in {', '.join(f'{n}=(…,…)' for n in self.labels[:2])}"

    def _entry(self, name: str, proof: int, other: str, disproof: int) -> Entry:
        if name != other:
            raise Unreadable("Give each node's two numbers together.")
        return Entry(name, Pair(proof, disproof))

    def guess(self, rng: Random) -> dict[str, Pair]:
        return {node: ProofPair().guess(rng) for node in self.needed or rng.sample(self.labels, 2)}

    def widget(self, statement: Document) -> Widget | None:
        return figure_widget(
            "labels", first_figure(statement), where=str.isalpha, placeholder="p, d", **_PAIRS
        )


@dataclass(frozen=True)
class Update(Notation[tuple[str | None, dict[str, Pair]]]):
    """The leaf picked, if it is named on its own, and new pairs: `leaf 7: C=(2,3)` or `7=(1,2), C=(2,3)`."""

    leaves: Sequence[str]
    inner: Sequence[str]

    form = "the leaf, then each node that changes, as in leaf …: B=(…,…), A=(…,…), with inf for infinity"
    syntax = r"""
        value: ((=> None) _pairs / leaf (",|;|:|.|\n|->|-"{2} _pairs | -> dict)) -> collected
        leaf: "i"? "pick|picked|choose|chose|expand|using|for"? (leaf_mark | "node")? "=|:"? integer
            wrapped("is"? "wins|loses|win|won|loss|lost|expanded")? -> _leaf
        guarded: integer | _pairs.guarded
        qualifiers: _pairs.qualifiers
        another: _pairs.another
    """

    @property
    def _pairs(self) -> NodePairs:
        return NodePairs.of_nodes((), [*self.leaves, *reversed(self.inner)])

    def read_plain(self, text: str) -> tuple[str | None, dict[str, Pair]]:
        leaf, pairs = plain_match(f"(?:leaf ({NATURAL}): )?(.*)", text).groups()
        return leaf and self._leaf(int(leaf)), self._pairs.read_plain(pairs)

    def _leaf(self, number: int) -> str:
        if str(number) not in self.leaves:
            raise Unreadable(f"There is no leaf {number}.")
        return str(number)

    def write(self, value: tuple[str | None, dict[str, Pair]]) -> str:
        leaf, pairs = value
        return (f"leaf {leaf}: " if leaf else "") + self._pairs.write(pairs)

    def guess(self, rng: Random) -> tuple[str | None, dict[str, Pair]]:
        return rng.choice(self.leaves), {node: ProofPair().guess(rng) for node in self.inner[:2]}

    def widget(self, statement: Document) -> Widget | None:
        advice = "Give the new pair above your leaf, and above each node that changes, as in “2, inf”."
        return figure_widget("labels", first_figure(statement), help=advice, **_PAIRS)
