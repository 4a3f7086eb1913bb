"""The problem type `matrix.dominance`."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, StrictBool

from gamegrader.generators import NamedMistake, Part, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.explanations.payoffs import vector
from gamegrader.generators.games.matrix.position import BimatrixPosition, random_game
from gamegrader.generators.games.matrix.pure_notation import Choice
from gamegrader.generators.notation import SetOf
from gamegrader.solvers.bimatrix import Game
from gamegrader.solvers.dominance import Removal, removals
from gamegrader.solvers.matrix import OTHER, average, lines

_MIXED = "Whether a mix of strategies may dominate."


class Mistake(NamedMistake):
    STOPPED_EARLY = (
        "Stopped while something was still dominated.",
        "After each removal, compare what is left again.",
    )
    WEAK_DOMINANCE = "Removed weakly dominated strategies.", "A tie in any comparison saves a strategy."
    MIXES_MISJUDGED = "Used mixes where they are barred, or the reverse.", "Read again what may dominate."
    OTHERS_PAYOFFS = "Compared the opponent's payoffs.", "Each player compares their own payoffs."
    LISTED_REMOVED = "Listed the strategies that are removed.", "List those that survive."
    WRONG_SURVIVORS = "Any other set.", "Those are not the ones that survive."


class Dominance(BimatrixPosition):
    """Remove strictly dominated strategies again and again, and say which survive.

    Each part is right or wrong as a whole, and has one attempt. A generated game takes three rounds or more,
    and removing weakly dominated strategies too would leave other ones.
    """

    name = "matrix.dominance"
    title = "Dominated strategies"
    mistakes = Mistake.meanings()

    mixed: StrictBool = Field(False, description=_MIXED)

    class Options(BimatrixPosition.Options):
        rows: int = Field(4, ge=3, le=5, description="How many rows.")
        cols: int = Field(4, ge=3, le=5, description="How many columns.")
        largest: int = Field(9, ge=5, le=30, description="Payoffs run from 0 to largest.")
        mixed: bool = Field(False, description=_MIXED)

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        fields = random_game(rng, options)
        game = Game(fields["row_payoffs"], fields["column_payoffs"])
        strict = removals(game, "strict")
        removed = removals(game, "mixed") if options.mixed and strict else strict
        if not removed or removed[-1].round < 3:
            return None
        mistaken = strict if options.mixed else removals(game, "weak")
        return cls(**fields, mixed=options.mixed) if len(mistaken) != len(removed) else None

    def statement(self) -> Document:
        rival = (
            "another of that player's, or some **mix** of them,"
            if self.mixed
            else "**one** other (not a mix)"
        )
        return [
            *super().statement(),
            f"A strategy is strictly dominated if {rival} pays its player more against all that the opponent "
            "has left. Remove such rows and columns until there are none.",
        ]

    @part("rows")
    def ask_rows(self) -> Part[frozenset[int]]:
        return self._ask("row")

    @part("columns")
    def ask_columns(self) -> Part[frozenset[int]]:
        return self._ask("column")

    def solution(self) -> Document:
        rows, columns = (", ".join(map(str, sorted(self._left(side, self._removals)))) for side in OTHER)
        steps = ["\n".join(map(self._reason, self._removals))] if self._removals else []
        return [*steps, f"Nothing that is left is dominated. Rows: **{rows}**. Columns: **{columns}**."]

    def difficulty(self) -> int:
        """The removals, with a mix counting for each of its strategies."""
        return sum(len(removal.by) for removal in self._removals)

    @cached_property
    def _removals(self) -> list[Removal]:
        return removals(self.game, "mixed" if self.mixed else "strict")

    def _left(self, side: str, removed: list[Removal]) -> frozenset[int]:
        gone = {each.choice + 1 for each in removed if each.side == side}
        return frozenset(range(1, len(lines(self.row_payoffs, side)) + 1)) - gone

    def _ask(self, side: str) -> Part[frozenset[int]]:
        every = self._left(side, [])

        def mistaken(key: frozenset[int]) -> Iterator[tuple[Mistake, frozenset[int]]]:
            yield Mistake.WEAK_DOMINANCE, self._left(side, removals(self.game, "weak"))
            yield (
                Mistake.MIXES_MISJUDGED,
                self._left(side, removals(self.game, "strict" if self.mixed else "mixed")),
            )
            yield from (
                (Mistake.STOPPED_EARLY, self._left(side, self._removals[:n]))
                for n in range(len(self._removals))
            )
            yield Mistake.LISTED_REMOVED, every - key
            yield (
                Mistake.OTHERS_PAYOFFS,
                self._left(side, removals(Game(self.column_payoffs, self.row_payoffs), "strict")),
            )

        notation = SetOf(Choice(side, len(every), self.names), among=sorted(every))
        mark = by_key(Mistake.WRONG_SURVIVORS(), mistaken=mistaken, working=self.solution)
        return Part(
            f"Which {side}s survive?",
            notation,
            lambda: self._left(side, self._removals),
            mark,
            one_attempt=True,
        )

    def _reason(self, removal: Removal) -> str:
        _, side, choice, by, against = removal
        payoffs = lines(self.game.matrix(side), side)
        better = [average(list(by.values()), [payoffs[rival][reply] for rival in by]) for reply in against]
        rival = " and ".join(f"{p} of " * (p != 1) + f"{side} {rival + 1}" for rival, p in by.items())
        return (
            f"- Remove {side} {choice + 1}. Against {OTHER[side]}{'s' * (len(against) > 1)} "
            f"{', '.join(str(reply + 1) for reply in against)} it pays "
            f"{vector([payoffs[choice][reply] for reply in against])}, and {rival} pays {vector(better)}."
        )
