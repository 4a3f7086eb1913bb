"""Marking the numbers that change above a leaf of the student's choice."""

from dataclasses import dataclass, replace
from fractions import Fraction

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Verdict, wrong
from gamegrader.generators.games.pns.position import spell
from gamegrader.generators.games.pns.slips import believed, method_behind, refute
from gamegrader.solvers.trees.proof_numbers import (
    LOST,
    UNKNOWN,
    WON,
    Dag,
    Numbers,
    Pair,
    descent_leaves,
    leaves_of,
    negamax,
    numbers,
    updated,
)

Answer = tuple[str | None, dict[str, Pair]]


@dataclass(frozen=True)
class Event:
    """Some leaf of the tree gets a new pair."""

    dag: Dag
    pair: Pair

    def solve(self) -> Answer:
        true = numbers(self.dag)
        leaf = min(descent_leaves(self.dag, true), key=int)
        return None, updated(self.dag, true, leaf, self.pair)

    def working(self, leaf: str) -> str:
        true = numbers(self.dag)
        changes = updated(self.dag, true, leaf, self.pair)
        steps = "; ".join(f"{node} {spell(true[node])} → {spell(new)}" for node, new in changes.items())
        stop = next((node for node in self.dag if list(changes)[-1] in self.dag[node]), None)
        return f"Leaf {steps}." + (f" {stop} stays {spell(true[stop])}, so the update stops." if stop else "")

    def mark(self, given: Answer, earlier: Numbers | None, chosen: frozenset[int] | None) -> Verdict:
        (named, pairs), true = given, numbers(self.dag)
        best = descent_leaves(self.dag, true)
        picks = [leaf for leaf in leaves_of(self.dag) if leaf == named or pairs.get(leaf, UNKNOWN) != UNKNOWN]
        if len(picks) > 1:
            return wrong(
                "several-leaves", "Only the leaf that you pick gets new numbers; no other leaf does."
            )
        own = believed(self.dag, earlier)
        followed = [*(descent_leaves(self.dag, own) if own else ()), *self._trusted(chosen, best)]
        # An answer that names no leaf is right if it is right for some leaf that could have been picked.
        verdicts = []
        for leaf in picks or dict.fromkeys([*best, *followed]):
            verdict = self._judge(leaf, pairs, true)
            if verdict.score < 1 and self._follows(leaf, pairs, earlier):
                verdict = FOLLOW_THROUGH
            elif own and (carried := self._judge(leaf, pairs, own)).score > verdict.score:
                verdict = FOLLOW_THROUGH if carried.score == 1 else carried
            if leaf not in best and leaf not in followed:
                hint = [f"Leaf {leaf} is not most-proving."]
                verdict = Verdict(verdict.score / 2, "not-most-proving", hint, [*hint, self.working(leaf)])
            elif leaf not in best and verdict.score == 1:
                verdict = FOLLOW_THROUGH
            verdicts.append(verdict)
        return max(verdicts, key=lambda verdict: verdict.score)

    def _trusted(self, chosen: frozenset[int] | None, best: list[str]) -> list[str]:
        """The student's own most-proving leaves, if that list was at least half right."""
        leaves = {str(leaf) for leaf in chosen or ()} & set(self.dag)
        return sorted(leaves) if 2 * len(leaves & set(best)) >= len(leaves | set(best)) else []

    def _follows(self, leaf: str, pairs: Numbers, earlier: Numbers | None) -> bool:
        """Whether the mistaken method of the earlier answer has been carried on rightly."""
        if not (earlier and (method := method_behind(self.dag, earlier))):
            return False
        before, after = method.table(self.dag), method.table(self.dag, {leaf: self.pair})
        return before | {leaf: after[leaf], **pairs} == after

    def _judge(self, leaf: str, pairs: Numbers, before: Numbers) -> Verdict:
        """Each inner node that changes earns its share if it is right, or follows from its children."""
        changes = updated(self.dag, before, leaf, self.pair)
        after, said = {**before, **changes}, {**before, leaf: self.pair, **pairs}
        faults = [node for node in reversed(list(self.dag)) if said[node] != after[node]]
        if not faults:
            return RIGHT
        carried = [
            node
            for node in faults[1:]
            if node in pairs and self.dag[node] and said[node] == negamax([said[c] for c in self.dag[node]])
        ]
        entries = {*changes, *faults} - ({leaf} - set(faults))
        score = 1 - Fraction(len(faults) - len(carried), len(entries))
        first = faults[0]
        opposite = {**before, **updated(self.dag, before, leaf, self.pair.swapped())}
        if self.pair in (WON, LOST) and {**said, leaf: opposite[leaf]} == opposite:
            hint = (
                "The result is for the player who moves at the leaf, and each pair for its own node's mover."
            )
            verdict = wrong("result-for-other-player", hint)
        elif first not in pairs:
            code = "stopped-early" if set(faults).isdisjoint(pairs) else "wrong-pair"
            verdict = wrong(code, "Those are not the numbers after the update.")
        elif self.dag[first] and not any(child in changes for child in self.dag[first]):
            hint = f"{first} does not become {spell(said[first])}: a node changes only if a child of it does."
            verdict = wrong("changed-without-cause", hint)
        else:
            verdict = refute(first, said[first], [said[child] for child in self.dag[first]])
        return replace(verdict, score=score, feedback=[*verdict.hint, self.working(leaf)])
