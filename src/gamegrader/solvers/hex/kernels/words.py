"""Sets of cells as the kernels hold them: Python's own integers or, once compiled, words of 128 bits.

Compiled, an operation on plain integers alone still has 64 bits. So a cell is `bit(index)`, not `1 << index`.
"""

from typing import Any, NamedTuple

import numpy as np

Array = Any
AT_ONCE = 8
"""How many words of an array one test takes in."""


class Storage(NamedTuple):
    """The elements of arrays, by what they hold."""

    word: Any
    number: Any
    index: Any
    point: Any
    real: Any


PLAIN = Storage(object, object, object, object, object)
"""For kernels that run as Python."""
PACKED = Storage(np.dtype("V16"), np.int64, np.int32, np.uint8, np.float64)


def word(number: int) -> int:
    """A constant as a set of cells, so that a kernel that takes it is not compiled a second time."""
    return number


def bit(index: int) -> int:
    return 1 << index


def count(cells: int) -> int:
    return cells.bit_count()


def place(cells: int) -> int:
    """The index of the lowest cell."""
    return (cells & -cells).bit_length() - 1


def clear_in(words: Array, start: int, cells: int) -> int:
    """A bit for each of the words from `start` on, set if it has none of the cells."""
    return sum(1 << slot for slot in range(AT_ONCE) if not words[start + slot] & cells)


def set_in(words: Array, start: int, cells: int) -> int:
    """The same, if it has all of them."""
    return sum(1 << slot for slot in range(AT_ONCE) if not ~words[start + slot] & cells)


def low_half(cells: int) -> int:
    """The first 64 bits, as a signed integer."""
    return (cells + (1 << 63)) % (1 << 64) - (1 << 63)
