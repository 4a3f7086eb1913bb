"""The problem type `tree.prune-range`."""

from functools import cached_property
from itertools import groupby, pairwise
from random import Random
from typing import Any, Self

from pydantic import Field, StrictInt, field_validator, model_validator
from sympy import FiniteSet, Interval, Rational, Set, Union, oo

from gamegrader.generators import NamedMistake, Part, Verdict, by_key, diagnose, part
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.trees.alpha_beta import TreeAlphaBeta
from gamegrader.generators.games.trees.explanations.alpha_beta import RULES, trace
from gamegrader.generators.games.trees.position import TreePosition, checked_leaves, random_tree, with_numbers
from gamegrader.generators.games.trees.ranges import Ranges
from gamegrader.solvers.trees.minimax import TEXTBOOK, AlphaBeta, Variant

UNKNOWN = "x"


class Mistake(NamedMistake):
    WRONG_AT_THE_END = (
        "Right but for whether an end of the range is in it.",
        "See what happens when α equals β.",
    )
    COMPLEMENT = "Gave the values for which the leaf is evaluated."
    MISSED_DEEP_CUT_OFF = "Compared a node only with its parent's bound.", "A bound holds all the way down."
    WRONG_RANGE = "Any other range."


class PruneRange(TreePosition):
    """Find the values of an unknown leaf for which alpha-beta prunes another leaf.

    The answer is any set of real numbers, typed as `x <= 3`, `2 < x <= 5`, `[3, inf)`, several of those with
    `or` between, `always` or `never`. A wrong one is refuted with a value of x, and the search that it gives.
    An end may be a leaf's value, rounded.
    """

    name = "tree.prune-range"
    title = "When a leaf is pruned"
    position_kind = "tree-with-x"
    mistakes = Mistake.meanings()

    tree: list[Any] = Field(
        description='Nested lists, with a number for each leaf but one, which is `"x"`.',
        examples=[[[4, 9], ["x", 6]]],
    )
    leaf: StrictInt = Field(
        ge=1, description="The number of the marked leaf, from 1 at the left.", examples=[4]
    )

    @field_validator("tree")
    @classmethod
    def check_tree(cls, nested: list[Any]) -> list[Any]:
        return checked_leaves(nested, UNKNOWN)

    @model_validator(mode="after")
    def check_leaves(self) -> Self:
        if [leaf.content for leaf in self.nodes.leaves].count(UNKNOWN) != 1:
            raise ValueError(f"tree: just one leaf must be “{UNKNOWN}”")
        if self.leaf > len(self.nodes.leaves):
            raise ValueError(f"leaf: the leaves are numbered 1 to {len(self.nodes.leaves)}")
        return self

    @classmethod
    def draw(cls, rng: Random, options: TreePosition.Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        unknown, marked = sorted(rng.sample(with_numbers(tree).leaves, 2), key=lambda leaf: int(leaf.name))
        if not (parent := unknown.parent) or parent is marked.parent:
            return None
        parent.content[parent.children.index(unknown)] = UNKNOWN
        problem = cls(tree=tree, root=options.root, leaf=int(marked.name))
        # The ends are tried first, as most leaves do not depend on x at all.
        low, high = (problem._is_pruned(problem._pieces[at][1]) for at in (0, -1))
        # By chance, nine answers in ten would point the same way.
        is_rare = high == (options.root == "max")
        return problem if low != high and (is_rare or rng.random() < 1 / 4) else None

    def statement(self) -> Document:
        words, _ = super().statement()
        return [f"{words} One value, x, may be any real number.", self.figure(marked=[str(self.leaf)]), RULES]

    @part("range", title="Values of x")
    def ask_range(self) -> Part[Set]:
        def refute(given: Set, key: Set) -> Verdict:
            differing = Union(given - key, key - given)
            span = (
                min(differing.args, key=lambda each: each.inf) if isinstance(differing, Union) else differing
            )
            x = _inside(span.inf, span.sup) if isinstance(span, Interval) else span.inf
            # A tree cannot hold every number that can be typed, but one in the same stretch does as well.
            alike = next(value for piece, value in self._pieces if x in piece)
            mistaken = {
                Mistake.COMPLEMENT: Interval(-oo, oo) - key,
                Mistake.MISSED_DEEP_CUT_OFF: self._range(Variant(shallow=True)),
            }
            is_near = differing.is_finite_set
            mistake = Mistake.WRONG_AT_THE_END if is_near else diagnose(given, mistaken, Mistake.WRONG_RANGE)
            fate = f"With x = {x}, leaf #{self.leaf} is {'pruned' if x in key else 'evaluated'}."
            fate += f" The search goes as it does for x = {alike}:" * (alike != x)
            shown = [fate, *trace(self._with(alike)), f"It is pruned {_when(key)}."]
            return mistake(
                mistake.hint or "For some x, that gives the wrong fate for the leaf.", feedback=shown
            )

        prompt = f"For which values of x is the marked leaf, #{self.leaf}, never evaluated?"
        return Part(prompt, Ranges(self._known), self._range, by_key(refute), one_attempt=True)

    def solution(self) -> Document:
        pruned = self._range()
        spans = [(pruned, "pruned"), (Interval(-oo, oo) - pruned, "evaluated")]
        steps: list[Block] = [
            "The search only compares values, so its course changes only where x meets another leaf's value."
        ]
        for values, fate in spans:
            if inside := [x for _, x in self._pieces if x in values]:
                x = inside[len(inside) // 2]
                steps += [
                    f"Leaf #{self.leaf} is **{fate}** {_when(values)}. Take x = {x}:",
                    *trace(self._with(x)),
                ]
        return steps

    def difficulty(self) -> int:
        """The leaves up to the marked one."""
        return self.leaf

    @cached_property
    def _known(self) -> tuple[Rational, ...]:
        return tuple(
            sorted({Rational(leaf.content) for leaf in self.nodes.leaves if leaf.content != UNKNOWN})
        )

    @cached_property
    def _pieces(self) -> list[tuple[Set, Rational]]:
        """From the left, the stretches on which the search is the same, each with a value in it."""
        known = self._known
        gaps = [(Interval.open(low, high), _inside(low, high)) for low, high in pairwise([-oo, *known, oo])]
        return sorted([*gaps, *((FiniteSet(value), value) for value in known)], key=lambda piece: piece[1])

    def _with(self, x: Rational) -> TreeAlphaBeta:
        def filled(node: Any) -> Any:
            return list(map(filled, node)) if isinstance(node, list) else str(x) if node == UNKNOWN else node

        return TreeAlphaBeta(tree=filled(self.tree), root=self.root)

    def _is_pruned(self, x: Rational, variant: Variant = TEXTBOOK) -> bool:
        tree = with_numbers(self.tree, self.root == "max")
        next(leaf for leaf in tree.leaves if leaf.content == UNKNOWN).content = x
        return tree.leaves[self.leaf - 1] in AlphaBeta(tree, variant).pruned

    def _range(self, variant: Variant = TEXTBOOK) -> Set:
        runs = (
            list(run)
            for is_pruned, run in groupby(self._pieces, lambda p: self._is_pruned(p[1], variant))
            if is_pruned
        )
        ends = ((run[0][0], run[-1][0]) for run in runs)
        return Union(
            *(Interval(a.inf, b.sup, isinstance(a, Interval), isinstance(b, Interval)) for a, b in ends)
        )


def _when(values: Set) -> str:
    written = Ranges().write(values)
    return {"always": "for every x", "never": "for no x"}.get(written, f"just when `{written}`")


def _inside(low: Rational, high: Rational) -> Rational:
    if low == -oo:
        return Rational(0) if high == oo else high - 1
    return low + 1 if high == oo else (low + high) / 2
