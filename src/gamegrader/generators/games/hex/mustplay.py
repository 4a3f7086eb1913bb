"""The problem type `hex.mustplay`."""

from functools import cached_property, partial
from random import Random
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.explanations.plans import explain_mustplay
from gamegrader.generators.games.hex.marking.mustplay import Mistake, mark_moves, mark_region
from gamegrader.generators.games.hex.marking.winning_moves import QUICK_BUDGET
from gamegrader.generators.games.hex.position import SIDE, CellName, HexProblem, check_empty
from gamegrader.generators.games.hex.winning_moves import HexWinningMoves
from gamegrader.generators.notation import SetOf
from gamegrader.solvers import FaultyInstance
from gamegrader.solvers.bitboards import Cells, each
from gamegrader.solvers.hex import threats as solver
from gamegrader.solvers.hex.search import LARGEST_SOLVED, Search

MOST_THREATS = 8


class Threat(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    move: CellName = Field(description="Where the opponent would play, if it were their turn.")
    carrier: tuple[CellName, ...] = Field(
        (), max_length=49, description="The empty cells that the win needs. The move need not be listed."
    )


class HexMustplay(HexProblem):
    """From the opponent's threats in Hex, find the mustplay region and then the winning moves.

    The region is the intersection of the carriers that are shown, each of which includes its move. Both parts
    are sets and earn partial credit, but listing the whole region as winning earns none. A threat that does
    not win within its carrier is refused at publishing. The search has the limits of `hex.winning-moves`.
    """

    name = "hex.mustplay"
    title = "Mustplay regions in Hex"
    mistakes = Mistake.meanings()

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
        if not (start := HexWinningMoves.draw(rng, wanted)):
            return None
        search = Search(start.board, QUICK_BUDGET)
        winners = sum(search.winning_moves(start.position))
        shown = solver.narrowing_threats(search, start.position, winners, options.max_threats, spare=2)
        region = solver.mustplay_region(start.empty, shown)
        if len({move for move, _ in shown}) < 2 or region.bit_count() > options.max_region:
            return None
        # The answer must not stand, word for word, in the list of a carrier's cells.
        answer = SetOf(start.cell_notation).write(start.name_set(region))
        if any(answer in start.listed(c) + start.figure(marked=c).description() for _, c in shown):
            return None
        named = (Threat(move=start.name_of(move), carrier=start.names(each(cells))) for move, cells in shown)
        return cls(**start.model_dump(), threats=tuple(named))

    def statement(self) -> Document:
        blocks: list[Block] = [
            self.rules(),
            self.figure(),
            f"If it were {self.opponent}'s turn, {self.opponent} could win in each of the ways below. A "
            "threat's **carrier** is all the empty cells that it needs, its own move among them. The "
            "pictures mark the carrier, and show the move as T.",
        ]
        for number, (move, carrier) in enumerate(self._threats, 1):
            title = f"Threat {number}: **{self.name_of(move)}**, with carrier {{{self.listed(carrier)}}}."
            blocks += title, self.figure(marked=carrier, labels={move: "T"})
        return blocks

    @part("mustplay", title="Mustplay region")
    def ask_mustplay(self) -> Part[frozenset[str]]:
        prompt = (
            f"List the **mustplay region**: the cells where one {self.to_move} stone would disturb all these "
            "threats, whether or not it then wins."
        )
        mark = partial(mark_region, self, self._threats)
        return Part(prompt, SetOf(self.cell_notation), lambda: self.name_set(self._region), mark)

    @part("moves", weight=2, title="Winning moves")
    def ask_moves(self) -> Part[frozenset[str]]:
        prompt = f"List every move with which {self.mover} wins against any defence."
        mark = partial(mark_moves, self, self._threats)
        return Part(prompt, SetOf(self.cell_notation), lambda: self.name_set(self._solved[0]), mark)

    def solution(self) -> Document:
        return explain_mustplay(self, [carrier for _, carrier in self._threats], self._solved[0])

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        return self._solved[1]

    @property
    def _threats(self) -> list[solver.Threat]:
        return [solver.Threat(self.cell(t.move), self.cells([t.move, *t.carrier])) for t in self.threats]

    @cached_property
    def _region(self) -> Cells:
        """The mustplay region, once each threat has been verified."""
        search = Search(self.board)
        for number, (move, carrier) in enumerate(self._threats, 1):
            if not solver.is_threat(search, self.position, move, carrier):
                fault = f"{self.name_of(move)} does not win for {self.opponent} within its carrier"
                raise FaultyInstance(f"threat {number}: {fault}")
        return solver.mustplay_region(self.empty, self._threats)

    @cached_property
    def _solved(self) -> tuple[Cells, int]:
        search = Search(self.board)
        return sum(search.winning_moves(self.position)) & self._region, search.nodes
