"""The reply that beats a losing move, in words and on the board."""

from gamegrader.generators import Verdict, wrong
from gamegrader.generators.games.hex.explanations.plans import PAIRS, Explanation
from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cells
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search, from_the_centre

# A draw that needs more is no puzzle for a person, and a refutation that does is not worth the wait.
QUICK_BUDGET = 20_000


def refute_move(problem: HexProblem, name: str, given: Cells, key: Cells) -> Verdict:
    """`name` is among the `given` moves, and not among those of the `key`, which win."""
    cell, search = problem.cells([name]), Search(problem.board, QUICK_BUDGET)
    if not cell & problem.position.empty:
        return wrong("occupied-cell", f"{name} already has a stone.")
    after, vague = problem.position.play(cell), f"After {name}, {problem.opponent} has a winning reply."
    try:
        planner = Planner(search, after.to_move)
        # The opponent's best reply is often the move that the student missed.
        replies = sum(search.winning_moves(after, key.bit_count() + 1))
        reply = from_the_centre(problem.board, replies & ~key or replies)[0]
        plan = planner.moving_first(after.mine, after.empty, reply)
        assert plan, "the reply wins"
        lead = f"After {name}, {problem.opponent} wins with {problem.name_of(reply)}."
        feedback = [*Explanation(problem, planner, most_replies=0).of(plan, lead, [cell]), PAIRS]
        code = _mistake(problem, search, cell, given)
    except OverBudget:
        return wrong("losing-move", vague)
    return wrong(
        code, *([vague] if reply & key else [lead, problem.figure([cell, reply])]), feedback=feedback
    )


def _mistake(problem: HexProblem, search: Search, cell: Cells, given: Cells) -> str:
    passed = problem.position.play(0)
    if given == sum(search.winning_moves(passed, given.bit_count() + 1)):
        return "wrong-player"
    return "losing-move" if cell & search.prove(passed).carrier else "ignored-threat"
