"""Moves in heap games, as in `11->6` or `take 5 from 11`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from gamegrader.generators.notation.tokens import Token
from gamegrader.generators.notation.typed import Typed


class HeapMove(NamedTuple):
    heap: int
    left: tuple[int, ...]
    """The heaps that remain, largest first, without empty ones."""

    @classmethod
    def leaving(cls, heap: int, *left: int) -> "HeapMove":
        return cls(heap, tuple(sorted(filter(None, left), reverse=True)))


_SIZE = r"\d{1,200}(?!\d|\.\d)"
_STONES = r"(?: (?:stones?|tokens?|counters?|objects?|coins?|sticks?|matches|match))?"
_HEAP = (
    r"(?:(?:the|a) )?(?:(?:pile|heap) (?:(?:(?:with|of)(?: size)?|that has|containing) )?)?"
    rf"({_SIZE})(?:-stone)?{_STONES}(?:[ -](?:pile|heap)\b)?"
)
_TAKE = (
    rf"(?:take|remove|subtract|taking|removing|by)(?: away)? "
    rf"(?:all )?({_SIZE}|all\b|everything|one\b){_STONES}"
)
_LEFT = rf"({_SIZE}(?: ?\+ ?{_SIZE})*){_STONES}"
_LEAVING = rf"(?:,? \(?(?:leaving|to leave|to get|to make(?: it)?) {_LEFT}\)?)?"


@dataclass(frozen=True)
class Take(Token[HeapMove]):
    """A move in a heap game. One that the position does not allow is readable, and wrong.

    Commas part the moves of a list. For a single move in a game whose rule is known, `HeapPlay` reads more.
    """

    heaps: Sequence[int]

    form = "a move as old size -> new size, or “take … from …”"
    plural_form = "moves (old size -> new size, or “take … from …”)"
    pattern = (
        rf"(?:(?:reduce|change|split|from) )?{_HEAP} ?(?:-{{1,2}}>|=>|>|(?:down )?to|into|becomes) ?{_LEFT}"
        rf"|{_TAKE} (?:away )?(?:from|off|out of) {_HEAP}{_LEAVING}"
        rf"|(?:from|in|reduce) {_HEAP}[,:]? {_TAKE}{_LEAVING}"
    )

    def build(self, match: re.Match[str], typed: Typed) -> HeapMove:
        is_counted = re.match(r" (?:pile|heap)s\b", typed.text[match.end() :])
        if is_counted or (match[0].startswith("split") and "+" not in match[2]):
            reason = "Is that how many piles, or a size? Give the sizes left, with + between them."
            raise typed.unreadable(reason, match.start())
        size = match[1] or match[4] or match[6]
        is_place = int(size) not in self.heaps and 0 < int(size) <= len(self.heaps)
        if is_place and re.search(rf"(?:pile|heap) {size}\b", match[0]):
            raise typed.unreadable("Name a pile by its size, not by its place.", match.start())
        if match[1]:
            numbers = [size, *match[2].replace(" ", "").split("+")]
            is_binary = set("".join(numbers)) <= set("01") and int(size) not in self.heaps
            base = 2 if is_binary and int(size, 2) in self.heaps else 10
            return HeapMove.leaving(*(int(number, base) for number in numbers))
        taken, left, heap = match[3] or match[7], match[5] or match[8], int(size)
        rest = heap - int({"all": size, "everything": size, "one": "1"}.get(taken, taken))
        heaps = [int(part) for part in left.split("+")] if left else [rest]
        if sum(heaps) != rest:
            raise typed.unreadable(f"Taking that from {heap} does not leave {left}.", match.start())
        return HeapMove.leaving(heap, *heaps)

    def write(self, value: HeapMove) -> str:
        if sum(value.left) < 0:
            return f"take {value.heap - sum(value.left)} from {value.heap}"
        return f"{value.heap}->{'+'.join(map(str, value.left)) or 0}"

    def guess(self, rng: Random) -> HeapMove:
        heap = rng.choice(self.heaps or range(1, 10))
        return HeapMove.leaving(heap, rng.randrange(max(heap, 1)))
