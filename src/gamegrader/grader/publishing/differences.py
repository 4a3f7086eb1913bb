"""How two definitions of an assignment differ, value by value and in full."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.publishing.definition import Definition
from gamegrader.grader.support import times

PRESENT = "present"

_SHOWN_APART = "slug", "position", "is_declaration", "options", "versions", "rubrics"
_AS_IN_THE_FILE = {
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
    yield from _compared(old.settings, new.settings, "")
    before, after = ({columns["slug"]: columns for columns in one.questions} for one in (old, new))
    for slug, columns in after.items():
        if slug not in before:
            yield Difference(slug, None, PRESENT)
            yield from _compared({}, {name: v for name, v in _flat(columns).items() if v}, f"{slug}.")
            continue
        # A file that gives no band of difficulty leaves it to be sampled.
        unsaid = {} if before[slug]["band"] and columns["band"] else {"band": None}
        yield from _compared(_flat(before[slug] | unsaid), _flat(columns | unsaid), f"{slug}.")
    yield from (Difference(slug, PRESENT, None) for slug in before if slug not in after)
    orders = [[slug for slug in one if slug in before and slug in after] for one in (before, after)]
    if orders[0] != orders[1]:
        yield Difference("order of the questions", *orders)


def spell(value: object, timezone: str) -> str:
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


def _compared(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str) -> Iterator[Difference]:
    for name in {**new, **old}:
        if old.get(name) != new.get(name):
            yield Difference(prefix + name, old.get(name), new.get(name))


def _flat(columns: Columns) -> dict[str, Any]:
    """A question's values, with each option, field and rubric item on its own."""
    values = {_AS_IN_THE_FILE.get(name, name): v for name, v in columns.items() if name not in _SHOWN_APART}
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
