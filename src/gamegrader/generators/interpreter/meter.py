"""The budget of one run. Whatever is built is paid for by the element, so the steps bound memory too."""

from collections import deque
from fractions import Fraction
from typing import Any

from gamegrader.solvers import OverBudget

MAX_BITS = 3_322
"""A thousand digits."""
MAX_STACK = 750
"""In frames of our own, of which Python allows 1,000. A call in a program takes about seven."""
MAX_VALUE_DEPTH = 40
MAX_KEYS = 20_000
MAX_COLLISIONS = 32

KEYS, VALUES, ITEMS = (type(view) for view in ({0: 0}.keys(), {0: 0}.values(), {0: 0}.items()))
COLLECTIONS: frozenset[type] = frozenset([list, tuple, set, frozenset, dict, deque, KEYS, VALUES, ITEMS])


class Meter:
    __slots__ = ("_keys", "left", "line", "stack", "steps")

    def __init__(self) -> None:
        self.reset(0)

    def reset(self, steps: int) -> None:
        self.steps = self.left = steps
        self.stack = 0
        self.line = 0
        """Where an error was raised, once one has been."""
        self._keys: dict[int, list[Any]] = {}

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudget(f"the code takes more than {self.steps:,} steps, and may never stop")

    def weigh(self, value: Any, depth: int = 0) -> int:
        """Pay for comparing, hashing or printing a value, and return the price.

        A part is paid for each time that it is reached, so sharing cannot hide an exponential size.
        """
        kind = type(value)
        if kind not in COLLECTIONS:
            self.spend(price := 1 + (len(value) if kind is str else _bytes(value)) // 8)
            return price
        if depth > MAX_VALUE_DEPTH:
            raise OverBudget(f"a value contains itself, or is nested more than {MAX_VALUE_DEPTH} deep")
        self.spend(price := 1 + len(value))
        for part in value.items() if kind is dict else value:
            if type(part) is not int or part.bit_length() > 64:
                price += self.weigh(part, depth + 1)
        return price

    def admit(self, key: Any) -> Any:
        """Pay for a new key of a set or dict. Keys chosen to collide would make every look-up slow."""
        self.weigh(key)
        alike = self._keys.setdefault(hash(key), [])
        if key not in alike:
            alike.append(key)
            if len(alike) > MAX_COLLISIONS:
                raise OverBudget(f"more than {MAX_COLLISIONS} keys have the same hash")
            if len(self._keys) > MAX_KEYS:
                raise OverBudget(f"sets and dicts hold more than {MAX_KEYS:,} different keys")
        return key


def bits(number: int | Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _bytes(value: Any) -> int:
    if type(value) is range:
        return (bits(value.start) + bits(value.stop) + bits(value.step)) // 8
    return bits(value) // 8 if type(value) in (int, Fraction) else 0


def too_deep() -> OverBudget:
    return OverBudget("the code's calls are nested too deeply, and may never stop")
