import re
from fractions import Fraction

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import Figure, to_text
from gamegrader.generators.documents.blocks import from_json, to_json
from gamegrader.generators.games.tictactoe.best_move import TicTacToeBestMove
from gamegrader.generators.games.tiles.solve import SolveTiles
from gamegrader.generators.marking import model_answer, value_read
from gamegrader.solvers.tiles import Puzzle, scrambles
from tests.generators.judging import assert_sound, drawn, judge


def game(board, to_move="x"):
    return TicTacToeBestMove(board=board, to_move=to_move)


def refusal(kind, **fields):
    with pytest.raises(ValidationError) as error:
        kind(**fields)
    first = error.value.errors()[0]
    return f"{''.join(first['loc'][:1])}: {first['msg']}"


FORKABLE = game("..o..xxo.")
FOURTEEN = SolveTiles(board=[[1, 6, 0], [5, 8, 2], [4, 3, 7]])
SHORTEST = "2 8 3 7 8 3 6 2 3 6 5 4 7 8"
FOUR = SolveTiles(board=[[0, 1, 3], [4, 2, 5], [7, 8, 6]])


@pytest.mark.parametrize(
    "text",
    ["a2", "A2.", "a 2", "2a", "X at a2", "Xa2", "x[a2]", "X: a2", "X plays a2", "put an X in a2", "1. a2",
     "X's best move is a2", "move = a2", "middle left", "left-middle", "the left edge"],
)  # fmt: skip
def test_a_move_is_read_however_it_is_typed(text):
    assert judge(FORKABLE, "move", text).status == "correct"


@pytest.mark.parametrize("text", ["d1", "a4", "4", "(2, 1)", "a2 or b2", "not a2", "left right", "x", "pass"])
def test_an_unclear_move_is_unreadable(text):
    assert judge(FORKABLE, "move", text).status == "unreadable"


@pytest.mark.parametrize(
    ("meaning", "texts"),
    [
        ("win", ["Win", "X wins", "I win", "a win for X", "O loses", "O is losing", "X can force a win"]),
        ("win", ["X wins, O loses", "the result is a win", "result = W", "it's a forced win", "X will win!"]),
        ("lose", ["loss", "O wins", "a win for O", "the opponent wins", "X loses", "you lose"]),
        ("draw", ["tie", "It is a draw", "X draws", "draw for O", "nobody wins", "cat’s game"]),
        (None, ["for O it is a loss", "O = win", "X does not win", "1", "X", "win or draw", "X wins for O"]),
    ],
)
def test_a_result_is_read_from_the_movers_side(meaning, texts):
    assert {value_read(judge(FORKABLE, "result", text).read_as or "") or None for text in texts} == {meaning}


def test_the_players_names_turn_round_when_o_moves():
    assert judge(game("..x..oox.", "o"), "result", "X loses").status == "correct"


def test_a_slow_win_is_right_and_so_is_any_move_when_lost():

    assert judge(game("xo.ox...."), "move", "c1").status == "correct"
    lost = game("xo..x....", "o")
    assert {judge(lost, "move", cell).status for cell in ("c1", "a2", "c3")} == {"correct"}
    assert judge(lost, "move", "a1").code == "occupied-cell"


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (game("....xxo.o"), "move", "a1", "missed-win"),
        (game("....oxxo."), "move", "a1", "missed-block"),
        (game("x...o...x", "o"), "move", "c1", "forced-fork"),
        (game("..o.o.x.."), "move", "b1", "allowed-fork"),
        (FORKABLE, "move", "a1", "missed-fork"),
        (game("x........", "o"), "move", "b1", "losing-move"),
        (game("xo......."), "move", "c1", "drawing-move"),
        (FORKABLE, "result", "lose", "wrong-player"),
        (FORKABLE, "result", "draw", "assumed-draw"),
        (game("....oxxo."), "result", "lose", "wrong-mover"),
        (game("....oxxo."), "result", "win", "missed-defence"),
        (FOUR, "moves", "6 5 2 1", "reversed"),
        (FOUR, "moves", "2", "diagonal-slide"),
        (FOURTEEN, "moves", "5", "wrapped-slide"),
        (FOUR, "moves", "1 2 5 1", "illegal-slide"),
        (FOUR, "moves", "1 2 5 6 8", "blank-misplaced"),
        (FOUR, "moves", "1 2 5", "stopped-short"),
        (FOUR, "moves", "4", "not-solved"),
        (FOUR, "moves", "already solved", "not-solved"),
        (FOUR, "moves", "4 4 1 2 5 6", "repeated-position"),
        (SolveTiles(board=[[1, 2], [0, 3]]), "moves", "12312312312", "not-shortest"),
        (FOUR, "moves", "impossible", "gave-up"),
        (FOURTEEN, "searched", "10", "counted-path"),
        (FOURTEEN, "searched", "100", "too-few"),
        (FOURTEEN, "searched", "100000", "counted-all"),
        (FOURTEEN, "searched", "1000000", "counted-repeats"),
        (FOUR, "searched", "10000", "too-many"),
    ],
)
def test_mistakes_are_named(problem, name, text, code):
    outcome = judge(problem, name, text)
    assert outcome.code == code
    assert to_text(from_json(to_json(outcome.feedback))) == to_text(outcome.feedback)


