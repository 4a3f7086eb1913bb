"""Moves in heap games, as in `11->6`, `take 5 from 11` or `6 -> 3+1`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.solvers.impartial import Game, Heaps, Move, moves

HOW_MANY = "Is that how many piles, or a size? Give the sizes left, with + between them."


class HeapMove(NamedTuple):
    heap: int
    left: tuple[int, ...]
    """The heaps that remain, largest first, without empty ones."""

    @classmethod
    def leaving(cls, heap: int, *left: int) -> "HeapMove":
        return cls(heap, tuple(sorted(filter(None, left), reverse=True)))


class Said(NamedTuple):
    """What was typed of a move."""

    heap: int
    taken: int | str | None = None
    rest: int | None = None
    """The stones that stay, if that was said or follows from what was taken."""
    left: Any = None
    splits: bool = False


@dataclass(frozen=True)
class InWords(Notation[Value]):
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

    def _said(self, *parts: Any) -> Said:
        said = Said(**dict(zip(parts[::2], parts[1::2], strict=True)))
        rest = said.rest if said.taken is None else 0 if said.taken == "all" else said.heap - int(said.taken)
        if said.rest not in (None, rest):
            raise Unreadable(f"Taking that from {said.heap} does not leave {said.rest}.")
        return said._replace(rest=rest)

    def _between(self, before: Iterable[int], after: Iterable[int]) -> HeapMove:
        old, new = Counter(filter(None, before)), Counter(filter(None, after))
        if old != Counter(filter(None, self.heaps)) or (old - new).total() != 1:
            raise Unreadable("Give just the one heap that changes, and what is left of it.")
        return HeapMove.leaving(*(old - new), *(new - old).elements())


class Take(InWords[HeapMove]):
    """A move in a heap game. One that the position does not allow is readable, and wrong.

    Commas part the moves of a list. For a single move in a game whose rule is known, `HeapPlay` reads more.
    """

    form = "a move as old size -> new size, or “take … from …”"
    plural_form = "moves (old size -> new size, or “take … from …”)"
    syntax = r"""
        value: move
        left: some(size | empty, "+") barring(piles, HOW_MANY)
        position: bracketed(some(integer, ","?))
    """

    def _move(self, said: Said) -> HeapMove:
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


_MOST_HEAPS = 400


@dataclass(frozen=True)
class HeapPlay(InWords[Move | None]):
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

    def _counts(self, count: int, sizes: Heaps) -> bool:
        return count == len(sizes) > 1

    def write(self, value: Move | None) -> str:
        return "none" if value is None else Take(self.heaps).write(HeapMove(*value))

    def guess(self, rng: Random) -> Move | None:
        return rng.choice([*moves(self.game, self.heaps), None])

    def _move(self, said: Said) -> Move:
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
