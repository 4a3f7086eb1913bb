"""Whether an AND/OR expression is a winning strategy: its cell sets all join, and it can be forced."""

from collections import Counter
from collections.abc import Iterator

from gamegrader.solvers import Budget
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.and_or.expressions import (
    TRUE,
    Expression,
    Gate,
    after,
    all_of,
    assign,
    cells_of,
    independent_parts,
    minimal_cell_set,
    written,
)
from gamegrader.solvers.hex.board import Board
from gamegrader.solvers.hex.search import Proof

STEP_BUDGET = 3_000_000
# What looking at an expression costs, beside one step for each cell written in it.
_OVERHEAD = 20


class StrategyChecker:
    """Plays the game on an expression: the player wants it true, and the opponent false.

    Neither is ever harmed by an extra cell, so a move outside the expression is a pass, and never better than
    one inside it. The budget covers all that one checker is asked.
    """

    def __init__(self, budget: int = STEP_BUDGET) -> None:
        self._budget = Budget(budget, f"the strategy takes more than {budget:,} steps to verify")
        self._proofs: dict[tuple[Expression, bool], Proof] = {}

    def can_force(self, expression: Expression, moving_first: bool) -> bool:
        return self._prove(expression, moving_first).mover_wins == moving_first

    def keeping_moves(self, expression: Expression, empty: Cells, is_players_turn: bool) -> Cells:
        """The moves, by whoever is to move, after which the player can force the expression."""
        return sum(
            cell
            for cell in each(empty)
            if self.can_force(after(expression, cell, is_players_turn), not is_players_turn)
        )

    def line(self, expression: Expression, is_players_turn: bool) -> list[Cell]:
        """Play that decides the expression. The winner makes no mistake; the loser takes heavy cells."""
        moves = []
        while cells := _by_weight(expression):
            mover = is_players_turn
            wins = (c for c in cells if not self._prove(after(expression, c, mover), not mover).mover_wins)
            moves.append(next(wins) if self._prove(expression, mover).mover_wins else cells[0])
            expression, is_players_turn = after(expression, moves[-1], mover), not mover
        return moves

    def unjoined(self, expression: Expression, board: Board, player: Player, stones: Cells) -> Cells | None:
        """A minimal cell set that, with the stones, does not join the player's borders; None if all do."""
        waiting, seen = [(0, expression)], set()
        while waiting:
            taken, rest = state = waiting.pop()
            if state in seen or board.joins(player, stones | taken):
                continue
            seen.add(state)
            if rest == TRUE:
                return minimal_cell_set(expression, taken)
            for more, left in _choices(rest):
                self._spend(left)
                waiting.append((taken | more, assign(left, more)))
        return None

    def _spend(self, expression: Expression) -> None:
        self._budget.spend(_OVERHEAD + written(expression))

    def _prove(self, expression: Expression, mover: bool) -> Proof:
        """`mover` is the truth value that the side to move is playing for."""
        if not isinstance(expression, Gate):
            return Proof(True, expression)
        self._spend(expression)
        if (key := (expression, mover)) not in self._proofs:
            parts = independent_parts(expression)
            self._proofs[key] = (
                self._search(expression, mover)
                if len(parts) == 1
                else self._sum(parts, not expression.is_and, mover)
            )
        return self._proofs[key]

    def _search(self, expression: Gate, mover: bool) -> Proof:
        mustplay, carrier = expression.cells, 0
        for cell in _by_weight(expression):
            if cell & mustplay:
                self._spend(expression)
                reply = self._prove(after(expression, cell, mover), not mover)
                if not reply.mover_wins:
                    return Proof(True, reply.carrier | cell)
                mustplay &= reply.carrier
                carrier |= reply.carrier
        return Proof(False, carrier)

    def _sum(self, parts: list[Expression], chooser: bool, mover: bool) -> Proof:
        """The chooser needs any one part: one that is won outright, or two threats, or one and the move.

        Otherwise the other side wins them all, by meeting the one threat and then always answering in
        the part just played in.
        """
        threat = defence = 0
        for part in parts:
            attack = self._prove(part, chooser)
            if not attack.mover_wins:
                defence |= attack.carrier
            elif mover == chooser:
                return attack
            elif threat:
                return Proof(False, threat | attack.carrier)
            elif (block := self._prove(part, mover)).mover_wins:
                threat, defence = attack.carrier, defence | block.carrier
            else:
                return block
        return Proof(mover != chooser, defence)


def _choices(expression: Expression) -> Iterator[tuple[Cells, Expression]]:
    """One step of expanding it: for each way on, the cells taken and what is left."""
    if not isinstance(expression, Gate):
        yield expression, TRUE
    elif not expression.is_and:
        yield from ((0, term) for term in expression.terms)
    elif needed := sum(term for term in expression.terms if not isinstance(term, Gate)):
        yield needed, expression
    else:
        first = min(expression.terms, key=cells_of)
        rest = all_of(expression.terms - {first})
        yield from ((cells, all_of([left, rest])) for cells, left in _choices(first))


def _by_weight(expression: Expression) -> list[Cell]:
    """The cells, heaviest first: those written often, near the top and beside few other terms."""
    weights: Counter[Cell] = Counter()
    waiting = [(expression, 1 << 60)]
    for term, weight in waiting:
        if isinstance(term, Gate):
            waiting += [(inner, weight // len(term.terms) ** 2) for inner in term.terms]
        else:
            weights[term] += weight
    return sorted(weights, key=lambda cell: (-weights[cell], cell))
