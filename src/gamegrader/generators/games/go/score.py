"""The problem type `go.score`."""

from functools import cached_property
from random import Random
from typing import Any, Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.go.helpers.base import COLS, LARGEST_BOARD, ROWS, GoStones
from gamegrader.generators.games.go.helpers.moves import names_of, picture
from gamegrader.generators.games.go.helpers.random_positions import random_final_board
from gamegrader.generators.games.go.helpers.scoring import Komi, KomiMistake, komi_slips, result, scoring_rule
from gamegrader.generators.games.go.notation import score_notation, written
from gamegrader.solvers.go.rules import Points, Stones, board_of


class Mistake(NamedMistake):
    SIGN_SWAPPED = "White's area minus Black's.", "That is not the score."
    STONES_ONLY = "Counted the stones and no empty points."
    TERRITORY_ONLY = "Counted the surrounded points and no stones."
    ONE_AREA = "Gave one player's area, not the difference."
    NEUTRAL_COUNTED = "Gave one player the empty points that reach both colours."
    MISCOUNTED = "Any other score.", "That is not the score."


class GoScore(GoStones):
    """Score a Go position by area.

    The score is Black's area minus White's, minus any `komi`, and every stone counts as alive. It may be
    typed `-3`, `11 - 14`, `W+3.5` or `White wins by 3`. A block that has no liberty is refused.
    """

    name = "go.score"
    title = "Scoring in Go"
    mistakes = Mistake.meanings() | KomiMistake.meanings()

    class Options(Problem.Options):
        rows: int = Field(6, ge=4, le=LARGEST_BOARD, description=ROWS)
        cols: int = Field(6, ge=4, le=LARGEST_BOARD, description=COLS)
        neutral: bool = Field(True, description="Whether some empty points count for nobody.")
        komi: Komi = 0

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = board_of(options.rows, options.cols)
        black, white = random_final_board(rng, board, 3 / board.area * options.neutral)
        drawn = cls.on(board, black=names_of(board, black), white=names_of(board, white), komi=options.komi)
        has_territory = min(points.bit_count() for points in drawn._territory) >= board.area // 16
        shows_slips = all(score != drawn._score for _, score in drawn._mistaken_scores(drawn._score))
        return drawn if has_territory and shows_slips and bool(drawn._neutral) == options.neutral else None

    def statement(self) -> Document:
        return [
            f"This game of Go on a {self.rows}×{self.cols} board has ended. "
            f"{scoring_rule(self.position.komi)} "
            "A path follows the lines through empty points, never diagonally.",
            picture(self.position),
        ]

    @part("score")
    def ask_score(self) -> Part[Any]:
        mark = by_key(Mistake.MISCOUNTED(), mistaken=self._mistaken_scores, working=self.solution)
        notation = score_notation(self.board.area, self.position.komi)
        return Part("What is the score?", notation, lambda: self._score, mark)

    def solution(self) -> Document:
        labels = {self._territory[0]: "B", self._territory[1]: "W"}
        rows = [
            [player, *(str(points.bit_count()) for points in (stones, empty, stones | empty))]
            for player, stones, empty in zip(("Black", "White"), self.stones, self._territory, strict=True)
        ]
        neutral = f" These count for nobody: {', '.join(self.names(self._neutral))}." if self._neutral else ""
        komi = f" {'−' if self.komi > 0 else '+'} {written(abs(self.komi))}" if self.komi else ""
        return [
            "Take each connected region of empty points, and see which colours it touches. "
            f"Points labelled B reach only Black, and W only White.{neutral}",
            picture(self.position, labels=labels),
            Table(header=["", "Stones", "Empty points", "Area"], rows=rows),
            f"The score is {rows[0][-1]} − {rows[1][-1]}{komi} = **{written(self._score)}**, "
            f"so {result(self.position.score)}.",
        ]

    def difficulty(self) -> int:
        """The empty points, and the regions that they form."""
        empty = self.board.empty(self.stones)
        return empty.bit_count() + len(list(self.board.blocks(empty)))

    def canonical(self) -> object:
        return {
            "rows": self.rows,
            "cols": self.cols,
            "black": sorted(self.black),
            "white": sorted(self.white),
        }

    @cached_property
    def _territory(self) -> Stones:
        return self.board.territory(self.stones)

    @property
    def _neutral(self) -> Points:
        return self.board.empty(self.stones) - sum(self._territory)

    @cached_property
    def _score(self) -> Rational:
        return Rational(self.position.score)

    def _mistaken_scores(self, score: Rational) -> list[tuple[Verdict, Rational]]:
        black, white, neutral = (points.bit_count() for points in (*self._territory, self._neutral))
        stones = len(self.black) - len(self.white) - self.komi
        gave_neutral = Mistake.NEUTRAL_COUNTED("An empty region that touches both colours counts for nobody.")
        return [
            *komi_slips(score, self.position.komi),
            (Mistake.SIGN_SWAPPED(), -score),
            (Mistake.STONES_ONLY("An area has empty points in it as well as stones."), stones),
            (Mistake.TERRITORY_ONLY("In area scoring the stones count too."), black - white - self.komi),
            (Mistake.ONE_AREA("The score is the difference between the two areas."), len(self.black) + black),
            *((gave_neutral, score + extra) for extra in (neutral, -neutral) if extra),
        ]
