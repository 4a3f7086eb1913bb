"""Moves in heap games, as in `11->6`, `take 5 from 11` or `6 -> 3+1`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from gamegrader.generators.documents import Document, Piles, first_figure, to_svg
from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.plain import NATURAL, plain_match
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.generators.notation.widgets import Widget

# The widget lists the ways to split a pile.
_LARGEST_IN_WIDGET = 1_000

HOW_MANY = "Is that how many piles, or a size? Give the sizes left, with + between them."


class HeapMove(NamedTuple):
    heap: int
    left: tuple[int, ...]
    """The heaps that remain, largest first, without empty ones."""

    @classmethod
    def leaving(cls, heap: int, *left: int) -> "HeapMove":
        return cls(heap, tuple(sorted(filter(None, left), reverse=True)))


class TypedMove(NamedTuple):
    """What was typed of a move."""

    heap: int
    taken: int | str | None = None
    rest: int | None = None
    """The stones that stay, if that was said or follows from what was taken."""
    left: Any = None
    splits: bool = False


@dataclass(frozen=True)
class HeapNotation(Notation[Value]):
    """Every wording of a move. A subclass says how the heaps that are `left` and a `position` are typed."""

    heaps: Sequence[int]

    syntax = r"""
        answer: once(value)
        guarded: value | numbered | nth
        qualifiers: takes
        move: said -> _said -> _move | position arrow position if are_several -> _between
        said: "reduce|change|from|turn|make"? heap outcome (round(takes) | then takes)?
            | split heap (arrow | &"in") new | "replace" heap "with|by" new
            | (take amount "away"? "from|off|out of|off of|of" | amount "from") heap leaving?
            | "from|in|reduce"? heap ",|:"? takes leaving?
            | (=> 'taken') (take "all of"? "the"? "whole|entire"? &(whole? pile) | "empty") (=> 'all') heap
        takes: (take | "by" take?) amount | "-|minus" amount &"=|->"
        take: "take|takes|taking|remove|removes|removing|subtract|move|pick|knock down" "away|out|off"?
        amount: (=> 'taken') ("all"? size | "all|everything" stones? => 'all' | "a|a single" stones => 1)
        leaving: then outcome | round(outcome)
        outcome: (arrow (rest split? arrow)? | split it? (arrow | &"in") | "=") new
        it: "it|them|the rest|the remainder|what is left" | "the"? "remaining"? rest
        split: (=> 'splits') ("split|splitting|break|breaking|divide|dividing" => True)
        rest: (=> 'rest') size
        new: (=> 'left') left
        arrow: "->|>|to|down to|into|becomes|leaving|leaves|leave|gives" | "to" "get|make|make it|leave|form"
        then: ",|;"? "and|then|and then"?
        # `Pile 3` may be a size or a place. It is read both ways, so that it is refused unless they agree.
        heap: (=> 'heap') "the|a"? (pile (of | "size") size | whole "-"? stones? "-"? pile? | nth
            | numbered -> _by_size | &(numbered -> _by_size) numbered -> _at
            | agreed((nth | numbered | numbered -> _at) (":|,"? size | round(size) | of size)))
        numbered: pile "#|number"? whole
        nth: (ordinal | "last" => _count) pile -> _at
        pile: "pile|heap|row|group|stack|part"
        piles: "piles|heaps|rows|groups|stacks|parts"
        of: "each"? "of|with|that has|which has|having|containing" "size|sizes"?
        size: whole stones?
        stones: drop(like('(stone|token|counter|object|coin|stick|matche?|pin|bean|chip)s?'))
        empty: "nothing|empty|none|∅|()|{}" => 0
    """

    def plain_sizes(self, text: str) -> tuple[int, tuple[int, ...]]:
        """The heap of `6->3+1`, and the sizes that are left of it."""
        heap, left = plain_match(rf"({NATURAL}) ?-> ?({NATURAL}(?:\+{NATURAL})*)", text).groups()
        return int(heap), tuple(map(int, left.split("+")))

    @property
    def _count(self) -> int:
        return len(self.heaps)

    def _at(self, place: int) -> int:
        if not 0 < place <= self._count:
            raise Unreadable("There is no such pile.")
        return self.heaps[place - 1]

    def _by_size(self, number: int) -> int:
        if 0 < number <= self._count and number not in self.heaps:
            raise Unreadable("Name a pile by its size, not by its place.")
        return number

    def _said(self, *parts: Any) -> TypedMove:
        said = TypedMove(**dict(zip(parts[::2], parts[1::2], strict=True)))
        rest = said.rest if said.taken is None else 0 if said.taken == "all" else said.heap - int(said.taken)
        if said.rest not in (None, rest):
            raise Unreadable(f"Taking that from {said.heap} does not leave {said.rest}.")
        return said._replace(rest=rest)

    def _between(self, before: Iterable[int], after: Iterable[int]) -> HeapMove:
        old, new = Counter(filter(None, before)), Counter(filter(None, after))
        if old != Counter(filter(None, self.heaps)) or (old - new).total() != 1:
            raise Unreadable("Give just the one heap that changes, and what is left of it.")
        return HeapMove.leaving(*(old - new), *(new - old).elements())

    def widget(self, statement: Document) -> Widget | None:
        if not isinstance(piles := first_figure(statement), Piles) or max(piles.sizes) > _LARGEST_IN_WIDGET:
            return None
        drawing = piles.drawing()
        picture = {"svg": to_svg(piles), "size": [drawing.width, drawing.height], "sizes": list(piles.sizes)}
        return {"kind": "piles", **picture, "many": False, "splits": "", "none": ""}


class Take(HeapNotation[HeapMove]):
    """A move in a heap game. One that the position does not allow is readable, and wrong."""

    form = "a move as old size -> new size, or “take … from …”"
    plural_form = "moves (old size -> new size, or “take … from …”)"
    syntax = r"""
        value: move
        left: some(size | empty, "+") barring(piles, HOW_MANY)
        position: bracketed(some(integer, ","?))
    """

    def read_plain_entry(self, text: str) -> HeapMove:
        if text.startswith("take"):
            taken, heap = map(int, plain_match(f"take ({NATURAL}) from ({NATURAL})", text).groups())
            return self._move(TypedMove(heap, taken, heap - taken))
        heap, left = self.plain_sizes(text)
        return self._move(TypedMove(heap, left=left))

    def _move(self, said: TypedMove) -> HeapMove:
        heap, _, rest, left, splits = said
        if splits and len(left) == 1:
            raise Unreadable(HOW_MANY)
        if rest is not None and left and sum(left) != rest:
            raise Unreadable(f"Taking that from {heap} does not leave {'+'.join(map(str, left))}.")
        is_binary = (
            rest is None and not "".join(map(str, (heap, *left))).strip("01") and heap not in self.heaps
        )
        if is_binary and int(str(heap), 2) in self.heaps:
            return HeapMove.leaving(*(int(str(size), 2) for size in (heap, *left)))
        return HeapMove.leaving(heap, *(left or [rest]))

    def write(self, value: HeapMove) -> str:
        if sum(value.left) < 0:
            return f"take {value.heap - sum(value.left)} from {value.heap}"
        return f"{value.heap}->{'+'.join(map(str, value.left)) or 0}"

    def guess(self, rng: Random) -> HeapMove:
        heap = rng.choice(self.heaps or range(1, 10))
        return HeapMove.leaving(heap, rng.randrange(max(heap, 1)))
