from collections import Counter
from fractions import Fraction

import pytest
from sympy import Rational

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.matrix.check_saddle import CheckSaddle
from gamegrader.generators.games.matrix.nash import NashEquilibrium
from gamegrader.generators.games.matrix.solve import SolveMatrix
from gamegrader.generators.marking import mark, model_answer
from gamegrader.generators.notation.base import Precision
from gamegrader.solvers import OverBudget
from tests.generators.judging import assert_sound, drawn, judge

MATRIX = [[1, 2, 3], [0, 3, 1], [2, 0, 1]]
SADDLE = CheckSaddle(matrix=MATRIX, row=["2/3", 0, "1/3"], column=["2/3", "1/3", 0])
NEITHER = CheckSaddle(matrix=MATRIX, row=[0, "1/2", "1/2"], column=["1/4", "1/2", "1/4"])
ONLY_COLUMN = CheckSaddle(matrix=MATRIX, row=["1/3", 0, "2/3"], column=["2/3", "1/3", 0])
UNPLAYED = CheckSaddle(matrix=[[2, 0], [0, 1], [1, 1]], row=["1/3", "2/3", 0], column=["1/3", "2/3"])
SKEWED = CheckSaddle(matrix=[[5, 4], [-9, 8], [4, 6], [-5, -5]], row=[1, 0, 0, 0], column=[0.9, 0.1])
SQUARE = CheckSaddle(matrix=[[7, -2], [1, 5]], row=["1/5", "4/5"], column=["1/3", "2/3"])


def nash(first, second):
    return NashEquilibrium(row_payoffs=first, column_payoffs=second)


