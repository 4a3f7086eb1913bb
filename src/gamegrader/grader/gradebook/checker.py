"""Marking stored answers, with cached keys and whichever correction of the key is in force."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

from sqlalchemy.orm import Session

from gamegrader.generators import Problem
from gamegrader.generators.documents import Table
from gamegrader.generators.marking import Outcome, Reading, Status, mark, model_answer, value_read
from gamegrader.grader.assignments.snapshots import (
    InstanceSnapshot,
)
from gamegrader.grader.db.models import NewMark
from gamegrader.grader.gradebook import answer_keys
from gamegrader.grader.grading.facts import Handling, Ruling
from gamegrader.grader.support.tables.dates import may_be_date

_NOTICE = ["The automatic check did not finish. Staff will mark this."]
NOT_CHECKED = Outcome(Status.REVIEW, "not-checked", hint=_NOTICE, feedback=_NOTICE)
_DATE = ["This looks like a date, which a spreadsheet may have made of the answer. Staff will mark it."]


class Markable(Protocol):
    """What marking needs of an `Answer`."""

    @property
    def part(self) -> str: ...
    @property
    def raw(self) -> str: ...
    @property
    def read_as(self) -> str | None: ...
    @property
    def handling(self) -> str: ...
    @property
    def context(self) -> dict[str, Any]: ...


class Checker:
    """It remembers, so answers can be marked outside a transaction and asked for again inside it."""

    def __init__(self) -> None:
        self._keys: dict[str, dict[str, str]] = {}
        self._solved: dict[tuple[str, int, str], str] = {}
        self._outcomes: dict[object, tuple[Outcome, int]] = {}
        self._last: tuple[object, Problem] | None = None

    def load_keys(self, db: Session, instances: Iterable[InstanceSnapshot]) -> None:
        self._keys |= answer_keys.cached(
            db, [instance for instance in instances if instance.fingerprint not in self._keys]
        )

    def store_keys(self, db: Session) -> None:
        answer_keys.store(db, self._solved)

    def problem(self, instance: InstanceSnapshot, key_fields: Mapping[str, Any] | None = None) -> Problem:
        """The parts of one instance come together, so the last one is worth keeping."""
        asked = instance.fingerprint, key_fields or {}
        if not self._last or self._last[0] != asked:
            self._last = asked, instance.load(key_fields)
        return self._last[1]

    def mark(
        self,
        instance: InstanceSnapshot,
        answer: Markable,
        correction: Ruling | None,
        reading: Reading | Outcome | None = None,
    ) -> NewMark:
        key_fields, precision = correction.details["key"] if correction else {}, instance.question.precision
        answers = answer.context | {answer.part: answer.raw}
        asked = instance.fingerprint, repr(key_fields), precision, answer.part, *answers.items()
        if asked not in self._outcomes:
            problem = self.problem(instance, key_fields)
            # A corrected key may change how an answer is read.
            known = (None, None) if correction else (self._key(instance, problem, answer.part), reading)
            self._outcomes[asked] = mark(problem, answer.part, answers, precision, *known), problem.version
        outcome, version = self._outcomes[asked]
        if outcome.status == Status.UNREADABLE:
            # The typist may be at fault, or an earlier reader may have taken it. The student is not.
            outcome = replace(outcome, status=Status.REVIEW)
        elif answer.handling == Handling.ENTERED and self._is_damaged(instance, answer, outcome):
            outcome = Outcome(Status.REVIEW, "may-be-a-date", hint=_DATE, feedback=_DATE)
        elif answer.read_as and outcome.read_as and value_read(outcome.read_as) != value_read(answer.read_as):
            # The answer keeps the reading that the student was shown, which is not the one marked here.
            now = Table(header=["It is now read as"], rows=[[outcome.read_as]])
            outcome = replace(outcome, hint=[now, *outcome.hint], feedback=[now, *outcome.feedback])
        return NewMark.of(outcome, version, correction.id if correction else None)

    def _is_damaged(self, instance: InstanceSnapshot, answer: Markable, outcome: Outcome) -> bool:
        """Whether an entry may have lost marks only because a spreadsheet turned it into a date."""
        if outcome.status not in (Status.WRONG, Status.PARTIAL) or not may_be_date(answer.raw):
            return False
        # No right way to write a large count turns into a date.
        return not re.fullmatch(r"\d{4,}", self._key(instance, self.problem(instance), answer.part) or "")

    def _key(self, instance: InstanceSnapshot, problem: Problem, part: str) -> str | None:
        known = self._keys.setdefault(instance.fingerprint, {})
        if part not in known:
            # If solving fails it fails again in `mark`, which sends the answer to staff with the reason.
            with suppress(Exception):
                known[part] = self._solved[instance.fingerprint, problem.version, part] = model_answer(
                    problem, part
                )
        return known.get(part)
