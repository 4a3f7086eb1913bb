"""Proof trees as people write them: finding the flaw in a student's, and writing out the solver's."""

from collections.abc import Iterator
from typing import NamedTuple

from gamegrader.generators import NamedMistake
from gamegrader.generators.games.go.helpers.moves import move_named, name_of, why_illegal
from gamegrader.generators.games.go.notation import written
from gamegrader.generators.notation import OTHERS, Branch
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.proofs import Proof
from gamegrader.solvers.go.rules import (
    PASS,
    Board,
    Fault,
    Move,
    Player,
    Position,
    Value,
    for_player,
    legal_moves,
)

MOST_POSITIONS = 20_000

Tree = tuple[Branch, ...]
Line = tuple[Move, ...]


class Mistake(NamedMistake):
    OTHER_BOUND = "The tree proves the other bound."
    MISSING_REPLY = "A stone that the opponent can play has no branch."
    MISSING_PASS = "The opponent's pass has no branch."
    UNFINISHED_LINE = "A line stops before two passes have ended the game."
    SUPERKO = "A move of the prover's repeats an earlier board."
    ILLEGAL_MOVE = "A move of the prover's is suicide, or is on a stone."
    BOUND_NOT_MET = "A line ends with a score that is not good enough."
    LEFT_OUT_ROOT = "The count of nodes is one too few."
    LEFT_OUT_LEAVES = "The count leaves out the passes that end the game."
    WRONG_COUNT = "Any other count of nodes."
    COUNTED_POSITIONS = "The depth counts the positions on the longest line, not its moves."
    WRONG_DEPTH = "Any other depth."


class Flaw(NamedTuple):
    mistake: Mistake
    line: Line
    """The legal moves that lead to it."""
    reason: str


def first_flaw(start: Position, tree: Tree, prover: Player, value: Value) -> Flaw | None:
    """The flaw nearest the root, or None if the tree proves that the prover secures `value`.

    Branches that could never be played do no harm to a proof, so they are passed over.
    """
    board = start.board
    queue: list[tuple[Position, Tree, Line]] = [(start, tree, ())]
    for position, branches, line in queue:
        named = {move_named(board, move): replies for move, replies in branches if move != OTHERS}
        others = [replies for move, replies in branches if move == OTHERS]
        legal, mover = legal_moves(position), position.to_move.name.title()
        played = {move: replies for replies in others for move in legal} | named
        if position.is_over:
            if for_player(prover, position.score) < for_player(prover, value):
                reason = f"the score is {written(position.score)}, and {prover.name.title()} can do better"
                return Flaw(Mistake.BOUND_NOT_MET, line, reason)
        elif not played:
            reason = "the tree stops, but only two passes in a row end the game"
            return Flaw(Mistake.UNFINISHED_LINE, line, reason)
        elif position.to_move is prover and (illegal := played.keys() - legal):
            move = next(iter(illegal))
            mistake = Mistake.SUPERKO if position.fault(move) is Fault.SUPERKO else Mistake.ILLEGAL_MOVE
            return Flaw(mistake, line, f"{mover}'s {name_of(board, move)} {why_illegal(position, move)}")
        elif position.to_move is not prover and (missing := [move for move in legal if move not in played]):
            move = missing[0]
            mistake = Mistake.MISSING_PASS if move == PASS else Mistake.MISSING_REPLY
            action = f"play {name_of(board, move)}" if move else "pass"
            reason = f"the tree has no branch in which {mover} chooses to {action}"
            return Flaw(mistake, (*line, move), reason)
        queue += [(position.play(move), played[move], (*line, move)) for move in legal if move in played]
        if len(queue) > MOST_POSITIONS:
            raise OverBudget(f"the tree stands for more than {MOST_POSITIONS:,} positions")
    return None


def as_tree(board: Board, proof: Proof) -> Tree:
    return tuple(Branch(name_of(board, move), as_tree(board, below)) for move, below in proof.children)


def as_outline(start: Position, proof: Proof) -> Iterator[str]:
    """A Markdown list, with an item for each run of moves up to a choice of replies or a final score."""
    for move, below in proof.children:
        run, position = [], start
        while True:
            run.append(f"{position.to_move.name[0]}[{name_of(start.board, move)}]")
            position = position.play(move)
            if len(below.children) != 1:
                break
            [(move, below)] = below.children
        yield f"- {' '.join(run)}" + (f": score {written(position.score)}" if position.is_over else "")
        yield from (f"  {line}" for line in as_outline(position, below))
