"""Selection and back-up in Monte Carlo tree search, with every comparison decided exactly."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import Literal, NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.trees.nodes import Node

_PRECISIONS = (32, 128, 512, 2048)

WinsFor = Literal["moved", "to-move", "root"]
"""Whose wins a label counts: the player who moved into the node, who is to move there, or the root's."""
ScoredFor = Literal["chooser", "root"]
"""Whose wins a score uses: those of the player choosing, or at every level those of the root's player."""


class Tally(NamedTuple):
    wins: int
    visits: int

    def for_opponent(self) -> "Tally":
        return Tally(self.visits - self.wins, self.visits)


Tallies = dict[str, Tally]
"""The tally of each node, by its name."""


class Score(NamedTuple):
    """The number mean + √(weight · ln total). A rational one has a weight of 0."""

    mean: Fraction
    weight: Fraction = Fraction(0)
    total: int = 1

    def bounds(self, bits: int) -> tuple[int, int]:
        """Whole numbers between which the score times 2^bits lies."""
        mean = (self.mean.numerator << bits) // self.mean.denominator
        top, bottom = self.weight.numerator, self.weight.denominator
        low, high = (isqrt(top * log // bottom) for log in _log_bounds(self.total, 2 * bits))
        return mean + low, mean + high + 2

    def approximate(self) -> Fraction:
        """The score to 64 bits. `highest` compares scores exactly."""
        return Fraction(self.bounds(64)[0], 2**64) if self.weight else self.mean


def highest(scores: Iterable[Score]) -> Score:
    """The highest of scores with one total.

    The logarithm of a whole number above 1 is transcendental (Lindemann), so two such scores are equal
    only if their means and their weights are. Enough bits tell any others apart.
    """
    rivals = list(scores)
    if not any(score.weight for score in rivals):
        return max(rivals)
    for bits in _PRECISIONS:
        bounds = [score.bounds(bits) for score in rivals]
        floor = max(low for low, _ in bounds)
        rivals = [score for score, (_, high) in zip(rivals, bounds, strict=True) if high >= floor]
        if all(score == rivals[0] for score in rivals[1:]):
            return rivals[0]
    raise OverBudget("two scores are too close to compare")


@lru_cache(maxsize=1024)
def _log_bounds(number: int, bits: int) -> tuple[int, int]:
    """Whole numbers between which ln(number) · 2^bits lies. `Decimal.ln` is right to its last digit."""
    scaled = int(Fraction(Decimal(number).ln(Context(prec=bits // 3 + 10))) * 2**bits)
    return max(scaled - 1, 0), scaled + 2


Formula = Callable[[Tally, int], Score]
"""A child's score, from its tally for the player who is scored and its parent's visits."""


def ucb1(c_squared: Fraction) -> Formula:
    def score(tally: Tally, total: int) -> Score:
        weight = c_squared / tally.visits if total > 1 else Fraction(0)
        return Score(Fraction(*tally), weight, total)

    return score


def ratio(a: int, b: int) -> Formula:
    return lambda tally, total: Score(Fraction(tally.wins + a, tally.visits + b))


@dataclass(frozen=True)
class Policy:
    """How a search chooses a child, and whose wins it counts."""

    formula: Formula
    wins_for: WinsFor = "moved"
    unvisited_first: bool = True
    leftmost: bool = False
    """Whether a tie goes to the leftmost child. If not, it may go to any."""
    scored_for: ScoredFor = "chooser"

    def scores_root_player(self, node: Node) -> bool:
        """Whether the children of this node are scored by the wins of the root's player."""
        return node.maximises or self.scored_for == "root"

    def counts_root_player(self, node: Node) -> bool:
        return {"moved": not node.maximises, "to-move": node.maximises, "root": True}[self.wins_for]

    def tally_for(self, root_player: bool, node: Node, tallies: Tallies) -> Tally:
        tally = tallies[node.name]
        return tally if self.counts_root_player(node) == root_player else tally.for_opponent()

    def scores(self, node: Node, tallies: Tallies) -> dict[Node, Score]:
        """The children's scores. Empty if an unvisited child goes first."""
        if self.unvisited_first and not all(tallies[child.name].visits for child in node.children):
            return {}
        total, player = tallies[node.name].visits, self.scores_root_player(node)
        return {c: self.formula(self.tally_for(player, c, tallies), total) for c in node.children}

    def choices(self, node: Node, tallies: Tallies) -> list[Node]:
        if scores := self.scores(node, tallies):
            best = highest(scores.values())
            tied = [child for child, score in scores.items() if score == best]
        else:
            tied = [child for child in node.children if not tallies[child.name].visits]
        return tied[:1] if self.leftmost else tied

    def selected(self, node: Node, tallies: Tallies) -> list[Node]:
        """Every leaf at which selection from this node can end, from the left."""
        if not node.children:
            return [node]
        return [leaf for child in self.choices(node, tallies) for leaf in self.selected(child, tallies)]

    def backed_up(self, path: Sequence[Node], tallies: Tallies, root_player_won: bool) -> Tallies:
        """The new tallies of the nodes on the path."""
        return {
            node.name: Tally(
                tallies[node.name].wins + (self.counts_root_player(node) == root_player_won),
                tallies[node.name].visits + 1,
            )
            for node in path
        }
