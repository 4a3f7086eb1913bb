"""Whether an answer is the same as a key."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

from sympy import Rational

from gamegrader.generators.algebra import reals
from gamegrader.generators.algebra.reals import Real
from gamegrader.generators.algebra.terms import Calculator, Names, Term
from gamegrader.generators.algebra.variables import Variable, assign
from gamegrader.generators.notation import Rounded
from gamegrader.generators.notation.arithmetic import Undefined
from gamegrader.solvers import OverBudget

POINTS_DRAWN = 40


class Sample(NamedTuple):
    point: Names
    value: Real


def samples(key: Term, symbols: Mapping[str, Variable], names: Names, calculator: Calculator) -> list[Sample]:
    """The key's value at each of the points, always the same ones, where formulas are compared."""
    rng, found = Random(0), {}
    for _ in range(POINTS_DRAWN if symbols else 1):
        values = assign(symbols, names, rng, calculator)
        if (place := tuple(values[symbol] for symbol in symbols)) not in found:
            point = dict(zip(symbols, place, strict=True))
            with suppress(Undefined):
                found[place] = Sample(point, calculator.value(key, point))
    if not found:
        raise Undefined("the answer has no value anywhere in the ranges of its symbols")
    return [found[place] for place in sorted(found)]


def disagreement(given: Term | Rounded, key: Sequence[Sample]) -> tuple[Names, Real | None] | None:
    """A point where they differ, and the value given there, if it has one.

    A right formula can have a gap that the key has not, as (k^2 - 1)/(k - 1) has at 1, but not many.
    """
    gaps: list[Names] = []
    unchecked: list[OverBudget] = []
    calculator = Calculator()
    for point, expected in key:
        try:
            value = _exact(given.value) if isinstance(given, Rounded) else calculator.value(given, point)
            if not (_rounds_to(given, expected) if isinstance(given, Rounded) else _is(value, expected)):
                return point, value
        except Undefined:
            gaps.append(point)
        except OverBudget as error:
            unchecked.append(error)
    if 3 * len(gaps) > len(key):
        return gaps[0], None
    if unchecked:
        raise unchecked[0]
    return None


def agrees(given: Term | Rounded, key: Sequence[Sample]) -> bool:
    """False too where that cannot be decided."""
    with suppress(OverBudget):
        return bool(key) and not disagreement(given, key)
    return False


def changed(key: Sequence[Sample], operation: str, operand: int) -> list[Sample]:
    """The samples of `operand` minus, or over, the key."""

    found = []
    for point, value in key:
        with suppress(Undefined, OverBudget):
            found.append(Sample(point, reals.apply(operation, Fraction(operand), value)))
    return found


def _is(value: Real, expected: Real) -> bool:
    return not reals.compare(value, expected)


def _rounds_to(given: Rounded, expected: Real) -> bool:
    low, high = _exact(given.value - given.slack), _exact(given.value + given.slack)
    is_near = reals.compare(low, expected) <= 0 <= reals.compare(high, expected)
    return is_near or (given.or_exactly is not None and _is(_exact(given.or_exactly), expected))


def _exact(number: Rational) -> Fraction:
    return Fraction(number.numerator, number.denominator)
