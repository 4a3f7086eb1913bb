from itertools import combinations, permutations

from hypothesis import given
from hypothesis import strategies as st

from gamegrader.solvers import dependencies

ITEMS = range(5)


@st.composite
def graphs(draw):
    edges = draw(st.sets(st.sampled_from(list(combinations(draw(st.permutations(ITEMS)), 2)))))
    return {item: sorted(first for first, second in edges if second == item) for item in ITEMS}


def right_orders(needs):
    return [
        order
        for order in permutations(ITEMS)
        if all(order.index(needed) < order.index(item) for item in ITEMS for needed in needs[item])
    ]


@given(graphs(), st.permutations(ITEMS), st.integers(0, 5))
def test_a_pair_is_broken_if_no_right_order_has_it_that_way_round(needs, shuffled, length):
    right, before, order = right_orders(needs), dependencies.closure(needs), shuffled[:length]
    allowed = {pair for one in right for pair in combinations(one, 2)}
    pairs = list(combinations(order, 2))
    assert dependencies.broken_pairs(before, order) == [pair for pair in pairs if pair not in allowed]
    assert dependencies.bound_pairs(before, order) == sum(not {pair, pair[::-1]} <= allowed for pair in pairs)
    assert dependencies.first_order(needs) == min(right)


@given(st.text("abc", min_size=5, max_size=5), st.permutations(ITEMS), st.integers(0, 5))
def test_readings_are_the_orders_that_look_the_same(looks, shuffled, length):
    order, alike = shuffled[:length], [[item for item in ITEMS if looks[item] == look] for look in "abc"]
    same = [
        one for one in permutations(ITEMS, length) if [looks[i] for i in one] == [looks[i] for i in order]
    ]
    assert sorted(dependencies.readings(order, alike)) == same
