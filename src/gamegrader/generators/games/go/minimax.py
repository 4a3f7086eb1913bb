from contextlib import suppress
from random import Random
from typing import Self

from pydantic import Field, StrictInt

from gamegrader.generators import RIGHT, Part, Verdict, part, wrong
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.go.helpers.base import random_game, why_illegal
from gamegrader.generators.games.go.helpers.position_value import (
    QUICK_BUDGET,
    VALUE,
    VALUE_MISTAKES,
    BoardOptions,
    ValuedGame,
    played_out,
)
from gamegrader.generators.notation import Cell
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.rules import PASS, Fault, Move, each
from gamegrader.solvers.go.search import Search, legal_moves

_ILLEGAL = {Fault.OCCUPIED: "occupied-point", Fault.SUICIDE: "suicide", Fault.SUPERKO: "superko"}
_USUAL_BOARDS = ((1, 6), (2, 3), (2, 4), (4, 2), (3, 3))
_WHOLE_BOARD_WINS_KEPT = 1 / 6
# Fewer are enough for a capture that leaves the opponent nothing to try.
_FEWEST_NODES = 20


class GoMinimax(ValuedGame):
    """Find the value of a small Go position, and a best move.

    The board has up to nine points. Any move that keeps the value is right, however slowly, and it may be a
    pass. The move has one attempt, and there is no partial credit. The search may visit 100,000,000
    positions; the empty 3×3 board takes about 200,000. Generated boards are 1×6, 2×3, 2×4, 4×2 or 3×3
    by default, and at least half of the legal moves are mistakes.
    """

    name = "go.minimax"
    has_few_instances = True
    mistakes = VALUE_MISTAKES | {
        "occupied-point": "The point already has a stone.",
        "suicide": "The move is suicide.",
        "superko": "The move repeats an earlier board.",
        "passed-too-soon": "A pass, where a stone does better.",
        "missed-pass": "A stone, where only a pass keeps the value.",
        "self-atari": "The opponent does best to capture the stone at once.",
        "worse-move": "Any other move that gives up some of the value.",
    }

    class Options(BoardOptions):
        moves: StrictInt | None = Field(
            None,
            ge=0,
            le=30,
            description="The moves so far; by default, from half of the points to all.",
            examples=[4],
        )
        max_search: StrictInt = Field(
            5_000,
            ge=100,
            le=5_000_000,
            description="The most positions that our search may need for the value and all best moves.",
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = options.board(rng, _USUAL_BOARDS)
        length = rng.randint(board.area // 2, board.area) if options.moves is None else options.moves
        problem = cls(rows=board.rows, cols=board.cols, moves=random_game(rng, board, length))
        position, search = problem.position, Search(board, options.max_search)
        with suppress(OverBudget):
            value = search.value(position)
            # Most random positions are such wins, and their value would be easy to guess.
            if abs(value) == board.area and rng.random() > _WHOLE_BOARD_WINS_KEPT:
                return None
            is_plain = search.nodes < _FEWEST_NODES
            if not is_plain and 2 * len(search.best_moves(position, value)) <= len(legal_moves(position)):
                return problem
        return None

    def statement(self) -> Document:
        return [*self.setting(), VALUE]

    @part("move")
    def ask_move(self) -> Part[str]:
        def solve() -> str:
            return self.name_of(next(Search(self.board).best_play(self.position, self.value)))

        prompt = f"Give a best move for {self.mover}, a point or `pass`: any that keeps the value."
        return Part(prompt, Cell(self.rows, self.cols, may_pass=True), solve, self._mark, one_attempt=True)

    def solution(self) -> Document:
        position, search = self.position, Search(self.board)
        best = " or ".join(map(self.name_of, search.best_moves(position, self.value)))
        steps: list[Block] = [
            f"{point} {why_illegal(position, move)}."
            for point, move in zip(self.names(position.empty), each(position.empty), strict=True)
            if position.fault(move)
        ]
        with suppress(OverBudget):
            rows = [self._row(search, move) for move in legal_moves(position)]
            steps += [
                "Try each legal move, and play on with the best replies until two passes end the game.",
                Table(header=("Move", f"Then, {self.opponent} first", "Score"), rows=rows),
            ]
        wish = "lowest" if position.to_move else "highest"
        return [
            *steps,
            f"{self.mover} takes the {wish} score, so the value is **{self.value}**, with **{best}**.",
            *played_out(self, position, Search(self.board).best_line(position, self.value)),
        ]

    def difficulty(self) -> int:
        """The positions that the search looks at for the value."""
        search = Search(self.board)
        search.value(self.position)
        return search.nodes

    def _row(self, search: Search, move: Move) -> tuple[str, str, str]:
        after = self.position.play(move)
        value = search.value(after)
        line = " ".join(map(self.name_of, search.best_line(after, value)))
        return self.name_of(move), line or "the game is over", str(value)

    def _mark(self, given: str, key: str) -> Verdict:
        move, position = self.move_named(given), self.position
        if fault := position.fault(move):
            return wrong(_ILLEGAL[fault], f"{given} {why_illegal(position, move)}.")
        if given == key or Search(self.board).keeps(position, move, self.value):
            return RIGHT
        hint, after = f"{self.mover} can do better than {given}.", position.play(move)
        better, search = f"With {key}, the score is {self.value}.", Search(self.board, QUICK_BUDGET)
        with suppress(OverBudget):
            value = search.value(after)
            line, loss = [move, *search.best_line(after, value)], abs(self.value - value)
            points = "points" if loss > 1 else "point"
            lead = f"With best play after it, {given} costs {self.mover} {loss} {points}."
            feedback = [lead, *played_out(self, position, line), better]
            return wrong(self._mistake(search, line), hint, feedback=feedback)
        return wrong("worse-move", hint, feedback=[hint, better])

    def _mistake(self, search: Search, line: list[Move]) -> str:
        if line[0] == PASS:
            return "passed-too-soon"
        if search.best_moves(self.position, self.value) == [PASS]:
            return "missed-pass"
        is_taken = line[1] and line[0] & self.position.play(line[0]).captures(line[1])
        return "self-atari" if is_taken else "worse-move"
