"""Shared by the Go types that need an exact value: a small board, best play, and a `value` part."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, reduce
from random import Random
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StrictInt, ValidationInfo, model_validator
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, diagnose, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers.base import COLS, ROWS, ScoredGoGame
from gamegrader.generators.games.go.helpers.moves import name_of, picture
from gamegrader.generators.games.go.helpers.scoring import Komi, as_value, komi_slips, result, score_meaning
from gamegrader.generators.games.go.notation import score_notation, written
from gamegrader.generators.notation import Rounded
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import Board, Move, Player, Position, Value, board_of
from gamegrader.solvers.go.search import MOST_POINTS, Search

# Naming or showing a mistake is not worth a longer wait.
FEEDBACK_BUDGET = 2_000_000

VALUE = (
    "The value of a position is the final score when Black plays to make it as high as possible and White "
    "as low as possible."
)


class ValueMistake(NamedMistake):
    SIGN_SWAPPED = "The value has the wrong sign: it is White's, not Black's."
    SCORED_TOO_SOON = "The score of the board as it stands."
    IGNORED_HISTORY = "The value that the board would have if no earlier board were banned."
    WRONG_VALUE = "Any other value."


def _check_area(cols: int, info: ValidationInfo) -> int:
    if (rows := info.data.get("rows") or 1) * cols > MOST_POINTS:
        raise ValueError(f"a {rows}×{cols} board is too large to solve: the most is {MOST_POINTS} points")
    return cols


_SMALL_COLS = f"{COLS} There may be {MOST_POINTS} points in all."
Rows = Annotated[StrictInt, Field(ge=1, le=MOST_POINTS, description=ROWS)]
Cols = Annotated[StrictInt, Field(ge=1, le=MOST_POINTS, description=_SMALL_COLS), AfterValidator(_check_area)]


class BoardOptions(Problem.Options):
    """The board to draw on. By default it varies, as one small board has too few questions for a class."""

    rows: Rows | None = Field(None, description=f"{ROWS} By default the board varies.", examples=[3])
    cols: Cols | None = Field(None, description=_SMALL_COLS, examples=[3])
    komi: Komi = 0

    @model_validator(mode="after")
    def check_board(self) -> Self:
        if (self.rows is None) != (self.cols is None):
            raise ValueError("give both “rows” and “cols”, or neither")
        return self

    def board(self, rng: Random, usual: Sequence[tuple[int, int]]) -> Board:
        return board_of(*((self.rows, self.cols) if self.rows else rng.choice(usual)))


def is_whole_board(position: Position, value: Value) -> bool:
    return value in map(position.best_score, Player)


def show_line(position: Position, line: Sequence[Move]) -> Document:
    """A line of play that ends the game: its moves, its final count, and a figure with numbered stones."""
    board, end = position.board, reduce(Position.play, line, position)
    black, white = board.areas(end.stones)
    moves = ", ".join(name_of(board, move) for move in line)
    count = f"Black's area is {black} and White's {white}, so the score is {written(end.score)}."
    if end.komi:
        count = f"{count[:-1]} with the komi of {written(end.komi)}: {result(end.score)}."
    return [f"{position.to_move.name.title()} first: {moves}. {count}", picture(position, line)]


class SolvedGoGame(ScoredGoGame):
    """A game on a board small enough to solve, whose first part asks for its value."""

    rows: Rows
    cols: Cols

    @part("value")
    def ask_value(self) -> Part[Any]:
        prompt = f"What is the value of the position, as {score_meaning(self.position.komi)}?"
        notation = score_notation(self.board.area, self.position.komi)
        return Part(prompt, notation, lambda: Rational(self.value), by_key(self._refute))

    @cached_property
    def value(self) -> Value:
        return Search(self.board).value(self.position)

    def best_play(self) -> Document:
        return show_line(self.position, Search(self.board).best_line(self.position, self.value))

    def _refute(self, given: Rational | Rounded, key: Rational) -> Verdict:
        position, search = self.position, Search(self.board, FEEDBACK_BUDGET)
        mistake = ValueMistake.SIGN_SWAPPED if given == -key else ValueMistake.WRONG_VALUE
        feedback: Document = [lead := f"The value is {written(key)}."]
        with suppress(OverBudget):
            line = search.best_line(position, as_value(key))
            feedback = [f"{lead} Here is one line of best play.", *show_line(position, line)]
            if given == Rational(search.value(position._replace(history=(position.stones,)))):
                mistake = ValueMistake.IGNORED_HISTORY
        if given == Rational(position.score):
            mistake = ValueMistake.SCORED_TOO_SOON
        if slip := diagnose(given, komi_slips(key, position.komi), None):
            return slip.explained(*feedback)
        return mistake("That is not the score that best play leads to.", feedback=feedback)
