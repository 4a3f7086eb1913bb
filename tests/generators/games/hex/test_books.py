from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.hex.books.file_format import book_text, read_book
from gamegrader.generators.games.hex.follow_strategy import HexFollowStrategy
from gamegrader.generators.marking import model_answer
from gamegrader.solvers import FaultyInstance
from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.board import Position, board_of
from gamegrader.solvers.hex.distance import quickest_game
from tests.generators.judging import assert_sound, drawn, judge
from tests.paths import DATA

BOOK = (DATA / "book-5x5.txt").read_text()


def game(moves, book=BOOK):
    return HexFollowStrategy(book=book, moves=moves.split())


GAME = game("d2 c2")


@pytest.mark.parametrize(
    ("moves", "replies"),
    [
        ("d2 c2", "(b2, b3)"),
        ("a1 e1 d4", "(d2, d1, b4)"),
        # The second half turns the game.
        ("e5 a5 b2", "(b4, b5, d2)"),
        # Outside every pattern, the newest answers.
        ("d2 a1 a2", "(b2, c1, c2)"),
        ("d2 b4 a1", "(b2, d4, c5)"),
    ],
)
def test_replies_follow_the_book(moves, replies):
    assert model_answer(game(moves), "replies") == replies


@pytest.mark.parametrize(
    ("part", "text", "code"),
    [
        *(("replies", text, "right") for text in ("b2 b3", "c3 b2 b3", "d2 b2 c2 b3", "c3, d2, b2, c2, b3")),
        ("replies", "d2 b3", "wrong-branch"),
        ("replies", "b2 e5", "off-book"),
        ("replies", "b2", "wrong-count"),
        ("quickest", "a1 b1 a2 b4 a3 a5", "right"),
        ("quickest", "d2 b2 c2 b3 e1 c1 e2 c4 e3 c5", "right"),
        ("quickest", "a1 b1 a2 b4 a3 e5 e4 a5", "not-quickest"),
        ("quickest", "e2 e5 c1 d5 b1 c5 a1", "overlooked-winner"),
        ("quickest", "W: a1, B: b1, W: a2, B: b4, W: a3, B: a5", "right"),
        ("quickest", "a1 b1", "unfinished"),
        ("quickest", "a1 b1 a2 b4 a3 a5 e5", "played-on"),
        ("quickest", "b3 b1", "occupied-cell"),
        ("longest", "b1 c1 b4 d4 d3 c4 c5 d5", "right"),
        ("longest", "a5 d4 a1 c5 a2 c4 a3 c1", "right"),
        ("longest", "b4 d5 c4 c1", "right"),
        ("longest", "b1 c1 d4 b4 a5 b5", "not-longest"),
        ("longest", "b1 c1 b4 c4", "off-book"),
        ("longest", "b1 c1 b4 d4", "unfinished"),
    ],
)
def test_verdicts(part, text, code):
    assert judge(GAME, part, text).code == code


def test_replies_earn_their_share_up_to_the_first_slip():
    outcome = judge(game("d2 a1 a2"), "replies", "b2 b1 c2")
    assert (outcome.code, outcome.score) == ("outside-move", Fraction(1, 3))
    assert "c1" not in to_text(outcome.hint)


def test_a_quickest_finish_follows_the_students_own_replies():
    assert judge(GAME, "quickest", "e2 e5 b3 d5 a3", replies="b2 b4").code == "follow-through"
    assert judge(GAME, "quickest", "e2 e5 b3 d5 a3", replies="b2 b3").code == "occupied-cell"


def test_the_longest_game_agrees_with_trying_every_move():
    for problem in drawn(HexFollowStrategy, 3, size=5, moves=4):
        book_player = problem.book_player

        @cache
        def length(state, book_player=book_player):
            if book_player.is_won(state):
                return 0
            return 1 + max(length(book_player.answer(state, cell).after) for cell in each(state.empty))

        assert len(book_player.longest(problem.game)) == length(problem.game)


@settings(max_examples=60)
@given(st.permutations(list(each(board_of(3).cells))), st.integers(0, 4))
def test_the_quickest_game_agrees_with_trying_every_move(cells, stones):
    position = Position(board_of(3), 0, 0, Player.BLACK)
    for cell in cells[:stones]:
        position = position.play(cell)
    reached = {position}
    for cell in quickest_game(position):
        assert cell & position.empty and not any(one.is_over for one in reached)
        position, reached = position.play(cell), {p.play(c) for p in reached for c in each(p.empty)}
    assert position.is_over


@pytest.mark.parametrize("options", [{}, {"size": 7}, {"book": BOOK, "moves": 2}])
def test_generated_games_are_sound_and_print_all_that_they_need(options):
    for problem in drawn(HexFollowStrategy, 2, **options):
        assert_sound(problem)
        assert "…" not in to_text(problem.statement())


def test_a_book_survives_being_written():
    assert read_book(book_text(*read_book(BOOK))) == read_book(BOOK.replace("\n", " \r\n"))


@pytest.mark.parametrize(
    ("moves", "old", "new", "message"),
    [
        ("a1", '"BM 9"', '"BM nine"', "line 6 of the book: expected RN"),
        ("a1", '"WM 3 4 5 9"', '"WM 3 4 5"', "line 12 of the book: WM counts 3 cells, and lists 2"),
        ("a1", '"BM 9",', "", "line 4 of the book: this branch needs both WM and BM"),
        ("a1", '"RN 3"', '"RN 2"', "pattern 2 is given twice"),
        ("a1", '"RN 1"', '"RN 9"', "no pattern 1"),
        ("a1", '"RN 3"', '"RN 4"', "pattern 3 is missing"),
        ("a1", '"PP 2 4 5"', '"PP 2 4"', "pattern 2 is given too few cells"),
        ("a1", '"BM 9"', '"BM 1"', "pattern 1 plays on a cell that has a stone"),
        ("a1 d2", "", "", "d2 already has a stone"),
        ("c3", "", "", "c3 already has a stone"),
        ("f1", "", "", "f1 is off the 5×5 board"),
        ("a1 e1 d4 a5", "", "", "the game is over after a5"),
    ],
)
def test_bad_games_are_refused(moves, old, new, message):
    with pytest.raises(ValidationError, match=message):
        game(moves, BOOK.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [('"PP 2 5 6"', '"PP 2 3 6"', "overlap"), ('"PP 2 5 6",', "", "runs out"), ('"BM 4"', '"BM 3"', "stone")],
)
def test_an_error_that_lies_ahead_is_found_before_the_game_is_issued(old, new, fault):
    with pytest.raises(FaultyInstance, match=fault):
        model_answer(game("d2 c2", BOOK.replace(old, new)), "longest")
