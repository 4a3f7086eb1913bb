"""The problem type `tiles.solve`."""

from functools import partial
from random import Random
from typing import Self

from pydantic import Field, StrictInt, model_validator

from gamegrader.generators import Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.tiles.board import MAGNITUDE, TilesProblem
from gamegrader.generators.games.tiles.mistakes import Mistake, estimate_mistake, mark_slides
from gamegrader.generators.games.tiles.notation import TilesSlid
from gamegrader.solvers.tiles import LONGEST_SIDE, Board, Puzzle, Slides, scrambles

FARTHEST = {4: 6, 6: 21, 9: 31}
"""The longest shortest solution, by the number of cells."""
CANDIDATES = 40


class SolveTiles(TilesProblem):
    """Solve a sliding-tile puzzle in the fewest slides, and estimate the cost of breadth-first search.

    Any shortest solution is right, typed as the tiles slid: `2, 8, 3`, `283` or `2->8->3`. Directions are
    unreadable, since they could be the tile's or the blank's. A longer solution, of up to 500 slides, earns
    3/4 × shortest / its length. `searched` has one attempt; where the order of moves could tip the count
    either way, both magnitudes are right, and generation avoids such boards if the options let it. An
    instructor's board has up to three rows and three columns, and may be `impossible` or `already solved`.
    """

    name = "tiles.solve"
    title = "Sliding-tile puzzle"
    mistakes = Mistake.meanings()

    class Options(Problem.Options):
        rows: StrictInt = Field(3, ge=2, le=LONGEST_SIDE, description="The rows of the board.")
        cols: StrictInt = Field(3, ge=2, le=LONGEST_SIDE, description="The columns of the board.")
        fewest: StrictInt = Field(
            10, ge=2, le=31, description="The shortest solution has at least so many slides."
        )
        most: StrictInt = Field(
            16, ge=2, le=31, description="The shortest solution has at most so many slides."
        )
        detours: StrictInt = Field(
            1,
            ge=0,
            le=15,
            description="Prefer boards on which at most so many slides take a tile away from home.",
        )

        @model_validator(mode="after")
        def check_range(self) -> Self:
            if self.fewest > self.most:
                raise ValueError(f"“fewest” is {self.fewest}, which is more than “most”, {self.most}")
            if self.fewest > (farthest := FARTHEST[self.rows * self.cols]):
                raise ValueError(
                    f"no {self.rows}×{self.cols} board needs over {farthest} slides: lower “fewest”"
                )
            return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self:
        puzzle, cols = Puzzle(options.rows, options.cols), options.cols
        drawn = rng.choices(scrambles(puzzle, options.fewest, options.most), k=CANDIDATES)
        drawn.sort(key=lambda scramble: max(_detours(puzzle, *scramble), options.detours))
        clear = (pair for pair in drawn if len(set(map(MAGNITUDE.nearest, puzzle.met(*pair)))) == 1)
        board, _ = next(clear, drawn[0])
        return cls(board=tuple(tuple(board[at : at + cols]) for at in range(0, len(board), cols)))

    def statement(self) -> Document:
        return [
            "In this puzzle, a slide moves one tile into the blank from directly above, below or beside it.",
            self.figure(("Start", self.start, 0), ("Goal", self.puzzle.goal, 0)),
        ]

    @part("moves", weight=4, title="Slides")
    def ask_moves(self) -> Part[Slides | None]:
        prompt = (
            "Reach the goal in as few slides as you can. List the number on each tile that you slide, "
            "in order. A longer solution earns part of the marks. If there is none, answer “impossible”."
        )
        slides = TilesSlid(len(self.start) - 1, is_solved=self.start == self.puzzle.goal)
        return Part(prompt, slides, lambda: self.shortest, partial(mark_slides, self))

    @part("searched", title="Positions searched")
    def ask_searched(self) -> Part[int]:
        def is_nearest(given: int, _: int) -> bool:
            fewest, most = self.positions_met
            return MAGNITUDE.nearest(fewest) <= given <= MAGNITUDE.nearest(most)

        def refute(given: int, _: int) -> Verdict:
            mistake = estimate_mistake(self, given)
            return mistake(
                f"{given:,} is not the nearest.", feedback=[mistake.meaning, *self.search_working()]
            )

        prompt = (
            "Breadth-first search runs from the start, trying slides in any order and skipping positions "
            "met before. It stops as soon as it generates the goal, or has nothing left to try. Which "
            "power of ten is nearest to the number of different positions that it meets, start included? "
            "Go by ratio: 31 is nearest to 10, and 32 to 100."
        )
        mark = by_key(refute, is_right=is_nearest)
        return Part(prompt, MAGNITUDE, lambda: MAGNITUDE.nearest(self.positions_met[1]), mark)

    def solution(self) -> Document:
        return [*self.moves_working(), *self.search_working()]

    def difficulty(self) -> int:
        """The slides to find. One that takes a tile away from home is harder to see."""
        return self.depth + 2 * _detours(self.puzzle, self.start, self.depth) if self.depth else 0


def _detours(puzzle: Puzzle, board: Board, length: int) -> int:
    return (length - sum(puzzle.distances(board))) // 2
