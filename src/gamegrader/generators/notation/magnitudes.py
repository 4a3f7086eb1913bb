"""An estimate, as one of a few powers of ten."""

from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.numbers import Count
from gamegrader.generators.notation.typed import Typed

_HEDGE = r"^(?:(?:about|around|roughly|approx(?:imately|\.)?|(?:nearest|closest) to|[~∼]) ?)"
_UNIT = r" ?\b(?:positions|states|nodes|boards)\Z"
_WORDS = {"ten": 10, "hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6, "m": 10**6}


@dataclass(frozen=True)
class Magnitude(Notation[int]):
    """`10,000`, `10^4`, `1e4`, `10k` or `about ten thousand`."""

    largest: int
    """The exponent of the last choice. The first is 10."""

    @property
    def powers(self) -> list[int]:
        return [10**exponent for exponent in range(1, self.largest + 1)]

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(map(self.write, self.powers))

    @property
    def form(self) -> str:
        return f"one of {'; '.join(self.choices)}"

    def nearest(self, count: int) -> int:
        """By ratio: a power is nearest until the count is √10 times as large, which it never is exactly."""
        return next((power for power in self.powers if count**2 < 10 * power**2), self.powers[-1])

    def parse(self, typed: Typed) -> int:
        typed = typed.replace(_HEDGE, "").replace(_UNIT, "").replace(r"^(?:a|one)\b", "1")
        typed = typed.replace(rf" ?(?<![a-z])({'|'.join(_WORDS)})\b", lambda word: f"*{_WORDS[word[1]]}")
        # No one gives a magnitude to three decimal places, so the point in `10.000` groups digits.
        number = Count().parse(typed.strip("*").replace(r"\.(?=000\b)", ","))
        if number not in self.powers:
            raise typed.unreadable("That is not one of the choices.")
        return int(number)

    def write(self, value: int) -> str:
        return f"{value:,}"

    def guess(self, rng: Random) -> int:
        return rng.choice(self.powers)
