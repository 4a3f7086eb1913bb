"""Backing up a playout's result: in words, and what the usual misunderstandings make of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from gamegrader.generators import Verdict, table_score
from gamegrader.generators.documents import Document
from gamegrader.generators.games.trees.notation import typed_name
from gamegrader.generators.games.trees.simulations import PLAYERS, label
from gamegrader.solvers.trees.mcts import Policy, Tallies, Tally
from gamegrader.solvers.trees.nodes import Node

HINTS = {
    "wins-to-wrong-player": "Check whose wins each label counts, and who won.",
    "wins-not-alternated": "Not every label counts the same player's wins.",
    "losses-not-counted": "A simulation is a visit whoever wins it.",
    "only-leaf-updated": "The result is backed up: it changes more than the node where the playout began.",
    "root-not-updated": "A simulation passes through the root too.",
    "fraction-reduced": "A label is two counts, not a fraction, so it must not be reduced.",
    "visits-before-wins": "A label gives the wins first, then the visits.",
}


@dataclass(frozen=True)
class BackUp:
    policy: Policy
    old: Tallies
    winner: str

    def labels(self, end: Node) -> dict[str, Tally]:
        """The new labels on the path to this node."""
        return self.policy.backed_up(end.path(), self.old, self.winner == PLAYERS[0])

    def changed(self, labels: Tallies) -> Tallies:
        return {name: tally for name, tally in labels.items() if tally != self.old[name]}

    def mark_slips(self, changed: Tallies, end: Node) -> Verdict:
        new = self.labels(end)
        slips = [name for name in self.old if changed.get(name) != new.get(name)]
        score = table_score(len(slips), len({*changed, *new}))
        for code, labels in _mistaken_labels(self.old, new, self.policy):
            if changed and changed == self.changed(labels):
                return Verdict(score, code, [HINTS[code]])
        if refuted := [name for name in slips if name in changed]:
            return Verdict(score, "wrong-label", [f"Your label for {typed_name(refuted[-1])} is not right."])
        return Verdict(score, "incomplete", ["That is not the right list."])

    def in_words(self, end: Node) -> Document:
        new = self.labels(end)
        lines = [
            f"- {typed_name(node.name)} counts {PLAYERS[not self.policy.counts_root_player(node)]}'s wins: "
            f"{label(self.old[node.name])} becomes {label(new[node.name])}."
            for node in reversed(end.path())
        ]
        return [
            f"Each node on the path gains a visit, and a win if it counts {self.winner}'s wins.",
            "\n".join(lines),
        ]


def _mistaken_labels(old: Tallies, new: Tallies, policy: Policy) -> Iterator[tuple[str, Tallies]]:
    """From the right new labels of a path, root first."""
    (root, *_, leaf), won = new, {name: new[name].wins - old[name].wins for name in new}

    def adding(wins: dict[str, int]) -> Tallies:
        return {name: Tally(old[name].wins + wins[name], new[name].visits) for name in new}

    yield "wins-to-wrong-player", adding({name: 1 - won[name] for name in new})
    if policy.wins_for == "root":
        for first in (0, 1):
            yield "wins-to-wrong-player", adding({name: (first + i) % 2 for i, name in enumerate(new)})
    else:
        for win in (0, 1):
            yield "wins-not-alternated", adding(dict.fromkeys(new, win))
    yield "only-leaf-updated", {leaf: new[leaf]}
    yield "root-not-updated", {name: tally for name, tally in new.items() if name != root}
    yield "losses-not-counted", {name: tally for name, tally in new.items() if won[name]}
    yield (
        "fraction-reduced",
        {name: Tally(*Fraction(*tally).as_integer_ratio()) for name, tally in new.items()},
    )
    yield "visits-before-wins", {name: Tally(tally.visits, tally.wins) for name, tally in new.items()}
