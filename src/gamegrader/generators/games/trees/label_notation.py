"""Answers that label the nodes of a tree: alpha-beta windows, and wins out of visits."""

from dataclasses import dataclass, field
from random import Random

from sympy import Rational, oo

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.games.trees.notation import typed_name
from gamegrader.generators.notation import NATURAL, ByNode, Number, PairOf, Widget, figure_widget, plain_match
from gamegrader.solvers.trees.mcts import Tally

Bounds = tuple[Rational, Rational]


class WindowPair(PairOf[Bounds]):
    form = "a window (α, β), with inf for ∞"
    plural_form = "windows (α, β), with inf for ∞"
    syntax = """
        value: pair -> collected
        number: infinity | signed_whole -> Rational
        first: "alpha|a"
        second: "beta|ß|b"
    """

    def read_plain_entry(self, text: str) -> Bounds:
        alpha, beta = (
            Rational(bound) if isinstance(bound, int) else bound for bound in self.plain_pair(text)
        )
        return alpha, beta

    def guess(self, rng: Random) -> Bounds:
        return rng.choice((-oo, Rational(rng.randint(-9, 9)))), rng.choice((oo, Rational(rng.randint(-9, 9))))


@dataclass(frozen=True)
class FractionalWindow(WindowPair):
    bound: Number = field(default_factory=lambda: Number(infinite=True))

    syntax = r"""
        number: bound.number
        between: ",|;|and|, and|\t" | bar | spaced
    """

    def snapped(self, given: Bounds, key: Bounds) -> Bounds:
        return self.bound.snapped(given[0], key[0]), self.bound.snapped(given[1], key[1])


class Windows(ByNode[Bounds]):
    """A window for each node visited. `α=1, β=2` is one too, and `G=pruned` is the same as leaving G out."""

    syntax = r"""
        entry: labelled(label, beside, item) | unvisited | round(unvisited)
        unvisited: here label beside (wrapped(pruned) => None) -> as_entries
        pruned: "pruned|cut|cut off|skipped|not visited|unvisited|none|n/a" | "-" &(",|;|\n" | at_end)
    """
    read_plain = ByNode.read_plain

    def widget(self, statement: Document) -> Widget | None:
        settings = {"pairs": True, "example": "-inf, 3", "placeholder": "α, β"}
        return (widget := super().widget(statement)) and widget | settings


class ChildrenTaken(ByNode[Rational]):
    @property
    def form(self) -> str:
        return (
            "the number of a child for each node, as in "
            f"{', '.join(f'{label}=…' for label in self.labels[:3])}"
        )

    def guess(self, rng: Random) -> dict[str, Rational]:
        return {label: Rational(rng.randint(1, 2)) for label in self.labels}

    def widget(self, statement: Document) -> Widget | None:
        return (widget := super().widget(statement)) and widget | {"example": "2"}


class WinsOfVisits(PairOf[Tally]):
    """`2/4`, which is not `1/2`."""

    form = "wins/visits, not reduced"
    plural_form = "labels as wins/visits, not reduced"
    syntax = r"""
        value: updated(over | pair | wrapped(integer "wins"? "of|out of|in" integer "visits"?)) -> Tally
        number: integer
        first: "w|win|wins"
        second: "v|n|visit|visits"
    """

    def read_plain_entry(self, text: str) -> Tally:
        return Tally(*map(int, plain_match(f"({NATURAL})/({NATURAL})", text).groups()))

    def write(self, value: Tally) -> str:
        return f"{value.wins}/{value.visits}"

    def guess(self, rng: Random) -> Tally:
        visits = rng.randint(1, 12)
        return Tally(rng.randint(0, visits), visits)


class NodeTallies(ByNode[Tally]):
    @property
    def form(self) -> str:
        return f"{self.item.plural_form}, as in A=…, #1=…"

    def write(self, value: dict[str, Tally]) -> str:
        entries = (
            f"{typed_name(name)}={self.item.write(value[name])}" for name in self.labels if name in value
        )
        return ", ".join(entries) or "none"

    def widget(self, statement: Document) -> Widget | None:
        typed = {name: typed_name(name) for name in self.labels if name.isdigit()}
        return figure_widget("labels", first_figure(statement), typed=typed, above=True, example="3/5")
