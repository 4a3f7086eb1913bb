from random import Random

import pytest

from gamegrader.generators import registry
from gamegrader.grader.courses import service as courses
from gamegrader.grader.practice import guard
from gamegrader.grader.practice.games import GAMES

from .browsing import post, sign_in
from .doors import JOSE, QUIZ_FILE, ZOE, run

MENU = "/courses/games/practice"
NOUGHTS = '[[question]]\nid = "x"\nproblem = "tictactoe.best-move"\npoints = 1\n'


def test_a_graded_position_is_known_in_any_order_and_under_any_type(quiz):
    with quiz.site.read() as db:
        for name in ("nim.winning-moves", "nim.pile-targets"):
            kind = registry.problem_type(name)
            graded = guard.Graded(db, courses.find(db, "games"), kind)
            asked = ([7, 45, 43], [113, 73, 76, 99], [7, 45, 42])
            assert [graded.has(kind(piles=piles)) for piles in asked] == [True, True, False]


def test_practice_never_draws_a_graded_instance(quiz, monkeypatch):
    monkeypatch.setattr(registry, "generate", lambda kind, *_: kind(piles=[45, 43, 7]))
    address = post(browser := sign_in(quiz, ZOE), MENU, problem="nim.pile-targets").location
    quiz.work()
    assert "Every problem of this type is in an assignment" in browser.get(address).text
    assert sign_in(quiz, JOSE).get(address).status_code == 404


def test_a_type_with_few_instances_is_off_while_it_is_graded(games, clock):
    games.publish(QUIZ_FILE.replace("2130", "2030") + NOUGHTS)
    browser = sign_in(games, ZOE)
    assert [
        post(browser, MENU, **{kind: "tictactoe.best-move"}).status_code for kind in ("problem", "game")
    ] == [409, 409]
    run(
        "adjust",
        "extend",
        "games",
        "quiz",
        "--student",
        JOSE,
        "--due",
        "2030-02-09 12:00",
        "--reason",
        "r",
        "-y",
    )
    clock("2030-02-05 12:00")
    assert post(browser, MENU, game="tictactoe.best-move").status_code == 409
    clock("2030-02-10 12:00")
    assert post(browser, MENU, game="tictactoe.best-move").status_code == 303


def test_a_bad_move_is_refused_beside_its_box(games):
    address = post(browser := sign_in(games, ZOE), MENU, game="nim.winning-moves").location
    games.work()
    refused = post(browser, address, **{"answer.move": "99->1"})
    assert (
        refused.status_code == 422 and 'value="99-&gt;1"' in refused.text and "is not a move" in refused.text
    )


@pytest.mark.parametrize("kind", GAMES.values(), ids=lambda kind: kind.title)
def test_the_solver_never_loses_a_position_that_it_can_hold(kind):
    problem, rng = registry.problem_type(kind.problem), Random(0)
    for seed in range(8):
        start = registry.generate(problem, problem.Options(**kind.options), str(seed))
        game = kind(start.model_dump(mode="json"), [])
        is_lost = "result" in start.weights and start.ask("result").solve() == "lose"
        # The solver takes the first player's side, which a generated position favours.
        while legal := game.legal():
            game = kind(game.start, [*game.moves, rng.choice(legal) if len(game.moves) % 2 else game.best()])
        assert is_lost or game.is_drawn() or len(game.moves) % 2
