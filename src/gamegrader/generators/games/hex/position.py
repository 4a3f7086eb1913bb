"""A Hex position as an instructor writes it, and the base classes that the Hex types build on it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from string import ascii_uppercase
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, Field, StrictInt, StringConstraints, ValidationInfo, field_validator

from gamegrader.generators import Problem, notation
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.notation import cell_name, cell_place
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.board import Board, Position, board_of
from gamegrader.solvers.hex.distance import shortest_route

LARGEST_BOARD = 11
SIDE = "The side of the board."
LABELS = [letter for letter in ascii_uppercase if letter not in "BW"]
"""Letters to draw on cells. B and W stand for stones in a picture made of characters."""

CellName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][1-9][0-9]?$", to_lower=True)]
Colour = Literal["black", "white"]


def row_by_row(size: int) -> list[str]:
    return [cell_name(row, col) for row in range(size) for col in range(size)]


def check_on_board(names: Iterable[str], info: ValidationInfo) -> None:
    """For the validator of a field that comes after `size`."""
    size = info.data.get("size", LARGEST_BOARD)
    for name in names:
        if max(cell_place(name)) >= size:
            raise ValueError(f"{name} is off the {size}×{size} board")


def check_empty(names: Sequence[str], info: ValidationInfo, distinct: bool = False) -> None:
    """For the validator of a field that comes after the stones."""
    check_on_board(names, info)
    for name in names:
        if name in (*info.data.get("black", ()), *info.data.get("white", ())):
            raise ValueError(f"{name} already has a stone")
    for index, name in enumerate(names):
        if distinct and name in names[:index]:
            raise ValueError(f"{name} is given twice")


class HexPosition(BaseModel):
    """The stones and the turn. It translates between the names of cells and the solvers' bitboards."""

    size: StrictInt = Field(ge=1, le=LARGEST_BOARD, description=SIDE)
    black: tuple[CellName, ...] = Field((), max_length=121, description="The cells of Black's stones.")
    white: tuple[CellName, ...] = Field((), max_length=121, description="The cells of White's stones.")
    to_move: Colour = Field("black", description="Whose turn it is.")

    @field_validator("black", "white")
    @classmethod
    def check_stones(cls, stones: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if "size" in info.data:
            board, player = board_of(info.data["size"]), Player[str(info.field_name).upper()]
            check_on_board(stones, info)
            for name in stones:
                if (*info.data.get("black", ()), *stones).count(name) > 1:
                    raise ValueError(f"{name} has two stones")
            if board.joins(player, sum(board.cell(*cell_place(name)) for name in stones)):
                raise ValueError(f"the game is already over: {player.name.title()} has joined the borders")
        return stones

    @classmethod
    def scattered(cls, rng: Random, size: int, stones: int, **fields: Any) -> Self | None:
        """The position after that many random moves, Black first; or None if it is not valid."""
        moves = rng.sample(row_by_row(size), min(stones, size**2))
        position = {"size": size, "black": sorted(moves[::2]), "white": sorted(moves[1::2])}
        return cls.if_valid(position | {"to_move": "white" if stones % 2 else "black"} | fields)

    @classmethod
    def if_valid(cls, fields: Mapping[str, Any]) -> Self | None:
        with suppress(ValueError):
            return cls.model_validate(fields)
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
    def side(self) -> Player:
        """The player whom the question is about. `stones` and `opponent` go by this."""
        return self.position.to_move

    @property
    def stones(self) -> Cells:
        return self.position.stones(self.side)

    @property
    def opponent_stones(self) -> Cells:
        return self.position.stones(self.side.opponent)

    @property
    def empty(self) -> Cells:
        return self.position.empty

    @property
    def mover(self) -> str:
        return self.to_move.title()

    @property
    def opponent(self) -> str:
        return self.side.opponent.name.title()

    @property
    def cell_notation(self) -> notation.Cell:
        return notation.Cell(self.size, self.size)

    def cell(self, name: str) -> Cell:
        return self.board.cell(*cell_place(name))

    def cells(self, names: Iterable[str]) -> Cells:
        return sum(set(map(self.cell, names)))

    def line(self, names: Iterable[str]) -> list[Cell]:
        return list(map(self.cell, names))

    def name_of(self, cell: Cell) -> str:
        return cell_name(*self.board.place(cell))

    def names(self, line: Iterable[Cell]) -> tuple[str, ...]:
        return tuple(map(self.name_of, line))

    def name_set(self, cells: Cells) -> frozenset[str]:
        return frozenset(self.names(each(cells)))

    def in_order(self, line: Iterable[Cell]) -> str:
        """A line of play as text."""
        return ", ".join(self.names(line))

    def listed(self, cells: Cells) -> str:
        """A set of cells as text, column by column."""
        return ", ".join(sorted(self.name_set(cells), key=lambda name: cell_place(name)[::-1]))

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
        """The board, with `play` drawn as numbered stones, and each label on all of its cells."""
        texts = {self.name_of(cell): text for cells, text in (labels or {}).items() for cell in each(cells)}
        position = self.model_dump(include=set(HexPosition.model_fields))
        return HexBoard(**position, play=self.names(play), marked=self.names(each(marked)), labels=texts)


class HexProblem(HexPosition, Problem):
    """A question about the player to move. A type that searches declares `size` again, with a lower limit."""

    position_kind: ClassVar[str | None] = "hex"

    def canonical(self) -> object:
        return {**self.model_dump(mode="json"), "black": sorted(self.black), "white": sorted(self.white)}


class PlayerProblem(HexProblem):
    """A question about one player, who need not be the one to move."""

    player: Colour = Field("black", description="Whose strategy it is.")

    @property
    def side(self) -> Player:
        return Player[self.player.upper()]

    @property
    def player_name(self) -> str:
        return self.player.title()

    @property
    def moves_first(self) -> bool:
        return self.player == self.to_move

    def opponent_route(self, taken: Cells) -> Cells:
        """The fewest cells that join the opponent's borders, once the player has also `taken` these."""
        route = shortest_route(self.board, self.side.opponent, self.opponent_stones, self.empty & ~taken)
        assert route is not None, "the opponent has a route unless the player has joined the borders"
        return route


class MidGameProblem(PlayerProblem):
    """A question about a player's strategy, after some moves have been made from the position drawn."""

    play: tuple[CellName, ...] = Field(
        (), max_length=121, description="Moves made from the position, `to_move` first."
    )

    @field_validator("play")
    @classmethod
    def check_play(cls, play: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        check_empty(play, info, distinct=True)
        if info.data.keys() >= HexPosition.model_fields.keys():
            start = HexPosition.model_construct(**info.data)
            end, played = start.position.play_out(start.line(play))
            if end.is_over:
                last, winner = start.name_of(played[-1]), end.to_move.opponent.name.title()
                raise ValueError(f"the game ends at {last}: {winner} has joined the borders")
        return play

    @property
    def is_players_turn(self) -> bool:
        """Whether the player is to move after `play`."""
        return self.moves_first == (len(self.play) % 2 == 0)

    @property
    def cell_after_play(self) -> notation.Cell:
        return notation.Cell(self.size, self.size, played=self.play)

    @property
    def empty_after_play(self) -> Cells:
        return self.empty & ~self.cells(self.play)

    def play_sentence(self) -> str:
        return f"Play goes {', '.join(self.play)}, starting with {self.mover}. " if self.play else ""
