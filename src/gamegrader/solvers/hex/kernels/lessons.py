"""Proofs that carry over to other positions.

An extra stone never hurts its owner. So a win that needs certain stones and empty cells is a win wherever the
winner has those stones and the loser has none of those cells, whatever else is on the board.
"""

from typing import NamedTuple

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels import inferior
from gamegrader.solvers.hex.kernels.grid import Grid, around, flood, lowest
from gamegrader.solvers.hex.kernels.words import Array, word

REMEMBERED = 8192
"""Only the latest lessons are looked through. Older ones seldom apply."""
_BLOCK = 32


class Lessons(NamedTuple):
    """Each field is by winner, and then in the order learnt."""

    stones: Array
    carriers: Array
    moving_first: Array
    counts: Array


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
    lessons.stones[winner, index], lessons.carriers[winner, index] = stones, carrier
    lessons.moving_first[winner, index] = moving_first
    lessons.counts[winner] += 1


@kernel
def next_that_applies(lessons: Lessons, winner: int, start: int, own: int, other: int) -> int:
    """The index of a lesson from `start` on, or else the number of lessons."""
    stones, carriers, lost = lessons.stones[winner], lessons.carriers[winner], other & ~own
    stop: int = lessons.counts[winner]
    start = max(start, stop - REMEMBERED)
    while start + _BLOCK <= stop:
        # With no branch inside, and an index that cannot be negative, this loop is vectorised.
        hits = 0
        for offset in range(_BLOCK):
            index = start + offset
            hits += (stones[index] & ~own | carriers[index] & lost) == 0
        if hits:
            break
        start += _BLOCK
    while start < stop and stones[start] & ~own | carriers[start] & lost:
        start += 1
    return start
