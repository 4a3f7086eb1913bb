"""One of a row of numbered spaces."""

import re
from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.tokens import Token
from gamegrader.generators.notation.typed import Typed

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CHOOSE = r"(?:(?:choose|pick|select) )?(?:the )?(?:empty )?"
_SPACE = r"(?:(?:space|square|slot|spot|gap|index)s? ?)?(?:(?:number|no\.|at) ?)?#?"
_ANY = r"^any(?: one| space)? (?:of|from|in) "
_RUN = r"(?<![\d.])(\d\d?) ?(?:-|to|\.\.) ?(\d\d?)(?!\.?\d)"


def _spelt_out(run: re.Match[str]) -> str:
    """Coins move left, so `6 to 5` is a move and no run."""
    first, last = int(run[1]), int(run[2])
    return ", ".join(map(str, range(first, last + 1))) if first < last else run[0]


@dataclass(frozen=True)
class Spaces(Token[frozenset[int]]):
    """A space by its number. Someone who sees a tie may name several, as in `2 or 3` or `2-4`."""

    count: int

    form = "the number of a space"
    pattern = rf"{_CHOOSE}{_SPACE}(?:(-?\d{{1,9}})(?:\.0+)?(?!\.?\d)|({'|'.join(_WORDS)})\b)"

    def build(self, match: re.Match[str], typed: Typed) -> frozenset[int]:
        space = int(match[1]) if match[1] else _WORDS.index(match[2])
        if not 0 <= space < self.count:
            raise typed.unreadable(f"The spaces run from 0 to {self.count - 1}.", match.start())
        return frozenset([space])

    def parse(self, typed: Typed) -> frozenset[int]:
        # `6 -> 5` is a coin's move, and the 1 of `1. space 5` numbers the answer: neither is a list.
        if other := re.search(r"->|\d[.):] ?\w", re.sub(r"\.0+\b", "", typed.text)):
            raise typed.unreadable("Give only the space that you choose.", other.start())
        if len(runs := list(re.finditer(_RUN, typed.text))) > self.count:
            raise typed.unreadable("Give only the space that you choose.", runs[1].start())
        listed = typed.replace(_ANY, "").replace(_RUN, _spelt_out)
        return frozenset().union(*self.parse_many(listed, None))

    def write(self, value: frozenset[int]) -> str:
        return " or ".join(map(str, sorted(value)))

    def guess(self, rng: Random) -> frozenset[int]:
        return frozenset([rng.randrange(self.count)])
