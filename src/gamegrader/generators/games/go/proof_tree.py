from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, StrictInt
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Verdict, part, wrong
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.go.helpers.base import random_game
from gamegrader.generators.games.go.helpers.position_value import (
    VALUE,
    VALUE_MISTAKES,
    BoardOptions,
    ValuedGame,
    played_out,
)
from gamegrader.generators.games.go.helpers.proof_checker import first_flaw
from gamegrader.generators.games.go.notation import GoTree
from gamegrader.generators.notation import Branch, Cell, Count
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.proofs import Proof, smallest_proof
from gamegrader.solvers.go.rules import Player, Position
from gamegrader.solvers.go.search import Search

# On larger boards, few positions have two proofs that are short enough to write out.
_USUAL_BOARDS = ((2, 2), (1, 5))
_DRAW_BUDGET = 200_000
_FEWEST_NODES = 6
_WHOLE_BOARD_WINS_KEPT = 1 / 4

_PROOFS = (
    "A **proof tree** for a player starts from this position. Where that player is to move it has one move, "
    "and where the opponent is to move it has every legal move, the pass included. Every line goes on until "
    "two passes in a row have ended the game, so write those passes too."
)
_BOUNDS = {Player.BLACK: "at least", Player.WHITE: "at most"}


class GoProofTree(ValuedGame):
    """Prove the value of a small Go position, with a tree for each bound.

    Any tree that proves the true value's bound is right, whatever its size, and one that fails is answered
    with the line that beats it. `*` stands for every other legal move, the pass included. Branches that can
    never be played (an illegal move by the opponent, or a move after the game's end) are passed over. If the
    prover is given several moves, each must work. A score written after a line is not checked. Where several
    trees are smallest, the `depth` of any is right. There is no partial credit within a part. A key may have
    1,000 nodes, and a tree that stands for more than 20,000 positions goes to staff. Generated boards are 2×2
    or 1×5 by default.
    """

    name = "go.proof-tree"
    has_few_instances = True
    mistakes = VALUE_MISTAKES | {
        "other-bound": "The tree proves the other bound.",
        "missing-reply": "A stone that the opponent can play has no branch.",
        "missing-pass": "The opponent's pass has no branch.",
        "unfinished-line": "A line stops before two passes have ended the game.",
        "superko": "A move of the prover's repeats an earlier board.",
        "illegal-move": "A move of the prover's is suicide, or is on a stone.",
        "bound-not-met": "A line ends with a score that is not good enough.",
        "left-out-root": "The count of nodes is one too few.",
        "left-out-leaves": "The count leaves out the passes that end the game.",
        "wrong-count": "Any other count of nodes.",
        "counted-positions": "The depth counts the positions on the longest line, not its moves.",
        "wrong-depth": "Any other depth.",
    }

    class Options(BoardOptions):
        max_nodes: StrictInt = Field(
            25, ge=15, le=150, description="The most nodes that the smallest proof of either bound may have."
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = options.board(rng, _USUAL_BOARDS)
        moves = random_game(rng, board, rng.randint(board.area - 1, board.area + 8), pass_chance=0.1)
        problem, search = cls(rows=board.rows, cols=board.cols, moves=moves), Search(board, _DRAW_BUDGET)
        position = problem.position
        with suppress(OverBudget):
            value = search.value(position)
            # One bound of such a value goes without saying.
            if abs(value) == board.area and rng.random() > _WHOLE_BOARD_WINS_KEPT:
                return None
            # The opponent's proof starts with every move, so it is the likelier to be too large.
            provers = position.to_move.opponent, position.to_move
            proofs = (
                smallest_proof(search, position, prover, value, options.max_nodes) for prover in provers
            )
            return problem if all(proof.nodes >= _FEWEST_NODES for proof in proofs) else None
        return None

    def statement(self) -> Document:
        return [*self.setting(), VALUE, _PROOFS]

    @part("lower", weight=3)
    def ask_lower(self) -> Part[tuple[Branch, ...]]:
        return self._ask_tree(Player.BLACK)

    @part("upper", weight=3)
    def ask_upper(self) -> Part[tuple[Branch, ...]]:
        return self._ask_tree(Player.WHITE)

    @part("nodes")
    def ask_nodes(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            slips = {key - 1: "left-out-root", key - _leaves(self._lower): "left-out-leaves"}
            return self._miscounted(slips.get(given, "wrong-count"), "number of nodes")

        prompt = (
            "How many nodes has the smallest proof tree for Black's bound? Count the root, and one node for "
            "every move and every pass, with nothing merged."
        )
        return Part(prompt, Count(), lambda: Rational(self._lower.nodes), mark)

    @part("depth")
    def ask_depth(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key or given in self._lower.depths:
                return RIGHT
            code = "counted-positions" if given - 1 in self._lower.depths else "wrong-depth"
            return self._miscounted(code, "depth")

        prompt = (
            "How many moves, passes included, are on the longest line of that tree? If several trees have "
            "the fewest nodes, take any of them."
        )
        return Part(prompt, Count(), lambda: Rational(_depth(self._lower)), mark)

    def solution(self) -> Document:
        steps: list[Block] = [f"The value is **{self.value}**. Here is one line of best play."]
        steps += played_out(self, self.position, Search(self.board).best_line(self.position, self.value))
        for prover in Player:
            with suppress(OverBudget):
                steps += self._shown(prover)
        return steps

    def difficulty(self) -> int:
        """The nodes of the smallest proofs, where they are small enough to be found."""
        nodes = 0
        for prover in Player:
            with suppress(OverBudget):
                nodes += self._proof(prover).nodes
        return nodes

    @cached_property
    def _lower(self) -> Proof:
        return smallest_proof(Search(self.board), self.position, Player.BLACK, self.value)

    @cached_property
    def _upper(self) -> Proof:
        return smallest_proof(Search(self.board), self.position, Player.WHITE, self.value)

    def _proof(self, prover: Player) -> Proof:
        return self._lower if prover is Player.BLACK else self._upper

    def _ask_tree(self, prover: Player) -> Part[tuple[Branch, ...]]:
        prompt = (
            f"Give a proof tree for {prover.name.title()}, starting with {self.mover}'s turn, in which every "
            f"final score is {_BOUNDS[prover]} the value."
        )
        notation = GoTree(Cell(self.rows, self.cols, may_pass=True))
        return Part(
            prompt,
            notation,
            lambda: self._tree(self._proof(prover)),
            lambda tree, _: self._mark(tree, prover),
        )

    def _tree(self, proof: Proof) -> tuple[Branch, ...]:
        return tuple(Branch(self.name_of(move), self._tree(below)) for move, below in proof.children)

    def _mark(self, tree: tuple[Branch, ...], prover: Player) -> Verdict:
        if not (flaw := first_flaw(self.position, tree, prover, self.value)):
            return RIGHT
        where = f"After {', '.join(map(self.name_of, flaw.line))}" if flaw.line else "At the start"
        hint: Document = [f"{where}: {flaw.reason}.", self.figure(flaw.line)]
        with suppress(OverBudget):
            if not first_flaw(self.position, tree, prover.opponent, self.value):
                return wrong("other-bound", f"That is a proof for {prover.opponent.name.title()}.", *hint)
        return wrong(flaw.code, *hint)

    def _miscounted(self, code: str, measure: str) -> Verdict:
        hint = f"That is not the {measure} of a smallest tree."
        return wrong(code, hint, feedback=[hint, *self._shown(Player.BLACK)])

    def _shown(self, prover: Player) -> Document:
        proof = self._proof(prover)
        lead = (
            f"This smallest proof for {prover.name.title()} shows that the value is {_BOUNDS[prover]} "
            f"{self.value}. It has **{proof.nodes}** nodes with the root, and **{_depth(proof)}** moves on "
            "its longest line."
        )
        return [lead, "\n".join(self._outline(self.position, proof))]

    def _outline(self, position: Position, proof: Proof) -> Iterator[str]:
        """A Markdown list, with an item for each run of moves up to a choice of replies or a final score."""
        for move, below in proof.children:
            run, now = [], position
            while True:
                run.append(f"{now.to_move.name[0]}[{self.name_of(move)}]")
                now = now.play(move)
                if len(below.children) != 1:
                    break
                [(move, below)] = below.children
            yield f"- {' '.join(run)}" + (f": score {now.score}" if now.is_over else "")
            yield from (f"  {line}" for line in self._outline(now, below))


def _depth(proof: Proof) -> int:
    return max((1 + _depth(below) for _, below in proof.children), default=0)


def _leaves(proof: Proof) -> int:
    return sum(_leaves(below) for _, below in proof.children) or 1
