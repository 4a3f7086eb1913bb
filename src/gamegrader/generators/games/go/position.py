"""The board, and the game so far, that Go types start from."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Annotated

from pydantic import Field, StrictInt, StringConstraints, ValidationInfo, field_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.figure import GoBoard
from gamegrader.generators.notation import cell_name, cell_place
from gamegrader.solvers.go.rules import PASS, Board, Fault, Move, Points, Position, board_of, each

LARGEST_BOARD = 19
LONGEST_GAME = 400
ROWS = "The rows of the board, numbered from the top."
COLS = "The columns of the board, lettered from the left."

SCORING = (
    "The score is Black's area minus White's, with no komi. A player's area is their stones, all of which "
    "count as alive, and the empty points from which only their stones can be reached."
)
PLAYING = (
    "A move first captures the opposing blocks that it leaves with no liberty. It is illegal if its own "
    "block then has no liberty (suicide), or if the board then looks as it did at any earlier time, "
    "whoever was to move (positional superko). A pass is always legal, and two in a row end the game."
)

PointName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][1-9][0-9]?$", to_lower=True)]
MoveName = Annotated[str, StringConstraints(pattern=r"^(?i:[a-z][1-9][0-9]?|pass)$", to_lower=True)]


def move_named(board: Board, name: str) -> Move:
    if name == "pass":
        return PASS
    row, col = cell_place(name)
    if row >= board.rows or col >= board.cols:
        raise ValueError(f"{name} is off the {board.rows}×{board.cols} board")
    return board.point(row, col)


def name_of(board: Board, move: Move) -> str:
    return cell_name(*board.place(move)) if move else "pass"


def why_illegal(position: Position, move: Move) -> str | None:
    """Words that follow the name of the move, or None if it is legal."""
    match position.fault(move):
        case Fault.GAME_OVER:
            return "comes after two passes have ended the game"
        case Fault.OCCUPIED:
            return "is on a point that already has a stone"
        case Fault.SUICIDE:
            return "is suicide: it captures nothing, and its block has no liberty"
        case Fault.SUPERKO:
            earlier = position.history.index(position.play(move).stones)
            when = f"after move {earlier}" if earlier else "at the start"
            return f"breaks superko: it repeats the board as it was {when}"
    return None


def replayed(board: Board, names: Iterable[str]) -> Position:
    position = Position(board)
    for number, name in enumerate(names, 1):
        move = move_named(board, name)
        if cause := why_illegal(position, move):
            raise ValueError(f"move {number}, {position.to_move.name.title()} {name}, {cause}")
        position = position.play(move)
    return position


def random_game(rng: Random, board: Board, length: int, pass_chance: float = 0) -> tuple[str, ...]:
    """The moves of an unfinished game, fewer than `length` only if a second pass was forced."""
    position, names = Position(board), []
    for _ in range(length):
        points = list(each(position.empty))
        rng.shuffle(points)
        may_pass = not position.passes and rng.random() < pass_chance
        move = PASS if may_pass else next((point for point in points if not position.fault(point)), PASS)
        if (position := position.play(move)).is_over:
            break
        names.append(name_of(board, move))
    return tuple(names)


class GoProblem(Problem):
    """A type that searches declares `rows` and `cols` again, with lower limits."""

    rows: StrictInt = Field(ge=1, le=LARGEST_BOARD, description=ROWS)
    cols: StrictInt = Field(ge=1, le=LARGEST_BOARD, description=COLS)

    @property
    def board(self) -> Board:
        return board_of(self.rows, self.cols)

    def move_named(self, name: str) -> Move:
        return move_named(self.board, name)

    def points(self, names: Iterable[str]) -> Points:
        return sum(set(map(self.move_named, names)))

    def name_of(self, move: Move) -> str:
        return name_of(self.board, move)

    def names(self, points: Points) -> list[str]:
        return [self.name_of(point) for point in each(points)]

    def listed(self, points: Points) -> str:
        return ", ".join(self.names(points))

    def picture(
        self,
        position: Position,
        play: Sequence[Move] = (),
        marked: Points = 0,
        labels: Mapping[Points, str] | None = None,
    ) -> GoBoard:
        """`play` is drawn as numbered stones, and each label on all of its points."""
        return GoBoard(
            rows=self.rows,
            cols=self.cols,
            black=self.names(position.stones[0]),
            white=self.names(position.stones[1]),
            to_move="white" if position.to_move else "black",
            play=[self.name_of(move) for move in play],
            marked=self.names(marked),
            labels={name: text for points, text in (labels or {}).items() for name in self.names(points)},
        )


class GoGame(GoProblem):
    """A position with its history, on which superko depends."""

    position_kind = "go"

    moves: tuple[MoveName, ...] = Field(
        (), max_length=LONGEST_GAME, description="The game so far, Black first: points, or `pass`."
    )

    @field_validator("moves")
    @classmethod
    def check_moves(cls, moves: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        rows, cols = info.data.get("rows"), info.data.get("cols")
        if rows and cols and replayed(board_of(rows, cols), moves).is_over:
            raise ValueError("the game is already over: it ends with two passes")
        return moves

    @cached_property
    def position(self) -> Position:
        return replayed(self.board, self.moves)

    @property
    def mover(self) -> str:
        return self.position.to_move.name.title()

    @property
    def opponent(self) -> str:
        return self.position.to_move.opponent.name.title()

    def figure(
        self, play: Sequence[Move] = (), marked: Points = 0, labels: Mapping[Points, str] | None = None
    ) -> GoBoard:
        return self.picture(self.position, play, marked, labels)

    def setting(
        self, scored: bool = True, labels: Mapping[Points, str] | None = None, marked: Points = 0
    ) -> Document:
        """The rules, the game so far and the board now."""
        rules = f"This is Go on a {self.rows}×{self.cols} board. {PLAYING} {SCORING * scored}".strip()
        if not self.moves:
            return [rules, "The board is empty, and **Black** is to move.", self.figure((), marked, labels)]
        record = ", ".join(
            f"{n}.\N{NO-BREAK SPACE}{'WB'[n % 2]}[{name}]" for n, name in enumerate(self.moves, 1)
        )
        now = f"From the empty board the game went {record}. **{self.mover}** is to move"
        ending = ", and a pass would end the game." if self.position.passes else "."
        return [rules, now + ending, self.figure((), marked, labels)]
