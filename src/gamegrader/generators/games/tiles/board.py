"""The board that a question on sliding tiles starts from, and the working of its answers."""

from functools import cached_property
from itertools import accumulate, chain
from typing import Annotated

from pydantic import AfterValidator, Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.tiles.figure import Panel, TileBoards
from gamegrader.generators.games.tiles.notation import Magnitude
from gamegrader.solvers.tiles import LONGEST_SIDE, Board, Puzzle, Slides, inversions

MOST_DEAD_ENDS_LISTED = 6

Row = Annotated[tuple[StrictInt, ...], Field(min_length=1, max_length=LONGEST_SIDE)]


def _check_tiles(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    tiles = sorted(chain(*rows))
    if len(set(map(len, rows))) > 1:
        raise ValueError("every row has the same length")
    if len(tiles) < 2:
        raise ValueError("a board has a blank and at least one tile")
    if tiles != list(range(len(tiles))):
        raise ValueError(f"this board has each number from 0 (the blank) to {len(tiles) - 1} once")
    return rows


def _ascending(magnitudes: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(magnitudes)) < len(magnitudes):
        raise ValueError("a choice is given twice")
    return tuple(sorted(magnitudes))


Rows = Annotated[tuple[Row, ...], Field(min_length=1, max_length=LONGEST_SIDE), AfterValidator(_check_tiles)]
Goal = Annotated[
    Rows | None,
    Field(
        description="The rows of the goal. By default it is 1, 2, … with the blank last.",
        examples=[[[1, 2, 3], [8, 0, 4], [7, 6, 5]]],
    ),
]
Magnitudes = Annotated[
    tuple[Annotated[StrictInt, Field(ge=1, le=10**12)], ...],
    Field(min_length=2, max_length=12, description="The choices for `searched`."),
    AfterValidator(_ascending),
]
POWERS_OF_TEN = tuple(10**exponent for exponent in range(1, 7))


def puzzle_of(rows: int, cols: int, goal: Rows | None) -> Puzzle:
    if goal and (len(goal), len(goal[0])) != (rows, cols):
        raise ValueError(f"the goal is {len(goal)}×{len(goal[0])}, but the board is {rows}×{cols}")
    return Puzzle(rows, cols, bytes(chain(*goal or ())))


class TilesProblem(Problem):
    board: Rows = Field(
        description="The rows of tiles, with 0 for the blank.", examples=[[[4, 1, 3], [7, 2, 5], [8, 0, 6]]]
    )
    goal: Goal = None
    magnitudes: Magnitudes = POWERS_OF_TEN

    @field_validator("goal")
    @classmethod
    def check_goal(cls, goal: Rows | None, info: ValidationInfo) -> Rows | None:
        if board := info.data.get("board"):
            puzzle_of(len(board), len(board[0]), goal)
        return goal

    def canonical(self) -> object:
        """Other choices of magnitude do not make another puzzle."""
        is_usual = self.puzzle.goal == Puzzle(self.puzzle.rows, self.puzzle.cols).goal
        return self.model_dump(mode="json", include={"board"} if is_usual else {"board", "goal"})

    @cached_property
    def puzzle(self) -> Puzzle:
        return puzzle_of(len(self.board), len(self.board[0]), self.goal)

    @property
    def magnitude(self) -> Magnitude:
        return Magnitude(self.magnitudes)

    @property
    def start(self) -> Board:
        return bytes(chain(*self.board))

    @cached_property
    def shortest(self) -> Slides | None:
        return self.puzzle.solve(self.start)

    @property
    def depth(self) -> int | None:
        return None if self.shortest is None else len(self.shortest)

    @property
    def positions_met(self) -> tuple[int, int]:
        return self.puzzle.met(self.start, self.depth)

    def figure(self, *panels: tuple[str, Board, int]) -> TileBoards:
        drawn = (Panel(caption, tuple(board), ringed) for caption, board, ringed in panels)
        return TileBoards(cols=self.puzzle.cols, panels=tuple(drawn))

    def why_impossible(self) -> str:
        puzzle, count = self.puzzle, inversions(self.start)
        method = "Read the tiles row by row, and count the pairs that are out of order"
        parity, goals = "odd" if puzzle.parity(self.start) else "even", inversions(puzzle.goal)
        if puzzle.cols % 2:
            return (
                f"{method}: {count}. A slide takes a tile past an even number of others, so the count stays "
                f"{parity}. The goal's is {goals}, so this puzzle is impossible."
            )
        below, goals = puzzle.rows_below_blank(self.start), goals + puzzle.rows_below_blank(puzzle.goal)
        return (
            f"{method}: {count}. Add the rows below the blank: {count} + {below} = {count + below}. "
            f"A vertical slide changes each by 1, so the sum stays {parity}. The goal's is {goals}, so it is "
            "impossible."
        )

    def _why_shortest(self, length: int) -> Document:
        distances = self.puzzle.distances(self.start)
        total, tiles = sum(distances), map(str, range(1, len(distances) + 1))
        bound: Document = [
            "Count the rows and columns between each tile and its place in the goal.",
            Table(header=("Tile", *tiles, "Total"), rows=[("Distance", *map(str, distances), str(total))]),
            f"A slide changes the total by exactly 1, so a solution takes {total} slides, and two more for "
            "each slide that takes a tile away from its place.",
        ]
        if length == total:
            return [*bound, "Here every slide can bring a tile nearer, and nothing is shorter than that."]
        allowed = (length - total) // 2 - 1
        ends = list(self.puzzle.dead_ends(self.start, length - 2))
        lines = [", ".join(map(str, end)) or "the start" for end in ends[:MOST_DEAD_ENDS_LISTED]]
        if len(ends) > len(lines):
            lines[-1] = f"{len(ends) - len(lines) + 1:,} other lines"
        return [
            *bound,
            f"With {f'at most {allowed}' if allowed else 'none'} of those, and never undoing the last slide, "
            "every try is stuck short of the goal, after:",
            "\n".join(f"- {line}" for line in lines),
            f"So nothing is shorter than {length} slides.",
        ]

    def moves_working(self) -> Document:
        if not self.shortest:
            return [self.why_impossible() if self.shortest is None else "The puzzle is already solved."]
        answer = f"One shortest solution is {', '.join(map(str, self.shortest))}. Each tile slid is ringed."
        steps = zip(self.puzzle.follow(self.start, self.shortest)[1:], self.shortest, strict=True)
        panels = ((f"Slide {number}", *step) for number, step in enumerate(steps, 1))
        return [
            *self._why_shortest(len(self.shortest)),
            answer,
            self.figure(("Start", self.start, 0), *panels),
        ]

    def search_working(self) -> Document:
        fewest, most = self.positions_met
        nearest = " or ".join(f"{choice:,}" for choice in self.magnitude.nearest(fewest, most))
        if not self.depth:
            reason = "stops at the start" if self.depth == 0 else f"meets all {most:,} positions within reach"
            return [f"Breadth-first search {reason}, so the nearest choice is {nearest}."]
        sizes = self.puzzle.layer_sizes(self.start, self.depth)
        rows = [
            (str(depth), f"{sizes[depth]:,}", f"{total:,}") for depth, total in enumerate(accumulate(sizes))
        ]
        return [
            "Breadth-first search meets every position that is nearer than the goal, and some as far. "
            "To estimate that, count the first few depths and carry their growth on. Some true counts:",
            Table(
                header=("Depth", "New positions", "So far"),
                rows=[*rows[:-2][:4], *rows[:-2][4::3], *rows[-2:]],
            ),
            f"So it meets from {fewest:,} to {most:,} positions, and the nearest choice is {nearest}.",
        ]
