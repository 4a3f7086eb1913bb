"""The ways in which students go wrong when they work out a Grundy value."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from gamegrader.solvers.impartial import Heaps, mex, next_value, value_of
from gamegrader.solvers.nim import nim_sum


class Method(NamedTuple):
    entry: Callable[[Sequence[Heaps], Sequence[int]], int]
    """A heap's value, from its options and the values of the smaller heaps."""
    meaning: str
    advice: str


_SPLIT = "A move that leaves several heaps is one option, worth the XOR of their values."

# Where two methods explain a table equally well, the earlier is named.
MISTAKEN = {
    "splits-forgotten": Method(
        lambda options, g: next_value([left for left in options if len(left) < 2], g),
        "Leaves out the moves that split a heap.",
        "The moves that split a heap are options too.",
    ),
    "split-not-xored": Method(
        lambda options, g: mex(g[heap] for left in options for heap in left or (0,)),
        "Takes the mex over the separate heaps of a split, without XORing them.",
        _SPLIT,
    ),
    "added-for-xor": Method(
        lambda options, g: mex(sum(g[heap] for heap in left) for left in options),
        "Adds Grundy values instead of XORing them.",
        "Grundy values combine by XOR, not by ordinary addition.",
    ),
    "max-for-mex": Method(
        lambda options, g: max((value_of(left, g) + 1 for left in options), default=0),
        "Takes one more than the largest value instead of the mex.",
        "The mex is the least value that no option has, even where larger ones occur.",
    ),
    "or-for-xor": Method(
        lambda options, g: mex(reduce(or_, (g[heap] for heap in left), 0) for left in options),
        "Combines Grundy values by OR instead of XOR.",
        "In an XOR, two 1s in a column cancel.",
    ),
    "sizes-for-values": Method(
        lambda options, g: mex(nim_sum(left) if len(left) > 1 else value_of(left, g) for left in options),
        "XORs the sizes of heaps instead of their Grundy values.",
        "XOR the Grundy values of the heaps, not their sizes.",
    ),
    "mex-of-sizes": Method(
        lambda options, g: mex(map(sum, options)),
        "Takes the mex of the sizes that moves leave instead of their Grundy values.",
        "Take the mex of the options' Grundy values, not of their sizes.",
    ),
    "equal-halves-forgotten": Method(
        lambda options, g: next_value([left for left in options if len(left) != 2 or left[0] != left[1]], g),
        "Leaves out the split into two equal heaps.",
        "A split may leave two equal heaps.",
    ),
    "mex-skips-zero": Method(
        lambda options, g: mex([0, *(value_of(left, g) for left in options)]) if options else 0,
        "Starts the mex at 1.",
        "The mex is 0 when no option has the value 0.",
    ),
    "outcomes-only": Method(
        lambda options, g: min(1, next_value(options, g)),
        "Gives 1 for every winning heap.",
        "A Grundy value says more than who wins: it can be larger than 1.",
    ),
}


def misses(method: Method, options: Sequence[Sequence[Heaps]], table: Sequence[int]) -> int:
    """The entries of a table that the method would not give from the entries before them."""
    return sum(entry != method.entry(own, table) for own, entry in zip(options, table, strict=True))


def table_by(method: Method, options: Sequence[Sequence[Heaps]]) -> tuple[int, ...]:
    table: list[int] = []
    for own in options:
        table.append(method.entry(own, table))
    return tuple(table)
