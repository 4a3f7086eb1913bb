"""Proofs that carry over to other positions.

An extra stone never hurts its owner. So a win that needs certain stones and empty cells is a win wherever the
winner has those stones and the loser has none of those cells, whatever else is on the board.
"""

from typing import NamedTuple

import numpy as np

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels import inferior
from gamegrader.solvers.hex.kernels.grid import PLACES, Grid, around, flood, lowest
from gamegrader.solvers.hex.kernels.words import Array, Storage, bit, place, word

REMEMBERED = 32_768
"""Only the latest lessons are looked through. Older ones seldom apply."""
BLOCK = 64
_MOST_RECALLED = 64


class Lessons(NamedTuple):
    learnt: Array
    """By winner, and then in the order learnt."""
    needs: Array
    """By winner, a bit for each lesson: a row for each cell as a stone, then for each in a carrier."""
    counts: Array
    ruled_out: Array
    recalled: Array


def new_lessons(kinds: Storage) -> Lessons:
    """With room for none."""
    return Lessons(
        learnt=np.zeros((2, 0), [("carrier", kinds.word), ("moving_first", kinds.point)]),
        needs=np.zeros((2, 2 * PLACES, 0), kinds.number),
        counts=np.zeros(2, kinds.number),
        ruled_out=np.zeros(REMEMBERED // BLOCK + 1, kinds.number),
        recalled=np.zeros(_MOST_RECALLED, kinds.number),
    )


@kernel
def shrunk(grid: Grid, winner: int, stones: int, carrier: int) -> int:
    """Given all other cells, the loser may capture some of the carrier, which was then not needed."""
    before = word(-1)
    while before != carrier:
        before = carrier
        carrier &= ~inferior.dead(grid, winner, stones, grid.cells & ~(stones | carrier))
        carrier &= ~inferior.captured(grid, 1 - winner, grid.cells & ~(stones | carrier), stones)
    return carrier


@kernel
def learn(grid: Grid, lessons: Lessons, winner: int, stones: int, carrier: int, moving_first: bool) -> None:
    """Stones are dropped one at a time, since one may be dead only while another stands."""
    stones = rest = flood(grid, around(grid, carrier), stones)
    while rest:
        stones &= ~(lowest(rest) & inferior.dead(grid, winner, stones, grid.cells & ~(stones | carrier)))
        rest &= rest - 1
    index = lessons.counts[winner]
    lesson = lessons.learnt[winner, index]
    lesson["carrier"], lesson["moving_first"] = carrier, moving_first
    for kind, cells in enumerate((stones, carrier)):
        rest = cells
        while rest:
            lessons.needs[winner, kind * PLACES + place(rest), index // BLOCK] |= 1 << index % BLOCK
            rest &= rest - 1
    lessons.counts[winner] += 1


@kernel
def recall(grid: Grid, lessons: Lessons, winner: int, start: int, own: int, other: int) -> int:
    """Put the latest lessons that apply, of those from `start` on, in `recalled`. Returns how many."""
    stop, found = lessons.counts[winner], 0
    if start == stop:
        return 0
    first, end = max(start, stop - REMEMBERED) // BLOCK, (stop - 1) // BLOCK + 1
    ruled_out = lessons.ruled_out
    for block in range(end - first):
        ruled_out[block] = 0
    for kind, cells in enumerate((grid.cells & ~own, other & ~own)):
        rest = cells
        while rest:
            row = lessons.needs[winner, kind * PLACES + place(rest), first:end]
            rest &= rest - 1
            for block in range(len(row)):
                ruled_out[block] |= row[block]
    for block in range(end - 1, first - 1, -1):
        left = ~word(ruled_out[block - first]) & (bit(min(BLOCK, stop - block * BLOCK)) - 1)
        while left and found < _MOST_RECALLED:
            lessons.recalled[found] = block * BLOCK + place(left)
            found += lessons.recalled[found] >= start
            left &= left - 1
    return found
