"""Verdicts on a reading of an AND/OR strategy: its cell sets, its result, and the moves that keep it."""

from contextlib import suppress

from gamegrader.generators import NamedMistake, Verdict, mark_set
from gamegrader.generators.games.hex.and_or_terms import names_in, swapped
from gamegrader.generators.games.hex.marking.and_or import Strategy, Written
from gamegrader.generators.games.hex.notation import CellSets
from gamegrader.generators.games.hex.position import MidGameProblem
from gamegrader.generators.notation import cell_sets
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import Expression, after, cells_of

Sets = frozenset[frozenset[str]]


class Mistake(NamedMistake):
    AND_OR_SWAPPED = "The cell sets of the expression with AND and OR exchanged."
    PART_OF_A_SET = "A set that leaves out something that an AND needs."
    NOT_A_CELL_SET = "Any other set that is no term of the expansion."
    MISSED_GAP = "Accepted a strategy with a cell set that does not join the borders."
    MISSED_BLOCK = "Accepted a strategy that the opponent can block."
    REJECTED_A_WIN = "Rejected a strategy that wins."
    OCCUPIED_CELL = "A cell that already has a stone."
    IDLE_MOVE = "A move that does nothing for what is left of the expression."
    CAN_BE_BLOCKED = "Any other move after which the opponent can block the expression."


def mark_sets(notation: CellSets, text: Written, given: Sets, key: Sets) -> Verdict:
    """The key is the minimal cell sets. Any other term of the expansion may be listed too."""

    def refute(names: frozenset[str]) -> Verdict:
        written = notation.item.write(names)
        if any(names < cells for cells in key):
            return Mistake.PART_OF_A_SET(f"{written} is not enough to make the expression true.")
        return Mistake.NOT_A_CELL_SET(f"{written} is no term of the expansion.")

    with suppress(OverBudget):
        if not key <= given and given in (cell_sets(swapped(text), least) for least in (True, False)):
            return Mistake.AND_OR_SWAPPED("A cell set needs every side of an &, and one side of an |.")
    return mark_set(notation, given, key | given & cell_sets(text), refute, 2 ** len(set(names_in(text))))


def refute_result(strategy: Strategy, wins: bool) -> Verdict:
    # The explanation is no hint: it names a cell set, and moves that another part asks for.
    if wins:
        return Mistake.REJECTED_A_WIN("The strategy wins.", feedback=strategy.explanation())
    mistake = Mistake.MISSED_BLOCK if strategy.unjoined is None else Mistake.MISSED_GAP
    return mistake("The strategy does not win.", feedback=strategy.explanation())


def refute_move(problem: MidGameProblem, remaining: Expression, name: str) -> Verdict:
    if not (cell := problem.cell(name) & problem.empty_after_play):
        return Mistake.OCCUPIED_CELL(f"{name} already has a stone.")
    turn = problem.is_players_turn
    line = [cell, *StrategyChecker().line(after(remaining, cell, turn), not turn)]
    # The blocking move is usually the one that the student missed, so only the feedback shows it.
    hint = f"After {name}, {problem.opponent} can block the expression."
    blocked = f"After {problem.in_order(line)}, every cell set has a stone of {problem.opponent}'s:"
    mistake = Mistake.CAN_BE_BLOCKED if cell & cells_of(remaining) else Mistake.IDLE_MOVE
    return mistake(hint, feedback=[f"{hint} {blocked}", problem.figure(problem.line(problem.play) + line)])
