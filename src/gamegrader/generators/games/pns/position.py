"""The tree of unknown leaves that the proof-number types ask about."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from random import Random
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import GameTree
from gamegrader.generators.games.pns.notation import ProofPair
from gamegrader.solvers.trees.dag import Dag
from gamegrader.solvers.trees.nodes import Tree
from gamegrader.solvers.trees.proof_numbers import Numbers, Pair, descent, descent_leaves, numbers

DEEPEST = 12
PLAYERS = "Max", "Min"
RECURRENCE = (
    "A node's proof and disproof numbers $(p, d)$ are for the player who moves **at that node** (negamax). "
    "A leaf whose result is unknown has $(1, 1)$. At an inner node, $p$ is the least $d$ of its children, "
    "and $d$ is the sum of their $p$."
)
SETS = (
    "A **proof set** is a set of leaves such that, if all of them are wins for Max, then Max wins at the "
    "root whatever the other leaves are. A **disproof set** is the same for Min. It makes no difference who "
    "is to move at a leaf: in negamax terms, a win for Max is a loss for the mover where Min is to move. "
    "A **minimum** set is one with the fewest leaves."
)


def spell(pair: Pair) -> str:
    return ProofPair().write(pair).replace("inf", "∞")


def listed(nodes: Iterable[str]) -> str:
    return ", ".join(sorted(nodes, key=lambda node: (len(node), node)))


def _with_null_leaves(nested: list[Any]) -> list[Any]:
    """The tree with None for each "?", which TOML needs, so that equal trees are stored alike."""
    return [_with_null_leaves(node) if isinstance(node, list) else None for node in nested]


class PnsPosition(Problem):
    """A game tree in which no leaf's result is known."""

    position_kind = "pns"

    tree: list[Any] = Field(
        description='Nested lists, with "?" for each leaf. In JSON, null means the same.',
        examples=[[["?", "?"], [["?", "?"], "?"]]],
    )

    class Options(Problem.Options):
        inner: int = Field(10, ge=6, le=26, description="How many inner nodes.")
        width: int = Field(4, ge=2, le=5, description="The most children of a node.")
        depth: int = Field(5, ge=3, le=8, description="The most moves from the root to a leaf.")

        @model_validator(mode="after")
        def check_room(self) -> Self:
            # A full tree is the same for everyone, and a nearly full one is rarely drawn.
            if self.inner > (room := 4 * sum(self.width**level for level in range(self.depth)) // 5):
                raise ValueError(f"this width and depth leave room for {room} inner nodes at most")
            return self

    @field_validator("tree")
    @classmethod
    def check_tree(cls, nested: list[Any]) -> list[Any]:
        for leaf in Tree(nested).leaves:
            if leaf.content not in (None, "?"):
                raise ValueError(f'leaf {leaf.name} has a value, but every leaf must be "?" or null')
            if leaf.depth > DEEPEST:
                raise ValueError(f"a leaf may be {DEEPEST} moves from the root at most")
        return _with_null_leaves(nested)

    @cached_property
    def dag(self) -> Dag:
        return Dag.from_tree(Tree(self.tree))

    @property
    def leaves(self) -> list[str]:
        return sorted(self.dag.leaves, key=int)

    @cached_property
    def pairs(self) -> Numbers:
        return numbers(self.dag)

    @cached_property
    def descent(self) -> list[str]:
        return descent(self.dag, self.pairs)

    @cached_property
    def most_proving(self) -> list[str]:
        return descent_leaves(self.dag, self.pairs)

    def figure(self, notes: Mapping[str, str] | None = None, marked: Iterable[str] = ()) -> GameTree:
        return GameTree(
            tree=self.tree, numbered=True, players=PLAYERS, notes=notes or {}, marked=sorted(marked)
        )

    def numbers_figure(self, marked: Iterable[str]) -> GameTree:
        return self.figure({node: spell(self.pairs[node]) for node in self.dag.inner}, marked)


def random_tree(rng: Random, options: PnsPosition.Options) -> list[Any] | None:
    """A tree grown by expanding leaves at random. Every inner node has a choice of moves."""
    root: list[Any] = [None] * rng.randint(2, options.width)
    open_leaves = [(root, place, 1) for place in range(len(root))]
    widths = [2, *range(2, options.width + 1)]
    for _ in range(options.inner - 1):
        if not open_leaves:
            return None
        # Shallow leaves tend to go first, since one near the root makes the rest of the tree irrelevant.
        early = min(rng.randrange(len(open_leaves)) for _ in range(3))
        siblings, place, depth = open_leaves.pop(0 if None in root else early)
        siblings[place] = children = [None] * rng.choice(widths)
        if depth + 1 < options.depth:
            open_leaves += [(children, place, depth + 1) for place in range(len(children))]
    return root
