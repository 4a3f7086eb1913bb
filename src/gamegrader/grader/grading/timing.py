"""Each student's dates and time limit, and when marks and solutions may be shown."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from gamegrader.grader.grading.facts import (
    ExtraTime,
    Kind,
    Policy,
    QuestionPolicy,
    Ruling,
    Sitting,
    Started,
    Student,
)
from gamegrader.grader.support import times

_NO_EXTRA = ExtraTime()


class StudentPolicy(NamedTuple):
    """What holds for one student."""

    due: datetime | None
    closes: datetime | None
    """Once they have started, it is when their time runs out, which can be before `due`."""
    rulings: Sequence[Ruling]
    sitting: Sitting = Sitting()
    time_limit: Fraction | None = None
    """In minutes, with any extra."""
    has_started: bool = True
    """Also true where there is nothing to start."""
    not_asked: frozenset[int] = frozenset()
    """The questions of pools that went to others."""


def policy_for(policy: Policy, student: Student) -> StudentPolicy:
    own = _with_dates(policy, student)
    return own._replace(not_asked=policy.not_asked(student.work)) if policy.pools else own


def _with_dates(policy: Policy, student: Student) -> StudentPolicy:
    start, extra = policy.starts.get(student.id), policy.accommodations.get(student.id, _NO_EXTRA)
    section = start.section if start else student.section
    sitting = policy.windows.get(section.casefold()) or policy.usual_sitting
    if not (policy.rulings or policy.needs_start) and extra is _NO_EXTRA:
        return StudentPolicy(sitting.due, sitting.closes, [], sitting)
    general = [r for r in policy.rulings.get(None, ()) if reaches(r, student.id, student.section)]
    return _own_policy(policy, sitting, extra, sorted([*general, *policy.rulings.get(student.id, ())]), start)


def _own_policy(
    policy: Policy, sitting: Sitting, extra: ExtraTime, rulings: Sequence[Ruling], start: Started | None
) -> StudentPolicy:
    """Of several dates, the latest holds. Extra minutes move the dates too, so that all can be used."""
    due, closes, limit = sitting.due, sitting.closes, policy.time_limit
    if extra.extra_days:
        due, closes = (at and times.days_later(at, extra.extra_days, policy.timezone) for at in (due, closes))
    due, closes = _extended(due, rulings, "due"), _extended(closes, rulings, "closes")
    if limit:
        more = limit * (extra.time_factor - 1) + _minutes_added(rulings)
        due, closes, limit = due and due + _span(more), closes and closes + _span(more), limit + more
        runs_out = start.at.replace(microsecond=0) + _span(limit) if start else None
        closes = min(filter(None, (closes, runs_out)), default=None)
        due, closes = _reopened(due, closes, rulings, start, runs_out)
    return StudentPolicy(due, closes, rulings, sitting, limit, bool(start) or not policy.needs_start)


def _reopened(
    due: datetime | None,
    closes: datetime | None,
    rulings: Sequence[Ruling],
    start: Started | None,
    runs_out: datetime | None,
) -> tuple[datetime | None, datetime | None]:
    """The due and closing times after each reopening. `runs_out` is when the student's own clock does."""
    for ruling in (each for each in rulings if each.kind == Kind.REOPEN):
        until = datetime.fromisoformat(ruling.details["until"]) + _span(_minutes_added(rulings, ruling.id))
        was_absent = ruling.details.get("before_start")
        if was_absent and runs_out:
            until = min(until, runs_out)
        # Going on does not excuse a late start.
        if was_absent or not (start and is_past(due, start.at)):
            due = due and max(due, until)
        closes = closes and max(closes, until)
    return due, closes


def _minutes_added(rulings: Sequence[Ruling], after: int = 0) -> Fraction:
    added = (Fraction(r.details["minutes"]) for r in rulings if r.kind == Kind.ADD_MINUTES and r.id > after)
    return sum(added, Fraction(0))


def _span(minutes: Fraction) -> timedelta:
    return timedelta(seconds=ceil(60 * minutes))


def _extended(usual: datetime | None, rulings: Sequence[Ruling], name: str) -> datetime | None:
    granted = (r.details[name] for r in rulings if r.kind == Kind.EXTEND and r.details.get(name))
    return usual and max([usual, *map(datetime.fromisoformat, granted)])


def reaches(ruling: Ruling, member_id: int, section: str) -> bool:
    """What a section was granted stays with a student who then moves to another."""
    is_member = ruling.section in (None, section.casefold()) or member_id in ruling.details.get("members", ())
    return is_member and ruling.member_id in (None, member_id)


def is_past(deadline: datetime | None, at: datetime) -> bool:
    """A deadline includes the whole of its last second."""
    return deadline is not None and at > deadline and at.replace(microsecond=0) > deadline


def has_opened(student_policy: StudentPolicy, at: datetime) -> bool:
    return student_policy.sitting.opens is None or student_policy.sitting.opens <= at


def may_see_questions(student_policy: StudentPolicy, at: datetime) -> bool:
    return student_policy.has_started and has_opened(student_policy, at)


def takes_answers(
    policy: Policy, student_policy: StudentPolicy, question: QuestionPolicy, at: datetime
) -> bool:
    """A gate can be answered late, or the whole assignment would be lost with it."""
    is_online = not policy.is_paper and may_see_questions(student_policy, at)
    return is_online and (question.is_gate or not is_past(student_policy.closes, at))


def last_close(policy: Policy, member_id: int | None = None) -> datetime | None:
    """When the last sitting closes, with what any whole section was granted, and what that member was."""
    last = max(
        [policy.usual_sitting, *policy.windows.values()], key=lambda each: (not each.closes, each.closes)
    )
    rulings = [ruling for whose in {None, member_id} for ruling in policy.rulings.get(whose, ())]
    return _own_policy(
        policy, last, policy.accommodations.get(member_id or 0, _NO_EXTRA), rulings, None
    ).closes


def marks_are_released(policy: Policy, student_policy: StudentPolicy, at: datetime) -> bool:
    """With several sittings, nothing releases them before the last closes, or the student's own time ends."""
    if policy.windows and not (is_past(last_close(policy), at) and is_past(student_policy.closes, at)):
        return False
    if policy.marks_released_at or policy.is_paper:
        return policy.marks_released_at is not None
    return policy.feedback == "immediate" or (
        policy.feedback == "after-due" and is_past(student_policy.due, at)
    )


def class_has_finished(policy: Policy, at: datetime) -> bool:
    """Whether the last extension or accommodation has run out, or staff have released the solutions."""
    if policy.solutions_released_at:
        return not policy.windows or is_past(last_close(policy), at)
    return all(
        is_past(last_close(policy, each), at) for each in (None, *policy.rulings, *policy.accommodations)
    )