MIXED = nash([[6, 0], [2, 7]], [[6, 8], [4, 1]])  # only (3/5, 2/5); (7/11, 4/11)
BATTLE = nash([[2, 0], [0, 1]], [[1, 0], [0, 2]])
PURE = nash([[1, 5], [0, 2]], [[0, 3], [1, 2]])  # only row 1, column 2
# Row 1 is in equilibrium with any (q, 1 - q) for q from 1/3 up, where it earns 2q.
SEGMENT = nash([[2, 0], [0, 1]], [[1, 1], [0, 2]])
WIDE = nash([[1, 0, 0], [0, 1, 0]], [[0, 2, -1], [1, 0, -1]])  # only (1/3, 2/3); (1/2, 1/2, 0)


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (SQUARE, "payoff", "47/15", "right"),
        (SQUARE, "payoff", "3.133", "right"),
        (SQUARE, "payoff", "-47/15", "sign-swapped"),
        (SQUARE, "payoff", "41/15", "players-swapped"),
        (SQUARE, "payoff", "11/3", "best-response-payoff"),
        (SQUARE, "payoff", "11/4", "ignored-probabilities"),
        (SQUARE, "payoff", "9", "wrong-payoff"),
        (SADDLE, "payoff", "4/9", "diagonal-only"),
        (SADDLE, "saddle", "yes", "right"),
        (SADDLE, "saddle", "no", "missed-saddle"),
        (NEITHER, "saddle", "yes", "both-can-improve"),
        (ONLY_COLUMN, "saddle", "yes", "one-player-checked"),
        (UNPLAYED, "saddle", "yes", "unplayed-unchecked"),
        (NEITHER, "response", "0, 1/2, 1/2", "repeated-strategy"),
        (SADDLE, "response", "1/2, 0, 1/3", "not-a-distribution"),
        (SADDLE, "response", "row 1 or row 2", "not-best-response"),
        (SADDLE, "response", "0.500, 0.001, 0.499", "not-best-response"),
        (SKEWED, "response", "row 2", "minimised"),
        (SKEWED, "response", "row 3", "ignored-probabilities"),
        (
            CheckSaddle(matrix=[[3, 3], [-4, 8], [-3, -3]], row=[1, 0, 0], column=[0.5, 0.5]),
            "response",
            "2",
            "largest-entry",
        ),
        (MIXED, "equilibrium", "(0.600, 0.400); (0.636, 0.364)", "right"),
        (MIXED, "equilibrium", "(0.600, 0.400); (0.637, 0.363)", "one-strategy-wrong"),
        (MIXED, "equilibrium", "(0.6, 0.4); (0.64, 0.36)", "too-few-places"),
        (MIXED, "equilibrium", "(7/11, 4/11); (3/5, 2/5)", "players-swapped"),
        (MIXED, "equilibrium", "(2/5, 3/5); (4/11, 7/11)", "probabilities-reversed"),
        (MIXED, "equilibrium", "(5/11, 6/11); (7/11, 4/11)", "as-zero-sum"),
        (nash([[6, 0], [2, 7]], [[1, 8], [4, 2]]), "equilibrium", "p = 5/11, q = 2/3", "self-indifferent"),
        (MIXED, "equilibrium", "row 1, column 2", "unstable-cell"),
        (MIXED, "equilibrium", "(1/2, 1/2); (1/2, 1/2)", "not-an-equilibrium"),
        (MIXED, "equilibrium", "(3, 2); (7, 4)", "not-a-distribution"),
        (BATTLE, "equilibrium", "row 2, column 2", "right"),
        (BATTLE, "equilibrium", "p = 0.667, q = 0.333", "right"),
        (BATTLE, "equilibrium", "row 1; (1/4, 3/4)", "one-strategy-wrong"),
        # Each strategy belongs to an equilibrium, but not to the same one.
        (BATTLE, "equilibrium", "(2/3, 1/3); (1, 0)", "one-strategy-wrong"),
        (SEGMENT, "equilibrium", "row 1; (5/7, 2/7)", "right"),
        (SEGMENT, "equilibrium", "(1.000, 0.000); (0.333, 0.667)", "right"),
        (SEGMENT, "equilibrium", "(1.000, 0.000); (0.332, 0.668)", "one-strategy-wrong"),
        (SEGMENT, "equilibrium", "(0.999, 0.001); (0.500, 0.500)", "one-strategy-wrong"),
        (MIXED, "payoffs", "26/5, 42/11", "players-swapped"),
        (MIXED, "payoffs", "42/11, -42/11", "as-zero-sum"),
        (MIXED, "payoffs", "42/11, 5", "one-payoff-wrong"),
        (MIXED, "payoffs", "4, 5", "wrong-payoffs"),
        (BATTLE, "payoffs", "1, 2", "right"),
        (BATTLE, "payoffs", "0.667, 0.667", "right"),
        (BATTLE, "payoffs", "2, 2", "one-payoff-wrong"),
        (SEGMENT, "payoffs", "10/7, 1", "right"),
        (SEGMENT, "payoffs", "3/5, 1", "one-payoff-wrong"),
        (nash([[1500]], [[2]]), "payoffs", "1,500; 2", "right"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def spellings(problem, name, texts):
    return [
        (problem, name, text.replace("⏎", "\n"))
        for text in map(str.strip, texts.replace("\n", "¦").split("¦"))
        if text
    ]


@pytest.mark.parametrize(
    ("problem", "name", "text"),
    [
        *spellings(
            SADDLE,
            "response",
            """
            row 1 ¦ Row 3. ¦ r1 ¦ R3 ¦ row1 ¦ 3 ¦ #1 ¦ first row ¦ the third row ¦ 3rd row ¦ top ¦ bottom row
            row one ¦ last row ¦ play row 1 ¦ always row 3 ¦ The best response is row 1 ¦ row = 3 ¦ Row: 1
            row 1 or row 3 ¦ rows 1 and 3 ¦ 1 or 3 ¦ r1, r3 ¦ either row 1 or 3 ¦ pure strategy row 1
            (1, 0, 0) ¦ 0 0 1 ¦ [1/4, 0, 3/4] ¦ x = (0.333, 0, 0.667) ¦ 0.333 0.000 0.667 ¦ (0,5; 0; 0,5)
            1/2 r1 + 1/2 r3 ¦ r1 = 1/4, r3 = 3/4 ¦ p1 = 1, p2 = 0, p3 = 0 ¦ p3 = 1, p2 = 0, p1 = 0
            row 1 with probability 1 ¦ 50% row 1 and 50% row 3 ¦ P(row 1) = 1 ¦ $r_1$
            """,
        ),
        *spellings(
            MIXED,
            "equilibrium",
            r"""
            (3/5, 2/5); (7/11, 4/11) ¦ ((3/5, 2/5), (7/11, 4/11)) ¦ [3/5,2/5] [7/11,4/11] ¦ (.6,.4)(7/11,4/11)
            3/5, 2/5; 7/11, 4/11 ¦ 3/5 2/5⏎7/11 4/11 ¦ 3/5 2/5 | 7/11 4/11 ¦ 3/5, 2/5, 7/11, 4/11
            3/5 2/5 7/11 4/11 ¦ 3/5 2/5, 7/11 4/11 ¦ (3/5, 2/5) and (7/11, 4/11) ¦ <3/5, 2/5>, <7/11, 4/11>
            row=(3/5, 2/5), column=(7/11, 4/11) ¦ column: 7/11, 4/11 row: 3/5, 2/5 ¦ R (.6, .4) C (7/11, 4/11)
            p=3/5, q=7/11 ¦ q = 7/11 and p = 0.6 ¦ p* = 60%, q* = 63.6% ¦ p=0,6; q=0,636 ¦ p=3/5 q=7/11
            (3/5, 7/11) ¦ (p, q) = (3/5, 7/11) ¦ (q, p) = (7/11, 3/5) ¦ x = (3/5, 2/5), y = (7/11, 4/11)
            (p, 1-p) = (3/5, 2/5), (q, 1-q) = (7/11, 4/11) ¦ NE = {(3/5, 2/5), (7/11, 4/11)}
            Player 2: (7/11, 4/11), Player 1: (3/5, 2/5) ¦ P2 = (7/11, 4/11), P1 = (3/5, 2/5)
            σ2 = (7/11, 4/11), σ1 = (3/5, 2/5) ¦ B: (7/11, 4/11); A: (3/5, 2/5) ¦ (0,6; 0,4), (0,636; 0,364)
            The row player plays (3/5, 2/5) and the column player plays (7/11, 4/11).
            The equilibrium is ((3/5, 2/5), (7/11, 4/11)) ¦ Nash equilibrium: p = 3/5, q = 7/11
            p1=3/5, p2=2/5, q1=7/11, q2=4/11 ¦ r2 = 2/5, r1 = 3/5, c1 = 7/11, c2 = 4/11 ¦ r2 = 2/5, c2 = 4/11
            (3/5 R1 + 2/5 R2, 7/11 C1 + 4/11 C2) ¦ P(top) = 3/5, P(right) = 4/11
            row 1 with probability 3/5, column 1 with probability 7/11 ¦ row 3/5, 2/5; col 7/11, 4/11
            (3/5, 2/5) for the row player, (7/11, 4/11) for the column player
            $\sigma_1 = (\frac{3}{5}, \frac{2}{5}), \sigma_2 = (\frac{7}{11}, \frac{4}{11})$
            p = 3/5, 1-p = 2/5, q = 7/11, 1-q = 4/11 ¦ - row: (3/5, 2/5)⏎- column: (7/11, 4/11)
            """,
        ),
        *spellings(
            PURE,
            "equilibrium",
            """
            row 1, column 2 ¦ column 2, row 1 ¦ Row 1 Col 2 ¦ (r1, c2) ¦ R1C2 ¦ (1, 2) ¦ row = 1, column = 2
            first row, second column ¦ top right ¦ top-right ¦ (Up, Right) ¦ p = 1, q = 0 ¦ 1,0; 0,1
            row 1, 0; column 0, 1 ¦ row 1 0 column 0 1 ¦ player 1 plays row 1 and player 2 plays column 2
            the row player chooses the first row, the column player chooses the second column
            """,
        ),
        *spellings(
            WIDE, "equilibrium", "1/3 2/3 1/2 1/2 0 ¦ p = 1/3, q = (1/2, 1/2, 0) ¦ 1/3; 1/2 c1 + 1/2 c2"
        ),
        *spellings(BATTLE, "equilibrium", "p = q = 1 ¦ (2/3, 1/3), (1/3, 2/3) ¦ p = 2/3, q = 1/3 ¦ (1, 1)"),
        *spellings(
            MIXED,
            "payoffs",
            """
            42/11, 26/5 ¦ (42/11, 26/5) ¦ 3.818 5.2 ¦ 3 9/11, 5 1/5 ¦ 3,818; 5,2 ¦ 42/11 and 26/5
            column = 26/5, row = 42/11 ¦ u2 = 5.2, u1 = 42/11 ¦ payoffs = (42/11, 26/5)
            (u, v) = (42/11, 5.2)
            (u2, u1) = (5.2, 42/11) ¦ Column player gets 5.2 and row player gets 42/11 ¦ row 42/11 column 5.2
            5.2 for the column player, 42/11 for the row player ¦ u_c = 5.2, u_r = 42/11
            u = 42/11, v = 5.2
            row: 42/11 = 3.818, column: 26/5 = 5.2 ¦ 42/11 (row), 26/5 (column)
            The payoffs are 42/11 and 5.2 ¦ Bob: 5.2, Alice: 42/11
            Player 2: 5.2⏎Player 1: 42/11 ¦ E(column) = 5.2, E(row) = 42/11
            """,
        ),
    ],
)
def test_reads_a_right_answer_however_it_is_typed(problem, name, text):
    assert judge(problem, name, text).code == "right"


@pytest.mark.parametrize(
    ("problem", "name", "text"),
    [
        *spellings(
            SADDLE,
            "response",
            "row 4 ¦ row 0 ¦ 0 ¦ column 1 ¦ not row 2 ¦ (1, 0) ¦ row 1 = 4/3 ¦ r1 = 1, r1 = 0 ¦ @1 ¦ 1/2",
        ),
        *spellings(
            MIXED,
            "equilibrium",
            """
            (3/5, 2/5) ¦ row = (3/5, 2/5) ¦ row 1 ¦ 3/5, 2/5, 7/11
            (3/5, 2/5, 0); (7/11, 4/11)
            row 3, column 1 ¦ (1, 0) ¦ row 1, row 2 ¦ none ¦ (1, 0); (1, 0); (1, 0) ¦ p = 1/0, q = 1 ¦ ; ¦ ()
            """,
        ),
        *spellings(MIXED, "payoffs", "42/11 ¦ 1,2,3 ¦ row = 1, row = 2"),
        (MIXED, "equilibrium", "1, " * 5000),
        (SADDLE, "response", "r1 " * 5000),
    ],
)
def test_what_is_ambiguous_or_incomplete_is_unreadable(problem, name, text):
    assert judge(problem, name, text).status == "unreadable"


@pytest.mark.parametrize(
    ("own", "payoffs", "code"),
    [
        ("(1/4, 3/4); (1/3, 2/3)", "9/2, 10/3", "follow-through"),
        ("(0.250, 0.750); (0.333, 0.667)", "9/2, 10/3", "follow-through"),
        # By row 1 and by column 2 alone, as one may in a true equilibrium.
        ("(1/4, 3/4); (1/3, 2/3)", "2, 11/4", "follow-through"),
        ("(0.600, 0.400); (0.636, 0.364)", "3.816, 5.2", "follow-through"),
        ("(1/4, 3/4); (1/3, 2/3)", "42/11, 26/5", "right"),
        ("(1/4, 3/4); (1/3, 2/3)", "9/2, 3", "one-payoff-wrong"),
        ("row 1, column 1", "6, 6", "wrong-payoffs"),
        ("p = 0.99999, q = 0.99999", "6.000, 6.000", "wrong-payoffs"),
        ("p = 1/2, q = 1/2", "15/4, 19/4", "wrong-payoffs"),
        ("(0, 0); (0, 0)", "0, 0", "wrong-payoffs"),
        ("nonsense", "9/2, 10/3", "wrong-payoffs"),
    ],
)
def test_payoffs_follow_through_only_from_honest_strategies(own, payoffs, code):
    assert judge(MIXED, "payoffs", payoffs, equilibrium=own).code == code


def test_one_right_payoff_earns_half():
    assert judge(MIXED, "payoffs", "1, 26/5").score == Fraction(1, 2)


@pytest.mark.parametrize(
    ("precision", "text", "status"),
    [
        (Precision(exact=True), "p = 0.600, q = 0.636", "wrong"),
        (Precision(tolerance=Rational(1, 100)), "p = 0.61, q = 0.63", "correct"),
        (Precision(tolerance=Rational(1, 100)), "p = 0.62, q = 0.63", "wrong"),
    ],
)
def test_an_equilibrium_is_read_to_the_precision_of_the_question(precision, text, status):
    assert mark(MIXED, "equilibrium", {"equilibrium": text}, precision).status == status


def test_a_hint_does_not_say_how_to_turn_the_answer_into_the_key():
    outcome = judge(MIXED, "equilibrium", "p = 7/11, q = 3/5")
    assert "other's place" in to_text(outcome.feedback) and "other's place" not in to_text(outcome.hint)


@pytest.mark.parametrize(
    ("kind", "instance", "cause"),
    [
        (CheckSaddle, {"matrix": MATRIX, "row": [1, 0], "column": [1, 0, 0]}, "row\n.*3, not 2"),
        (
            CheckSaddle,
            {"matrix": MATRIX, "row": [1, 0, 0], "column": [0.333] * 3},
            "column\n.*sum to 999/1000",
        ),
        (CheckSaddle, {"matrix": MATRIX, "row": [2, -1, 0], "column": [1, 0, 0]}, "row\n.*negative"),
        (CheckSaddle, {"matrix": [[1]], "row": [True], "column": [1]}, "row.0\n.*a probability is a number"),
        (NashEquilibrium, {"row_payoffs": [[1, 2]], "column_payoffs": [[1], [2]]}, "column_payoffs\n.*1×2"),
        (NashEquilibrium, {"row_payoffs": [[1] * 7], "column_payoffs": [[1] * 7]}, "row_payoffs\n.*at most"),
        (NashEquilibrium, {"row_payoffs": [[10**9]], "column_payoffs": [[1]]}, "row_payoffs.0.0\n.*at most"),
    ],
)
def test_an_illegal_instance_is_refused_with_the_field_and_the_cause(kind, instance, cause):
    with pytest.raises(ValueError, match=cause):
        kind.model_validate(instance)


def test_a_key_too_long_to_type_is_over_budget():
    matrix = [[f"{1 + 1000 * (i == j)}/{999_999 - 6 * i - j}" for j in range(6)] for i in range(6)]
    with pytest.raises(OverBudget):
        model_answer(SolveMatrix(matrix=matrix), "value")


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (CheckSaddle, {"rows": 2, "cols": 2, "largest": 2, "denominator": 6}),
        (CheckSaddle, {"rows": 6, "cols": 6, "largest": 20}),
        (NashEquilibrium, {"largest": 3}),
        (NashEquilibrium, {"rows": 3, "cols": 4, "largest": 3}),
        (NashEquilibrium, {"rows": 5, "cols": 5, "largest": 100, "pure": True}),
    ],
)
def test_other_options_give_sound_instances(kind, options):
    for problem in drawn(kind, 3, **options):
        assert_sound(problem)


