"""Proof trees for a bound on a Go position's value.

A proof has one move where the prover is to play, and every legal move, the pass too, where the opponent is.
Each leaf is a finished game whose score meets the bound.
"""

from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import Move, Player, Position, Value, legal_moves
from gamegrader.solvers.go.search import Search

LARGEST_PROOF = 1_000
POSITION_BUDGET = 50_000


class Proof(NamedTuple):
    nodes: int
    """The root is one of them."""
    depths: frozenset[int]
    """The moves on the longest line, for each of the proofs that are as small as this."""
    children: tuple[tuple[Move, "Proof"], ...]

    @property
    def depth(self) -> int:
        return max((1 + below.depth for _, below in self.children), default=0)

    @property
    def leaves(self) -> int:
        return sum(below.leaves for _, below in self.children) or 1


_LEAF = Proof(1, frozenset([0]), ())


def smallest_proof(
    search: Search, position: Position, prover: Player, value: Value, most_nodes: int = LARGEST_PROOF
) -> Proof:
    """The proof with the fewest nodes that the prover secures `value`, which must be so."""
    finder, limit = _Finder(search, prover, value), 0
    # A generous limit would be spent on the first move tried, however roundabout its proof.
    while limit < most_nodes:
        limit = min(limit + limit // 2 + 4, most_nodes)
        if proof := finder.within(position, limit):
            return proof
    raise OverBudget(f"the smallest proof tree has more than {most_nodes:,} nodes")


class _Finder:
    """Branch and bound. A position includes its history, so it is a sound key."""

    def __init__(self, search: Search, prover: Player, value: Value) -> None:
        self.search, self.prover, self.value = search, prover, value
        self.proofs: dict[Position, Proof] = {}
        self.least: dict[Position, int] = {}
        self.options: dict[Position, list[tuple[Move, Position]]] = {}

    def within(self, position: Position, limit: int) -> Proof | None:
        if self._least(position) > limit:
            return None
        if position.is_over:
            return _LEAF
        if position not in self.proofs:
            step = self._best_move if position.to_move is self.prover else self._every_move
            if not (proof := step(position, limit)):
                self.least[position] = limit + 1
                return None
            self.proofs[position], self.least[position] = proof, proof.nodes
        return self.proofs[position]

    def _least(self, position: Position) -> int:
        """A lower bound on a proof's nodes: at first, this node and the passes that must end the game."""
        return self.least.get(position, 3 - position.passes)

    def _options(self, position: Position) -> list[tuple[Move, Position]]:
        if position not in self.options:
            if len(self.options) >= POSITION_BUDGET:
                raise OverBudget(f"finding the smallest proof needs more than {POSITION_BUDGET:,} positions")
            self.options[position] = [
                (move, position.play(move))
                for move in legal_moves(position)
                if position.to_move is not self.prover or self.search.keeps(position, move, self.value)
            ]
        return self.options[position]

    def _best_move(self, position: Position, limit: int) -> Proof | None:
        best = None
        for move, after in reversed(self._options(position)):
            if below := self.within(after, limit - 1):
                proof = _joined([(move, below)])
                is_tie = best and best.nodes == proof.nodes
                best = best._replace(depths=best.depths | proof.depths) if best and is_tie else proof
                limit = proof.nodes
        return best

    def _every_move(self, position: Position, limit: int) -> Proof | None:
        options, children = self._options(position), []
        spare = limit - 1 - sum(self._least(after) for _, after in options)
        for move, after in options:
            spare += self._least(after)
            if not (below := self.within(after, spare)):
                return None
            spare -= below.nodes
            children.append((move, below))
        return _joined(children)


def _joined(children: list[tuple[Move, Proof]]) -> Proof:
    proofs = [proof for _, proof in children]
    unavoidable = max(min(proof.depths) for proof in proofs)
    depths = frozenset(1 + depth for proof in proofs for depth in proof.depths if depth >= unavoidable)
    return Proof(1 + sum(proof.nodes for proof in proofs), depths, tuple(children))
