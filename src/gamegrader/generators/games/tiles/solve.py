"""The problem type `tiles.solve`."""

from functools import partial
from math import isqrt
from random import Random
from typing import Self

from pydantic import Field, StrictInt, model_validator

from gamegrader.generators import Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.tiles.board import POWERS_OF_TEN, Goal, Magnitudes, TilesProblem, puzzle_of
from gamegrader.generators.games.tiles.mistakes import Mistake, estimate_mistake, mark_slides
from gamegrader.generators.games.tiles.notation import Magnitude, TilesSlid
from gamegrader.solvers.tiles import LONGEST_SIDE, Board, Puzzle, Slides, scrambles

CANDIDATES = 40


class SolveTiles(TilesProblem):
    """Solve a sliding-tile puzzle in the fewest slides, and estimate the cost of breadth-first search.

    Any shortest solution is right, typed as the tiles slid: `2, 8, 3`, `283` or `2->8->3`. Directions are
    unreadable, since they could be the tile's or the blank's. A longer solution, of up to 500 slides, earns
    3/4 × shortest / its length. `searched` has one attempt, and asks which of the `magnitudes` is nearest by
    ratio. Where two are equally near, or the order of moves could tip the count either way, each is right,
    and generation avoids such boards if the options let it. An instructor's board has up to three rows and
    three columns, and may be `impossible` or `already solved`.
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
        goal: Goal = None
        magnitudes: Magnitudes = POWERS_OF_TEN

        @property
        def puzzle(self) -> Puzzle:
            return puzzle_of(self.rows, self.cols, self.goal)

        @model_validator(mode="after")
        def check_range(self) -> Self:
            if self.fewest > self.most:
                raise ValueError(f"“fewest” is {self.fewest}, which is more than “most”, {self.most}")
            if self.fewest > (farthest := self.puzzle.farthest):
                raise ValueError(
                    f"no {self.rows}×{self.cols} board needs over {farthest} slides: lower “fewest”"
                )
            return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self:
        puzzle, cols, magnitude = options.puzzle, options.cols, Magnitude(options.magnitudes)
        drawn = rng.choices(scrambles(puzzle, options.fewest, options.most), k=CANDIDATES)
        drawn.sort(key=lambda scramble: max(_detours(puzzle, *scramble), options.detours))
        clear = (pair for pair in drawn if len(magnitude.nearest(*puzzle.met(*pair))) == 1)
        board, _ = next(clear, drawn[0])
        rows = tuple(tuple(board[at : at + cols]) for at in range(0, len(board), cols))
        return cls(board=rows, goal=options.goal, magnitudes=options.magnitudes)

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
        def nearest() -> tuple[int, ...]:
            return self.magnitude.nearest(*self.positions_met)

        def refute(given: int, _: int) -> Verdict:
            mistake = estimate_mistake(self, given)
            return mistake(
                f"{given:,} is not the nearest.", feedback=[mistake.meaning, *self.search_working()]
            )

        lower, higher = self.magnitudes[:2]
        prompt = (
            "Breadth-first search runs from the start, trying slides in any order and skipping positions "
            "met before. It stops as soon as it generates the goal, or has nothing left to try. Which "
            "choice is nearest to the number of different positions that it meets, start included? "
            f"Go by ratio: {isqrt(lower * higher - 1):,} is nearest to {lower:,}, and "
            f"{isqrt(lower * higher) + 1:,} to {higher:,}."
        )
        mark = by_key(refute, is_right=lambda given, _: given in nearest())
        return Part(prompt, self.magnitude, lambda: nearest()[-1], mark)

    def solution(self) -> Document:
        return [*self.moves_working(), *self.search_working()]

    def difficulty(self) -> int:
        """The slides to find. One that takes a tile away from home is harder to see."""
        return self.depth + 2 * _detours(self.puzzle, self.start, self.depth) if self.depth else 0


def _detours(puzzle: Puzzle, board: Board, length: int) -> int:
    return (length - sum(puzzle.distances(board))) // 2
