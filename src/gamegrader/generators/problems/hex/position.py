"""The position that every Hex type starts from."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import HexBoard
from gamegrader.generators.notation.tokens import cell_name, cell_place
from gamegrader.solvers.hex.board import Cell, Cells, Player, Position, board_of, each

LARGEST_BOARD = 5

CellName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][1-9][0-9]?$", to_lower=True)]


class HexProblem(Problem):
    position_kind = "hex"

    size: int = Field(ge=1, le=LARGEST_BOARD, description="The side of the board.")
    black: tuple[CellName, ...] = Field((), description="The cells of Black's stones.")
    white: tuple[CellName, ...] = Field((), description="The cells of White's stones.")
    to_move: Literal["black", "white"] = Field("black", description="Whose turn it is.")

    @model_validator(mode="after")
    def check_stones(self) -> Self:
        stones = self.black + self.white
        for name in stones:
            if max(cell_place(name)) >= self.size:
                raise ValueError(f"{name} is off the {self.size}×{self.size} board")
            if stones.count(name) > 1:
                raise ValueError(f"{name} has two stones")
        return self

    @property
    def position(self) -> Position:
        stones = self.cells(self.black), self.cells(self.white)
        mover = Player[self.to_move.upper()]
        return Position(board_of(self.size), stones[mover], stones[mover.opponent], mover)

    @property
    def mover(self) -> str:
        return self.to_move.title()

    @property
    def opponent(self) -> str:
        return self.position.to_move.opponent.name.title()

    def cells(self, names: Iterable[str]) -> Cells:
        return sum(board_of(self.size).cell(*cell_place(name)) for name in names)

    def name_of(self, cell: Cell) -> str:
        return cell_name(*board_of(self.size).place(cell))

    def rules(self) -> str:
        return (
            f"This is Hex on a {self.size}×{self.size} board, with **{self.mover}** to move. "
            "Black wins by joining the top and bottom rows, White by joining the left and right columns. "
            "There is no swap rule."
        )

    def figure(self, play: Sequence[Cell] = (), marked: Cells = 0) -> HexBoard:
        return HexBoard(
            size=self.size,
            black=self.black,
            white=self.white,
            to_move=self.to_move,
            play=[self.name_of(cell) for cell in play],
            marked=[self.name_of(cell) for cell in each(marked)],
        )

    def canonical(self) -> object:
        return {**self.model_dump(mode="json"), "black": sorted(self.black), "white": sorted(self.white)}
