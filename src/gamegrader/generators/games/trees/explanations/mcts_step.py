"""The working of `mcts.step`: selection, with the scores at each step, and the back-up."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import floor

from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.trees.mcts_position import PLAYERS, MctsPosition, label
from gamegrader.generators.games.trees.notation import typed_name
from gamegrader.solvers.trees.mcts import Score, highest
from gamegrader.solvers.trees.nodes import Node


def selection_steps(position: MctsPosition) -> Iterator[Block]:
    policy, tallies, path = position.policy, position.tallies, position.ends[0].path()
    c = position.c.replace("sqrt", "√").replace("(", "").replace(")", "")
    for node, chosen in pairwise(path):
        chooser, scores = PLAYERS[node.depth % 2], policy.scores(node, tallies)
        others = [typed_name(child.name) for child in policy.choices(node, tallies) if child is not chosen]
        choice = typed_name(chosen.name) + (f" ({' or '.join(others)} would do as well)" if others else "")
        if not scores:
            yield f"At {node.name} an unvisited child comes first, so {chooser} chooses {choice}."
            continue
        yield f"At {node.name}, {chooser} compares the children and chooses {choice}."
        total, places, rows = tallies[node.name].visits, _places_needed(list(scores.values())), []
        is_black = policy.scores_root_player(node)
        for child, score in scores.items():
            w, v = policy.tally_for(is_black, child, tallies)
            ucb1 = f"{w}/{v} + {c} · √(ln({total})/{v})"
            working = ucb1 if position.rule == "ucb1" else position.ratio(w, v)
            name, tally = typed_name(child.name), label(tallies[child.name])
            rows.append([name, tally, str(w), working, _decimal(score, places)])
        yield Table(
            header=["Child", "Label", f"{PLAYERS[not is_black]}'s wins", "Working", "Score"], rows=rows
        )
    yield f"That reaches a leaf, so the path is {' → '.join(typed_name(node.name) for node in path)}."


def back_up_steps(position: MctsPosition, end: Node) -> Document:
    new = position.backed_up(end)
    lines = [
        f"- {typed_name(node.name)} counts {PLAYERS[not position.policy.counts_root_player(node)]}'s wins: "
        f"{label(position.tallies[node.name])} becomes {label(new[node.name])}."
        for node in reversed(end.path())
    ]
    rule = f"Each node on the path gains a visit, and a win if it counts {position.winner.title()}'s wins."
    return [rule, "\n".join(lines), position.figure(new)]


def _places_needed(scores: list[Score]) -> int:
    """Three decimal places, or as many as show that the highest score is higher."""
    best = highest(scores)
    rivals = [score for score in scores if score != best]
    return next((p for p in range(3, 15) if all(_decimal(s, p) != _decimal(best, p) for s in rivals)), 15)


def _decimal(score: Score, places: int) -> str:
    whole, rest = divmod(floor(score.approximate() * 10**places + Fraction(1, 2)), 10**places)
    return f"{whole}.{rest:0{places}}"
