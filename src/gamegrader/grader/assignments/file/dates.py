"""The dates of an assignment file, with their defaults filled in, and the checks on them."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from itertools import combinations
from typing import Any

from gamegrader.grader.assignments.file.format import AssignmentKeys, WindowKeys
from gamegrader.grader.grading.facts import DATES
from gamegrader.grader.grading.points import show
from gamegrader.grader.support import times
from gamegrader.grader.support.validation import Path

Faults = Iterator[tuple[Path, str]]
Dates = dict[str, Any]

_ONLY_ONLINE = "window", "time_limit", "access_code", "shuffle"


def resolved(keys: AssignmentKeys, timezone: str) -> Dates:
    """The assignment's dates, and its `windows`. If only windows have dates, it has those of the last."""
    usual, windows = _resolved(keys, timezone), []
    for window in keys.window:
        own = _resolved(window, timezone)
        defaults = {"opens": own["opens"] or usual["opens"], "due": own["due"] or own["closes"]}
        windows.append({"section": " ".join(window.section.split())} | own | defaults)
    if windows and not usual["closes"]:
        last = max(windows, key=lambda each: each["closes"])
        usual = {name: usual[name] or last[name] for name in DATES}
    return usual | {"windows": windows}


def _resolved(keys: AssignmentKeys | WindowKeys, timezone: str) -> Dates:
    dates = {name: (at := getattr(keys, name)) and times.resolve(at, timezone) for name in DATES}
    return dates | {"closes": dates["closes"] or dates["due"]}


def faults(keys: AssignmentKeys, timezone: str) -> Faults:
    if keys.mode == "paper":
        yield from (
            ((name,), "is not for an assignment on paper") for name in _ONLY_ONLINE if getattr(keys, name)
        )
    paths: list[Path] = [(), *(("window", index) for index in range(len(keys.window)))]
    tables: list[AssignmentKeys | WindowKeys] = [keys, *keys.window]
    unreadable = [
        fault
        for path, table in zip(paths, tables, strict=True)
        for fault in _unreadable(path, table, timezone)
    ]
    yield from unreadable
    if unreadable:
        return
    usual = resolved(keys, timezone)
    sittings = [usual, *usual["windows"]]
    for path, table, dates in zip(paths, tables, sittings, strict=True):
        if any(getattr(table, name) for name in DATES):
            yield from _sitting_faults(path, table, dates, keys)
        # Its section would not see the assignment until another sitting opened.
        if usual["opens"] and not dates["opens"]:
            yield path, "needs an “opens” time, since the last sitting has one"
    sections = [window["section"].casefold() for window in usual["windows"]]
    for index, section in enumerate(sections):
        if section in sections[:index]:
            yield ("window", index, "section"), f"already has window {sections.index(section) + 1}"
    if keys.feedback == "after-due" and not usual["due"]:
        yield ("feedback",), "“after-due” needs a “due” time"
    if keys.late and not any(each["due"] and each["due"] != each["closes"] for each in sittings):
        yield ("late",), "applies between “due” and a later “closes”, so it needs both"


def _unreadable(path: Path, table: AssignmentKeys | WindowKeys, timezone: str) -> Faults:
    if path and not (table.due or table.closes):
        yield path, "needs a “due” or a “closes” time"
    for name in (name for name in DATES if getattr(table, name)):
        try:
            times.resolve(getattr(table, name), timezone)
        except ValueError as error:
            yield (*path, name), str(error)


def _sitting_faults(
    path: Path, table: AssignmentKeys | WindowKeys, dates: Dates, keys: AssignmentKeys
) -> Faults:
    moments: dict[str, datetime] = {name: dates[name] for name in DATES if dates[name]}
    written = [name for name in moments if getattr(table, name) or name == "opens"]
    for earlier, later in combinations(written, 2):
        if moments[later] < moments[earlier]:
            yield (*path, later), f"is before “{earlier}”"
    if keys.time_limit and "opens" in moments and "closes" in moments:
        minutes = Fraction(int((moments["closes"] - moments["opens"]).total_seconds()), 60)
        if 0 <= minutes < keys.time_limit:
            cause = (
                f"the limit of {keys.time_limit} minutes is longer than the {show(minutes)} that it is open"
            )
            yield path or ("time_limit",), cause
