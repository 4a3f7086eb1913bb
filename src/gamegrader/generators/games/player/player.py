"""The problem type `code.player`."""

from functools import cached_property, partial
from itertools import islice
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from gamegrader.generators import Part, Problem, Verdict, part
from gamegrader.generators.code import code_block
from gamegrader.generators.documents import Document
from gamegrader.generators.games.player.boards import Hex, TicTacToe
from gamegrader.generators.games.player.feedback import Judge, call_text, replay
from gamegrader.generators.games.player.figures import LARGEST_BOARD, MOST_PILES, MOST_STONES, written
from gamegrader.generators.games.player.game import WIN, Game
from gamegrader.generators.games.player.heaps import LARGEST_NIM_PILE, LARGEST_TAKE, Nim, Subtraction
from gamegrader.generators.games.player.match import play_match
from gamegrader.generators.games.player.mistakes import Mistake
from gamegrader.generators.games.player.starts import fair_starts, is_fair
from gamegrader.solvers import FaultyInstance

MOST_GAMES = 30


def _check_take(take: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(take)) == 1:
        raise ValueError("a player needs a choice of at least two numbers")
    return tuple(sorted(set(take)))


GameName = Literal["subtraction", "nim", "tictactoe", "hex"]
Take = Annotated[tuple[Annotated[int, Field(ge=1, le=LARGEST_TAKE)], ...], AfterValidator(_check_take)]
Start = Annotated[
    str, StringConstraints(max_length=60), BeforeValidator(lambda it: str(it) if type(it) is int else it)
]
Steps = Annotated[int, Field(ge=10_000, le=2_000_000)]
_GAME = "`subtraction`, `nim`, `tictactoe` or `hex`."
_MISERE = "In Nim and the subtraction game, a player who cannot move wins."
_SIZE = "The size of the Hex board."
_STEPS = "The budget of one game. By default 200,000, or 1,000,000 for tic-tac-toe and Hex."


