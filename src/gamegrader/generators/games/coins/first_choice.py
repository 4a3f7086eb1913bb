"""The question of which space to choose first. Unless that choice may fail, the last gap is always best."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from pydantic import BaseModel, ConfigDict, Field, StrictInt
from sympy import Rational

from gamegrader.generators import Verdict
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.coins import working
from gamegrader.generators.games.coins.figure import CoinRow
from gamegrader.generators.games.coins.mistakes import Mistake
from gamegrader.solvers import coins as game

_OFFERS = 6
_LEAST_MARGIN = Rational(1, 100)
"""In turns, so that three decimal places settle the choice."""
_QUESTION = "Which space do you choose first? If several are best, give any one."


class Offer(BaseModel):
    """A space that may be chosen first, at a risk."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    space: StrictInt = Field(description="An empty space with a coin to its right.")
    percent: StrictInt = Field(ge=0, le=100, description="The chance that choosing it works.")
    lost: StrictInt = Field(1, ge=1, le=100, description="The turns that it takes if it fails.")

    def turns(self, coins: game.Coins) -> Rational:
        return game.turns_at_risk(coins, self.space, Rational(self.percent, 100), self.lost)

    def turns_sum(self, coins: game.Coins) -> str:
        works = game.turns_after(game.outcomes(coins, self.space))
        fails = f"{100 - self.percent}% × ({self.lost} + {game.expected_turns(coins)})"
        return f"{self.percent}% × {works} + {fails} = {working.with_decimal(self.turns(coins))}"


@dataclass(frozen=True)
class FirstChoice:
    coins: game.Coins
    offers: Sequence[Offer]
    """With none, any space may be chosen, and the choice always works."""

    def prompt(self) -> str:
        if not self.offers:
            return _QUESTION
        offers = "\n".join(
            f"- Space {offer.space} works with chance {offer.percent}%. "
            f"A failure takes {offer.lost} turn{'s' * (offer.lost > 1)}."
            for offer in self.offers
        )
        return (
            "Now suppose that your first choice must be one of these spaces, and may fail. If it works, it "
            "is an ordinary turn. If it fails, no coin moves, and it takes the turns shown. Either way, the "
            f"rest of the game is as usual.\n\n{offers}\n\n{_QUESTION}"
        )

    def best(self) -> list[int]:
        turns = {offer.space: offer.turns(self.coins) for offer in self.offers}
        return [s for s in turns if turns[s] == min(turns.values())] or game.best_spaces(self.coins)

    def refute(self, given: frozenset[int], _: frozenset[int]) -> Verdict:
        best, offers = self.best(), {offer.space: offer for offer in self.offers}
        if (space := min(given.difference(best))) in self.coins:
            return Mistake.OCCUPIED_SPACE(f"Space {space} has a coin, so you cannot choose it.")
        if not offers:
            turns, least = working.turns_sum(self.coins, space), str(game.expected_turns(self.coins))
        elif space in offers:
            turns = offers[space].turns_sum(self.coins)
            least = working.with_decimal(offers[best[0]].turns(self.coins))
        else:
            return Mistake.NOT_OFFERED(f"Space {space} is not among those that you may choose first.")
        proof = f"Space {space} takes {turns} turns on average. A space with a cross takes only {least}."
        hint = f"Another space is quicker on average than {space}."
        return Mistake.SLOWER_SPACE(hint, feedback=[proof, CoinRow(coins=self.coins, marked=best)])

    def solution(self) -> Document:
        best = self.best()
        answer: Document = [
            f"Start with {'space' if len(best) == 1 else 'any of the spaces'} {working.listed(best)}.",
            CoinRow(coins=self.coins, marked=best),
        ]
        if not self.offers:
            return answer
        rows = [[str(offer.space), offer.turns_sum(self.coins)] for offer in self.offers]
        return [
            "A first choice that works takes the turns found above. After one that fails, the whole game is "
            "still to play.",
            Table(header=["Choose", "Expected turns, if it may fail"], rows=rows),
            *answer,
        ]


def random_offers(rng: Random, coins: game.Coins) -> tuple[Offer, ...]:
    """Some in each run of empty spaces. Each is as likely to be best as any other, and the rest are close."""
    spaces = [rng.choice(run) for run in game.choices(coins)]
    spare = [space for space in game.gaps(coins) if space not in spaces]
    spaces += rng.sample(spare, min(len(spare), _OFFERS - len(spaces)))
    rng.shuffle(spaces)

    def taking(turns: Rational, space: int) -> Offer:
        """An offer that takes just this long or a little longer."""
        lost = rng.randint(1, 3)
        works, fails = (game.turns_at_risk(coins, space, Rational(chance), lost) for chance in (1, 0))
        return Offer(space=space, percent=int(100 * (fails - turns) / (fails - works)), lost=lost)

    # No ordinary choice is this much slower than the best, so the risks can make up for the differences.
    winner = taking(game.expected_turns(coins) + Rational(rng.randint(65, 85), 100), spaces[0])
    offers = [winner, *(taking(winner.turns(coins) + _LEAST_MARGIN, space) for space in spaces[1:])]
    return tuple(sorted(offers, key=lambda offer: offer.space))
