from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.go.helpers.base import (
    COLS,
    LARGEST_BOARD,
    ROWS,
    SCORING,
    GoProblem,
    PointName,
    move_named,
    name_of,
)
from gamegrader.generators.games.go.notation import Score
from gamegrader.solvers.go.rules import Board, Points, Position, Stones, board_of, each

_HINTS = {
    "stones-only": "An area has empty points in it as well as stones.",
    "territory-only": "In area scoring the stones count too.",
    "one-area": "The score is the difference between the two areas.",
    "neutral-counted": "An empty region that touches both colours counts for nobody.",
}
_INSIDE = 0.12
"""The chance of a stone inside a region."""


class GoScore(GoProblem):
    """Score a Go position by area.

    The score is Black's area minus White's, and every stone counts as alive. It may be typed `-3`,
    `11 - 14`, `W+3` or `White wins by 3`. A position with a block that has no liberty is refused.
    """

    name = "go.score"
    mistakes = {
        "sign-swapped": "White's area minus Black's.",
        "stones-only": "Counted the stones and no empty points.",
        "territory-only": "Counted the surrounded points and no stones.",
        "one-area": "Gave one player's area, not the difference.",
        "neutral-counted": "Gave one player the empty points that reach both colours.",
        "miscounted": "Any other score.",
    }

    black: tuple[PointName, ...] = Field((), max_length=361, description="The points of Black's stones.")
    white: tuple[PointName, ...] = Field((), max_length=361, description="The points of White's stones.")

    class Options(Problem.Options):
        rows: int = Field(6, ge=4, le=LARGEST_BOARD, description=ROWS)
        cols: int = Field(6, ge=4, le=LARGEST_BOARD, description=COLS)
        neutral: bool = Field(True, description="Whether some empty points count for nobody.")

    @field_validator("black", "white")
    @classmethod
    def check_stones(cls, stones: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        for name in stones if {"rows", "cols"} <= info.data.keys() else ():
            move_named(board_of(info.data["rows"], info.data["cols"]), name)
            if (*info.data.get("black", ()), *stones).count(name) > 1:
                raise ValueError(f"{name} has two stones")
        return stones

    @model_validator(mode="after")
    def check_liberties(self) -> Self:
        for colour, stones in (("black", self._stones), ("white", self._stones[::-1])):
            if smothered := self.board.without_liberties(*stones):
                raise ValueError(f"{colour}: the block at {self.names(smothered)[0]} has no liberty")
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = board_of(options.rows, options.cols)
        black, white = _walled_regions(rng, board, 3 / board.area * options.neutral)
        black ^= board.without_liberties(black, white)
        white ^= board.without_liberties(white, black)
        names = [[name_of(board, point) for point in each(own)] for own in (black, white)]
        drawn = cls.model_validate(
            {"rows": board.rows, "cols": board.cols, "black": names[0], "white": names[1]}
        )
        has_territory = min(own.bit_count() for own in drawn._territory) >= board.area // 16
        is_telling = all(score != drawn._score for _, score in drawn._mistaken_scores())
        return drawn if has_territory and is_telling and bool(drawn._neutral) == options.neutral else None

    def statement(self) -> Document:
        return [
            f"This game of Go on a {self.rows}×{self.cols} board has ended. {SCORING} "
            "A path follows the lines through empty points, never diagonally.",
            self.picture(Position(self.board, (self._stones,))),
        ]

    @part("score")
    def ask_score(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            code = next((code for code, score in self._mistaken_scores() if score == given), "miscounted")
            hint = _HINTS.get(code, f"The score is not {given}.")
            return wrong(code, hint, feedback=[hint, *self.solution()])

        return Part("What is the score?", Score(area=self.board.area), lambda: Rational(self._score), mark)

    def solution(self) -> Document:
        labels = {self._territory[0]: "B", self._territory[1]: "W"}
        rows = [
            [player, *(str(points.bit_count()) for points in (stones, territory, stones | territory))]
            for player, stones, territory in zip(
                ("Black", "White"), self._stones, self._territory, strict=True
            )
        ]
        neutral = f" These count for nobody: {self.listed(self._neutral)}." if self._neutral else ""
        return [
            "Take each connected region of empty points, and see which colours it touches. "
            f"Points labelled B reach only Black, and W only White.{neutral}",
            self.picture(Position(self.board, (self._stones,)), labels=labels),
            Table(header=["", "Stones", "Empty points", "Area"], rows=rows),
            f"The score is {rows[0][-1]} − {rows[1][-1]} = **{self._score}**.",
        ]

    def difficulty(self) -> int:
        """The empty points, and the regions that they form."""
        empty = self.board.empty(self._stones)
        return empty.bit_count() + len(list(self.board.blocks(empty)))

    def canonical(self) -> object:
        return {**self.model_dump(mode="json"), "black": sorted(self.black), "white": sorted(self.white)}

    @cached_property
    def _stones(self) -> Stones:
        return self.points(self.black), self.points(self.white)

    @cached_property
    def _territory(self) -> Stones:
        return self.board.territory(self._stones)

    @property
    def _neutral(self) -> Points:
        return self.board.empty(self._stones) - sum(self._territory)

    @cached_property
    def _score(self) -> int:
        return self.board.score(self._stones)

    def _mistaken_scores(self) -> list[tuple[str, int]]:
        black, white = (own.bit_count() for own in self._territory)
        neutral = self._neutral.bit_count()
        return [
            ("sign-swapped", -self._score),
            ("stones-only", len(self.black) - len(self.white)),
            ("territory-only", black - white),
            ("one-area", len(self.black) + black),
            *(("neutral-counted", self._score + gift) for gift in (neutral, -neutral) if gift),
        ]


def _walled_regions(rng: Random, board: Board, flaw: float) -> Stones:
    """The players' regions grow from a few seeds until they meet. Most stones stand where they do.

    `flaw` is the chance of a gap in a wall, and twice that of a lone stone in the other's region.
    """
    seeds = rng.sample(list(each(board.points)), 3 + board.area // 30)
    regions = [sum(seeds[::2]), sum(seeds[1::2])]
    rng.shuffle(regions)
    while free := board.points - sum(regions):
        player = rng.randrange(2)
        if frontier := list(each(board.around(regions[player]) & free)):
            regions[player] |= rng.choice(frontier)
    stones = [0, 0]
    for player in range(2):
        rim = board.around(regions[1 - player])
        for point in each(regions[player]):
            if rng.random() < (1 - flaw if point & rim else _INSIDE):
                stones[player] |= point
            elif rng.random() < flaw / 2:
                stones[1 - player] |= point
    return stones[0], stones[1]
