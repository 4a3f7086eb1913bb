from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import RIGHT, Part, Verdict, mark_set, part, wrong
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.and_or_terms import names_in, swapped
from gamegrader.generators.games.hex.notation import CellSet, CellSets
from gamegrader.generators.games.hex.position import LARGEST_BOARD
from gamegrader.generators.games.hex.sided import PlayedProblem
from gamegrader.generators.games.hex.strategy import Strategy, Written, as_written, definition, notation_for
from gamegrader.generators.games.hex.strategy_draws import StrategyOptions, draw_play, draw_won, spoil
from gamegrader.generators.notation import YES_NO, Cell, SetOf, Unreadable, cell_sets
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.expressions import FALSE, TRUE, Expression, cells_of, settle
from gamegrader.solvers.hex.forcing import Referee, after

Sets = frozenset[frozenset[str]]

LONGEST_KEY = 2000


def _yes(is_so: bool) -> str:
    return "yes" if is_so else "no"


class HexAndOrRead(PlayedProblem):
    """Expand an AND/OR strategy for Hex, say whether it wins, and find the moves that keep it alive.

    `cell_sets` and `winning` are about the position before `play`. The list of cell sets must have all the
    minimal ones, and may have any other terms of the expansion. `next` is every empty cell, in the expression
    or not, after which the player can force it; the move is the opponent's if `play` leaves it their turn.
    Both lists earn partial credit.

    The strategy may have 1,000 cell sets, with 2,000 cells in the minimal ones. Half of those generated are
    spoilt: a cell set does not join, or the opponent can block them.
    """

    name = "hex.andor-read"
    mistakes = {
        "and-or-swapped": "The cell sets of the expression with AND and OR exchanged.",
        "part-of-a-set": "A set that leaves out something that an AND needs.",
        "not-a-cell-set": "Any other set that is no term of the expansion.",
        "missed-gap": "Accepted a strategy with a cell set that does not join the borders.",
        "missed-block": "Accepted a strategy that the opponent can block.",
        "rejected-a-win": "Rejected a strategy that wins.",
        "occupied-cell": "A cell that already has a stone.",
        "idle-move": "A move that does nothing for what is left of the expression.",
        "can-be-blocked": "Any other move after which the opponent can block the expression.",
    }

    strategy: str = Field(description="An AND/OR expression over cells.", examples=["b2 & (a3 | b3)"])

    class Options(StrategyOptions):
        cells: int = Field(12, ge=8, le=20, description="The most cells written in the strategy.")

    @field_validator("strategy")
    @classmethod
    def check_strategy(cls, strategy: str, info: ValidationInfo) -> str:
        try:
            notation_for(info.data.get("size", LARGEST_BOARD)).read(strategy)
        except Unreadable as fault:
            raise ValueError(f"at character {fault.at + 1}: {fault.reason}") from None
        return strategy

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        if not (drawn := draw_won(cls, rng, options, strategy="a1")):
            return None
        won, expression = drawn
        is_spoilt = rng.random() < 1 / 2
        for _ in range(20):
            text = as_written(expression, won)
            strategy = Strategy(won, spoil(rng, text, won) if is_spoilt else text)
            with suppress(OverBudget, ValueError):
                sets = cell_sets(strategy.text)
                is_plain = sets == cell_sets(strategy.text, least=True) and 4 <= len(sets) <= options.cells
                if is_plain and strategy.wins != is_spoilt and (play := draw_play(rng, strategy)):
                    fields = {"strategy": notation_for(won.size).write(strategy.text), "play": play}
                    return cls.model_validate(won.model_dump() | fields)
        return None

    def statement(self) -> Document:
        written = notation_for(self.size).write(self._text)
        return [self.rules(), self.figure(), definition(self), f"{self.owner}'s strategy is `{written}`."]

    @part("cell_sets", weight=2)
    def ask_cell_sets(self) -> Part[Sets]:
        def mark(given: Sets, key: Sets) -> Verdict:
            text = self._text
            with suppress(OverBudget):
                if not key <= given and given in (cell_sets(swapped(text), least) for least in (True, False)):
                    return wrong(
                        "and-or-swapped", "A cell set needs every side of an &, and one side of an |."
                    )
            subsets = 2 ** len(set(names_in(text)))
            return mark_set(self._sets, given, key | given & cell_sets(text), self._refute_set, subsets)

        prompt = "List the strategy's cell sets. You may leave out any that contains another."
        return Part(prompt, self._sets, self._least_sets, mark)

    @part("winning")
    def ask_winning(self) -> Part[str]:
        def mark(given: str, key: str) -> Verdict:
            if given == key:
                return RIGHT
            if key == "yes":
                return wrong("rejected-a-win", "The strategy wins.", feedback=self._strategy.account())
            code = "missed-block" if self._strategy.unjoined is None else "missed-gap"
            # The refutation names a cell set, and moves that another part asks for.
            return wrong(code, "The strategy does not win.", feedback=self._strategy.account())

        prompt = "Does the strategy win, from the position drawn?"
        return Part(prompt, YES_NO, lambda: _yes(self._strategy.wins), mark)

    @part("next", weight=2)
    def ask_next(self) -> Part[frozenset[str]]:
        cells = SetOf(Cell(self.size, self.size))

        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            return mark_set(cells, given, key, self._refute_move, self.empty_after_play.bit_count())

        prompt = (
            f"{self.the_play()}List every move that {self.owner if self.is_players_turn else self.rival} can "
            f"make now after which {self.owner} can force the expression, whether or not its cell sets join."
        )
        return Part(prompt, cells, lambda: frozenset(map(self.name_of, each(self._keeping_moves))), mark)

    def solution(self) -> Document:
        sets = [
            [self._sets.item.write(names), _yes(self.board.joins(self.side, self.stones | self.cells(names)))]
            for names in self._sets.ordered(self._least_sets())
        ]
        moves = [
            [self.name_of(cell), self._write(self._after(cell)), _yes(cell & self._keeping_moves != 0)]
            for cell in each(cells_of(self._left))
        ]
        return [
            "Take every side of each & and one side of each |, and drop any set that contains another.",
            Table(header=["Cell set", "Joins the borders"], rows=sets),
            *self._strategy.account(),
            f"{self.the_play()}Making {self.owner}'s cells true and {self.rival}'s false leaves "
            f"`{self._write(self._left)}`. A move on any other cell changes nothing.",
            self.figure(self.line, marked=self._keeping_moves),
            *([Table(header=["Next move", "Leaves", "Can be forced"], rows=moves)] if moves else []),
            f"The moves that keep it forceable are marked: **{self.listed(self._keeping_moves) or 'none'}**.",
        ]

    def difficulty(self) -> int:
        """The cells written in the minimal cell sets."""
        return sum(map(len, self._least_sets()))

    @cached_property
    def _text(self) -> Written:
        return notation_for(self.size).read(self.strategy)

    @property
    def _strategy(self) -> Strategy:
        """A fresh one each time, since marking for a whole class must not use up one budget."""
        return Strategy(self, self._text)

    @property
    def _sets(self) -> CellSets:
        return CellSets(CellSet(Cell(self.size, self.size)))

    def _least_sets(self) -> Sets:
        # The whole list is accepted too, so it must be within budget as well.
        sets = cell_sets(self._text)
        least = frozenset(cells for cells in sets if not any(other < cells for other in sets))
        if sum(map(len, least)) > LONGEST_KEY:
            raise OverBudget(f"the cell sets have more than {LONGEST_KEY:,} cells between them")
        return least

    @cached_property
    def _left(self) -> Expression:
        first, second = self.cells(self.play[::2]), self.cells(self.play[1::2])
        return settle(self._strategy.goal, *((first, second) if self.moves_first else (second, first)))

    @cached_property
    def _keeping_moves(self) -> Cells:
        return Referee().keeping_moves(self._left, self.empty_after_play, self.is_players_turn)

    def _after(self, move: Cells) -> Expression:
        return after(self._left, move, self.is_players_turn)

    def _write(self, expression: Expression) -> str:
        constants: dict[Expression, str] = {TRUE: "true", FALSE: "false"}
        return constants.get(expression) or notation_for(self.size).write(as_written(expression, self))

    def _refute_set(self, names: frozenset[str]) -> Verdict:
        written = self._sets.item.write(names)
        if any(names < cells for cells in self._least_sets()):
            return wrong("part-of-a-set", f"{written} is not enough to make the expression true.")
        return wrong("not-a-cell-set", f"{written} is no term of the expansion.")

    def _refute_move(self, name: str) -> Verdict:
        if not (cell := self.cells([name]) & self.empty_after_play):
            return wrong("occupied-cell", f"{name} already has a stone.")
        line = [cell, *Referee().line(self._after(cell), not self.is_players_turn)]
        # The blocking move is usually the one that the student missed, so only the feedback shows it.
        hint = f"After {name}, {self.rival} can block the expression."
        shown = f"{hint} After {self.names(line)}, every cell set has a stone of {self.rival}'s:"
        code = "can-be-blocked" if cell & cells_of(self._left) else "idle-move"
        return wrong(code, hint, feedback=[shown, self.figure([*self.line, *line])])
