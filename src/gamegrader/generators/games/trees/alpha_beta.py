"""The problem type `tree.alpha-beta`."""

from functools import cached_property, partial
from random import Random
from typing import Self

from pydantic import Field, model_validator
from sympy import Rational

from gamegrader.generators import Part, Verdict, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.trees.explanations.alpha_beta import RULES, trace, visits_table
from gamegrader.generators.games.trees.label_notation import Bounds, FractionalWindow, WindowPair, Windows
from gamegrader.generators.games.trees.marking import alpha_beta as marking
from gamegrader.generators.games.trees.marking.alpha_beta import VARIANTS, Mistake
from gamegrader.generators.games.trees.notation import LeafNumber, LeafSet
from gamegrader.generators.games.trees.position import DEPTH, TreePosition, random_tree
from gamegrader.generators.notation import Count
from gamegrader.solvers.trees.minimax import AlphaBeta

_DEEP = 4
"""The least depth at which a node with children has a great-grandparent."""


class TreeAlphaBeta(TreePosition):
    """Trace alpha-beta search on a game tree: its value, the windows passed and the leaves pruned.

    `windows` are typed `B=(3, inf)`, `B: [3, ∞]` or `B: α=3, β=inf`. Which nodes are visited is part of
    the answer; the root's window may be left out, and `G=pruned` is the same as leaving G out. A missing or
    extra window counts as a wrong one: one wrong in eight earns 7/8, and four wrong earn nothing. `pruned`
    takes leaf numbers, ranges (`9-11`) and a node's letter for all the leaves below it, with partial credit.

    Fail-soft and fail-hard search give the same answers. Leaves may be at different depths. A tree may have
    up to 200 nodes and 20 levels.
    """

    name = "tree.alpha-beta"
    title = "Alpha-beta pruning"
    mistakes = Mistake.meanings()

    class Options(TreePosition.Options):
        depth: int = Field(_DEEP, ge=2, le=6, description=DEPTH)
        deep_cut: bool | None = Field(
            None,
            examples=[True],
            description="Guarantee a deep cut-off: one whose bound was found three or more levels up. "
            f"That takes a depth of {_DEEP}. By default there is one if the depth allows.",
        )
        equal_cut: bool = Field(True, description="Guarantee a cut-off at α = β, which α > β would miss.")

        @model_validator(mode="after")
        def check_depth(self) -> Self:
            if self.deep_cut and self.depth < _DEEP:
                raise ValueError(f"a deep cut-off takes a depth of {_DEEP} or more")
            return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        problem = cls(tree=tree, root=options.root)
        pruned, leaves = problem._search.pruned, len(problem.nodes.leaves)
        if not leaves <= 6 * len(pruned) <= 4 * leaves:
            return None
        must_show = {
            Mistake.MISSED_DEEP_CUT_OFF: options.deep_cut is not False and options.depth >= _DEEP,
            Mistake.CUT_ONLY_WHEN_GREATER: options.equal_cut,
        }
        variants = [variant for mistake, variant in VARIANTS.items() if must_show.get(mistake, True)]
        return problem if all(AlphaBeta(problem.nodes, v).pruned != pruned for v in variants) else None

    def statement(self) -> Document:
        return [*super().statement(), RULES]

    @part("value")
    def ask_value(self) -> Part[Rational]:
        def refute(given: Rational, key: Rational) -> Verdict:
            is_swapped = given == AlphaBeta(self.nodes, VARIANTS[Mistake.MAX_MIN_SWAPPED]).value
            mistake = Mistake.MAX_MIN_SWAPPED if is_swapped else Mistake.WRONG_VALUE
            shown = f"The search returns {key}.", visits_table(self._search)
            return mistake(f"The search does not return {given}.", feedback=shown)

        prompt = "What value does the search return at A?"
        return Part(prompt, self.number, lambda: Rational(self._search.value), by_key(refute))

    @part("windows", weight=4)
    def ask_windows(self) -> Part[dict[str, Bounds]]:
        window = WindowPair() if isinstance(self.number, Count) else FractionalWindow()
        return Part(
            "Give the window that is passed to each lettered node, before its own children change it. "
            "Leave out any node that the search never visits.",
            Windows(window, [node.name for node in self.nodes.inner], every=False),
            lambda: marking.windows_passed(self._search),
            by_key(partial(marking.mark_windows, self.nodes), working=lambda: trace(self)),
        )

    @part("pruned", weight=3, title="Pruned leaves")
    def ask_pruned(self) -> Part[frozenset[int]]:
        notation = LeafSet(LeafNumber(self.nodes))
        return Part(
            "Which leaves are never evaluated? Give their numbers, not their values.",
            notation,
            lambda: marking.leaves_pruned(self._search),
            by_key(partial(marking.refute_pruned, self.nodes, notation), working=lambda: trace(self)),
        )

    def solution(self) -> Document:
        pruned = ", ".join(f"#{leaf.name}" for leaf in self._search.pruned) or "none"
        return [
            "The rows are in the order of the visits. Each child is passed its parent's window as it "
            "stands after the children to its left.",
            visits_table(self._search),
            *trace(self),
            f"The value is {self._search.value}. Leaves never evaluated: {pruned}.",
        ]

    def difficulty(self) -> int:
        """The nodes that the search reaches."""
        return len(self._search.reached)

    @cached_property
    def _search(self) -> AlphaBeta:
        return AlphaBeta(self.nodes)
