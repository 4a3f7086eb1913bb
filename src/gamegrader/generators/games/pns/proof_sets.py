"""The problem type `pns.proof-sets`."""

from functools import partial
from random import Random
from typing import Self

from sympy import Rational

from gamegrader.generators import Part, by_key, part
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.pns.marking.proof_sets import KINDS, Mistake, mark_proof_set, refute_count
from gamegrader.generators.games.pns.notation import Leaves
from gamegrader.generators.games.pns.position import PLAYERS, SETS, PnsPosition, listed, random_tree
from gamegrader.generators.notation import Count
from gamegrader.solvers.trees.dag import FIRST, SECOND
from gamegrader.solvers.trees.proof_sets import MinimumSets, count_minimal, minimum_sets


class PnsProofSets(PnsPosition):
    """Give a minimum proof set and a minimum disproof set of a tree, and count each kind.

    Any minimum set is right. A proof or disproof set with one leaf more than the minimum earns half, unless
    it is all of the leaves. If the leaves are no such set, the feedback gives a line that avoids them.
    """

    name = "pns.proof-sets"
    title = "Minimum proof sets"
    mistakes = Mistake.meanings()

    @classmethod
    def draw(cls, rng: Random, options: PnsPosition.Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        problem = cls(tree=tree)
        both = [problem._sets(player) for player in (FIRST, SECOND)]
        if any(sets.size < 2 or sets.number < 3 or sets.number == sets.size for sets in both):
            return None
        has_larger = any(count_minimal(problem.dag, player) > sets.number for player, sets in enumerate(both))
        return problem if has_larger and both[0].number != both[1].number else None

    def statement(self) -> Document:
        return [
            "In this game tree Max moves at the root and the players alternate. Each leaf is a win for one "
            f"of them, but no leaf's result is known yet. {SETS}",
            self.figure(),
        ]

    @part("proof_set", weight=3)
    def ask_proof_set(self) -> Part[frozenset[int]]:
        return self._ask_set(FIRST)

    @part("disproof_set", weight=3)
    def ask_disproof_set(self) -> Part[frozenset[int]]:
        return self._ask_set(SECOND)

    @part("proof_count", weight=2, title="Number of proof sets")
    def ask_proof_count(self) -> Part[Rational]:
        return self._ask_count(FIRST)

    @part("disproof_count", weight=2, title="Number of disproof sets")
    def ask_disproof_count(self) -> Part[Rational]:
        return self._ask_count(SECOND)

    def solution(self) -> Document:
        blocks: list[Block] = [
            "Work from the bottom up; a leaf has one set, of size 1. Where the set's player moves, one child "
            "is enough: take the least size, and add the counts of the children that have it. Where the "
            "opponent moves, every child is needed: add the sizes, and multiply the counts."
        ]
        for player in FIRST, SECOND:
            sets = self._sets(player)
            summary = (
                f"**{KINDS[player].capitalize()}s** are for {PLAYERS[player]}. "
                f"The least size is {sets.size}, and the number of that size is {sets.number}. "
                f"One is marked: {listed(sets.example)}."
            )
            blocks += [summary, self._working(player), self.figure(marked=sets.example)]
        return blocks

    def difficulty(self) -> int:
        """The nodes to work through, and the leaves to list."""
        return len(self.dag) + self._sets(FIRST).size + self._sets(SECOND).size

    def _sets(self, player: int) -> MinimumSets:
        return minimum_sets(self.dag, player)["A"]

    def _ask_set(self, player: int) -> Part[frozenset[int]]:
        return Part(
            f"Give any one minimum {KINDS[player]}.",
            Leaves(len(self.leaves)),
            lambda: frozenset(map(int, self._sets(player).example)),
            partial(mark_proof_set, self, player),
        )

    def _ask_count(self, player: int) -> Part[Rational]:
        prompt = f"How many different minimum {KINDS[player]}s are there?"
        mark = by_key(partial(refute_count, self.dag, player), working=lambda: [self._working(player)])
        return Part(prompt, Count(), lambda: Rational(self._sets(player).number), mark)

    def _working(self, player: int) -> Table:
        sets, rows = minimum_sets(self.dag, player), []
        for node in reversed(self.dag.inner):
            below, here, mover = [sets[child] for child in self.dag[node]], sets[node], self.dag.mover(node)
            if mover == player:
                size = f"min({', '.join(str(child.size) for child in below)})"
                number = " + ".join(str(child.number) for child in below if child.size == here.size)
            else:
                size = " + ".join(str(child.size) for child in below)
                number = " × ".join(str(child.number) for child in below)
            sums = [a if a == str(b) else f"{a} = {b}" for a, b in ((size, here.size), (number, here.number))]
            rows.append([f"{node} ({PLAYERS[mover]})", ", ".join(self.dag[node]), *sums])
        return Table(header=["Node", "Children", "Least size", "How many"], rows=rows)
