"""The problem type `go.legal-moves`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, model_validator

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_entry, mark_set, part
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.go.helpers.base import COLS, ROWS, GoGame, PointName
from gamegrader.generators.games.go.helpers.move_effects import (
    MARKED_POINTS,
    effect,
    explain_effect,
    has_varied_effects,
    looks_like_suicide,
)
from gamegrader.generators.games.go.helpers.moves import picture
from gamegrader.generators.games.go.helpers.random_positions import moves_until, random_game
from gamegrader.generators.games.go.notation import EFFECT, Effects
from gamegrader.generators.notation import Cell, SetOf
from gamegrader.solvers.go.rules import Position, board_of, each


class Mistake(NamedMistake):
    OCCUPIED_POINT = "A point that has a stone."
    SUICIDE_ALLOWED = "Took a suicide for a legal move."
    REPETITION_ALLOWED = "Took a move that repeats an earlier board for a legal one."
    CAPTURE_TAKEN_FOR_SUICIDE = "Looked for the new stone's liberties before removing what it captures."
    ILLEGAL_POINTS_LISTED = "Listed the empty points that are illegal."
    WRONG_EFFECT = "Any other wrong word for a marked point."


_ILLEGAL = {"suicide": Mistake.SUICIDE_ALLOWED, "superko": Mistake.REPETITION_ALLOWED}


class GoLegalMoves(GoGame):
    """Find the legal points of a Go position, and say what a stone on each marked point would do.

    `legal` earns partial credit, but listing every empty point earns nothing if some are illegal. `pass` in
    the list is ignored. `effects` takes `capture`, `suicide`, `superko` (or `ko`) or `ordinary` for each
    marked point, as in `a1=capture, c2=ko`. It has one attempt, and earns nothing if half are wrong.
    """

    name = "go.legal-moves"
    title = "Legal moves in Go"
    mistakes = Mistake.meanings()

    marked: tuple[PointName, ...] = Field(
        (),
        max_length=12,
        description=f"The empty points that `effects` asks about. By default up to {MARKED_POINTS}, chosen "
        "to show as many different effects as possible.",
    )

    class Options(Problem.Options):
        rows: int = Field(4, ge=1, le=6, description=ROWS)
        cols: int = Field(4, ge=3, le=9, description=COLS)
        max_moves: int | None = Field(
            None, ge=6, le=120, examples=[20], description="The longest game; by default, rows × cols + 6."
        )
        superko: bool = Field(True, description="Guarantee a point that superko forbids.")

    @model_validator(mode="after")
    def check_marked(self) -> Self:
        for name in self.marked:
            if name not in self.names(self.position.empty):
                raise ValueError(f"marked: {name} is not an empty point of the board")
            if self.marked.count(name) > 1:
                raise ValueError(f"marked: {name} is given twice")
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board = board_of(options.rows, options.cols)
        game = random_game(rng, board, options.max_moves or board.area + 6)
        moves = moves_until(board, game, lambda position: has_varied_effects(position, options.superko))
        return cls.on(board, moves=moves) if moves else None

    def statement(self) -> Document:
        numbered = picture(Position(self.board), list(map(self.move_named, self.moves)))
        record: Document = ["The same game, with its moves numbered:", numbered] if self.moves else []
        return [*self.introduction(marked=self.points(self._marked)), *record]

    @part("legal", weight=3, title="Legal points")
    def ask_legal(self) -> Part[frozenset[str]]:
        points = SetOf(Cell(self.rows, self.cols, may_pass=True))

        def refute(name: str) -> Verdict:
            if name not in self._effects:
                return Mistake.OCCUPIED_POINT(f"{name} already has a stone.")
            # The hint leaves out the cause, which would answer the other part.
            return _ILLEGAL[self._effects[name]](f"{name} is not legal.", feedback=self._explain(name))

        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            given -= {"pass"}
            verdict = mark_set(points, given, key, refute, len(self._effects))
            if given and key and given == self._effects.keys() - key:
                return replace(verdict, code=Mistake.ILLEGAL_POINTS_LISTED.code)
            missed = map(self.move_named, key - given)
            if given < key and all(looks_like_suicide(self.position, point) for point in missed):
                cause = "Captured stones leave the board before the new stone needs a liberty."
                feedback = [cause, *verdict.feedback]
                return replace(verdict, code=Mistake.CAPTURE_TAKEN_FOR_SUICIDE.code, feedback=feedback)
            return verdict

        prompt = f"List every point where {self.mover} may legally play. Leave the pass aside."
        return Part(prompt, points, lambda: frozenset(map(self.name_of, self.position.legal_points())), mark)

    @part("effects", weight=2, title="Marked points")
    def ask_effects(self) -> Part[dict[str, str]]:
        def refute(given: Mapping[str, str], key: Mapping[str, str], slips: list[str]) -> Verdict:
            first, mistake = slips[0], Mistake.WRONG_EFFECT
            if given[first] == "suicide" and looks_like_suicide(self.position, self.move_named(first)):
                mistake = Mistake.CAPTURE_TAKEN_FOR_SUICIDE
            elif given[first] not in _ILLEGAL:
                mistake = _ILLEGAL.get(key[first], mistake)
            return mistake("Not all of those are right.", feedback=self._explain(*slips))

        prompt = (
            f"What happens if {self.mover} tries each marked point ({', '.join(self._marked)})? Answer "
            "*capture* for a legal move that captures, *ordinary* for any other legal move, and *suicide* or "
            "*superko* for the rule that forbids it."
        )
        key = {name: self._effects[name] for name in self._marked}
        return Part(prompt, Effects(EFFECT, self._marked), lambda: key, by_entry(refute), one_attempt=True)

    def solution(self) -> Document:
        ordinary = [name for name, kind in self._effects.items() if kind == "ordinary"]
        steps: list[Block] = [
            "Try each empty point: remove what the stone captures, look for a liberty, and then compare the "
            "board with the earlier ones.",
            *self._explain(*(name for name in self._effects if name not in ordinary)),
        ]
        if ordinary:
            steps.append(f"Ordinary moves, with a liberty and no capture: {', '.join(ordinary)}.")
        legal = ", ".join(map(self.name_of, self.position.legal_points()))
        return [*steps, f"Legal points: **{legal or 'none'}**."]

    def difficulty(self) -> int:
        """The moves to read, and the points to try."""
        return len(self.moves) + len(self._effects)

    @cached_property
    def _effects(self) -> dict[str, str]:
        return {self.name_of(point): effect(self.position, point) for point in each(self.position.empty)}

    @cached_property
    def _marked(self) -> tuple[str, ...]:
        if self.marked:
            return self.marked
        names, kinds = list(self._effects), list(self._effects.values())
        # The first point of each kind comes before the second of any.
        varied = sorted(range(len(names)), key=lambda index: kinds[:index].count(kinds[index]))
        return tuple(names[index] for index in sorted(varied[:MARKED_POINTS]))

    def _explain(self, *names: str) -> Document:
        return [block for name in names for block in explain_effect(self.position, self.move_named(name))]
