"""Checking a typed proof tree, by playing every legal reply against it."""

from collections.abc import Iterator
from typing import NamedTuple

from gamegrader.generators.games.go.helpers.base import move_named, name_of, why_illegal
from gamegrader.generators.notation import OTHERS, Branch
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import PASS, Fault, Move, Player, Position
from gamegrader.solvers.go.search import for_player, legal_moves

MOST_POSITIONS = 20_000


class Flaw(NamedTuple):
    code: str
    line: tuple[Move, ...]
    """The legal moves that lead to it."""
    reason: str


def first_flaw(
    position: Position, tree: tuple[Branch, ...], prover: Player, value: int, budget: int = MOST_POSITIONS
) -> Flaw | None:
    """The earliest, or None if the tree proves that the prover secures `value`.

    Branches that could never be played do no harm to a proof, so they are passed over.
    """
    queue: list[tuple[Position, tuple[Branch, ...], tuple[Move, ...]]] = [(position, tree, ())]
    for now, branches, line in queue:
        named = {move_named(now.board, move): replies for move, replies in branches if move != OTHERS}
        others = [replies for move, replies in branches if move == OTHERS]
        legal = legal_moves(now)
        played = {move: replies for replies in others for move in legal} | named
        if flaw := next(_flaws(now, played, legal, line, prover, value), None):
            return flaw
        queue += [(now.play(move), played[move], (*line, move)) for move in legal if move in played]
        if len(queue) > budget:
            raise OverBudget(f"the tree stands for more than {budget:,} positions")
    return None


def _flaws(
    now: Position,
    played: dict[Move, tuple[Branch, ...]],
    legal: list[Move],
    line: tuple[Move, ...],
    prover: Player,
    value: int,
) -> Iterator[Flaw]:
    mover = now.to_move.name.title()
    if now.is_over:
        if for_player(prover, now.score) < for_player(prover, value):
            reason = f"the score is {now.score}, and {prover.name.title()} can do better"
            yield Flaw("bound-not-met", line, reason)
    elif not played:
        yield Flaw("unfinished-line", line, "the tree stops, but only two passes in a row end the game")
    elif now.to_move is prover:
        for move in played.keys() - legal:
            code = "superko" if now.fault(move) is Fault.SUPERKO else "illegal-move"
            yield Flaw(code, line, f"{mover}'s {name_of(now.board, move)} {why_illegal(now, move)}")
    else:
        for move in legal:
            if move not in played:
                code = "missing-pass" if move == PASS else "missing-reply"
                action = f"play {name_of(now.board, move)}" if move else "pass"
                yield Flaw(
                    code, (*line, move), f"the tree has no branch in which {mover} chooses to {action}"
                )
