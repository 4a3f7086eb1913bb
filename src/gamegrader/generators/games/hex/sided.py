"""A position seen from one player's side, and moves played from it."""

from collections.abc import Sequence
from itertools import zip_longest

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.games.hex.position import CellName, Colour, HexProblem, check_empty
from gamegrader.solvers.hex.board import Cell, Cells, Player, each
from gamegrader.solvers.hex.distance import shortest_route


def check_free(names: Sequence[str], info: ValidationInfo) -> None:
    """Empty cells, no two the same."""
    check_empty(names, info)
    for at, name in enumerate(names):
        if name in names[:at]:
            raise ValueError(f"{name} is given twice")


class SidedProblem(HexProblem):
    player: Colour = Field("black", description="Whose strategy it is.")

    @property
    def side(self) -> Player:
        return Player[self.player.upper()]

    @property
    def owner(self) -> str:
        return self.player.title()

    @property
    def rival(self) -> str:
        return self.side.opponent.name.title()

    @property
    def moves_first(self) -> bool:
        return self.player == self.to_move

    @property
    def stones(self) -> Cells:
        return self.position.mine if self.moves_first else self.position.theirs

    @property
    def rival_stones(self) -> Cells:
        return self.position.theirs if self.moves_first else self.position.mine

    def names(self, line: Sequence[Cell]) -> str:
        return ", ".join(map(self.name_of, line))

    def rival_route(self, taken: Cells) -> Cells:
        """The fewest cells with which the rival crosses. In Hex there are some unless `taken` has joined."""
        route = shortest_route(
            self.board, self.side.opponent, self.rival_stones, self.position.empty & ~taken
        )
        assert route is not None, "the cells taken do not join the borders"
        return route

    def race(self, taken: Cells) -> HexBoard:
        """The player takes these cells while the rival crosses. The rest of the rival's route is marked."""
        route = self.rival_route(taken)
        ours, theirs = each(taken & self.position.empty), each(route)
        line: list[Cell] = []
        for turn in zip_longest(*((ours, theirs) if self.moves_first else (theirs, ours))):
            for move in turn:
                if not (move and route):
                    return self.figure(line, marked=route)
                line.append(move)
                route &= ~move
        return self.figure(line)


class PlayedProblem(SidedProblem):
    play: tuple[CellName, ...] = Field(
        (), max_length=121, description="Moves made from the position, `to_move` first."
    )

    @field_validator("play")
    @classmethod
    def check_play(cls, play: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        check_free(play, info)
        if info.data.keys() >= {"size", "black", "white", "to_move"}:
            start = cls.model_construct(**info.data)
            end, played = start.position.play_out(start.in_order(play))
            if end.is_over:
                last, winner = start.name_of(played[-1]), end.to_move.opponent.name.title()
                raise ValueError(f"the game ends at {last}: {winner} has joined the borders")
        return play

    @property
    def line(self) -> list[Cell]:
        return self.in_order(self.play)

    @property
    def is_players_turn(self) -> bool:
        """After `play`."""
        return self.moves_first == (len(self.play) % 2 == 0)

    @property
    def empty_after_play(self) -> Cells:
        return self.position.empty & ~self.cells(self.play)

    def the_play(self) -> str:
        return f"Play goes {', '.join(self.play)}, starting with {self.mover}. " if self.play else ""
