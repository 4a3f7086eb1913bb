"""The rules of grading, as pure functions. The page, the API and every export call these."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from gamegrader.generators.marking import Status


class Entry(NamedTuple):
    """One answer that counts, with its latest mark. The status is None until a worker has marked it."""

    batch_id: int | None
    status: str | None
    score: Fraction | None


class State(StrEnum):
    """A whole is in the last of these that any of its parts is in."""

    MISSING = "missing"
    MARKED = "marked"
    MARKING = "marking"
    AWAITING_STAFF = "awaiting staff"


class Grade(NamedTuple):
    points: Fraction
    state: State


def part_grade(worth: Fraction, entries: Sequence[Entry]) -> Grade:
    """The latest batch from staff counts if there is one, and otherwise the student's attempts: the best."""
    latest_batch = max((entry.batch_id for entry in entries if entry.batch_id), default=None)
    counting = [entry for entry in entries if entry.batch_id == latest_batch]
    best = max((entry.score for entry in counting if entry.score), default=Fraction(0))
    statuses = {entry.status for entry in counting}
    if best < 1 and Status.REVIEW in statuses:
        return Grade(worth * best, State.AWAITING_STAFF)
    if best < 1 and None in statuses:
        return Grade(worth * best, State.MARKING)
    return Grade(worth * best, State.MARKED if counting else State.MISSING)


def total(grades: Iterable[Grade]) -> Grade:
    points, states = zip(Grade(Fraction(0), State.MISSING), *grades, strict=True)
    return Grade(sum(points, Fraction(0)), max(states, key=list(State).index))


def attempts_allowed(
    for_assignment: int, for_question: int | None, for_part: int | None, few_choices: bool
) -> int:
    return for_part or (1 if few_choices else for_question or for_assignment)


def is_open(opens: datetime | None, closes: datetime | None, at: datetime) -> bool:
    return (opens is None or opens <= at) and (closes is None or at <= closes)


def marks_are_released(
    feedback: str, due: datetime | None, released_at: datetime | None, at: datetime
) -> bool:
    is_past_due = due is not None and at > due
    return feedback == "immediate" or released_at is not None or (feedback == "after-due" and is_past_due)
