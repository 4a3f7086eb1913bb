"""The problem type `go.extra-stone`."""

from functools import cached_property
from random import Random
from typing import Literal, Self

from pydantic import Field, StrictInt
from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Part, Verdict, part, within_budget
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.go.helpers import position_value
from gamegrader.generators.games.go.helpers.base import PLAYING, GoStones, PointName
from gamegrader.generators.games.go.helpers.harmful_stones import (
    USUAL_BOARDS,
    free_points,
    greatest_loss,
    harm,
    random_start,
    with_stone,
)
from gamegrader.generators.games.go.helpers.moves import names_of, picture
from gamegrader.generators.games.go.helpers.position_value import FEEDBACK_BUDGET, VALUE, show_line
from gamegrader.generators.games.go.helpers.scoring import as_value, scoring_rule
from gamegrader.generators.games.go.notation import ExtraStone, written
from gamegrader.generators.notation import Count, OrNone
from gamegrader.solvers.go.rules import Move, Player, Position, Value, for_player
from gamegrader.solvers.go.search import Search


class Mistake(NamedMistake):
    OCCUPIED_POINT = "The point already has a stone."
    NO_LIBERTY = "The stone would leave a block with no liberty."
    HARMLESS_STONE = "The stone leaves the value as it was."
    HELPFUL_STONE = "The stone helps its owner."
    NEVER_HURTS = "The answer is that there is no such point, as there would be none in Hex."
    VALUE_FOR_LOSS = "Gave the value with the stone, not how far it moves."
    WRONG_LOSS = "Any other loss."


