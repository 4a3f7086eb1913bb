"""Pairs of cells whose connection is worth asking about."""

from contextlib import suppress
from itertools import combinations, islice
from random import Random

from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import each
from gamegrader.solvers.hex.connections import Connection, pair_search
from gamegrader.solvers.hex.distance import distance

Pair = tuple[str, str]

# A pair that needs more is too hard to settle by hand.
QUICK_BUDGET = 300


def draw_pairs(rng: Random, start: HexPosition, count: int, max_cells: int) -> list[Pair] | None:
    candidates = list(combinations(start.names(each(start.stones | start.empty)), 2))
    rng.shuffle(candidates)
    # The kinds are drawn first, so that none is a better guess than another.
    kinds = [rng.choice(list(Connection)) for _ in range(count)]
    if len(set(kinds)) == 1:
        return None
    pairs: dict[Connection, list[Pair]] = {}
    # Full connections are the rarest, so a position that lacks them is dropped soonest this way.
    for kind in sorted(set(kinds), reverse=True):
        suitable = (pair for pair in candidates if _is_worth_asking(start, pair, kind, max_cells))
        pairs[kind] = list(islice(suitable, kinds.count(kind)))
        if len(pairs[kind]) < kinds.count(kind):
            return None
    return [pairs[kind].pop() for kind in kinds]


def _is_worth_asking(start: HexPosition, pair: Pair, kind: Connection, max_cells: int) -> bool:
    """Whether the pair is of that kind, and neither trivial (touching, walled off, a bridge) nor large."""
    search, stones, empty = pair_search(start.position, start.side, start.cells(pair), QUICK_BUDGET)
    gap, is_full = distance(search.board, start.side, stones, empty), kind is Connection.FULL
    # To fill a gap moving second, the player needs twice as many cells.
    if not gap or (is_full and 2 * gap > max_cells):
        return False
    with suppress(OverBudget):
        if search.result(stones, empty, False).joins == is_full and search.connection(stones, empty) is kind:
            needed = search.minimal_result(stones, empty, moving_first=not is_full).carrier
            return (2 if kind is Connection.NONE else 3) <= needed.bit_count() <= max_cells
    return False
