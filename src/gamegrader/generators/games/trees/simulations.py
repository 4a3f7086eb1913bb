"""A tree of wins and visits, and the conventions for searching it."""

import re
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators.games.trees.notation import typed_name
from gamegrader.solvers.trees import mcts
from gamegrader.solvers.trees.mcts import Policy, Tallies, Tally, WinsFor
from gamegrader.solvers.trees.nodes import Node, Tree

MOST_VISITS = 10**6
PLAYERS = ("Black", "White")
_CONSTANT = re.compile(r"(sqrt\()?(\d{1,2}(?:\.\d{1,4})?)(?(1)\))")


def label(tally: Tally) -> str:
    return f"{tally.wins}/{tally.visits}"


def _constant(given: object) -> str:
    if not (isinstance(given, str | int | float) and _CONSTANT.fullmatch(text := str(given))):
        raise ValueError("it must be a decimal from 0 to under 100 with up to four places, or sqrt(…) of one")
    return text


class Conventions(BaseModel):
    """Where courses differ. These are both options and fields of the instance."""

    rule: Literal["ucb1", "ratio"] = Field(
        "ucb1", description="A child's score: w/v + c·√(ln N / v), or (w + a)/(v + b)."
    )
    c: Annotated[str, BeforeValidator(_constant)] = Field(
        "sqrt(2)", description="UCB1's constant: a decimal such as `1.4`, or `sqrt(2)` and the like."
    )
    a: StrictInt = Field(1, ge=0, le=1000, description="The wins that the ratio rule adds.")
    b: StrictInt = Field(2, ge=0, le=1000, description="The visits that the ratio rule adds.")
    wins_for: WinsFor = Field(
        "moved",
        description="Whose wins a label counts: the player who `moved` into the node, the one `to-move` "
        "there, or always the one to move at the `root`.",
    )
    ties: Literal["any", "leftmost"] = Field("any", description="Which of equally good children is chosen.")
    unvisited: Literal["first", "scored"] = Field(
        "first", description="An unvisited child comes `first`, or is `scored` a/b by the ratio rule."
    )

    @field_validator("unvisited")
    @classmethod
    def check_unvisited(cls, unvisited: str, info: ValidationInfo) -> str:
        if unvisited == "scored" and (info.data.get("rule") == "ucb1" or info.data.get("b") == 0):
            raise ValueError("only the ratio rule with b above 0 can score an unvisited node")
        return unvisited

    @property
    def c_squared(self) -> Fraction:
        number = Fraction(self.c.removeprefix("sqrt").strip("()"))
        return number if self.c.startswith("sqrt") else number**2

    @cached_property
    def policy(self) -> Policy:
        formula = mcts.ucb1(self.c_squared) if self.rule == "ucb1" else mcts.ratio(self.a, self.b)
        return Policy(formula, self.wins_for, self.unvisited == "first", self.ties == "leftmost")

    def in_words(self) -> tuple[str, str]:
        """Whose wins a label counts, and how selection works."""
        whose = {
            "moved": "the player who **moved into** that node: White's where Black is to move (at A too), "
            "and Black's where White is to move",
            "to-move": "the player who is **to move** at that node",
            "root": "**Black**, at every node",
        }[self.wins_for]
        if self.rule == "ucb1":
            c = self.c.replace("sqrt(", r"\sqrt{").replace(")", "}")
            score = rf"$w/v + c\sqrt{{\ln(N)/v}}$, with $c = {c}$"
            parent = ", $N$ is the parent's visits,"
        else:
            score, parent = f"$(w + {self.a})/(v + {self.b})$", ","
        unvisited = "is chosen before any other" if self.unvisited == "first" else "is scored like any other"
        tie = "may go to any of the tied children" if self.ties == "any" else "goes to the leftmost"
        return (
            f"Each label is wins/visits, and counts the wins of {whose}. There are no draws.",
            "Selection starts at A and stops at a leaf. At each step, the player to move "
            f"chooses the child with the highest score {score}. Here $v$ is the child's visits{parent} and "
            f"$w$ is how many of the child's visits **the player choosing** won. An unvisited child "
            f"{unvisited}. A tie {tie}.",
        )


class Visited(BaseModel):
    """A node and all below it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    wins: StrictInt = Field(ge=0, le=MOST_VISITS, description="The wins on its label.", examples=[3])
    visits: StrictInt = Field(ge=0, le=MOST_VISITS, description="The simulations through it.", examples=[7])
    children: tuple["Visited", ...] = Field((), description="From left to right.")

    @classmethod
    def grown(cls, node: Node, tallies: Tallies) -> Self:
        """A node's children join the tree once it has been visited."""
        wins, visits = tallies[node.name]
        children = tuple(cls.grown(child, tallies) for child in node.children if visits)
        return cls(wins=wins, visits=visits, children=children)

    def shape(self) -> Any:
        return [child.shape() for child in self.children] or None

    def labelled(self) -> tuple[Tree, dict[str, Tally]]:
        tree, nodes = Tree(self.shape()), [self]
        for node in nodes:
            nodes += node.children
        return tree, {name: Tally(n.wins, n.visits) for name, n in zip(tree.named, nodes, strict=True)}


def check_history(tree: Tree, tallies: Tallies, policy: Policy) -> None:
    """Every simulation through a child went through its parent, and had the same winner there."""
    for name, tally in tallies.items():
        if tally.wins > tally.visits:
            raise ValueError(f"{typed_name(name)} has more wins than visits")
    for node in tree.inner:
        if sum(tallies[child.name].visits for child in node.children) > tallies[node.name].visits:
            raise ValueError(f"the children of {node.name} have more visits than it has")
        for player in PLAYERS:
            own, *below = (policy.tally_for(player == "Black", n, tallies) for n in (node, *node.children))
            if sum(tally.wins for tally in below) > own.wins:
                raise ValueError(
                    f"{player} has more wins in the children of {node.name} than in {node.name} itself, "
                    f"when wins_for is “{policy.wins_for}”"
                )
