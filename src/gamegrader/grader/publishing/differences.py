"""Listing every value in which two definitions of an assignment differ."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.publishing.definition import Definition
from gamegrader.grader.support import times

PRESENT = "present"

_NOT_PLAIN_VALUES = "slug", "position", "is_declaration", "options", "versions", "rubrics"
_NAMES_IN_FILE = {
    "band": "difficulty",
    "part_attempts": "attempts by part",
    "explain_points": "explain.points",
}


class Difference(NamedTuple):
    name: str
    old: Any
    new: Any

    def describe(self, timezone: str) -> str:
        if (self.old, self.new) == (PRESENT, None):
            return f"{self.name}: removed"
        if (self.old, self.new) == (None, PRESENT):
            return f"{self.name}: new question"
        return f"{self.name}: {spell(self.old, timezone)} → {spell(self.new, timezone)}"


def between(old: Definition | AssignmentFile, new: Definition | AssignmentFile) -> Iterator[Difference]:
    yield from _changed_values(old.settings, new.settings, "")
    before, after = ({columns["slug"]: columns for columns in side.questions} for side in (old, new))
    for slug, columns in after.items():
        if slug not in before:
            yield Difference(slug, None, PRESENT)
            yield from _changed_values(
                {}, {name: v for name, v in _flatten(columns).items() if v}, f"{slug}."
            )
            continue
        # A file that gives no band of difficulty leaves it to be sampled.
        ignored = {} if before[slug]["band"] and columns["band"] else {"band": None}
        yield from _changed_values(_flatten(before[slug] | ignored), _flatten(columns | ignored), f"{slug}.")
    yield from (Difference(slug, PRESENT, None) for slug in before if slug not in after)
    orders = [[slug for slug in side if slug in before and slug in after] for side in (before, after)]
    if orders[0] != orders[1]:
        yield Difference("order of the questions", *orders)


def spell(value: object, timezone: str) -> str:
    """A value on one line, as people read it. Digests of this text are stored, so it must not change."""
    match value:
        case None | "" | []:
            return "none"
        case bool():
            return str(value).lower()
        case datetime():
            return times.local(value, timezone, seconds=bool(value.second))
        case Fraction():
            return str(Decimal(value.numerator) / value.denominator)
        case dict():
            return ", ".join(f"{name} {spell(inner, timezone)}" for name, inner in value.items()) or "none"
        case list():
            return f"[{', '.join(spell(inner, timezone) for inner in value)}]"
    return str(value).replace("\n", "↵")


def _changed_values(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str) -> Iterator[Difference]:
    for name in {**new, **old}:
        if old.get(name) != new.get(name):
            yield Difference(prefix + name, old.get(name), new.get(name))


def _flatten(columns: Columns) -> dict[str, Any]:
    """A question's values, with each option, field and rubric item on its own."""
    values = {
        _NAMES_IN_FILE.get(name, name): v for name, v in columns.items() if name not in _NOT_PLAIN_VALUES
    }
    values |= {f"options.{name}": value for name, value in (columns["options"] or {}).items()}
    for number, version in enumerate(versions := columns["versions"] or (), 1):
        table = f"versions[{number}]" if len(versions) > 1 else "instance"
        values |= {f"{table}.{name}": value for name, value in version.items()}
    for part, rubric in columns["rubrics"].items():
        values[f"{part}.rubric_start"] = rubric["start"]
        for item in rubric["items"]:
            values[f"{part}.rubric.{item['id']}.text"] = item["text"]
            values[f"{part}.rubric.{item['id']}.points"] = Fraction(item["points"])
    return values
