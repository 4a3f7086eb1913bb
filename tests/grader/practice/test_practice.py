import re
from itertools import cycle
from random import Random

import pytest
from playwright.sync_api import expect

from gamegrader.generators import registry
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import LIVE, Practice
from gamegrader.grader.practice import guard, service
from gamegrader.grader.worker import leases
from tests.grader.harness.browsing import audit, click, enter, fill, hosted, post, see, sign_in, watch
from tests.grader.harness.doors import JOSE, QUIZ_FILE, ZOE, queued, run

MENU = "/courses/games/practice"
NOUGHTS = '[[question]]\nid = "x"\nproblem = "tictactoe.best-move"\npoints = 1\n'
HEAD = 'slug = "work"\ntitle = "Work"\n'
OPEN, CLOSED = "due = 2130-01-01T12:00:00\n", "due = 2020-01-01T12:00:00\n"
HIDDEN = ['mode = "paper"\n', "opens = 2129-01-01T12:00:00\n"]
ENDING = re.compile("You win|solver wins|a draw")


def asking(when, problem, *instances):
    """An assignment with a question on each instance."""
    return (
        HEAD
        + when
        + "".join(
            f'[[question]]\nid = "q{number}"\nproblem = "{problem}"\npoints = 1\ninstance = {{ {fields} }}\n'
            for number, fields in enumerate(instances)
        )
    )


def deal(monkeypatch, *instances):
    """Practice draws these in turn."""
    dealt = cycle(instances)
    monkeypatch.setattr(registry, "generate", lambda kind, *_: kind(**next(dealt)))


def begin(games, **chosen):
    address = post(browser := sign_in(games, ZOE), MENU, **chosen).location
    games.work()
    return browser, address


def game_at(games, address):
    with games.site.read() as db:
        return service.game_of(db.get_one(Practice, int(address.rpartition("/")[2])))


def play_out(games, browser, address):
    """Plays the first legal move until the page gives a result, and gives the finished game."""
    while not ENDING.search(browser.get(address).text):
        assert (
            post(browser, address, **{"answer.move": game_at(games, address).legal()[0]}).status_code == 303
        )
        games.work()
    return game_at(games, address)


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


@pytest.mark.parametrize("kind", registry.practice_games().values(), ids=lambda kind: kind.title)
def test_the_solver_never_loses_a_position_that_it_can_hold(kind):
    problem, rng = registry.problem_type(kind.problem), Random(0)
    for seed in range(8):
        start = registry.generate(problem, problem.Options(**kind.options[0]), str(seed))
        game = kind(start.model_dump(mode="json"), [])
        is_lost = "result" in start.weights and start.ask("result").solve() == "lose"
        # The solver takes the first player's side, which a generated position favours.
        while legal := game.legal():
            game = kind(game.start, [*game.moves, rng.choice(legal) if len(game.moves) % 2 else game.best()])
        assert is_lost or game.is_drawn() or len(game.moves) % 2


@pytest.mark.parametrize("when", [CLOSED, *HIDDEN])
def test_a_game_goes_on_through_positions_that_no_student_is_working_on(games, monkeypatch, when):
    games.publish(asking(when, "nim.winning-moves", "piles = [2, 5, 9]", "piles = [5, 9]"))
    deal(monkeypatch, {"piles": [2, 5, 9]})
    assert play_out(games, *begin(games, game="nim.winning-moves")).moves[:2] == ["2->0", "9->5"]


def test_a_game_goes_on_when_an_assignment_opens(games, monkeypatch):
    deal(monkeypatch, {"piles": [2, 5, 9]})
    begun = begin(games, game="nim.winning-moves")
    games.publish(asking(OPEN, "nim.winning-moves", "piles = [5, 9]"))
    assert play_out(games, *begun).moves[:2] == ["2->0", "9->5"]


def test_nim_is_played_with_fewer_piles_than_a_graded_position_has(games):
    games.publish(asking(OPEN, "nim.pile-targets", "piles = [13, 14, 15]", "piles = [2, 16]"))
    # Even where this start could not lead there, or the starts that are missing would give it away.
    assert {
        len(play_out(games, *begin(games, game="nim.winning-moves")).start["piles"]) for _ in range(4)
    } == {2}


def test_a_game_that_cannot_avoid_graded_positions_does_not_begin(games):
    games.publish(asking(OPEN, "nim.state-graph", "piles = [2, 1]"))
    browser, address = begin(games, game="nim.winning-moves")
    assert "This game is off" in browser.get(address).text


