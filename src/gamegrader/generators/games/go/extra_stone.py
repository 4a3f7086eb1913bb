"""The problem type `go.extra-stone`."""

from functools import cached_property
from random import Random
from typing import Literal, Self

from pydantic import Field, StrictInt
from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Part, Verdict, part, within_budget
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.go.helpers import position_value
from gamegrader.generators.games.go.helpers.base import PLAYING, SCORING, GoStones, PointName
from gamegrader.generators.games.go.helpers.moves import names_of, picture
from gamegrader.generators.games.go.helpers.position_value import FEEDBACK_BUDGET, VALUE, show_line
from gamegrader.generators.games.go.notation import ExtraStone
from gamegrader.generators.notation import Count, OrNone
from gamegrader.solvers.go.rules import Move, Player, Position, each
from gamegrader.solvers.go.search import Search

_USUAL_BOARDS = ((2, 4), (4, 2), (3, 3), (3, 3))
_FEWEST_CHOICES = 3
_MOST_EMPTY = 6


class Mistake(NamedMistake):
    OCCUPIED_POINT = "The point already has a stone."
    NO_LIBERTY = "The stone would leave a block with no liberty."
    HARMLESS_STONE = "The stone leaves the value as it was."
    HELPFUL_STONE = "The stone raises the value."
    NEVER_HURTS = "The answer is that there is no such point, as there would be none in Hex."
    VALUE_FOR_LOSS = "Gave the value with the stone, not how far it falls."
    WRONG_LOSS = "Any other loss."


