"""The problem type `hex.proof-tree`."""

from collections.abc import Mapping
from functools import cached_property, partial
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.andor_build import HexAndOrBuild
from gamegrader.generators.games.hex.explanations.proof_tree import explain_no_tree, explain_tree
from gamegrader.generators.games.hex.marking import andor_build
from gamegrader.generators.games.hex.marking import proof_tree as marking
from gamegrader.generators.games.hex.marking.and_or import definition
from gamegrader.generators.games.hex.notation import ProofTree
from gamegrader.generators.games.hex.position import SIDE, CellName, HexProblem, check_empty
from gamegrader.generators.games.hex.strategy_tree import StrategyTree
from gamegrader.generators.notation import MAX_ANSWER_LENGTH, Count, Forest
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cells
from gamegrader.solvers.hex.connections import ConnectionSearch
from gamegrader.solvers.hex.distance import distance, either_wins_in_one
from gamegrader.solvers.hex.proof_trees import Smallest, SmallestTreeSearch, Tree
from gamegrader.solvers.hex.search import LARGEST_SOLVED

# A move takes at most six characters to write, with its share of the punctuation.
MOST_MOVES_WRITTEN = MAX_ANSWER_LENGTH // 6
_CELLS_BY_DEPTH = {2: 6, 3: 12, 4: 18}

WrittenAs = Annotated[
    Literal["tree", "and-or"],
    Field(description="Students write the `tree` itself, or an `and-or` strategy that expands to one."),
]


