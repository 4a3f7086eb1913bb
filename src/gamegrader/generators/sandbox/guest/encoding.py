"""A result as JSON. What JSON lacks is a list that starts with its kind, and `values.decode` reads it."""

from collections import deque
from collections.abc import ItemsView, KeysView, Mapping
from decimal import Decimal
from fractions import Fraction

_SEQUENCES = list, tuple, deque, range


def encode(value: object) -> object:
    """A subclass counts as its base. No method of the value has a say in what it equals."""
    if isinstance(value, int):
        return value if int.bit_length(value) < 64 else ["ratio", hex(value), "1"]
    if value is None or isinstance(value, (str, float)):
        return value
    for kind in _SEQUENCES:
        if isinstance(value, kind):
            return [kind.__name__, *map(encode, value)]
    match value:
        case Mapping():
            return ["dict", *map(encode, value.items())]
        case set() | frozenset() | KeysView() | ItemsView():
            return ["set", *map(encode, value)]
        case Decimal() if not value.is_finite():
            return float(value)
        case Fraction() | Decimal():
            return ["ratio", *map(hex, value.as_integer_ratio())]
        case complex():
            return ["complex", value.real, value.imag] if value.imag else value.real
        case bytes() | bytearray():
            return ["bytes", value.hex()]
    return ["object"]
