"""Verdicts on a proof tree: the line of play that beats it, or the slip in counting its nodes."""

from collections.abc import Iterator
from contextlib import suppress

from sympy import Rational

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, NamedMistake, Verdict, within_budget
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.generators.notation import OTHERS, Branch, Forest
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell, Cells, each
from gamegrader.solvers.hex import proof_trees
from gamegrader.solvers.hex.connections import ConnectionSearch
from gamegrader.solvers.hex.distance import shortest_route
from gamegrader.solvers.hex.proof_trees import Fault, Flaw, Tree, TreeVerifier

# A draw or a refutation that needs more is not worth the wait.
QUICK_BUDGET = 20_000


class Mistake(NamedMistake):
    LOSING_MOVE = "A move of the tree lets the opponent force a win."
    MISSING_REPLY = "A reply has no answer."
    STOPS_EARLY = "A line ends before the borders are joined, say at a bridge."
    OCCUPIED_CELL = "The tree plays on a stone, often one that “every other reply” put there."
    OTHER_FIRST_MOVE = "The tree does not start with the move that was given."
    TREE_EXISTS = "The answer is that there is no tree, and there is one."
    ROOT_LEFT_OUT = "A count that is one too small."
    NOT_EXPANDED = "A count of the tree as written, with “every other reply” as one node."
    OUTSIDE_REPLIES_LEFT_OUT = "A count of an AND/OR strategy's tree with only the replies in its cells."
    NOT_SMALLEST = "The size of the student's own tree, where a smaller one exists."
    WRONG_COUNT = "Any other wrong count."


def as_played(start: HexPosition, branch: Branch) -> Tree:
    """A tree as it is typed, in the solver's form."""
    answers = {
        proof_trees.OTHERS if reply == OTHERS else start.cell(reply): as_played(start, answer)
        for reply, moves in branch.replies
        for answer in moves
    }
    return Tree(start.cell(branch.move), answers)


def as_written(start: HexPosition, tree: Tree) -> Branch:
    """A solver's tree, as it is typed."""
    replies = tuple(
        Branch(start.name_of(reply) if reply else OTHERS, (as_written(start, answer),))
        for reply, answer in tree.answers.items()
    )
    return Branch(start.name_of(tree.move), replies)


def mark_tree(start: HexPosition, first_move: str | None, given: Forest, key: Forest) -> Verdict:
    if not given:
        return Mistake.TREE_EXISTS(f"{start.mover} can force a win.") if key else RIGHT
    if first_move not in (None, given[0].move):
        return Mistake.OTHER_FIRST_MOVE(f"The tree must start with {first_move}.")
    tree = as_played(start, given[0])
    return _refute(start, tree, flaw) if (flaw := _flaw(start, tree)) else RIGHT


def mark_size(start: HexPosition, given: Rational, key: Rational, written: Forest | None) -> Verdict:
    """The count of the student's own tree, if that answers at least two replies."""
    tree = as_played(start, written[0]) if written else None
    if not tree or (len(tree.answers) < 2 and proof_trees.OTHERS not in tree.answers):
        hint = "This counts your own tree, so give a whole one first."
        return RIGHT if given == key else Mistake.WRONG_COUNT(hint)
    if given == (nodes := _nodes(start, tree)) or given == _nodes(start, tree, past_the_end=True):
        return FOLLOW_THROUGH if _flaw(start, tree) else RIGHT
    return miscounted(given, nodes, tree, f"Your tree has {nodes} nodes.")


def mark_smallest(start: HexPosition, given: Rational, key: Rational, written: Forest | None) -> Verdict:
    if given == key:
        return RIGHT
    tree = as_played(start, written[0]) if written else None
    answer = f"The smallest has {key} nodes." if key else "There is no proof tree."
    if tree and given > key and given == within_budget(lambda: _nodes(start, tree), None):
        return Mistake.NOT_SMALLEST("That is the size of your own tree.", feedback=[answer])
    return miscounted(given, key, tree, answer)


def _flaw(start: HexPosition, tree: Tree, replies: proof_trees.ReplyOrder | None = None) -> Flaw | None:
    return TreeVerifier(start.board, start.side, replies).flaw(tree, start.stones, start.empty)


def _nodes(start: HexPosition, tree: Tree, past_the_end: bool = False) -> int:
    return TreeVerifier(start.board, start.side).nodes(tree, start.stones, start.empty, past_the_end)


def _refute(start: HexPosition, tree: Tree, flaw: Flaw) -> Verdict:
    """Shows a line that beats the tree: one in which the opponent plays well if it can, or else `flaw`."""
    search, blunder = ConnectionSearch(start.board, start.side, QUICK_BUDGET), 0

    def best_first(stones: Cells, empty: Cells) -> Iterator[Cell]:
        winning = search.result(stones, empty, moving_first=False).move
        strong = winning or shortest_route(start.board, start.side, stones, empty) or 0
        yield from (*each(strong), *each(empty & ~strong))

    with suppress(OverBudget):
        flaw = _flaw(start, tree, best_first) or flaw
        blunder = _losing_move(search, start.stones, start.empty, flaw.line)
    last = start.name_of(flaw.line[-1])
    mistake, ending = {
        Fault.OCCUPIED: (Mistake.OCCUPIED_CELL, f"Your tree then plays {last}, which already has a stone."),
        Fault.UNANSWERED: (Mistake.MISSING_REPLY, f"Your tree has no answer to {last}."),
        Fault.DEFEATED: (Mistake.LOSING_MOVE, f"{start.opponent} has then joined the borders."),
        Fault.UNFINISHED: (
            Mistake.STOPS_EARLY,
            f"Your tree stops before {last}, but {start.mover} has not joined the borders.",
        ),
    }[flaw.fault]
    if not (play := flaw.line[:-1] if flaw.fault is Fault.OCCUPIED else flaw.line):
        return mistake(f"{last} already has a stone.")
    line = f"Play goes {' '.join(start.names(play))}, {start.mover} first. {ending}"
    if blunder:
        mistake = Mistake.LOSING_MOVE
        line += f" {start.opponent} can force a win once {start.name_of(blunder)} is played."
    return mistake(line, start.figure(play))


def _losing_move(search: ConnectionSearch, stones: Cells, empty: Cells, line: tuple[Cell, ...]) -> Cell:
    """The first of the player's moves that the opponent can beat, or 0."""
    for move, reply in zip(line[::2], line[1::2], strict=False):
        if not search.result(stones | move, empty ^ move, moving_first=False).joins:
            return move
        stones, empty = stones | move, empty ^ move ^ reply
    return 0


def miscounted(given: Rational, nodes: Rational | int, tree: Tree | None, answer: str) -> Verdict:
    hint = "That is not the count. Every node counts, and the opponent has a child for each empty cell."
    if given == nodes - 1:
        return Mistake.ROOT_LEFT_OUT(hint, feedback=[f"{answer} The root is a node too."])
    if tree and given in (tree.written, tree.written + 1) and given < nodes:
        reason = "Each `*` counts once for every reply that it stands for."
        return Mistake.NOT_EXPANDED(hint, feedback=[f"{answer} {reason}"])
    return Mistake.WRONG_COUNT(hint, feedback=[answer])
