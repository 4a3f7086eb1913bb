from fractions import Fraction
from random import Random
from typing import Self

from sympy import Rational

from gamegrader.generators import RIGHT, Part, Verdict, part, wrong
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.pns.position import PLAYERS, SETS, ProofTreeProblem, listed, random_tree
from gamegrader.generators.notation import Count
from gamegrader.solvers.trees.proof_numbers import depths
from gamegrader.solvers.trees.proof_sets import (
    FIRST,
    SECOND,
    Smallest,
    count_irredundant,
    escape,
    settles,
    smallest,
)

KINDS = "proof set", "disproof set"


class PnsProofSets(ProofTreeProblem):
    """Give a minimum proof set and a minimum disproof set of a tree, and count each kind.

    Any minimum set is right. A set that settles the root with one leaf more than the minimum earns half,
    unless it is all of the leaves. One that does not settle it is refuted by a line of play.
    """

    name = "pns.proof-sets"
    mistakes = {
        "no-such-leaf": "Listed a leaf that the tree does not have.",
        "line-escapes": "The opponent can steer the game to a leaf outside the set.",
        "sets-swapped": "Gave a disproof set for a proof set, or the reverse.",
        "spare-leaf": "The set settles the root, but still does without one of its leaves.",
        "minimal-not-minimum": "The set settles the root and has no leaf to spare, but another is smaller.",
        "counted-minimal-sets": "Counted every set with no leaf to spare, not only the smallest.",
        "counts-swapped": "Counted the other player's sets.",
        "size-for-count": "Gave the size of a minimum set instead of how many there are.",
        "added-choices": "Added independent choices instead of multiplying them.",
        "ignored-ties": "Counted the sets of only one of several equally cheap moves.",
        "wrong-count": "Another count, for no recognised reason.",
    }

    @classmethod
    def draw(cls, rng: Random, options: ProofTreeProblem.Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        problem = cls(tree=tree)
        both = [problem._smallest(player) for player in (FIRST, SECOND)]
        if any(sets.size < 2 or sets.number < 3 or sets.number == sets.size for sets in both):
            return None
        has_larger = any(count_irredundant(problem.dag, p) > sets.number for p, sets in enumerate(both))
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

    @part("proof_count", weight=2)
    def ask_proof_count(self) -> Part[Rational]:
        return self._ask_count(FIRST)

    @part("disproof_count", weight=2)
    def ask_disproof_count(self) -> Part[Rational]:
        return self._ask_count(SECOND)

    def solution(self) -> Document:
        blocks: list[Document] = [
            [
                f"**{KINDS[player].capitalize()}s** are for {PLAYERS[player]}. "
                f"The least size is {sets.size}, and the number of that size is {sets.number}. "
                f"One is marked: {listed(sets.example)}.",
                self._working(player),
                self.figure(marked=sets.example),
            ]
            for player, sets in enumerate(map(self._smallest, (FIRST, SECOND)))
        ]
        return [
            "Work from the bottom up; a leaf has one set, of size 1. Where the set's player moves, one child "
            "is enough: take the least size, and add the counts of the children that have it. Where the "
            "opponent moves, every child is needed: add the sizes, and multiply the counts.",
            *blocks[0],
            *blocks[1],
        ]

    def difficulty(self) -> int:
        """The nodes to work through, and the leaves to list."""
        return len(self.dag) + self._smallest(FIRST).size + self._smallest(SECOND).size

    def _smallest(self, player: int) -> Smallest:
        return smallest(self.dag, player)["A"]

    def _ask_set(self, player: int) -> Part[frozenset[int]]:
        def mark(given: frozenset[int], key: frozenset[int]) -> Verdict:
            leaves, kind = set(map(str, given)), KINDS[player]
            if strays := leaves - set(self.dag):
                return wrong("no-such-leaf", f"There is no leaf {min(strays)}.")
            if not settles(self.dag, player, leaves):
                return self._refute(player, leaves)
            if len(given) == len(key):
                return RIGHT
            hint = f"That is a {kind}, but not a minimum one."
            is_near = len(given) == len(key) + 1 and len(given) < len(self.leaves)
            spare = [leaf for leaf in sorted(given) if settles(self.dag, player, leaves - {str(leaf)})]
            why = (
                f"It does not need leaf {spare[0]}."
                if spare
                else "It has no leaf to spare, but other moves cost less."
            )
            return Verdict(
                Fraction(1, 2) if is_near else Fraction(0),
                "spare-leaf" if spare else "minimal-not-minimum",
                [hint],
                [
                    f"{hint} {why} A minimum one is {listed(map(str, key))}.",
                    self.figure(marked=map(str, key)),
                ],
            )

        return Part(
            f"Give any one minimum {KINDS[player]}.",
            self.leaf_notation,
            lambda: frozenset(map(int, self._smallest(player).example)),
            mark,
        )

    def _refute(self, player: int, leaves: set[str]) -> Verdict:
        line, (mover, opponent) = escape(self.dag, player, leaves), (PLAYERS[player], PLAYERS[1 - player])
        claim = f"That is not a {KINDS[player]}."
        # The end of the line would name a missing leaf, so the hint stops at the opponent's first turn.
        start = f"If {mover} moves to {line[1]}, say, " if player == FIRST and len(line) > 2 else ""
        hint = f"{claim} {start}{opponent} can steer the game to a leaf outside your set."
        is_swapped = settles(self.dag, 1 - player, leaves)
        swapped = f"It is a {KINDS[1 - player]}. " if is_swapped else ""
        return wrong(
            "sets-swapped" if is_swapped else "line-escapes",
            hint,
            feedback=[
                f"{claim} {swapped}Whatever {mover} does, {opponent} "
                f"can avoid your leaves: for example {' → '.join(line)}, and leaf {line[-1]} may be a win "
                f"for {opponent}.",
                self.figure(dict.fromkeys(leaves, "yours"), line),
            ],
        )

    def _ask_count(self, player: int) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            mistaken = {
                "counted-minimal-sets": count_irredundant(self.dag, player),
                "counts-swapped": self._smallest(1 - player).number,
                "size-for-count": self._smallest(player).size,
                "added-choices": smallest(self.dag, player, sum)["A"].number,
                "ignored-ties": self._count_for_one_move() if player == FIRST else 1,
            }
            code = next((code for code, number in mistaken.items() if number == given), "wrong-count")
            # To name the mistake now would confirm the answer to another part.
            hint = "That is not how many there are."
            why = "" if code == "wrong-count" else f" A likely cause: {self.mistakes[code].lower()}"
            return wrong(code, hint, feedback=[f"There are {key}, not {given}.{why}", self._working(player)])

        prompt = f"How many different minimum {KINDS[player]}s are there?"
        return Part(prompt, Count(), lambda: Rational(self._smallest(player).number), mark)

    def _count_for_one_move(self) -> int:
        sets = smallest(self.dag, FIRST)
        return min((sets[move] for move in self.dag["A"]), key=lambda below: below.size).number

    def _working(self, player: int) -> Table:
        sets, depth, rows = smallest(self.dag, player), depths(self.dag), []
        for node in reversed(self.inner):
            below, own = [sets[child] for child in self.dag[node]], sets[node]
            if depth[node] % 2 == player:
                size = f"min({', '.join(str(child.size) for child in below)})"
                number = " + ".join(str(child.number) for child in below if child.size == own.size)
            else:
                size = " + ".join(str(child.size) for child in below)
                number = " × ".join(str(child.number) for child in below)
            sums = [a if a == str(b) else f"{a} = {b}" for a, b in ((size, own.size), (number, own.number))]
            rows.append([f"{node} ({PLAYERS[depth[node] % 2]})", ", ".join(self.dag[node]), *sums])
        return Table(header=["Node", "Children", "Least size", "How many"], rows=rows)
