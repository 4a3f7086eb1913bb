"""The problem type `tree.expectimax`."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import (
    ExactNumber,
    NamedMistake,
    Part,
    Problem,
    Verdict,
    by_entry,
    by_key,
    diagnose,
    part,
)
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.games.trees.marking.minimax import face_values
from gamegrader.generators.games.trees.notation import RootMove
from gamegrader.generators.games.trees.position import (
    TreePosition,
    checked_leaves,
    random_tree,
    title,
    with_numbers,
)
from gamegrader.generators.notation import ByNode, Number
from gamegrader.solvers.trees.expectimax import ChanceTree, Level, Values
from gamegrader.solvers.trees.nodes import Node

_LEVELS = "Who moves at each level, repeated down the tree. A player is first."
_CHANCES = {2: ((1, 1), (1, 3), (3, 1), (1, 2), (2, 1)), 3: ((1, 1, 1), (2, 1, 1), (1, 2, 1), (1, 1, 2))}


def _check_levels(levels: tuple[Level, ...]) -> tuple[Level, ...]:
    if levels[0] == "chance":
        raise ValueError("a player moves at the root")
    return levels


Levels = Annotated[tuple[Level, ...], Field(min_length=1, max_length=6), AfterValidator(_check_levels)]


class Mistake(NamedMistake):
    EVEN_CHANCES = "Took plain averages.", "Weight each child by the probability on its edge."
    CHANCE_AS_PLAYER = "Took the least or the greatest child at a chance node.", "Chance takes no side."
    MAX_MIN_SWAPPED = "Minimised at MAX's nodes and maximised at MIN's.", "See who moves at each level."
    WRONG_VALUE = "A value that does not follow from the node's children."
    WORSE_MOVE = "A move that does not keep the root's value."


class Expectimax(Problem):
    """Find the value of every inner node of a tree with chance nodes, and a best move.

    It is marked as `tree.minimax` is: a value counts if it follows from the student's own values for its
    children, and `move` is any best one, or the best by those values. Values may be rounded.
    """

    name = "tree.expectimax"
    title = "Expectimax"
    mistakes = Mistake.meanings()

    tree: list[Any] = Field(
        description="Nested lists, with a number for each leaf.", examples=[[[8, 0], [2, 3]]]
    )
    levels: Levels = Field(("max", "chance", "min"), description=_LEVELS)
    probabilities: dict[str, tuple[ExactNumber, ...]] = Field(
        {}, description="By chance node, those of its children from the left. They are even where left out."
    )

    class Options(Problem.Options):
        levels: Levels = Field(("max", "chance", "min"), description=_LEVELS)
        depth: int = Field(3, ge=2, le=4, description="How many moves deep the tree is.")
        largest: int = Field(9, ge=5, le=99, description="The largest value of a leaf.")

        @model_validator(mode="after")
        def check_chance(self) -> Self:
            if "chance" not in self.levels[: self.depth]:
                raise ValueError("a tree of this depth and these levels has no chance node")
            return self

    @field_validator("tree")
    @classmethod
    def check_tree(cls, nested: list[Any]) -> list[Any]:
        return checked_leaves(nested)

    @model_validator(mode="after")
    def check_probabilities(self) -> Self:
        for name, chances in self.probabilities.items():
            if (node := self._game.tree.named.get(name)) not in self._chance_nodes or not node:
                raise ValueError(f"probabilities: {name} is not a chance node")
            if len(chances) != len(node.children) or min(chances) < 0 or sum(chances) != 1:
                raise ValueError(
                    f"probabilities: {name} needs {len(node.children)}, from 0 up, that sum to 1"
                )
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        leaves = {2: 8, 3: 15, 4: 24}[options.depth]
        shape = TreePosition.Options(depth=options.depth, largest=options.largest, leaves=leaves)
        if not (tree := random_tree(rng, shape)):
            return None
        chance = cls(tree=tree, levels=options.levels)._chance_nodes
        odds = {node.name: rng.choice(_CHANCES[len(node.children)]) for node in chance}
        chances = {name: [Rational(n, sum(each)) for n in each] for name, each in odds.items()}
        problem = cls(tree=tree, levels=options.levels, probabilities=chances)
        values = problem._game.values()
        shows_mistakes = all(other["A"] != values["A"] for _, other in problem._mistaken())
        return problem if shows_mistakes and len(problem._game.best_moves(values)) == 1 else None

    def statement(self) -> Document:
        return [
            "Each leaf of this game tree shows its value for MAX, and has a number (#1, #2, …) counted "
            "from the left. The side says who moves at each level. MAX wants the expected value high, and "
            "MIN wants it low. Chance follows each edge with the probability on it.",
            self._figure(),
        ]

    @part("values", weight=4)
    def ask_values(self) -> Part[Values]:
        def refute(given: Values, _: Values, nodes: list[str]) -> Verdict:
            cause = diagnose(given, self._mistaken(), None)
            verdict = cause() if cause else Mistake.WRONG_VALUE(f"Your value for {nodes[0]} is not right.")
            return verdict.explained(f"The values to correct first: {', '.join(nodes)}.", *self.solution())

        notation = ByNode(Number(), [node.name for node in self._game.tree.inner])
        prompt = "Give the value, for MAX, of each lettered node."
        return Part(prompt, notation, self._game.values, by_entry(refute, slips=self._slips))

    @part("move", title="Best move")
    def ask_move(self) -> Part[str]:
        game, mover = self._game, self.levels[0].upper()

        def refute(given: str, _: str) -> Verdict:
            is_a_move = (node := game.tree.named[given]).parent is game.tree.root
            return Mistake.WORSE_MOVE(
                f"{mover} {'can do better than' if is_a_move else 'cannot move to'} {title(node)}."
            )

        def follows(given: str, values: Values) -> bool:
            return self._is_worked_out(values) and given in game.best_moves(face_values(values))

        return Part(
            f"Give a best move for {mover}: a child of A.",
            RootMove(game.tree),
            lambda: game.best_moves(game.values())[0],
            by_key(
                refute,
                is_right=lambda given, _: given in game.best_moves(game.values()),
                working=self.solution,
            ),
            follows=("values",),
            follow_through=follows,
            one_attempt=True,
        )

    def solution(self) -> Document:
        game, values, steps = self._game, self._game.values(), []
        for node in sorted(game.tree.inner, key=lambda node: -node.depth):
            below = [values.get(child.name, child.content) for child in node.children]
            weighted = " + ".join(
                f"{p}·({value})" for p, value in zip(game.chances(node), below, strict=True)
            )
            working = (
                weighted
                if node in self._chance_nodes
                else f"{game.level(node)}({', '.join(map(str, below))})"
            )
            steps.append(f"- {node.name} = {working} = {values[node.name]}")
        moves = game.best_moves(values)
        return [
            "Work up from the leaves. MAX takes the greatest value, MIN the least, and chance the weighted "
            "average.",
            "\n".join(steps),
            f"The best move is to {' or '.join(title(game.tree.named[name]) for name in moves)}.",
            self._figure(
                notes={name: f"= {value}" for name, value in values.items()}, marked=["A", moves[0]]
            ),
        ]

    def difficulty(self) -> int:
        """The values to compare, with those that are weighted counted twice."""
        return len(self._game.tree.named) + sum(len(node.children) for node in self._chance_nodes)

    @cached_property
    def _game(self) -> ChanceTree:
        return ChanceTree(with_numbers(self.tree, self.levels[0] == "max"), self.levels, self.probabilities)

    @property
    def _chance_nodes(self) -> list[Node]:
        return [node for node in self._game.tree.inner if self._game.level(node) == "chance"]

    def _figure(self, **marks: Any) -> GameTree:
        chances = (zip(node.children, self._game.chances(node), strict=True) for node in self._chance_nodes)
        edges = {child.name: str(p) for pairs in chances for child, p in pairs}
        players = ["Chance" if level == "chance" else level.upper() for level in self.levels]
        return GameTree(tree=self.tree, numbered=True, players=players, edges=edges, **marks)

    def _mistaken(self) -> Iterator[tuple[Mistake, Values]]:
        def playing(**others: Level) -> Values:
            return self._game._replace(levels=[others.get(level, level) for level in self.levels]).values()

        yield Mistake.EVEN_CHANCES, self._game._replace(probabilities={}).values()
        yield Mistake.CHANCE_AS_PLAYER, playing(chance="min")
        yield Mistake.CHANCE_AS_PLAYER, playing(chance="max")
        yield Mistake.MAX_MIN_SWAPPED, playing(max="min", min="max")

    def _follows(self, node: Node, given: Values) -> bool:
        return bool(given[node.name] == self._game.backed_up(node, face_values(given)))

    def _is_worked_out(self, given: Values) -> bool:
        """Made-up values, such as all zeros, fail next to the leaves."""
        lowest = [
            node for node in self._game.tree.inner if not any(child.children for child in node.children)
        ]
        return 2 * sum(self._follows(node, given) for node in lowest) >= len(lowest)

    def _slips(self, given: Values, key: Values) -> list[str]:
        untrue = [node for node in reversed(self._game.tree.inner) if given[node.name] != key[node.name]]
        may_follow = self._is_worked_out(given)
        return [node.name for node in untrue if not (may_follow and self._follows(node, given))]
