"""Answers about heap games: an entry for each heap size, a set of sizes, a nimber and a move."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from sympy import Rational

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation import (
    HOW_MANY,
    OUTCOME,
    Count,
    Entry,
    HeapMove,
    HeapNotation,
    Labelled,
    ListOf,
    Notation,
    SetOf,
    Take,
    TypedMove,
    Unreadable,
    Widget,
    Word,
    between_commas,
    by_label,
    fields_widget,
    figure_widget,
    plain_list,
    plain_natural,
)
from gamegrader.solvers.impartial import EqualSplit, Game, Heaps, Move, Octal, moves

Item = TypeVar("Item")

_MOST_HEAPS = 400

N_OR_P = Word(
    {"N": ("winning", *OUTCOME.spellings["winning"]), "P": ("losing", *OUTCOME.spellings["losing"])}
)


class Nimber(Count):
    """A Grundy value, perhaps after its working: `1 ⊕ 2 = 3`."""

    syntax = """
        arithmetic: signed_whole barring("^|+", 'Is that ordinary arithmetic, or an XOR? Give the result.')
            -> Rational
    """
    read_plain_entry = Count.read_plain_entry


class NodeValues(Labelled[Rational]):
    """`A=0`, also written `g(A)=0`. Nodes may share a value, as in `A=B=0` or `A, B = 0`."""

    syntax = r"""
        label: node ("=|,|&|and|, and" node){30}
        node: "node"? named(labels) | "g|sg|grundy|nim|v" bracketed(named(labels))
    """
    read_plain = Labelled.read_plain


@dataclass(frozen=True)
class Sizes(SetOf[Rational]):
    """A set of sizes, in which `6-9` is a range and not a difference."""

    upto: int = 0
    """The largest that the widget offers."""

    syntax = """
        value: (none | sizes) -> _sizes
        sizes: listed(or_range("size|sizes|heap|heaps|heap sizes|n =|n ∈|n in"? "of"? whole), "or")
    """

    def read_plain(self, text: str) -> frozenset[Rational]:
        return self._sizes(list(map(plain_natural, plain_list(text, "{}"))))

    def _sizes(self, sizes: Sequence[int] = ()) -> frozenset[Rational]:
        return frozenset(map(Rational, sizes))

    def widget(self, statement: Document) -> Widget | None:
        return {"kind": "pick", "mode": "set", "words": list(map(str, range(self.upto + 1))), "none": "none"}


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
    read_plain = ListOf.read_plain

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

    def widget(self, statement: Document) -> Widget | None:
        sizes = list(map(str, range(self.length)))
        return fields_widget(sizes, between_commas(self.length), self.item.choices) | {"table": "Size"}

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
    read_plain = ListOf.read_plain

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
class HeapPlay(HeapNotation[Move | None]):
    """A move, or None for “none”. The rule only settles what a loose wording means: any move is readable."""

    game: Game

    form = "a move as old size -> what is left, with + between the heaps of a split, or “none”"
    syntax = r"""
        value: move -> list -> Move | (none | "no|losing|lost|p-position|p") => None
        position: wrapped(some(("a|one|1" pile of)? size !(pile | piles | "equal|x|*") | empty, plus))
        plus: "+|,|&|and|, and|xor" | bar | spaced
        # Heaps are listed, or given by their number, their size, or both.
        left: ((=> 'listed') (position | piles of position if are_several
            | whole piles ",|:"? of? position if _counts -> swapped -> first_of)
            | (=> 'count') (whole | "a|a single" => 1) (pile | piles) | (=> 'times') whole "x|*" whole
            | (=> 'equal') (whole "equal" piles | "in half|in halves|halves|in two" => 2) (=> None)
            | (=> 'equal') (whole | => None) ("equal"? piles ","? of size !(plus size) "each"? | ones => 1)
            | (=> 'equal') (=> None) agreed(size (plus size)* plus? "..." (plus size)*)) -> collected
        ones: "ones|singles|singletons" | "single" (piles | stones)
    """

    def read_plain(self, text: str) -> Move | None:
        if text == "none":
            return None
        heap, left = self.plain_sizes(text)
        return self._move(TypedMove(heap, left=("listed", left)))

    def _counts(self, count: int, sizes: Heaps) -> bool:
        return count == len(sizes) > 1

    def write(self, value: Move | None) -> str:
        return "none" if value is None else Take(self.heaps).write(HeapMove(*value))

    def guess(self, rng: Random) -> Move | None:
        return rng.choice([*moves(self.game, self.heaps), None])

    def _move(self, said: TypedMove) -> Move:
        rest = said.heap if said.rest is None else said.rest
        options = self.game.options(said.heap if said.heap in self.heaps else 0)
        legal = [left for left in options if sum(left) == rest]
        if said.splits and said.left[0] == "listed" and len(said.left[1]) == 1:
            raise Unreadable(HOW_MANY)
        meant = _meanings(said.left, rest, legal)
        if len(meant) > 1:
            meant = [left for left in meant if left in legal]
        if len(meant) != 1:
            raise Unreadable("List the heaps that the move leaves, with + between them.")
        if said.rest not in (None, sum(meant[0])):
            raise Unreadable("The stones taken and the stones left do not add up to the heap.")
        return Move(said.heap, meant[0])

    def widget(self, statement: Document) -> Widget | None:
        splits = {EqualSplit: "equal", Octal: "two"}.get(type(self.game), "")
        return (widget := super().widget(statement)) and widget | {"splits": splits, "none": "none"}


class PinPlay(HeapPlay):
    """The same move, in a row of pins."""

    form = "a move as the group's size -> what is left, with + between the two sides of a gap, or “none”"
    read_plain = HeapPlay.read_plain

    def widget(self, statement: Document) -> Widget | None:
        groups = [heap for heap in self.heaps if heap]
        return figure_widget("pins", first_figure(statement), groups=groups, none="none")


def _meanings(left: Any, rest: int, legal: list[Heaps]) -> list[Heaps]:
    """The heaps that some words could stand for, where `rest` stones are to be shared out."""
    match left:
        case "listed", sizes:
            return [HeapMove.leaving(0, *sizes).left]
        case "count", count:
            return [heaps for heaps in legal if len(heaps) == count]
        case "equal", int(count), int(size):
            return _repeated(count, size)
        case "equal", count, size:
            other = rest // (count or size or 1)
            return [heaps for heaps in _repeated(count or other, size or other) if sum(heaps) == rest]
        case "times", first, second:
            return sorted({*_repeated(first, second), *_repeated(second, first)})
    whole = (rest,) if rest else ()
    return [whole] if whole in legal or not legal else legal


def _repeated(count: int, size: int) -> list[Heaps]:
    return [(size,) * count] if size and 0 < count <= _MOST_HEAPS else []


@dataclass(frozen=True)
class PositionLeft(Notation[tuple[int, ...]]):
    """The numbers of a position after a move: `10, 6`, or `(10, 10) -> (10, 6)`."""

    before: tuple[int, ...]
    may_be_short: bool = False
    """Whether zeros at the end may be left out."""

    syntax = r"""
        value: skip("from"? (numbers if _is_the_start) "->|to")? "leave|leaves|leaving|to"? numbers
        numbers: list_of(whole, _length, never) -> _padded
        qualifiers: "take|takes|remove|removes|eat|bite|from|row|column|step"
    """

    @property
    def form(self) -> str:
        return (
            f"the position that it leaves, as {'up to ' * self.may_be_short}{len(self.before)} whole numbers"
        )

    @property
    def _length(self) -> int | None:
        return None if self.may_be_short else len(self.before)

    def _is_the_start(self, numbers: tuple[int, ...]) -> bool:
        return numbers == self.before

    def _padded(self, numbers: Sequence[int]) -> tuple[int, ...]:
        if any(numbers[len(self.before) :]):
            raise Unreadable(f"This position has {len(self.before)} numbers at most.")
        # Books write the rows (3, 2) as 32.
        if len(numbers) == 1 and numbers[0] > max(9, *self.before):
            raise Unreadable(f"Is {numbers[0]} one number, or several? Put commas between them.")
        return (*numbers, *[0] * len(self.before))[: len(self.before)]

    def write(self, value: tuple[int, ...]) -> str:
        return f"({', '.join(map(str, value))})"

    def guess(self, rng: Random) -> tuple[int, ...]:
        changed = rng.randrange(len(self.before))
        return tuple(rng.randint(0, n) if at == changed else n for at, n in enumerate(self.before))

    def widget(self, statement: Document) -> Widget | None:
        return fields_widget([f"Was {n}" for n in self.before], between_commas(len(self.before), "(", ")"))
