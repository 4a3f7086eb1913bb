"""A class's graded answers, with the outcome codes and readings that grades leave out."""

from collections.abc import Sequence
from functools import cached_property

from gamegrader.generators.marking import Status, value_read
from gamegrader.grader.db.models import Answer, Mark
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.gradebook.loading import ANSWER_ID, MARK_ID, AnyRow
from gamegrader.grader.grading.facts import Marked, Student
from gamegrader.grader.grading.rules import ScoredAttempt

MISTAKEN = Status.WRONG, Status.PARTIAL


class ClassAnswers(ClassWork):
    @cached_property
    def students(self) -> list[Student]:
        return loading.students_from(self.db, self.assignment, self.members, self.issued, self._rows)

    def code(self, scored: ScoredAttempt) -> str | None:
        """The checker's outcome code for an attempt, or None if staff have had the last word."""
        return self._codes[scored.basis.id] if isinstance(scored.basis, Marked) else None

    @cached_property
    def readings(self) -> dict[int, str]:
        """By answer id, the value that each was read as, once it has been marked."""
        return {row[ANSWER_ID]: value_read(row[-1]) for row in self._rows if row[MARK_ID] and row[-1]}

    @cached_property
    def _rows(self) -> Sequence[AnyRow]:
        return loading.answer_rows(self.db, self.assignment, self.members, Mark.code, Answer.read_as)

    @cached_property
    def _codes(self) -> dict[int, str]:
        return {row[MARK_ID]: row[-2] for row in self._rows}
