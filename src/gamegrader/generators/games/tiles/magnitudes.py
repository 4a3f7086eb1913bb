"""An estimate, as one of a few powers of ten."""

from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.numbers import Count
from gamegrader.generators.notation.reader import Unreadable


@dataclass(frozen=True)
class Magnitude(Notation[int]):
    """`10,000`, `10^4`, `1e4`, `10k` or `about ten thousand`."""

    largest: int
    """The exponent of the last choice. The first is 10."""

    count = Count()
    syntax = r"""
        value: "≈|nearest to|closest to"? (dotted / count | "a" => 1 | scale) scale* count.unit?
            -> times -> _choice
        scale: "ten" => 10 | "hundred" => 100 | "thousand|k" => 1000 | "million|m" => 1000000
        # No one gives a magnitude to three decimal places, so the point in `10.000` groups digits.
        dotted: "1.000" => 1000 | "10.000" => 10000 | "100.000" => 100000
        guarded: scale
    """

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

    def _choice(self, number: int) -> int:
        if number not in self.powers:
            raise Unreadable("That is not one of the choices.")
        return int(number)

    def write(self, value: int) -> str:
        return f"{value:,}"

    def guess(self, rng: Random) -> int:
        return rng.choice(self.powers)