def test_hex_starts_where_no_graded_position_can_be_reached(games, monkeypatch):
    games.publish(asking(OPEN, "hex.winning-moves", 'size = 3, black = ["a1", "b2"], white = ["c1", "a3"]'))
    starts = ({"size": 3, "black": [black], "white": ["c1"]} for black in ("a1", "a2"))
    deal(monkeypatch, *starts)
    assert play_out(games, *begin(games, game="hex.winning-moves")).start["black"] == ["a2"]


def test_a_game_that_stopped_on_the_solvers_turn_can_go_on(games):
    browser, address = begin(games, game="nim.winning-moves")
    stopped = "The solver will not play on: this position is in an assignment."
    with games.site.write() as db:
        db.get_one(Practice, 1).state = {
            "instance": {"piles": [2, 5, 9]},
            "moves": ["2->0"],
            "error": stopped,
        }
    assert "Let the solver move" in (text := browser.get(address).text) and stopped not in text
    assert [post(browser, address, form="resume").status_code for _ in range(2)] == [303, 303]
    games.work()
    assert game_at(games, address).moves == ["2->0", "9->5"]
    play_out(games, browser, address)


@pytest.mark.parametrize("when", HIDDEN)
def test_practice_shows_no_sign_of_a_hidden_exam(games, monkeypatch, when):
    def menu():
        return re.findall(r"<button.*?</button>", browser.get(MENU).text, re.S)

    monkeypatch.setattr(registry.problem_type("nim.state-graph"), "has_few_instances", True)
    browser = sign_in(games, ZOE)
    before = menu()
    games.publish(asking(when, "nim.state-graph", "piles = [3, 2]") + NOUGHTS)
    assert menu() == before
    play_out(games, *begin(games, game="tictactoe.best-move"))
    # Among so few, the one that never came up would be the exam's.
    deal(monkeypatch, {"piles": [3, 2]})
    assert "Solution" in browser.get(begin(games, problem="nim.state-graph")[1]).text


@pytest.mark.parametrize("when", [OPEN, 'mode = "paper"\nopens = 2020-01-01T12:00:00\n'])
def test_a_kept_problem_is_withheld_while_its_type_is_off(games, when):
    browser, address = begin(games, problem="tictactoe.best-move")
    assert "Solution" in browser.get(address).text
    games.publish(HEAD + when + NOUGHTS)
    assert browser.get(address).status_code == 409


def test_a_type_with_few_instances_comes_back_whole(games, monkeypatch):
    monkeypatch.setattr(registry.problem_type("nim.state-graph"), "has_few_instances", True)
    games.publish(asking(CLOSED, "nim.state-graph", "piles = [3, 2]"))
    deal(monkeypatch, {"piles": [3, 2]})
    browser, address = begin(games, problem="nim.state-graph")
    assert "Solution" in browser.get(address).text


def test_a_verdict_is_shown_only_for_the_answer_that_it_is_about(games, monkeypatch):
    deal(monkeypatch, {"piles": [45, 43, 7]})
    browser, address = begin(games, problem="nim.winning-moves")
    for nimsum in ("1", "2"):
        post(browser, address, **{"answer.nimsum": nimsum})
    # With two workers, the later check can finish first.
    for job in reversed(list(queued(games.site, LIVE))):
        leases.run(games.site, job)
    assert "Not right yet" in browser.get(address).text


def test_what_is_typed_during_a_check_stays(games, page, monkeypatch):
    deal(monkeypatch, {"piles": [45, 43, 7]})
    _, address = begin(games, problem="nim.winning-moves")
    errors, work = watch(page), games.work
    monkeypatch.setattr(games, "work", lambda: None)
    with hosted(games) as url:
        enter(page, url, ZOE)
        page.goto(url + address)
        fill(page, answer__nimsum="1")
        click(page, "Check")
        see(page, "Checking…")
        fill(page, answer__moves="45->44")
        page.get_by_text("Solution", exact=True).click()
        (box := page.locator("[name='answer.moves']")).focus()
        work()
        see(page, "Correct")
        expect(page.locator("main")).not_to_contain_text("Checking…")
        expect(box).to_have_value("45->44")
        expect(box).to_be_focused()
        expect(page.locator("details", has_text="Solution")).to_have_attribute("open", "")
        audit(page, "practice-checked")

        for _ in range(service.MOST_JOBS_A_PERSON + 1):
            with page.expect_response(
                lambda sent: sent.request.method == "POST" and sent.url.endswith(address)
            ):
                click(page, "Check")
        see(page, "still being worked on")
        expect(box).to_have_value("45->44")
    assert errors == []
