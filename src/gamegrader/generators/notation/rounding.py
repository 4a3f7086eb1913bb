"""Which exact numbers a typed decimal stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sympy import Rational

from gamegrader.generators.notation.base import Precision
from gamegrader.generators.notation.literals import Decimal
from gamegrader.generators.notation.reader import Unreadable

# The last digits that a computer prints of a float are noise: 2/3 comes out as 0.6666666666666666.
DIGITS_DEMANDED = 12


@dataclass(frozen=True, eq=False)
class Rounded:
    """A typed number that stands for a range, and equals each exact number in that range."""

    value: Rational
    slack: Rational
    text: str
    or_exactly: Rational | None = None
    """`1,500` is one and a half to some, and fifteen hundred to others."""
    unit: Rational | None = None
    """The value of its last place, if it was rounded to one."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Rounded):
            return (self.value, self.slack) == (other.value, other.slack)
        if not isinstance(other, Rational | int):
            return False
        return bool(abs(other - self.value) <= self.slack or other == self.or_exactly)

    def __hash__(self) -> int:
        return hash((self.value, self.slack))

    def __str__(self) -> str:
        return self.text


def face_value(number: Rational | Rounded) -> Rational:
    return number.value if isinstance(number, Rounded) else number


def bounds(number: Rational | Rounded) -> tuple[Rational, Rational]:
    if isinstance(number, Rounded):
        return number.value - number.slack, number.value + number.slack
    return number, number


def within_tolerance(value: Rational, precision: Precision) -> Rational | Rounded:
    return Rounded(value, precision.tolerance, str(value)) if precision.tolerance else value


def rounded(decimal: Decimal, precision: Precision, goes_on: bool = False) -> Rational | Rounded:
    """With `goes_on`, it ends in dots."""
    value, unit, text = decimal.value, decimal.unit, _spelt(decimal)
    if precision.tolerance:
        return within_tolerance(value, precision)
    places = max(decimal.places, decimal.places - decimal.exponent)
    if goes_on:
        if precision.exact or not (places >= Precision().places or (places == 2 and text[-1] == text[-2])):
            raise Unreadable(f"Give it as a fraction{'' if precision.exact else ', or to three places'}.")
        # From what rounds to it, up to but not including the next decimal.
        slack = 3 * unit / 4 - unit / 10**DIGITS_DEMANDED
        return Rounded(value + (unit if value >= 0 else -unit) / 4, slack, f"{text}...")
    # Places that are all zeros would hide a small answer, or one near a whole number.
    is_whole = value.is_Integer and decimal.exponent <= 0
    if precision.places > places or precision.exact or (is_whole and precision.places == Precision().places):
        return value
    noise = len(str(abs(decimal.digits))) - DIGITS_DEMANDED
    return Rounded(value, unit * 10**noise if noise > 0 else unit / 2, text, unit=unit)


def as_probabilities(mix: Sequence[Rational | Rounded]) -> Iterator[tuple[Rational | Rounded, ...]]:
    """As typed; then, if they add up to 1, with each in turn allowed to be one out in its last place."""
    yield tuple(mix)
    if not any(isinstance(entry, Rounded) for entry in mix) or sum(map(face_value, mix)) != 1:
        return
    for at, entry in enumerate(mix):
        # Nobody rounds a probability of 0 up.
        if isinstance(entry, Rounded) and entry.unit and entry.value > entry.unit:
            yield (*mix[:at], replace(entry, slack=entry.slack + entry.unit), *mix[at + 1 :])


def _spelt(decimal: Decimal) -> str:
    digits, places, exponent = decimal
    if exponent <= 0 and places - exponent <= 2 * DIGITS_DEMANDED:
        places, exponent = places - exponent, 0
    text = str(abs(digits)).zfill(places + 1)
    point = f"{text[:-places]}.{text[-places:]}" if places else text
    return f"{'-' * (digits < 0)}{point}{f'e{exponent}' if exponent else ''}"