@pytest.mark.parametrize(
    "problem", [PURE, SEGMENT, WIDE, nash([[0]], [[0]]), nash([[0] * 6] * 6, [[0] * 6] * 6), UNPLAYED]
)
def test_degenerate_and_lopsided_games_are_sound(problem):
    assert_sound(problem)


def test_about_half_of_the_pairs_are_saddle_points_and_the_rest_fail_in_every_way():
    codes = Counter(judge(problem, "saddle", "yes").code for problem in drawn(CheckSaddle, 100))
    assert 40 <= codes["right"] <= 62
    assert codes.keys() == {"right", "unplayed-unchecked", "one-player-checked", "both-can-improve"}


def test_generated_games_need_mixing():
    for problem in drawn(NashEquilibrium, 20):
        assert all(max(mix) < 1 for mix in problem.ask("equilibrium").solve())


@pytest.mark.parametrize("text", ["1, 2", "2 and 1", "1 2", "{1,2}", "1; 2", "1 or 2"])
def test_rows_that_tie_may_be_listed_by_number(text):
    even = {"row": ["1/2", "1/2"], "column": ["1/2", "1/2"]}
    assert judge(CheckSaddle(matrix=[[1, 0], [0, 1]], **even), "response", text).status == "correct"
    assert judge(CheckSaddle(matrix=[[2, 0], [0, 1]], **even), "response", text).status == "wrong"
