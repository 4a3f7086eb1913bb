"""The problem type `coins.expected-turns`."""

from functools import cached_property
from random import Random
from typing import Annotated, Self

from pydantic import Field, StrictInt, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import Part, Problem, Verdict, by_key, diagnose, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.coins import working
from gamegrader.generators.games.coins.figure import LAST_SPACE, CoinRow
from gamegrader.generators.games.coins.mistakes import Mistake, mistaken_turns
from gamegrader.generators.games.coins.notation import Spaces
from gamegrader.generators.notation import Number, Rounded, face_value
from gamegrader.solvers import coins as game

MOST_WORKED = 30
_TO_WORK = (
    "How many positions the student works out, the start included. The statement gives the values of the "
    "others that they lead to. With 0 it gives none, and the student works out the whole game."
)


class ExpectedTurns(Problem):
    """Find the least expected number of turns in a solitaire game of chance, and a best first choice.

    Any best `space` is right, and so is a list of them; it has one attempt. Coins may be on spaces 0 to 59.
    Only a few dozen whole games are small enough to work by hand, so by default the student works out three
    positions of a larger game, from values that the statement gives. With `to_work = 0`, a generated game has
    30 positions at most, and a large class will share them.
    """

    name = "coins.expected-turns"
    title = "Expected turns in a game of chance"
    mistakes = Mistake.meanings()

    coins: tuple[Annotated[StrictInt, Field(ge=0, le=LAST_SPACE)], ...] = Field(
        min_length=1, description="The occupied spaces, counted from 0.", examples=[[1, 3, 4, 6]]
    )
    to_work: StrictInt = Field(0, ge=0, le=MOST_WORKED, description=_TO_WORK)

    class Options(Problem.Options):
        coins: int = Field(4, ge=2, le=6, description="The most coins. There may be one fewer.")
        spaces: int = Field(18, ge=4, le=20, description="The most spaces in the row.")
        to_work: int = Field(3, ge=0, le=MOST_WORKED, description=_TO_WORK)

        @model_validator(mode="after")
        def check_room(self) -> Self:
            if self.spaces < self.coins + 2:
                raise ValueError("there is no choice to make unless “spaces” is at least “coins” + 2")
            return self

    @field_validator("coins")
    @classmethod
    def check_coins(cls, coins: game.Coins) -> game.Coins:
        if len(set(coins)) < len(coins):
            raise ValueError("two coins are on one space")
        if max(coins) < len(coins):
            raise ValueError("the game is already over, since no coin has an empty space to its left")
        return tuple(sorted(coins))

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        count = max(options.coins - (rng.random() < 1 / 5), 2)
        spaces = options.spaces if options.to_work else rng.randint(count + 2, options.spaces)
        # A coin on space 0 never moves, so it would only disguise a smaller game.
        coins = tuple(sorted(rng.sample(range(1, spaces), count)))
        is_too_long = (
            not options.to_work and len(game.nearest_positions(coins, MOST_WORKED + 1)) > MOST_WORKED
        )
        if is_too_long or len(game.choices(coins)) < 2:
            return None
        return cls(coins=coins, to_work=options.to_work)

    def statement(self) -> Document:
        home = f"spaces 0 to {len(self.coins) - 1}" if len(self.coins) > 1 else "space 0"
        rules: Document = [
            f"A row of spaces, numbered from 0 at the left, has coins on {working.listed(self.coins)}.",
            CoinRow(coins=self.coins),
            "Each turn, you choose an empty space that has a coin somewhere to its right. One of the coins "
            "to its right is picked at random, each as likely as any other. That coin moves to the nearest "
            "empty space on **its own** left, jumping any coins between: this need not be the space that you "
            f"chose. The game ends when coins fill {home}. You want the least expected number of turns.",
        ]
        if not (given := self.to_work and working.led_to(self._worked)):
            return rules
        return [
            *rules,
            "Here is the least expected number of turns from some later positions. Work out any others that "
            "you need.",
            working.values_table(given, working.common_denominator(self._worked)),
        ]

    @part("turns", weight=4, title="Expected turns")
    def ask_turns(self) -> Part[Rational | Rounded]:
        def refute(given: Rational | Rounded, key: Rational) -> Verdict:
            hint = f"With best play, you can expect {'fewer' if face_value(given) > key else 'more'} turns."
            mistaken = mistaken_turns(self._worked, is_whole_game=not self.to_work)
            mistake, cause = diagnose(given, mistaken, (Mistake.WRONG_TURNS, ""))
            best = game.best_spaces(self.coins)[-1]
            proof = f"Space {best} is best. It takes {working.turns_sum(self.coins, best)} turns on average."
            return mistake(hint, feedback=[f"That is what you get if {cause}." if cause else hint, proof])

        prompt = "With best play, what is the expected number of turns?"
        return Part(prompt, Number(), lambda: game.expected_turns(self.coins), by_key(refute))

    @part("space", title="First choice")
    def ask_space(self) -> Part[frozenset[int]]:
        best = game.best_spaces(self.coins)

        def refute(given: frozenset[int], _: frozenset[int]) -> Verdict:
            if (space := min(given.difference(best))) in self.coins:
                return Mistake.OCCUPIED_SPACE(f"Space {space} has a coin, so you cannot choose it.")
            proof = (
                f"Space {space} takes {working.turns_sum(self.coins, space)} turns on average. "
                f"A space with a cross takes only {game.expected_turns(self.coins)}."
            )
            hint = f"Another space is quicker on average than {space}."
            return Mistake.SLOWER_SPACE(hint, feedback=[proof, CoinRow(coins=self.coins, marked=best)])

        prompt = "Which space do you choose first? If several are best, give any one."
        mark = by_key(refute, is_right=lambda given, _: given.issubset(best))
        return Part(prompt, Spaces(self.coins[-1] + 1), lambda: frozenset(best[-1:]), mark, one_attempt=True)

    def solution(self) -> Document:
        best, shortcut = game.best_spaces(self.coins), working.shortcut(self.coins)
        later = working.led_to(self._worked)
        denominator = working.common_denominator(self._worked) if later else 1
        method: Document = [
            "Work from the end back: a finished game needs 0 turns. In each position, see what each coin's "
            "move would leave. Choosing a space costs one turn, plus the average of what is still needed "
            "after a coin to its right moves. Empty spaces side by side are the same choice.",
            *(block for coins in self._worked for block in working.worked_out(coins, denominator)),
            f"So expect {game.expected_turns(self.coins)} turns, and start with "
            f"{'space' if len(best) == 1 else 'any of the spaces'} {working.listed(best)}.",
            CoinRow(coins=self.coins, marked=best),
        ]
        if self.to_work or not later:
            return [*method, shortcut]
        lead = "This game has too many positions to list. After one turn, the pattern at the end gives:"
        return [lead, working.values_table(later, denominator), *method, shortcut]

    def difficulty(self) -> int:
        """The averages to take."""
        positions = game.nearest_positions(self.coins, self.to_work or MOST_WORKED)
        return sum(len(game.choices(coins)) for coins in positions)

    def canonical(self) -> tuple[int, ...]:
        """Coins that are already home play no part."""
        home = game.gaps(self.coins)[0]
        return (self.to_work, *(coin - home for coin in self.coins[home:]))

    @cached_property
    def _worked(self) -> list[game.Coins]:
        """The positions that the solution works out, from the end back."""
        positions = game.nearest_positions(self.coins, self.to_work or MOST_WORKED + 1)
        return positions if len(positions) <= MOST_WORKED else [self.coins]
