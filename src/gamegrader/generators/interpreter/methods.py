"""The methods that a program may call. A name is looked up in this table, and never on the value itself."""

from collections import deque
from collections.abc import Callable
from typing import Any

from gamegrader.generators.interpreter.access import pay_for_search
from gamegrader.generators.interpreter.arithmetic import entries
from gamegrader.generators.interpreter.functions import sorted_list
from gamegrader.generators.interpreter.meter import ITEMS, KEYS, Meter
from gamegrader.generators.interpreter.values import Function, Lazy, as_set, listed, rank, taken

Method = Callable[..., Any]
"""Takes the meter, the receiver, then the program's arguments."""


def method(receiver: Any, name: str) -> Function:
    if type(receiver) is Function and receiver.kinds and name in METHODS.get(receiver.kinds[0], ()):
        return _unbound(receiver.kinds[0], name)
    found = METHODS.get(type(receiver), {}).get(name)
    if found is None:
        raise AttributeError(f"'{type(receiver).__name__}' object has no attribute '{name}'")
    return Function(name, lambda meter, /, *arguments, **named: found(meter, receiver, *arguments, **named))


def _unbound(kind: type, name: str) -> Function:
    """As in `set.union(*regions)`."""

    def unbound(meter: Meter, receiver: Any, /, *arguments: Any, **named: Any) -> Any:
        if not isinstance(receiver, kind):
            raise TypeError(f"{kind.__name__}.{name} does not apply to a '{type(receiver).__name__}' object")
        return METHODS[kind][name](meter, receiver, *arguments, **named)

    return Function(name, _from_keys if name == "fromkeys" else unbound)


def _each(pay: Callable[[Method], Method], *natives: Method) -> dict[str, Method]:
    return {native.__name__: pay(native) for native in natives}


def _free(native: Method) -> Method:
    return lambda _, /, *arguments: native(*arguments)


def _by_length(native: Method) -> Method:
    def paid(meter: Meter, receiver: Any, /, *arguments: Any) -> Any:
        meter.spend(len(receiver))
        return native(receiver, *arguments)

    return paid


def _searching(native: Method) -> Method:
    def paid(meter: Meter, receiver: Any, element: Any, /, *more: Any) -> Any:
        pay_for_search(meter, receiver, element)
        try:
            return native(receiver, element, *more)
        except ValueError:
            raise ValueError(f"the value is not in the {type(receiver).__name__}") from None

    return paid


def _inserting(native: Method) -> Method:
    return lambda meter, receiver, key, /, *more: native(receiver, meter.admit(key), *more)


def _extending(native: Method) -> Method:
    return lambda meter, receiver, values, /: native(receiver, taken(meter, values))


def _combining(native: Method) -> Method:
    def paid(meter: Meter, receiver: Any, /, *others: Any) -> Any:
        meter.spend(meter.weigh(receiver) * len(others))
        return native(receiver, *[as_set(meter, other) for other in others])

    return paid


def _on_text(native: Method) -> Method:
    """Searching and replacing can take the product of the lengths."""

    def paid(meter: Meter, receiver: str, /, *arguments: Any, **named: Any) -> Any:
        meter.spend(len(receiver) * meter.weigh([*arguments, *named.values()]))
        return native(receiver, *arguments, **named)

    return paid


def _padding(native: Method) -> Method:
    def paid(meter: Meter, receiver: str, width: Any, /, *fill: Any) -> Any:
        meter.spend(max(width, 0))
        return native(receiver, width, *fill)

    return paid


def _join(meter: Meter, separator: str, values: Any, /) -> str:
    pieces = listed(meter, values)
    meter.spend(meter.weigh(pieces) + len(pieces) * len(separator))
    return separator.join(pieces)


def _sort(meter: Meter, receiver: list[Any], /, **order: Any) -> None:
    receiver[:] = sorted_list(meter, receiver, **order)


def _pop_list(meter: Meter, receiver: list[Any], index: Any = -1, /) -> Any:
    meter.spend(0 if index == -1 else len(receiver) // 8)
    return receiver.pop(index)


def _pop_set(meter: Meter, receiver: set[Any], /) -> Any:
    if not receiver:
        raise KeyError("pop from an empty set")
    meter.weigh(receiver)
    receiver.remove(least := min(receiver, key=rank))
    return least


def _update_set(meter: Meter, receiver: set[Any], /, *others: Any) -> None:
    for other in others:
        receiver.update(map(meter.admit, other) if type(other) is Lazy else as_set(meter, other))


def _from_keys(meter: Meter, keys: Any, value: Any = None, /) -> dict[Any, Any]:
    return dict.fromkeys(map(meter.admit, listed(meter, keys)), value)


def _of_set(kind: type[set[Any]] | type[frozenset[Any]]) -> dict[str, Method]:
    return {
        **_each(_by_length, kind.copy),
        **_each(_combining, kind.union, kind.intersection, kind.difference, kind.symmetric_difference),
        **_each(_combining, kind.issubset, kind.issuperset, kind.isdisjoint),
    }


_OF_INT = _each(_free, int.bit_length, int.bit_count)
_OF_VIEW: dict[str, Method] = {
    "isdisjoint": lambda meter, view, other, /: as_set(meter, view).isdisjoint(as_set(meter, other))
}

METHODS: dict[type, dict[str, Method]] = {
    int: _OF_INT,
    bool: _OF_INT,
    str: {
        **_each(_on_text, str.count, str.find, str.rfind, str.index, str.startswith, str.endswith),
        **_each(_on_text, str.replace, str.split, str.splitlines, str.strip, str.lstrip, str.rstrip),
        **_each(_on_text, str.lower, str.upper, str.swapcase),
        **_each(_on_text, str.isalpha, str.isdigit, str.islower, str.isupper, str.isspace),
        **_each(_padding, str.zfill, str.ljust, str.rjust),
        "join": _join,
    },
    tuple: _each(_searching, tuple.count, tuple.index),
    range: _each(_searching, range.count, range.index),
    list: {
        **_each(_free, list.append),
        **_each(_by_length, list.clear, list.copy, list.insert, list.reverse),
        **_each(_searching, list.count, list.index, list.remove),
        **_each(_extending, list.extend),
        "pop": _pop_list,
        "sort": _sort,
    },
    deque: {
        **_each(_free, deque.append, deque.appendleft, deque.pop, deque.popleft),
        **_each(_by_length, deque.clear, deque.copy, deque.insert, deque.reverse),
        **_each(_searching, deque.count, deque.index, deque.remove),
        **_each(_extending, deque.extend),
    },
    frozenset: _of_set(frozenset),
    set: {
        **_of_set(set),
        **_each(_inserting, set.add),
        **_each(_searching, set.discard, set.remove),
        **_each(_by_length, set.clear),
        **_each(_combining, set.difference_update, set.intersection_update),
        "pop": _pop_set,
        "update": _update_set,
    },
    dict: {
        **_each(_free, dict.keys, dict.values, dict.items, dict.popitem),
        **_each(_by_length, dict.clear, dict.copy),
        **_each(_searching, dict.get, dict.pop),
        **_each(_inserting, dict.setdefault),
        "fromkeys": lambda meter, _, /, *arguments: _from_keys(meter, *arguments),
        "update": lambda meter, receiver, /, *source, **named: receiver.update(
            entries(meter, *source, **named)
        ),
    },
    KEYS: _OF_VIEW,
    ITEMS: _OF_VIEW,
}
METHOD_NAMES = frozenset(name for table in METHODS.values() for name in table)
