"""The tables of the coin game: values that are given, and values worked from the end back."""

from collections.abc import Sequence
from math import lcm

from sympy import Rational

from gamegrader.generators.documents import Document, Table
from gamegrader.solvers import coins as game
from gamegrader.solvers.coins import Coins


def listed(spaces: Sequence[int]) -> str:
    return ", ".join(map(str, spaces))


def led_to(worked: Sequence[Coins]) -> list[Coins]:
    """The other unfinished positions whose values are needed to work these out."""
    results = {after for coins in worked for after in game.successors(coins)}
    return sorted(filter(game.gaps, results.difference(worked)))


def common_denominator(worked: Sequence[Coins]) -> int:
    return lcm(*(game.expected_turns(coins).denominator for coins in (*worked, *led_to(worked))))


def _over(denominator: int, coins: Coins) -> str:
    """A position's value, over a common denominator to make adding easy, or in lowest terms if that is 1."""
    turns = game.expected_turns(coins)
    return f"{turns * denominator}/{denominator}" if denominator > 1 and turns else str(turns)


def values_table(positions: Sequence[Coins], denominator: int) -> Table:
    rows = [[listed(coins), _over(denominator, coins)] for coins in positions]
    return Table(header=["Coins on", "Expected turns"], rows=rows)


def worked_out(coins: Coins, denominator: int) -> Document:
    """Where each coin would go, and then what each choice costs."""
    results = game.successors(coins)
    moves = [
        [f"{coin} → {min(set(after) - set(coins))}", listed(after), _over(denominator, after)]
        for coin, after in zip(coins[-len(results) :], results, strict=True)
    ]
    choices = [
        [_run(run), listed(game.to_the_right(coins, run[0])), turns_sum(coins, run[0], denominator)]
        for run in game.choices(coins)
    ]
    least = " = ".join(dict.fromkeys([str(game.expected_turns(coins)), _over(denominator, coins)]))
    return [
        f"**With coins on {listed(coins)}**",
        Table(header=["Move", "Leaves coins on", "Turns still needed"], rows=moves),
        Table(header=["Choose", "Coins that may move", "Expected turns"], rows=choices),
        f"The least is {least}.",
    ]


def _run(spaces: Sequence[int]) -> str:
    return str(spaces[0]) if len(spaces) == 1 else f"{spaces[0]}–{spaces[-1]}"


def turns_sum(coins: Coins, space: int, denominator: int = 1) -> str:
    """As in `1 + (3/2 + 1)/2 = 9/4 = 2.250`. The decimal makes choices easy to compare."""
    results = game.outcomes(coins, space)
    terms = " + ".join(_over(denominator, after) for after in results)
    average = terms if len(results) == 1 else f"({terms})/{len(results)}"
    return f"1 + {average} = {with_decimal(game.turns_after(results))}"


def with_decimal(turns: Rational) -> str:
    decimal = "" if turns.is_integer else f" {'≈' if 1000 % turns.denominator else '='} {float(turns):.3f}"
    return f"{turns}{decimal}"


def shortcut(coins: Coins) -> str:
    counts = [(len(run), len(game.to_the_right(coins, run[0]))) for run in game.choices(coins)]
    terms = " + ".join(f"{f'{times}·' if times > 1 else ''}H({count})" for times, count in counts)
    return (
        "There is a pattern, by which you can check. An empty space with m coins to its right costs "
        "H(m) = 1 + 1/2 + … + 1/m turns, so long as you always choose in the last run of empty spaces. "
        f"Here that is {terms} = {game.expected_turns(coins)}."
    )
