"""Targets for the number of calls, on positions where the order of the cells matters."""

from random import Random

from gamegrader.solvers.bitboards import each
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.distance import either_wins_in_one
from gamegrader.solvers.hex.move_orders import OrderSearch
from gamegrader.solvers.hex.negamax import CountedSearch, joins_at_once

SMALLEST_GAP = 4
DOUBLE_THREATS_KEPT = 1 / 4
# The baseline is what about one random order in six reaches.
ORDERS_SAMPLED, BASELINE_RANK = 17, 2


def draw_target(rng: Random, position: Position, most: bool) -> tuple[int, int] | None:
    """The target and the baseline, or None if the position is not worth asking about."""
    cells = list(each(position.empty))
    if either_wins_in_one(position):
        return None
    # A win in two stones is the commonest draw by far, and always has much the same answer.
    if not most and _has_double_threat(position) and rng.random() >= DOUBLE_THREATS_KEPT:
        return None
    if len(CountedSearch(cells).calls_by_move(position)) != 1:
        return None
    sample = (CountedSearch(rng.sample(cells, len(cells))).run(position).calls for _ in range(ORDERS_SAMPLED))
    baseline, target = sorted(sample, reverse=most)[BASELINE_RANK], OrderSearch(position, most).best().calls
    return (target, baseline) if abs(baseline - target) >= SMALLEST_GAP else None


def _has_double_threat(position: Position) -> bool:
    """Whether some move leaves two cells that would each join the borders."""
    return any(
        sum(joins_at_once(position, move | cell) for cell in each(position.empty ^ move)) > 1
        for move in each(position.empty)
    )
