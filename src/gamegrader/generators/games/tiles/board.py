"""The board that a question on sliding tiles starts from."""

from functools import cached_property
from itertools import chain
from typing import Annotated

from pydantic import Field, StrictInt, field_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.tiles.figure import Panel, TileBoards
from gamegrader.solvers.tiles import LONGEST_SIDE, Board, Puzzle, Slides, inversions

MOST_DEAD_ENDS_LISTED = 6

Row = Annotated[tuple[StrictInt, ...], Field(min_length=1, max_length=LONGEST_SIDE)]


class TilesProblem(Problem):
    board: tuple[Row, ...] = Field(
        min_length=1,
        max_length=LONGEST_SIDE,
        description="The rows of tiles, with 0 for the blank. The goal is 1, 2, … with the blank last.",
        examples=[[[4, 1, 3], [7, 2, 5], [8, 0, 6]]],
    )

    @field_validator("board")
    @classmethod
    def check_board(cls, board: tuple[Row, ...]) -> tuple[Row, ...]:
        tiles = sorted(chain(*board))
        if len(set(map(len, board))) > 1:
            raise ValueError("every row has the same length")
        if len(tiles) < 2:
            raise ValueError("a board has a blank and at least one tile")
        if tiles != list(range(len(tiles))):
            raise ValueError(f"this board has each number from 0 (the blank) to {len(tiles) - 1} once")
        return board

    @cached_property
    def puzzle(self) -> Puzzle:
        return Puzzle(len(self.board), len(self.board[0]))

    @property
    def start(self) -> Board:
        return bytes(chain(*self.board))

    @cached_property
    def shortest(self) -> Slides | None:
        return self.puzzle.solve(self.start)

    def figure(self, *panels: tuple[str, Board, int]) -> TileBoards:
        drawn = (Panel(caption, tuple(board), ringed) for caption, board, ringed in panels)
        return TileBoards(cols=self.puzzle.cols, panels=tuple(drawn))

    def along(self, slides: Slides) -> TileBoards:
        steps = enumerate(zip(self.puzzle.follow(self.start, slides)[1:], slides, strict=True), 1)
        return self.figure(("Start", self.start, 0), *((f"Slide {n}", *step) for n, step in steps))

    def why_impossible(self) -> str:
        count, below = inversions(self.start), self.puzzle.rows_below_blank(self.start)
        method = "Read the tiles row by row, and count the pairs that are out of order"
        if self.puzzle.cols % 2:
            return (
                f"{method}: {count}. A slide takes a tile past an even number of others, so the count stays "
                "odd. The goal's is 0, so this puzzle is impossible."
            )
        return (
            f"{method}: {count}. Add the rows below the blank: {count} + {below} = {count + below}. "
            "A vertical slide changes each by 1, so the sum stays odd. The goal's is 0, so it is impossible."
        )

    def why_shortest(self, length: int) -> Document:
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
