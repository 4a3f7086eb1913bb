"""The game tree that minimax and alpha-beta questions share, and how one is drawn at random."""

from functools import cached_property
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import Problem, exact_number, stored_number
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.notation import Count, Number
from gamegrader.solvers.trees.nodes import Node, Tree

PLAYERS = ("MAX", "MIN")
DEEPEST = 20
USUAL_LEAVES = 18
SEE_ROOT = "You have the players the wrong way round. See who moves at the root."
_ROOT = "Who moves at the root. Values are always for MAX."
DEPTH = "How many moves deep the tree is."


def check_depth(tree: Tree) -> None:
    if any(leaf.depth > DEEPEST for leaf in tree.leaves):
        raise ValueError(f"a tree may be {DEEPEST} moves deep at most")


def checked_leaves(nested: list[Any], unknown: str | None = None) -> list[Any]:
    """The same tree with each leaf as it is stored. A leaf may also be the text `unknown`."""
    check_depth(tree := Tree(nested))

    def checked(node: Node) -> Any:
        if node.children or (unknown and node.content == unknown):
            return list(map(checked, node.children)) or unknown
        try:
            return stored_number(exact_number(node.content))
        except ValueError as error:
            raise ValueError(f"leaf {node.name}: {error}") from None

    return list(map(checked, tree.root.children))


def with_numbers(nested: list[Any], root_maximises: bool = True) -> Tree:
    """A fraction is stored as text."""
    for leaf in (tree := Tree(nested, root_maximises)).leaves:
        leaf.content = Rational(leaf.content) if "/" in str(leaf.content) else leaf.content
    return tree


def title(node: Node) -> str:
    return node.name if node.children else f"leaf #{node.name}"


def player(node: Node) -> str:
    return PLAYERS[not node.maximises]


class TreePosition(Problem):
    """A game tree with a value at each leaf."""

    position_kind = "game-tree"

    tree: list[Any] = Field(
        description='Nested lists, with a number for each leaf. A fraction is in quotes, as in `"2/3"`.',
        examples=[[[3, 5], [2, [9, 1]], 4]],
    )
    root: Literal["max", "min"] = Field("max", description=_ROOT)

    class Options(Problem.Options):
        depth: int = Field(3, ge=2, le=6, description=DEPTH)
        branching: int = Field(3, ge=2, le=5, description="The most children of a node. The fewest is 2.")
        leaves: int | None = Field(
            None,
            le=81,
            examples=[USUAL_LEAVES],
            description=f"How many leaves; by default as near to {USUAL_LEAVES} as the shape allows. "
            "branching^depth gives a uniform tree.",
        )
        ragged: bool = Field(False, description="Cut one or two branches short, so there are fewer leaves.")
        largest: int = Field(9, ge=5, le=99, description="The largest value of a leaf.")
        negative: bool = Field(True, description="Values start at −largest. If false, they start at 0.")
        root: Literal["max", "min"] = Field("max", description=_ROOT)

        @model_validator(mode="after")
        def check_leaves(self) -> Self:
            fewest, most = 2**self.depth, self.branching**self.depth
            if self.leaves is not None and not fewest <= self.leaves <= most:
                raise ValueError(f"a tree of this depth and branching has {fewest} to {most} leaves")
            if self.ragged and (self.leaves or most) < 6:
                raise ValueError("a ragged tree needs 6 leaves or more to start from")
            return self

    @field_validator("tree")
    @classmethod
    def check_tree(cls, nested: list[Any]) -> list[Any]:
        return checked_leaves(nested)

    @cached_property
    def nodes(self) -> Tree:
        return with_numbers(self.tree, self.root == "max")

    @property
    def number(self) -> Count | Number:
        """How its values are typed."""
        return Count() if all(isinstance(leaf.content, int) for leaf in self.nodes.leaves) else Number()

    def figure(self, **marks: Any) -> GameTree:
        return GameTree(
            tree=self.tree, numbered=True, players=PLAYERS[:: 1 if self.root == "max" else -1], **marks
        )

    def statement(self) -> Document:
        return [
            f"{self.root.upper()} moves at the root, A, of this game tree, and the players then take turns. "
            "Each leaf shows its value for MAX, and has a number (#1, #2, …) counted from the left.",
            self.figure(),
        ]


def random_tree(rng: Random, options: TreePosition.Options) -> list[Any] | None:
    """A binary tree, with children added until it has enough leaves. None if that gets stuck."""
    inner: list[tuple[list[Any], int]] = []

    def binary(height: int) -> Any:
        if not height:
            return rng.randint(-options.largest if options.negative else 0, options.largest)
        children = [binary(height - 1), binary(height - 1)]
        inner.append((children, height))
        return children

    root: list[Any] = binary(options.depth)
    wanted = options.leaves or min(USUAL_LEAVES, options.branching**options.depth)
    spare = wanted - 2**options.depth
    while spare > 0:
        roomy = [(node, h) for node, h in inner if len(node) < options.branching and 2 ** (h - 1) <= spare]
        if not roomy:
            return None
        # A third move at the root comes first, as it makes the best move harder to guess.
        is_root_next = len(root) == 2 and any(node is root for node, _ in roomy)
        node, height = (root, options.depth) if is_root_next else rng.choice(roomy)
        node.insert(rng.randint(0, len(node)), binary(height - 1))
        spare -= 2 ** (height - 1)
    for _ in range(rng.randint(1, 2) * options.ragged):
        node = rng.choice([node for node, height in inner if height > 1])
        node[rng.randrange(len(node))] = binary(0)
    return root if max(leaf.depth for leaf in Tree(root).leaves) == options.depth else None
