"""The counted search as a kernel, for millions of nodes. It is negamax on a stack of its own."""

import numpy as np
from numpy.typing import NDArray

from gamegrader.solvers import OverBudget
from gamegrader.solvers.compiling import compiled, count, kernel
from gamegrader.solvers.go.rules import Position

Array = NDArray[np.int64]

DEEPEST = 100_000
_BUCKETS = 65_521

# A row of the stack is one position of the game, the history's included. Row 0 stands for none.
MINE, THEIRS, PASSED, UNTRIED, ALPHA, BETA, BEST, BOARD, SAME_BUCKET = range(9)
# The pass is tried in the order of its bit, and the points are shifted up by one to make room for it.
_PASS_FIRST, _PASS_LAST = 1, 1 << 62
_WHITE_SHIFT = 31
_WORST = -1000


def value_and_nodes(
    position: Position, alpha: int, beta: int, pass_first: bool, budget: int
) -> tuple[int, int]:
    """The window and the value are Black's, without komi. The board has `LARGEST_AREA` points at most."""
    board, mover, root = position.board, position.to_move, len(position.history)
    stack, buckets = np.zeros((root + DEEPEST, 9), np.int64), np.zeros(_BUCKETS, np.int64)
    for row, (black, white) in enumerate(position.history, 1):
        _remember(stack, buckets, row, black | white << _WHITE_SHIFT)
    window = (-beta, -alpha) if mover else (alpha, beta)
    stack[root, [MINE, THEIRS]] = position.stones[mover], position.stones[mover.opponent]
    stack[root, [PASSED, ALPHA, BETA]] = position.passes, *window
    passing = _PASS_FIRST if pass_first else _PASS_LAST
    value, nodes = compiled(_search)(
        stack, buckets, root, int(mover), board.points, board.stride, passing, budget
    )
    if not nodes:
        raise OverBudget(f"the search goes more than {DEEPEST:,} moves deep")
    return int(-value if mover else value), int(nodes)


@kernel
def _flood(start: int, within: int, stride: int) -> int:
    """The points of `within` that are joined through it to a neighbour of `start`."""
    reached = 0
    while True:
        grown = reached | (start << 1 | start >> 1 | start << stride | start >> stride) & within
        if grown == reached:
            return reached
        start = reached = grown


@kernel
def _score(mine: int, theirs: int, points: int, stride: int) -> int:
    empty = points & ~(mine | theirs)
    # A point that reaches both colours cancels out.
    return count(mine | _flood(mine, empty, stride)) - count(theirs | _flood(theirs, empty, stride))


@kernel
def _remember(stack: Array, buckets: Array, row: int, board: int) -> None:
    stack[row, BOARD], stack[row, SAME_BUCKET] = board, buckets[board % _BUCKETS]
    buckets[board % _BUCKETS] = row


@kernel
def _has_occurred(stack: Array, buckets: Array, board: int) -> bool:
    row = buckets[board % _BUCKETS]
    while row and stack[row, BOARD] != board:
        row = stack[row, SAME_BUCKET]
    return bool(row)


@kernel
def _take(stack: Array, row: int, value: int) -> None:
    stack[row, BEST] = max(stack[row, BEST], value)
    stack[row, ALPHA] = max(stack[row, ALPHA], value)


@kernel
def _open(stack: Array, row: int, points: int, passing: int) -> None:
    stack[row, UNTRIED] = (points & ~(stack[row, MINE] | stack[row, THEIRS])) << 1 | passing
    stack[row, BEST] = _WORST


def _search(
    stack: Array, buckets: Array, root: int, mover: int, points: int, stride: int, passing: int, budget: int
) -> tuple[int, int]:
    """It stops one node past the budget, and counts no nodes if it runs out of stack."""
    row, nodes = root, 1
    _open(stack, row, points, passing)
    while nodes <= budget:
        untried, mine, theirs = stack[row, UNTRIED], stack[row, MINE], stack[row, THEIRS]
        if not untried or stack[row, ALPHA] >= stack[row, BETA]:
            if row == root:
                break
            buckets[stack[row, BOARD] % _BUCKETS] = stack[row, SAME_BUCKET]
            _take(stack, row - 1, -stack[row, BEST])
            row, mover = row - 1, 1 - mover
            continue
        move, board = untried & -untried, stack[row, BOARD]
        stack[row, UNTRIED] = untried ^ move
        if move != passing:
            mine |= move >> 1
            theirs = _flood(points & ~(mine | theirs), theirs, stride)
            board = theirs | mine << _WHITE_SHIFT if mover else mine | theirs << _WHITE_SHIFT
            if _flood(points & ~(mine | theirs), mine, stride) != mine or _has_occurred(
                stack, buckets, board
            ):
                continue
        elif stack[row, PASSED]:
            _take(stack, row, _score(mine, theirs, points, stride))
            continue
        row, mover, nodes = row + 1, 1 - mover, nodes + 1
        if row == len(stack):
            return 0, 0
        stack[row, MINE], stack[row, THEIRS], stack[row, PASSED] = theirs, mine, move == passing
        stack[row, ALPHA], stack[row, BETA] = -stack[row - 1, BETA], -stack[row - 1, ALPHA]
        _open(stack, row, points, passing)
        _remember(stack, buckets, row, board)
    return stack[root, BEST], nodes
