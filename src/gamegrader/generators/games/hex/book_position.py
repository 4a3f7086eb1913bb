"""A position, a book for Black, and the moves that White has made against it."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from gamegrader.generators.games.hex.book_file import LONGEST_BOOK, read_book
from gamegrader.generators.games.hex.book_games import played
from gamegrader.generators.games.hex.book_pages import Pages
from gamegrader.generators.games.hex.position import LARGEST_BOARD, CellName, HexProblem, check_on_board
from gamegrader.generators.notation import cell_name
from gamegrader.solvers.hex.board import Cell, Position
from gamegrader.solvers.hex.books import BookFault, Follower, Game, Step


def _readable(text: str) -> str:
    read_book(text)
    return text


BookText = Annotated[str, Field(max_length=LONGEST_BOOK), AfterValidator(_readable)]


def opening(size: int) -> dict[str, Any]:
    """Where a book starts unless it is told otherwise: after Black's stone in the centre."""
    return {"size": size, "black": [cell_name(size // 2, (size - 1) // 2)]}


class BookProblem(HexProblem):
    position_kind = None

    to_move: Literal["white"] = Field("white", description="Whose turn it is.")
    book: BookText = Field(description="Black's book, as text or as a course file.")
    moves: tuple[CellName, ...] = Field(min_length=1, max_length=60, description="White's moves.")

    @model_validator(mode="before")
    @classmethod
    def start_in_the_centre(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(text := data.get("book"), str) and "size" not in data:
            size = read_book(text).size if len(text) <= LONGEST_BOOK else None
            if size and size > LARGEST_BOARD:
                raise ValueError(f"a book's board may be {LARGEST_BOARD}×{LARGEST_BOARD} at most")
            return opening(size) | data if size else data
        return data

    @field_validator("book")
    @classmethod
    def check_size(cls, text: str, info: ValidationInfo) -> str:
        if (size := read_book(text).size) and size != info.data.get("size", size):
            raise ValueError(f"the book is for a {size}×{size} board")
        return text

    @field_validator("moves")
    @classmethod
    def check_moves(cls, moves: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        check_on_board(moves, info.data.get("size", 99))
        return moves

    @model_validator(mode="after")
    def check_game(self) -> Self:
        try:
            steps = self.steps
            if len(steps) < len(self.moves) and not (steps and self.follower.is_won(steps[-1].after)):
                raise ValueError(f"moves: {self.moves[len(steps)]} already has a stone")
            if self.follower.is_won(self.game):
                raise ValueError(f"moves: the game is over after {self.moves[len(steps) - 1]} and its reply")
            self.pages.markdown()
        except BookFault as fault:
            raise ValueError(f"book: it fails against these moves: {fault}") from None
        return self

    @cached_property
    def follower(self) -> Follower:
        return Follower(self.board, read_book(self.book).book)

    @cached_property
    def steps(self) -> list[Step]:
        moves = self.in_order(self.moves)
        start = self.follower.start(self.cells(self.black), self.position.empty, moves[0])
        return list(played(self.follower, start, moves))

    @cached_property
    def pages(self) -> Pages:
        return Pages(self, self.follower, self.steps)

    @property
    def game(self) -> Game:
        """After White's moves and the replies."""
        return self.steps[-1].after

    @property
    def replies(self) -> list[Cell]:
        return [step.branch.reply for step in self.steps]

    def after(self, replies: list[Cell]) -> Position:
        return self.position.play_out(interleaved(self.in_order(self.moves), replies))[0]


def interleaved(white: list[Cell], black: list[Cell]) -> list[Cell]:
    return [cell for turn in zip(white, black, strict=False) for cell in turn]
