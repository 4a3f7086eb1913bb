"""Tests on a `Count` that should be a natural number, such as a pile size or a nim-sum."""

from sympy import Rational


def is_natural(given: Rational) -> bool:
    return bool(given.denominator == 1 and given >= 0)


def denotes(given: Rational, number: int | Rational) -> bool:
    """Whether the answer is the number in decimal or in binary: `110` may be meant as 6."""
    return str(given) in (str(number), f"{int(number):b}")
