"""The problem type `chomp.winning-bite`."""

from random import Random
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.notation import Count, OrNone
from gamegrader_chomp.figure import ChompBar
from gamegrader_chomp.notation import Bite
from gamegrader_chomp.rules import MOST_COLUMNS, MOST_ROWS, Bar, after_bite, bites, winning_bites

RULES = (
    "A bite eats one square, with all those below it and to its right. "
    "Nobody may eat the poisoned square, a1, and a player who cannot bite loses."
)


class Mistake(NamedMistake):
    COUNTED_POISON = "The poisoned square counted as a bite.", "Nobody may eat the poisoned square."
    MISCOUNTED = "Any other count."
    MISSED_WIN = "“None”, where a bite wins.", "There is a winning bite."
    ILLEGAL_BITE = "A square that cannot be bitten."
    LOSING_BITE = "A bite that does not win."


class ChompWinningBite(Problem):
    """Count the moves of a Chomp position, and find one that wins.

    Any winning bite is right.
    """

    name = "chomp.winning-bite"
    mistakes = Mistake.meanings()
    has_few_instances = True

    rows: Bar

    class Options(Problem.Options):
        rows: int = Field(5, ge=2, le=MOST_ROWS, description="How many rows.")
        columns: int = Field(9, ge=4, le=MOST_COLUMNS, description="The most squares in a row.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        rows = tuple(sorted((rng.randint(1, options.columns) for _ in range(options.rows)), reverse=True))
        # A guess must seldom pay, and c1 and a3 win far more often than other bites.
        is_fair = len(wins := winning_bites(rows)) == 1 and wins[0] not in ("c1", "a3")
        return cls(rows=rows) if is_fair else None

    def statement(self) -> Document:
        return [f"You are to move in Chomp. {RULES}", ChompBar(rows=self.rows)]

    @part("count")
    def ask_count(self) -> Part[Rational]:
        mark = by_key(
            Mistake.MISCOUNTED("There are not {given} bites."),
            mistaken=lambda key: {Mistake.COUNTED_POISON: key + 1},
        )
        return Part("How many bites are there?", Count(), lambda: Rational(len(bites(self.rows))), mark)

    @part("bite", weight=4)
    def ask_bite(self) -> Part[str | None]:
        def mark(given: str | None, key: str | None) -> Verdict:
            if given == key or given in winning_bites(self.rows):
                return RIGHT
            if given is None:
                return Mistake.MISSED_WIN()
            if given not in bites(self.rows):
                return Mistake.ILLEGAL_BITE(f"{given} cannot be bitten.")
            # The reply may be a winning bite now too, so it waits until no attempt is left.
            left = after_bite(self.rows, given)
            reply = [f"Your opponent bites {winning_bites(left)[0]} of this, and wins.", ChompBar(rows=left)]
            return Mistake.LOSING_BITE("Your opponent then has a winning bite.", feedback=reply)

        notation = OrNone(Bite(len(self.rows), self.rows[0], empty=tuple(bites(self.rows))))
        return Part("Which bite wins?", notation, lambda: min(winning_bites(self.rows), default=None), mark)

    def solution(self) -> Document:
        replies = {square: winning_bites(after_bite(self.rows, square)) for square in bites(self.rows)}
        rows = [[square, ", ".join(wins) or "none, so this bite wins"] for square, wins in replies.items()]
        return [
            f"There are {len(replies)} bites. One wins if it leaves the opponent no winning reply.",
            Table(header=["Bite", "Winning replies"], rows=rows),
        ]

    def difficulty(self) -> int:
        return sum(self.rows)
