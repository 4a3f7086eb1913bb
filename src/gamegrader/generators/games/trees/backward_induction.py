"""The problem type `tree.backward-induction`."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, Self

from pydantic import Field, field_validator
from sympy import Rational

from gamegrader.generators import (
    NamedMistake,
    Part,
    Problem,
    Verdict,
    by_entry,
    by_key,
    exact_number,
    part,
    stored_number,
)
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.games.trees.label_notation import ChildrenTaken
from gamegrader.generators.games.trees.position import DEEPEST, DEPTH, TreePosition, random_tree
from gamegrader.generators.notation import Count, ListOf, Number
from gamegrader.solvers.trees.backward_induction import Payoffs, SequentialGame
from gamegrader.solvers.trees.nodes import Tree

Choices = dict[str, Rational]


class Mistake(NamedMistake):
    NO_SUCH_CHILD = "A number that is no child's place."
    OTHERS_PAYOFF = (
        "Chose by the other player's payoff.",
        "Player 1 gets the first number, and player 2 the second.",
    )
    AS_ZERO_SUM = "Had player 2 minimise player 1's payoff.", "Each player cares only for their own payoff."
    NOT_OPTIMAL = "A choice that its player could better."
    PLAYERS_SWAPPED = "Gave player 2's payoff first.", "Give player 1's payoff first."
    WRONG_PAYOFFS = "Any other payoffs.", "Subgame-perfect play does not end there."


class BackwardInduction(Problem):
    """Solve a sequential game in which each player has their own payoff, by backward induction.

    Any subgame-perfect `strategy` is right, and so are the `payoffs` of any. A choice loses marks only if its
    player could better it, given the student's own choices below, so one slip costs one node. The payoffs
    follow through from a strategy with one slip.
    """

    name = "tree.backward-induction"
    title = "Backward induction"
    mistakes = Mistake.meanings()

    tree: list[Any] = Field(
        description="Nested lists. A leaf is `{ payoffs = [3, 1] }`, with player 1's payoff first.",
        examples=[[[{"payoffs": [3, 1]}, {"payoffs": [0, 2]}], {"payoffs": [1, 4]}]],
    )

    class Options(Problem.Options):
        depth: int = Field(3, ge=2, le=4, description=DEPTH)
        largest: int = Field(9, ge=5, le=99, description="Payoffs run from 0 to largest.")

    @field_validator("tree")
    @classmethod
    def check_tree(cls, nested: list[Any]) -> list[Any]:
        def checked(node: Any, depth: int) -> Any:
            if isinstance(node, list | tuple) and depth < DEEPEST:
                return [checked(child, depth + 1) for child in node]
            match node:
                case {"payoffs": [first, second], **others} if not others:
                    return {
                        "payoffs": [stored_number(exact_number(each, "payoff")) for each in (first, second)]
                    }
            raise ValueError(f"a leaf is as in {{ payoffs = [3, 1] }}, and {DEEPEST} moves deep at most")

        nested = [checked(child, 1) for child in nested]
        Tree(_faces(nested))
        return nested

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        def paid(node: Any) -> Any:
            is_inner = isinstance(node, list)
            return (
                list(map(paid, node))
                if is_inner
                else {"payoffs": rng.choices(range(options.largest + 1), k=2)}
            )

        shape = TreePosition.Options(depth=options.depth, leaves={2: 8, 3: 13, 4: 18}[options.depth])
        if not (tree := random_tree(rng, shape)):
            return None
        game = (problem := cls(tree=paid(tree)))._game
        ends = [game.play(game.tree.root, each) for each in (game.solve(), *problem._mistaken().values())]
        is_greedy = game.payoffs[ends[0].name][0] == max(first for first, _ in game.payoffs.values())
        return (
            problem
            if ends.count(ends[0]) == 1 == len(game.outcomes(game.tree.root)) and not is_greedy
            else None
        )

    def statement(self) -> Document:
        return [
            "Player 1 moves at the root, A, and the players then take turns. Each leaf shows player 1's "
            "payoff, and then player 2's. Each player wants their own payoff high, and cares nothing for "
            "the other's.",
            self._figure(),
        ]

    @part("strategy", weight=3)
    def ask_strategy(self) -> Part[Choices]:
        def refute(given: Choices, _: Choices, nodes: list[str]) -> Verdict:
            if strays := self._strays(given):
                return Mistake.NO_SUCH_CHILD(
                    f"{strays[0]} has no child {given[strays[0]]}. Count from 1 at the left."
                )
            cause = next(
                (mistake for mistake, strategy in self._mistaken().items() if strategy == given), None
            )
            verdict = cause() if cause else Mistake.NOT_OPTIMAL(f"The player at {nodes[0]} can do better.")
            return verdict.explained(f"The choices to correct first: {', '.join(nodes)}.", *self.solution())

        return Part(
            "Give subgame-perfect strategies: the child taken at every lettered node, counted from 1 at "
            "the left.",
            ChildrenTaken(Count(), [node.name for node in self._game.tree.inner]),
            lambda: {name: Rational(child) for name, child in self._game.solve().items()},
            by_entry(refute, slips=lambda given, _: self._slips(given), guessed=Fraction(2, 5)),
        )

    @part("payoffs")
    def ask_payoffs(self) -> Part[Payoffs]:
        game, root = self._game, self._game.tree.root

        def follows(given: Payoffs, strategy: Choices) -> bool:
            is_close = not self._strays(strategy) and len(self._slips(strategy)) <= 1
            return is_close and given == game.payoffs[game.play(root, strategy).name]

        mark = by_key(
            Mistake.WRONG_PAYOFFS(),
            mistaken=lambda key: {Mistake.PLAYERS_SWAPPED: key[::-1]},
            is_right=lambda given, _: any(given == payoffs for payoffs in game.outcomes(root)),
            working=self.solution,
        )
        return Part(
            "What are the payoffs of subgame-perfect play: player 1's, then player 2's?",
            ListOf(Number(), 2),
            lambda: game.payoffs[game.play(root, game.solve()).name],
            mark,
            follows=("strategy",),
            follow_through=follows,
            one_attempt=True,
        )

    def solution(self) -> Document:
        game, strategy, steps = self._game, self._game.solve(), []
        for node in sorted(game.tree.inner, key=lambda node: -node.depth):
            prospects = ", ".join("({}, {})".format(*each) for each in game.prospects(node, strategy))
            steps.append(
                f"- At {node.name}, player {node.depth % 2 + 1} has {prospects}, and takes child "
                f"{strategy[node.name]}."
            )
        end = game.play(game.tree.root, strategy)
        return [
            "Work up from the leaves. Each player takes the child that leads to their own greatest payoff. "
            "Where two tie either will do, and here the left one is taken.",
            "\n".join(steps),
            f"So play follows the marked line, and pays ({end.content}).",
            self._figure(
                notes={n.name: game.play(n, strategy).content for n in game.tree.inner},
                marked=[n.name for n in end.path()],
            ),
        ]

    def difficulty(self) -> int:
        """The payoffs to compare."""
        return len(self._game.tree.named) - 1

    @cached_property
    def _game(self) -> SequentialGame:
        tree = Tree(_faces(self.tree))
        return SequentialGame(
            tree, {leaf.name: tuple(map(Rational, leaf.content.split(", "))) for leaf in tree.leaves}
        )

    def _figure(self, **marks: Any) -> GameTree:
        return GameTree(tree=_faces(self.tree), players=("Player 1", "Player 2"), **marks)

    def _mistaken(self) -> dict[Mistake, dict[str, int]]:
        payoffs = self._game.payoffs.items()
        return {
            Mistake.OTHERS_PAYOFF: self._game._replace(
                payoffs={leaf: (b, a) for leaf, (a, b) in payoffs}
            ).solve(),
            Mistake.AS_ZERO_SUM: self._game._replace(
                payoffs={leaf: (a, -a) for leaf, (a, _) in payoffs}
            ).solve(),
        }

    def _strays(self, given: Choices) -> list[str]:
        return [n.name for n in self._game.tree.inner if given[n.name] not in range(1, len(n.children) + 1)]

    def _slips(self, given: Choices) -> list[str]:
        strays = self._strays(given)
        mended = given | {name: child for name, child in self._game.solve().items() if name in strays}
        return list(dict.fromkeys([*strays, *self._game.improvable(mended)]))


def _faces(node: Any) -> Any:
    """The tree with each leaf as it is shown."""
    return list(map(_faces, node)) if isinstance(node, list) else "{}, {}".format(*node["payoffs"])
