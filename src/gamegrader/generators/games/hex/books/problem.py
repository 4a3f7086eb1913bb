"""The base class of a question on a position, a book for Black, and White's moves against it."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from gamegrader.generators.games.hex.books.file_format import LONGEST_BOOK, read_book
from gamegrader.generators.games.hex.books.table import BookTable
from gamegrader.generators.games.hex.position import LARGEST_BOARD, CellName, HexProblem, check_on_board
from gamegrader.generators.notation import cell_name
from gamegrader.solvers import FaultyInstance
from gamegrader.solvers.bitboards import Cell
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.books import BookFault, BookPlayer, Game, Step
from gamegrader.solvers.hex.distance import quickest_game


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
        check_on_board(moves if "size" in info.data else (), info)
        return moves

    @model_validator(mode="after")
    def check_game(self) -> Self:
        try:
            steps = self.steps
            if len(steps) < len(self.moves) and not (steps and self.book_player.is_won(steps[-1].after)):
                raise ValueError(f"moves: {self.moves[len(steps)]} already has a stone")
            if self.book_player.is_won(self.game):
                raise ValueError(f"moves: the game is over after {self.moves[len(steps) - 1]} and its reply")
            self.table.markdown()
        except BookFault as fault:
            raise ValueError(f"book: it fails against these moves: {fault}") from None
        return self

    @cached_property
    def book_player(self) -> BookPlayer:
        return BookPlayer(self.board, read_book(self.book).book)

    @cached_property
    def steps(self) -> list[Step]:
        moves = self.line(self.moves)
        start = self.book_player.start(self.cells(self.black), self.empty, moves[0])
        return list(self.book_player.play(start, moves))

    @cached_property
    def table(self) -> BookTable:
        return BookTable(self, self.book_player, self.steps)

    @property
    def game(self) -> Game:
        """The state of the book after White's moves and its replies."""
        return self.steps[-1].after

    @property
    def replies(self) -> list[Cell]:
        return [step.branch.reply for step in self.steps]

    def history(self, replies: list[Cell]) -> list[Cell]:
        """White's moves, each followed by one of these replies."""
        return interleaved(self.line(self.moves), replies)

    @property
    def position_reached(self) -> Position:
        return self.position.play_out(self.history(self.replies))[0]

    def replies_to(self, further: list[Cell]) -> list[Cell]:
        """The book's replies to further moves of White's, for as long as those can be made."""
        return [step.branch.reply for step in self.book_player.play(self.game, further)]

    @property
    def quickest_finish(self) -> list[Cell]:
        return quickest_game(self.position_reached)

    @cached_property
    def longest_finish(self) -> list[Cell]:
        try:
            white = list(self.book_player.longest(self.game))
        except BookFault as fault:
            raise FaultyInstance(f"the book is faulty from here on: {fault}") from None
        return interleaved(white, self.replies_to(white))


def interleaved(white: list[Cell], black: list[Cell]) -> list[Cell]:
    return [cell for turn in zip(white, black, strict=False) for cell in turn]
