from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Literal, Self

from pydantic import Field, StrictInt, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Verdict, part, wrong
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.go.notation import ExtraStone
from gamegrader.generators.games.go.position import (
    PLAYING,
    SCORING,
    GoProblem,
    PointName,
    move_named,
    name_of,
)
from gamegrader.generators.games.go.valued import QUICK_BUDGET, VALUE, BoardOptions, Cols, Rows, played_out
from gamegrader.generators.notation import Count, OrNone
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import Board, Move, Player, Position, Stones, board_of, each
from gamegrader.solvers.go.search import Search

_USUAL_BOARDS = ((2, 4), (4, 2), (3, 3), (3, 3))
_FEWEST_CHOICES = 3
_MOST_EMPTY = 6


def _breathless(board: Board, stones: Stones) -> int:
    black, white = stones
    return board.without_liberties(black, white) | board.without_liberties(white, black)


def _corners(board: Board) -> int:
    return sum({board.point(row, col) for row in (0, board.rows - 1) for col in (0, board.cols - 1)})


class GoExtraStone(GoProblem):
    """Find a point where an extra Black stone makes a Go position worse for Black.

    The board has up to nine points. The extra stone is not a move: it captures nothing, the turn does not
    change, and it may not leave any block without a liberty. Each position starts a game of its own, so only
    its own board is banned by superko. Any point that lowers the value is right, or `none` if there is no
    such point. `point` has one attempt, and is usually a corner, so `loss` also asks for the most that a
    stone can cost; its sign is ignored. A generated position has four to six empty points, of which one
    lowers the value. Its board is 2×4, 4×2 or 3×3 by default, which gives about a thousand positions.
    """

    name = "go.extra-stone"
    has_few_instances = True
    mistakes = {
        "occupied-point": "The point already has a stone.",
        "no-liberty": "The stone would leave a block with no liberty.",
        "harmless-stone": "The stone leaves the value as it was.",
        "helpful-stone": "The stone raises the value.",
        "never-hurts": "The answer is that there is no such point, as there would be none in Hex.",
        "value-for-loss": "Gave the value with the stone, not how far it falls.",
        "wrong-loss": "Any other loss.",
    }

    rows: Rows
    cols: Cols
    black: tuple[PointName, ...] = Field((), max_length=9, description="The points of Black's stones.")
    white: tuple[PointName, ...] = Field((), max_length=9, description="The points of White's stones.")
    to_move: Literal["black", "white"] = Field("black", description="Whose turn it is.")

    class Options(BoardOptions):
        max_search: StrictInt = Field(
            50_000,
            ge=1_000,
            le=5_000_000,
            description="The most positions that our search may need to try every point.",
        )

    @field_validator("black", "white")
    @classmethod
    def check_stones(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if "rows" in info.data and "cols" in info.data:
            board, earlier = board_of(info.data["rows"], info.data["cols"]), info.data.get("black", ())
            points = {name: move_named(board, name) for name in (*earlier, *names)}
            stones = sum(points[name] for name in earlier), sum({points[name] for name in names})
            if twice := [name for name in names if (*earlier, *names).count(name) > 1]:
                raise ValueError(f"{twice[0]} has two stones")
            if stuck := [name for name, point in points.items() if point & _breathless(board, stones)]:
                raise ValueError(f"the block at {stuck[0]} has no liberty")
        return names

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = options.board(rng, _USUAL_BOARDS)
        # Every board is as likely as any other, so that the few with hardly a stone do not keep coming up.
        colours = {point: rng.choice(("black", "white", None)) for point in each(board.points)}
        black, white = (sum(p for p in colours if colours[p] == colour) for colour in ("black", "white"))
        empty = board.empty((black, white)).bit_count()
        if not _FEWEST_CHOICES < empty <= _MOST_EMPTY or _breathless(board, (black, white)):
            return None
        problem = cls(
            rows=board.rows,
            cols=board.cols,
            black=tuple(name_of(board, point) for point in each(black)),
            white=tuple(name_of(board, point) for point in each(white)),
            to_move=rng.choice(("black", "white")),
        )
        if len(problem._choices) >= _FEWEST_CHOICES:
            with suppress(OverBudget):
                harmful = problem._harmful(Search(board, options.max_search))
                # The stone is nearly always in a corner, so knowing that must not be enough.
                corners = _corners(board) & sum(problem._choices)
                if 2 * (corners & sum(harmful)).bit_count() > corners.bit_count():
                    return None
                # Every board has a corner called a1.
                if board.point(0, 0) in harmful and rng.random() < 1 / 2:
                    return None
                return problem if 0 < 3 * len(harmful) < empty else None
        return None

    def statement(self) -> Document:
        return [
            f"This is Go on a {self.rows}×{self.cols} board. {PLAYING} {SCORING} {VALUE}",
            f"A game starts from this board, with no earlier boards, and **{self.to_move.title()}** to move.",
            self.picture(self._with(0)),
            "Suppose that the game starts with one extra Black stone instead. That stone is not a move: "
            f"{self.to_move.title()} still plays first, nothing is captured, and the board without it does "
            "not count as an earlier board. It may go on any empty point that leaves every block a liberty.",
        ]

    @part("point")
    def ask_point(self) -> Part[str | None]:
        def solve() -> str | None:
            search = Search(self.board)
            return next((self.name_of(point) for point in self._harmful(search)), None)

        prompt = "Give a point where the extra stone makes the value lower than it is without it."
        cell = ExtraStone(self.rows, self.cols, empty=tuple(self.names(self._with(0).empty)))
        return Part(prompt, OrNone(cell), solve, self._mark, one_attempt=True)

    @part("loss")
    def ask_loss(self) -> Part[Rational]:
        def solve() -> Rational:
            search = Search(self.board)
            values = [search.value(self._with(point)) for point in self._harmful(search)]
            return Rational(self._value - min(values, default=self._value))

        def mark(given: Rational, key: Rational) -> Verdict:
            if abs(given) == key:
                return RIGHT
            code = "value-for-loss" if key and given == self._value - key else "wrong-loss"
            feedback = [f"The value is {self._value}, and an extra stone lowers it by {key} at most."]
            return wrong(code, "That is not the most that a stone can cost.", feedback=feedback)

        prompt = "By how many points, at most, can one extra stone lower the value? Answer 0 if none does."
        return Part(prompt, Count(), solve, mark)

    def solution(self) -> Document:
        search, start = Search(self.board), self._with(0)
        values = {point: search.value(self._with(point)) for point in self._choices}
        lines = {point: search.best_line(self._with(point), value) for point, value in values.items()}
        rows = [
            (self.name_of(point), " ".join(map(self.name_of, lines[point])), str(value))
            for point, value in values.items()
        ]
        steps: list[Block] = [
            f"Without an extra stone the value is {self._value}. Here is one line of best play.",
            *played_out(self, start, search.best_line(start, self._value)),
        ]
        if rows:
            steps += [
                "A stone can hurt by filling one of Black's own liberties or eyes. Try each point in turn.",
                Table(header=("Extra stone", f"Best play, {self.to_move.title()} first", "Value"), rows=rows),
            ]
        if not (harmful := [point for point, value in values.items() if value < self._value]):
            return [*steps, "No point lowers the value, so the answer is **none**, and the loss **0**."]
        loss = self._value - min(values.values())
        lead = f"The value falls with **{' or '.join(map(self.name_of, harmful))}**, by **{loss}** at most."
        shown = played_out(self, self._with(harmful[0]), lines[harmful[0]])
        return [*steps, f"{lead} Here the extra stone is at {self.name_of(harmful[0])}.", *shown]

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        search = Search(self.board)
        self._harmful(search)
        return search.nodes

    def _with(self, extra: Move) -> Position:
        black, white = self._stones
        return Position(self.board, ((black | extra, white),), Player[self.to_move.upper()])

    @cached_property
    def _stones(self) -> Stones:
        return self.points(self.black), self.points(self.white)

    @cached_property
    def _choices(self) -> list[Move]:
        empty = each(self._with(0).empty)
        return [point for point in empty if not _breathless(self.board, self._with(point).stones)]

    @cached_property
    def _value(self) -> int:
        return Search(self.board).value(self._with(0))

    def _harmful(self, search: Search) -> list[Move]:
        value = search.value(self._with(0))
        return [
            point for point in self._choices if not search.secures(self._with(point), Player.BLACK, value)
        ]

    def _mark(self, given: str | None, key: str | None) -> Verdict:
        if given == key:
            return RIGHT
        answer = "No point lowers the value." if key is None else f"A stone at {key} lowers the value."
        if given is None:
            return wrong("never-hurts", "In Go, a stone can do its owner harm.", feedback=[answer])
        point = self.move_named(given)
        if not point & self._with(0).empty:
            return wrong("occupied-point", f"{given} already has a stone.")
        if point not in self._choices:
            return wrong("no-liberty", f"A stone at {given} would leave a block with no liberty.")
        after = self._with(point)
        if not Search(self.board).secures(after, Player.BLACK, self._value):
            return RIGHT
        hint, search = f"Black does no worse with a stone at {given}.", Search(self.board, QUICK_BUDGET)
        with suppress(OverBudget):
            value = search.value(after)
            lead = f"The value is {self._value} without a stone at {given}, and {value} with one."
            feedback = [lead, *played_out(self, after, search.best_line(after, value)), answer]
            return wrong(
                "harmless-stone" if value == self._value else "helpful-stone", hint, feedback=feedback
            )
        return wrong("harmless-stone", hint, feedback=[hint, answer])
