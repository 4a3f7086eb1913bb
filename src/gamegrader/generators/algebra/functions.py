"""Every operation that an expression can name. There are no others."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key, partial, reduce
from itertools import count
from typing import NamedTuple

from gamegrader.generators.algebra import reals
from gamegrader.generators.algebra.reals import Real
from gamegrader.generators.notation import arithmetic
from gamegrader.generators.notation.arithmetic import Undefined

ZERO, ONE = Fraction(0), Fraction(1)
# The factorial of anything larger has more digits than a value may.
_LARGEST_FACTORIAL = 450
_MANY = 100
_SLOW = 50


class Function(NamedTuple):
    call: Callable[..., Real]
    least: int = 1
    most: int = 1
    """Of arguments."""
    steps: int = 0
    """What it costs beyond an addition."""


def whole(value: Real) -> int:
    if not (isinstance(value, Fraction) and value.denominator == 1):
        raise Undefined("this needs a whole number where it has another")
    return value.numerator


def _on_whole_numbers(call: Callable[..., int], least: int = 1, most: int = _MANY) -> Function:
    return Function(lambda *values: arithmetic.bounded(Fraction(call(*map(whole, values)))), least, most, 10)


def _factorial(number: int) -> int:
    if number < 0:
        raise Undefined("this takes the factorial of a negative number")
    if number > _LARGEST_FACTORIAL:
        raise arithmetic.too_large()
    return math.factorial(number)


def _binomial(total: int, chosen: int) -> int:
    if total < 0:
        raise Undefined("this chooses from a negative number of things")
    if not 0 <= chosen <= total:
        return 0
    chosen = min(chosen, total - chosen)
    # The result is at least (total / chosen) ** chosen, and a digit is less than 4 bits.
    if chosen and chosen * ((total // chosen).bit_length() - 1) > 4 * arithmetic.MAX_DIGITS:
        raise arithmetic.too_large()
    return math.comb(total, chosen)


def _lcm(*numbers: int) -> int:
    return reduce(lambda a, b: int(arithmetic.bounded(Fraction(math.lcm(a, b)))), numbers, 1)


def _log(value: Real, base: Real) -> Real:
    return reals.apply("divide", reals.ln(value), reals.ln(base))


def _negate(value: Real) -> Real:
    return reals.apply("subtract", ZERO, value)


def _floor_divide(left: Real, right: Real) -> Real:
    return reals.floor(reals.apply("divide", left, right))


def _mod(left: Real, right: Real) -> Real:
    return reals.apply("subtract", left, reals.apply("multiply", right, _floor_divide(left, right)))


def _comparison(holds: Callable[[int, int], bool]) -> Function:
    return Function(lambda left, right: Fraction(holds(reals.compare(left, right), 0)), 2, 2)


_by_size = cmp_to_key(reals.compare)

OPERATORS = {
    "+": Function(partial(reals.apply, "add"), 2, 2),
    "-": Function(partial(reals.apply, "subtract"), 2, 2),
    "*": Function(partial(reals.apply, "multiply"), 2, 2),
    "/": Function(partial(reals.apply, "divide"), 2, 2),
    "^": Function(reals.power, 2, 2, _SLOW),
    "//": Function(_floor_divide, 2, 2),
    "%": Function(_mod, 2, 2),
    "negate": Function(_negate),
}
COMPARISONS = {
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
}
CONSTANTS = {"pi": Function(reals.pi, 0, 0), "e": Function(partial(reals.exp, ONE), 0, 0)}
FUNCTIONS = {
    "sqrt": Function(lambda value: reals.power(value, Fraction(1, 2)), steps=_SLOW),
    "root": Function(
        lambda value, degree: reals.power(value, reals.apply("divide", ONE, degree)), 2, 2, _SLOW
    ),
    "exp": Function(reals.exp),
    "ln": Function(reals.ln),
    "log": Function(_log, 2, 2, _SLOW),
    "factorial": _on_whole_numbers(_factorial, 1, 1),
    "binomial": _on_whole_numbers(_binomial, 2, 2),
    "abs": Function(lambda value: max(value, _negate(value), key=_by_size)),
    "floor": Function(reals.floor),
    "ceiling": Function(lambda value: -reals.floor(_negate(value))),
    "min": Function(lambda *values: min(values, key=_by_size), 2, _MANY),
    "max": Function(lambda *values: max(values, key=_by_size), 2, _MANY),
    "gcd": _on_whole_numbers(math.gcd, 2),
    "lcm": _on_whole_numbers(_lcm, 2),
    "xor": _on_whole_numbers(lambda *numbers: reduce(operator.xor, numbers), 2),
    "mex": _on_whole_numbers(lambda *numbers: next(n for n in count() if n not in numbers)),
}
LOOPS = {"sum": ("+", ZERO), "product": ("*", ONE)}
"""As in `sum(i^2, (i, 1, n))`: the operator, and where it starts."""
SYNONYMS = {"rational": "/", "mod": "%", "ceil": "ceiling", "comb": "binomial", "choose": "binomial"}

OPERATIONS = OPERATORS | COMPARISONS | CONSTANTS | FUNCTIONS
