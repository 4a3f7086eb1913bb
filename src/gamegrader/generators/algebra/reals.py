"""Real numbers: a fraction where there is one, and otherwise rigorous bounds.

Bounds that do not overlap prove two values different. Nothing can prove all equal constants equal, so
bounds that overlap and fix a hundred digits stand for that.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from mpmath.libmp import from_rational, libmpi, round_ceiling, round_floor, to_rational

from gamegrader.generators.notation import arithmetic
from gamegrader.generators.notation.arithmetic import Undefined
from gamegrader.solvers import OverBudget

_AGREEMENT = Fraction(1, 10**100)
_LARGEST_RECOGNISED_DENOMINATOR = 10**20
# e to this power has more digits than a value may.
_LARGEST_EXPONENT = 2303
_MOST_BITS = (10**arithmetic.MAX_DIGITS).bit_length()
_BITS = 512


class Bounds(NamedTuple):
    low: Fraction
    high: Fraction


Real = Fraction | Bounds


def bounds(value: Real) -> Bounds:
    return value if isinstance(value, Bounds) else Bounds(value, value)


def compare(left: Real, right: Real) -> int:
    """-1, 0 or 1, as `left` is the smaller, the same or the larger."""
    a, b = bounds(left), bounds(right)
    if a.high < b.low or b.high < a.low:
        return -1 if a.high < b.low else 1
    if not (_is_narrow(a) and _is_narrow(b)):
        raise OverBudget("too many digits cancel in this for its value to be known")
    return 0


def apply(operation: str, left: Real, right: Real) -> Real:
    """Add, subtract, multiply or divide."""
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return arithmetic.bounded(arithmetic.apply(operation, left, right))
    if operation == "divide" and not compare(right, Fraction(0)):
        raise Undefined("this divides by zero")
    corners = [arithmetic.apply(operation, a, b) for a in bounds(left) for b in bounds(right)]
    return _through(lambda interval, _: interval, Bounds(min(corners), max(corners)))


@lru_cache(maxsize=256)
def power(base: Real, exponent: Real) -> Real:
    is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
    sign = compare(base, Fraction(0))
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and is_whole:
        return arithmetic.bounded(arithmetic.apply("power", base, exponent))
    if not sign:
        return arithmetic.apply("power", Fraction(0), Fraction(compare(exponent, Fraction(0))))
    if sign < 0 and not (isinstance(exponent, Fraction) and exponent.denominator % 2):
        raise Undefined("this takes a root of a negative number")
    size = exp(apply("multiply", exponent, ln(apply("multiply", Fraction(sign), base))))
    is_odd = isinstance(exponent, Fraction) and exponent.numerator % 2
    return apply("multiply", Fraction(sign if is_odd else 1), size)


def exp(value: Real) -> Real:
    if max(map(abs, bounds(value))) > _LARGEST_EXPONENT:
        raise arithmetic.too_large()
    return _through(libmpi.mpi_exp, value)


@lru_cache(maxsize=256)
def ln(value: Real) -> Real:
    if compare(value, Fraction(0)) <= 0:
        raise Undefined("this takes the logarithm of a number that is not positive")
    return _through(libmpi.mpi_log, value)


def pi() -> Real:
    return _through(lambda _, bits: libmpi.mpi_pi(bits), Fraction(1))


def floor(value: Real) -> Fraction:
    whole = Fraction(bounds(value).high // 1)
    return whole if compare(value, whole) >= 0 else whole - 1


def _is_narrow(value: Bounds) -> bool:
    return value.high - value.low <= _AGREEMENT * (1 if value.low <= 0 <= value.high else abs(value.low))


def _through(function: Callable[[Any, int], Any], value: Real) -> Real:
    """The function by interval arithmetic. A result such as √2·√2 turns back into a fraction."""
    ends = zip(bounds(value), (round_floor, round_ceiling), strict=True)
    interval = [from_rational(end.numerator, end.denominator, _BITS, outwards) for end, outwards in ends]
    found = Bounds(*(Fraction(*map(int, to_rational(end))) for end in function(interval, _BITS)))
    for end in found:
        if abs(end.numerator.bit_length() - end.denominator.bit_length()) > _MOST_BITS:
            raise arithmetic.too_large()
    simple = found.low.limit_denominator(_LARGEST_RECOGNISED_DENOMINATOR)
    return simple if found.low <= simple <= found.high and found.high - found.low < _AGREEMENT else found
