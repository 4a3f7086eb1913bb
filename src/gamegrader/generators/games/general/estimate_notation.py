"""An estimate, which is right within a factor of the key."""

from dataclasses import dataclass
from math import prod
from random import Random
from typing import TypeAlias

from sympy import Rational

from gamegrader.generators.notation import Notation, Rounded, Unreadable, face_value

Amount: TypeAlias = Rational | Rounded


@dataclass(frozen=True)
class Estimate(Notation[Amount]):
    """All that `item` reads, and `200k` or `about 1.5 million`.

    On paper it has a box, since a grid of digits would suggest how large the answer is.
    """

    item: Notation[Amount]
    """A `Number` or a `Count`."""
    factor: Rational

    form = "a number, such as 2500, 4e6 or 3 million"
    syntax = r"""
        value: "≈"? (item / ((item | "a" => 1 | => 1) scale scale{2} item.unit? -> _scaled))
        scale: "hundred" => 100 | "thousand|k" => 1000 | "million" => 1000000
            | "billion" => 1000000000 | "trillion" => 1000000000000
        guarded: scale
        qualifiers: item.qualifiers
    """

    def _scaled(self, number: Amount | int, *scales: int) -> Rational:
        if len(meanings(number)) > 1:
            raise Unreadable("Is that comma a decimal mark? Use a point, or leave it out.")
        return Rational(face_value(number) * prod(scales))

    def accepted(self, key: Amount) -> tuple[Rational, Rational]:
        """The least and the greatest estimate that is right."""
        return face_value(key) / self.factor, face_value(key) * self.factor

    def snapped(self, given: Amount, key: Amount) -> Amount:
        least, greatest = self.accepted(key)
        is_near = any(least <= number <= greatest for number in meanings(given))
        return key if is_near else self.item.snapped(given, key)

    def write(self, value: Amount) -> str:
        return self.item.write(value)

    def guess(self, rng: Random) -> Rational:
        return Rational(10) ** rng.randrange(12)


def meanings(number: Amount) -> list[Rational]:
    """Its face value, and for one such as `1,500`, the other number that it may be."""
    other = number.or_exactly if isinstance(number, Rounded) else None
    return [face_value(number)] if other is None else [face_value(number), other]
