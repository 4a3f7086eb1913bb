from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, StrictInt

from gamegrader.generators import Part, Problem, Verdict, mark_set, part
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.explanations.plans import PAIRS, Explanation
from gamegrader.generators.games.hex.marking.winning_moves import QUICK_BUDGET, refute_move
from gamegrader.generators.games.hex.position import SIDE, HexProblem
from gamegrader.generators.notation import Cell, SetOf
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import LARGEST_SOLVED, Search, from_the_centre

MOST_MOVES_EXPLAINED = 4


class HexWinningMoves(HexProblem):
    """Find every winning move of a Hex position.

    A move that wins is right even if another is plainly better. The search may visit 1,000,000 positions,
    which is enough for the empty 6×6 board and for 7×7 with a few stones.
    """

    name = "hex.winning-moves"
    version = 2
    mistakes = {
        "occupied-cell": "A cell that already has a stone.",
        "wrong-player": "The moves that would win for the opponent.",
        "ignored-threat": "A move that leaves untouched a win that the opponent already threatens.",
        "losing-move": "Any other move that does not win.",
    }

    size: StrictInt = Field(ge=1, le=LARGEST_SOLVED, description=SIDE)

    class Options(Problem.Options):
        size: int = Field(5, ge=3, le=LARGEST_SOLVED, description=SIDE)
        stones: int | None = Field(
            None, ge=1, le=32, description="Stones on the board; by default about a third.", examples=[8]
        )
        max_winning: int = Field(3, ge=1, description="The most winning moves that a position may have.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        stones = options.stones or options.size**2 // 3 + rng.randint(0, 1)
        if (problem := cls.scattered(rng, options.size, stones)) and not problem._is_obvious():
            with suppress(OverBudget):
                search = Search(problem.board, QUICK_BUDGET)
                winners = search.winning_moves(problem.position, options.max_winning + 1)
                return problem if 0 < len(winners) <= options.max_winning else None
        return None

    def statement(self) -> Document:
        return [self.rules(), self.figure()]

    @part("moves")
    def ask_moves(self) -> Part[frozenset[str]]:
        cells = SetOf(Cell(self.size, self.size))

        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            def refute(name: str) -> Verdict:
                return refute_move(self, name, self.cells(given), self.cells(key))

            return mark_set(cells, given, key, refute, self.position.empty.bit_count())

        prompt = f"List every move with which {self.mover} wins against any defence."
        return Part(prompt, cells, lambda: frozenset(map(self.name_of, each(self._solved[0]))), mark)

    def solution(self) -> Document:
        winners = self._solved[0]
        steps: list[Block] = [f"Winning moves: {self.listed(winners) or 'none'}. {PAIRS}"]
        with suppress(OverBudget):
            for explained in self._explanations(winners):
                steps += explained
            return steps
        return [*steps, "The remaining strategies are too large to write out."]

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        return self._solved[1]

    @cached_property
    def _solved(self) -> tuple[Cells, int]:
        search = Search(self.board)
        return sum(search.winning_moves(self.position)), search.nodes

    def _is_obvious(self) -> bool:
        """One stone wins at once, or must block one that would."""
        board, mine, theirs, mover = self.position
        return any(
            board.joins(mover, mine | cell) or board.joins(mover.opponent, theirs | cell)
            for cell in each(self.position.empty)
        )

    def _explanations(self, winners: Cells) -> Iterator[Document]:
        (board, mine, theirs, mover), empty = self.position, self.position.empty
        ours, others = (Planner(Search(board), player) for player in (mover, mover.opponent))
        for cell in from_the_centre(board, winners)[:MOST_MOVES_EXPLAINED]:
            if plan := ours.moving_first(mine, empty, cell):
                yield Explanation(self, ours).of(plan, f"**{self.name_of(cell)}** wins.")
        # A move outside the cells that the opponent's win needs leaves that win standing.
        unexplained = empty & ~winners
        for cell in from_the_centre(board, unexplained):
            if cell & unexplained and (plan := others.moving_first(theirs, empty & ~cell)):
                losers, reply = self.any_of(unexplained & ~plan.cells), self.name_of(plan.move)
                lead = f"After {losers}, {self.opponent} wins with {reply}."
                yield Explanation(self, others, most_replies=4).of(plan, lead, [cell])
                unexplained &= plan.cells
