"""Selection in Monte Carlo tree search in words, and what the usual misunderstandings make of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import floor

from gamegrader.generators import Verdict, wrong
from gamegrader.generators.documents import Block, Table
from gamegrader.generators.games.trees.notation import typed_name
from gamegrader.generators.games.trees.simulations import PLAYERS, Conventions, label
from gamegrader.solvers.trees import mcts
from gamegrader.solvers.trees.mcts import Policy, Score, Tallies
from gamegrader.solvers.trees.nodes import Node

_LOG10_OF_E = Fraction(434294, 10**6)

_HINTS = {
    "wrong-players-wins": "Check whose wins each label counts, and who is choosing at each step.",
    "win-rate-only": "The win rate w/v alone leads there, but that is not the score.",
    "most-visited": "The most visited children lead there, but selection goes by the score.",
    "root-visits-for-n": "N is the visits of the child's own parent, not of the root.",
    "log-base-10": "ln is the natural logarithm, not the one to base 10.",
    "tie-not-leftmost": "Read again how a tie is broken.",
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


def mark_wrong_end(rules: Conventions, tallies: Tallies, end: Node) -> Verdict:
    if end.children:
        return wrong("stopped-early", f"Selection cannot stop at {end.name}, which has children.")
    for code, policy in mistaken_policies(rules, tallies):
        if end in policy.selected(end.path()[0], tallies):
            return wrong(code, _HINTS[code])
    return wrong("wrong-path", f"Selection does not end at leaf #{end.name}.")


def worked_steps(rules: Conventions, tallies: Tallies, path: Sequence[Node]) -> Iterator[Block]:
    policy = rules.policy
    for node, chosen in pairwise(path):
        chooser, scores = PLAYERS[node.depth % 2], policy.scores(node, tallies)
        others = [typed_name(child.name) for child in policy.choices(node, tallies) if child is not chosen]
        choice = typed_name(chosen.name) + (f" ({' or '.join(others)} would do as well)" if others else "")
        if not scores:
            yield f"At {node.name} an unvisited child comes first, so {chooser} chooses {choice}."
            continue
        total, places = tallies[node.name].visits, _places_to_part(list(scores.values()))
        yield f"At {node.name}, {chooser} compares the children and chooses {choice}."
        rows = []
        for child, score in scores.items():
            w, v = policy.tally_for(node.maximises, child, tallies)
            c = rules.c.replace("sqrt", "√").replace("(", "").replace(")", "")
            ucb1, ratio = f"{w}/{v} + {c} · √(ln({total})/{v})", f"({w} + {rules.a})/({v} + {rules.b})"
            working = ucb1 if rules.rule == "ucb1" else ratio
            name, tally = typed_name(child.name), label(tallies[child.name])
            rows.append([name, tally, str(w), working, _decimal(score, places)])
        yield Table(header=["Child", "Label", f"{chooser}'s wins", "Working", "Score"], rows=rows)
    yield f"That reaches a leaf, so the path is {' → '.join(typed_name(node.name) for node in path)}."


def _places_to_part(scores: list[Score]) -> int:
    """Three decimal places, or as many as show that the highest score is higher."""
    best = mcts.highest(scores)
    rivals = [score for score in scores if score != best]
    return next((p for p in range(3, 15) if all(_decimal(s, p) != _decimal(best, p) for s in rivals)), 15)


def _decimal(score: Score, places: int) -> str:
    whole, rest = divmod(floor(score.nearly() * 10**places + Fraction(1, 2)), 10**places)
    return f"{whole}.{rest:0{places}}"
