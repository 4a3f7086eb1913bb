"""The ways in which a program loses a game."""

from gamegrader.generators import NamedMistake


class Mistake(NamedMistake):
    NO_FUNCTION = "The program has no function called `move`."
    RUN_TIME_ERROR = "The program stops with an error."
    OUT_OF_STEPS = "The program runs out of steps: it is too slow, or never stops."
    RETURNS_NOTHING = "`move` returns None."
    PRINTS_THE_MOVE = "`move` prints, and returns nothing."
    CHANGES_THE_POSITION = "`move` changes the position instead of returning a move."
    WRONG_TYPE = "`move` returns something that is not in the form of a move."
    ILLEGAL_MOVE = "A move that the rules do not allow."
    COUNTS_FROM_ONE = (
        "Piles, rows or columns are counted from 1.",
        "It seems to count from 1, but the count starts at 0.",
    )
    SWAPPED = (
        "The two numbers of a move are the wrong way round.",
        "It seems to give the two numbers the wrong way round.",
    )
    GIVES_WHAT_IS_LEFT = (
        "The stones to leave, for the stones to take.",
        "It seems to give the number of stones to leave, and not the number to take.",
    )
    WRONG_ENDING = (
        "Normal play for misère, or misère for normal play.",
        "Read again who wins at the end: it seems to play for the opposite.",
    )
    MISSES_A_WIN = "A move that throws the win away, where another won at once.", "It could have won at once."
    IGNORES_A_THREAT = "A move that lets the solver win at once.", "It lets the solver win at once."
    THROWS_THE_WIN = "Any other move that throws the win away."
