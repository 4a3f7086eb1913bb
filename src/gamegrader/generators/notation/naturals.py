"""Tests on a `Count` that should be a natural number, such as a pile size or a nim-sum."""

from sympy import Rational

from gamegrader.generators.notation.literals import write_number


def is_natural(given: Rational) -> bool:
    return bool(given.denominator == 1 and given.numerator >= 0)


def denotes(given: Rational, number: int | Rational) -> bool:
    """Whether the answer is the number in decimal or in binary: `110` may be meant as 6."""
    return write_number(given) in (write_number(number), f"{int(number):b}")
