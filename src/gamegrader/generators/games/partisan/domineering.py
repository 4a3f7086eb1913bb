"""The problem type `partisan.domineering`."""

from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, field_validator

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.partisan.figures import DominoBoard
from gamegrader.generators.games.partisan.notation import WHO_WINS, WINNER, Domino
from gamegrader.generators.notation import Cell, cell_name, cell_place
from gamegrader.solvers import partisan
from gamegrader.solvers.partisan import Square, dominoes, winning_dominoes

MOST_FREE, LONGEST_SIDE = 20, 10

Squares = frozenset[str]


class Mistake(NamedMistake):
    PLAYERS_SWAPPED = "Gave Left the horizontal dominoes."
    ONE_START_TRIED = "Right about one player starting, and not about the other."
    WRONG_OUTCOME = "Wrong about both players starting."
    ILLEGAL_MOVE = "Squares that are not two free ones, one above the other."
    LOSING_MOVE = "A move after which Right wins."
    WIN_MISSED = "Answered “none” where Left can win."


class Domineering(Problem):
    """Find who wins a Domineering position, and a winning move for Left.

    Any winning `move` is right, and it has one attempt. Feedback plays out the game that a losing one loses.
    In a generated position at most one of Left's moves in six wins, and in one position in eight none does.
    """

    name = "partisan.domineering"
    title = "Domineering"
    mistakes = Mistake.meanings()

    rows: tuple[str, ...] = Field(
        min_length=1,
        max_length=LONGEST_SIDE,
        description=(
            f"From the top, with `.` for a free square and `#` for another. Up to {MOST_FREE} are free."
        ),
        examples=[["...", ".#.", "..."]],
    )

    class Options(Problem.Options):
        size: int = Field(5, ge=4, le=6, description="The side of the board.")
        free: int = Field(11, ge=10, le=14, description="How many squares are free.")

    @field_validator("rows")
    @classmethod
    def check_rows(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        rows = tuple(row.replace(" ", "") for row in rows)
        if set("".join(rows)) - set(".#") or len(set(map(len, rows))) > 1 or len(rows[0]) > LONGEST_SIDE:
            raise ValueError(f"the rows must be of one length, up to {LONGEST_SIDE}, and have only . and #")
        if not 1 <= "".join(rows).count(".") <= MOST_FREE:
            raise ValueError(f"1 to {MOST_FREE} squares must be free")
        return rows

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        (wanted,) = rng.choices(["left", "first", "right", "second"], weights=(7, 7, 1, 1))
        for _ in range(100):
            problem = cls(rows=_random_rows(rng, options.size, options.free))
            winners, moves = len(problem._winners[True]), len(dominoes(problem._free, True))
            if moves >= 6 * max(winners, 1) and problem._outcome() == wanted:
                return problem
        return None

    def statement(self) -> Document:
        return [
            "In Domineering, two players take turns to cover two free squares. **Left** places dominoes "
            "vertically, and **Right** horizontally. A cross is no square. A player who cannot move "
            "loses.",
            DominoBoard(rows=self.rows),
        ]

    @part("outcome", title="Winner")
    def ask_outcome(self) -> Part[str]:
        def refute(given: str, key: str) -> Verdict:
            pair = {given, key}
            opposite = Mistake.WRONG_OUTCOME if pair == {"first", "second"} else Mistake.ONE_START_TRIED
            mistake = Mistake.PLAYERS_SWAPPED if pair == {"left", "right"} else opposite
            return mistake("Play it out twice: with Left starting, and with Right.")

        return Part(WHO_WINS, WINNER, self._outcome, by_key(refute, working=self.solution))

    @part("move", weight=4, title="Winning move")
    def ask_move(self) -> Part[Squares]:
        def winners() -> list[Squares]:
            return [frozenset(_names(domino)) for domino in self._winners[True]] or [frozenset()]

        def refute(given: Squares, _: Squares) -> Verdict:
            if not given:
                return Mistake.WIN_MISSED("Left has a winning move.").explained(*self._start(True))
            squares = tuple(sorted(map(cell_place, given)))
            if squares in dominoes(self._free, False):
                return Mistake.PLAYERS_SWAPPED("Left's dominoes are vertical.")
            if not (domino := next((each for each in dominoes(self._free, True) if each == squares), None)):
                return Mistake.ILLEGAL_MOVE("Left covers two free squares, one above the other.")
            lost = "Right wins after that. In this game, Left has no move at the end."
            return Mistake.LOSING_MOVE(lost, self._played_out(domino)).explained(*self._start(True))

        cell = Cell(len(self.rows), len(self.rows[0]), empty=tuple(DominoBoard(rows=self.rows).spots()))
        prompt = "Left moves first. Give the two squares of a winning move, or “none”."
        mark = by_key(refute, is_right=lambda given, _: given in winners())
        return Part(prompt, Domino(cell), lambda: winners()[0], mark, one_attempt=True)

    def solution(self) -> Document:
        method = (
            "Play it out with each player starting. A good move spoils the opponent's, and keeps your own "
            "safe."
        )
        return [method, *self._start(True), *self._start(False), f"So the answer is **{self._outcome()}**."]

    def difficulty(self) -> int:
        """The first moves of both players."""
        return len(dominoes(self._free, True)) + len(dominoes(self._free, False))

    @cached_property
    def _free(self) -> frozenset[Square]:
        return frozenset(map(cell_place, DominoBoard(rows=self.rows).spots()))

    @cached_property
    def _winners(self) -> dict[bool, list[partisan.Domino]]:
        """By whether Left starts."""
        return {is_left: winning_dominoes(self._free, is_left) for is_left in (True, False)}

    def _outcome(self) -> str:
        return partisan.outcome(bool(self._winners[True]), bool(self._winners[False]))

    def _played_out(self, first: partisan.Domino) -> DominoBoard:
        played, free, is_left = [first], self._free - set(first), first[0][1] != first[1][1]
        while moves := winning_dominoes(free, is_left) or dominoes(free, is_left):
            played.append(moves[0])
            free, is_left = free - set(moves[0]), not is_left
        return DominoBoard(rows=self.rows, dominoes=list(map(_names, played)))

    def _start(self, is_left: bool) -> Document:
        player, other = ("Left", "Right") if is_left else ("Right", "Left")
        if winners := self._winners[is_left]:
            moves = " or ".join(" ".join(_names(domino)) for domino in winners)
            return [f"{player}, starting, wins with {moves}. Here is one game.", self._played_out(winners[0])]
        replies = [
            f"- {' '.join(_names(move))} by "
            f"{' '.join(_names(winning_dominoes(self._free - set(move), not is_left)[0]))}"
            for move in dominoes(self._free, is_left)
        ]
        if not replies:
            return [f"{player}, starting, has no move, and loses."]
        return [f"{player}, starting, loses. {other} answers:", "\n".join(replies)]


def _names(domino: partisan.Domino) -> tuple[str, str]:
    return cell_name(*domino[0]), cell_name(*domino[1])


def _random_rows(rng: Random, size: int, count: int) -> list[str]:
    """The free squares are in one piece."""
    side = range(size)
    free = {(rng.choice(side), rng.choice(side))}
    while len(free) < count:
        row, col = rng.choice(sorted(free))
        down, across = rng.choice(((0, 1), (1, 0), (0, -1), (-1, 0)))
        if row + down in side and col + across in side:
            free.add((row + down, col + across))
    return ["".join("." if (row, col) in free else "#" for col in side) for row in side]
