"""Marks the path and the labels of `mcts.step`, and names the mistakes in them."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, NamedMistake, Verdict, table_score
from gamegrader.generators.games.trees.explanations.mcts_step import back_up_steps, selection_steps
from gamegrader.generators.games.trees.mcts_position import Conventions, MctsPosition
from gamegrader.generators.games.trees.notation import typed_name
from gamegrader.solvers.trees.mcts import Policy, Score, Tallies, Tally, ucb1
from gamegrader.solvers.trees.nodes import Node

Path = tuple[str, ...]

_LOG10_OF_E = Fraction(434294, 10**6)


class Mistake(NamedMistake):
    WRONG_PLAYERS_WINS = (
        "Selected by the other player's wins.",
        "Check whose wins each label counts, and whose wins the score uses at each step.",
    )
    SCORED_FOR_CHOOSER = (
        "Let White select by White's wins, where every level goes by Black's.",
        "Read again whose wins the score uses where White is choosing.",
    )
    WIN_RATE_ONLY = "Selected by w/v alone.", "The win rate w/v alone leads there, but that is not the score."
    MOST_VISITED = (
        "Selected the most visited children.",
        "The most visited children lead there, but selection goes by the score.",
    )
    ROOT_VISITS_FOR_N = (
        "Took the root's visits for N at every level.",
        "N is the visits of the child's own parent, not of the root.",
    )
    LOG_BASE_10 = "Took logarithms to base 10.", "ln is the natural logarithm, not the one to base 10."
    TIE_NOT_LEFTMOST = "Gave a tie to a child that is not the leftmost.", "Read again how a tie is broken."
    STOPPED_EARLY = "Ended the path at a node with children."
    NOT_A_PATH = "Named nodes that are not on one path from the root."
    WRONG_PATH = "A path that selection cannot take."
    WINS_TO_WRONG_PLAYER = (
        "Added the win to labels that count the loser's wins.",
        "Check whose wins each label counts, and who won.",
    )
    WINS_NOT_ALTERNATED = (
        "Added the same result to every label, though they alternate.",
        "Not every label counts the same player's wins.",
    )
    LOSSES_NOT_COUNTED = (
        "Added no visit where the label's player lost.",
        "A simulation is a visit whoever wins it.",
    )
    ONLY_LEAF_UPDATED = (
        "Changed only the last node of the path.",
        "The result is backed up: it changes more than the node where the playout began.",
    )
    ROOT_NOT_UPDATED = "Left the root's label as it was.", "A simulation passes through the root too."
    FRACTION_REDUCED = (
        "Reduced labels as if they were fractions.",
        "A label is two counts, not a fraction, so it must not be reduced.",
    )
    VISITS_BEFORE_WINS = "Wrote visits/wins.", "A label gives the wins first, then the visits."
    WRONG_LABEL = "A label that the back-up does not give."


def path_to(end: Node) -> Path:
    return tuple(node.name for node in end.path())


def mark_path(position: MctsPosition, given: Path, _: Path) -> Verdict:
    end = position.nodes.named[given[-1]]
    if given != path_to(end):
        return Mistake.NOT_A_PATH("Those nodes are not on one path down from A.")
    return RIGHT if end in position.ends else _refute_end(position, end).explained(*selection_steps(position))


def _refute_end(position: MctsPosition, end: Node) -> Verdict:
    if end.children:
        return Mistake.STOPPED_EARLY(f"Selection cannot stop at {end.name}, which has children.")
    for mistake, policy in mistaken_policies(position, position.tallies):
        if end in policy.selected(position.nodes.root, position.tallies):
            return mistake()
    return Mistake.WRONG_PATH(f"Selection does not end at leaf #{end.name}.")


def mistaken_policies(rules: Conventions, tallies: Tallies) -> Iterator[tuple[Mistake, Policy]]:
    policy, total = rules.policy, tallies["A"].visits
    if policy.leftmost:
        yield Mistake.TIE_NOT_LEFTMOST, replace(policy, leftmost=False)
    if policy.scored_for == "root":
        yield Mistake.SCORED_FOR_CHOOSER, replace(policy, scored_for="chooser")
    for wins_for in ("moved", "root", "to-move"):
        if wins_for != policy.wins_for:
            yield Mistake.WRONG_PLAYERS_WINS, replace(policy, wins_for=wins_for)
    yield Mistake.WIN_RATE_ONLY, replace(policy, formula=lambda t, _: Score(Fraction(t.wins, t.visits or 1)))
    if rules.rule == "ucb1":
        yield Mistake.ROOT_VISITS_FOR_N, replace(policy, formula=lambda t, _: policy.formula(t, total))
        yield Mistake.LOG_BASE_10, replace(policy, formula=ucb1(rules.c_squared * _LOG10_OF_E))
    yield Mistake.MOST_VISITED, replace(policy, formula=lambda t, _: Score(Fraction(t.visits)))


def mark_labels(position: MctsPosition, given: Tallies, _: Tallies, path: Path | None) -> Verdict:
    changed = _changed(position, given)
    followed = [node for node in position.nodes.named.values() if node.parent and path_to(node) == path]
    for end in [*position.ends, *followed]:
        if changed == position.backed_up(end):
            return RIGHT if end in position.ends else FOLLOW_THROUGH
    verdicts = {end: _refute_labels(position, changed, end) for end in [*followed, *position.ends]}
    unexplained = Mistake.WRONG_LABEL.code, "incomplete"
    nearest = max(verdicts, key=lambda end: (verdicts[end].score, verdicts[end].code not in unexplained))
    return verdicts[nearest].explained(*back_up_steps(position, nearest))


def _changed(position: MctsPosition, labels: Tallies) -> Tallies:
    return {name: tally for name, tally in labels.items() if tally != position.tallies[name]}


def _refute_labels(position: MctsPosition, changed: Tallies, end: Node) -> Verdict:
    new = position.backed_up(end)
    slips = [name for name in position.tallies if changed.get(name) != new.get(name)]
    score = table_score(len(slips), len(changed | new))
    for mistake, labels in _mistaken_labels(position, new):
        if changed and changed == _changed(position, labels):
            return mistake(score=score)
    if refuted := [name for name in slips if name in changed]:
        return Mistake.WRONG_LABEL(f"Your label for {typed_name(refuted[-1])} is not right.", score=score)
    return Verdict(score, "incomplete", ["That is not the right list."])


def _mistaken_labels(position: MctsPosition, new: Tallies) -> Iterator[tuple[Mistake, Tallies]]:
    """What each mistake makes of the right new labels of a path, which are given root first."""
    old, (root, *_, leaf) = position.tallies, new
    won = {name: new[name].wins - old[name].wins for name in new}

    def adding(wins: dict[str, int]) -> Tallies:
        return {name: Tally(old[name].wins + wins[name], new[name].visits) for name in new}

    yield Mistake.WINS_TO_WRONG_PLAYER, adding({name: 1 - won[name] for name in new})
    for win in (0, 1):
        if position.wins_for == "root":
            yield Mistake.WINS_TO_WRONG_PLAYER, adding({name: (win + i) % 2 for i, name in enumerate(new)})
        else:
            yield Mistake.WINS_NOT_ALTERNATED, adding(dict.fromkeys(new, win))
    yield Mistake.ONLY_LEAF_UPDATED, {leaf: new[leaf]}
    yield Mistake.ROOT_NOT_UPDATED, {name: new[name] for name in new if name != root}
    yield Mistake.LOSSES_NOT_COUNTED, {name: new[name] for name in new if won[name]}
    yield Mistake.FRACTION_REDUCED, {name: Tally(*Fraction(*new[name]).as_integer_ratio()) for name in new}
    yield Mistake.VISITS_BEFORE_WINS, {name: Tally(new[name].visits, new[name].wins) for name in new}
