"""The problem type `mcts.step`."""

from functools import partial
from random import Random
from typing import Self

from pydantic import Field, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.trees.explanations.mcts_step import back_up_steps, selection_steps
from gamegrader.generators.games.trees.generation import random_search_tree
from gamegrader.generators.games.trees.label_notation import NodeTallies, WinsOfVisits
from gamegrader.generators.games.trees.marking.mcts_step import Mistake, Path, mark_labels, mark_path, path_to
from gamegrader.generators.games.trees.mcts_position import Conventions, MctsPosition
from gamegrader.generators.games.trees.notation import RootPath
from gamegrader.solvers.trees.mcts import Tallies

_LARGEST_PRIOR = 20
_WHOSE_WINS = {
    "moved": "the player who **moved into** that node: White's where Black is to move (at A too), "
    "and Black's where White is to move",
    "to-move": "the player who is **to move** at that node",
    "root": "**Black**, at every node",
}
_WHOSE_SCORE = {
    "chooser": "**the player choosing** won",
    "root": "**Black** won, even where White is choosing",
}


class MctsStep(MctsPosition):
    """Carry out one step of Monte Carlo tree search: select a path, then back up a result.

    `path` is any that selection can take: `A->B->#2`, `A B 2`, or just its leaf. Scores are compared
    exactly, and in a generated tree the best one ties or leads by at least 0.01. `labels` are typed
    `A=3/7` or `#2=(3, 7)` and are not reduced; unchanged ones may be listed too. They are right if they back
    the result up along a right path, or along the path that the student gave. Each label earns its share: on
    a path of four nodes, one wrong label earns 3/4, and two earn nothing.

    For labels that count the root player's wins, and selection by the highest label at every level, set
    `wins_for` and `scored_for` to `root`, `rule` to `ratio`, and `a` and `b` to 0.

    A generated tree is the record of a real search by UCB1, even if the question uses the ratio rule.
    An instructor's tree, of up to 200 nodes and 20 levels, is refused if no simulations could have
    given its labels.
    """

    name = "mcts.step"
    title = "A step of Monte Carlo tree search"
    mistakes = Mistake.meanings()

    class Options(Problem.Options, Conventions):
        depth: int = Field(3, ge=2, le=5, description="The most steps in a path.")
        branching: int = Field(
            3, ge=2, le=5, description="How many children the root has. Other nodes have 2 or 3, but no more."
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

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        tree = random_search_tree(rng, options, options.depth, options.branching, options.simulations)
        rules = options.model_dump(include=set(Conventions.model_fields))
        return cls(tree=tree, winner=rng.choice(("black", "white")), **rules) if tree else None

    def statement(self) -> Document:
        score, parent = f"${self.ratio('w', 'v')}$", ","
        if self.rule == "ucb1":
            c = self.c.replace("sqrt(", r"\sqrt{").replace(")", "}")
            score, parent = rf"$w/v + c\sqrt{{\ln(N)/v}}$, with $c = {c}$", ", $N$ is the parent's visits,"
        unvisited = "is chosen before any other" if self.unvisited == "first" else "is scored like any other"
        tie = "may go to any of the tied children" if self.ties == "any" else "goes to the leftmost"
        return [
            "In this Monte Carlo search tree, Black is to move at A and the players take turns. "
            "The leaves are numbered from the left. Each label is wins/visits, and counts the wins of "
            f"{_WHOSE_WINS[self.wins_for]}. There are no draws.",
            self.figure({}),
            "Selection starts at A and stops at a leaf. At each step, the player to move "
            f"chooses the child with the highest score {score}. Here $v$ is the child's visits{parent} and "
            f"$w$ is how many of the child's visits {_WHOSE_SCORE[self.scored_for]}. An unvisited child "
            f"{unvisited}. A tie {tie}.",
        ]

    @part("path", title="Selection")
    def ask_path(self) -> Part[Path]:
        prompt = "Which path does selection take? If it can take several, give any one."
        return Part(prompt, RootPath(self.nodes), lambda: path_to(self.ends[0]), partial(mark_path, self))

    @part("labels", title="Backup")
    def ask_labels(self) -> Part[Tallies]:
        return Part(
            f"A playout from the end of your path is won by **{self.winner.title()}**, and no node is added. "
            "Back up that result, and give the new label of each node that changes.",
            NodeTallies(WinsOfVisits(), list(self.nodes.named), every=False),
            lambda: self.backed_up(self.ends[0]),
            partial(mark_labels, self),
            follows=("path",),
        )

    def solution(self) -> Document:
        return [*selection_steps(self), *back_up_steps(self, self.ends[0])]

    def difficulty(self) -> int:
        """The scores to work out, and the labels to change."""
        return sum(1 + len(self.policy.scores(node, self.tallies)) for node in self.ends[0].path())
