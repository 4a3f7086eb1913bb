import pytest

from gamegrader.generators.documents import to_svg, to_text
from gamegrader.generators.documents.blocks import from_json, to_json
from gamegrader.generators.games.coins.expected_turns import ExpectedTurns
from gamegrader.generators.games.coins.figure import CoinRow
from gamegrader.solvers import coins as game
from tests.generators.judging import assert_sound, drawn, judge

GAME, SMALL, TIED = (ExpectedTurns(coins=coins) for coins in ([1, 3, 4, 6], [1, 4], [0, 2, 5]))


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (GAME, "turns", "59/12", "right"),
        (GAME, "turns", "4 11/12", "right"),
        (GAME, "turns", "4.917", "right"),
        (GAME, "turns", "4.918", "wrong-turns"),
        (GAME, "turns", "47/12", "first-turn-uncounted"),
        (GAME, "turns", "85/16", "poor-first-choice"),
        (GAME, "turns", "8", "counted-distance"),
        # From (1, 3) the two choices take 11/4 and 5/2 turns, and from (1, 4) they take 15/4 and 7/2.
        (SMALL, "turns", "31/8", "maximised"),
        (SMALL, "turns", "59/16", "averaged-choices"),
        (SMALL, "turns", "3/2", "moved-to-chosen-space"),
        (GAME, "space", "2", "slower-space"),
        (GAME, "space", "2 or 5", "slower-space"),
        (GAME, "space", "6", "occupied-space"),
        *(
            (GAME, "space", text, "right")
            for text in ("5", "5.", "5.0", "space 5", "Space #5", "five", "s = 5")
        ),
        *((GAME, "space", text, "right") for text in ("I choose the empty space 5", "The best space is 5")),
        *((TIED, "space", text, "right") for text in ("3", "4", "3 or 4", "{3, 4}", "any of spaces 3 and 4")),
        *(
            (GAME, "space", text, "unreadable")
            for text in ("7", "-1", "6 -> 5", "not 5", "2.5", "1. space 5")
        ),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


@pytest.mark.parametrize(
    ("coins", "cause"),
    [
        ([], "at least 1"),
        ([1, 1], "one space"),
        ([1, 0], "already over"),
        ([True], "integer"),
        ([1.5], "integer"),
        ([-1], "greater than"),
        ([10**30], "less than"),
    ],
)
def test_an_illegal_row_is_refused(coins, cause):
    with pytest.raises(ValueError, match=f"(?s)coins.*{cause}"):
        ExpectedTurns(coins=coins)


@pytest.mark.parametrize(
    "options", [{}, {"to_work": 0}, {"coins": 2, "spaces": 4}, {"coins": 6, "spaces": 20, "to_work": 30}]
)
def test_generated_games_have_a_choice_to_make(options):
    for problem in drawn(ExpectedTurns, 3, **options):
        assert_sound(problem)
        assert game.best_spaces(problem.coins) != game.gaps(problem.coins)


@pytest.mark.parametrize("coins", [[1], [59], range(30, 60), range(1, 60, 2)])
def test_the_smallest_and_largest_games_are_solved_and_marked(coins):
    assert_sound(problem := ExpectedTurns(coins=coins))
    assert judge(problem, "turns", "1/7").code == "wrong-turns"


def test_the_values_given_are_enough_and_do_not_include_the_start():
    for problem in drawn(ExpectedTurns, 10):
        known = {tuple(map(int, row[0].split(","))) for row in problem.statement()[-1].rows}
        assert problem.coins not in known
        for coins in game.nearest_positions(problem.coins, problem.to_work):
            assert known.issuperset(filter(game.gaps, game.successors(coins)))
            known.add(coins)


def test_coins_that_are_home_make_no_new_question():
    assert (
        TIED.canonical() == SMALL.canonical() == ExpectedTurns(coins=[4, 1]).canonical() != GAME.canonical()
    )


def test_the_figure_shows_coins_and_crosses():
    figure = CoinRow(coins=(1, 3), marked=(2,))
    assert to_text([figure]).split() == [".", "O", "x", "O", "0", "1", "2", "3"]
    assert to_svg(figure).count("<circle") == 2
    assert from_json(to_json([figure]))[0].description() == figure.description()


def test_the_solution_shows_where_each_value_comes_from():
    text = " ".join(to_text(ExpectedTurns(coins=[0, 2, 3, 6], to_work=1).solution()).split())
    assert "With coins on 0, 2, 3, 6" in text
    assert "2 → 1 0, 1, 3, 6 21/6 3 → 1 0, 1, 2, 6 18/6 6 → 5 0, 2, 3, 5 17/6" in text
    assert "1 2, 3, 6 1 + (21/6 + 18/6 + 17/6)/3 = 37/9 ≈ 4.111 4–5 6 1 + 17/6 = 23/6 ≈ 3.833" in text


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("10–14", "correct"),
        ("any space from 10 to 14", "correct"),
        ("8-14", "wrong"),
        ("10-16", "unreadable"),
        ("15 to 14", "unreadable"),
    ],
)
def test_a_run_of_spaces_stands_for_each_of_them(text, status):
    assert judge(ExpectedTurns(coins=[1, 5, 9, 15], to_work=3), "space", text).status == status
