from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, model_validator
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Verdict, mark_set, part, table_score, wrong
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.games.trees import pruning
from gamegrader.generators.games.trees.label_notation import WindowPair, Windows
from gamegrader.generators.games.trees.notation import LeafNumber, LeafSet
from gamegrader.generators.games.trees.position import DEPTH, TreeOptions, TreePosition, random_tree
from gamegrader.generators.games.trees.pruning import HINTS, METHODS, Passed
from gamegrader.generators.notation import Count
from gamegrader.solvers.trees.minimax import AlphaBeta

_DEEP = 4
"""The least depth at which a node with children has a great-grandparent."""


class TreeAlphaBeta(TreePosition):
    """Trace alpha-beta search on a game tree: its value, the windows passed and the leaves pruned.

    `windows` are typed `B=(3, inf)`, `B: [3, ∞]` or `B: α=3, β=inf`. Which nodes are visited is part of
    the answer; the root's window may be left out, and `G=pruned` is the same as leaving G out. Each wrong,
    missing or extra window costs one entry, and half of them wrong earns nothing. `pruned` takes leaf
    numbers, ranges (`9-11`) and a node's letter for all the leaves below it, with partial credit.

    Fail-soft and fail-hard search give the same answers. A tree may be ragged, with up to 200 nodes and
    20 levels.
    """

    name = "tree.alpha-beta"
    mistakes = {
        "missed-deep-cut-off": "Compared a node only with its parent's bound, and so missed a cut-off.",
        "bounds-not-inherited": "Passed each child only the bound that its parent found.",
        "cut-only-when-greater": "Cut when α > β, but not when α = β.",
        "right-to-left": "Searched the children from right to left.",
        "max-min-swapped": "Minimised at MAX's nodes and maximised at MIN's.",
        "negamax-windows": "Negated and swapped the bounds at MIN's nodes.",
        "bounds-reversed": "Wrote windows as (β, α).",
        "window-on-leaving": "Gave windows as the nodes' own children left them, not as passed in.",
        "unvisited-node": "Gave a window for a node that the search never reaches.",
        "wrong-window": "A window that is not the one passed.",
        "leaf-values-listed": "Listed the values of leaves in place of their numbers.",
        "evaluated-leaves-listed": "Listed the leaves that are evaluated.",
        "cut-too-early": "Counted the child that causes a cut-off as pruned.",
        "leaf-is-evaluated": "Listed a leaf that the search evaluates.",
        "wrong-value": "Not the value of the root.",
    }

    class Options(TreeOptions):
        depth: int = Field(_DEEP, ge=2, le=6, description=DEPTH)
        deep_cut: bool | None = Field(
            None,
            examples=[True],
            description=f"Guarantee a deep cut-off, which takes a depth of {_DEEP}. "
            "By default there is one if the depth allows.",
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
        drawn = cls(tree=tree)
        pruned = drawn._search.pruned
        if not len(drawn.nodes.leaves) <= 6 * len(pruned) <= 4 * len(drawn.nodes.leaves):
            return None
        wanted = {
            "missed-deep-cut-off": options.deep_cut is not False and options.depth >= _DEEP,
            "cut-only-when-greater": options.equal_cut,
        }
        mistaken = (AlphaBeta(drawn.nodes, METHODS[code]) for code in METHODS if wanted.get(code, True))
        return drawn if all(search.pruned != pruned for search in mistaken) else None

    def statement(self) -> Document:
        return [
            *super().statement(),
            "Search it with alpha-beta, from left to right. A is passed the window (α, β) = (−∞, ∞), and "
            "each node passes its current window to the child that it searches. When a child returns a "
            "value, MAX raises α to it if it is greater, and MIN lowers β to it if it is less. A node skips "
            "its remaining children as soon as **α ≥ β**. Values and windows are never negated.",
        ]

    @part("value")
    def ask_value(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            is_swapped = given == AlphaBeta(self.nodes, METHODS["max-min-swapped"]).value
            hint = f"The search does not return {given}."
            shown: Document = [f"The search returns {key}.", pruning.steps(self._search)]
            return wrong("max-min-swapped" if is_swapped else "wrong-value", hint, feedback=shown)

        prompt = "What value does the search return at A?"
        return Part(prompt, Count(), lambda: Rational(self._search.value), mark)

    @part("windows", weight=4)
    def ask_windows(self) -> Part[Passed]:
        def mark(given: Passed, key: Passed) -> Verdict:
            # The statement gives the root's window.
            given = {"A": key["A"]} | given
            if given == key:
                return RIGHT
            slips = [name for name in self.nodes.named if given.get(name) != key.get(name)]
            score = table_score(len(slips), len(given | key))
            shown: Document = [f"The entries to correct: {', '.join(slips)}.", *self._traced()]
            if code := next(pruning.window_mistakes(self.nodes, self._search, given), None):
                return Verdict(score, code, [HINTS[code]], [HINTS[code], *shown])
            # The first slip in the order of the search may be the cause of the others.
            order = (node.name for node in self.nodes.root.depth_first())
            if not (first := next((name for name in order if name in slips and name in given), None)):
                return Verdict(score, "incomplete", ["That is not the right list."], shown)
            # To say that a node is never visited would give away its leaves.
            code = "wrong-window" if first in key else "unvisited-node"
            return Verdict(score, code, [f"Your entry for {first} is not right."], shown)

        prompt = (
            "Give the window that is passed to each lettered node, before its own children change it. "
            "Leave out any node that the search never visits."
        )
        notation = Windows(WindowPair(), [node.name for node in self.nodes.inner], every=False)
        return Part(prompt, notation, lambda: pruning.passed(self._search), mark)

    @part("pruned", weight=3)
    def ask_pruned(self) -> Part[frozenset[int]]:
        def refute(leaf: int) -> Verdict:
            return wrong("leaf-is-evaluated", f"The search does not skip leaf #{leaf}.")

        def mark(given: frozenset[int], key: frozenset[int]) -> Verdict:
            if given == key:
                return RIGHT
            verdict = mark_set(notation, given, key, refute, len(self.nodes.leaves))
            shown: Document = [*verdict.feedback, *self._traced()]
            if code := next(pruning.pruning_mistakes(self.nodes, self._search, given), None):
                return Verdict(verdict.score, code, [HINTS[code]], [HINTS[code], *shown])
            return replace(verdict, feedback=shown)

        notation = LeafSet(LeafNumber(self.nodes))
        prompt = "Which leaves are never evaluated? Give their numbers, not their values."
        return Part(prompt, notation, lambda: pruning.pruned(self._search), mark)

    def solution(self) -> Document:
        search = self._search
        return [
            "The rows are in the order of the visits. Each child is passed its parent's window as it "
            "stands after the children to its left.",
            pruning.steps(search),
            *self._traced(),
            f"The value is {search.value}. "
            f"Leaves never evaluated: {', '.join(f'#{leaf.name}' for leaf in search.pruned) or 'none'}.",
        ]

    def difficulty(self) -> int:
        """The nodes that the search reaches."""
        return len(self._search.reached)

    @cached_property
    def _search(self) -> AlphaBeta:
        return AlphaBeta(self.nodes)

    def _traced(self) -> tuple[str, str, GameTree]:
        search = self._search
        notes = {node.name: pruning.spell(visit.windows[0]) for node, visit in search.visits.items()}
        cut = [name for name, node in self.nodes.named.items() if node not in search.reached]
        legend = "Each node visited shows the window passed to it. Dashed edges are cut off."
        return pruning.cut_offs(search), legend, self.figure(notes=notes, cut=cut)
