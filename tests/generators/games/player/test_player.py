from fractions import Fraction
from functools import cache
from random import Random

import pytest
from pydantic import ValidationError

from gamegrader.generators.conformance.checks import lazy_faults
from gamegrader.generators.conformance.lazy_students import GUESSER
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.generators.documents import Figure, to_html, to_text
from gamegrader.generators.documents.blocks import from_json, to_json
from gamegrader.generators.games.player.boards import Hex, TicTacToe
from gamegrader.generators.games.player.figures import HexReplay, PilesReplay, TicTacToeReplay
from gamegrader.generators.games.player.heaps import Nim, Subtraction
from gamegrader.generators.games.player.match import play_match
from gamegrader.generators.games.player.player import Player
from gamegrader.generators.marking import model_answer
from gamegrader.solvers import FaultyInstance
from tests.generators.games.player import programs
from tests.generators.judging import assert_sound, drawn, judge

NIM = Player(game="nim", positions=["3 4 5", "2 7"], steps=10_000)
NOUGHTS = Player(game="tictactoe", positions=["xo./.../..."])


@cache
def own(game, **options):
    return drawn(Player, 1, game=game, games=8, **options)[0]


def body(*lines):
    return "def move(position):\n" + "\n".join(f"    {line}" for line in lines)


def figure_of(document):
    (figure,) = (block for block in document if isinstance(block, Figure))
    return figure


@pytest.mark.parametrize(
    ("game", "starts", "end"),
    [
        (Nim(False), ["1 3 4", "2 2 3"], lambda _: -1),
        (Nim(True), ["1 3 4", "1 1 1 2"], lambda _: 1),
        (Subtraction((2, 5, 6), False), ["40"], lambda _: -1),
        (Subtraction((2, 5, 6), True), ["40"], lambda _: 1),
        (TicTacToe(), ["xo./..o/..."], lambda position: -position.has_line),
        (Hex(3), ["b../.w./..w"], lambda _: -1),
    ],
)
def test_in_every_position_the_solver_plays_as_the_definition_says(game, starts, end):
    @cache
    def value(position):
        if not (moves := game.moves(position)):
            return end(position)
        values = {move: -value(game.play(position, move)) for move in moves}
        assert game.value(position) == max(values.values()) == values[game.reply(position, moves[0])]
        assert game.winning_moves(position) == [move for move in moves if values[move] == 1]
        return max(values.values())

    for start in starts:
        value(game.read(start))
    assert value.cache_info().currsize > 30


def test_a_solver_that_is_lost_blocks_and_leaves_few_winning_replies():
    noughts, nim = TicTacToe(), Nim(False)
    assert noughts.reply(noughts.play(noughts.read("xo./.../..."), (1, 1)), (1, 1)) == (2, 2)
    # Taking one stone from the first pile would leave three winning replies.
    assert len(nim.winning_moves(nim.play((2, 5, 7), nim.reply((2, 5, 7), (0, 9))))) == 1
    # It takes few stones, but not the number that the program could simply take again.
    assert (nim.reply((6, 6), (0, 3)), nim.reply((6, 6), (0, 1))) == ((0, 1), (0, 2))


@pytest.mark.parametrize(
    ("game", "options", "program"),
    [
        ("subtraction", {"take": (2, 3, 7)}, programs.SUBTRACTION.format(take=(2, 3, 7), misere=False)),
        (
            "subtraction",
            {"take": (1, 4, 6), "misere": True, "stones": 100},
            programs.SUBTRACTION.format(take=(1, 4, 6), misere=True),
        ),
        ("nim", {}, programs.NIM),
        ("nim", {"misere": True}, None),
        ("tictactoe", {}, programs.TICTACTOE),
        ("hex", {}, programs.HEX),
    ],
    ids=lambda it: it if it in ("subtraction", "nim", "tictactoe", "hex") else "",
)
def test_any_right_program_wins_every_game_and_a_lazy_one_does_not(game, options, program):
    problem = own(game, **options)
    assert_sound(problem)
    assert not program or judge(problem, "code", program).status == "correct"
    notation, (start, move) = problem.ask("code").notation, problem._game.example()
    assert move in problem._game.winning_moves(problem._game.read(start))
    assert judge(problem, "code", notation.starter).status == "unreadable"
    assert judge(problem, "code", f"{notation.starter}\nchanged = True").score == 0
    assert judge(problem, "code", notation.guess(Random(0))).score <= Fraction(1, 4)