class GoExtraStone(GoStones):
    """Find a point where an extra Black stone makes a Go position worse for Black.

    The board has up to nine points. The extra stone is not a move: it captures nothing, the turn does not
    change, and it may not leave any block without a liberty. The game starts afresh with it, so superko does
    not ban the board without it. Any point that lowers the value is right, or `none` if there is no such
    point. `point` has one attempt. Since a corner is a good guess, `loss` also asks for the most that a
    stone can cost; its sign is ignored. A generated position has four to six empty points, of which one
    lowers the value. Its board is 2×4, 4×2 or 3×3 by default, which gives about a thousand positions.
    """

    name = "go.extra-stone"
    title = "When an extra stone hurts in Go"
    has_few_instances = True
    mistakes = Mistake.meanings()

    rows: position_value.Rows
    cols: position_value.Cols
    black: tuple[PointName, ...] = Field((), max_length=9, description="The points of Black's stones.")
    white: tuple[PointName, ...] = Field((), max_length=9, description="The points of White's stones.")
    to_move: Literal["black", "white"] = Field("black", description="Whose turn it is.")

    class Options(position_value.BoardOptions):
        max_search: StrictInt = Field(
            50_000, ge=1_000, le=5_000_000, description="The most positions that the solver may search."
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = options.board(rng, _USUAL_BOARDS)
        # Every board is as likely as any other, so that the few with hardly a stone do not keep coming up.
        colours = {point: rng.choice(("black", "white", None)) for point in each(board.points)}
        black, white = (sum(p for p in colours if colours[p] == colour) for colour in ("black", "white"))
        empty = board.empty((black, white)).bit_count()
        if not _FEWEST_CHOICES < empty <= _MOST_EMPTY or not board.all_have_liberties((black, white)):
            return None
        to_move = rng.choice(("black", "white"))
        problem = cls.on(board, black=names_of(board, black), white=names_of(board, white), to_move=to_move)
        if len(problem._choices) < _FEWEST_CHOICES:
            return None
        harmful = problem._harmful(Search(board, options.max_search))
        # The stone is nearly always in a corner, so knowing that must not be enough.
        corners = board.corners & sum(problem._choices)
        if 2 * (corners & sum(harmful)).bit_count() > corners.bit_count():
            return None
        # Every board has a corner called a1.
        if board.point(0, 0) in harmful and rng.random() < 1 / 2:
            return None
        return problem if 0 < 3 * len(harmful) < empty else None

    def statement(self) -> Document:
        return [
            f"This is Go on a {self.rows}×{self.cols} board. {PLAYING} {SCORING} {VALUE}",
            f"A game starts from this board, with no earlier boards, and **{self.to_move.title()}** to move.",
            picture(self._start()),
            "Suppose that the game starts with one extra Black stone instead. That stone is not a move: "
            f"{self.to_move.title()} still plays first, nothing is captured, and the board without it does "
            "not count as an earlier board. It may go on any empty point that leaves every block a liberty.",
        ]

    @part("point")
    def ask_point(self) -> Part[str | None]:
        def solve() -> str | None:
            return next(map(self.name_of, self._harmful(Search(self.board))), None)

        def mark(given: str | None, key: str | None) -> Verdict:
            if given == key:
                return RIGHT
            answer = "No point lowers the value." if key is None else f"A stone at {key} lowers the value."
            if given is None:
                return Mistake.NEVER_HURTS("In Go, a stone can do its owner harm.", feedback=[answer])
            if not (point := self.move_named(given)) & self._start().empty:
                return Mistake.OCCUPIED_POINT(f"{given} already has a stone.")
            if point not in self._choices:
                return Mistake.NO_LIBERTY(f"A stone at {given} would leave a block with no liberty.")
            if not Search(self.board).secures(self._start(point), Player.BLACK, self._value):
                return RIGHT
            hint = f"Black does no worse with a stone at {given}."
            verdict = within_budget(lambda: self._refute_point(point, hint), Mistake.HARMLESS_STONE(hint))
            return verdict.explained(answer)

        prompt = "Give a point where the extra stone makes the value lower than it is without it."
        cell = ExtraStone(self.rows, self.cols, empty=self.names(self._start().empty))
        return Part(prompt, OrNone(cell), solve, mark, one_attempt=True)

    @part("loss", title="Greatest loss")
    def ask_loss(self) -> Part[Rational]:
        def solve() -> Rational:
            search = Search(self.board)
            values = [search.value(self._start(point)) for point in self._harmful(search)]
            return Rational(self._value - min(values, default=self._value))

        def mark(given: Rational, key: Rational) -> Verdict:
            if abs(given) == key:
                return RIGHT
            mistake = Mistake.VALUE_FOR_LOSS if key and given == self._value - key else Mistake.WRONG_LOSS
            feedback = [f"The value is {self._value}, and an extra stone lowers it by {key} at most."]
            return mistake("That is not the most that a stone can cost.", feedback=feedback)

        prompt = "By how many points, at most, can one extra stone lower the value? Answer 0 if none does."
        return Part(prompt, Count(), solve, mark)

    def solution(self) -> Document:
        search = Search(self.board)
        values = {point: search.value(self._start(point)) for point in self._choices}
        lines = {point: search.best_line(self._start(point), value) for point, value in values.items()}
        rows = [(self.name_of(p), " ".join(map(self.name_of, lines[p])), str(values[p])) for p in values]
        steps: list[Block] = [
            f"Without an extra stone the value is {self._value}. Here is one line of best play.",
            *show_line(self._start(), search.best_line(self._start(), self._value)),
        ]
        if rows:
            steps += [
                "A stone can hurt by filling one of Black's own liberties or eyes. Try each point in turn.",
                Table(header=("Extra stone", f"Best play, {self.to_move.title()} first", "Value"), rows=rows),
            ]
        if not (harmful := [point for point, value in values.items() if value < self._value]):
            return [*steps, "No point lowers the value, so the answer is **none**, and the loss **0**."]
        loss = self._value - min(values.values())
        lead = f"The value falls with **{' or '.join(map(self.name_of, harmful))}**, by **{loss}** at most."
        shown = show_line(self._start(harmful[0]), lines[harmful[0]])
        return [*steps, f"{lead} Here the extra stone is at {self.name_of(harmful[0])}.", *shown]

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        search = Search(self.board)
        self._harmful(search)
        return search.nodes

    def _start(self, extra_stone: Move = 0) -> Position:
        black, white = self.stones
        return Position(self.board, ((black | extra_stone, white),), Player[self.to_move.upper()])

    @cached_property
    def _choices(self) -> list[Move]:
        empty = each(self._start().empty)
        return [point for point in empty if self.board.all_have_liberties(self._start(point).stones)]

    @cached_property
    def _value(self) -> int:
        return Search(self.board).value(self._start())

    def _harmful(self, search: Search) -> list[Move]:
        value = search.value(self._start())
        return [p for p in self._choices if not search.secures(self._start(p), Player.BLACK, value)]

    def _refute_point(self, point: Move, hint: str) -> Verdict:
        value, line = Search(self.board, FEEDBACK_BUDGET).solve(self._start(point))
        mistake = Mistake.HARMLESS_STONE if value == self._value else Mistake.HELPFUL_STONE
        lead = f"The value is {self._value} without a stone at {self.name_of(point)}, and {value} with one."
        return mistake(hint, feedback=[lead, *show_line(self._start(point), line)])
