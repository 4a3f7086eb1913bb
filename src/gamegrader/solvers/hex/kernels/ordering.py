"""Which move to try first. The order changes how long a search takes, never its result.

The weights are from a logistic regression on solved nodes of random positions. Only arithmetic and square
roots are used, which every machine rounds alike, so that a position is within its budget on all or on none.
"""

from math import sqrt

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.circuit import energise, share_of_current
from gamegrader.solvers.hex.kernels.grid import lowest
from gamegrader.solvers.hex.kernels.words import Array, count, place, word

_BIAS, _MY_SHARE, _THEIR_SHARE, _MY_CURRENT = -8.2, 3.8, 3.1, 2.1
_CAPTURE, _DOMINATED, _FEW_MOVES = 0.25, -0.4, -1.0


@kernel
def list_moves(networks: Array, moves: int, edges: Array, first: int) -> None:
    """Write the moves with their odds, best first, in the edges from `first` on."""
    mine, theirs, dominated, rest = networks[0], networks[1], word(0), moves
    for turn in range(2):
        energise(networks[turn])
    while rest:
        dominated |= mine["captures"][place(rest)]
        rest &= rest - 1
    base, end = _BIAS + _MY_CURRENT * sqrt(mine["current"]) + _FEW_MOVES / sqrt(count(moves)), first
    while moves:
        move = place(moves)
        odds = _exp(
            base
            + _MY_SHARE * sqrt(share_of_current(mine, move))
            + _THEIR_SHARE * sqrt(share_of_current(theirs, move))
            + _CAPTURE * count(mine["captures"][move])
            + _DOMINATED * count(lowest(moves) & dominated)
        )
        at = end
        while at > first and edges[at - 1]["odds"] < odds:
            edges[at]["move"], edges[at]["odds"] = edges[at - 1]["move"], edges[at - 1]["odds"]
            at -= 1
        edges[at]["move"], edges[at]["odds"] = move, odds
        moves &= moves - 1
        end += 1


@kernel
def _exp(power: float) -> float:
    """Roughly, and within bounds. The library's differs between machines."""
    result = 1 + min(max(power, -10.0), 10.0) / 64
    for _ in range(6):
        result *= result
    return result
