"""How the opponent would win if the player to move passed. A winning move is in every threat's carrier."""

from collections.abc import Iterable
from typing import NamedTuple

from gamegrader.solvers.bitboards import Cell, Cells, union
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.search import Search, from_the_centre


class Threat(NamedTuple):
    move: Cell
    carrier: Cells
    """The empty cells that the win needs, the move among them."""


def mustplay_region(empty: Cells, threats: Iterable[Threat]) -> Cells:
    """The cells that are in every carrier."""
    return empty & ~union(~threat.carrier for threat in threats)


def is_threat(search: Search, position: Position, move: Cell, carrier: Cells) -> bool:
    return _needed(search, position, move, carrier) is not None


def narrowing_threats(
    search: Search, position: Position, winners: Cells, most: int, spare: int
) -> list[Threat]:
    """At most `most` threats, each of which rules out a move that the others do not.

    Their carriers share `spare` losing moves at least, and no cell of one can be dropped.
    """
    threats: list[Threat] = []
    region = position.empty
    # Moves near the edge are the weakest, so the threats that answer them are the plainest.
    for cell in reversed(from_the_centre(position.board, region & ~winners)):
        if cell & region and len(threats) < most:
            threat = _answer(search, position, cell)
            if (region & threat.carrier & ~winners).bit_count() >= spare:
                region &= threat.carrier
                threats = _without_redundant([*threats, threat], position.empty)
    return threats


def _answer(search: Search, position: Position, losing: Cell) -> Threat:
    """A threat whose carrier leaves out a move that loses."""
    (move,) = search.winning_moves(position.play(losing), 1)
    carrier = position.empty ^ losing
    for cell in (0, *reversed(from_the_centre(position.board, carrier ^ move))):
        if not cell & ~carrier:
            carrier = _needed(search, position, move, carrier ^ cell) or carrier
    return Threat(move, carrier)


def _needed(search: Search, position: Position, move: Cell, cells: Cells) -> Cells | None:
    """Those of `cells` with which the opponent's move wins, or None if they are not enough."""
    board, mine, theirs, mover = position
    proof = search.prove(Position(board, mine | position.empty & ~(cells | move), theirs | move, mover))
    return None if proof.mover_wins else proof.carrier | move


def _without_redundant(threats: list[Threat], empty: Cells) -> list[Threat]:
    for threat in list(threats):
        others = [other for other in threats if other is not threat]
        if not mustplay_region(empty, others) & ~threat.carrier:
            threats = others
    return threats
