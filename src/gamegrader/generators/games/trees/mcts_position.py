"""The fields of `mcts.step`: a tree of wins and visits, and the conventions for searching it."""

import re
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import GameTree
from gamegrader.generators.games.trees.notation import typed_name
from gamegrader.generators.games.trees.position import check_depth
from gamegrader.solvers.trees import mcts
from gamegrader.solvers.trees.mcts import Policy, ScoredFor, Tallies, Tally, WinsFor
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
    """The rules on which courses differ. They are both options and fields of the instance."""

    rule: Literal["ucb1", "ratio"] = Field(
        "ucb1", description="A child's score: `ucb1` is w/v + c·√(ln N / v), and `ratio` is (w + a)/(v + b)."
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
    scored_for: ScoredFor = Field(
        "chooser",
        description="Whose wins w is in a score: those of the `chooser` at that step, or at every level "
        "those of the player to move at the `root`.",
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
        return Policy(
            formula, self.wins_for, self.unvisited == "first", self.ties == "leftmost", self.scored_for
        )

    def ratio(self, wins: object, visits: object) -> str:
        """The ratio rule, as it is written for these wins and visits."""
        terms = (wins, self.a), (visits, self.b)
        return "/".join(f"({count} + {added})" if added else str(count) for count, added in terms)


class Visited(BaseModel):
    """A node and all below it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    wins: StrictInt = Field(ge=0, le=MOST_VISITS, description="The wins on its label.", examples=[3])
    visits: StrictInt = Field(ge=0, le=MOST_VISITS, description="The simulations through it.", examples=[7])
    children: tuple["Visited", ...] = Field((), description="From left to right.")

    @classmethod
    def from_tallies(cls, node: Node, tallies: Tallies) -> Self:
        """The part of a tree that a search has seen: a node's children join once it has been visited."""
        wins, visits = tallies[node.name]
        children = tuple(cls.from_tallies(child, tallies) for child in node.children if visits)
        return cls(wins=wins, visits=visits, children=children)

    def shape(self) -> Any:
        return [child.shape() for child in self.children] or None

    def tallies(self) -> Tallies:
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return {
            name: Tally(n.wins, n.visits) for name, n in zip(Tree(self.shape()).named, nodes, strict=True)
        }


class MctsPosition(Problem, Conventions):
    tree: Visited = Field(
        description="The root: `wins`, `visits`, and `children` of the same form. Black is to move there.",
        examples=[{"wins": 1, "visits": 3, "children": [{"wins": 2, "visits": 2}, {"wins": 0, "visits": 1}]}],
    )
    winner: Literal["black", "white"] = Field("black", description="Who wins the playout.")

    @field_validator("tree")
    @classmethod
    def check_tree(cls, root: Visited, info: ValidationInfo) -> Visited:
        if not root.children:
            raise ValueError("the root needs a child to select")
        check_depth(tree := Tree(root.shape()))
        if wins_for := info.data.get("wins_for"):
            _check_tallies(tree, root.tallies(), Conventions(wins_for=wins_for).policy)
        return root

    @cached_property
    def nodes(self) -> Tree:
        return Tree(self.tree.shape())

    @cached_property
    def tallies(self) -> Tallies:
        return self.tree.tallies()

    @cached_property
    def ends(self) -> list[Node]:
        """The leaves at which selection can end."""
        return self.policy.selected(self.nodes.root, self.tallies)

    def backed_up(self, end: Node) -> Tallies:
        """The new labels on the path to a node, after the playout."""
        return self.policy.backed_up(end.path(), self.tallies, self.winner == "black")

    def figure(self, new: Tallies) -> GameTree:
        notes = {name: label(tally) for name, tally in (self.tallies | new).items()}
        players, shape = [f"{player} to move" for player in PLAYERS], self.tree.shape()
        return GameTree(tree=shape, numbered=True, growing=True, players=players, notes=notes, marked=[*new])


def _check_tallies(tree: Tree, tallies: Tallies, policy: Policy) -> None:
    """Every simulation through a child went through its parent, and had the same winner there."""
    for name, tally in tallies.items():
        if tally.wins > tally.visits:
            raise ValueError(f"{typed_name(name)} has more wins than visits")
    for node in tree.inner:
        if sum(tallies[child.name].visits for child in node.children) > tallies[node.name].visits:
            raise ValueError(f"the children of {node.name} have more visits than it has")
        for player in PLAYERS:
            parent, *below = (policy.tally_for(player == "Black", n, tallies) for n in (node, *node.children))
            if sum(tally.wins for tally in below) > parent.wins:
                raise ValueError(
                    f"{player} has more wins in the children of {node.name} than in {node.name} itself, "
                    f"when wins_for is “{policy.wins_for}”"
                )
