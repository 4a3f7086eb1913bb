"""The problem type `impartial.outcomes`."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import Annotated, Self

from pydantic import Field, field_validator
from sympy import Rational

from gamegrader.generators import FOLLOW_THROUGH, NamedMistake, Part, Problem, Verdict, mark_set, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.impartial.notation import N_OR_P, OutcomesBySize, Sizes
from gamegrader.generators.games.impartial.outcome_table import Letters, OutcomeTable, TableMistake
from gamegrader.generators.games.impartial.pins import AsPins, MayShowPins, adjacent_pins
from gamegrader.generators.games.impartial.pins_figure import LARGEST_GROUP, Pins
from gamegrader.generators.games.impartial.rules import LARGEST_HEAP, stones
from gamegrader.generators.notation import Count
from gamegrader.solvers.impartial import Move, subtraction_wins

_LEFT_IN_EXAMPLE = 6


class Mistake(NamedMistake):
    LISTED_DIFFERENCES = "Lists the sizes where the outcomes differ."
    OUTCOMES_DIFFER = "Lists a size where the outcomes differ."
    NOT_IN_TABLE = "Lists a size outside the table."


class Outcomes(MayShowPins):
    """Classify the heaps of a subtraction game as N or P, in normal and in misère play.

    A table is typed as `P N N P`, `PNNP`, `0:P, 1:N` or `P: 0, 3`, with `L` and `W` too. An entry that
    follows from the student's own earlier ones is right, so long as the table starts from the right ending
    rule. One slip costs one entry, but three (an eighth of a long table) earn nothing, since another game's
    table does that well.

    `same` takes ranges such as `6-9`, earns partial credit as a set, and follows through from tables that
    each earn at least half marks.

    With `pins`, the heap is a row of pins that are knocked down from one end.
    """

    name = "impartial.outcomes"
    title = "N and P positions"
    mistakes = TableMistake.meanings() | Mistake.meanings()

    take: tuple[Annotated[int, Field(ge=1, le=LARGEST_HEAP, strict=True)], ...] = Field(
        min_length=1, max_length=20, description="How many stones a move may take.", examples=[[1, 2, 6]]
    )
    upto: int = Field(ge=1, le=LARGEST_HEAP, strict=True, description="The largest heap.", examples=[12])

    @field_validator("take")
    @classmethod
    def sort_amounts(cls, take: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(take)))

    class Options(Problem.Options):
        amounts: int = Field(5, ge=2, le=6, description="The most amounts that a move can choose from.")
        largest: int = Field(20, ge=4, le=30, description="The most stones that a move takes.")
        upto: int = Field(24, ge=8, le=60, description="The largest heap.")
        pins: AsPins = False

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        allowed = range(1, min(options.largest, options.upto - 2) + 1)
        most = min(options.amounts, len(allowed))
        take = sorted(rng.sample(allowed, max(2, most - rng.choice((0, 0, 0, 0, 0, 1, 1, 2)))))
        tables = partial(_both_tables, upto=options.upto)
        # An amount that changes neither table would make this a classmate's question in disguise.
        is_padded = any(tables(fewer) == tables(take) for fewer in combinations(take, len(take) - 1))
        problem = cls(take=tuple(take), upto=options.upto, pins=options.pins)
        return None if is_padded or 6 * take[0] > max(options.upto, 12) or not problem._same() else problem

    def statement(self) -> Document:
        move = f"with one heap. A move takes exactly {stones(self.take)}"
        if self.pins:
            move = (
                f"with one group of pins in a row. A move knocks down {adjacent_pins(self.take)} at one end"
            )
        rules = (
            f"Two players take turns {move}, and never more than the heap has. In **normal** play, a player "
            "who cannot move loses. In **misère** play, a player who cannot move wins"
            f"{', even if stones remain' if self.take[0] > 1 else ''}."
        )
        definition = "A size is **N** if the player to move can force a win, and **P** if not."
        return self.worded([rules, *(self._example() if self.pins else ()), definition])

    @part("normal", weight=2, title="Normal play")
    def ask_normal(self) -> Part[Letters]:
        return self._ask_table(misere=False)

    @part("misere", weight=2, title="Misère play")
    def ask_misere(self) -> Part[Letters]:
        return self._ask_table(misere=True)

    @part("same", title="Same outcome")
    def ask_same(self) -> Part[frozenset[Rational]]:
        sizes, every = Sizes(Count(), self.upto), frozenset(map(Rational, range(self.upto + 1)))

        def refute(size: Rational) -> Verdict:
            if size not in every:
                return Mistake.NOT_IN_TABLE(f"{size} is not a size from 0 to {self.upto}.")
            return Mistake.OUTCOMES_DIFFER(f"The two outcomes differ at {size}.")

        def mark(given: frozenset[Rational], key: frozenset[Rational], *tables: Letters | None) -> Verdict:
            if given != key and given == self._same(*tables):
                return FOLLOW_THROUGH
            if given and given == every - key:
                hint = refute(min(given)).hint
                return Mistake.LISTED_DIFFERENCES(*hint, feedback=["Those are the sizes where they differ."])
            return mark_set(sizes, given, key, refute, candidates=len(every))

        prompt = f"Which sizes from 0 to {self.upto} have the same outcome in normal and in misère play?"
        return Part(prompt, sizes, self._same, mark, follows=("normal", "misere"))

    def solution(self) -> Document:
        normal, misere = self._table(False), self._table(True)
        rows = [
            [str(heap), ", ".join(map(str, normal.reached(heap))), *reasons]
            for heap, reasons in enumerate(zip(normal.reasons(), misere.reasons(), strict=True))
        ]
        working: Document = [
            "A heap with no move is P in normal play and N in misère play. From there one rule fills in both "
            "tables: a size is N if some move leaves a P, and P if every move leaves an N.",
            Table(header=["n", "A move leaves", "Normal", "Misère"], rows=rows),
            f"The sizes where the outcomes agree: {Sizes(Count()).write(self._same())}.",
        ]
        return self.worded(working)

    def difficulty(self) -> int:
        """The moves to look at."""
        return sum(len(self._table(False).reached(heap)) for heap in range(self.upto + 1))

    def _example(self) -> Document:
        """The smallest move, on a row of pins."""
        size = min(self.upto, self.take[0] + _LEFT_IN_EXAMPLE, LARGEST_GROUP)
        if (left := size - self.take[0]) < 0:
            return []
        return [
            f"For example, this move in a group of {size} leaves {left}:",
            Pins.of([size], Move(size, (left,))),
        ]

    def _table(self, misere: bool) -> OutcomeTable:
        return OutcomeTable(self.take, self.upto, misere)

    def _ask_table(self, misere: bool) -> Part[Letters]:
        prompt = (
            f"In {'misère' if misere else 'normal'} play, give N or P for each size from 0 to {self.upto}."
        )
        table = self._table(misere)
        return Part(prompt, OutcomesBySize(N_OR_P, self.upto + 1), table.letters, table.mark)

    def _same(self, normal: Letters | None = None, misere: Letters | None = None) -> frozenset[Rational]:
        """The sizes where two tables agree. A student's table is used only if it earns half marks."""
        first, second = (
            given if given and 2 * table.mark(given, table.letters()).score >= 1 else table.letters()
            for table, given in ((self._table(False), normal), (self._table(True), misere))
        )
        return frozenset(Rational(n) for n in range(self.upto + 1) if first[n] == second[n])


def _both_tables(take: Sequence[int], upto: int) -> list[list[bool]]:
    return [subtraction_wins(take, upto, misere) for misere in (False, True)]
