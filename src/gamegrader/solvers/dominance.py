"""Repeated removal of dominated strategies. For strict dominance, the order makes no difference."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sympy import Rational

from gamegrader.solvers import matrix as games
from gamegrader.solvers.bimatrix import Game
from gamegrader.solvers.matrix import OTHER, Matrix

Dominance = Literal["strict", "mixed", "weak"]


class Removal(NamedTuple):
    round: int
    side: str
    choice: int
    by: dict[int, Rational]
    """The choices that dominate it, with their probabilities."""
    against: Sequence[int]
    """What the opponent had left."""


def removals(game: Game, dominance: Dominance) -> list[Removal]:
    """Each round removes all that is dominated as it begins."""
    payoffs = {side: games.lines(game.matrix(side), side) for side in OTHER}
    left, found = {side: list(range(len(payoffs[side]))) for side in OTHER}, list[Removal]()
    for number in range(1, sum(map(len, left.values()))):
        for side, other in OTHER.items():
            lines = {choice: [payoffs[side][choice][reply] for reply in left[other]] for choice in left[side]}
            for choice, own in lines.items():
                rivals = [rival for rival in lines if rival != choice]
                gains = [[a - b for a, b in zip(lines[rival], own, strict=True)] for rival in rivals]
                if mix := _gaining_mix(gains, dominance):
                    by = {rivals[at]: mix[at] for at in games.support(mix)}
                    found.append(Removal(number, side, choice, by, left[other]))
        if not (gone := {(each.side, each.choice) for each in found if each.round == number}):
            break
        left = {side: [choice for choice in left[side] if (side, choice) not in gone] for side in OTHER}
    return found


def _gaining_mix(gains: Matrix, dominance: Dominance) -> games.Strategy | None:
    for at, line in enumerate(gains):
        if min(line) > 0 or (dominance == "weak" and min(line) == 0 < max(line)):
            return games.pure(at, len(gains))
    if dominance == "mixed" and gains and (best := games.solve(gains)).value > 0:
        return best.row
    return None