def test_the_mark_is_the_share_won_and_a_hint_shows_one_game_but_no_count():
    problem = Player(game="nim", positions=["2 7", "3 4 5", "1 4", "9 6 2"])
    program = body(
        "a, b, *others = position",
        "if not others:",
        "    return (0, a - b) if a > b else (1, b - a)",
        "return position.index(max(position)), 1",
    )
    outcome = judge(problem, "code", program)
    assert (outcome.score, outcome.code) == (Fraction(1, 2), "throws-the-win")
    hint, feedback, figure = to_text(outcome.hint), to_text(outcome.feedback), figure_of(outcome.hint)
    assert "Move 1 threw the win away: line 5 returned (2, 1)" in hint and ">>> move([3, 4, 5])" in hint
    assert (figure.sizes, figure.play[0], figure.thrown, figure.better) == ((3, 4, 5), "(2, 1)", 1, "(0, 2)")
    assert sum(int(move[4]) for move in figure.play) == 12 and len(figure.play) % 2 == 0
    assert "2 of 4" in feedback and "[9, 6, 2]" in feedback
    assert "of 4" not in hint and "9, 6, 2" not in hint + to_text(problem.statement())


def test_a_table_of_the_moves_that_hints_give_away_wins_nothing():
    problem, table = own("nim"), {}
    for _ in range(3):
        program = body(f"return {table}.get(str(position), (position.index(max(position)), 1))")
        outcome = judge(problem, "code", program)
        assert outcome.score == 0
        shown = to_text(outcome.hint).partition(">>> move(")[2].partition(")")[0]
        assert shown not in table
        table[shown] = tuple(map(int, figure_of(outcome.hint).better.strip("()").split(",")))


@pytest.mark.parametrize(
    ("program", "code", "words"),
    [
        ("def play(position):\n    return 0, 2", "no-function", "no function called move"),
        ("move = 0, 2", "no-function", "def move(position):"),
        (body("n = 0", "return position[9]"), "run-time-error", "error on line 3"),
        (body("return 0, 2") + "\nassert move([]) == 1", "run-time-error", "error on line 3"),
        (body("exit()"), "run-time-error", "on line 2"),
        ("def move():\n    return 0, 2", "run-time-error", "takes 0 positional arguments"),
        (body("n = 1", "while n:", "    n += 1"), "out-of-steps", "10,000 steps. Line 3 ran most often"),
        ("n = 1\nwhile n:\n    n += 1", "out-of-steps", "Line 2 ran most often"),
        (body("n = 1", "while n: print(n)"), "out-of-steps", "Line 3 ran most often"),
        (body("return 9**9**9"), "out-of-steps", "10,000 steps. Look"),
        (body("best = 0, 2"), "returns-nothing", "ended on line 2 with no result"),
        (body("print(0, 2)"), "prints-the-move", ">>> move([3, 4, 5])\n0 2\nNone"),
        (body("position[0] -= 2", "return position"), "changes-the-position", "ended on line 3"),
        (body("position[0] = 1", "return 1, 1"), "throws-the-win", "also changed position"),
        (body("return 2"), "wrong-type", "Line 2 returned something that is not a move"),
        (body("return 0, 2.0"), "wrong-type", "two whole numbers"),
        (body("return False, 2"), "wrong-type", "(False, 2)"),
        (body("return '02'"), "wrong-type", "'02'"),
        (body("yield 0, 2"), "wrong-type", "generator"),
        (body("return -3, 2"), "illegal-move", "numbered from 0 to 2"),
        (body("return 0, 0"), "illegal-move", "at least one stone"),
        (body("return 0, 10**5000"), "illegal-move", "Pile 0 has 3 stones"),
        (body("return 0, 2"), "illegal-move", "on move 3"),
    ],
)
def test_each_way_to_forfeit_is_named_with_its_line(program, code, words):
    outcome = judge(NIM, "code", program)
    assert (outcome.code, outcome.score) == (code, 0) and words in to_text(outcome.hint)


@pytest.mark.parametrize(
    ("moves", "code", "words"),
    [
        ([(0, 1)], "illegal-move", "That cell is taken"),
        ([(0, 3)], "illegal-move", "off the board"),
        ([(0, 2)], "throws-the-win", "and could then hold a draw"),
        ([(1, 0), (2, 2)], "throws-the-win", "Move 3 threw"),
        ([(0, 2)], "throws-the-win", "on move 3, when your program stopped with an error on line 3"),
        ([(1, 1), (2, 0), (2, 1)], "misses-a-win", "Move 5 threw"),
    ],
)
def test_a_wrong_move_on_a_board_is_refuted(moves, code, words):
    outcome = judge(NOUGHTS, "code", f"moves = iter({moves})\n" + body("return next(moves)"))
    assert outcome.code == code and words in to_text(outcome.hint)


def test_a_draw_earns_nothing_and_a_threat_must_be_met():
    last_free = body("return max((r, c) for r in range(3) for c in range(3) if position[r][c] == '.')")
    outcome = judge(Player(game="tictactoe", positions=["xx./oox/xo."]), "code", last_free)
    assert outcome.score == 0 and "only drew" in to_text(outcome.hint)
    outcome = judge(Player(game="tictactoe", positions=["x../o.o/x.."]), "code", last_free)
    assert outcome.code == "ignores-a-threat"


