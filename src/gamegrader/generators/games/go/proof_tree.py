"""The problem type `go.proof-tree`."""

from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from random import Random
from typing import Self

from pydantic import Field, StrictInt
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Verdict, by_key, diagnose, part, within_budget
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers import position_value
from gamegrader.generators.games.go.helpers.moves import picture
from gamegrader.generators.games.go.helpers.proof_trees import Mistake, Tree, as_outline, as_tree, first_flaw
from gamegrader.generators.games.go.helpers.random_positions import random_game
from gamegrader.generators.games.go.helpers.scoring import KomiMistake
from gamegrader.generators.games.go.notation import GoTree, written
from gamegrader.generators.notation import Cell, Count
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.proofs import Proof, smallest_proof
from gamegrader.solvers.go.rules import Player
from gamegrader.solvers.go.search import Search

# On larger boards, few positions have two proofs that are short enough to write out.
_USUAL_BOARDS = ((2, 2), (1, 5))
_DRAW_BUDGET = 200_000
_FEWEST_NODES = 6
_WHOLE_BOARD_WINS_KEPT = 1 / 4
_BOUNDS = {Player.BLACK: "at least", Player.WHITE: "at most"}


class GoProofTree(position_value.SolvedGoGame):
    """Prove the value of a small Go position, with a tree for each bound.

    `lower` shows that Black can score at least the value, and `upper` that White can hold Black to it. A tree
    of any size is right if it proves its bound; otherwise the hint shows the line that beats it. `*` stands
    for every other legal move, the pass included. Branches that can never be played (an illegal move by the
    opponent, or a move after the game's end) are ignored. If the proving player is given several moves, each
    must work. A score written after a line is not checked. Where several trees are smallest, the `depth` of
    any is right. There is no partial credit within a part. The smallest proof may have 1,000 nodes, and an
    answer that expands to more than 20,000 positions goes to staff. Generated boards are 2×2 or 1×5 by
    default.
    """

    name = "go.proof-tree"
    title = "Proof trees in Go"
    has_few_instances = True
    mistakes = position_value.ValueMistake.meanings() | KomiMistake.meanings() | Mistake.meanings()

    class Options(position_value.BoardOptions):
        max_nodes: StrictInt = Field(
            25, ge=15, le=150, description="The most nodes that the smallest proof of either bound may have."
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = options.board(rng, _USUAL_BOARDS)
        moves = random_game(rng, board, rng.randint(board.area - 1, board.area + 8), pass_chance=0.1)
        problem, search = cls.on(board, moves=moves, komi=options.komi), Search(board, _DRAW_BUDGET)
        position = problem.position
        value = search.value(position)
        # If one player takes the whole board, one of the bounds goes without saying.
        if position_value.is_whole_board(position, value) and rng.random() > _WHOLE_BOARD_WINS_KEPT:
            return None
        # The opponent's proof starts with every move, so it is the likelier to be too large.
        provers = position.to_move.opponent, position.to_move
        proofs = (smallest_proof(search, position, prover, value, options.max_nodes) for prover in provers)
        return problem if all(proof.nodes >= _FEWEST_NODES for proof in proofs) else None

    def statement(self) -> Document:
        return [
            *self.scored_introduction(),
            position_value.VALUE,
            "A **proof tree** for a player starts from this position. Where that player is to move it has "
            "one move, and where the opponent is to move it has every legal move, the pass included. Every "
            "line goes on until two passes in a row have ended the game, so write those passes too.",
        ]

    @part("lower", weight=3, title="Black's proof tree")
    def ask_lower(self) -> Part[Tree]:
        return self._ask_tree(Player.BLACK)

    @part("upper", weight=3, title="White's proof tree")
    def ask_upper(self) -> Part[Tree]:
        return self._ask_tree(Player.WHITE)

    @part("nodes", title="Smallest tree")
    def ask_nodes(self) -> Part[Rational]:
        def refute(given: Rational, key: Rational) -> Verdict:
            counts = {Mistake.LEFT_OUT_LEAVES: key - self._lower.leaves, Mistake.LEFT_OUT_ROOT: key - 1}
            return self._miscounted(diagnose(given, counts, Mistake.WRONG_COUNT), "number of nodes")

        prompt = (
            "How many nodes has the smallest proof tree for Black's bound? Count the root, and one node for "
            "every move and every pass, with nothing merged."
        )
        return Part(prompt, Count(), lambda: Rational(self._lower.nodes), by_key(refute))

    @part("depth", title="Longest line")
    def ask_depth(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key or given in self._lower.depths:
                return RIGHT
            mistake = Mistake.COUNTED_POSITIONS if given - 1 in self._lower.depths else Mistake.WRONG_DEPTH
            return self._miscounted(mistake, "depth")

        prompt = (
            "How many moves, passes included, are on the longest line of that tree? If several trees have "
            "the fewest nodes, take any of them."
        )
        return Part(prompt, Count(), lambda: Rational(self._lower.depth), mark)

    def solution(self) -> Document:
        proofs = [within_budget(partial(self._show_proof, prover), ()) for prover in Player]
        lead = f"The value is **{written(self.value)}**. Here is one line of best play."
        return [lead, *self.best_play(), *chain(*proofs)]

    def difficulty(self) -> int:
        """The nodes of the smallest proofs, where they are small enough to be found."""
        proofs = [within_budget(partial(self._proof, prover), None) for prover in Player]
        return sum(proof.nodes for proof in proofs if proof)

    @cached_property
    def _lower(self) -> Proof:
        return smallest_proof(Search(self.board), self.position, Player.BLACK, self.value)

    @cached_property
    def _upper(self) -> Proof:
        return smallest_proof(Search(self.board), self.position, Player.WHITE, self.value)

    def _proof(self, prover: Player) -> Proof:
        return self._lower if prover is Player.BLACK else self._upper

    def _ask_tree(self, prover: Player) -> Part[Tree]:
        def mark(tree: Tree, _: Tree) -> Verdict:
            if not (flaw := first_flaw(self.position, tree, prover, self.value)):
                return RIGHT
            where = f"After {', '.join(map(self.name_of, flaw.line))}" if flaw.line else "At the start"
            hint: Document = [f"{where}: {flaw.reason}.", picture(self.position, flaw.line)]
            with suppress(OverBudget):
                if not first_flaw(self.position, tree, prover.opponent, self.value):
                    return Mistake.OTHER_BOUND(f"That is a proof for {prover.opponent.name.title()}.", *hint)
            return flaw.mistake(*hint)

        prompt = (
            f"Give a proof tree for {prover.name.title()}, starting with {self.mover}'s turn, in which every "
            f"final score is {_BOUNDS[prover]} the value."
        )
        notation = GoTree(Cell(self.rows, self.cols, may_pass=True))
        return Part(prompt, notation, lambda: as_tree(self.board, self._proof(prover)), mark)

    def _miscounted(self, mistake: Mistake, measure: str) -> Verdict:
        verdict = mistake(f"That is not the {measure} of a smallest tree.")
        return verdict.explained(*self._show_proof(Player.BLACK))

    def _show_proof(self, prover: Player) -> Document:
        proof = self._proof(prover)
        return [
            f"This smallest proof for {prover.name.title()} shows that the value is {_BOUNDS[prover]} "
            f"{written(self.value)}. It has **{proof.nodes}** nodes with the root, and **{proof.depth}** "
            "moves on its longest line.",
            "\n".join(as_outline(self.position, proof)),
        ]
