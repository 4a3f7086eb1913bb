"""Answers about numbered things: an entry for each heap size, a set of sizes, a nimber and a space."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from sympy import Rational

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.entries import Entry, by_label
from gamegrader.generators.notation.lists import ListOf, SetOf
from gamegrader.generators.notation.numbers import Count
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.generators.notation.words import OUTCOME, Word

Item = TypeVar("Item")

N_OR_P = Word(
    {"N": ("winning", *OUTCOME.spellings["winning"]), "P": ("losing", *OUTCOME.spellings["losing"])}
)


class Nimber(Count):
    """A Grundy value, perhaps after its working: `1 ⊕ 2 = 3`."""

    syntax = """
        arithmetic: signed_whole barring("^|+", 'Is that ordinary arithmetic, or an XOR? Give the result.')
            -> Rational
    """


class Sizes(SetOf[Rational]):
    """A set of sizes, in which `6-9` is a range and not a difference."""

    syntax = """
        value: (none | sizes) -> _sizes
        sizes: listed(or_range("size|sizes|heap|heaps|heap sizes|n =|n ∈|n in"? "of"? whole), "or")
    """

    def _sizes(self, sizes: Sequence[int] = ()) -> frozenset[Rational]:
        return frozenset(map(Rational, sizes))


@dataclass(frozen=True)
class BySize(ListOf[Item]):
    """An entry for each size from 0: a list, `g(0)=0, g(1)=1` in any order, or a table under its sizes."""

    length: int = 1

    multiline = True
    syntax = r"""
        value: table
        table: (edge top_row edge "\n" ((bar | "-|:|+")* "\n")?)? edge title{3} edge values edge
        top_row: size edge title{2}
            | (size edge)? drop(integer ((bar | ",|\t" | spaced) integer)* if _are_sizes)
        size: "n|size|heap"
        edge: (bar | "\t")?
        title: "g|sg|grundy|nim|nimber|nimbers|value|values|outcome|outcomes|normal|misere|play" "(n)"?
        values: listed(here label (beside | bar | tight ("." | &word)) item -> as_entries, bar) -> _by_size
            / digits if _is_run -> _each_digit / list_of(item.entries, length, bar | "-" &word)
        label: integer | drop(word) "="? index
    """

    @property
    def form(self) -> str:
        return f"{self.length} entries, for the sizes from 0 to {self.length - 1}: {self.item.plural_form}"

    def _are_sizes(self, *sizes: int) -> bool:
        return sizes == tuple(range(self.length))

    def _is_run(self, digits: str) -> bool:
        return len(digits) == self.length > 1

    def _each_digit(self, digits: str) -> tuple[Item, ...]:
        return tuple(map(self.item.read, digits))

    def write(self, value: Sequence[Item]) -> str:
        return ", ".join(map(self.item.write, value))

    def _by_size(self, entries: Sequence[Entry]) -> tuple[Any, ...]:
        values = by_label(entries, "Size {}")
        if sorted(values) != list(range(self.length)):
            raise Unreadable(f"Give one entry for each size from 0 to {self.length - 1}.")
        return tuple(values[size] for size in range(self.length))


class OutcomesBySize(BySize[str]):
    """N or P for each size, or the sizes by class: `P: 0, 3, 7`, the rest being of the other class."""

    of_a_class = Sizes(Count())
    syntax = r"""
        value: table | some(class, ",|;|.|\n|and"{2}) -> _by_class
        class: item "s|positions|-positions"? ":|=|are|at|for" of_a_class.sizes
    """

    def _by_class(self, said: Sequence[Any]) -> tuple[str, ...]:
        table = by_label(
            (
                Entry(size, letter, 0)
                for letter, sizes in zip(said[::2], said[1::2], strict=True)
                for size in sizes
            ),
            "Size {}",
        )
        if max(table) >= self.length or (len(set(table.values())) > 1 and len(table) < self.length):
            raise Unreadable(f"Give each size from 0 to {self.length - 1} one outcome.")
        return tuple(table.get(size, "N" if said[0] == "P" else "P") for size in range(self.length))


@dataclass(frozen=True)
class Spaces(Notation[frozenset[int]]):
    """A space by its number. Someone who sees a tie may name several, as in `2 or 3` or `2-4`."""

    count: int

    form = "the number of a space"
    syntax = r"""
        value: ("any" "one|space"? "of|from|in")? listed(or_range(space), "or") -> frozenset
        space: ("empty"? "space|spaces|square|slot|spot|gap|index" "number|no.|at"?)?
            "#"? signed_whole -> _space
        guarded: never
        qualifiers: "coin|coins|from the right"
    """

    def _space(self, number: int) -> int:
        if not 0 <= number < self.count:
            raise Unreadable(f"The spaces run from 0 to {self.count - 1}.")
        return number

    def write(self, value: frozenset[int]) -> str:
        return " or ".join(map(str, sorted(value)))

    def guess(self, rng: Random) -> frozenset[int]:
        return frozenset([rng.randrange(self.count)])