class GoExtraStone(GoStones):
    """Find a point where an extra stone makes a Go position worse for its owner.

    The board has up to nine points. The extra stone is not a move: it captures nothing, the turn does not
    change, and it may not leave any block without a liberty. The game starts afresh with it, so superko does
    not ban the board without it. Any point that hurts is right, or `none` if there is no such point. `point`
    has one attempt. `loss` asks for the most that a stone can cost; its sign is ignored. `komi` changes the
    values that are shown, and neither answer.

    A generated position has four to six empty points, of which one hurts. By default the stone is Black or
    White and the board is 2×4, 4×2 or 3×3, which gives about two thousand positions. In most of them the
    point is a corner, so the others are drawn more often. A class of several hundred uses those up,
    and a free corner then answers about a third of it.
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
    stone: Literal["black", "white"] = Field("black", description="The colour of the extra stone.")

    class Options(position_value.BoardOptions):
        stone: Literal["black", "white", "either"] = Field(
            "either", description="The colour of the extra stone. With “either”, each student has their own."
        )
        max_search: StrictInt = Field(
            50_000, ge=1_000, le=5_000_000, description="The most positions that the solver may search."
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = options.board(rng, USUAL_BOARDS)
        stone = rng.choice(("black", "white")) if options.stone == "either" else options.stone
        if not (start := random_start(rng, board, Player[stone.upper()], options.max_search)):
            return None
        black, white = (names_of(board, side) for side in start.stones)
        to_move = start.to_move.name.lower()
        return cls.on(board, black=black, white=white, to_move=to_move, stone=stone, komi=options.komi)

    def statement(self) -> Document:
        scoring = scoring_rule(self.position.komi)
        return [
            f"This is Go on a {self.rows}×{self.cols} board. {PLAYING} {scoring} {VALUE}",
            f"A game starts from this board, with no earlier boards, and **{self.to_move.title()}** to move.",
            picture(self._start()),
            f"Suppose that the game starts with one extra **{self.stone.title()}** stone instead. That stone "
            f"is not a move: {self.to_move.title()} still plays first, nothing is captured, and the board "
            "without it does not count as an earlier board. It may go on any empty point that leaves every "
            "block a liberty.",
        ]

    @part("point")
    def ask_point(self) -> Part[str | None]:
        def solve() -> str | None:
            return next(map(self.name_of, harm(self._start(), self._owner).points), None)

        def mark(given: str | None, key: str | None) -> Verdict:
            if given == key:
                return RIGHT
            answer = f"{f'A stone at {key}' if key else 'No point'} {self._worsen}s the value."
            if given is None:
                return Mistake.NEVER_HURTS("In Go, a stone can do its owner harm.", feedback=[answer])
            if not (point := self.move_named(given)) & self._start().empty:
                return Mistake.OCCUPIED_POINT(f"{given} already has a stone.")
            if point not in self._choices:
                return Mistake.NO_LIBERTY(f"A stone at {given} would leave a block with no liberty.")
            if not Search(self.board).secures(self._start(point), self._owner, self._value):
                return RIGHT
            hint = f"{self.stone.title()} does no worse with a stone at {given}."
            verdict = within_budget(lambda: self._refute_point(point, hint), Mistake.HARMLESS_STONE(hint))
            return verdict.explained(answer)

        worse = "lower" if self._owner is Player.BLACK else "higher"
        prompt = f"Give a point where the extra stone makes the value {worse} than it is without it."
        cell = ExtraStone(self.rows, self.cols, empty=self.names(self._start().empty))
        return Part(prompt, OrNone(cell), solve, mark, one_attempt=True)

    @part("loss", title="Greatest loss")
    def ask_loss(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if abs(given) == key:
                return RIGHT
            is_value = key and self._loss(as_value(given)) == as_value(key)
            mistake = Mistake.VALUE_FOR_LOSS if is_value else Mistake.WRONG_LOSS
            most = f"an extra stone {self._worsen}s it by {key} at most"
            feedback = [f"The value is {written(self._value)}, and {most}."]
            return mistake("That is not the most that a stone can cost.", feedback=feedback)

        prompt = (
            f"By how many points, at most, can one extra stone {self._worsen} the value? "
            "Answer 0 if none does."
        )
        return Part(prompt, Count(), lambda: Rational(greatest_loss(self._start(), self._owner)), mark)

    def solution(self) -> Document:
        search = Search(self.board)
        values = {point: search.value(self._start(point)) for point in self._choices}
        lines = {point: search.best_line(self._start(point), value) for point, value in values.items()}
        rows = [(self.name_of(p), " ".join(map(self.name_of, lines[p])), written(values[p])) for p in values]
        steps: list[Block] = [
            f"Without an extra stone the value is {written(self._value)}. Here is one line of best play.",
            *show_line(self._start(), search.best_line(self._start(), self._value)),
        ]
        if rows:
            steps += [
                f"A stone can hurt by filling one of {self.stone.title()}'s own liberties or eyes. "
                "Try each point in turn.",
                Table(header=("Extra stone", f"Best play, {self.to_move.title()} first", "Value"), rows=rows),
            ]
        if not (harmful := [point for point, value in values.items() if self._loss(value) > 0]):
            ending = f"No point {self._worsen}s the value, so the answer is **none**, and the loss **0**."
            return [*steps, ending]
        points, loss = " or ".join(map(self.name_of, harmful)), max(map(self._loss, values.values()))
        lead = f"A stone at **{points}** {self._worsen}s the value, by **{loss}** at most."
        shown = show_line(self._start(harmful[0]), lines[harmful[0]])
        return [*steps, f"{lead} Here the extra stone is at {self.name_of(harmful[0])}.", *shown]

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        return harm(self._start(), self._owner).nodes

    @property
    def _owner(self) -> Player:
        return Player[self.stone.upper()]

    @property
    def _worsen(self) -> str:
        return "lower" if self._owner is Player.BLACK else "raise"

    def _start(self, extra_stone: Move = 0) -> Position:
        start = self.position._replace(to_move=Player[self.to_move.upper()])
        return with_stone(start, self._owner, extra_stone)

    @cached_property
    def _choices(self) -> list[Move]:
        return free_points(self._start(), self._owner)

    @cached_property
    def _value(self) -> Value:
        return Search(self.board).value(self._start())

    def _loss(self, value: Value) -> Value:
        return for_player(self._owner, self._value - value)

    def _refute_point(self, point: Move, hint: str) -> Verdict:
        value, line = Search(self.board, FEEDBACK_BUDGET).solve(self._start(point))
        mistake = Mistake.HARMLESS_STONE if value == self._value else Mistake.HELPFUL_STONE
        without = f"The value is {written(self._value)} without a stone at {self.name_of(point)}"
        lead = f"{without}, and {written(value)} with one."
        return mistake(hint, feedback=[lead, *show_line(self._start(point), line)])
