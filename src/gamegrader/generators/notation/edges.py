"""An edge between the nodes of a given graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.combinators import before_token
from gamegrader.generators.notation.reader import Unreadable

# In small letters, `as` and `be` are words.
_in_capitals = before_token(lambda token: token.cased.isupper())


@dataclass(frozen=True)
class Edge(Notation[tuple[str, str]]):
    """`A->B`, `A-B` or `AB`. A graph is a set of them, in which `A->B->C` is two."""

    nodes: Sequence[str]

    form = "an edge, as in A->B"
    plural_form = "edges such as A->B"
    syntax = r"""
        value: (node "->|to" head | node tight "-" tight node | round(node "," head)) -> collected
            | !node _in_capitals like('[a-z]{2}') if _is_pair -> _pair
        entries: value | node "->|to" head "->|to" head ("->|to" head)* -> _edges
        node: longest(named(nodes))
        head: node | !node word -> _unknown
    """

    def _is_pair(self, letters: str) -> bool:
        return all(letter.upper() in self.nodes for letter in letters)

    def _pair(self, letters: str) -> tuple[str, ...]:
        return tuple(letters.upper())

    def write(self, value: tuple[str, str]) -> str:
        return "->".join(value)

    def guess(self, rng: Random) -> tuple[str, str]:
        return rng.choice(self.nodes), rng.choice(self.nodes)


def _edges(*path: str) -> list[tuple[str, str]]:
    return list(pairwise(path))


def _unknown(name: str) -> None:
    raise Unreadable(f"There is no node “{name[:20]}”.")
