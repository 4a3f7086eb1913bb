from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from random import Random
from typing import ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Part, Problem, Verdict, part, table_score, wrong
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.notation.node_labels import NodeTallies, WinsOfVisits
from gamegrader.generators.notation.node_names import RootPath
from gamegrader.generators.problems.trees import selection, simulations
from gamegrader.generators.problems.trees.position import check_depth
from gamegrader.generators.problems.trees.selection import HINTS, label
from gamegrader.generators.problems.trees.simulations import PLAYERS, Conventions, Visited
from gamegrader.solvers.trees import mcts
from gamegrader.solvers.trees.mcts import Policy, Tallies, Tally
from gamegrader.solvers.trees.nodes import Node, Tree

Path = tuple[str, ...]

_CLEAR_GAP = Fraction(1, 100)
"""Far more than three-place working can be out by."""
_LATER_SIMULATIONS = 10
_LARGEST_PRIOR = 20


class MctsStep(Problem, Conventions):
    """Carry out one step of Monte Carlo tree search: select a path, then back up a result.

    `path` is any that selection can take: `A->B->E`, `A B E`, or just its last node. Scores are compared
    exactly, and in a generated tree the best one ties or leads by at least 0.01. `labels` are typed
    `A=3/7` or `A=(3, 7)` and are not reduced; unchanged ones may be listed too. They are right along any
    right path or along the student's own, and a slip costs one entry.

    Every node is lettered, breadth-first. A generated tree is the record of a real search by its own rule.
    An instructor's tree, of up to 200 nodes and 20 levels, is refused if no simulations could have
    given its labels.
    """

    name = "mcts.step"
    mistakes: ClassVar[Mapping[str, str]] = {
        "wrong-players-wins": "Selected by the wins of the player who is not choosing.",
        "win-rate-only": "Selected by w/v alone.",
        "most-visited": "Selected the most visited children.",
        "root-visits-for-n": "Took the root's visits for N at every level.",
        "log-base-10": "Took logarithms to base 10.",
        "tie-not-leftmost": "Gave a tie to a child that is not the leftmost.",
        "stopped-early": "Ended the path at a node with children.",
        "not-a-path": "Named nodes that are not on one path from the root.",
        "wrong-path": "A path that selection cannot take.",
        "wins-to-wrong-player": "Added the win to labels that count the loser's wins.",
        "wins-not-alternated": "Added the same result to every label, though they alternate.",
        "losses-not-counted": "Added no visit where the label's player lost.",
        "only-leaf-updated": "Changed only the last node of the path.",
        "root-not-updated": "Left the root's label as it was.",
        "fraction-reduced": "Reduced labels as if they were fractions.",
        "visits-before-wins": "Wrote visits/wins.",
        "wrong-label": "A label that the back-up does not give.",
    }

    tree: Visited = Field(
        description="The root: `wins`, `visits`, and `children` of the same form. Black is to move there.",
        examples=[{"wins": 1, "visits": 3, "children": [{"wins": 2, "visits": 2}, {"wins": 0, "visits": 1}]}],
    )
    winner: Literal["black", "white"] = Field("black", description="Who wins the playout.")

    class Options(Problem.Options, Conventions):
        depth: int = Field(3, ge=2, le=5, description="The most steps in a path.")
        branching: int = Field(
            3, ge=2, le=5, description="The root's children. Others have 2 or 3, at most as many."
        )
        simulations: int = Field(
            24, ge=12, le=100, description="The root has this many visits, or up to 9 more."
        )

        @field_validator("a", "b")
        @classmethod
        def check_prior(cls, added: int) -> int:
            if added > _LARGEST_PRIOR:
                raise ValueError(f"above {_LARGEST_PRIOR}, the scores are too close to compare by hand")
            return added

    @field_validator("tree")
    @classmethod
    def check_tree(cls, root: Visited, info: ValidationInfo) -> Visited:
        if not root.children:
            raise ValueError("the root needs a child to select")
        tree, tallies = root.labelled()
        check_depth(tree)
        if wins_for := info.data.get("wins_for"):
            simulations.check_history(tree, tallies, Conventions(wins_for=wins_for).policy)
        return root

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        shape = simulations.random_shape(rng, options.depth, options.branching)
        history = simulations.history(rng, shape, options.policy)
        # Under some rules a telling tree hardly ever arises, so now and then a plain one will do.
        plain_will_do = rng.random() < 1 / 50
        for tallies in islice(history, options.simulations - 1, options.simulations - 1 + _LATER_SIMULATIONS):
            if _is_clear(options.policy, shape, tallies) and (
                plain_will_do or _is_telling(options, shape, tallies)
            ):
                rules = options.model_dump(include=set(Conventions.model_fields))
                return cls(
                    tree=Visited.grown(shape.root, tallies), winner=rng.choice(("black", "white")), **rules
                )
        return None

    def statement(self) -> Document:
        labels, choosing = self.in_words()
        opening = "In this Monte Carlo search tree, Black is to move at A and the players take turns."
        return [f"{opening} {labels}", self._figure(self._tallies), choosing]

    @part("path")
    def ask_path(self) -> Part[Path]:
        def mark(given: Path, key: Path) -> Verdict:
            end = self._nodes.named[given[-1]]
            if given != _names(end):
                return wrong("not-a-path", "Those nodes are not on one path down from A.")
            if end in self._ends:
                return RIGHT
            if end.children:
                code, hint = "stopped-early", f"Selection cannot stop at {end.name}, which has children."
            else:
                policies = selection.mistaken_policies(self, self._tallies)
                code = next(
                    (code for code, policy in policies if end in self._selected(policy)), "wrong-path"
                )
                hint = HINTS.get(code, f"Selection does not end at {end.name}.")
            return wrong(code, hint, feedback=[hint, *self._selection()])

        prompt = "Which path does selection take? If it can take several, give any one."
        return Part(prompt, RootPath(self._nodes), lambda: _names(self._ends[0]), mark)

    @part("labels")
    def ask_labels(self) -> Part[dict[str, Tally]]:
        def mark(given: Tallies, key: Tallies, path: Path | None) -> Verdict:
            changed = self._changed(given)
            if any(changed == self._backed_up(end) for end in self._ends):
                return RIGHT
            own = [node for node in self._nodes.named.values() if node.parent and _names(node) == path]
            if own and changed == self._backed_up(own[0]):
                return FOLLOW_THROUGH
            verdicts = {end: self._mark_labels(changed, end) for end in [*own, *self._ends]}
            nearest = max(verdicts, key=lambda end: (verdicts[end].score, verdicts[end].code in HINTS))
            return replace(verdicts[nearest], feedback=[*verdicts[nearest].hint, *self._back_up(nearest)])

        prompt = (
            f"A playout from the end of your path is won by **{self.winner.title()}**, and no node is added. "
            "Back up that result, and give the new label of each node that changes."
        )
        notation = NodeTallies(WinsOfVisits(), list(self._nodes.named), every=False)
        return Part(prompt, notation, lambda: self._backed_up(self._ends[0]), mark, follows=("path",))

    def solution(self) -> Document:
        return [*self._selection(), *self._back_up(self._ends[0])]

    def difficulty(self) -> int:
        """The scores to work out, and the labels to change."""
        return sum(1 + len(self.policy.scores(node, self._tallies)) for node in self._ends[0].path())

    @cached_property
    def _labelled(self) -> tuple[Tree, Tallies]:
        return self.tree.labelled()

    @property
    def _nodes(self) -> Tree:
        return self._labelled[0]

    @property
    def _tallies(self) -> Tallies:
        return self._labelled[1]

    @cached_property
    def _ends(self) -> list[Node]:
        return self._selected(self.policy)

    def _selected(self, policy: Policy) -> list[Node]:
        return policy.selected(self._nodes.root, self._tallies)

    def _backed_up(self, end: Node) -> dict[str, Tally]:
        return self.policy.backed_up(end.path(), self._tallies, self.winner == "black")

    def _changed(self, labels: Tallies) -> Tallies:
        return {name: tally for name, tally in labels.items() if tally != self._tallies[name]}

    def _mark_labels(self, changed: Tallies, end: Node) -> Verdict:
        new = self._backed_up(end)
        slips = [name for name in self._tallies if changed.get(name) != new.get(name)]
        score = table_score(len(slips), len({*changed, *new}))
        for code, labels in selection.mistaken_labels(self._tallies, new, self.policy):
            if changed and changed == self._changed(labels):
                return Verdict(score, code, [HINTS[code]])
        if refuted := [name for name in slips if name in changed]:
            return Verdict(score, "wrong-label", [f"Your label for {refuted[-1]} is not right."])
        return Verdict(score, "incomplete", ["That is not the right list."])

    def _selection(self) -> Document:
        end = self._ends[0]
        steps = selection.worked_steps(self, self._tallies, end.path())
        return [*steps, f"{end.name} has no children, so the path is {' → '.join(_names(end))}."]

    def _back_up(self, end: Node) -> Document:
        new = self._backed_up(end)
        lines = [
            f"- {node.name} counts {PLAYERS[not self.policy.counts_root_player(node)]}'s wins: "
            f"{label(self._tallies[node.name])} becomes {label(new[node.name])}."
            for node in reversed(end.path())
        ]
        method = f"Each node on the path gains a visit, and a win if it counts {self.winner.title()}'s."
        return [method, "\n".join(lines), self._figure({**self._tallies, **new}, list(new))]

    def _figure(self, tallies: Tallies, marked: Sequence[str] = ()) -> GameTree:
        notes = {name: label(tally) for name, tally in tallies.items()}
        players = [f"{player} to move" for player in PLAYERS]
        return GameTree(tree=self.tree.shape(), lettered=True, players=players, notes=notes, marked=marked)


def _names(end: Node) -> Path:
    return tuple(node.name for node in end.path())


def _is_clear(policy: Policy, tree: Tree, tallies: Tallies) -> bool:
    """Two real comparisons or more, no close call, and at most one tie."""
    ends = policy.selected(tree.root, tallies)
    for node in dict.fromkeys(node for end in ends for node in end.path()[:-1]):
        scores = list(policy.scores(node, tallies).values())
        if not tallies[node.name].visits or (not scores and node.depth < 2):
            return False
        leads = (mcts.highest(scores).nearly() - score.nearly() for score in scores)
        if any(0 < lead < _CLEAR_GAP for lead in leads):
            return False
    return len(ends) <= 2


def _is_telling(rules: Conventions, tree: Tree, tallies: Tallies) -> bool:
    """The first step takes working, and each of the commonest mistakes leads to another path."""
    if sum(tallies[child.name].visits > 2 for child in tree.root.children) < 2:
        return False
    ends = set(rules.policy.selected(tree.root, tallies))
    return all(
        ends.isdisjoint(policy.selected(tree.root, tallies))
        for code, policy in selection.mistaken_policies(rules, tallies)
        if code in ("wrong-players-wins", "win-rate-only")
    )
