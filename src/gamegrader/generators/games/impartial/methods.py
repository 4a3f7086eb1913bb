"""The ways in which students go wrong when they work out a Grundy value."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_

from gamegrader.generators import NamedMistake
from gamegrader.solvers.impartial import Heaps, mex, next_value, value_of
from gamegrader.solvers.nim import nim_sum

Entry = Callable[[Sequence[Heaps], Sequence[int]], int]
"""Gives a heap's value, from its options and the values of the smaller heaps."""


class WrongMethod(NamedMistake):
    """A meaning, a hint and an `Entry`. Where two explain a table equally well, the earlier is named."""

    SPLITS_FORGOTTEN = (
        "Leaves out the moves that split a heap.",
        "The moves that split a heap are options too.",
        lambda options, g: next_value([left for left in options if len(left) < 2], g),
    )
    SPLIT_NOT_XORED = (
        "Takes the mex over the separate heaps of a split, without XORing them.",
        "A move that leaves several heaps is one option, worth the XOR of their values.",
        lambda options, g: mex(g[heap] for left in options for heap in left or (0,)),
    )
    ADDED_FOR_XOR = (
        "Adds Grundy values instead of XORing them.",
        "Grundy values combine by XOR, not by ordinary addition.",
        lambda options, g: mex(sum(g[heap] for heap in left) for left in options),
    )
    MAX_FOR_MEX = (
        "Takes one more than the largest value instead of the mex.",
        "The mex is the least value that no option has, even where larger ones occur.",
        lambda options, g: max((value_of(left, g) + 1 for left in options), default=0),
    )
    OR_FOR_XOR = (
        "Combines Grundy values by OR instead of XOR.",
        "In an XOR, two 1s in a column cancel.",
        lambda options, g: mex(reduce(or_, (g[heap] for heap in left), 0) for left in options),
    )
    SIZES_FOR_VALUES = (
        "XORs the sizes of heaps instead of their Grundy values.",
        "XOR the Grundy values of the heaps, not their sizes.",
        lambda options, g: mex(nim_sum(left) if len(left) > 1 else value_of(left, g) for left in options),
    )
    MEX_OF_SIZES = (
        "Takes the mex of the sizes that moves leave instead of their Grundy values.",
        "Take the mex of the options' Grundy values, not of their sizes.",
        lambda options, g: mex(map(sum, options)),
    )
    EQUAL_HALVES_FORGOTTEN = (
        "Leaves out the split into two equal heaps.",
        "A split may leave two equal heaps.",
        lambda options, g: next_value([left for left in options if len(left) != 2 or left[0] != left[1]], g),
    )
    MEX_SKIPS_ZERO = (
        "Starts the mex at 1.",
        "The mex is 0 when no option has the value 0.",
        lambda options, g: mex([0, *(value_of(left, g) for left in options)]) if options else 0,
    )
    OUTCOMES_ONLY = (
        "Gives 1 for every winning heap.",
        "A Grundy value says more than who wins: it can be larger than 1.",
        lambda options, g: min(1, next_value(options, g)),
    )

    def __init__(self, meaning: str, hint: str, entry: Entry) -> None:
        super().__init__(meaning, hint)
        self.entry = entry

    def misses(self, options_by_size: Sequence[Sequence[Heaps]], table: Sequence[int]) -> int:
        """How many entries of a table the method would not give from the entries before them."""
        return sum(table[size] != self.entry(options, table) for size, options in enumerate(options_by_size))

    def table(self, options_by_size: Sequence[Sequence[Heaps]]) -> tuple[int, ...]:
        table: list[int] = []
        for options in options_by_size:
            table.append(self.entry(options, table))
        return tuple(table)
