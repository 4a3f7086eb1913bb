from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.notation import ProofTree
from gamegrader.generators.games.hex.position import SIDE, CellName, HexProblem, check_empty
from gamegrader.generators.games.hex.tree_explaining import explain_no_tree, explain_tree
from gamegrader.generators.games.hex.tree_flaws import QUICK_BUDGET, miscounted, refute
from gamegrader.generators.games.hex.tree_writing import branch_of, step_of
from gamegrader.generators.notation import MAX_ANSWER_LENGTH, Cell, Count, Forest
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex import proof_trees
from gamegrader.solvers.hex.board import Cells
from gamegrader.solvers.hex.distance import distance
from gamegrader.solvers.hex.duels import NODE_BUDGET, Duel
from gamegrader.solvers.hex.proof_trees import Step, Verifier
from gamegrader.solvers.hex.smallest_proofs import Prover, Smallest

# A move takes at most six characters to write, with its share of the punctuation.
MOST_MOVES_WRITTEN = MAX_ANSWER_LENGTH // 6


class HexProofTree(HexProblem):
    """Write a proof tree for the player to move in Hex, and count its nodes.

    Any tree that wins is right, however large, and there is no partial credit. `*` stands for every other
    reply. Answers to replies that cannot be made, and moves after the borders are joined, do no harm. A tree
    with several moves at one of the winner's turns is unreadable, as is `a2, c2 a3`, which could be meant for
    `a2/c2 a3`. One that takes more than 300,000 moves to play out goes to staff.

    `size` is marked on the student's own tree, even a faulty one, if that answers at least two replies. If
    the mover cannot win, the answers are `none`, 0 and 0. The search may visit 200,000 positions, which is
    enough for about a dozen empty cells.
    """

    name = "hex.proof-tree"
    mistakes = {
        "losing-move": "A move of the tree lets the opponent force a win.",
        "missing-reply": "A reply has no answer.",
        "stops-early": "A line ends before the borders are joined, say at a bridge.",
        "occupied-cell": "The tree plays on a stone, often one that “every other reply” put there.",
        "other-first-move": "The tree does not start with the move that was given.",
        "tree-exists": "The answer is that there is no tree, and there is one.",
        "root-left-out": "A count that is one too small.",
        "not-expanded": "A count of the tree as written, with “every other reply” as one node.",
        "not-smallest": "The size of the student's own tree, where a smaller one exists.",
        "wrong-count": "Any other wrong count.",
    }

    first_move: CellName | None = Field(
        None, description="The move with which the tree must start.", examples=["b2"]
    )

    class Options(Problem.Options):
        size: int = Field(4, ge=3, le=6, description=SIDE)
        empty: int | None = Field(
            None, ge=5, le=12, description="Empty cells; by default 7 to 10, or fewer on 3×3.", examples=[8]
        )
        depth: int = Field(3, ge=2, le=4, description="The winner's moves in the model tree's longest line.")
        give_first_move: bool = Field(False, description="Whether the statement gives the first move.")

    @field_validator("first_move")
    @classmethod
    def check_first_move(cls, move: str | None, info: ValidationInfo) -> str | None:
        check_empty([move] if move else [], info)
        return move

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        cells = options.size**2
        empty = options.empty or rng.randint(7, 10) - (2 if cells < 10 else 0)
        if not (problem := cls.scattered(rng, options.size, max(cells - empty, 0))):
            return None
        (board, mine, theirs, mover), empty = problem.position, problem.position.empty
        # A win in one, or a forced block, leaves no first move to find.
        if distance(board, mover, mine, empty) not in range(2, options.depth + 1):
            return None
        if distance(board, mover.opponent, theirs, empty) == 1:
            return None
        with suppress(OverBudget):
            prover = Prover(Duel(board, mover, QUICK_BUDGET))
            best = prover.smallest(mine, empty, empty)
            if best and prover.tree(mine, empty, best.move).depth == options.depth:
                given = {"first_move": problem.name_of(best.move)} if options.give_first_move else {}
                return cls.model_validate(problem.model_dump() | given)
        return None

    def statement(self) -> Document:
        start = f" Here every tree must start with **{self.first_move}**." if self.first_move else ""
        return [
            self.rules(),
            self.figure(),
            f"A **proof tree** has this position as its root. A node has one child where {self.mover} moves, "
            f"and one for each empty cell where {self.opponent} does. It is a leaf only once {self.mover}'s "
            f"stones join the borders: a bridge is not enough. Every node counts, the root too.{start}",
        ]

    @part("tree", weight=4)
    def ask_tree(self) -> Part[Forest]:
        def mark(given: Forest, key: Forest) -> Verdict:
            if not given:
                return wrong("tree-exists", f"{self.mover} can force a win.") if key else RIGHT
            if self.first_move not in (None, given[0].move):
                return wrong("other-first-move", f"The tree must start with {self.first_move}.")
            tree = step_of(self, given[0])
            flaw = self._verifier().flaw(tree, *self._start)
            return refute(self, tree, flaw) if flaw else RIGHT

        prompt = (
            f"Give any proof tree for {self.mover}, or “none”. Write {self.mover}'s move, then in brackets "
            "each reply with its answer, and so on. You may write `*` for every other reply, so long as what "
            "follows it works after each of them."
        )
        notation = ProofTree(Cell(self.size, self.size))
        return Part(prompt, notation, lambda: (branch_of(self, self._tree),) if self._tree else (), mark)

    @part("size")
    def ask_size(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational, own: Forest | None) -> Verdict:
            tree = step_of(self, own[0]) if own else None
            if not tree or not _answers_two_replies(tree):
                hint = "This counts your own tree, so give a whole one first."
                return RIGHT if given == key else wrong("wrong-count", hint)
            nodes = self._verifier().nodes(tree, *self._start)
            if given == nodes or given == self._verifier().nodes(tree, *self._start, past_the_end=True):
                return FOLLOW_THROUGH if self._verifier().flaw(tree, *self._start) else RIGHT
            return miscounted(given, nodes, tree, f"Your tree has {nodes} nodes.")

        prompt = (
            "How many nodes has your own tree, once each `*` is expanded to the replies that it stands for? "
            "Answer 0 if there is no tree."
        )
        return Part(prompt, Count(), self._nodes, mark, follows=("tree",))

    @part("nodes", weight=2)
    def ask_nodes(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational, own: Forest | None) -> Verdict:
            if given == key:
                return RIGHT
            tree = step_of(self, own[0]) if own else None
            told = f"The smallest has {key} nodes." if key else "There is no proof tree."
            with suppress(OverBudget):
                if tree and given > key and given == self._verifier().nodes(tree, *self._start):
                    return wrong("not-smallest", "That is the size of your own tree.", feedback=[told])
            return miscounted(given, key, tree, told)

        prompt = "How many nodes has the smallest proof tree, fully expanded? Answer 0 if there is none."
        return Part(prompt, Count(), self._nodes, mark, follows=("tree",))

    def solution(self) -> Document:
        if self._tree:
            return explain_tree(self, self._tree)
        return explain_no_tree(self, self._first_moves)

    def difficulty(self) -> int:
        """The moves that the model tree takes to write."""
        return self._tree.written if self._tree else 0

    @property
    def _start(self) -> tuple[Cells, Cells]:
        return self.position.mine, self.position.empty

    @property
    def _first_moves(self) -> Cells:
        return self.cells([self.first_move]) if self.first_move else self.position.empty

    @cached_property
    def _prover(self) -> Prover:
        return Prover(Duel(self.board, self.position.to_move, NODE_BUDGET))

    @cached_property
    def _smallest(self) -> Smallest | None:
        return self._prover.smallest(*self._start, self._first_moves)

    @cached_property
    def _tree(self) -> Step | None:
        tree = self._prover.tree(*self._start, self._smallest.move) if self._smallest else None
        if tree and tree.written > MOST_MOVES_WRITTEN:
            raise OverBudget("the smallest tree is too long to type")
        return tree

    def _nodes(self) -> Rational:
        return Rational(self._smallest.nodes if self._smallest else 0)

    def _verifier(self) -> Verifier:
        return Verifier(self.board, self.position.to_move)


def _answers_two_replies(tree: Step) -> bool:
    return len(tree.answers) > 1 or proof_trees.OTHERS in tree.answers
