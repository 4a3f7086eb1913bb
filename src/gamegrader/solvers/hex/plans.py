"""A winning strategy as a person would give it: a move, then links to hold, each in cells of its own.

The simplest link is a pair, such as a bridge: if the opponent takes one cell, take the other. Any other link
has a few replies, each a plan in turn, and every intrusion leaves one of them untouched. Plans are worked out
as they are asked for, since a whole one can be far too large to read.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.search import Search, from_the_centre

# With more empty cells than this, any plan will do: finding a short one would cost too much search.
_MOST_CELLS_MINIMISED = 22
_MOVES_COMPARED = 2


class Link(NamedTuple):
    cells: Cells
    stones: Cells
    """The winner's stones, and the cells of the other links, which are as good as stones."""

    @property
    def is_pair(self) -> bool:
        return self.cells.bit_count() == 2


class Plan(NamedTuple):
    move: Cell
    """0 if the opponent moves first."""
    links: tuple[Link, ...]

    @property
    def cells(self) -> Cells:
        return self.move | sum(link.cells for link in self.links)


class Reply(NamedTuple):
    intrusions: Cells
    plan: Plan


@dataclass
class Planner:
    """Finds one player's plans. Cells that are neither their `stones` nor `empty` are the opponent's."""

    search: Search
    player: Player
    _replies: dict[Link, list[Reply]] = field(default_factory=dict)

    def moving_first(self, stones: Cells, empty: Cells, move: Cell = 0) -> Plan | None:
        """A plan that starts with a move, which is `move` if one is given. None if there is no such win."""
        position = self._position(stones, empty, self.player)
        most = None if empty.bit_count() <= _MOST_CELLS_MINIMISED else 1
        if not (move or self.search.prove(position).mover_wins):
            return None
        moves = [move] if move else self.search.winning_moves(position, most)
        moves.sort(key=lambda cell: self.search.prove(position.play(cell)).carrier.bit_count())
        plans = [
            Plan(cell, rest.links)
            for cell in moves[:_MOVES_COMPARED]
            if (rest := self.moving_second(stones | cell, empty & ~cell))
        ]
        return min(
            plans, key=lambda plan: sum(link.cells.bit_count() ** 2 for link in plan.links), default=None
        )

    def moving_second(self, stones: Cells, empty: Cells) -> Plan | None:
        if (carrier := self._carrier(stones, empty)) is None:
            return None
        carrier, before = self._trimmed(stones, carrier), 0
        # A carrier that is too large to trim whole may have parts that are not. A pair stands as it is.
        while carrier != before and carrier.bit_count() > _MOST_CELLS_MINIMISED:
            before, carrier = (
                carrier,
                sum(
                    part if part.bit_count() == 2 else self._trimmed(stones | carrier & ~part, part)
                    for part in self._parts(stones, carrier)
                ),
            )
            carrier = self._trimmed(stones, carrier)
        parts = sorted(self._parts(stones, carrier), key=lambda cells: cells & -cells)
        return Plan(0, tuple(Link(cells, stones | carrier & ~cells) for cells in parts))

    def replies(self, link: Link) -> list[Reply]:
        """The replies to intrusions into a link. Each of its cells is answered once."""
        if link not in self._replies:
            plans: list[Plan] = []
            for cell in from_the_centre(self.search.board, link.cells):
                if all(cell & plan.cells for plan in plans):
                    plan = self.moving_first(link.stones, link.cells & ~cell)
                    assert plan, "a link holds against every intrusion"
                    plans.append(plan)
            self._replies[link] = _fewest_replies(link.cells, plans)
        return self._replies[link]

    def _position(self, stones: Cells, empty: Cells, to_move: Player) -> Position:
        sides = stones, self.search.board.cells & ~(stones | empty)
        return Position(
            self.search.board, sides[to_move != self.player], sides[to_move == self.player], to_move
        )

    def _carrier(self, stones: Cells, empty: Cells) -> Cells | None:
        proof = self.search.prove(self._position(stones, empty, self.player.opponent))
        return None if proof.mover_wins else proof.carrier

    def _trimmed(self, stones: Cells, carrier: Cells) -> Cells:
        for cell in reversed(from_the_centre(self.search.board, carrier)):
            if cell & carrier and carrier.bit_count() <= _MOST_CELLS_MINIMISED:
                smaller = self._carrier(stones, carrier & ~cell)
                carrier = carrier if smaller is None else smaller
        return carrier

    def _parts(self, stones: Cells, cells: Cells) -> Iterator[Cells]:
        if part := self._before_a_cut(stones, cells) or self._a_pair(stones, cells):
            yield from self._parts(stones | cells & ~part, part)
            yield from self._parts(stones | part, cells & ~part)
        elif cells:
            yield cells

    def _before_a_cut(self, stones: Cells, cells: Cells) -> Cells:
        """Where every route passes through one group, the cells on its two sides are separate games."""
        board, rest = self.search.board, stones
        near, far = board.borders[self.player]
        while rest:
            group = board.flood(rest & -rest, stones)
            rest &= ~group
            side = board.flood(near, (stones | cells) & ~group)
            if not (group & (near | far) or side & far) and side & cells not in (0, cells):
                return side & cells
        return 0

    def _a_pair(self, stones: Cells, cells: Cells) -> Cells:
        """Two cells of which either does all that both would."""
        for first, second in combinations(each(cells if cells.bit_count() > 2 else 0), 2):
            if self._replaces(stones, cells, first, second) and self._replaces(stones, cells, second, first):
                return first | second
        return 0

    def _replaces(self, stones: Cells, cells: Cells, taken: Cell, lost: Cell) -> bool:
        """Whether the group of a stone on `taken` touches all that one on `lost` would."""
        board, borders = self.search.board, self.search.board.borders[self.player]
        if not board.around(taken) & lost:
            return False
        group = board.flood(taken, stones | taken)
        reached = sum(border for border in borders if border & group)
        touched = board.around(group | board.flood(reached, stones)) | reached
        return not (board.around(lost) & (stones | cells) & ~touched or lost & sum(borders) & ~reached)


def _fewest_replies(cells: Cells, plans: list[Plan]) -> list[Reply]:
    replies = []
    while cells:
        plan = max(plans, key=lambda plan: (cells & ~plan.cells).bit_count())
        replies.append(Reply(cells & ~plan.cells, plan))
        cells &= plan.cells
    return replies
