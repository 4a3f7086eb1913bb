"""Sets of cells as the kernels hold them: Python's own integers or, once compiled, words of 128 bits.

Compiled, an operation on plain integers alone still has 64 bits. So a cell is `bit(index)`, not `1 << index`.
"""

from typing import Any, NamedTuple

import numpy as np

Array = Any


class Storage(NamedTuple):
    """The elements of arrays, by what they hold."""

    word: Any
    number: Any
    index: Any
    point: Any


PLAIN = Storage(object, object, object, object)
"""For kernels that run as Python."""
PACKED = Storage(np.dtype("V16"), np.int64, np.int32, np.int8)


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


def low_half(cells: int) -> int:
    """The first 64 bits, as a signed integer."""
    return (cells + (1 << 63)) % (1 << 64) - (1 << 63)