def test_the_hint_draws_the_refutation_unless_its_reply_is_the_key():
    shown = judge(game("..o.o.x.."), "move", "b1")
    assert "O forks at c2" in to_text(shown.hint) and "O2" in to_text(shown.hint)
    withheld = judge(game("....oxxo."), "move", "a1")
    assert "b1" not in to_text(withheld.hint) and "O completes a line at b1" in to_text(withheld.feedback)


@pytest.mark.parametrize(
    "fields", [(".........", "o"), ("o........", "x"), ("XO.......", "O"), ("xoxxooox.", "x")]
)
def test_either_side_may_have_started(fields):
    assert_sound(game(*fields))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"board": "xo"}, "board: .*nine"),
        ({"board": "xo..z...."}, "board: .*nine"),
        ({"board": 123456789}, "board: .*string"),
        ({"board": "xx......."}, "board: .*take turns"),
        ({"board": "xxxoo....", "to_move": "o"}, "board: .*over"),
        ({"board": "xoxxoooxx", "to_move": "o"}, "board: .*over"),
        ({"board": "x........"}, "to_move: .*more marks"),
    ],
)
def test_an_illegal_position_is_refused(fields, cause):
    assert re.match(cause, refusal(TicTacToeBestMove, **fields))


def test_a_cell_may_be_spelt_out_and_a_result_qualified():
    problem = game("..oo....x")
    for text in ("(a, 3)", "a-3", "3,a", "column a, row 3", "row 3 col a"):
        assert judge(problem, "move", text).code == "right"
    assert judge(problem, "result", "a draw with best play").code == "right"


def test_neither_the_centre_nor_a_win_is_usually_right():
    problems = drawn(TicTacToeBestMove, 300)
    assert sum(judge(problem, "move", "b2").score for problem in problems) < 100
    assert sum(judge(problem, "result", "win").score for problem in problems) < 170


@pytest.mark.parametrize("marks", range(1, 7))
def test_each_number_of_marks_gives_quiet_positions_with_one_best_move(marks):
    for problem in drawn(TicTacToeBestMove, 3, fewest=marks, most=marks, max_best=1):
        codes = [judge(problem, "move", col + row).code for col in "abc" for row in "123"]
        assert (codes.count("right"), codes.count("occupied-cell")) == (1, marks)
        assert not {"missed-win", "missed-block"} & set(codes)


@pytest.mark.parametrize(
    "text",
    ["1, 2, 5, 6", "1256", "1->2->5->6", "1 → 2 → 5 → 6", "1-2-5-6", "[1,2,5,6]", "1,256", "'1256", "12 56.",
     "1\n2\n5\n6", "1. 1\n2. 2\n3. 5\n4. 6", "1) 1 2) 2 3) 5 4) 6", "- 1\n- 2\n- 5\n- 6", "moves = 1;2;5;6",
     "slide 1, then 2, then tile 5 and 6", "1 2 5 6 (4 moves)", "4 moves: 1 2 5 6", "The solution is 1 2 5 6",
     "Step 1: tile 1, step 2: tile 2, step 3: tile 5, step 4: tile 6"],
)  # fmt: skip
def test_slides_are_read_however_they_are_typed(text):
    assert judge(FOUR, "moves", text).status == "correct"


def test_a_closing_bracket_does_not_make_a_tile_the_number_of_a_step():
    assert judge(FOUR, "moves", "(4, 4, 1)").read_as == "4, 4, 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("R D R D", "directions"),
        ("LULU", "directions"),
        ("1 left, 2 up", "directions"),
        ("← ↑", "directions"),
        ("1 2 9", "no tile 9"),
        ("1 0", "no tile 0"),
        ("1.256E+03", "cannot be read"),
        ("1. 2. 5. 6", "cannot be read"),
        ("6 <- 5", "cannot be read"),
        ("4 moves 1256x", "cannot be read"),
        ("4 " * 501, "500 slides"),
    ],
)
def test_unclear_slides_are_unreadable(text, message):
    outcome = judge(FOUR, "moves", text)
    assert outcome.status == "unreadable" and message in to_text(outcome.hint)


def test_every_shortest_solution_is_right():
    opposite = SolveTiles(board=[[0, 3], [2, 1]])
    assert {judge(opposite, "moves", text).status for text in ("312312", "213213")} == {"correct"}


