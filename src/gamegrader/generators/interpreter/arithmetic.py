"""The binary operators. Each checks the size of its result before Python's own operator does the work."""

import math
import operator
from collections import deque
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

from gamegrader.generators.interpreter.meter import ITEMS, KEYS, MAX_BITS, Meter, bits
from gamegrader.generators.interpreter.values import NUMBERS, SETS, Function, as_set, listed, taken
from gamegrader.solvers import OverBudget

Operator = Callable[[Any, Any], Any]

_SEQUENCES = (list, tuple, str, deque)
_IN_PLACE: dict[Operator, Operator] = {
    operator.add: operator.iadd,
    operator.mul: operator.imul,
    operator.sub: operator.isub,
    operator.or_: operator.ior,
    operator.and_: operator.iand,
    operator.xor: operator.ixor,
}
_ON_SETS = (operator.sub, operator.or_, operator.and_, operator.xor)
_LINEAR = (operator.add, operator.sub, operator.xor)
_WORD = 2**63
_FRACTION_STEPS = 15


def binary(meter: Meter, apply: Operator, left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int and apply in _LINEAR:
        result = apply(left, right)
        return result if -_WORD < result < _WORD else number(meter, result)
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return number(meter, _calculate(meter, apply, left, right))
    if apply in _ON_SETS and {type(left), type(right)} & {KEYS, ITEMS}:
        left, right = as_set(meter, left), as_set(meter, right)
    if apply is operator.or_ and all(type(side) is Function and side.kinds for side in (left, right)):
        return left, right  # All that `int | float` can be used for is `isinstance`.
    _pay_for_collections(meter, apply, left, right)
    return apply(left, right)


def augmented(meter: Meter, apply: Operator, left: Any, right: Any) -> Any:
    """`left += right` and the like, which change a mutable collection in place."""
    if type(left) not in (list, deque, set, dict) or apply not in _IN_PLACE:
        return binary(meter, apply, left, right)
    if apply is operator.add and type(left) in _SEQUENCES:
        right = taken(meter, right)
    elif apply is operator.or_ and type(left) is dict:
        right = entries(meter, right)
    elif type(right) in (KEYS, ITEMS):
        return binary(meter, apply, left, right)
    elif type(left) is set and apply is not operator.and_:
        meter.weigh(right)
    else:
        _pay_for_collections(meter, apply, left, right)
    return _IN_PLACE[apply](left, right)


def entries(meter: Meter, source: Any = (), /, **named: Any) -> Iterator[tuple[Any, Any]]:
    """The keys and values that `dict` and `update` take."""
    for pair in chain(taken(meter, source.items() if type(source) is dict else source), named.items()):
        key, value = listed(meter, pair)
        yield meter.admit(key), value


def number(meter: Meter, value: Any) -> Any:
    """A computed number, once it is known to be exact and small enough."""
    if type(value) is float:
        if math.isnan(value):
            raise OverBudget("a calculation with infinity has no value")
        return value if math.isinf(value) else Fraction(repr(value))
    if bits(value) > MAX_BITS:
        raise _too_large()
    meter.spend(2 + bits(value) // 64)
    return value


def _calculate(meter: Meter, apply: Operator, left: Any, right: Any) -> Any:
    if float in (type(left), type(right)):
        return apply(left, right)
    meter.spend((bits(left) + bits(right)) // 16)
    if apply is operator.pow:
        if right.denominator != 1:
            raise OverBudget("a fractional power cannot be computed exactly")
        if (bits(left) - 1) * abs(right) > MAX_BITS:
            raise _too_large()
    if apply is operator.lshift and left and right > MAX_BITS:
        raise _too_large()
    divides = apply is operator.truediv or (apply is operator.pow and right < 0)
    if not divides and Fraction not in (type(left), type(right)):
        return apply(left, right)
    meter.spend(_FRACTION_STEPS)
    if not right and apply in (operator.truediv, operator.floordiv, operator.mod):
        raise ZeroDivisionError("division by zero")
    return Fraction(apply(Fraction(left), right))


def _pay_for_collections(meter: Meter, apply: Operator, left: Any, right: Any) -> None:
    if apply is operator.mod and type(left) is str:
        raise OverBudget("formatting a string with % is not supported")
    for one, other in ((left, right), (right, left)):
        if type(one) in _SEQUENCES:
            copies = max(other, 0) if apply is operator.mul and isinstance(other, int) else 1
            meter.spend(len(one) * copies)
        elif type(one) in (*SETS, dict):
            meter.weigh(one)


def _too_large() -> OverBudget:
    return OverBudget("a number has more than 1,000 digits")