class Player(Problem):
    """Write a Python function that beats the solver at a subtraction game, Nim, tic-tac-toe or Hex.

    The function `move(position)` plays one game from each of the student's `positions`, which are winning
    and hidden. The mark is the share of the games that it wins. An illegal move, an error or running out of
    `steps` loses that game only. A hint replays the first lost game, and shows the move that threw the win
    away, the line that returned it, and a move that would have kept it.

    From a drawn position, always playing the first or the last legal move loses, and random moves win at
    most one game in ten. In the subtraction game each student has rules of their own. In the others, one
    right program wins for the whole class. [Code questions](code-questions.md#playing-the-solver) has more.
    """

    name = "code.player"
    title = "A program that plays the solver"
    mistakes = Mistake.meanings()
    hidden_fields = ("positions",)
    # The solution of any instance is a program that solves the others.
    has_few_instances = True

    game: GameName = Field(description=_GAME)
    take: Take = Field((), description="In the subtraction game, the numbers of stones that a move may take.")
    misere: bool = Field(False, description=_MISERE)
    size: int = Field(4, ge=3, le=LARGEST_BOARD, description=_SIZE)
    positions: tuple[Start, ...] = Field(
        min_length=1,
        max_length=MOST_GAMES,
        description="Where the games start, such as `37`, `3 4 5`, `xo./.../...` or `.b./w../...`.",
    )
    steps: Steps | None = Field(None, description=_STEPS, examples=[500_000])

    class Options(Problem.Options):
        game: GameName = Field("subtraction", description=_GAME)
        games: int = Field(20, ge=5, le=MOST_GAMES, description="How many games the program plays.")
        take: Take = Field((), description="The subtraction game's moves. By default, each student's own.")
        stones: int = Field(60, ge=40, le=MOST_STONES, description="The most stones in the subtraction game.")
        piles: int = Field(4, ge=3, le=MOST_PILES, description="The most piles in Nim.")
        largest: int = Field(15, ge=7, le=LARGEST_NIM_PILE, description="The most stones in a pile of Nim.")
        misere: bool = Field(False, description=_MISERE)
        size: int = Field(4, ge=3, le=LARGEST_BOARD, description=_SIZE)
        empty: int = Field(7, ge=7, le=9, description="The most empty cells in Hex.")
        steps: Steps | None = Field(None, description=_STEPS, examples=[500_000])

        @model_validator(mode="after")
        def check_rules(self) -> Self:
            _check_rules(self.game, self.take, self.misere)
            if self.game == "subtraction" and 2 * self.games > self.stones:
                raise ValueError(f"{self.games} games need “stones” of {2 * self.games} or more")
            game = Subtraction(self.take, self.misere)
            if self.take and (fair := sum(is_fair(game, n) for n in game.sizes(self.stones))) < self.games:
                raise ValueError(
                    f"with this “take”, {fair} starts need thought to win, which is too few for "
                    f"{self.games} games; allow more “stones” or fewer “games”, or change “take”"
                )
            return self

    @model_validator(mode="after")
    def check_positions(self) -> Self:
        _check_rules(self.game, self.take, self.misere)
        if self.game == "subtraction" and not self.take:
            raise ValueError("the subtraction game needs “take”")
        for number, start in enumerate(self.positions, 1):
            try:
                if not self._game.moves(self._game.read(start)):
                    raise ValueError("the game is over")
            except ValueError as error:
                raise ValueError(f"position {number}: {error}") from None
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        take = options.take
        if options.game == "subtraction" and not take:
            take = tuple(sorted(rng.sample(range(1, 10), rng.randint(3, 4))))
        game = _game(options.game, take, options.misere, options.size)
        if len(starts := list(islice(fair_starts(game, rng, options), options.games))) < options.games:
            return None
        # A hint replays the first game that is lost, which should be one that is easy to follow.
        starts.sort(key=partial(_size, game))
        shared = options.model_dump(include={"game", "misere", "size", "steps"})
        return cls(**shared, take=take, positions=tuple(starts))

    def statement(self) -> Document:
        game, games = self._game, len(self.positions)
        start, move = game.example()
        return [
            game.rules(),
            "Your function `move(position)` is called on each of your turns.",
            game.interface(self.positions),
            f"Your program plays {games} game{'s' * (games > 1)} against our solver. It moves first, from "
            "hidden positions that it can win. **Your mark is the share that it wins.** An illegal move or "
            f"an error loses the game, as does taking over {self._steps:,} steps in it. A step is about one "
            "line of Python.",
            "Each call gets a new copy of `position`. Global variables last from call to call, and the clock "
            "stands still.",
            f"For example, here is a winning move, which {game.in_words(move)}:",
            code_block(f"{call_text(game.argument(game.read(start)))}\n{written(move)}"),
            replay(game, start, [move]),
        ]

    @part("code", title="Program")
    def ask_code(self) -> Part[str]:
        return Part("Your program:", self._game.notation(), self._checked_model, self._mark)

    def solution(self) -> Document:
        game, start = self._game, self.positions[0]
        (record,) = play_match(game, game.model(), [start], self._steps)
        return [
            *game.method(start),
            "One way to write it:",
            code_block(game.model()),
            "It wins that game like this:",
            replay(game, start, record.moves),
        ]

    def difficulty(self) -> int:
        """The legal moves at a start, on average."""
        return sum(len(self._game.moves(self._game.read(start))) for start in self.positions) // len(
            self.positions
        )

    @cached_property
    def _game(self) -> Game[Any]:
        return _game(self.game, self.take, self.misere, self.size)

    @property
    def _steps(self) -> int:
        return self.steps or self._game.usual_steps

    def _mark(self, program: str, _: str) -> Verdict:
        return Judge(self._game, program, self._steps).verdict(self.positions)

    def _checked_model(self) -> str:
        game = self._game
        for number, start in enumerate(self.positions, 1):
            if game.value(game.read(start)) != WIN:
                raise FaultyInstance(f"position {number} cannot be won against best play")
        # Publishing goes on to mark the model on every game.
        largest = max(self.positions, key=partial(_size, game))
        (record,) = play_match(game, game.model(), [largest], self._steps)
        if record.fault or 2 * record.steps_left < self._steps:
            raise FaultyInstance("the model program takes over half of “steps” in a game, so allow more")
        return game.model()


def _size(game: Game[Any], start: str) -> tuple[int, int]:
    position = game.read(start)
    return len(game.moves(position)), game.length(position)


def _check_rules(game: GameName, take: tuple[int, ...], misere: bool) -> None:
    if take and game != "subtraction":
        raise ValueError("“take” is only for the subtraction game")
    if misere and game not in ("subtraction", "nim"):
        raise ValueError("“misere” is only for Nim and the subtraction game")


def _game(name: GameName, take: tuple[int, ...], misere: bool, size: int) -> Game[Any]:
    match name:
        case "subtraction":
            return Subtraction(take, misere)
        case "nim":
            return Nim(misere)
        case "tictactoe":
            return TicTacToe()
    return Hex(size)
