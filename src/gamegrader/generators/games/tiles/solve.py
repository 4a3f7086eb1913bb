from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import ClassVar, Self

from pydantic import Field, StrictInt, model_validator

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.tiles.board import TilesProblem
from gamegrader.generators.games.tiles.magnitudes import Magnitude
from gamegrader.generators.notation.sequences import TilesSlid
from gamegrader.solvers.tiles import BLANK, LONGEST_SIDE, Board, Puzzle, Slides, scrambles

MAGNITUDE = Magnitude(6)
FARTHEST = {4: 6, 6: 21, 9: 31}
"""The longest shortest solution, by the number of cells."""
LONGER_SHARE = Fraction(3, 4)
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
    mistakes: ClassVar = {
        "reversed": "The slides lead from the goal to the start.",
        "diagonal-slide": "A tile is slid diagonally.",
        "wrapped-slide": "A tile is slid from the end of one row to the start of the next, or back.",
        "illegal-slide": "A tile that is not beside the blank is slid.",
        "blank-misplaced": "The tiles end in order, but the blank is not last.",
        "stopped-short": "The last slide is left out.",
        "not-solved": "The slides are legal, but do not end at the goal.",
        "repeated-position": "The slides solve it, but pass through one position twice.",
        "not-shortest": "The slides solve it, but fewer would.",
        "gave-up": "A puzzle that can be solved is called impossible.",
        "counted-path": "The estimate is the length of the solution, not the positions searched.",
        "counted-all": "The estimate is the number of all positions, as if the search never stopped.",
        "counted-repeats": "The estimate is that of a search that does not skip positions already met.",
        "too-few": "The estimate is too small.",
        "too-many": "The estimate is too large.",
    }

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
        clear = (one for one in drawn if len(set(map(MAGNITUDE.nearest, puzzle.met(*one)))) == 1)
        board, _ = next(clear, drawn[0])
        return cls(board=tuple(tuple(board[at : at + cols]) for at in range(0, len(board), cols)))

    def statement(self) -> Document:
        return [
            "In this puzzle, a slide moves one tile into the blank from directly above, below or beside it.",
            self.figure(("Start", self.start, 0), ("Goal", self.puzzle.goal, 0)),
        ]

    @part("moves", weight=4)
    def ask_moves(self) -> Part[Slides | None]:
        prompt = (
            "Reach the goal in as few slides as you can. List the number on each tile that you slide, "
            "in order. A longer solution earns part of the marks. If there is none, answer “impossible”."
        )
        slides = TilesSlid(len(self.start) - 1, is_solved=self.start == self.puzzle.goal)
        return Part(prompt, slides, lambda: self.shortest, self._mark_moves)

    @part("searched")
    def ask_searched(self) -> Part[int]:
        def mark(given: int, _: int) -> Verdict:
            fewest, most = self._met
            if MAGNITUDE.nearest(fewest) <= given <= MAGNITUDE.nearest(most):
                return RIGHT
            code, hint = self._misestimate(given), f"{given:,} is not the nearest."
            return wrong(code, hint, feedback=[self.mistakes[code], *self._search_cost()])

        prompt = (
            "Breadth-first search runs from the start, trying slides in any order and skipping positions "
            "met before. It stops as soon as it generates the goal, or has nothing left to try. Which "
            "power of ten is nearest to the number of different positions that it meets, start included? "
            "Go by ratio: 31 is nearest to 10, and 32 to 100."
        )
        return Part(prompt, MAGNITUDE, lambda: MAGNITUDE.nearest(self._met[1]), mark)

    def solution(self) -> Document:
        return [*self._worked_moves(), *self._search_cost()]

    def difficulty(self) -> int:
        """The slides to find. One that takes a tile away from home is harder to see."""
        return self._depth + 2 * _detours(self.puzzle, self.start, self._depth) if self._depth else 0

    @property
    def _depth(self) -> int | None:
        return None if self.shortest is None else len(self.shortest)

    @property
    def _met(self) -> tuple[int, int]:
        return self.puzzle.met(self.start, self._depth)

    def _worked_moves(self) -> Document:
        if not self.shortest:
            return [self.why_impossible() if self.shortest is None else "The puzzle is already solved."]
        found = f"One shortest solution is {', '.join(map(str, self.shortest))}. Each tile slid is ringed."
        return [*self.why_shortest(len(self.shortest)), found, self.along(self.shortest)]

    def _search_cost(self) -> Document:
        fewest, most = self._met
        nearest = " or ".join(dict.fromkeys(f"{MAGNITUDE.nearest(count):,}" for count in self._met))
        if not self._depth:
            reason = (
                "stops at the start" if self._depth == 0 else f"meets all {most:,} positions within reach"
            )
            return [f"Breadth-first search {reason}, so the nearest choice is {nearest}."]
        sizes = self.puzzle.layer_sizes(self.start, self._depth)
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

    def _misestimate(self, given: int) -> str:
        if given < MAGNITUDE.nearest(self._met[0]):
            return "counted-path" if self._depth and given == MAGNITUDE.nearest(self._depth) else "too-few"
        if given == MAGNITUDE.nearest(self.puzzle.reachable):
            return "counted-all"
        is_tree = self._depth and given == MAGNITUDE.nearest(self.puzzle.walks(self.start, self._depth))
        return "counted-repeats" if is_tree else "too-many"

    def _mark_moves(self, given: Slides | None, key: Slides | None) -> Verdict:
        answer = [self.why_impossible()] if key is None else [f"One shortest solution: {self._written(key)}."]
        if given is None:
            hint = "This puzzle can be solved."
            return RIGHT if key is None else wrong("gave-up", hint, feedback=[hint, *answer])
        boards = self.puzzle.follow(self.start, given)
        if key is None or not self._solves(given):
            code, shown = self._refute(given, boards)
            if self._solves(given[::-1]):
                return wrong("reversed", *shown, feedback=[*shown, self.mistakes["reversed"], *answer])
            return wrong(code, *shown, feedback=[*shown, *answer])
        if len(given) == len(key):
            return RIGHT
        code = "repeated-position" if len(set(boards)) < len(boards) else "not-shortest"
        hint = f"That solves it in {len(given)} slides, but there is a shorter way."
        return Verdict(LONGER_SHARE * Fraction(len(key), len(given)), code, [hint], [hint, *answer])

    def _written(self, slides: Slides) -> str:
        return f"{', '.join(map(str, slides))} ({len(slides)} slides)" if slides else "slide nothing"

    def _solves(self, slides: Slides) -> bool:
        boards = self.puzzle.follow(self.start, slides)
        return len(boards) > len(slides) and boards[-1] == self.puzzle.goal

    def _refute(self, given: Slides, boards: list[Board]) -> tuple[str, Document]:
        last, goal, done = boards[-1], self.puzzle.goal, len(boards) - 1
        if done < len(given):
            cell, blank = last.index(given[done]), last.index(BLANK)
            is_diagonal = self.puzzle.offset(cell, blank) == (1, 1)
            code = (
                "diagonal-slide"
                if is_diagonal
                else "wrapped-slide"
                if abs(cell - blank) == 1
                else "illegal-slide"
            )
            shown: Document = [
                f"Slide {done + 1} cannot be made: tile {given[done]} shares no side with the blank.",
                self.figure((f"Before slide {done + 1}", last, given[done])),
            ]
        else:
            is_in_order = last.replace(bytes([BLANK]), b"") == goal[:-1]
            is_one_short = len(given) + 1 == self._depth and sum(self.puzzle.distances(last)) == 1
            code = "stopped-short" if is_one_short else "blank-misplaced" if is_in_order else "not-solved"
            shown = [
                "Those slides do not end at the goal.",
                self.figure(("Yours", last, 0), ("Goal", goal, 0)),
            ]
        return code, shown


def _detours(puzzle: Puzzle, board: Board, length: int) -> int:
    return (length - sum(puzzle.distances(board))) // 2
