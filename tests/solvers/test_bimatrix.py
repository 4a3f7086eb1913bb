from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from gamegrader.solvers import bimatrix
from gamegrader.solvers import matrix as games

# So few different payoffs that most games are degenerate.
TIES = st.integers(0, 2).map(Rational)
ANY = st.builds(Rational, st.integers(-9, 9), st.integers(1, 3))


@st.composite
def bimatrices(draw, most):
    rows, cols = draw(st.integers(1, most)), draw(st.integers(1, most))
    entries = draw(st.sampled_from([TIES, TIES, ANY]))
    return [[[draw(entries) for _ in range(cols)] for _ in range(rows)] for _ in range(2)]


def payoff(matrix, x, y):
    return sum(p * q * matrix[i][j] for i, p in enumerate(x) for j, q in enumerate(y))


def grid(length, steps):
    counts = (c for c in product(range(steps + 1), repeat=length) if sum(c) == steps)
    return [tuple(Rational(count, steps) for count in c) for c in counts]


def is_equilibrium(a, b, x, y):
    first, second = payoff(a, x, y), payoff(b, x, y)
    return all(payoff(a, other, y) <= first for other in grid(len(x), 1)) and all(
        payoff(b, x, other) <= second for other in grid(len(y), 1)
    )


def box(mix, slack=0):
    return [(p - slack, p + slack) for p in mix]


def subsets(length):
    return [s for size in range(1, length + 1) for s in combinations(range(length), size)]


def has_mix(payoffs, played, best, bounds, pays=None):
    """Whether a mix of `played` is within bounds, has `best` as best replies, and concedes `pays`."""
    conditions = [
        [payoffs[i][j] - other for j in best for other in payoffs[i]]
        + [room for k, (low, high) in enumerate(bounds) for room in (int(i == k) - low, high - int(i == k))]
        + ([] if pays is None else [payoffs[i][best[0]] - pays, pays - payoffs[i][best[0]]])
        for i in played
    ]
    return games.solve(conditions).value >= 0


def by_supports(a, b, row_box, column_box, pays=(None, None)):
    return any(
        has_mix(b, rows, columns, row_box, pays[1])
        and has_mix(games.transposed(a), columns, rows, column_box, pays[0])
        for rows, columns in product(subsets(len(a)), subsets(len(a[0])))
    )


@settings(max_examples=60)
@given(bimatrices(5))
def test_every_game_has_an_equilibrium_and_each_family_holds_only_equilibria(game):
    families = bimatrix.Game(*game).families
    x, y = bimatrix.Game(*game).simplest_equilibrium
    assert sum(x) == sum(y) == 1 and min(x + y) >= 0 and is_equilibrium(*game, x, y)
    assert bimatrix.Game(*game).has_pure_equilibrium() == (max(x) == max(y) == 1)
    for family in families[:4]:
        x, y = ([sum(p) / len(p) for p in zip(*(c.mix for c in side), strict=True)] for side in family)
        assert is_equilibrium(*game, x, y)


@settings(max_examples=30)
@given(bimatrices(3), st.sampled_from([2, 3]))
def test_the_families_hold_just_the_equilibria_of_a_grid_and_their_payoffs(game, steps):
    a, b = game
    families = bimatrix.Game(a, b).families
    for x, y in product(grid(len(a), steps), grid(len(a[0]), steps)):
        holders = [family for family in families if all(family.sides_within(box(x), box(y)))]
        assert bool(holders) == is_equilibrium(a, b, x, y)
        for family in holders:
            assert all(
                low <= payoff(m, x, y) <= high for m, (low, high) in zip(game, family.payoffs(), strict=True)
            )


@settings(max_examples=60)
@given(bimatrices(3), st.data())
def test_ranges_hold_an_equilibrium_just_when_some_pair_of_supports_has_one(game, data):
    slack = Rational(data.draw(st.integers(1, 8)), 20)
    boxes = [box(data.draw(st.sampled_from(grid(n, 5))), slack) for n in (len(game[0]), len(game[0][0]))]
    found = any(all(family.sides_within(*boxes)) for family in bimatrix.Game(*game).families)
    assert found == by_supports(*game, *boxes)


@settings(max_examples=60)
@given(bimatrices(3), st.tuples(*[st.integers(0, 4).map(lambda n: Rational(n, 2))] * 2))
def test_payoffs_are_in_a_family_just_when_some_pair_of_supports_gives_them(game, pays):
    found = any(
        all(low <= amount <= high for amount, (low, high) in zip(pays, family.payoffs(), strict=True))
        for family in bimatrix.Game(*game).families
    )
    assert found == by_supports(*game, [], [], pays)
