"""The N and P positions of a subtraction game, and how a student's table of them is marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from gamegrader.generators import MistakenAnswers, NamedMistake, Verdict, by_entry, diagnose, wrong_entries
from gamegrader.generators.games.impartial.working import slip_tables
from gamegrader.solvers.impartial import is_win, subtraction_wins

Letters = tuple[str, ...]


class TableMistake(NamedMistake):
    NORMAL_RULE_IN_MISERE = "Gives the normal table for misère play."
    MISERE_RULE_IN_NORMAL = "Gives the misère table for normal play."
    FLIPPED_NORMAL_TABLE = "Takes the misère table to be the opposite of the normal one."
    N_AND_P_SWAPPED = "Writes N for P and P for N."
    ANY_AMOUNT_TAKEN = "Lets a move take any number up to the largest in the set."
    END_MISJUDGED = "Gives the wrong outcome to a heap with no move."
    WIN_MISSED = "Marks a heap P although a move reaches a P."
    NO_WINNING_MOVE = "Marks a heap N although every move reaches an N."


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
        # With follow-through, another game's table has only a few slips, as has a run of one letter.
        worthless = min(max(3, len(key) // 8), *map(key.count, "NP"))
        guessed = Fraction(max(worthless, 1), len(key))
        return by_entry(self._refute_table, slips=self._slips, guessed=guessed)(given, key)

    def _other(self) -> Letters:
        """The table under the other ending rule."""
        return replace(self, misere=not self.misere).letters()

    def _slips(self, given: Letters, key: Letters) -> list[int]:
        untrue, wins = wrong_entries(given, key), [letter == "N" for letter in given]
        # The other table follows from its own start, so follow-through would pay for copying it.
        if given[0] != key[0] or given[self.take[0] :] == self._other()[self.take[0] :]:
            return untrue
        return [heap for heap in untrue if wins[heap] != is_win(heap, self.take, wins, self.misere)]

    def _refute_table(self, given: Letters, key: Letters, slips: list[int]) -> Verdict:
        first_slip = self._refute_entry(slips[0], given)
        verdict = diagnose(given, self._mistaken(key), first_slip).explained(*slip_tables(given, key, slips))
        # Naming a whole table's mistake would give the key away, so only the feedback does.
        return replace(verdict, hint=first_slip.hint)

    def _mistaken(self, key: Letters) -> MistakenAnswers[Verdict]:
        if self.misere:
            yield TableMistake.NORMAL_RULE_IN_MISERE("That is the table for normal play."), self._other()
            why = (
                "That is the opposite of the normal table, but only the heaps with no move are sure to flip."
            )
            yield TableMistake.FLIPPED_NORMAL_TABLE(why), _flipped(self._other())
        else:
            yield TableMistake.MISERE_RULE_IN_NORMAL("That is the table for misère play."), self._other()
        why = "N and P are swapped: N is a win for the next player to move."
        yield TableMistake.N_AND_P_SWAPPED(why), _flipped(key)
        why = f"That lets a move take any number up to {self.take[-1]}."
        yield TableMistake.ANY_AMOUNT_TAKEN(why), replace(self, take=range(1, self.take[-1] + 1)).letters()

    def _refute_entry(self, heap: int, given: Letters) -> Verdict:
        """Refute the first slip, before which the student's table is the true one."""
        if not self.reached(heap):
            return TableMistake.END_MISJUDGED(f"A heap of {heap} has no move. Who wins then?")
        if given[heap] == "N":
            return TableMistake.NO_WINNING_MOVE(f"You have {heap} as N, but no move from it leaves a P.")
        left = next(left for left in self.reached(heap) if given[left] == "P")
        hint = f"You have both {heap} and {left} as P, but a move leads from one to the other."
        return TableMistake.WIN_MISSED(hint)


def _flipped(table: Letters) -> Letters:
    return tuple("P" if letter == "N" else "N" for letter in table)
