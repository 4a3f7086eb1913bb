from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, model_validator

from gamegrader.generators import RIGHT, Part, Problem, Verdict, mark_set, part, table_score, wrong
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.go.helpers.base import (
    COLS,
    ROWS,
    GoGame,
    PointName,
    move_named,
    random_game,
    why_illegal,
)
from gamegrader.generators.games.go.notation import EFFECT, Effects
from gamegrader.generators.notation import Cell, SetOf
from gamegrader.solvers.go.rules import Fault, Move, Position, board_of, each

MARKED = 4
_ILLEGAL = {"suicide": "suicide-allowed", "superko": "repetition-allowed"}


def effect(position: Position, point: Move) -> str:
    """What a stone on an empty point does."""
    if fault := position.fault(point):
        return fault.name.lower()
    return "capture" if position.captures(point) else "ordinary"


class GoLegalMoves(GoGame):
    """Find the legal points of a Go position, and say what a stone on each marked point would do.

    `legal` earns partial credit, and none for listing every empty point when some are illegal. `pass` in
    the list is ignored. `effects` takes `capture`, `suicide`, `superko` (or `ko`) or `ordinary` for each
    marked point, as in `a1=capture, c2=ko`. It has one attempt, and half of it wrong earns nothing.
    """

    name = "go.legal-moves"
    mistakes = {
        "occupied-point": "A point that has a stone.",
        "suicide-allowed": "Took a suicide for a legal move.",
        "repetition-allowed": "Took a move that repeats an earlier board for a legal one.",
        "capture-taken-for-suicide": "Looked for the new stone's liberties before removing what it captures.",
        "illegal-points-listed": "Listed the empty points that are illegal.",
        "wrong-effect": "Any other wrong word for a marked point.",
    }

    marked: tuple[PointName, ...] = Field(
        (),
        max_length=12,
        description=f"The empty points that `effects` asks about. By default up to {MARKED}, of as many "
        "kinds as there are.",
    )

    class Options(Problem.Options):
        rows: int = Field(4, ge=1, le=6, description=ROWS)
        cols: int = Field(4, ge=3, le=9, description=COLS)
        max_moves: int | None = Field(
            None,
            ge=6,
            le=120,
            examples=[20],
            description="The longest game; by default six more than the points.",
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
        position, moves = Position(board), random_game(rng, board, options.max_moves or board.area + 6)
        for length, name in enumerate(moves, 1):
            position = position.play(move_named(board, name))
            if _is_telling(position, options.superko):
                return cls(rows=board.rows, cols=board.cols, moves=moves[:length])
        return None

    def statement(self) -> Document:
        record = ["The same game, with its moves numbered:", self._record()] if self.moves else []
        return [*self.setting(scored=False, marked=self.points(self._asked)), *record]

    @part("legal", weight=3)
    def ask_legal(self) -> Part[frozenset[str]]:
        points = SetOf(Cell(self.rows, self.cols, may_pass=True))

        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            given -= {"pass"}
            verdict = mark_set(points, given, key, self._refute, len(self._effects))
            if given and key and given == self._effects.keys() - key:
                return replace(verdict, code="illegal-points-listed")
            if given < key and all(map(self._looks_like_suicide, key - given)):
                cause = "Captured stones leave the board before the new stone needs a liberty."
                return replace(verdict, code="capture-taken-for-suicide", feedback=[cause, *verdict.feedback])
            return verdict

        prompt = f"List every point where {self.mover} may legally play. Leave the pass aside."
        return Part(prompt, points, lambda: frozenset(map(self.name_of, self.position.legal_points())), mark)

    @part("effects", weight=2)
    def ask_effects(self) -> Part[dict[str, str]]:
        def mark(given: dict[str, str], key: dict[str, str]) -> Verdict:
            if not (slips := [name for name in key if given[name] != key[name]]):
                return RIGHT
            first = slips[0]
            if given[first] == "suicide" and self._looks_like_suicide(first):
                code = "capture-taken-for-suicide"
            else:
                code = (
                    "wrong-effect" if given[first] in _ILLEGAL else _ILLEGAL.get(key[first], "wrong-effect")
                )
            feedback = [block for name in slips for block in self._explained(name)]
            return Verdict(table_score(len(slips), len(key)), code, ["Not all of those are right."], feedback)

        prompt = (
            f"What happens if {self.mover} tries each marked point ({', '.join(self._asked)})? Answer "
            "*capture* for a legal move that captures, *ordinary* for any other legal move, and *suicide* or "
            "*superko* for the rule that forbids it."
        )
        notation = Effects(EFFECT, self._asked)
        return Part(
            prompt, notation, lambda: {n: self._effects[n] for n in self._asked}, mark, one_attempt=True
        )

    def solution(self) -> Document:
        steps: list[Block] = [
            "Try each empty point: remove what the stone captures, look for a liberty, and then compare the "
            "board with the earlier ones."
        ]
        for name, kind in self._effects.items():
            steps += self._explained(name) if kind != "ordinary" else ()
        if ordinary := [name for name, kind in self._effects.items() if kind == "ordinary"]:
            steps.append(f"Ordinary moves, with a liberty and no capture: {', '.join(ordinary)}.")
        return [*steps, f"Legal points: **{self.listed(sum(self.position.legal_points())) or 'none'}**."]

    def difficulty(self) -> int:
        """The moves to read, and the points to try."""
        return len(self.moves) + len(self._effects)

    @cached_property
    def _effects(self) -> dict[str, str]:
        return {self.name_of(point): effect(self.position, point) for point in each(self.position.empty)}

    @cached_property
    def _asked(self) -> tuple[str, ...]:
        if self.marked:
            return self.marked
        names, kinds = list(self._effects), list(self._effects.values())
        # The first point of each kind comes before the second of any.
        varied = sorted(range(len(names)), key=lambda index: kinds[:index].count(kinds[index]))
        return tuple(names[index] for index in sorted(varied[:MARKED]))

    def _record(self) -> Block:
        return self.picture(Position(self.board), list(map(self.move_named, self.moves)))

    def _looks_like_suicide(self, name: str) -> bool:
        """The stone has no liberty until its captures are removed."""
        point, stones, mover = self.move_named(name), self.position.stones, self.position.to_move
        smothered = self.board.without_liberties(stones[mover] | point, stones[mover.opponent])
        return bool(point & smothered and self.position.captures(point))

    def _refute(self, name: str) -> Verdict:
        if name not in self._effects:
            return wrong("occupied-point", f"{name} already has a stone.")
        # The cause would answer the other part.
        return wrong(_ILLEGAL[self._effects[name]], f"{name} is not legal.", feedback=self._explained(name))

    def _explained(self, name: str) -> Document:
        point, position = self.move_named(name), self.position
        captured = self.listed(position.captures(point))
        match self._effects[name]:
            case "ordinary":
                return [f"**{name}** is ordinary: it has a liberty, and captures nothing."]
            case "capture":
                return [f"**{name}** captures {captured}, and the board is new."]
            case "suicide":
                return [f"**{name}** {why_illegal(position, point)}."]
        taking = f" It would capture {captured}, and leave this:" if captured else ""
        return [f"**{name}** {why_illegal(position, point)}.{taking}", self.picture(position.play(point))]


def _is_telling(position: Position, superko: bool) -> bool:
    """It has legal and illegal points, and nearly every kind of them."""
    if position.empty.bit_count() < min(MARKED + 1, position.board.area // 3 + 1):
        return False
    # A repetition adds one stone to the mover's, which is far quicker to look for.
    own, mover = position.stones[position.to_move], position.to_move
    if superko and not any(own & past[mover] == own != past[mover] for past in position.history):
        return False
    if superko and not any(position.fault(point) is Fault.SUPERKO for point in each(position.empty)):
        return False
    return len({effect(position, point) for point in each(position.empty)}) >= 3
