"""Rules that take no work must seldom answer the generated questions."""

from collections import Counter
from fractions import Fraction

from gamegrader.generators.games.go.extra_stone import GoExtraStone
from gamegrader.generators.games.go.search_cost import GoSearchCost
from tests.generators.judging import drawn


def test_no_simple_rule_finds_the_harmful_stone_or_its_cost():
    problems, right = drawn(GoExtraStone, 100), Counter()
    for problem in problems:
        free, corners = problem._choices, problem.board.corners
        key = problem.move_named(problem.ask("point").solve())
        rules = {
            "corner": [point for point in free if point & corners],
            "no corner": [point for point in free if not point & corners],
            "first": free[:1],
            "last": free[-1:],
        }
        right.update({rule: Fraction(1, len(points)) for rule, points in rules.items() if key in points})
        right[problem.ask("loss").solve()] += 1
    # The shares are up to a quarter, and a hundred draws measure them to within about 0.04.
    assert max(right.values()) <= 0.3 * len(problems)


def test_searches_differ_in_their_counts_and_values():
    problems = drawn(GoSearchCost, 50)
    right = Counter((name, problem.ask(name).solve()) for problem in problems for name in problem.weights)
    for problem in problems:
        value, position = problem.ask("value").solve(), problem.position
        whole_board = position.best_score(position.to_move), position.best_score(position.to_move.opponent)
        right.update(
            n for n, guess in enumerate((*problem.window, *whole_board, position.score)) if guess == value
        )
    # The shares are under a fifth, and fifty draws measure them to within about 0.06.
    assert max(right.values()) <= 0.3 * len(problems)
