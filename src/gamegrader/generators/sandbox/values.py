"""Results as plain data, and when two of them agree."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

MAX_DEPTH = 100
MAX_RATIO_DIGITS = 20_000
ROUNDING, DOUBT = Fraction(1, 10**12), Fraction(1, 10**9)


class Value(NamedTuple):
    """A result. A collection's content is a tuple of values, sorted for a set or a dict to avoid hashing."""

    kind: str
    content: Any = ()


def decode(data: Any, depth: int = 0) -> Value:
    """The value of what `guest.encoding` wrote. A program may have forged it, which is a `ValueError`."""
    match data:
        case None:
            return Value("None")
        case float() if math.isnan(data):
            return Value("nan")
        case int() | float():
            return Value("number", data)
        case str():
            return Value("str", data)
        case ["ratio", str(whole), "1"]:
            return Value("number", int(whole, 16))
        case ["ratio", str(top), str(bottom)] if len(top + bottom) <= MAX_RATIO_DIGITS and int(bottom, 16):
            return Value("number", Fraction(int(top, 16), int(bottom, 16)))
        case ["list" | "tuple" | "deque" | "range" | "complex" | "bytes" | "object" as kind, *items]:
            return Value(kind, tuple(_decode_all(items, depth)))
        case ["set" | "dict" as kind, *items]:
            return Value(kind, tuple(sorted(_decode_all(items, depth))))
    raise ValueError("not a value")


def is_plain(value: Value) -> bool:
    """Whether it holds no object that only its own class could compare, such as a generator."""
    return value.kind != "object" and (
        not isinstance(value.content, tuple) or all(map(is_plain, value.content))
    )


def agree(given: Value, expected: Value) -> bool | None:
    """Whether two results are equal, allowing for rounding in floats, or None if that is too close to say."""
    if given == expected:
        return True
    if given.kind == expected.kind == "number":
        return _numbers_agree(given.content, expected.content)
    if given.kind != expected.kind or given.kind == "str" or len(given.content) != len(expected.content):
        return False
    verdicts = set(map(agree, given.content, expected.content))
    return False if False in verdicts else None if None in verdicts else True


def _decode_all(items: list[Any], depth: int) -> list[Value]:
    if depth >= MAX_DEPTH:
        raise ValueError("nested too deeply")
    return [decode(item, depth + 1) for item in items]


def _numbers_agree(given: Fraction | float, expected: Fraction | float) -> bool | None:
    is_rounded = isinstance(expected, float) or (isinstance(given, float) and isinstance(expected, int))
    if not is_rounded or math.inf in (abs(given), abs(expected)):
        return False
    error, size = abs(Fraction(given) - Fraction(expected)), abs(Fraction(expected))
    if isinstance(expected, int) and 2 * error >= 1:
        return False
    if error <= ROUNDING * (size or 1):
        return True
    # What is left of a subtraction may be all rounding, in the model's result as much as in this one.
    return None if error <= max(DOUBT * size, ROUNDING) else False
