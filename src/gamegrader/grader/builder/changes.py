"""What publishing would change, and what two edits disagree on, in the words of the builder's forms."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from gamegrader.generators import registry
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.assignments.file.toml_rewriting import Values
from gamegrader.grader.builder import wording
from gamegrader.grader.builder.controls import Control
from gamegrader.grader.builder.merging import Clash
from gamegrader.grader.db.models import Course
from gamegrader.grader.publishing import definition, differences, service
from gamegrader.grader.publishing.differences import PRESENT, Difference
from gamegrader.grader.support import times
from gamegrader.grader.support.validation import Path

NOT_SET = "Not set"

_PATHS = {
    "windows": "window",
    "secret_digits": "secret_number.digits",
    "explain_prompt": "explain.prompt",
    "attempts by part": "attempts",
}


class Change(NamedTuple):
    place: str
    before: str
    after: str
    form: str = "text"
    """How the values are shown: as `text`, `markdown` or `code`."""


def of_publishing(db: Session, course: Course, file: AssignmentFile) -> list[Change]:
    if not (assignment := service.find_replaced(db, course, file)):
        return []
    current = definition.current(db, assignment)
    return list(
        _Comparison(current.questions, file.questions, course.timezone).changes(
            differences.between(current, file)
        )
    )


def of_clashes(mine: Values, theirs: Values, clashes: Iterable[Clash], timezone: str) -> Iterator[Change]:
    """Their value is `before`, and mine is `after`."""
    for path, my_value, their_value in clashes:
        document = mine if their_value is None else theirs
        if len(path) == 2 and path[0] == "question":
            states = ("Removed" if value is None else "Edited" for value in (their_value, my_value))
            yield Change(str(wording.place(document, path)), *states)
        else:
            yield at(document, path, their_value, my_value, timezone)


def at(document: Values, path: Path, old: Any, new: Any, timezone: str) -> Change:
    place = wording.place(document, path)
    control = place.control or {}
    kinds = control.get("control"), control.get("item", {}).get("control")
    is_code = "code" in kinds or control.get("settings", {}).get("is_code")
    form = "code" if is_code else "markdown" if "markdown" in kinds else "text"
    return Change(str(place), _words(old, control, timezone), _words(new, control, timezone), form)


def outline(questions: Iterable[Columns]) -> Values:
    """Enough of a file's values to name its questions."""
    return {"question": [{"id": q["slug"], "title": q["title"], "problem": q["problem"]} for q in questions]}


class _Comparison:
    def __init__(self, old: list[Columns], new: list[Columns], timezone: str) -> None:
        self.old, self.new, self.timezone = outline(old), outline(new), timezone
        self.columns = {columns["slug"]: columns for columns in (*old, *new)}

    def changes(self, found: Iterable[Difference]) -> Iterator[Change]:
        added = set()
        for name, old, new in found:
            slug, _, key = name.partition(".")
            if name == "order of the questions":
                yield Change("Order of the questions", self._titles(old), self._titles(new))
            elif name in self.columns and (old, new) == (None, PRESENT):
                added.add(slug)
                yield Change(str(wording.place(self.new, ("question", slug))), "Not there", "Added")
            elif name in self.columns and (old, new) == (PRESENT, None):
                yield Change(self._titles([slug]), "Asked", "Removed")
            elif not key:
                yield at(self.new, _path(name), old, new, self.timezone)
            elif slug not in added:
                yield self._of_question(slug, key, old, new)

    def _of_question(self, slug: str, key: str, old: Any, new: Any) -> Change:
        problem = self.columns[slug]["problem"]
        if found := re.fullmatch(r"(\w+)\.rubric\.(.+)\.(text|points)", key):
            return self._of_rubric_item(slug, found[1], found[2], found[3], old, new)
        if key.endswith(".rubric_start") and not key.startswith(f"{EXPLAIN}."):
            key = "rubric_start"
        elif key in ("weights", "attempts by part"):
            old, new = ({registry.part_title(problem, p): n for p, n in side.items()} for side in (old, new))
        elif key == "problem":
            old, new = registry.title(old), registry.title(new)
        elif key == "same_instance_as":
            old, new = (side and self._titles([side]) for side in (old, new))
        return at(self.new, ("question", slug, *_path(key)), old, new, self.timezone)

    def _of_rubric_item(self, slug: str, part: str, item: str, key: str, old: Any, new: Any) -> Change:
        ids = [one["id"] for one in self.columns[slug]["rubrics"].get(part, {}).get("items", ())]
        rubric = (EXPLAIN, "rubric") if part == EXPLAIN else ("rubric",)
        within = (ids.index(item), key) if item in ids else ()
        return at(self.new, ("question", slug, *rubric, *within), old, new, self.timezone)

    def _titles(self, slugs: Iterable[str]) -> str:
        return "\n".join(wording.title(self.columns[slug]) for slug in slugs)


def _path(name: str) -> Path:
    steps = re.findall(r"[^.\[\]]+", _PATHS.get(name, name))
    return tuple(int(step) - 1 if step.isdecimal() else step for step in steps)


def _words(value: Any, control: Control, timezone: str) -> str:
    match value:
        case None | "" | []:
            return NOT_SET
        case bool():
            return "Yes" if value else "No"
        case datetime():
            return times.local(value, timezone) if value.tzinfo else f"{value:%a %d %b %Y, %H:%M}"
        case dict():
            fields = {field["name"]: field for field in control.get("fields", ())}
            named = (
                (fields.get(name, {"label": name}), inner) for name, inner in value.items() if name != "id"
            )
            return (
                "; ".join(f"{field['label']}: {_words(inner, field, timezone)}" for field, inner in named)
                or NOT_SET
            )
        case list():
            items = [_words(inner, control.get("item", {}), timezone) for inner in value]
            items = [
                f"({words})" if isinstance(inner, list) else words
                for inner, words in zip(value, items, strict=True)
            ]
            return (", " if max(map(len, items)) < 16 else "\n\n").join(items)
        case Fraction():
            value = Decimal(value.numerator) / value.denominator
    words = dict(control.get("choices", ())).get(value, value)
    return f"{words}{control.get('settings', {}).get('unit', '')}"
