"""Draws the tree of `mcts.step`, by running a real search until its next step is worth asking about."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any

from gamegrader.generators.games.trees.marking.mcts_step import Mistake, mistaken_policies
from gamegrader.generators.games.trees.mcts_position import Conventions, Visited
from gamegrader.solvers.trees import mcts
from gamegrader.solvers.trees.mcts import Policy, Tallies, Tally
from gamegrader.solvers.trees.nodes import Tree

_CLEAR_GAP = Fraction(1, 100)
"""Far more than three-place working can be out by."""
_LATER_SIMULATIONS = 10


def random_search_tree(
    rng: Random, rules: Conventions, depth: int, branching: int, simulations: int
) -> Visited | None:
    """The tree after so many simulations or a few more. None if its next step is never worth asking."""
    shape = _random_shape(rng, depth, branching)
    # The ratio rule hardly explores, so its own search would leave nothing to compare.
    search = rules if rules.rule == "ucb1" else Conventions(wins_for=rules.wins_for)
    history = _history(rng, shape, search.policy)
    # Under some rules hardly any tree shows the mistakes, so now and then any tree will do.
    accept_any = rng.random() < 1 / 50
    for tallies in islice(history, simulations - 1, simulations - 1 + _LATER_SIMULATIONS):
        if (accept_any or _shows_mistakes(rules, shape, tallies)) and _is_clear(rules.policy, shape, tallies):
            return Visited.from_tallies(shape.root, tallies)
    return None


def _random_shape(rng: Random, depth: int, branching: int) -> Tree:
    """Two full levels, and below them two nodes with children on each level."""
    root: list[Any] = []
    level = [root]
    for reached in range(depth):
        growing = level if reached < 2 else rng.sample(level, 2)
        for node in growing:
            node += [[] for _ in range(branching if node is root else rng.randint(2, min(branching, 3)))]
        level = [child for node in growing for child in node]

    def closed(node: list[Any]) -> Any:
        return [closed(child) for child in node] or None

    return Tree(closed(root))


def _history(rng: Random, tree: Tree, policy: Policy) -> Iterator[Tallies]:
    """The tallies after each simulation of a real search. A node's first visit is a playout from it."""
    tallies = dict.fromkeys(tree.named, Tally(0, 0))
    black_percent = {name: rng.randint(20, 80) for name in tree.named}
    while True:
        node = tree.root
        while node.children and tallies[node.name].visits:
            node = rng.choice(policy.choices(node, tallies))
        tallies |= policy.backed_up(node.path(), tallies, rng.randrange(100) < black_percent[node.name])
        yield tallies


def _is_clear(policy: Policy, tree: Tree, tallies: Tallies) -> bool:
    """Whether selection compares scores twice or more, with no close call and at most one tie."""
    ends = policy.selected(tree.root, tallies)
    for node in dict.fromkeys(node for end in ends for node in end.path()[:-1]):
        scores = list(policy.scores(node, tallies).values())
        if not tallies[node.name].visits or (not scores and node.depth < 2):
            return False
        leads = (mcts.highest(scores).approximate() - score.approximate() for score in scores)
        if any(0 < lead < _CLEAR_GAP for lead in leads):
            return False
    return len(ends) <= 2


def _shows_mistakes(rules: Conventions, tree: Tree, tallies: Tallies) -> bool:
    """Whether the first step takes working, and each of the commonest mistakes leads to another path."""
    if sum(tallies[child.name].visits > 2 for child in tree.root.children) < 2:
        return False
    ends = set(rules.policy.selected(tree.root, tallies))
    # Only exploration often leads away from the best win rate.
    explores = rules.rule == "ucb1" and rules.c_squared > 0
    return all(
        ends.isdisjoint(policy.selected(tree.root, tallies))
        for mistake, policy in mistaken_policies(rules, tallies)
        if mistake is Mistake.WRONG_PLAYERS_WINS or (mistake is Mistake.WIN_RATE_ONLY and explores)
    )
