"""How threats narrow the choice of move, and what comes of each move that is left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.explanations.plans import PAIRS, Explanation
from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cells
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search, from_the_centre

MOST_MOVES_EXPLAINED = 6


def explain_region(problem: HexProblem, carriers: Sequence[Cells], winners: Cells) -> Document:
    region, narrowing = problem.position.empty, []
    for number, carrier in enumerate(carriers, 1):
        region &= carrier
        narrowing.append(f"- Threat {number} leaves {problem.listed(region) or 'no cell'}.")
    steps: list[Block] = [
        "A move outside a carrier leaves its threat standing, so only a cell in every carrier can win.",
        "\n".join(narrowing),
        problem.figure(marked=region),
        f"Try each of them. Winning moves: {problem.listed(winners) or 'none'}. {PAIRS}",
    ]
    with suppress(OverBudget):
        for explained in _each_move(problem, region, winners):
            steps += explained
        return steps
    return [*steps, "The remaining strategies are too large to write out."]


def _each_move(problem: HexProblem, region: Cells, winners: Cells) -> Iterator[Document]:
    (board, mine, theirs, mover), empty = problem.position, problem.position.empty
    ours, others = (Planner(Search(board), player) for player in (mover, mover.opponent))
    cells = [*from_the_centre(board, winners), *from_the_centre(board, region & ~winners)]
    for cell in cells[:MOST_MOVES_EXPLAINED]:
        name = problem.name_of(cell)
        if cell & winners and (plan := ours.moving_first(mine, empty, cell)):
            yield Explanation(problem, ours).of(plan, f"**{name}** wins.")
        elif plan := others.moving_first(theirs, empty & ~cell):
            lead = f"After {name}, {problem.opponent} wins with {problem.name_of(plan.move)}."
            yield Explanation(problem, others, most_replies=4).of(plan, lead, [cell])
