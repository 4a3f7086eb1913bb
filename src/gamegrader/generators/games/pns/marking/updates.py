"""Solves and marks the updates of `pns.numbers`: the pairs that change above the leaf picked."""

from dataclasses import dataclass, replace
from fractions import Fraction

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Verdict
from gamegrader.generators.games.pns.marking import numbers as marking
from gamegrader.generators.games.pns.marking.numbers import Mistake
from gamegrader.generators.games.pns.position import PnsPosition, spell
from gamegrader.solvers.trees.proof_numbers import LOST, UNKNOWN, WON, Numbers, Pair, descent_leaves, updated

UpdateAnswer = tuple[str | None, Numbers]
"""The leaf picked, if it is named apart from the pairs, and the new pairs."""


@dataclass(frozen=True)
class LeafUpdate:
    """Some leaf of the tree gets this pair."""

    position: PnsPosition
    pair: Pair

    def solve(self) -> UpdateAnswer:
        leaf = min(self.position.most_proving, key=int)
        return None, updated(self.position.dag, self.position.pairs, leaf, self.pair)

    def working(self, leaf: str) -> str:
        dag, old = self.position.dag, self.position.pairs
        changes = updated(dag, old, leaf, self.pair)
        steps = "; ".join(f"{node} {spell(old[node])} → {spell(new)}" for node, new in changes.items())
        stops = [f" {n} stays {spell(old[n])}, so the update stops." for n in dag.parents(list(changes)[-1])]
        return f"Leaf {steps}.{''.join(stops)}"

    def mark(
        self, given: UpdateAnswer, _: UpdateAnswer, earlier: Numbers | None, listed: frozenset[int] | None
    ) -> Verdict:
        (named, pairs), dag, best = given, self.position.dag, self.position.most_proving
        picks = [leaf for leaf in dag.leaves if leaf == named or pairs.get(leaf, UNKNOWN) != UNKNOWN]
        if len(picks) > 1:
            return Mistake.SEVERAL_LEAVES("Only the leaf that you pick gets new numbers; no other leaf does.")
        followed = marking.numbers_to_follow(self.position, earlier)
        allowed = [
            *best,
            *(descent_leaves(dag, followed) if followed else ()),
            *self._leaves_to_follow(listed),
        ]
        # An answer that names no leaf is right if it is right for some leaf that could have been picked.
        verdicts = []
        for leaf in picks or dict.fromkeys(allowed):
            verdict = self._mark_pairs(leaf, pairs, self.position.pairs)
            if verdict.score < 1 and earlier and self._continues_method(leaf, pairs, earlier):
                verdict = FOLLOW_THROUGH
            elif followed and (carried := self._mark_pairs(leaf, pairs, followed)).score > verdict.score:
                verdict = FOLLOW_THROUGH if carried.score == 1 else carried
            if leaf not in allowed:
                hint = f"Leaf {leaf} is not most-proving."
                verdict = Mistake.NOT_MOST_PROVING(hint, score=verdict.score / 2)
            elif leaf not in best and verdict.score == 1:
                verdict = FOLLOW_THROUGH
            verdicts.append(verdict if verdict.score == 1 else verdict.explained(self.working(leaf)))
        return max(verdicts, key=lambda verdict: verdict.score)

    def _leaves_to_follow(self, listed: frozenset[int] | None) -> list[str]:
        """The student's list of most-proving leaves, if it was at least half right."""
        leaves, best = set(map(str, listed or ())) & set(self.position.dag), set(self.position.most_proving)
        return sorted(leaves) if 2 * len(leaves & best) >= len(leaves | best) else []

    def _continues_method(self, leaf: str, pairs: Numbers, earlier: Numbers) -> bool:
        """Whether the wrong method of the earlier answer has been carried on without a slip."""
        if not (method := marking.wrong_method(self.position, earlier)):
            return False
        before = marking.mistaken_numbers(self.position.dag)[method]
        after = marking.mistaken_numbers(self.position.dag, {leaf: self.pair})[method]
        return before | {leaf: after[leaf]} | pairs == after

    def _mark_pairs(self, leaf: str, pairs: Numbers, before: Numbers) -> Verdict:
        """Each inner node that changes earns its share if it is right, or follows from its children."""
        dag = self.position.dag
        changes = updated(dag, before, leaf, self.pair)
        after, given = before | changes, before | {leaf: self.pair} | pairs
        if not (untrue := [node for node in reversed(dag) if given[node] != after[node]]):
            return RIGHT
        first, *above = untrue
        carried = [
            node for node in above if node in pairs and marking.follows_from_children(dag, given, node)
        ]
        opposite = before | updated(dag, before, leaf, self.pair.swapped())
        if self.pair in (WON, LOST) and given | {leaf: opposite[leaf]} == opposite:
            verdict = Mistake.RESULT_FOR_OTHER_PLAYER(
                "The result is for the player who moves at the leaf, and each pair for its own node's mover."
            )
        elif first not in pairs:
            mistake = Mistake.STOPPED_EARLY if set(untrue).isdisjoint(pairs) else Mistake.WRONG_PAIR
            verdict = mistake("Those are not the numbers after the update.")
        elif dag[first] and not any(child in changes for child in dag[first]):
            verdict = Mistake.CHANGED_WITHOUT_CAUSE(
                f"{first} does not become {spell(given[first])}: a node changes only if a child of it does."
            )
        else:
            verdict = marking.refute_pair(dag, given, first)
        entries = (set(changes) - {leaf}) | set(untrue)
        return replace(verdict, score=1 - Fraction(len(untrue) - len(carried), len(entries)))
