"""A step of Monte Carlo tree search in words, and what the usual misunderstandings make of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import floor

from gamegrader.generators.documents import Block, Table
from gamegrader.generators.problems.trees.simulations import PLAYERS, Conventions
from gamegrader.solvers.trees import mcts
from gamegrader.solvers.trees.mcts import Policy, Score, Tallies, Tally
from gamegrader.solvers.trees.nodes import Node

_LOG10_OF_E = Fraction(434294, 10**6)

HINTS = {
    "wrong-players-wins": "Check whose wins each label counts, and who is choosing at each step.",
    "win-rate-only": "The win rate w/v alone leads there, but that is not the score.",
    "most-visited": "The most visited children lead there, but selection goes by the score.",
    "root-visits-for-n": "N is the visits of the child's own parent, not of the root.",
    "log-base-10": "ln is the natural logarithm, not the one to base 10.",
    "tie-not-leftmost": "Read again how a tie is broken.",
    "wins-to-wrong-player": "Check whose wins each label counts, and who won.",
    "wins-not-alternated": "Not every label counts the same player's wins.",
    "losses-not-counted": "A simulation is a visit whoever wins it.",
    "only-leaf-updated": "The result is backed up: it changes more than the node where the playout began.",
    "root-not-updated": "A simulation passes through the root too.",
    "fraction-reduced": "A label is two counts, not a fraction, so it must not be reduced.",
    "visits-before-wins": "A label gives the wins first, then the visits.",
}


def mistaken_policies(rules: Conventions, tallies: Tallies) -> Iterator[tuple[str, Policy]]:
    policy = rules.policy
    if policy.leftmost:
        yield "tie-not-leftmost", replace(policy, leftmost=False)
    for wins_for in ("moved", "root", "to-move"):
        if wins_for != policy.wins_for:
            yield "wrong-players-wins", replace(policy, wins_for=wins_for)
    yield "win-rate-only", replace(policy, formula=lambda t, _: Score(Fraction(t.wins, t.visits or 1)))
    if rules.rule == "ucb1":
        yield (
            "root-visits-for-n",
            replace(policy, formula=lambda t, _: policy.formula(t, tallies["A"].visits)),
        )
        yield "log-base-10", replace(policy, formula=mcts.ucb1(rules.c_squared * _LOG10_OF_E))
    yield "most-visited", replace(policy, formula=lambda t, _: Score(Fraction(t.visits)))


def mistaken_labels(old: Tallies, new: Tallies, policy: Policy) -> Iterator[tuple[str, Tallies]]:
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


def label(tally: Tally) -> str:
    return f"{tally.wins}/{tally.visits}"


def worked_steps(rules: Conventions, tallies: Tallies, path: Sequence[Node]) -> Iterator[Block]:
    policy = rules.policy
    for node, chosen in pairwise(path):
        chooser, scores = PLAYERS[node.depth % 2], policy.scores(node, tallies)
        others = [child.name for child in policy.choices(node, tallies) if child is not chosen]
        choice = f"{chosen.name} ({' or '.join(others)} would do as well)" if others else chosen.name
        if not scores:
            yield f"At {node.name} an unvisited child comes first, so {chooser} chooses {choice}."
            continue
        total, places = tallies[node.name].visits, _places_to_part(list(scores.values()))
        yield f"At {node.name}, {chooser} compares the children and chooses {choice}."
        rows = []
        for child, score in scores.items():
            w, v = policy.tally_for(node.maximises, child, tallies)
            c = rules.c.replace("sqrt", "√").replace("(", "").replace(")", "")
            ucb1, ratio = f"{w}/{v} + {c} · √(ln {total} / {v})", f"({w} + {rules.a})/({v} + {rules.b})"
            working = ucb1 if rules.rule == "ucb1" else ratio
            rows.append([child.name, label(tallies[child.name]), str(w), working, _decimal(score, places)])
        yield Table(header=["Child", "Label", f"{chooser}'s wins", "Working", "Score"], rows=rows)


def _places_to_part(scores: list[Score]) -> int:
    """Three decimal places, or as many as show that the highest score is higher."""
    best = mcts.highest(scores)
    rivals = [score for score in scores if score != best]
    return next((p for p in range(3, 15) if all(_decimal(s, p) != _decimal(best, p) for s in rivals)), 15)


def _decimal(score: Score, places: int) -> str:
    whole, rest = divmod(floor(score.nearly() * 10**places + Fraction(1, 2)), 10**places)
    return f"{whole}.{rest:0{places}}"
