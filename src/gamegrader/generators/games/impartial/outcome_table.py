"""The N and P positions of a subtraction game, and how a student's table of them is marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from gamegrader.generators import RIGHT, Verdict, table_score
from gamegrader.generators.games.impartial.working import slip_tables
from gamegrader.solvers.impartial import is_win, subtraction_wins

Letters = tuple[str, ...]


@dataclass(frozen=True)
class OutcomeTable:
    take: Sequence[int]
    upto: int
    misere: bool

    def letters(self) -> Letters:
        return tuple("N" if wins else "P" for wins in subtraction_wins(self.take, self.upto, self.misere))

    def reached(self, heap: int) -> list[int]:
        return [heap - taken for taken in self.take if taken <= heap]

    def reasons(self) -> Iterator[str]:
        letters = self.letters()
        for heap, letter in enumerate(letters):
            wins = (f"{left} is P" for left in self.reached(heap) if letters[left] == "P")
            yield f"{letter} ({next(wins, 'all are N') if self.reached(heap) else 'no move'})"

    def mark(self, given: Letters, key: Letters) -> Verdict:
        if given == key:
            return RIGHT
        slips = [heap for heap in range(len(key)) if given[heap] != key[heap]]
        # The other table follows from its own start, so follow-through would pay for copying it.
        if given[0] == key[0] and given[self.take[0] :] != self._other()[self.take[0] :]:
            wins = [letter == "N" for letter in given]
            slips = [heap for heap in slips if wins[heap] != is_win(heap, self.take, wins, self.misere)]
        code, hint = self._refute(slips[0], given)
        # Naming one of these would hand over the key, so only the feedback does.
        named = ((mistake, why) for mistake, table, why in self._mistaken(key) if table == given)
        code, why = next(named, (code, hint))
        # With follow-through, another game's table has only a few slips, as has a run of one letter.
        worthless = min(max(3, len(key) // 8), *map(key.count, "NP"))
        score = table_score(len(slips), len(key), Fraction(max(worthless, 1), len(key)))
        return Verdict(score, code, [hint], [why, *slip_tables(given, key, slips)])

    def _other(self) -> Letters:
        return replace(self, misere=not self.misere).letters()

    def _mistaken(self, key: Letters) -> Iterator[tuple[str, Letters, str]]:
        if self.misere:
            yield "normal-rule-in-misere", self._other(), "That is the table for normal play."
            why = (
                "That is the opposite of the normal table, but only the heaps with no move are sure to flip."
            )
            yield "flipped-normal-table", _flipped(self._other()), why
        else:
            yield "misere-rule-in-normal", self._other(), "That is the table for misère play."
        yield "n-and-p-swapped", _flipped(key), "N and P are swapped: N is a win for the next player to move."
        unlimited = replace(self, take=range(1, self.take[-1] + 1)).letters()
        yield "any-amount-taken", unlimited, f"That lets a move take any number up to {self.take[-1]}."

    def _refute(self, heap: int, given: Letters) -> tuple[str, str]:
        """For the first slip, before which the student's table is the true one."""
        if not self.reached(heap):
            return "end-misjudged", f"A heap of {heap} has no move. Who wins then?"
        if given[heap] == "N":
            return "no-winning-move", f"You have {heap} as N, but no move from it leaves a P."
        left = next(left for left in self.reached(heap) if given[left] == "P")
        return "win-missed", f"You have both {heap} and {left} as P, but a move leads from one to the other."


def _flipped(table: Letters) -> Letters:
    return tuple("P" if letter == "N" else "N" for letter in table)
