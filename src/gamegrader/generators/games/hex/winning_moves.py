"""The problem type `hex.winning-moves`."""

from functools import cached_property, partial
from random import Random
from typing import Self

from pydantic import Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, Verdict, mark_set, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.explanations.plans import PAIR_RULE, explain_moves
from gamegrader.generators.games.hex.marking.winning_moves import QUICK_BUDGET, Mistake, refute_move
from gamegrader.generators.games.hex.position import SIDE, HexProblem
from gamegrader.generators.notation import SetOf
from gamegrader.solvers.bitboards import Cells
from gamegrader.solvers.hex.distance import either_wins_in_one
from gamegrader.solvers.hex.search import LARGEST_SEARCHED, Search, from_the_centre

MOST_WINS_EXPLAINED = 4
FEWEST_STONES = {8: 12, 9: 20}
"""By size. With fewer, so many draws are too hard to solve that a class would wait hours for its problems."""


class HexWinningMoves(HexProblem):
    """Find every winning move of a Hex position.

    A move that wins is right even if another is plainly better. The search may visit 1,000,000 positions,
    which is enough for the empty 6×6 board, for 7×7 with a few stones, and for nearly all positions of 8×8
    with 14 stones and of 9×9 with 24. A position that needs more, such as a 9×9 opening, is refused.
    """

    name = "hex.winning-moves"
    title = "Winning moves in Hex"
    version = 2
    mistakes = Mistake.meanings()

    size: StrictInt = Field(ge=1, le=LARGEST_SEARCHED, description=SIDE)

    class Options(Problem.Options):
        size: int = Field(5, ge=3, le=LARGEST_SEARCHED, description=SIDE)
        stones: int | None = Field(
            None,
            ge=1,
            le=54,
            description="Stones on the board; by default about a third. At least 12 on 8×8, and 20 on 9×9.",
            examples=[8],
        )
        max_winning: int = Field(3, ge=1, description="The most winning moves that a position may have.")

        @field_validator("stones")
        @classmethod
        def check_stones(cls, stones: int | None, info: ValidationInfo) -> int | None:
            size = info.data.get("size", 0)
            if stones and stones < FEWEST_STONES.get(size, 0):
                raise ValueError(
                    f"{size}×{size} needs at least {FEWEST_STONES[size]} stones to be solved quickly"
                )
            return stones

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        stones = options.stones or options.size**2 // 3 + rng.randint(0, 1)
        if not (problem := cls.scattered(rng, options.size, stones)) or either_wins_in_one(problem.position):
            return None
        winners = Search(problem.board, QUICK_BUDGET).winning_moves(problem.position, options.max_winning + 1)
        return problem if 0 < len(winners) <= options.max_winning else None

    def statement(self) -> Document:
        return [self.rules(), self.figure()]

    @part("moves", title="Winning moves")
    def ask_moves(self) -> Part[frozenset[str]]:
        cells = SetOf(self.cell_notation)

        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            return mark_set(cells, given, key, partial(refute_move, self, given, key), self.empty.bit_count())

        prompt = f"List every move with which {self.mover} wins against any defence."
        return Part(prompt, cells, lambda: self.name_set(self._solved[0]), mark)

    def solution(self) -> Document:
        winners = self._solved[0]
        wins, losses = (from_the_centre(self.board, cells) for cells in (winners, self.empty & ~winners))
        return [
            f"Winning moves: {self.listed(winners) or 'none'}. {PAIR_RULE}",
            *explain_moves(self, wins[:MOST_WINS_EXPLAINED] + losses, winners, in_groups=True),
        ]

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        return self._solved[1]

    @cached_property
    def _solved(self) -> tuple[Cells, int]:
        search = Search(self.board)
        return sum(search.winning_moves(self.position)), search.nodes
