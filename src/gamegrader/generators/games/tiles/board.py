"""The board that a question on sliding tiles starts from, and the working of its answers."""

from functools import cached_property
from itertools import accumulate, chain
from typing import Annotated

from pydantic import Field, StrictInt, field_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.tiles.figure import Panel, TileBoards
from gamegrader.generators.games.tiles.notation import Magnitude
from gamegrader.solvers.tiles import LONGEST_SIDE, Board, Puzzle, Slides, inversions

MAGNITUDE = Magnitude(6)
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
        nearest = " or ".join(dict.fromkeys(f"{MAGNITUDE.nearest(count):,}" for count in self.positions_met))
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
