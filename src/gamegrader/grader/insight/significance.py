"""Significance tests for whether groups' scores differ by more than chance."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

SHUFFLES = 4_999
SHUFFLES_AT_ONCE = 32
ENOUGH_AS_FAR = 100
FALSE_ALARMS = 0.05

Name = TypeVar("Name")
Groups = Sequence[Sequence[float]]


def chances_of_gaps(comparisons: Mapping[Name, Groups]) -> dict[Name, float]:
    """Permutation tests: how often shuffling the scores between the groups spreads their means as far.

    They assume nothing about how scores are distributed, and are seeded so that a report does not vary.
    A test stops early once enough shuffles have matched its gap (Besag and Clifford, 1991).
    """
    by_size: dict[int, dict[Name, Groups]] = defaultdict(dict)
    for name, groups in comparisons.items():
        by_size[sum(map(len, groups))][name] = groups
    chances = {name: p for size, alike in by_size.items() for name, p in _chances(size, alike).items()}
    return {name: chances[name] for name in comparisons}


def _chances(size: int, comparisons: Mapping[Name, Groups]) -> dict[Name, float]:
    """Comparisons that each have `size` scores share their shuffles, which take most of the time."""
    import numpy as np  # Here, to save start-up time.
    from numpy.typing import NDArray

    scores = {name: np.concatenate(groups) for name, groups in comparisons.items()}
    sizes = {name: np.array(list(map(len, groups))) for name, groups in comparisons.items()}
    starts = {name: np.cumsum(sizes[name]) - sizes[name] for name in comparisons}

    def spreads(name: Name, orders: NDArray[np.intp]) -> NDArray[np.float64]:
        sums = np.add.reduceat(scores[name].take(orders), starts[name], axis=-1)
        return np.asarray((sums**2 / sizes[name]).sum(axis=-1))

    order, rng = np.arange(size), np.random.default_rng(0)
    seen = {name: spreads(name, order) * (1 - 1e-12) for name in comparisons}
    as_far, tried = dict.fromkeys(comparisons, 1), dict.fromkeys(comparisons, 1)
    for done in range(0, SHUFFLES, SHUFFLES_AT_ONCE):
        if not (undecided := [name for name in comparisons if as_far[name] < ENOUGH_AS_FAR]):
            break
        orders = np.empty((min(SHUFFLES_AT_ONCE, SHUFFLES - done), size), np.intp)
        for row in orders:
            rng.shuffle(order)
            row[:] = order
        for name in undecided:
            tried[name] += len(orders)
            as_far[name] += int(np.count_nonzero(spreads(name, orders) >= seen[name]))
    return {name: count / tried[name] for name, count in as_far.items()}


def beyond_chance(chances: Mapping[Name, float]) -> set[Name]:
    """Holm's method: if no gap is real, any is flagged in at most one report of twenty."""
    flagged: set[Name] = set()
    for name in sorted(chances, key=chances.__getitem__):
        if chances[name] * (len(chances) - len(flagged)) > FALSE_ALARMS:
            break
        flagged.add(name)
    return flagged
