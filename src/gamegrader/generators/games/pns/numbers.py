from dataclasses import replace
from random import Random
from typing import Self

from pydantic import Field

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Part, Verdict, mark_set, part, table_score, wrong
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.pns.notation import NodePairs, Update
from gamegrader.generators.games.pns.position import (
    RECURRENCE,
    ProofTreeProblem,
    listed,
    notes,
    random_tree,
    spell,
)
from gamegrader.generators.games.pns.slips import believed, method_behind, refute, slips
from gamegrader.generators.games.pns.updates import Answer, Event
from gamegrader.generators.notation import Count, SetOf
from gamegrader.solvers.trees.nodes import Tree
from gamegrader.solvers.trees.proof_numbers import (
    LOST,
    WON,
    Numbers,
    Pair,
    dag_of,
    depths,
    descent,
    descent_leaves,
    numbers,
)


class PnsNumbers(ProofTreeProblem):
    """Find a tree's proof and disproof numbers and its most-proving leaves, and update the numbers.

    In `numbers` a pair that follows from the student's own pairs for its children is not a new slip. Later
    parts follow through from a table with few slips. In each update the student picks any most-proving leaf,
    as part of the answer, and may list unchanged nodes too; a right update of another leaf earns half.
    In a generated tree, every update changes an inner node, whichever most-proving leaf is picked.
    """

    name = "pns.numbers"
    mistakes = {
        "p-and-d-swapped": "Wrote (d, p), which is also what taking the sum for p and the least for d gives.",
        "min-and-sum-swapped": "Added where the least is taken, or took the least where they are added.",
        "root-side-numbers": "Gave AND/OR numbers, all from the root's side, instead of negamax ones.",
        "not-negated": "Took p from the children's p and d from their d, as if one player moved throughout.",
        "greatest-for-least": "Took the greatest d of the children.",
        "wrong-pair": "A pair does not follow from its children's, for no recognised reason.",
        "wrong-leaf-numbers": "Gave a leaf the wrong pair.",
        "leftmost-only": "Gave only the leftmost most-proving leaf.",
        "followed-least-p": "Descended to the child with the least p instead of the least d.",
        "not-most-proving": "Listed or picked a leaf that is not most-proving.",
        "several-leaves": "Changed more than one leaf in an update.",
        "result-for-other-player": "Updated for a loss where the leaf is won, or the reverse.",
        "stopped-early": "Left out ancestors whose numbers change.",
        "changed-without-cause": "Changed a node none of whose children changed.",
    }

    children: int = Field(3, ge=2, le=20, strict=True, description="How many children an expanded leaf gets.")

    @classmethod
    def draw(cls, rng: Random, options: ProofTreeProblem.Options) -> Self | None:
        if not (tree := random_tree(rng, options)):
            return None
        dag = dag_of(Tree(tree))
        pairs = numbers(dag)
        best = descent_leaves(dag, pairs)
        if len(best) < 2 or min(pairs["A"]) < 2:
            return None
        # Expanding a leaf changes nothing above it if a sibling is a leaf too.
        below = ([child for child in children if not dag[child]] for children in dag.values())
        lone = {leaves[0] for leaves in below if len(leaves) == 1}
        if not lone.issuperset(best):
            return None
        # Given the room, neither being near the root nor being such a leaf should give the answer away.
        depth = depths(dag)
        has_decoy = any(depth[leaf] <= max(map(depth.__getitem__, best)) for leaf in lone.difference(best))
        if options.depth >= 4 and options.inner >= 10 and not has_decoy:
            return None
        problem = cls(tree=tree, children=rng.randint(2, 4))
        is_telling = problem._by_least_p() != problem._most_proving(pairs)
        return problem if is_telling and 2 * len(best) <= len(problem.leaves) else None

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
    def ask_numbers(self) -> Part[dict[str, Pair]]:
        def mark(given: Numbers, key: Numbers) -> Verdict:
            true = numbers(self.dag)
            said = true | dict(given)
            if not (slipped := slips(self.dag, said, true)):
                return RIGHT
            first = slipped[0]
            verdict = refute(first, said[first], [said[child] for child in self.dag[first]])
            if method := method_behind(self.dag, given):
                verdict = wrong(method.code, f"{first} is not {spell(said[first])}. {method.hint}")
            shown = f"The right numbers, with each slip marked ({listed(slipped)}):"
            return replace(
                verdict,
                score=table_score(min(len(slipped), len(key)), len(key)),
                feedback=[*verdict.hint, shown, self.figure(notes(true, self.inner), slipped)],
            )

        def solve() -> dict[str, Pair]:
            return {node: pair for node, pair in numbers(self.dag).items() if self.dag[node]}

        return Part(
            "Give $(p, d)$ for every inner node.", NodePairs.of_nodes(self.inner, self.leaves), solve, mark
        )

    @part("most_proving", weight=3)
    def ask_most_proving(self) -> Part[frozenset[int]]:
        def mark(given: frozenset[int], key: frozenset[int], earlier: Numbers | None) -> Verdict:
            verdict = mark_set(SetOf(Count()), given, key, self._refute, len(self.leaves))
            if given == key:
                return verdict
            if (own := believed(self.dag, earlier)) and given == self._most_proving(own):
                return FOLLOW_THROUGH
            if given == {min(key)}:
                why = "Where children tie for the least d, each of them leads to most-proving leaves."
                return replace(verdict, code="leftmost-only", feedback=[why, *verdict.feedback])
            if given == self._by_least_p():
                why = "The descent goes to a child with the least d, not the least p."
                return replace(verdict, code="followed-least-p", feedback=[why, *verdict.feedback])
            return verdict

        return Part(
            "List every most-proving leaf.",
            self.leaf_notation,
            lambda: self._most_proving(numbers(self.dag)),
            mark,
            follows=("numbers",),
        )

    @part("after_win")
    def ask_after_win(self) -> Part[Answer]:
        return self._ask_update("proves a **win** for the player who moves at that leaf", WON)

    @part("after_loss")
    def ask_after_loss(self) -> Part[Answer]:
        return self._ask_update("proves a **loss** for the player who moves at that leaf", LOST)

    @part("after_expansion")
    def ask_after_expansion(self) -> Part[Answer]:
        event = f"gets **{self.children} children**, all unknown leaves, which you need not list"
        return self._ask_update(event, Pair(1, self.children))

    def solution(self) -> Document:
        pairs = numbers(self.dag)
        best = descent_leaves(self.dag, pairs)
        leaf = min(best, key=int)
        events = {"A win": WON, "A loss": LOST, f"{self.children} children": Pair(1, self.children)}
        return [
            "Work from the bottom up.",
            Table(
                header=["Node", "Children", "p", "d"], rows=[self._row(n, pairs) for n in self.inner[::-1]]
            ),
            "From the root, go to a child with the least $d$, following every tie. "
            f"That reaches the most-proving leaves: {listed(best)}.",
            self.figure(notes(pairs, self.inner), descent(self.dag, pairs)),
            f"To update, pick leaf {leaf}, say, and work out its ancestors again, from its parent up.",
            "\n".join(f"- {title}: {Event(self.dag, new).working(leaf)}" for title, new in events.items()),
        ]

    def difficulty(self) -> int:
        """The nodes to read, and the pairs that the three updates change."""
        events = WON, LOST, Pair(1, self.children)
        return len(self.dag) + sum(len(Event(self.dag, new).solve()[1]) for new in events)

    def _ask_update(self, happens: str, pair: Pair) -> Part[Answer]:
        event = Event(self.dag, pair)
        return Part(
            f"Pick any most-proving leaf. It {happens}. "
            "Name the leaf, and give the new pair of each node that changes.",
            Update(self.leaves, self.inner),
            event.solve,
            lambda given, key, earlier, chosen: event.mark(given, earlier, chosen),
            follows=("numbers", "most_proving"),
        )

    def _most_proving(self, pairs: Numbers) -> frozenset[int]:
        return frozenset(map(int, descent_leaves(self.dag, pairs)))

    def _by_least_p(self) -> frozenset[int]:
        return self._most_proving({node: pair.swapped() for node, pair in numbers(self.dag).items()})

    def _refute(self, leaf: int) -> Verdict:
        if str(leaf) not in self.dag:
            return wrong("not-most-proving", f"There is no leaf {leaf}.")
        pairs, hint = numbers(self.dag), f"Leaf {leaf} is not most-proving."
        met = descent(self.dag, pairs)
        turn = next(node for node in Tree(self.tree).named[str(leaf)].path() if node.name not in met).name
        why = f"{hint} The way to it is through {turn}, and a sibling of {turn} has a smaller d."
        return wrong("not-most-proving", hint, feedback=[why, self.figure(notes(pairs, self.inner), met)])

    def _row(self, node: str, pairs: Numbers) -> list[str]:
        proofs, disproofs = zip(*(map(str, pairs[child]) for child in self.dag[node]), strict=True)
        return [
            node,
            ", ".join(f"{child} {spell(pairs[child])}" for child in self.dag[node]),
            f"min({', '.join(disproofs)}) = {pairs[node].proof}",
            f"{' + '.join(proofs)} = {pairs[node].disproof}" if len(proofs) > 1 else proofs[0],
        ]
