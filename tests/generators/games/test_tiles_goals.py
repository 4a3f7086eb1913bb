"""`tiles.solve` with the instructor's own goal and magnitudes."""

from fractions import Fraction
from itertools import permutations

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.tiles.notation import Magnitude
from gamegrader.generators.games.tiles.solve import SolveTiles
from gamegrader.generators.marking import model_answer
from gamegrader.solvers.tiles import Puzzle
from tests.generators.judging import assert_sound, drawn, judge
from tests.solvers.test_tiles import breadth_first

SPIRAL = [[1, 2, 3], [8, 0, 4], [7, 6, 5]]
FIVE = SolveTiles(board=[[2, 8, 3], [1, 6, 4], [7, 0, 5]], goal=SPIRAL, magnitudes=[5000, 5, 50, 500])


@pytest.mark.parametrize(
    ("rows", "cols", "goal"),
    [(1, 3, "201"), (3, 1, "021"), (2, 2, "0123"), (2, 3, "204315"), (3, 2, "350124")],
)
def test_small_boards_agree_with_breadth_first_search(rows, cols, goal):
    puzzle = Puzzle(rows, cols, bytes(map(int, goal)))
    depths = breadth_first(puzzle, puzzle.goal)
    assert {board for board in map(bytes, permutations(puzzle.goal)) if puzzle.is_solvable(board)} == set(
        depths
    )
    assert 1 in (rows, cols) or puzzle.farthest == max(depths.values())
    for board, depth in list(depths.items())[::11]:
        assert puzzle.follow(board, puzzle.solve(board))[depth:] == [puzzle.goal]
        fewest, most = puzzle.met(board, depth)
        assert fewest <= len(breadth_first(puzzle, board, puzzle.goal)) <= most
        assert sum(puzzle.distances(board)) in range(depth, -1, -2)


def test_slides_are_marked_against_the_goal():
    assert model_answer(FIVE, "moves") == "6, 8, 2, 1, 8"
    assert FIVE.statement()[1].panels[1].tiles == (1, 2, 3, 8, 0, 4, 7, 6, 5)
    assert judge(FIVE, "moves", "6 8 2 1").code == "stopped-short"
    assert judge(FIVE, "moves", "6 8 2 1 8 4").code == "blank-misplaced"
    assert judge(FIVE, "moves", "6 8 2 1 8 4 4").score == Fraction(3, 4) * Fraction(5, 7)


@pytest.mark.parametrize(
    ("board", "goal", "reason"),
    [
        ([[1, 2, 3], [4, 5, 6], [7, 8, 0]], SPIRAL, "stays even. The goal's is 7,"),
        ([[1, 2], [3, 0]], [[0, 1], [2, 3]], "stays even. The goal's is 1,"),
    ],
)
def test_the_usual_goal_may_be_an_impossible_start(board, goal, reason):
    problem = SolveTiles(board=board, goal=goal)
    assert model_answer(problem, "moves") == "impossible" and reason in to_text(problem.solution())


def test_the_nearest_choice_is_that_of_least_ratio():
    choices = 1, 4, 9, 50, 51
    for count in range(1, 80):
        ratios = {choice: max(Fraction(count, choice), Fraction(choice, count)) for choice in choices}
        assert list(Magnitude(choices).nearest(count)) == [
            c for c in choices if ratios[c] == min(ratios.values())
        ]


def test_only_the_instructors_choices_are_offered():
    part = FIVE.ask("searched")
    assert part.notation.shading(FIVE.statement()).groups == [("5", "50", "500", "5,000")]
    assert "15 is nearest to 5, and 16 to 50" in part.prompt
    codes = [judge(FIVE, "searched", text).code for text in ("5", "about 50", "5k", "5.000", "100")]
    assert codes == ["counted-path", "right", "counted-all", "counted-all", "unreadable"]


def test_choices_that_are_equally_near_are_both_right():
    problem = SolveTiles(board=[[2, 1], [3, 0]], magnitudes=[2, 6, 24, 100])
    assert [judge(problem, "searched", str(choice)).score for choice in problem.magnitudes] == [0, 1, 1, 0]


def test_options_reach_the_instance():
    options = {"goal": [[0, 1, 2], [3, 4, 5]], "magnitudes": (20, 80, 300), "rows": 2, "fewest": 6, "most": 9}
    for problem in drawn(SolveTiles, 3, **options):
        assert problem.puzzle.goal == bytes(range(6)) and problem.magnitudes == (20, 80, 300)
        assert 6 <= problem.depth <= 9
        assert_sound(problem)


def test_only_the_goal_makes_another_question():
    usual = SolveTiles(board=[[1, 2], [0, 3]])
    assert (
        SolveTiles(board=usual.board, goal=[[1, 2], [3, 0]], magnitudes=[1, 9]).canonical()
        == usual.canonical()
    )
    assert SolveTiles(board=usual.board, goal=[[0, 2], [1, 3]]).canonical() != usual.canonical()


@pytest.mark.parametrize(
    ("model", "fields", "cause"),
    [
        (SolveTiles, {"board": [[1, 0]], "goal": SPIRAL}, "the goal is 3×3, but the board is 1×2"),
        (SolveTiles, {"board": [[1, 0]], "goal": [[1, 1]]}, "each number"),
        (SolveTiles, {"board": [[1, 0]], "magnitudes": [5, 5]}, "twice"),
        (SolveTiles.Options, {"magnitudes": [5]}, "at least 2"),
        (SolveTiles.Options, {"rows": 2, "goal": SPIRAL}, "the board is 2×3"),
        (SolveTiles.Options, {"goal": SPIRAL, "fewest": 31, "most": 31}, "over 30 slides"),
    ],
)
def test_refusals(model, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        model(**fields)
