"""The value of a number as it is written, such as `1,4`, `1,446`, `1 2/5`, `0.\\overline{6}` or `three`."""

from typing import NamedTuple

from sympy import Rational, oo

from gamegrader.generators.algebra.operations import MAX_DIGITS
from gamegrader.generators.notation.combinators import meanings
from gamegrader.generators.notation.reader import Unreadable

MAX_NUMBER_LENGTH = 200
MAX_ENTRIES = 2000

_NAMES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
spelt, spelt_ordinal, roman = (
    meanings({name: number for number, name in enumerate(names.split(), start)})
    for names, start in ((_NAMES, 0), (_ORDINALS, 1), ("i ii iii iv v vi vii viii ix", 1))
)


class Decimal(NamedTuple):
    digits: int
    places: int
    """How many of the digits follow the decimal mark."""
    exponent: int = 0

    @property
    def unit(self) -> Rational:
        """The value of the last place."""
        return self._replace(digits=1).value

    @property
    def value(self) -> Rational:
        power = self.exponent - self.places
        return Rational(self.digits * 10**power) if power >= 0 else Rational(self.digits, 10**-power)

    def scaled(self, exponent: int) -> "Decimal":
        if abs(self.exponent + exponent) + len(str(self.digits)) > MAX_DIGITS:
            raise Unreadable(f"A value in this has more than {MAX_DIGITS:,} digits.")
        return self._replace(exponent=self.exponent + exponent)


def write_number(value: object) -> str:
    """As `str` writes it. For a fraction, sympy's printer takes fifty times as long."""
    if not isinstance(value, Rational):
        return "oo" if value is oo else str(value)
    return str(value.p) if value.q == 1 else f"{value.p}/{value.q}"


def check_length(characters: int) -> None:
    if characters > MAX_NUMBER_LENGTH:
        raise Unreadable(f"A number may have {MAX_NUMBER_LENGTH} characters at most.")


def as_integer(text: str) -> int:
    return int(text.partition(".")[0])


def as_decimal(*halves: str) -> Decimal:
    check_length(len(text := ".".join(halves)))
    mantissa, _, exponent = text.partition("e")
    whole, _, places = mantissa.partition(".")
    return Decimal(int(whole + places), len(places)).scaled(int(exponent or 0))


def value_of_decimal(decimal: Decimal) -> Rational:
    return decimal.value


def is_grouped(*groups: str) -> bool:
    return "".join(groups[:-1]).isdigit()


def as_grouped(*groups: str) -> Decimal:
    return as_decimal("".join(groups))


def each_digit(digits: str) -> list[int]:
    return list(map(int, digits))


def is_mixed(whole: int, top: int, bottom: int) -> bool:
    return whole > 0 and 0 < top < bottom


def as_mixed(whole: int, top: int, bottom: int) -> Rational:
    return whole + Rational(top, bottom)


def as_recurring(start: str, period: str) -> Rational:
    before = as_decimal(start)
    return before.value + before.unit * Rational(int(period), 10 ** len(period) - 1)


def is_counting(first: int, second: int, _: int) -> bool:
    return second == first + 1


def as_range(first: int, *rest: int) -> list[int]:
    if not first < rest[-1] < first + MAX_ENTRIES:
        raise Unreadable("Write a range from low to high.")
    return list(range(first, rest[-1] + 1))
