from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cache

from hypothesis import given
from hypothesis import strategies as st

from gamegrader.solvers.trees.mcts import Policy, Score, Tally, highest, ratio, ucb1
from gamegrader.solvers.trees.nodes import Tree

DIGITS = Context(prec=120)
TREE = Tree([[None, None, None], [None, None], None])
tallies = st.integers(0, 4).flatmap(lambda visits: st.builds(Tally, st.integers(0, visits), st.just(visits)))


@cache
def slow_score(wins, visits, total, c_squared):
    with localcontext(DIGITS):
        return Decimal(wins) / visits + (c_squared * Decimal(total).ln() / visits).sqrt()


@given(st.integers(1, 10**6), st.integers(1, 50), st.integers(0, 9), st.sampled_from([1, 8, 32, 128]))
def test_bounds_hold_the_score_closely(total, visits, c_squared, bits):
    low, high = ucb1(Fraction(c_squared))(Tally(1, visits), total).bounds(bits)
    assert low <= Fraction(slow_score(1, visits, total, c_squared)) * 2**bits + Fraction(1, 10**60) <= high
    assert high - low < 20


def test_scores_that_a_float_cannot_tell_apart_are_ordered():
    irrational = Score(Fraction(0), Fraction(2), 7)
    true, nudge = Fraction(slow_score(0, 1, 7, 2)), Fraction(1, 10**80)
    assert highest([irrational, Score(true - nudge, total=7)]) == irrational
    assert highest([irrational, Score(true + nudge, total=7)]) != irrational


@given(
    st.fixed_dictionaries(dict.fromkeys(TREE.named, tallies)),
    st.sampled_from(["moved", "to-move", "root"]),
    st.sampled_from([None, 0, 2]),
    st.booleans(),
)
def test_selection_follows_the_definition(labels, wins_for, c_squared, leftmost):
    for parent in "ABC":
        labels[parent] = Tally(labels[parent].wins, labels[parent].visits + 1)

    def score(child):
        wins, visits = labels[child.name]
        if wins_for == "to-move" or (wins_for == "root" and child.depth == 2):
            wins = visits - wins
        if c_squared is None:
            return Fraction(wins + 1, visits + 2)
        total = labels[child.parent.name].visits
        return slow_score(wins, visits, total, c_squared) if visits else Decimal("inf")

    def is_chosen(node):
        best = [c for c in node.parent.children if score(c) == max(map(score, node.parent.children))]
        return node in (best[:1] if leftmost else best)

    formula = ratio(1, 2) if c_squared is None else ucb1(Fraction(c_squared))
    policy = Policy(formula, wins_for, c_squared is not None, leftmost)
    assert policy.selected(TREE.root, labels) == [n for n in TREE.leaves if all(map(is_chosen, n.path()[1:]))]


def test_a_win_goes_to_the_labels_that_count_the_winner():
    before, path = dict.fromkeys(TREE.named, Tally(0, 0)), TREE.named["1"].path()
    for wins_for, wins in {"moved": [0, 1, 0], "to-move": [1, 0, 1], "root": [1, 1, 1]}.items():
        after = Policy(ratio(1, 2), wins_for).backed_up(path, before, root_player_won=True)
        assert list(after.values()) == [(win, 1) for win in wins]
