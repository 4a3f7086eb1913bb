"""The problem type `impartial.classic`."""

from functools import cached_property
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, model_validator

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.impartial.classics import Classic, classic, listed
from gamegrader.generators.games.impartial.notation import PositionLeft
from gamegrader.generators.games.impartial.rules import LARGEST_HEAP
from gamegrader.generators.notation import OUTCOME, OrNone
from gamegrader.solvers.classic_games import Position
from gamegrader.solvers.nim import nim_sum

Game = Literal["wythoff", "chomp", "staircase", "fibonacci", "moore"]

_K = "In Moore's Nim, the most heaps that one move takes from."


class Mistake(NamedMistake):
    WRONG_OUTCOME = "The other outcome."
    WIN_MISSED = "Answered “none” in a winning position."
    ILLEGAL_MOVE = "A position that no move leaves."
    PLAYED_AS_NIM = "Left a nim-sum of 0, which would win in Nim."
    LOSING_MOVE = "Any other move that does not win."


class ClassicGame(Problem):
    """Find who wins, and a winning move, in Wythoff's game, Chomp, or Staircase, Fibonacci or Moore's Nim.

    Any winning `move` is right. It is typed as the position that it leaves, with its numbers in the order of
    the instance. In Chomp, empty rows may be left out. In Fibonacci Nim, any limit of the whole heap or more
    is the same position.
    """

    name = "impartial.classic"
    title = "Classic impartial games"
    has_few_instances = True
    mistakes = Mistake.meanings()

    game: Game = Field(description="Which game.", examples=["wythoff"])
    position: tuple[Annotated[StrictInt, Field(ge=0, le=LARGEST_HEAP)], ...] = Field(
        min_length=1,
        max_length=12,
        description=(
            "The heaps; Chomp's rows, longest first; the coins from step 1 up; or in Fibonacci Nim the "
            "heap and the most that may be taken."
        ),
        examples=[[10, 14]],
    )
    k: StrictInt = Field(2, ge=1, le=12, description=_K)

    class Options(Problem.Options):
        game: Game = Field("wythoff", description="Which game.")
        k: int = Field(2, ge=2, le=4, description=_K)
        losing: bool = Field(False, description="Make about a third of the positions losing ones.")

    @model_validator(mode="after")
    def check_position(self) -> Self:
        self._game.check(self.position)
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        game, is_lost = classic(options.game, options.k), options.losing and rng.random() < 1 / 3
        position = next((p for _ in range(100) if game.is_lost(p := game.draw(rng)) == is_lost), None)
        move = position and game.winning_move(position)
        # Emptying the board, or taking one stone, would be found by anyone who tried.
        is_trivial = not position or (move and (sum(move) < 3 or position[0] - move[0] == 1))
        return None if is_trivial else cls(game=options.game, position=position, k=options.k)

    def statement(self) -> Document:
        return [*self._game.statement(self.position), "You are to move. A player who cannot move loses."]

    @part("outcome")
    def ask_outcome(self) -> Part[str]:
        mark = by_key(Mistake.WRONG_OUTCOME("It is not {given}."), working=self.solution)
        prompt = "Is this position winning or losing for you?"
        return Part(
            prompt, OUTCOME, lambda: "losing" if self._game.is_lost(self.position) else "winning", mark
        )

    @part("move", weight=5, title="Winning move")
    def ask_move(self) -> Part[Position | None]:
        game = self._game

        def is_right(given: Position | None, key: Position | None) -> bool:
            if given is None:
                return key is None
            return game.is_move(self.position, after := game.normal(given)) and game.is_lost(after)

        def refute(given: Position | None, _: Position | None) -> Verdict:
            if given is None:
                return Mistake.WIN_MISSED("There is a winning move.")
            if not game.is_move(self.position, after := game.normal(given)):
                return Mistake.ILLEGAL_MOVE(f"No move turns {listed(self.position)} into {listed(given)}.")
            hint = f"After {listed(given)}, your opponent has a winning move."
            verdict = (Mistake.LOSING_MOVE if nim_sum(after) else Mistake.PLAYED_AS_NIM)(hint)
            return verdict.explained(f"It leaves {listed(game.winning_move(after) or ())}.")

        prompt = (
            "Give the position that a winning move leaves, with its numbers in the same order, or “none”."
        )
        mark = by_key(refute, is_right=is_right, working=self.solution)
        notation = OrNone(PositionLeft(self.position, may_be_short=self.game == "chomp"))
        return Part(prompt, notation, lambda: game.winning_move(self.position), mark)

    def solution(self) -> Document:
        steps = [self._game.method, f"Take {listed(self.position)}. {self._game.working(self.position)}"]
        if not (move := self._game.winning_move(self.position)):
            return [*steps, "So it is **losing**, and there is no winning move."]
        return [
            *steps,
            f"So it is **winning**. Leave **{listed(move)}**, which is lost. {self._game.working(move)}",
        ]

    def difficulty(self) -> int:
        """The size in bits of its numbers."""
        return sum(number.bit_length() for number in self.position)

    def canonical(self) -> object:
        is_unordered = self.game in ("wythoff", "moore")
        return [self.game, self.k, *(sorted(self.position) if is_unordered else self.position)]

    @cached_property
    def _game(self) -> Classic:
        return classic(self.game, self.k)
