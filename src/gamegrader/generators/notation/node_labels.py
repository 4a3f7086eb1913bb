"""What a search writes beside the nodes of a tree: a value or a pair for each."""

from dataclasses import dataclass
from typing import Any

from sympy import oo

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.lists import Labelled
from gamegrader.generators.notation.literals import write_number
from gamegrader.generators.notation.plain import NATURAL, plain_match
from gamegrader.generators.notation.widgets import Widget, figure_widget

_INFINITIES = {"inf": oo, "-inf": -oo}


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
    read_plain = Labelled.read_plain

    def widget(self, statement: Document) -> Widget | None:
        return figure_widget("labels", first_figure(statement), where=str.isalpha, above=True, example="-3")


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

    def plain_pair(self, text: str) -> list[Any]:
        """The whole numbers or infinities of `(2,inf)`."""
        numbers = plain_match(rf"\((-?(?:inf|{NATURAL})), ?(-?(?:inf|{NATURAL}))\)", text).groups()
        return [_INFINITIES.get(number) or int(number) for number in numbers]

    def write(self, value: Any) -> str:
        return "({},{})".format(*map(write_number, value)).replace("oo", "inf")
