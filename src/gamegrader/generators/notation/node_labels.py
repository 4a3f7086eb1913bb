"""What a search writes beside the nodes of a tree: values, windows, and wins out of visits."""

from dataclasses import dataclass
from random import Random
from typing import Any

from sympy import Rational, oo

from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.lists import Labelled
from gamegrader.generators.notation.node_names import spelt
from gamegrader.solvers.trees.mcts import Tally

Bounds = tuple[Rational, Rational]


class ByNode(Labelled[Value]):
    """Labelled values, also written `v(A)=3`, `A (MAX) = 3`, `A = max(3, 1) = 3`, `A = B = 3`, `A, B = 3`."""

    syntax = r"""
        label: node | inner ("=|,|&|and|, and" inner){30}
        node: ("node"? (leaf_mark &integer)? name | "v|val|value|minimax" ("_" name | bracketed(name)))
            skip(round("max|min|root" | "black|white" "to move"?))?
        name: named(labels)
        inner: !("node"? leaf_mark? integer) node
        qualifiers: item.qualifiers | side | !"a|i" inner
    """


@dataclass(frozen=True)
class PairOf(Notation[Value]):
    """Two of a `number`. With their names, which are `first` and `second`, they may come in any order."""

    syntax = r"""
        pair: (bracketed(first "," second) "=|:")? (both | "(|[|{|<" both ")|]|}|>")
        both: number between number | called(first) between called(second)
            | called(second) between called(first) -> swapped
        called(name): name "=|:"? number | number &like('\w{3,}') name
        between: ",|;|/|:|and|, and|\t" | bar | spaced
        # Of an old pair and a new one, as in `1/3 -> 2/4`, the new one counts.
        updated(x): skip("from"? x "->|to|becomes")? x
        guarded: never
    """

    def write(self, value: Any) -> str:
        return "({},{})".format(*value).replace("oo", "inf")


class WindowPair(PairOf[Bounds]):
    form = "a window (α, β), with inf for ∞"
    plural_form = "windows (α, β), with inf for ∞"
    syntax = """
        value: pair -> collected
        number: infinity | signed_whole -> Rational
        first: "alpha|a"
        second: "beta|ß|b"
    """

    def guess(self, rng: Random) -> Bounds:
        return rng.choice((-oo, Rational(rng.randint(-9, 9)))), rng.choice((oo, Rational(rng.randint(-9, 9))))


class Windows(ByNode[Bounds]):
    """A window for each node visited. `α=1, β=2` is one too, and `G=pruned` is the same as leaving G out."""

    syntax = r"""
        entry: labelled(label, beside, item) | unvisited | round(unvisited)
        unvisited: here label beside (wrapped(pruned) => None) -> as_entries
        pruned: "pruned|cut|cut off|skipped|not visited|unvisited|none|n/a" | "-" &(",|;|\n" | at_end)
    """


class WinsOfVisits(PairOf[Tally]):
    """`2/4`, which is not `1/2`."""

    form = "wins/visits, not reduced"
    plural_form = "labels as wins/visits, not reduced"
    syntax = r"""
        value: updated(over | pair | wrapped(integer "wins"? "of|out of|in" integer "visits"?)) -> Tally
        number: integer
        first: "w|win|wins"
        second: "v|n|visit|visits"
    """

    def write(self, value: Tally) -> str:
        return f"{value.wins}/{value.visits}"

    def guess(self, rng: Random) -> Tally:
        visits = rng.randint(1, 12)
        return Tally(rng.randint(0, visits), visits)


class NodeTallies(ByNode[Tally]):
    @property
    def form(self) -> str:
        return f"{self.item.plural_form}, as in A=…, #1=…"

    def write(self, value: dict[str, Tally]) -> str:
        entries = (f"{spelt(name)}={self.item.write(value[name])}" for name in self.labels if name in value)
        return ", ".join(entries) or "none"