@pytest.mark.parametrize(
    ("game", "options", "right", "wrong", "code"),
    [
        ("nim", {}, "return pile, size - target", "return pile, target", "gives-what-is-left"),
        ("nim", {}, "return pile,", "return pile + 1,", "counts-from-one"),
        ("nim", {"misere": True}, "(1 if max(piles) <= 1 else 0)", "0", "wrong-ending"),
        ("tictactoe", {}, "divmod(cell, 3)", "cell % 3, cell // 3", "swapped"),
        ("subtraction", {"take": (2, 3, 7)}, "return take", "return position - take", "gives-what-is-left"),
    ],
)
def test_a_misreading_of_the_question_is_recognised(game, options, right, wrong, code):
    problem = own(game, **options)
    assert judge(problem, "code", model_answer(problem, "code").replace(right, wrong)).code == code


def test_printing_changing_the_position_and_keeping_globals_do_no_harm():
    wrapper = """
right, calls = move, []
def move(position):
    calls.append(right(position))
    print(position, "```<b>")
    position.clear()
    return calls[-1]
"""
    assert judge(NIM, "code", programs.NIM + wrapper).status == "correct"
    spoilt = judge(NIM, "code", programs.NIM + wrapper.replace("calls[-1]", "calls[0]"))
    assert to_text(spoilt.hint).count("```<b>") == 1 and "<b>" not in to_html(spoilt.hint)


def test_steps_are_counted_for_each_game_and_an_endless_one_loses_no_other():
    slow = programs.NIM.replace("    total =", "    sum(range({}))\n    total =")
    assert judge(NIM, "code", slow.format("10**9 * (len(position) == 3)")).score == Fraction(1, 2)
    (record,) = play_match(Nim(False), slow.format(20_000), ("15 14",), 10_000)
    assert record.forfeit.result.is_out_of_steps and record.forfeit.number > 1


def test_what_only_the_sandbox_lacks_goes_to_staff():
    assert judge(NIM, "code", body("import numpy")).status == "review"


def test_a_replay_is_stored_and_drawn_at_every_step():
    for game in "nim", "tictactoe", "hex":
        problem = own(game)
        outcome = judge(problem, "code", f"{problem.ask('code').notation.starter}\nchanged = True")
        figure = figure_of(from_json(to_json(outcome.hint)))
        frames = [figure.after(moves) for moves in range(figure.moves + 1)]
        assert len({frame.drawing()[:2] for frame in frames}) == 1
        marked = ["threw it away" in to_html([frame]).partition("<svg")[2] for frame in frames]
        assert marked.index(True) == figure.thrown


@pytest.mark.parametrize(
    ("figure", "fields"),
    [
        (PilesReplay, {"sizes": [3], "play": ["2", "2"]}),
        (PilesReplay, {"sizes": [3, 4], "play": ["(0, 1)"], "thrown": 1, "better": "(2, 1)"}),
        (TicTacToeReplay, {"rows": ["x..", "...", "..."], "play": ["(0, 0)"]}),
        (HexReplay, {"rows": ["b..", "..", "..."]}),
    ],
)
def test_a_replay_of_impossible_moves_is_refused(figure, fields):
    with pytest.raises(ValidationError):
        figure(**fields)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"game": "nim", "positions": ["1 2", "3 x"]}, "position 2: write 1 to 6 piles"),
        ({"game": "nim", "positions": ["0 0"]}, "position 1: the game is over"),
        ({"game": "hex", "size": 3, "positions": ["b../b../bww"]}, "the game is over"),
        ({"game": "hex", "positions": ["b../.../..."]}, "write 4 rows of 4 cells"),
        ({"game": "subtraction", "positions": [9]}, "needs “take”"),
        ({"game": "subtraction", "take": [2, 2], "positions": [9]}, "at least two numbers"),
        ({"game": "tictactoe", "misere": True, "positions": ["xo./.../..."]}, "only for Nim"),
    ],
)
def test_a_written_instance_is_checked(fields, words):
    with pytest.raises(ValidationError, match=words):
        Player(**fields)


def test_selftest_faults_a_question_for_guessing_but_not_for_a_copied_program():
    sampler, copied = Sampler(Player, {"game": "nim"}), {"copies a neighbour": Fraction(1)}
    assert not list(lazy_faults(sampler, copied | {GUESSER: Fraction(1, 10)}))
    assert list(lazy_faults(sampler, copied | {GUESSER: Fraction(1, 2)}))


def test_a_classic_rule_is_drawn_and_one_in_which_every_move_is_as_good_is_refused():
    assert len(set(drawn(Player, 1, take=(1, 2))[0].positions)) == 20
    with pytest.raises(ValidationError, match="0 starts need thought"):
        Player.Options(take=(1, 3, 5))


def test_publishing_refuses_a_position_that_cannot_be_won_or_too_few_steps():
    with pytest.raises(FaultyInstance, match="position 2 cannot be won"):
        model_answer(Player(game="nim", positions=["1 2", "1 2 3"]), "code")
    with pytest.raises(FaultyInstance, match="allow more"):
        model_answer(Player(game="tictactoe", positions=["xo./.../..."], steps=10_000), "code")
