"""Both solvers beside a list of every strategy."""

from itertools import product
from random import Random

from sympy import Rational

from gamegrader.solvers.trees.backward_induction import SequentialGame
from gamegrader.solvers.trees.expectimax import ChanceTree
from gamegrader.solvers.trees.nodes import Tree


def random_tree(rng, depth=3):
    return [
        random_tree(rng, depth - 1) if depth > 1 and rng.random() < 0.8 else rng.randint(0, 9) for _ in "lr"
    ]


def strategies(nodes):
    return [
        dict(zip((n.name for n in nodes), each, strict=True)) for each in product((1, 2), repeat=len(nodes))
    ]


def test_expectimax_is_the_best_worst_case_over_all_strategies():
    def expected(node, taken):
        if not node.children:
            return node.content
        if node.name in taken:
            return expected(node.children[taken[node.name] - 1], taken)
        return sum(p * expected(child, taken) for p, child in zip(chances, node.children, strict=True))

    chances = Rational(1, 3), Rational(2, 3)
    for tree in (Tree(random_tree(Random(seed), 4)) for seed in range(15)):
        levels = [[node for node in tree.inner if node.depth % 3 == level] for level in range(3)]
        game = ChanceTree(tree, ("max", "chance", "min"), {node.name: chances for node in levels[1]})
        worst = (
            min(expected(tree.root, a | b) for b in strategies(levels[2])) for a in strategies(levels[0])
        )
        assert game.values()["A"] == max(worst)


def test_backward_induction_finds_just_the_strategies_that_are_an_equilibrium_of_every_subgame():
    def is_perfect(strategy):
        for node, player in product(tree.inner, (0, 1)):
            own = game.payoffs[game.play(node, strategy).name][player]
            others = strategies([n for n in tree.inner if n.depth % 2 == player])
            if any(game.payoffs[game.play(node, strategy | other).name][player] > own for other in others):
                return False
        return True

    for rng in map(Random, range(15)):
        tree = Tree(random_tree(rng))
        game = SequentialGame(tree, {leaf.name: tuple(rng.choices(range(3), k=2)) for leaf in tree.leaves})
        perfect = list(filter(is_perfect, strategies(tree.inner)))
        assert game.solve() in perfect
        assert perfect == [each for each in strategies(tree.inner) if not game.improvable(each)]
        assert game.outcomes(tree.root) == {game.payoffs[game.play(tree.root, each).name] for each in perfect}
