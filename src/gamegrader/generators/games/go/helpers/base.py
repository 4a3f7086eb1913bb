"""The base classes of the Go types: a board, a board with stones set on it, and a game so far."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, StrictInt, StringConstraints, ValidationInfo, field_validator, model_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers.moves import move_named, name_of, names_of, picture, replay
from gamegrader.generators.games.go.helpers.scoring import Komi, as_value, scoring_rule
from gamegrader.solvers.go.rules import Board, Move, Points, Position, Stones, board_of

LARGEST_BOARD = 19
LONGEST_GAME = 400
ROWS = "The rows of the board, numbered from the top."
COLS = "The columns of the board, lettered from the left."

PLAYING = (
    "A move first captures the opposing blocks that it leaves with no liberty. It is illegal if its own "
    "block then has no liberty (suicide), or if the board then looks as it did at any earlier time, "
    "whoever was to move (positional superko). A pass is always legal, and two in a row end the game."
)

PointName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][1-9][0-9]?$", to_lower=True)]
MoveName = Annotated[str, StringConstraints(pattern=r"^(?i:[a-z][1-9][0-9]?|pass)$", to_lower=True)]


class GoProblem(Problem):
    """A question about a board. A type that searches declares its fields again, with lower limits."""

    rows: StrictInt = Field(ge=1, le=LARGEST_BOARD, description=ROWS)
    cols: StrictInt = Field(ge=1, le=LARGEST_BOARD, description=COLS)

    @classmethod
    def on(cls, board: Board, **fields: object) -> Self:
        return cls.model_validate({"rows": board.rows, "cols": board.cols, **fields})

    @property
    def board(self) -> Board:
        return board_of(self.rows, self.cols)

    def move_named(self, name: str) -> Move:
        return move_named(self.board, name)

    def points(self, names: Iterable[str]) -> Points:
        return sum(set(map(self.move_named, names)))

    def name_of(self, move: Move) -> str:
        return name_of(self.board, move)

    def names(self, points: Points) -> tuple[str, ...]:
        return names_of(self.board, points)

    def canonical(self) -> object:
        """Komi moves every score alike, so it makes no new question."""
        return self.model_dump(mode="json", exclude={"komi"})


class GoStones(GoProblem):
    """Stones set on a board, with no moves behind them. Every block must have a liberty."""

    black: tuple[PointName, ...] = Field((), max_length=361, description="The points of Black's stones.")
    white: tuple[PointName, ...] = Field((), max_length=361, description="The points of White's stones.")
    komi: Komi = 0

    @field_validator("black", "white")
    @classmethod
    def check_stones(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        for name in names if {"rows", "cols"} <= info.data.keys() else ():
            move_named(board_of(info.data["rows"], info.data["cols"]), name)
            if (*info.data.get("black", ()), *names).count(name) > 1:
                raise ValueError(f"{name} has two stones")
        return names

    @model_validator(mode="after")
    def check_liberties(self) -> Self:
        for colour, stones in (("black", self.stones), ("white", self.stones[::-1])):
            if dead := self.board.without_liberties(*stones):
                raise ValueError(f"{colour}: the block at {self.names(dead)[0]} has no liberty")
        return self

    @cached_property
    def stones(self) -> Stones:
        return self.points(self.black), self.points(self.white)

    @cached_property
    def position(self) -> Position:
        return Position(self.board, (self.stones,), komi=as_value(self.komi))


class GoGame(GoProblem):
    """A position with the moves that led to it, on which superko depends."""

    position_kind = "go"

    moves: tuple[MoveName, ...] = Field(
        (), max_length=LONGEST_GAME, description="The game so far, Black first: points, or `pass`."
    )

    @field_validator("moves")
    @classmethod
    def check_moves(cls, moves: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        rows, cols = info.data.get("rows"), info.data.get("cols")
        if rows and cols and replay(board_of(rows, cols), moves).is_over:
            raise ValueError("the game is already over: it ends with two passes")
        return moves

    @cached_property
    def position(self) -> Position:
        return replay(self.board, self.moves)

    @property
    def mover(self) -> str:
        return self.position.to_move.name.title()

    def introduction(self, scoring: str = "", marked: Points = 0) -> Document:
        """The rules, the game so far and the board now."""
        rules = f"This is Go on a {self.rows}×{self.cols} board. {PLAYING} {scoring}".strip()
        figure = picture(self.position, marked=marked)
        if not self.moves:
            return [rules, "The board is empty, and **Black** is to move.", figure]
        record = ", ".join(
            f"{n}.\N{NO-BREAK SPACE}{'WB'[n % 2]}[{name}]" for n, name in enumerate(self.moves, 1)
        )
        now = f"From the empty board the game went {record}. **{self.mover}** is to move"
        ending = ", and a pass would end the game." if self.position.passes else "."
        return [rules, now + ending, figure]


class ScoredGoGame(GoGame):
    """A game in which the score matters."""

    komi: Komi = 0

    @cached_property
    def position(self) -> Position:
        return replay(self.board, self.moves)._replace(komi=as_value(self.komi))

    def scored_introduction(self) -> Document:
        return self.introduction(scoring_rule(self.position.komi))
