"""What the Go types that need a position's exact value have in common."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StrictInt, ValidationInfo, model_validator
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers.base import COLS, ROWS, GoGame, GoProblem
from gamegrader.generators.games.go.notation import Score
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import Board, Move, Position, board_of
from gamegrader.solvers.go.search import MOST_POINTS, Search

# Naming or showing a mistake is not worth a longer wait.
QUICK_BUDGET = 2_000_000

VALUE = (
    "The value of a position is the final score when Black plays to make it as high as possible and White "
    "as low as possible."
)
VALUE_MISTAKES = {
    "sign-swapped": "The value has the wrong sign: it is White's, not Black's.",
    "scored-too-soon": "The score of the board as it stands.",
    "ignored-history": "The value that the board would have if no earlier board were banned.",
    "wrong-value": "Any other value.",
}


def _check_area(cols: int, info: ValidationInfo) -> int:
    if (rows := info.data.get("rows") or 1) * cols > MOST_POINTS:
        raise ValueError(f"a {rows}×{cols} board is too large to solve: the most is {MOST_POINTS} points")
    return cols


Rows = Annotated[StrictInt, Field(ge=1, le=MOST_POINTS, description=ROWS)]
Cols = Annotated[
    StrictInt,
    Field(ge=1, le=MOST_POINTS, description=f"{COLS} There may be {MOST_POINTS} points in all."),
    AfterValidator(_check_area),
]


class BoardOptions(Problem.Options):
    """One small board has too few good questions for a class, so by default there are several."""

    rows: Rows | None = Field(
        None, description="The rows of the board; by default, boards vary.", examples=[3]
    )
    cols: Cols | None = Field(
        None, description=f"Its columns. There may be {MOST_POINTS} points in all.", examples=[3]
    )

    @model_validator(mode="after")
    def check_board(self) -> Self:
        if (self.rows is None) != (self.cols is None):
            raise ValueError("give both “rows” and “cols”, or neither")
        return self

    def board(self, rng: Random, usual: Sequence[tuple[int, int]]) -> Board:
        return board_of(*((self.rows, self.cols) if self.rows else rng.choice(usual)))


def played_out(problem: GoProblem, position: Position, line: Sequence[Move]) -> Document:
    """A line that ends the game, with numbered stones, and its count."""
    end = position
    for move in line:
        end = end.play(move)
    territory = problem.board.territory(end.stones)
    black, white = ((stones | own).bit_count() for stones, own in zip(end.stones, territory, strict=True))
    moves = ", ".join(map(problem.name_of, line))
    count = f"Black's area is {black} and White's {white}, so the score is {end.score}."
    return [f"{position.to_move.name.title()} first: {moves}. {count}", problem.picture(position, line)]


class ValuedGame(GoGame):
    rows: Rows
    cols: Cols

    @part("value")
    def ask_value(self) -> Part[Rational]:
        prompt = "What is the value of the position, as Black's area minus White's?"
        return Part(prompt, Score(area=self.board.area), lambda: Rational(self.value), self._mark_value)

    @cached_property
    def value(self) -> int:
        return Search(self.board).value(self.position)

    def _mark_value(self, given: Rational, key: Rational) -> Verdict:
        if given == key:
            return RIGHT
        hint, search = "That is not the score that best play leads to.", Search(self.board, QUICK_BUDGET)
        code = "sign-swapped" if given == -key else "wrong-value"
        feedback: Document = [f"The value is {key}."]
        with suppress(OverBudget):
            line = search.best_line(self.position, int(key))
            lead = f"The value is {key}. Here is one line of best play."
            feedback = [lead, *played_out(self, self.position, line)]
            if given == search.value(self.position._replace(history=(self.position.stones,))):
                code = "ignored-history"
        return wrong("scored-too-soon" if given == self.position.score else code, hint, feedback=feedback)
