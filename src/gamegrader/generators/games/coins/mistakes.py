"""The mistakes in the coin game, and the expected turns that each leads to."""

from gamegrader.generators import MistakenAnswers, NamedMistake
from gamegrader.solvers import coins as game


class Mistake(NamedMistake):
    FIRST_TURN_UNCOUNTED = "Averaged what is left after the first turn, without adding that turn."
    POOR_FIRST_CHOICE = "Gave the expected turns after a first choice that is not best."
    MAXIMISED = "Took the worst choice in each position."
    AVERAGED_CHOICES = "Averaged over the spaces, as if they were chosen at random too."
    MOVED_TO_CHOSEN_SPACE = "Moved the coin to the chosen space, not to the nearest empty one."
    COUNTED_DISTANCE = "Added the distances that the coins travel, as if none could jump."
    WRONG_TURNS = "Gave some other number of turns."
    OCCUPIED_SPACE = "Chose a space that has a coin."
    NOT_OFFERED = "Chose a space that is not among those offered."
    SLOWER_SPACE = "Chose a space after which more turns are expected."


def mistaken_turns(worked: list[game.Coins], is_whole_game: bool) -> MistakenAnswers[tuple[Mistake, str]]:
    """Each mistake with its cause in words. `worked` is the positions to work out, with the start last."""

    def to_chosen_space(coins: game.Coins, space: int) -> list[game.Coins]:
        return [game.moved(coins, coin, space) for coin in game.to_the_right(coins, space)]

    start = worked[-1]
    yield (Mistake.FIRST_TURN_UNCOUNTED, "the first turn is not counted"), game.expected_turns(start) - 1
    for space, *_ in game.choices(start)[:-1]:
        turns = game.turns_after(game.outcomes(start, space))
        yield (Mistake.POOR_FIRST_CHOICE, f"you start with space {space}"), turns
    yield (Mistake.COUNTED_DISTANCE, "coins never jump"), sum(start) - sum(range(len(start)))
    yield (Mistake.MAXIMISED, "you take the slowest choice each time"), game.work_back(worked, max)
    yield (Mistake.AVERAGED_CHOICES, "you choose spaces at random"), game.work_back(worked, game.mean)
    if is_whole_game:
        turns = game.work_back(worked, results=to_chosen_space)
        yield (Mistake.MOVED_TO_CHOSEN_SPACE, "the coin moves to the space that you chose"), turns
