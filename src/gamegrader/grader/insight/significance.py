"""Significance tests for whether groups' scores differ by more than chance."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

SHUFFLES = 4_999
FALSE_ALARMS = 0.05

Name = TypeVar("Name")


def chance_of_gap(groups: Sequence[Sequence[float]]) -> float:
    """A permutation test: how often shuffling the scores between the groups spreads their means as far.

    It assumes nothing about how scores are distributed, and is seeded so that a report does not vary.
    """
    import numpy as np  # Here, to save start-up time.

    scores, sizes = np.concatenate(groups), np.array(list(map(len, groups)))
    starts, rng = np.cumsum(sizes) - sizes, np.random.default_rng(0)

    def spread() -> float:
        return float((np.add.reduceat(scores, starts) ** 2 / sizes).sum())

    seen, as_far = spread() * (1 - 1e-12), 1
    for _ in range(SHUFFLES):
        rng.shuffle(scores)
        as_far += spread() >= seen
    return as_far / (SHUFFLES + 1)


def beyond_chance(chances: Mapping[Name, float]) -> set[Name]:
    """Holm's method: if no gap is real, any is flagged in at most one report of twenty."""
    flagged: set[Name] = set()
    for name in sorted(chances, key=chances.__getitem__):
        if chances[name] * (len(chances) - len(flagged)) > FALSE_ALARMS:
            break
        flagged.add(name)
    return flagged
