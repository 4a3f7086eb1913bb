"""Who wins a Hex position, by depth-first search of the mustplay region (Hayward et al. 2003)."""

from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cell, Cells, Position, each
from gamegrader.solvers.hex.bridges import bridge_chain
from gamegrader.solvers.hex.ordering import best_first

NODE_BUDGET = 1_000_000


class Proof(NamedTuple):
    mover_wins: bool
    carrier: Cells
    """The empty cells that the winner needs: the loser could be given all the others."""
    move: Cell = 0
    """The mover's winning move, or else the last defence to fail; 0 if bridges already decide the game."""


class Search:
    def __init__(self, budget: int = NODE_BUDGET) -> None:
        self.budget = budget
        self.nodes = 0
        self._proofs: dict[Position, Proof] = {}

    def prove(self, position: Position) -> Proof:
        if position not in self._proofs:
            self.nodes += 1
            if self.nodes > self.budget:
                raise OverBudget(f"the search needs more than {self.budget:,} positions")
            self._proofs[position] = self._expand(position)
        return self._proofs[position]

    def winning_moves(self, position: Position) -> list[Cell]:
        """Every winning move, in row order, dominated ones included."""
        mustplay, winners = position.empty, 0
        for cell in best_first(position, mustplay):
            if cell & mustplay:
                reply = self.prove(position.play(cell))
                if reply.mover_wins:
                    mustplay &= reply.carrier
                else:
                    winners |= cell
        return list(each(winners))

    def line(self, position: Position) -> tuple[list[Cell], Cells]:
        """Best play until bridges decide the game, and the empty cells of those bridges."""
        moves = []
        while (proof := self.prove(position)).move:
            moves.append(proof.move)
            position = position.play(proof.move)
        return moves, proof.carrier

    def _expand(self, position: Position) -> Proof:
        bridges = bridge_chain(position.board, position.to_move.opponent, position.theirs, position.empty)
        if bridges is not None:
            return Proof(False, bridges)
        mustplay, carrier, defence = position.empty, 0, 0
        for cell in best_first(position, mustplay):
            if cell & mustplay:
                reply = self.prove(position.play(cell))
                if not reply.mover_wins:
                    return Proof(True, reply.carrier | cell, cell)
                # A move outside this carrier loses to the same strategy.
                mustplay &= reply.carrier
                carrier |= reply.carrier
                defence = cell
        return Proof(False, carrier, defence)
