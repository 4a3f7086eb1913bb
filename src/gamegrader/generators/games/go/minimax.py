"""The problem type `go.minimax`."""

from collections.abc import Iterator
from random import Random
from typing import Self

from pydantic import Field, StrictInt

from gamegrader.generators import RIGHT, NamedMistake, Part, Verdict, part, until_over_budget, within_budget
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.go.helpers import position_value
from gamegrader.generators.games.go.helpers.moves import why_illegal
from gamegrader.generators.games.go.helpers.position_value import FEEDBACK_BUDGET, VALUE, show_line
from gamegrader.generators.games.go.helpers.random_positions import random_game
from gamegrader.generators.games.go.helpers.scoring import KomiMistake
from gamegrader.generators.games.go.notation import written
from gamegrader.generators.notation import Cell
from gamegrader.solvers.go.rules import PASS, Fault, Move, each, legal_moves
from gamegrader.solvers.go.search import Search

_USUAL_BOARDS = ((1, 6), (2, 3), (2, 4), (4, 2), (3, 3))
_WHOLE_BOARD_WINS_KEPT = 1 / 6
# Fewer are enough for a capture that leaves the opponent nothing to try.
_FEWEST_NODES = 20


class Mistake(NamedMistake):
    OCCUPIED_POINT = "The point already has a stone."
    SUICIDE = "The move is suicide."
    SUPERKO = "The move repeats an earlier board."
    PASSED_TOO_SOON = "A pass, where a stone does better."
    MISSED_PASS = "A stone, where only a pass keeps the value."
    SELF_ATARI = "The opponent does best to capture the stone at once."
    WORSE_MOVE = "Any other move that gives up some of the value."


class GoMinimax(position_value.SolvedGoGame):
    """Find the value of a small Go position, and a best move.

    The board has up to nine points. Any move that keeps the value is right, even a pass or a move that makes
    the game longer. The move has one attempt, and there is no partial credit. The search may visit
    100,000,000 positions; the empty 3×3 board takes about 200,000. Generated boards are 1×6, 2×3, 2×4, 4×2 or
    3×3 by default, and at least half of the legal moves are mistakes.
    """

    name = "go.minimax"
    title = "Value of a Go position"
    has_few_instances = True
    mistakes = position_value.ValueMistake.meanings() | KomiMistake.meanings() | Mistake.meanings()

    class Options(position_value.BoardOptions):
        moves: StrictInt | None = Field(
            None,
            ge=0,
            le=30,
            description="How many moves have been played; by default, 50% to 100% of the number of points.",
            examples=[4],
        )
        max_search: StrictInt = Field(
            5_000,
            ge=100,
            le=5_000_000,
            description="The most positions that the solver may need for the value and all best moves.",
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = options.board(rng, _USUAL_BOARDS)
        length = rng.randint(board.area // 2, board.area) if options.moves is None else options.moves
        problem = cls.on(board, moves=random_game(rng, board, length), komi=options.komi)
        position, search = problem.position, Search(board, options.max_search)
        value = search.value(position)
        # In most random positions one player takes the whole board, which would be easy to guess.
        is_dropped = position_value.is_whole_board(position, value) and rng.random() > _WHOLE_BOARD_WINS_KEPT
        if is_dropped or search.nodes < _FEWEST_NODES:
            return None
        return problem if 2 * len(search.best_moves(position, value)) <= len(legal_moves(position)) else None

    def statement(self) -> Document:
        return [*self.scored_introduction(), VALUE]

    @part("move", title="Best move")
    def ask_move(self) -> Part[str]:
        def solve() -> str:
            return self.name_of(next(Search(self.board).best_play(self.position, self.value)))

        def mark(given: str, key: str) -> Verdict:
            move = self.move_named(given)
            if fault := self.position.fault(move):
                mistake = Mistake.OCCUPIED_POINT if fault is Fault.OCCUPIED else Mistake[fault.name]
                return mistake(f"{given} {why_illegal(self.position, move)}.")
            if given == key or Search(self.board).keeps(self.position, move, self.value):
                return RIGHT
            hint = f"{self.mover} can do better than {given}."
            verdict = within_budget(lambda: self._refute_move(move, hint), Mistake.WORSE_MOVE(hint))
            return verdict.explained(f"With {key}, the score is {written(self.value)}.")

        prompt = f"Give a best move for {self.mover}, a point or `pass`: any that keeps the value."
        return Part(prompt, Cell(self.rows, self.cols, may_pass=True), solve, mark, one_attempt=True)

    def solution(self) -> Document:
        search, aim = Search(self.board), "lowest" if self.position.to_move else "highest"
        best = " or ".join(map(self.name_of, search.best_moves(self.position, self.value)))
        value = written(self.value)
        result = f"{self.mover} takes the {aim} score, so the value is **{value}**, with **{best}**."
        return [*self._try_each_move(search), result, *self.best_play()]

    def difficulty(self) -> int:
        """The positions that the search looks at for the value."""
        search = Search(self.board)
        search.value(self.position)
        return search.nodes

    @until_over_budget()
    def _try_each_move(self, search: Search) -> Iterator[Block]:
        position, opponent, rows = self.position, self.position.to_move.opponent.name.title(), []
        for point in filter(position.fault, each(position.empty)):
            yield f"{self.name_of(point)} {why_illegal(position, point)}."
        for move in legal_moves(position):
            value, line = search.solve(position.play(move))
            replies = " ".join(map(self.name_of, line))
            rows.append((self.name_of(move), replies or "the game is over", written(value)))
        yield "Try each legal move, and play on with the best replies until two passes end the game."
        yield Table(header=("Move", f"Then, {opponent} first", "Score"), rows=rows)

    def _refute_move(self, move: Move, hint: str) -> Verdict:
        search, after = Search(self.board, FEEDBACK_BUDGET), self.position.play(move)
        value, line = search.solve(after)
        if move == PASS:
            mistake = Mistake.PASSED_TOO_SOON
        elif search.best_moves(self.position, self.value) == [PASS]:
            mistake = Mistake.MISSED_PASS
        else:
            mistake = Mistake.SELF_ATARI if line[0] and move & after.captures(line[0]) else Mistake.WORSE_MOVE
        name, loss = self.name_of(move), int(max(self.value, value) - min(self.value, value))
        cost = f"With best play after it, {name} costs {self.mover} {loss} point{'s' * (loss > 1)}."
        return mistake(hint, feedback=[cost, *show_line(self.position, [move, *line])])
