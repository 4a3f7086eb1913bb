"""The problem type `pns.numbers`."""

from functools import partial
from random import Random
from typing import Self

from pydantic import Field

from gamegrader.generators import Part, by_entry, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.pns.marking import numbers as marking
from gamegrader.generators.games.pns.marking.updates import LeafUpdate, UpdateAnswer
from gamegrader.generators.games.pns.notation import Leaves, NodePairs, Update
from gamegrader.generators.games.pns.position import RECURRENCE, PnsPosition, listed, random_tree, spell
from gamegrader.solvers.trees.proof_numbers import LOST, WON, Numbers, Pair


class PnsNumbers(PnsPosition):
    """Find a tree's proof and disproof numbers and its most-proving leaves, and update the numbers.

    In `numbers`, a pair also counts if it follows from the student's own pairs for its children: if D is
    wrong, and B is wrong only because of D, then only D loses marks. Later parts may be worked from the
    student's own numbers, if at most one node in four (or just one node) lost marks. In each update the
    student picks any most-proving leaf, as part of the answer, and may list unchanged nodes too; a right
    update of another leaf earns half. In a generated tree, every update changes an inner node, whichever
    most-proving leaf is picked.
    """

    name = "pns.numbers"
    title = "Proof and disproof numbers"
    mistakes = marking.Mistake.meanings()

    children: int = Field(3, ge=2, le=20, strict=True, description="How many children an expanded leaf gets.")

    @classmethod
    def draw(cls, rng: Random, options: PnsPosition.Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        problem = cls(tree=tree)
        dag, best = problem.dag, problem.most_proving
        # Expanding a leaf changes nothing above it if a sibling is a leaf too.
        below = ([child for child in children if not dag[child]] for children in dag.values())
        lone = {leaves[0] for leaves in below if len(leaves) == 1}
        if len(best) < 2 or min(problem.pairs["A"]) < 2 or not lone.issuperset(best):
            return None
        # Given the room, neither being near the root nor being such a leaf should give the answer away.
        deepest = max(dag.depths[leaf] for leaf in best)
        has_decoy = any(dag.depths[leaf] <= deepest for leaf in lone.difference(best))
        if options.depth >= 4 and options.inner >= 10 and not has_decoy:
            return None
        problem = cls(tree=tree, children=rng.randint(2, 4))
        shows_mistake = marking.leaves_by_least_p(problem) != marking.leaves_reached(dag, problem.pairs)
        return problem if shows_mistake and 2 * len(best) <= len(dag.leaves) else None

    def statement(self) -> Document:
        return [
            f"Proof-number search has built this tree, and no leaf's result is known yet. {RECURRENCE} "
            r"A leaf that its mover is known to win has $(0, \infty)$, and one that they lose $(\infty, 0)$.",
            self.figure(),
            "A proof set is a set of leaves that, if Max won them all, would make the root a win for Max; a "
            "disproof set is the same for Min. A leaf is **most-proving** if it is in both a smallest proof "
            "set and a smallest disproof set: the search could select it next. Each update below starts "
            "again from the tree shown.",
        ]

    @part("numbers", weight=4)
    def ask_numbers(self) -> Part[Numbers]:
        return Part(
            "Give $(p, d)$ for every inner node.",
            NodePairs.of_nodes(self.dag.inner, self.leaves),
            lambda: {node: self.pairs[node] for node in self.dag.inner},
            by_entry(partial(marking.refute_numbers, self), slips=partial(marking.slips, self.dag)),
        )

    @part("most_proving", weight=3, title="Most-proving leaves")
    def ask_most_proving(self) -> Part[frozenset[int]]:
        return Part(
            "List every most-proving leaf.",
            Leaves(len(self.leaves)),
            lambda: marking.leaves_reached(self.dag, self.pairs),
            partial(marking.mark_most_proving, self),
            follows=("numbers",),
        )

    @part("after_win", title="After a win")
    def ask_after_win(self) -> Part[UpdateAnswer]:
        return self._ask_update("proves a **win** for the player who moves at that leaf", WON)

    @part("after_loss", title="After a loss")
    def ask_after_loss(self) -> Part[UpdateAnswer]:
        return self._ask_update("proves a **loss** for the player who moves at that leaf", LOST)

    @part("after_expansion", title="After an expansion")
    def ask_after_expansion(self) -> Part[UpdateAnswer]:
        event = f"gets **{self.children} children**, all unknown leaves, which you need not list"
        return self._ask_update(event, Pair(1, self.children))

    def solution(self) -> Document:
        leaf = min(self.most_proving, key=int)
        return [
            "Work from the bottom up.",
            Table(header=["Node", "Children", "p", "d"], rows=list(map(self._row, reversed(self.dag.inner)))),
            "From the root, go to a child with the least $d$, following every tie. "
            f"That reaches the most-proving leaves: {listed(self.most_proving)}.",
            self.numbers_figure(self.descent),
            f"To update, pick leaf {leaf}, say, and work out its ancestors again, from its parent up.",
            "\n".join(f"- {title}: {update.working(leaf)}" for title, update in self._updates().items()),
        ]

    def difficulty(self) -> int:
        """The nodes to read, and the pairs that the three updates change."""
        return len(self.dag) + sum(len(update.solve()[1]) for update in self._updates().values())

    def _updates(self) -> dict[str, LeafUpdate]:
        events = {"A win": WON, "A loss": LOST, f"{self.children} children": Pair(1, self.children)}
        return {title: LeafUpdate(self, pair) for title, pair in events.items()}

    def _ask_update(self, event: str, pair: Pair) -> Part[UpdateAnswer]:
        prompt = (
            f"Pick any most-proving leaf. It {event}. "
            "Name the leaf, and give the new pair of each node that changes."
        )
        notation, update = Update(self.leaves, self.dag.inner), LeafUpdate(self, pair)
        return Part(prompt, notation, update.solve, update.mark, follows=("numbers", "most_proving"))

    def _row(self, node: str) -> list[str]:
        proofs, disproofs = zip(*(map(str, self.pairs[child]) for child in self.dag[node]), strict=True)
        return [
            node,
            ", ".join(f"{child} {spell(self.pairs[child])}" for child in self.dag[node]),
            f"min({', '.join(disproofs)}) = {self.pairs[node].proof}",
            f"{' + '.join(proofs)} = {self.pairs[node].disproof}" if len(proofs) > 1 else proofs[0],
        ]
