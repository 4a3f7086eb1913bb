"""Dominance, pure analysis and all equilibria, and the names of rows and columns."""

from fractions import Fraction

import pytest

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.matrix.all_equilibria import AllEquilibria
from gamegrader.generators.games.matrix.dominance import Dominance
from gamegrader.generators.games.matrix.nash import NashEquilibrium
from gamegrader.generators.games.matrix.pure import PureAnalysis
from gamegrader.generators.games.matrix.solve import SolveMatrix
from gamegrader.generators.registry import problem_types
from gamegrader.solvers import FaultyInstance
from tests.generators.judging import assert_sound, drawn, judge

DILEMMA = {"row_payoffs": [[3, 0], [5, 1]], "column_payoffs": [[3, 5], [0, 1]]}
NAMED = DILEMMA | {"row_names": ["C", "D"], "column_names": ["C", "D"]}
BATTLE = AllEquilibria(row_payoffs=[[2, 0], [0, 1]], column_payoffs=[[1, 0], [0, 2]])
MIDDLING = {"row_payoffs": [[3, 0], [0, 3], [1, 1]], "column_payoffs": [[1, 0], [1, 1], [0, 2]]}
MIXED = "row = (2/3, 1/3); column = (1/3, 2/3)"


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        *(
            (PureAnalysis(**DILEMMA), "equilibria", text, "right")
            for text in ("(2,2)", "R2C2", "(bottom, right)")
        ),
        (PureAnalysis(**DILEMMA), "equilibria", "(1,1), (1,2), (2,1)", "concepts-swapped"),
        (PureAnalysis(**DILEMMA), "equilibria", "(1,1)", "unstable-cell"),
        (PureAnalysis(**NAMED), "pareto", "(C,C), (C,D), (D,C)", "right"),
        (PureAnalysis(**NAMED), "pareto", "(C,C)", "greatest-total"),
        (PureAnalysis(**DILEMMA), "security", "1", "right"),
        (Dominance(**NAMED), "rows", "D", "right"),
        (Dominance(**NAMED), "columns", "C", "listed-removed"),
        (Dominance(**NAMED), "rows", "1, 2", "stopped-early"),
        (Dominance(**MIDDLING), "rows", "1, 2, 3", "right"),
        (Dominance(**MIDDLING), "rows", "1, 2", "mixes-misjudged"),
        (Dominance(**MIDDLING, mixed=True), "rows", "1, 2", "right"),
        (BATTLE, "count", "2", "only-pure"),
        (BATTLE, "equilibria", f"(1,1)\n(2,2)\n{MIXED}", "right"),
        (BATTLE, "equilibria", "p = 0.667, q = 0.333; (2,2); (1,1)", "right"),
        (BATTLE, "equilibria", "(1,0),(1,0)\n(0,1),(0,1)\n(2/3,1/3),(1/3,2/3)", "right"),
        (BATTLE, "equilibria", "{((1,0),(1,0)), ((0,1),(0,1)), ((2/3,1/3),(1/3,2/3))}", "right"),
        (BATTLE, "equilibria", f"pure: (1,1), (2,2); mixed: {MIXED}", "right"),
        (BATTLE, "equilibria", "(1,1)\n(2,2)\n(2/3,1/3)", "unreadable"),
        (BATTLE, "equilibria", "(1,1)\n(2,2)\n(0.6,0.3), (0.5,0.5)", "not-a-distribution"),
        (BATTLE, "equilibria", "{(1,1), (2,2)}", "incomplete"),
        (BATTLE, "equilibria", "(1,1), (2,2)", "incomplete"),
        (BATTLE, "equilibria", "(1,1), (2,2), (1,2)", "not-an-equilibrium"),
        (BATTLE, "equilibria", "row = (1/3, 2/3); column = (2/3, 1/3)", "self-indifferent"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_an_equilibrium_given_again_earns_nothing_more():
    assert judge(BATTLE, "equilibria", "\n".join([MIXED] * 3)).score == Fraction(3, 5)


def test_a_game_with_endless_equilibria_is_refused():
    with pytest.raises(FaultyInstance, match="infinitely many"):
        AllEquilibria(row_payoffs=[[1, 1], [1, 1]], column_payoffs=[[1, 0], [0, 1]]).ask("count").solve()


@pytest.mark.parametrize(
    ("rows", "columns", "texts"),
    [
        ("C,D", "C,D", ["(C, D)", "c d", "column = D, row = C", "(1, 2)"]),
        ("Down,Up", "Right,Left", ["(Down, Left)", "left, down"]),
        (
            "Hunt stag,Hunt hare",
            "Stay,Stay out",
            ["(hunt-stag, stay out)", "row plays Hunt stag, column plays Stay out"],
        ),
    ],
)
def test_a_name_means_its_own_row_or_column(rows, columns, texts):
    problem = NashEquilibrium(**DILEMMA, row_names=rows.split(","), column_names=columns.split(","))
    notation = problem.ask("equilibrium").notation
    assert {notation.read(text) for text in texts} == {((1, 0), (0, 1))}


def test_a_mix_may_be_given_by_name():
    problem = SolveMatrix(matrix=[[2, -1], [1, 3]], row_names=["Bluff", "Fold"])
    assert judge(problem, "row", "fold 3/5, bluff 2/5").status == "correct"
    assert judge(problem, "column", "fold 1/5, bluff 4/5").status == "unreadable"


@pytest.mark.parametrize(
    "kind", [kind for name, kind in problem_types().items() if name.startswith("matrix.")]
)
def test_every_type_shows_the_names_in_its_options(kind):
    (problem,) = drawn(kind, 1, rows=3, row_names=["Rock", "Paper", "Scissors"])
    assert "Row 3: Scissors" in to_text(problem.statement())
    assert_sound(problem)
    with pytest.raises(ValueError, match="give 3, one for each row"):
        kind.Options(rows=3, row_names=["Rock"])


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["Up"], "give 2"),
        (["Up", "UP"], "twice"),
        (["2", "1"], "a letter first"),
        (["None", "All"], "an answer"),
    ],
)
def test_names_that_could_be_misread_are_refused(names, cause):
    with pytest.raises(ValueError, match=cause):
        PureAnalysis(**DILEMMA, column_names=names)


def test_the_method_finds_an_equilibrium_with_more_columns_than_rows():
    problem = AllEquilibria(row_payoffs=[[1, 1], [2, 0], [0, 2]], column_payoffs=[[1, 1], [0, 1], [0, 1]])
    assert "different sizes" in to_text(problem.solution())
    assert "different sizes" not in to_text(BATTLE.solution())
