"""The problem type `tictactoe.best-move`."""

from fractions import Fraction
from math import comb
from random import Random
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StrictInt, ValidationInfo, field_validator, model_validator

from gamegrader.generators import RIGHT, Guessable, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.tictactoe.figure import TicTacToeBoard
from gamegrader.generators.games.tictactoe.mistakes import Mistake, move_mistake, result_mistake
from gamegrader.generators.games.tictactoe.notation import CELLS, Result, Square
from gamegrader.solvers.tictactoe import DRAW, LOSS, WIN, Position, best_moves, best_play, value, value_of

RESULTS = {WIN: "win", DRAW: "draw", LOSS: "lose"}
_VALUES = {result: value for value, result in RESULTS.items()}
_CENTRE = CELLS.index("b2")

AnyCase = BeforeValidator(lambda text: text.lower() if isinstance(text, str) else text)


def _parse(board: str, to_move: str) -> Position:
    marks = {mark: sum(1 << cell for cell, char in enumerate(board) if char == mark) for mark in "xo"}
    return Position(marks.pop(to_move), *marks.values())


def _names(cells: list[int], between: str = " ") -> str:
    return between.join(CELLS[cell] for cell in cells)


class TicTacToeBestMove(Problem):
    """Find a best move in a tic-tac-toe position, and the result with best play.

    Any move that keeps the game's value is right, however slowly it wins; in a lost position every legal move
    is. Either side may have started. Each part has one attempt, and there is no partial credit. A generated
    position has no line to complete or to block, and at least half of its moves are mistakes. There are
    some 650 of those, counting reflections and exchanged sides; `blocks` adds 1,000 easier ones.
    """

    name = "tictactoe.best-move"
    title = "Best move in tic-tac-toe"
    has_few_instances = True
    guessable = Guessable(
        Fraction(1, 3), "A position has only a few empty cells, and three possible results."
    )
    mistakes = Mistake.meanings()

    board: Annotated[str, AnyCase] = Field(
        description="Nine characters, each `x`, `o` or `.`, for a1 b1 c1 a2 … c3.", examples=["x...o...x"]
    )
    to_move: Annotated[Literal["x", "o"], AnyCase] = Field(
        "x", validate_default=True, description="Whose turn it is."
    )

    class Options(Problem.Options):
        fewest: StrictInt = Field(2, ge=1, le=6, description="The fewest marks on the board.")
        most: StrictInt = Field(5, ge=1, le=6, description="The most marks on the board.")
        max_best: StrictInt = Field(3, ge=1, le=4, description="The most best moves that there may be.")
        blocks: bool = Field(False, description="Also ask positions where a line must be blocked at once.")

        @model_validator(mode="after")
        def check_range(self) -> Self:
            if self.fewest > self.most:
                raise ValueError(f"“fewest” is {self.fewest}, which is more than “most”, {self.most}")
            return self

    @field_validator("board")
    @classmethod
    def check_board(cls, board: str) -> str:
        if len(board) != len(CELLS) or set(board) - set("xo."):
            raise ValueError("a board is nine characters, each x, o or a full stop")
        if abs(board.count("x") - board.count("o")) > 1:
            raise ValueError("the players take turns, so neither can have two marks more than the other")
        if not _parse(board, "x").moves:
            raise ValueError("the game is already over")
        return board

    @field_validator("to_move")
    @classmethod
    def check_turn(cls, to_move: str, info: ValidationInfo) -> str:
        mine, theirs = _parse(info.data.get("board", ""), to_move)
        if mine.bit_count() > theirs.bit_count():
            raise ValueError(f"{to_move} has more marks, so it cannot be {to_move}'s turn")
        return to_move

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        counts = range(options.fewest, options.most + 1)
        # Weighted by the boards that have so many marks, or classmates would share the few emptiest.
        [count] = rng.choices(counts, [comb(9, n) * comb(n, n // 2) for n in counts])
        mover, opponent = rng.sample("xo", 2)
        board = "".join(rng.sample(((opponent + mover) * 3)[:count].ljust(9, "."), 9))
        position = _parse(board, mover)
        if not position.moves or position.wins or (position.threats and not options.blocks):
            return None
        best = best_moves(position)
        if len(best) > min(options.max_best, len(position.moves) // 2):
            return None
        # Unless these are thinned out, "the centre, and a win" earns nearly half of the marks.
        if (_CENTRE in best and rng.random() < 1 / 3) or (value(position) == WIN and rng.random() < 1 / 2):
            return None
        return cls.model_validate({"board": board, "to_move": mover})

    def statement(self) -> Document:
        return [
            f"It is **{self._mover}**'s turn in tic-tac-toe. The first to have three marks in a row, "
            "column or diagonal wins, and a full board without that is a draw. Both sides play perfectly "
            "from here. A cell is named by its column letter and row number.",
            self._figure([]),
        ]

    @part("move", weight=3, title="Best move")
    def ask_move(self) -> Part[str]:
        prompt = f"Give a best move for {self._mover}: any that keeps the best result, however slowly."
        square = Square(empty=tuple(CELLS[cell] for cell in self._position.empty))
        return Part(
            prompt, square, lambda: CELLS[best_play(self._position)[0]], self._mark_move, one_attempt=True
        )

    @part("result")
    def ask_result(self) -> Part[str]:
        def refute(given: str, _: str) -> Verdict:
            mistake = result_mistake(self._position, _VALUES[given])
            verdict = mistake(f"With best play on both sides, {self._mover} does not {given}.")
            return verdict.explained(*self._played_out(best_play(self._position)[0]))

        prompt = f"With best play, does {self._mover} win, draw or lose?"
        return Part(prompt, Result.of(self.to_move), lambda: RESULTS[value(self._position)], by_key(refute))

    def solution(self) -> Document:
        start, best = self._position, best_moves(self._position)
        rows = [
            (CELLS[move], _names(best_play(start.play(move))) or "-", RESULTS[value_of(start, move)])
            for move in start.moves
        ]
        keeping = "every move" if best == start.moves else _names(best, " or ")
        return [
            "Try each empty cell and play on. On each turn, complete a line if you can; if not, block one; "
            "if not, look for a fork (two threats at once), for either side.",
            Table(header=("Move", f"Then, {self._opponent} first", f"For {self._mover}"), rows=rows),
            f"The best result for {self._mover} is to **{RESULTS[value(start)]}**, with {keeping}.",
            *self._played_out(best_play(start)[0]),
        ]

    def difficulty(self) -> int:
        """The depth of the game tree."""
        return len(self._position.moves)

    @property
    def _position(self) -> Position:
        return _parse(self.board, self.to_move)

    @property
    def _mover(self) -> str:
        return self.to_move.upper()

    @property
    def _opponent(self) -> str:
        return "O" if self.to_move == "x" else "X"

    def _figure(self, play: list[int]) -> TicTacToeBoard:
        return TicTacToeBoard(board=self.board, to_move=self.to_move, play=tuple(CELLS[c] for c in play))

    def _played_out(self, move: int) -> Document:
        line, position, events = [move, *best_play(self._position.play(move))], self._position, []
        for turn, cell in enumerate(line):
            effects = {"completes a line": position.wins, "blocks": position.threats, "forks": position.forks}
            done = [effect for effect, cells in effects.items() if cell in cells]
            verb = done[0] if cell in position.wins else " and ".join(done) or "plays"
            events.append(f"{(self._mover, self._opponent)[turn % 2]} {verb} at {CELLS[cell]}")
            position = position.play(cell)
        return [f"{', '.join(events)}{'.' if position.has_line else ': a draw.'}", self._figure(line)]

    def _mark_move(self, given: str, _: str) -> Verdict:
        move, best = CELLS.index(given), best_moves(self._position)
        if move in best:
            return RIGHT
        if move not in self._position.moves:
            return Mistake.OCCUPIED_CELL(f"{given} already has a mark.")
        lead, line = f"{self._mover} can do better than {given}.", self._played_out(move)
        better = f"With {_names(best, ' or ')}, {self._mover} can {RESULTS[value(self._position)]}."
        # The opponent's best reply is often the move that the student missed.
        reply = best_play(self._position.play(move))[0]
        hint = [lead] if reply in best else [lead, *line]
        return move_mistake(self._position, move, reply)(*hint, feedback=[lead, *line, better])
