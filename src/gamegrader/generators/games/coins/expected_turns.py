"""The problem type `coins.expected-turns`."""

from functools import cached_property
from random import Random
from typing import Annotated, Self

from pydantic import Field, StrictInt, ValidationInfo, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import Part, Problem, Verdict, by_key, diagnose, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.coins import working
from gamegrader.generators.games.coins.figure import LAST_SPACE, CoinRow
from gamegrader.generators.games.coins.first_choice import FirstChoice, Offer, random_offers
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

    In the plain game the last run of empty spaces is always best. So by default `space` is a choice among six
    `offers`, each of which may fail at a cost, and any of which is as likely to be best. `turns` is about the
    plain game either way.
    """

    name = "coins.expected-turns"
    title = "Expected turns in a game of chance"
    mistakes = Mistake.meanings()

    coins: tuple[Annotated[StrictInt, Field(ge=0, le=LAST_SPACE)], ...] = Field(
        min_length=1, description="The occupied spaces, counted from 0.", examples=[[1, 3, 4, 6]]
    )
    to_work: StrictInt = Field(0, ge=0, le=MOST_WORKED, description=_TO_WORK)
    offers: tuple[Offer, ...] = Field(
        (), description="For `space`: the first choices, with their risks. By default any space, at no risk."
    )

    class Options(Problem.Options):
        coins: int = Field(4, ge=2, le=6, description="The most coins. There may be one fewer.")
        spaces: int = Field(18, ge=4, le=20, description="The most spaces in the row.")
        to_work: int = Field(3, ge=0, le=MOST_WORKED, description=_TO_WORK)
        may_fail: bool = Field(
            True, description="For `space`, the first choice may fail. Otherwise the last gap is always best."
        )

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

    @field_validator("offers")
    @classmethod
    def check_offers(cls, offers: tuple[Offer, ...], info: ValidationInfo) -> tuple[Offer, ...]:
        spaces = [offer.space for offer in offers]
        for space in spaces if "coins" in info.data else ():
            if space not in game.gaps(info.data["coins"]):
                raise ValueError(f"space {space} is not an empty space with a coin to its right")
            if spaces.count(space) > 1:
                raise ValueError(f"space {space} is offered twice")
        return offers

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
        offers = random_offers(rng, coins) if options.may_fail else ()
        return cls(coins=coins, to_work=options.to_work, offers=offers)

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
        choice = FirstChoice(self.coins, self.offers)
        mark = by_key(choice.refute, is_right=lambda given, _: given.issubset(choice.best()))
        spaces = Spaces(self.coins[-1] + 1)
        return Part(choice.prompt(), spaces, lambda: frozenset(choice.best()[-1:]), mark, one_attempt=True)

    def solution(self) -> Document:
        shortcut = working.shortcut(self.coins)
        later = working.led_to(self._worked)
        denominator = working.common_denominator(self._worked) if later else 1
        method: Document = [
            "Work from the end back: a finished game needs 0 turns. In each position, see what each coin's "
            "move would leave. Choosing a space costs one turn, plus the average of what is still needed "
            "after a coin to its right moves. Empty spaces side by side are the same choice.",
            *(block for coins in self._worked for block in working.worked_out(coins, denominator)),
            f"So expect {game.expected_turns(self.coins)} turns.",
            *FirstChoice(self.coins, self.offers).solution(),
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
        """Coins that are already home play no part, and other `offers` leave most of the work the same."""
        home = game.gaps(self.coins)[0]
        return (self.to_work, *(coin - home for coin in self.coins[home:]))

    @cached_property
    def _worked(self) -> list[game.Coins]:
        """The positions that the solution works out, from the end back."""
        positions = game.nearest_positions(self.coins, self.to_work or MOST_WORKED + 1)
        return positions if len(positions) <= MOST_WORKED else [self.coins]
