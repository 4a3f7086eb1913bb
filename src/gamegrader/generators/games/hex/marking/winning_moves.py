"""Refuting a move that does not win, by the reply that beats it."""

from gamegrader.generators import NamedMistake, Verdict, within_budget
from gamegrader.generators.games.hex.explanations.plans import PAIR_RULE, explain_plan
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell, Cells
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search, from_the_centre

# A draw that needs more is no puzzle for a person, and a refutation that does is not worth the wait.
QUICK_BUDGET = 20_000


class Mistake(NamedMistake):
    OCCUPIED_CELL = "A cell that already has a stone."
    WRONG_PLAYER = "The moves that would win for the opponent."
    IGNORED_THREAT = "A move that leaves untouched a win that the opponent already threatens."
    LOSING_MOVE = "Any other move that does not win."


def refute_move(start: HexPosition, given: frozenset[str], key: frozenset[str], name: str) -> Verdict:
    """The verdict on `name`, which is among the moves `given` and not among the winning ones."""
    move, winners, search = start.cell(name), start.cells(key), Search(start.board, QUICK_BUDGET)
    if not move & start.empty:
        return Mistake.OCCUPIED_CELL(f"{name} already has a stone.")
    after, vague = start.position.play(move), f"After {name}, {start.opponent} has a winning reply."
    try:
        planner = Planner(search, after.to_move)
        # The opponent's best reply is often the move that the student missed.
        replies = sum(search.winning_moves(after, len(key) + 1))
        reply = from_the_centre(start.board, replies & ~winners or replies)[0]
        plan = planner.moving_first(after.mine, after.empty, reply)
        assert plan, "the reply wins"
        lead = f"After {name}, {start.opponent} wins with {start.name_of(reply)}."
        feedback = [*explain_plan(start, planner, plan, lead, move, most_replies=0), PAIR_RULE]
    except OverBudget:
        return Mistake.LOSING_MOVE(vague)
    mistake = within_budget(lambda: _mistake(start, search, move, start.cells(given)), Mistake.LOSING_MOVE)
    return mistake(*([vague] if reply & winners else [lead, start.figure([move, reply])]), feedback=feedback)


def _mistake(start: HexPosition, search: Search, move: Cell, given: Cells) -> Mistake:
    passed = start.position.play(0)
    if given == sum(search.winning_moves(passed, given.bit_count() + 1)):
        return Mistake.WRONG_PLAYER
    return Mistake.LOSING_MOVE if move & search.prove(passed).carrier else Mistake.IGNORED_THREAT