def test_credit_for_a_longer_solution_falls_with_its_length():
    scores = [judge(FOURTEEN, "moves", "2 2 " * undone + SHORTEST).score for undone in (0, 1, 7)]
    assert scores == [1, Fraction(21, 32), Fraction(3, 8)]
    assert judge(FOURTEEN, "moves", SHORTEST + " 1").score == 0


def test_an_illegal_slide_is_shown_where_it_happens():
    [figure] = [block for block in judge(FOUR, "moves", "1 2 7").hint if isinstance(block, Figure)]
    assert "Before slide 3: 1 2 3 / 4 blank 5 / 7 8 6, with tile 7 ringed" in figure.description()


@pytest.mark.parametrize(
    ("board", "right", "mistaken", "searched"),
    [
        ([[1, 2, 3], [4, 5, 6], [8, 7, 0]], ["impossible", "none", "It can't be solved"], "7 7", "100,000"),
        ([[2, 1], [3, 0], [5, 4]], ["unsolvable", "there is no solution"], "already solved", "1,000"),
        ([[2, 0, 1]], ["impossible"], "1", "10"),
        ([[1, 2], [3, 0]], ["none", "no moves", "already solved", "[]", "0"], "impossible", "10"),
        ([[1, 2], [3, 0]], ["none"], "3 3", "10"),
        ([[0], [1], [2]], ["12"], "21", "10"),
    ],
)
def test_unsolvable_solved_and_narrow_boards(board, right, mistaken, searched):
    problem = SolveTiles(board=board)
    assert_sound(problem)
    assert {judge(problem, "moves", text).status for text in right} == {"correct"}
    assert judge(problem, "moves", mistaken).status == "wrong"
    assert model_answer(problem, "searched") == searched


def test_the_hardest_board_is_solved_and_explained():
    problem = SolveTiles(board=[[8, 6, 7], [2, 5, 4], [3, 0, 1]])
    assert "nothing is shorter than 31" in to_text(problem.solution())


@pytest.mark.parametrize(
    "text",
    ["10000", "10,000", "10 000", "10.000", "10^4", "10⁴", "$10^{4}$", "1e4", "1.00E+04", "10k", "~10000",
     "about ten thousand positions", "≈ 10**4"],
)  # fmt: skip
def test_a_magnitude_is_read_however_it_is_typed(text):
    assert value_read(judge(FOURTEEN, "searched", text).read_as) == "10,000"


def test_both_magnitudes_are_right_where_the_order_of_moves_decides():
    statuses = [judge(FOURTEEN, "searched", text).status for text in ("a hundred", "1000", "10000", "4000")]
    assert statuses == ["wrong", "correct", "correct", "unreadable"]


def test_generated_boards_have_one_magnitude_and_a_length_in_range():
    for problem in drawn(SolveTiles, 30):
        assert 10 <= len(problem.shortest) <= 16
        assert [judge(problem, "searched", f"10^{power}").score for power in range(1, 7)].count(1) == 1


@pytest.mark.parametrize(("rows", "cols"), [(2, 2), (2, 3), (3, 2)])
def test_the_farthest_boards_are_generated_and_none_beyond(rows, cols):
    farthest = Puzzle(rows, cols).farthest
    [problem] = drawn(SolveTiles, 1, rows=rows, cols=cols, fewest=farthest, most=31)
    assert len(problem.shortest) == farthest and not scrambles(Puzzle(rows, cols), farthest + 1, 31)
    assert "lower" in refusal(SolveTiles.Options, rows=rows, cols=cols, fewest=farthest + 1, most=31)


@pytest.mark.parametrize(
    "board",
    [[], [[]], [[0]], [[1, 0], [2]], [[1, 1], [2, 0]], [[1, 2], [3, 4]], [[True, 0]], [[1.0, 0]],
     [[1, 2, 3, 0]], [[10**30, 0]], [[[1], 0]], "10"],
)  # fmt: skip
def test_an_illegal_board_is_refused(board):
    assert refusal(SolveTiles, board=board).startswith("board: ")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("4,5,8, 3 moves", "correct"),
        ("4 5 8 - 3 slides", "correct"),
        ("4, 5, 8 = 3 moves", "correct"),
        ("3 moves\n4 5 8", "correct"),
        ("4,5,8 (3)", "correct"),
        ("4 5 (8)", "unreadable"),
        ("4 slides, 5 slides, 8 slides", "unreadable"),
        ("4 5 8, 4 moves", "unreadable"),
    ],
)
def test_a_count_of_the_slides_is_not_read_as_a_tile(text, status):
    assert judge(SolveTiles(board=[[1, 2, 3], [0, 4, 6], [7, 5, 8]]), "moves", text).status == status
