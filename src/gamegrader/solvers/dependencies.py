"""Orders of items, some of which must come before others. Items are numbered from 0."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import permutations, product

Needs = Mapping[int, Sequence[int]]
"""For each item that belongs in the order, those that must come before it."""


def closure(needs: Needs) -> dict[int, frozenset[int]]:
    """All that each item needs, directly or not. Raises `graphlib.CycleError`."""
    before: dict[int, frozenset[int]] = {}
    for item in TopologicalSorter(needs).static_order():
        before[item] = frozenset(needs[item]).union(*(before[needed] for needed in needs[item]))
    return before


def first_order(needs: Needs) -> tuple[int, ...]:
    """The order that takes the lowest item that is ready, each time."""
    order: list[int] = []
    for _ in needs:
        order.append(min(item for item in needs if item not in order and set(needs[item]) <= set(order)))
    return tuple(order)


def broken_pairs(before: Mapping[int, frozenset[int]], order: Sequence[int]) -> list[tuple[int, int]]:
    """Each item that stands ahead of one that it needs, with that one."""
    return [
        (item, later)
        for place, item in enumerate(order)
        for later in order[place + 1 :]
        if later in before.get(item, ())
    ]


def bound_pairs(before: Mapping[int, frozenset[int]], order: Sequence[int]) -> int:
    """How many pairs of these items have only one right order."""
    return sum(len(before[item].intersection(order)) for item in order if item in before)


def readings(order: Sequence[int], alike: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """Every order that looks like this one, when the items of each group in `alike` cannot be told apart."""
    used = [[item for item in order if item in group] for group in alike]
    for choice in product(*map(permutations, alike, map(len, used))):
        meant = {
            old: new
            for olds, news in zip(used, choice, strict=True)
            for old, new in zip(olds, news, strict=True)
        }
        yield tuple(meant.get(item, item) for item in order)
