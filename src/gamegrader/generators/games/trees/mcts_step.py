from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document, GameTree
from gamegrader.generators.games.trees import growth, selection, simulations
from gamegrader.generators.games.trees.back_up import HINTS, BackUp
from gamegrader.generators.games.trees.label_notation import NodeTallies, WinsOfVisits
from gamegrader.generators.games.trees.notation import RootPath
from gamegrader.generators.games.trees.position import check_depth
from gamegrader.generators.games.trees.simulations import PLAYERS, Conventions, Visited, label
from gamegrader.solvers.trees.mcts import Tallies, Tally
from gamegrader.solvers.trees.nodes import Node, Tree

Path = tuple[str, ...]

_LARGEST_PRIOR = 20


class MctsStep(Problem, Conventions):
    """Carry out one step of Monte Carlo tree search: select a path, then back up a result.

    `path` is any that selection can take: `A->B->#2`, `A B 2`, or just its leaf. Scores are compared
    exactly, and in a generated tree the best one ties or leads by at least 0.01. `labels` are typed
    `A=3/7` or `#2=(3, 7)` and are not reduced; unchanged ones may be listed too. They are right along any
    right path or along the student's own, and a slip costs one entry.

    A generated tree is the record of a real search by UCB1, even if the question uses the ratio rule.
    An instructor's tree, of up to 200 nodes and 20 levels, is refused if no simulations could have
    given its labels.
    """

    name = "mcts.step"
    mistakes = {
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
        shape = growth.random_shape(rng, options.depth, options.branching)
        if not (tree := growth.grown(rng, shape, options, options.simulations)):
            return None
        rules = options.model_dump(include=set(Conventions.model_fields))
        return cls(tree=tree, winner=rng.choice(("black", "white")), **rules)

    def statement(self) -> Document:
        labels, choosing = self.in_words()
        opening = (
            "In this Monte Carlo search tree, Black is to move at A and the players take turns. "
            "The leaves are numbered from the left."
        )
        return [f"{opening} {labels}", self._figure({}), choosing]

    @part("path")
    def ask_path(self) -> Part[Path]:
        def mark(given: Path, key: Path) -> Verdict:
            end = self._nodes.named[given[-1]]
            if given != _names(end):
                return wrong("not-a-path", "Those nodes are not on one path down from A.")
            if end in self._ends:
                return RIGHT
            verdict = selection.mark_wrong_end(self, self._tallies, end)
            return replace(verdict, feedback=[*verdict.hint, *self._selection()])

        prompt = "Which path does selection take? If it can take several, give any one."
        return Part(prompt, RootPath(self._nodes), lambda: _names(self._ends[0]), mark)

    @part("labels")
    def ask_labels(self) -> Part[dict[str, Tally]]:
        back_up = self._back_up

        def mark(given: Tallies, key: Tallies, path: Path | None) -> Verdict:
            changed = back_up.changed(given)
            if any(changed == back_up.labels(end) for end in self._ends):
                return RIGHT
            own = [node for node in self._nodes.named.values() if node.parent and _names(node) == path]
            if own and changed == back_up.labels(own[0]):
                return FOLLOW_THROUGH
            verdicts = {end: back_up.mark_slips(changed, end) for end in [*own, *self._ends]}
            nearest = max(verdicts, key=lambda end: (verdicts[end].score, verdicts[end].code in HINTS))
            return replace(verdicts[nearest], feedback=[*verdicts[nearest].hint, *self._backed_up(nearest)])

        prompt = (
            f"A playout from the end of your path is won by **{self.winner.title()}**, and no node is added. "
            "Back up that result, and give the new label of each node that changes."
        )
        notation = NodeTallies(WinsOfVisits(), list(self._nodes.named), every=False)
        return Part(prompt, notation, lambda: back_up.labels(self._ends[0]), mark, follows=("path",))

    def solution(self) -> Document:
        return [*self._selection(), *self._backed_up(self._ends[0])]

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
        return self.policy.selected(self._nodes.root, self._tallies)

    @property
    def _back_up(self) -> BackUp:
        return BackUp(self.policy, self._tallies, self.winner.title())

    def _selection(self) -> Document:
        return list(selection.worked_steps(self, self._tallies, self._ends[0].path()))

    def _backed_up(self, end: Node) -> Document:
        return [*self._back_up.in_words(end), self._figure(self._back_up.labels(end))]

    def _figure(self, new: Tallies) -> GameTree:
        notes = {name: label(tally) for name, tally in {**self._tallies, **new}.items()}
        players, shape = [f"{player} to move" for player in PLAYERS], self.tree.shape()
        return GameTree(tree=shape, numbered=True, growing=True, players=players, notes=notes, marked=[*new])


def _names(end: Node) -> Path:
    return tuple(node.name for node in end.path())