class HexProofTree(HexProblem):
    """Write a proof tree for the player to move in Hex, and count its nodes.

    Any tree that wins is right, however large, and there is no partial credit. `*` stands for every other
    reply. Answers to replies that cannot be made, and moves after the borders are joined, are ignored. A tree
    with several moves at one of the winner's turns is unreadable. So is `a2, c2 a3`, which leaves it unclear
    whether a3 answers both replies: that is written `a2/c2 a3`. A tree that takes more than 300,000 moves to
    play out goes to staff.

    `size` is marked against the student's own tree, even a faulty one, if that answers at least two replies.
    If the mover cannot win, the three answers are `none`, 0 and 0. The search may visit 200,000 positions,
    which is enough for about a dozen empty cells.

    With `written_as = "and-or"`, on a board of up to 7×7, `tree` is a strategy and is marked as in
    `hex.andor-build`. It may leave out a `first_move` that is given. `size` then counts the smallest tree in
    which the mover keeps to the student's own strategy. It follows through from a strategy that does not
    join the borders, but not from one that cannot be forced. A generated instance has a `max_cells` too low
    to list every path.
    """

    name = "hex.proof-tree"
    title = "Proof trees in Hex"
    mistakes = andor_build.Mistake.meanings() | marking.Mistake.meanings()

    first_move: CellName | None = Field(
        None, description="The move with which the tree must start.", examples=["b2"]
    )
    written_as: WrittenAs = "tree"
    max_cells: StrictInt | None = Field(
        None,
        ge=1,
        description="The most cells that an AND/OR strategy may write; by default any.",
        examples=[12],
    )

    class Options(Problem.Options):
        size: int = Field(4, ge=3, le=6, description=SIDE)
        empty: int | None = Field(
            None, ge=5, le=12, description="Empty cells; by default 7 to 10, or fewer on 3×3.", examples=[8]
        )
        depth: int = Field(3, ge=2, le=4, description="The winner's moves in the model tree's longest line.")
        give_first_move: bool = Field(False, description="Whether the statement gives the first move.")
        written_as: WrittenAs = "tree"

    @field_validator("first_move")
    @classmethod
    def check_first_move(cls, move: str | None, info: ValidationInfo) -> str | None:
        check_empty([move] if move else [], info)
        return move

    @field_validator("written_as")
    @classmethod
    def check_written_as(cls, written_as: str, info: ValidationInfo) -> str:
        if written_as == "and-or" and info.data.get("size", 0) > LARGEST_SOLVED:
            raise ValueError(f"an AND/OR strategy needs a board of at most {LARGEST_SOLVED}×{LARGEST_SOLVED}")
        return written_as

    @field_validator("max_cells")
    @classmethod
    def check_max_cells(cls, cap: int | None, info: ValidationInfo) -> int | None:
        if cap and info.data.get("written_as") == "tree":
            raise ValueError("this limits an AND/OR strategy, so it needs written_as = “and-or”")
        return cap

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        """Another type's `max_cells` is about another answer."""
        return super().sharing(source if "written_as" in source else {**source, "max_cells": None})

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        cells = options.size**2
        empty = options.empty or rng.randint(7, 10) - (2 if cells < 10 else 0)
        start = cls.scattered(rng, options.size, max(cells - empty, 0))
        # A win in one, or a forced block, leaves no first move to find.
        if not start or either_wins_in_one(start.position):
            return None
        if distance(start.board, start.side, start.stones, start.empty) not in range(options.depth + 1):
            return None
        search = SmallestTreeSearch(ConnectionSearch(start.board, start.side, marking.QUICK_BUDGET))
        best = search.smallest(start.stones, start.empty, start.empty)
        if not best or search.tree(start.stones, start.empty, best.move).depth != options.depth:
            return None
        given = {"first_move": start.name_of(best.move)} if options.give_first_move else {}
        if options.written_as == "tree":
            return cls.model_validate(start.model_dump() | given)
        # One cap for all, so that it says nothing of the answer.
        cap = _CELLS_BY_DEPTH[options.depth]
        problem = cls.model_validate(start.model_dump() | given | {"written_as": "and-or", "max_cells": cap})
        return (
            None
            if problem._strategies.start.fits_every_path(cap) or not problem._strategies.model
            else problem
        )

    def statement(self) -> Document:
        start = f" Here every tree must start with **{self.first_move}**." if self.first_move else ""
        return [
            self.rules(),
            self.figure(),
            f"A **proof tree** has this position as its root. A node has one child where {self.mover} moves, "
            f"and one for each empty cell where {self.opponent} does. It is a leaf only once {self.mover}'s "
            f"stones join the borders: a bridge is not enough. Every node counts, the root too.{start}",
            *(self._expansion_rules() if self._is_and_or else ()),
        ]

    @part("tree", weight=4, title="Proof tree")
    def ask_tree(self) -> Part[Any]:
        if self._is_and_or:
            asked, strategies = self._strategies.start.ask("strategy"), self._strategies
            return Part(asked.prompt, asked.notation, strategies.key, strategies.mark_strategy)

        def solve() -> Forest:
            return (marking.as_written(self, self._tree),) if self._tree else ()

        prompt = (
            f"Give any proof tree for {self.mover}, or “none”. Write {self.mover}'s move, then in brackets "
            "each reply with its answer, and so on. You may write `*` for every other reply, so long as what "
            "follows it works after each of them."
        )
        mark = partial(marking.mark_tree, self, self.first_move)
        return Part(prompt, ProofTree(self.cell_notation), solve, mark)

    @part("size", title="Size of your tree")
    def ask_size(self) -> Part[Rational]:
        if self._is_and_or:
            prompt = "To how many nodes does your own strategy expand? Answer 0 if there is no strategy."
            return Part(
                prompt, Count(), self._strategies.key_size, self._strategies.mark_size, follows=("tree",)
            )
        prompt = (
            "How many nodes has your own tree, once each `*` is expanded to the replies that it stands for? "
            "Answer 0 if there is no tree."
        )
        return Part(prompt, Count(), self._nodes, partial(marking.mark_size, self), follows=("tree",))

    @part("nodes", weight=2, title="Smallest tree")
    def ask_nodes(self) -> Part[Rational]:
        prompt = "How many nodes has the smallest proof tree, fully expanded? Answer 0 if there is none."
        mark = self._strategies.mark_smallest if self._is_and_or else partial(marking.mark_smallest, self)
        return Part(prompt, Count(), self._nodes, mark, follows=("tree",))

    def solution(self) -> Document:
        if not self._tree:
            return explain_no_tree(self, self._first_moves)
        return [*(self._strategies.solution() if self._is_and_or else ()), *explain_tree(self, self._tree)]

    def difficulty(self) -> int:
        """The moves that the model tree takes to write."""
        return self._tree.written if self._tree else 0

    def canonical(self) -> object:
        """How the tree is written does not make another position."""
        fields = self.model_dump(mode="json", exclude={"written_as", "max_cells"})
        return fields | {"black": sorted(self.black), "white": sorted(self.white)}

    def _expansion_rules(self) -> Document:
        return [
            definition(self._strategies.start),
            f"A strategy **expands** to the smallest proof tree in which {self.mover} plays only its cells: "
            f"at each turn, one that joins the borders, or one after which {self.mover} can still force the "
            f"strategy. {self.opponent} may reply in any empty cell.",
        ]

    @property
    def _is_and_or(self) -> bool:
        return self.written_as == "and-or"

    @cached_property
    def _strategies(self) -> StrategyTree:
        return StrategyTree(HexAndOrBuild.sharing(self.model_dump()), self.first_move)

    @property
    def _first_moves(self) -> Cells:
        return self.cell(self.first_move) if self.first_move else self.empty

    @cached_property
    def _search(self) -> SmallestTreeSearch:
        return SmallestTreeSearch(ConnectionSearch(self.board, self.side))

    @cached_property
    def _smallest(self) -> Smallest | None:
        return self._search.smallest(self.stones, self.empty, self._first_moves)

    @cached_property
    def _tree(self) -> Tree | None:
        tree = self._search.tree(self.stones, self.empty, self._smallest.move) if self._smallest else None
        if tree and tree.written > MOST_MOVES_WRITTEN:
            raise OverBudget("the smallest tree is too long to type")
        return tree

    def _nodes(self) -> Rational:
        return Rational(self._smallest.nodes if self._smallest else 0)
