"""Comparing values, and reaching into collections."""

import ast
import operator
from collections import deque
from collections.abc import Callable
from typing import Any

from gamegrader.generators.interpreter.arithmetic import Operator, number
from gamegrader.generators.interpreter.meter import ITEMS, KEYS, VALUES, Meter
from gamegrader.generators.interpreter.values import NUMBERS, Lazy, length, listed

Comparison = Callable[[Meter, Any, Any], Any]

_SHORT = 16


def _paid(compare: Operator) -> Comparison:
    def paid(meter: Meter, left: Any, right: Any) -> Any:
        kind = type(left)
        if not (kind is int or (kind is str and len(left) < _SHORT) or type(right) is int):
            meter.weigh(left)
            meter.weigh(right)
        return compare(left, right)

    return paid


equal, less, greater = _paid(operator.eq), _paid(operator.lt), _paid(operator.gt)


def is_in(meter: Meter, element: Any, collection: Any) -> bool:
    if type(collection) is Lazy:
        return any(other is element or equal(meter, other, element) for other in collection)
    pay_for_search(meter, collection, element)
    return element in collection


def pay_for_search(meter: Meter, collection: Any, element: Any) -> None:
    price, kind = meter.weigh(element), type(collection)
    if kind in (list, tuple, str, deque, VALUES) or (kind is range and type(element) is not int):
        meter.spend(price * length(collection))
    if type(element) in (KEYS, ITEMS) and kind is not range:
        meter.weigh(collection)  # Comparing a view hashes what it is compared with.


def _is(meter: Meter, left: Any, right: Any) -> bool:
    """Whether equal numbers or strings are one object is an accident of the implementation."""
    by_value = type(left) is type(right) and (type(left) is str or type(left) in NUMBERS)
    return left is right or (by_value and equal(meter, left, right))


COMPARISONS: dict[type[ast.cmpop], Comparison] = {
    ast.Eq: equal,
    ast.NotEq: _paid(operator.ne),
    ast.Lt: less,
    ast.LtE: _paid(operator.le),
    ast.Gt: greater,
    ast.GtE: _paid(operator.ge),
    ast.In: is_in,
    ast.NotIn: lambda meter, element, collection: not is_in(meter, element, collection),
    ast.Is: _is,
    ast.IsNot: lambda meter, left, right: not _is(meter, left, right),
}


def get_item(meter: Meter, collection: Any, index: Any) -> Any:
    _pay_for_index(meter, collection, index)
    found = collection[index]
    if type(index) is slice and type(found) is range:
        for bound in (found.start, found.stop, found.step):
            number(meter, bound)
    elif type(index) is slice:
        meter.spend(len(found))
    return found


def set_item(meter: Meter, collection: Any, index: Any, value: Any) -> None:
    _pay_for_index(meter, collection, index)
    if type(collection) is dict:
        meter.admit(index)
    elif type(index) is slice and type(collection) is list:
        value = listed(meter, value)
        meter.spend(len(collection))
    collection[index] = value


def delete_item(meter: Meter, collection: Any, index: Any) -> None:
    _pay_for_index(meter, collection, index)
    if type(collection) is list:
        meter.spend(len(collection))
    del collection[index]


def _pay_for_index(meter: Meter, collection: Any, index: Any) -> None:
    if type(collection) is dict:
        if type(index) is slice:
            raise TypeError("unhashable type: 'slice'")
        meter.weigh(index)
    elif type(collection) is deque:
        meter.spend(len(collection) // 64)
