"""Iterating and printing a program's values, which are Python's own but for functions and iterators."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from gamegrader.generators.interpreter.meter import COLLECTIONS, MAX_STACK, Meter, too_deep
from gamegrader.solvers import OverBudget

SETS = (set, frozenset)
NUMBERS = frozenset([int, bool, Fraction, float])
"""A float is always infinite: what Python would hold as a finite one is a Fraction."""

_FRAMES_TO_RESUME = 7
_FRAMES_TO_CALL_BACK = 7


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Function:
    name: str
    call: Callable[..., Any]
    """Takes the meter, then the program's arguments."""
    kinds: tuple[type, ...] = ()
    """If it is a type, such as `int`, the classes of its instances."""

    def __repr__(self) -> str:
        return f"<class '{self.name}'>" if self.kinds else f"<function {self.name[:40]}>"


class Lazy:
    """An iterator that pays for each element, and for its depth in a chain of iterators."""

    __slots__ = ("_meter", "_source")

    def __init__(self, meter: Meter, source: Iterator[Any]) -> None:
        self._meter, self._source = meter, source

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        meter = self._meter
        meter.spend(3)
        meter.stack += _FRAMES_TO_RESUME
        try:
            if meter.stack > MAX_STACK:
                raise too_deep()
            return next(self._source)
        finally:
            meter.stack -= _FRAMES_TO_RESUME

    def __repr__(self) -> str:
        return "<iterator>"


def as_function(value: Any) -> Function:
    if type(value) is not Function:
        raise TypeError(f"'{type(value).__name__}' object is not callable")
    return value


def call(meter: Meter, function: Any, /, *arguments: Any) -> Any:
    """A call made by a builtin, such as that of a `key`."""
    meter.spend(3)
    meter.stack += _FRAMES_TO_CALL_BACK
    try:
        if meter.stack > MAX_STACK:
            raise too_deep()
        return as_function(function).call(meter, *arguments)
    finally:
        meter.stack -= _FRAMES_TO_CALL_BACK


def iterate(meter: Meter, value: Any) -> Iterator[Any]:
    """The caller pays for each element that it takes."""
    if type(value) in SETS:
        meter.spend(meter.weigh(value) * len(value).bit_length())
        return _while_unchanged(value, len(value), sorted(value, key=rank))
    elements: Iterator[Any] = iter(value)
    return elements


def stream(meter: Meter, value: Any) -> Lazy:
    return value if type(value) is Lazy else Lazy(meter, iterate(meter, value))


def listed(meter: Meter, value: Any) -> list[Any]:
    if type(value) is range:
        meter.spend(length(value) * meter.weigh(value))
    elif type(value) is str or type(value) in COLLECTIONS:
        meter.spend(len(value))
    return list(iterate(meter, value))


def taken(meter: Meter, value: Any) -> Iterable[Any]:
    """The elements to add to a collection. A generator sees the collection grow, as it does in Python."""
    return value if type(value) is Lazy else listed(meter, value)


def as_set(meter: Meter, value: Any) -> set[Any]:
    if type(value) in SETS:
        meter.weigh(value)
        return set(value)
    return {meter.admit(element) for element in listed(meter, value)}


def length(value: Any) -> int:
    """Unlike `len`, this can measure any range."""
    if type(value) is range:
        return max(0, -((value.start - value.stop) // value.step))
    return len(value)


def rank(value: Any) -> tuple[int, Any]:
    """One order for all that a set can hold. Python's own order varies with the hashes of strings."""
    if value is None:
        return 0, 0
    if type(value) in NUMBERS:
        return 1, value
    if type(value) is str:
        return 2, value
    if type(value) is tuple:
        return 3, [rank(part) for part in value]
    if type(value) is frozenset:
        return 4, sorted(map(rank, value))
    raise OverBudget("a set of functions, ranges or iterators has no fixed order")


def show(value: Any) -> str:
    """Python's `repr` of a value that has been weighed."""
    kind = type(value)
    if kind is Fraction:
        return repr(float(value)) if abs(value) < 1e308 else str(value)
    if kind not in COLLECTIONS:
        return repr(value)
    if kind is dict:
        return "{" + ", ".join(f"{show(key)}: {show(entry)}" for key, entry in value.items()) + "}"
    inside = ", ".join(map(show, sorted(value, key=rank) if kind in SETS else value))
    if kind in SETS:
        return (
            f"{kind.__name__}()"
            if not value
            else f"{{{inside}}}"
            if kind is set
            else f"frozenset({{{inside}}})"
        )
    if kind is tuple:
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    if kind is deque and value.maxlen is not None:
        return f"deque([{inside}], maxlen={value.maxlen})"
    return f"[{inside}]" if kind is list else f"{kind.__name__}([{inside}])"


def _while_unchanged(source: set[Any], size: int, elements: list[Any]) -> Iterator[Any]:
    for element in elements:
        if len(source) != size:
            break
        yield element
    if len(source) != size:
        raise RuntimeError("Set changed size during iteration")
