"""The position that every Hex type starts from."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, StrictInt, StringConstraints, ValidationInfo, field_validator

from gamegrader.generators import Problem
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.notation import cell_name, cell_place
from gamegrader.solvers.hex.board import Board, Cell, Cells, Player, Position, board_of, each

LARGEST_BOARD = 11
SIDE = "The side of the board."

CellName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][1-9][0-9]?$", to_lower=True)]
Colour = Literal["black", "white"]


def check_on_board(names: Iterable[str], size: int) -> None:
    for name in names:
        if max(cell_place(name)) >= size:
            raise ValueError(f"{name} is off the {size}×{size} board")


def check_empty(names: Sequence[str], info: ValidationInfo) -> None:
    """For the validator of a field that comes after the position's own."""
    check_on_board(names, info.data.get("size", LARGEST_BOARD))
    for name in names:
        if name in (*info.data.get("black", ()), *info.data.get("white", ())):
            raise ValueError(f"{name} already has a stone")


class HexProblem(Problem):
    """A type that searches declares `size` again, with a lower limit."""

    position_kind: ClassVar[str | None] = "hex"

    size: StrictInt = Field(ge=1, le=LARGEST_BOARD, description=SIDE)
    black: tuple[CellName, ...] = Field((), max_length=121, description="The cells of Black's stones.")
    white: tuple[CellName, ...] = Field((), max_length=121, description="The cells of White's stones.")
    to_move: Colour = Field("black", description="Whose turn it is.")

    @field_validator("black", "white")
    @classmethod
    def check_stones(cls, stones: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if "size" in info.data:
            board, player = board_of(info.data["size"]), Player[str(info.field_name).upper()]
            check_on_board(stones, board.size)
            for name in stones:
                if (*info.data.get("black", ()), *stones).count(name) > 1:
                    raise ValueError(f"{name} has two stones")
            if board.joins(player, sum(board.cell(*cell_place(name)) for name in stones)):
                raise ValueError(f"the game is already over: {player.name.title()} has joined the borders")
        return stones

    @classmethod
    def scattered(cls, rng: Random, size: int, stones: int, **fields: Any) -> Self | None:
        """After that many random moves, Black first; or None if that is no legal instance."""
        names = [cell_name(row, col) for row in range(size) for col in range(size)]
        moves = rng.sample(names, min(stones, len(names)))
        position = {"size": size, "black": sorted(moves[::2]), "white": sorted(moves[1::2])}
        with suppress(ValueError):
            return cls.model_validate(position | {"to_move": "white" if stones % 2 else "black"} | fields)
        return None

    @property
    def board(self) -> Board:
        return board_of(self.size)

    @cached_property
    def position(self) -> Position:
        stones = self.cells(self.black), self.cells(self.white)
        mover = Player[self.to_move.upper()]
        return Position(self.board, stones[mover], stones[mover.opponent], mover)

    @property
    def mover(self) -> str:
        return self.to_move.title()

    @property
    def opponent(self) -> str:
        return self.position.to_move.opponent.name.title()

    def cells(self, names: Iterable[str]) -> Cells:
        return sum({self.board.cell(*cell_place(name)) for name in names})

    def in_order(self, names: Iterable[str]) -> list[Cell]:
        return [self.cells([name]) for name in names]

    def name_of(self, cell: Cell) -> str:
        return cell_name(*self.board.place(cell))

    def listed(self, cells: Cells) -> str:
        return ", ".join(sorted(map(self.name_of, each(cells)), key=lambda name: cell_place(name)[::-1]))

    def any_of(self, cells: Cells) -> str:
        return f"any of {self.listed(cells)}" if cells.bit_count() > 1 else self.listed(cells)

    def rules(self) -> str:
        return (
            f"This is Hex on a {self.size}×{self.size} board, with **{self.mover}** to move. "
            "Black wins by joining the top and bottom rows, White by joining the left and right columns. "
            "There is no swap rule."
        )

    def figure(
        self, play: Sequence[Cell] = (), marked: Cells = 0, labels: Mapping[Cells, str] | None = None
    ) -> HexBoard:
        """`play` is drawn as numbered stones, and each label on all of its cells."""
        return HexBoard(
            size=self.size,
            black=self.black,
            white=self.white,
            to_move=self.to_move,
            play=[self.name_of(cell) for cell in play],
            marked=[self.name_of(cell) for cell in each(marked)],
            labels={
                self.name_of(cell): text for cells, text in (labels or {}).items() for cell in each(cells)
            },
        )

    def canonical(self) -> object:
        return {**self.model_dump(mode="json"), "black": sorted(self.black), "white": sorted(self.white)}
