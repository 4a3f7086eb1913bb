import pytest

from gamegrader.generators.documents import first_figure
from gamegrader.generators.games.partisan.domineering import Domineering
from gamegrader.generators.games.partisan.hackenbush import Hackenbush
from tests.generators.judging import judge

STALKS = Hackenbush(stalks=["BBRR", "RB"])
BOARD, STRIP = Domineering(rows=["...", "..."]), Domineering(rows=["....", "...."])


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (STALKS, "value", "3/4", "right"),
        (STALKS, "value", "-0.75", "sign-swapped"),
        (STALKS, "value", "0", "edges-counted"),
        (STALKS, "value", "5/8", "halved-too-soon"),
        *((STALKS, "outcome", text, "right") for text in ("L", "Blue", "Left wins whoever starts")),
        (STALKS, "outcome", "Left, whoever starts", "right"),
        (BOARD, "outcome", "whoever moves first", "right"),
        (BOARD, "outcome", "whoever moves second wins", "wrong-outcome"),
        (STALKS, "outcome", "N", "wrong-outcome"),
        (BOARD, "outcome", "first player wins", "right"),
        (BOARD, "outcome", "left", "one-start-tried"),
        *((BOARD, "move", text, "right") for text in ("b1 b2", "B2-B1", "b1b2")),
        (BOARD, "move", "a1 a2", "losing-move"),
        (BOARD, "move", "a1 b1", "players-swapped"),
        (BOARD, "move", "a1 b2", "illegal-move"),
        (BOARD, "move", "none", "win-missed"),
        (STRIP, "move", "none", "right"),
        (STRIP, "outcome", "left", "players-swapped"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_the_winner_follows_from_a_value_that_was_worked_out():
    assert judge(STALKS, "outcome", "right", value="-1/4").score == 1
    assert judge(STALKS, "outcome", "second", value="0").score == 0


def test_a_losing_domino_is_refuted_by_a_game_in_which_right_moves_last():
    played = first_figure(judge(STRIP, "move", "b1 b2").hint).dominoes
    assert tuple(played[0]) == ("b1", "b2") and len(played) % 2 == 0


@pytest.mark.parametrize("rows", [["..", "."], ["x."], ["#"], ["." * 7] * 3])
def test_a_faulty_board_is_refused(rows):
    with pytest.raises(ValueError, match="rows"):
        Domineering(rows=rows)
