"""Verdicts on an AND/OR strategy that a student has written."""

from contextlib import suppress

from gamegrader.generators import RIGHT, NamedMistake, Verdict
from gamegrader.generators.games.hex.and_or_terms import swapped
from gamegrader.generators.games.hex.marking.and_or import Strategy, Written
from gamegrader.generators.games.hex.position import PlayerProblem
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import cells_of

# Naming a mistake is not worth a long wait.
MISTAKE_BUDGET = 100_000


class Mistake(NamedMistake):
    TOO_MANY_CELLS = "Wrote more cells than the cap allows."
    MISSED_WIN = "Said “impossible” of a position that the player wins."
    AND_OR_SWAPPED = "A strategy that would win with AND and OR exchanged."
    WRONG_BORDERS = "Every cell set joins the opponent's borders instead."
    DOES_NOT_JOIN = "Any other strategy with a cell set that does not join the borders."
    OCCUPIED_CELL = "Counted on a cell that has the opponent's stone."
    WRONG_TURN = "A strategy that needs the first move, when it is the opponent's."
    SHARED_CELL = "Branches that one move blocks together, because they share a cell."
    CAN_BE_BLOCKED = "Any other strategy that the player cannot force."


def mark_strategy(start: PlayerProblem, cap: int | None, given: Written | None, key: object) -> Verdict:
    if given is None:
        return RIGHT if key is None else Mistake.MISSED_WIN(f"{start.player_name} can win this position.")
    if not (strategy := Strategy(start, given)).fits(cap):
        hint = f"That writes {strategy.cells_written} cells, and the most allowed is {cap}."
        return Mistake.TOO_MANY_CELLS(hint)
    return RIGHT if strategy.wins else _mistake(start, strategy)(*strategy.refutation())


def _mistake(start: PlayerProblem, strategy: Strategy) -> Mistake:
    quick, expression = StrategyChecker(MISTAKE_BUDGET), strategy.expression
    with suppress(OverBudget):
        if Strategy(start, swapped(strategy.text), quick).wins:
            return Mistake.AND_OR_SWAPPED
        if strategy.unjoined is not None:
            crosses = quick.unjoined(expression, start.board, start.side.opponent, start.stones) is None
            return Mistake.WRONG_BORDERS if crosses else Mistake.DOES_NOT_JOIN
        if cells_of(expression) & start.opponent_stones:
            return Mistake.OCCUPIED_CELL
        if quick.can_force(strategy.with_distinct_cells(), start.moves_first):
            return Mistake.SHARED_CELL
        if quick.can_force(strategy.goal, moving_first=True):
            return Mistake.WRONG_TURN
    return Mistake.CAN_BE_BLOCKED if strategy.unjoined is None else Mistake.DOES_NOT_JOIN
