from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_, or_
from random import Random
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, Verdict, mark_set, part, wrong
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.games.hex.move_flaws import QUICK_BUDGET, refute_move
from gamegrader.generators.games.hex.mustplay_explaining import explain_region
from gamegrader.generators.games.hex.position import SIDE, CellName, HexProblem, check_empty
from gamegrader.generators.games.hex.winning_moves import HexWinningMoves
from gamegrader.generators.notation import Cell, SetOf
from gamegrader.solvers import FaultyInstance, OverBudget
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.search import LARGEST_SOLVED, Search
from gamegrader.solvers.hex.threats import is_threat, narrowing_threats

MOST_THREATS = 8


class Threat(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    move: CellName = Field(description="Where the opponent would play, if it were their turn.")
    carrier: tuple[CellName, ...] = Field(
        (), max_length=49, description="The empty cells that the win needs. The move is always one."
    )


class HexMustplay(HexProblem):
    """From the opponent's threats in Hex, find the mustplay region and then the winning moves.

    The region is the intersection of the carriers that are shown, each of which includes its move. Both parts
    are sets and earn partial credit, but listing the whole region as winning earns none. A threat that does
    not win within its carrier is refused at publishing. The search has the limits of `hex.winning-moves`.
    """

    name = "hex.mustplay"
    mistakes = {
        "took-union": "Every cell of any carrier, in place of those in all of them.",
        "moves-left-out": "The carriers were intersected without their own moves.",
        "outside-carrier": "A cell that some carrier does not hold, so that its threat still stands.",
        "whole-region": "Every cell of the region, as if stopping the threats shown were enough to win.",
        "losing-move": "A move in the region that loses to another threat.",
        "occupied-cell": "A cell that already has a stone.",
    }

    size: StrictInt = Field(ge=1, le=LARGEST_SOLVED, description=SIDE)
    threats: tuple[Threat, ...] = Field(
        min_length=1, max_length=MOST_THREATS, description="How the opponent would win by moving first."
    )

    class Options(Problem.Options):
        size: int = Field(5, ge=4, le=LARGEST_SOLVED, description=SIDE)
        stones: int | None = Field(
            None, ge=1, le=32, description="Stones on the board; by default about a third.", examples=[8]
        )
        max_threats: int = Field(3, ge=2, le=MOST_THREATS, description="The most threats that are shown.")
        max_region: int = Field(5, ge=3, le=12, description="The most cells that the region may have.")

    @field_validator("threats")
    @classmethod
    def check_threats(cls, threats: tuple[Threat, ...], info: ValidationInfo) -> tuple[Threat, ...]:
        check_empty([name for threat in threats for name in (threat.move, *threat.carrier)], info)
        return threats

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        wanted = HexWinningMoves.Options(size=options.size, stones=options.stones, max_winning=2)
        if not (puzzle := HexWinningMoves.draw(rng, wanted)):
            return None
        with suppress(OverBudget):
            search = Search(puzzle.board, QUICK_BUDGET)
            winners = sum(search.winning_moves(puzzle.position))
            found = narrowing_threats(search, puzzle.position, winners, options.max_threats, spare=2)
            threats = [
                {"move": puzzle.name_of(move), "carrier": list(map(puzzle.name_of, each(carrier)))}
                for move, carrier in found
            ]
            if len({move for move, _ in found}) > 1:
                problem = cls.model_validate(puzzle.model_dump() | {"threats": threats})
                if problem._region.bit_count() <= options.max_region and not problem._spells_out_region():
                    return problem
        return None

    def statement(self) -> Document:
        blocks: list[Block] = [
            self.rules(),
            self.figure(),
            f"If it were {self.opponent}'s turn, {self.opponent} could win in each of the ways below. A "
            "threat's **carrier** is all the empty cells that it needs, its own move among them. The "
            "pictures mark the carrier, and show the move as T.",
        ]
        for number, (threat, carrier) in enumerate(zip(self.threats, self._carriers, strict=True), 1):
            blocks += (
                f"Threat {number}: **{threat.move}**, with carrier {{{self.listed(carrier)}}}.",
                self._shown(number),
            )
        return blocks

    @part("mustplay")
    def ask_mustplay(self) -> Part[frozenset[str]]:
        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            union, cells = reduce(or_, self._carriers), self.cells(given)
            verdict = mark_set(self._notation, given, key, self._refute_cell, union.bit_count())
            if given != key and cells == union:
                return replace(verdict, code="took-union")
            if given != key and cells == self._region & ~self.cells(threat.move for threat in self.threats):
                feedback = [*verdict.feedback, "A threat's own move is part of its carrier."]
                return replace(verdict, code="moves-left-out", feedback=feedback)
            return verdict

        prompt = (
            f"List the **mustplay region**: the cells where one {self.to_move} stone would disturb all these "
            "threats, whether or not it then wins."
        )
        return Part(prompt, self._notation, lambda: self._names(self._checked_region), mark)

    @part("moves", weight=2)
    def ask_moves(self) -> Part[frozenset[str]]:
        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            def refute(name: str) -> Verdict:
                if not self.cells([name]) & self._region:
                    return self._refute_cell(name)
                code = "whole-region" if self.cells(given) == self._region else "losing-move"
                return replace(refute_move(self, name, self.cells(given), self.cells(key)), code=code)

            return mark_set(self._notation, given, key, refute, self._region.bit_count())

        prompt = f"List every move with which {self.mover} wins against any defence."
        return Part(prompt, self._notation, lambda: self._names(self._solved[0]), mark)

    def solution(self) -> Document:
        return explain_region(self, self._carriers, self._solved[0])

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        return self._solved[1]

    @property
    def _notation(self) -> SetOf[str]:
        return SetOf(Cell(self.size, self.size))

    @property
    def _carriers(self) -> list[Cells]:
        return [self.cells([threat.move, *threat.carrier]) for threat in self.threats]

    @property
    def _region(self) -> Cells:
        return reduce(and_, self._carriers)

    @cached_property
    def _checked_region(self) -> Cells:
        search = Search(self.board)
        for number, (threat, carrier) in enumerate(zip(self.threats, self._carriers, strict=True), 1):
            if not is_threat(search, self.position, self.cells([threat.move]), carrier):
                raise FaultyInstance(
                    f"threat {number}: {threat.move} does not win for {self.opponent} within its carrier"
                )
        return self._region

    @cached_property
    def _solved(self) -> tuple[Cells, int]:
        search = Search(self.board)
        return sum(search.winning_moves(self.position)) & self._checked_region, search.nodes

    def _names(self, cells: Cells) -> frozenset[str]:
        return frozenset(map(self.name_of, each(cells)))

    def _spells_out_region(self) -> bool:
        """Whether the answer stands, word for word, in a list of a carrier's cells."""
        answer = self._notation.write(self._names(self._region))
        lists = (self.listed(cells) + self.figure(marked=cells).description() for cells in self._carriers)
        return any(answer in cells for cells in lists)

    def _shown(self, number: int) -> HexBoard:
        move = self.cells([self.threats[number - 1].move])
        return self.figure(marked=self._carriers[number - 1], labels={move: "T"})

    def _refute_cell(self, name: str) -> Verdict:
        if not (cell := self.cells([name]) & self.position.empty):
            return wrong("occupied-cell", f"{name} already has a stone.")
        place = next(place for place, carrier in enumerate(self._carriers) if not cell & carrier)
        hint, move = f"{name} is outside the carrier of threat {place + 1}", self.threats[place].move
        line = self.figure([cell, self.cells([move])], marked=self._carriers[place])
        return wrong(
            "outside-carrier", f"{hint}.", feedback=[f"{hint}, so {self.opponent} wins with {move}.", line]
        )
