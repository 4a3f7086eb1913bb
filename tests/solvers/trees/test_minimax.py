from hypothesis import given
from hypothesis import strategies as st

from gamegrader.solvers.trees import minimax
from gamegrader.solvers.trees.minimax import INFINITY, AlphaBeta, Variant
from gamegrader.solvers.trees.nodes import Tree

subtrees = st.recursive(st.integers(-3, 3), lambda t: st.lists(t, min_size=1, max_size=3), max_leaves=12)
trees = st.lists(subtrees, min_size=1, max_size=3).map(Tree)


def value(node):
    return (max if node.maximises else min)(map(value, node.children)) if node.children else node.content


def window(node):
    """Knuth and Moore's bounds: the best that each player has among the elder siblings along the path."""
    elder = [s for n in node.path()[1:] for s in n.parent.children[: n.parent.children.index(n)]]
    alpha = max((value(s) for s in elder if s.parent.maximises), default=-INFINITY)
    return alpha, min((value(s) for s in elder if not s.parent.maximises), default=INFINITY)


@given(trees)
def test_values_and_moves_follow_the_definition(tree):
    assert minimax.values(tree) == {name: value(node) for name, node in tree.named.items()}
    best = minimax.best_children(tree.root, minimax.values(tree))
    assert best == [c for c in tree.root.children if value(c) == value(tree.root)]


@given(trees)
def test_a_node_is_reached_exactly_when_its_window_is_open(tree):
    search = AlphaBeta(tree)
    is_open = {node: window(node)[0] < window(node)[1] for node in tree.named.values()}
    assert search.value == value(tree.root)
    assert search.pruned == [leaf for leaf in tree.leaves if not is_open[leaf]]
    passed = {node: visit.windows[0] for node, visit in search.visits.items()}
    assert passed == {node: window(node) for node in tree.inner if is_open[node]}


@given(trees, st.builds(Variant, st.booleans(), st.booleans(), st.booleans(), st.just(False)))
def test_the_other_methods_find_the_value_too(tree, method):
    assert AlphaBeta(tree, method).value == value(tree.root)


@given(trees)
def test_a_cut_rests_on_a_choice_of_the_other_player(tree):
    search = AlphaBeta(tree)
    for cut in search.cuts():
        setter = search.bound_setter(cut)
        assert setter in cut.path() and setter.maximises != cut.maximises


def test_a_shallow_search_misses_the_deep_cut_off():
    tree = Tree([5, [[[3, 9], 7], 8]])
    search = AlphaBeta(tree)
    assert [leaf.name for leaf in search.pruned] == ["3"]
    assert search.bound_setter(tree.named["D"]) is tree.root
    assert AlphaBeta(tree, Variant(shallow=True)).pruned == []
