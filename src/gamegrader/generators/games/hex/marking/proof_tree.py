"""Verdicts on a proof tree: the line of play that beats it, or the slip in counting it."""

from collections.abc import Iterator
from contextlib import suppress

from sympy import Rational

from gamegrader.generators import Verdict, wrong
from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cell, Cells, each
from gamegrader.solvers.hex.connections import ConnectionSearch
from gamegrader.solvers.hex.distance import shortest_route
from gamegrader.solvers.hex.proof_trees import Fault, Flaw, Tree, TreeVerifier

# A sharper line is not worth a long wait.
QUICK_BUDGET = 20_000

_FAULTS = {
    Fault.OCCUPIED: ("occupied-cell", "Your tree then plays {last}, which already has a stone."),
    Fault.UNFINISHED: (
        "stops-early",
        "Your tree stops before {last}, but {mover} has not joined the borders.",
    ),
    Fault.UNANSWERED: ("missing-reply", "Your tree has no answer to {last}."),
    Fault.DEFEATED: ("losing-move", "{opponent} has then joined the borders."),
}


def refute(problem: HexProblem, tree: Tree, flaw: Flaw) -> Verdict:
    """`flaw` is any of the tree's. One in which the opponent plays well is shown, if it is soon found."""
    board, stones, _, player = problem.position
    search, mistake = ConnectionSearch(board, player, QUICK_BUDGET), 0

    def best_first(stones: Cells, empty: Cells) -> Iterator[Cell]:
        winning = search.result(stones, empty, moving_first=False).move
        strong = winning or shortest_route(board, player, stones, empty) or 0
        yield from (*each(strong), *each(empty & ~strong))

    with suppress(OverBudget):
        flaw = TreeVerifier(board, player, best_first).flaw(tree, stones, problem.position.empty) or flaw
        mistake = _losing_move(search, stones, problem.position.empty, flaw.line)
    code, text = _FAULTS[flaw.fault]
    ending = text.format(last=problem.name_of(flaw.line[-1]), mover=problem.mover, opponent=problem.opponent)
    if not (play := flaw.line[:-1] if flaw.fault is Fault.OCCUPIED else flaw.line):
        return wrong(code, f"{problem.name_of(tree.move)} already has a stone.")
    line = f"Play goes {' '.join(map(problem.name_of, play))}, {problem.mover} first. {ending}"
    if mistake:
        code = "losing-move"
        line += f" {problem.opponent} can force a win once {problem.name_of(mistake)} is played."
    return wrong(code, line, problem.figure(play))


def _losing_move(search: ConnectionSearch, stones: Cells, empty: Cells, line: tuple[Cell, ...]) -> Cell:
    """The first of the player's moves that the opponent can beat, or 0."""
    for move, reply in zip(line[::2], line[1::2], strict=False):
        if not search.result(stones | move, empty ^ move, moving_first=False).joins:
            return move
        stones, empty = stones | move, empty ^ move ^ reply
    return 0


def miscounted(given: Rational, nodes: Rational | int, tree: Tree | None, told: str) -> Verdict:
    hint = "That is not the count. Every node counts, and the opponent has a child for each empty cell."
    if given == nodes - 1:
        code, reason = "root-left-out", " The root is a node too."
    elif tree and given in (tree.written, tree.written + 1) and given < nodes:
        code, reason = "not-expanded", " Each `*` counts once for every reply that it stands for."
    else:
        code, reason = "wrong-count", ""
    return wrong(code, hint, feedback=[told + reason])
