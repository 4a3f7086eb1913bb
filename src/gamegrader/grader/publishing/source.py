"""Writing an assignment's current definition as a file, by editing the file that was published."""

from datetime import datetime
from fractions import Fraction
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

import tomlkit
from pydantic import BaseModel
from sqlalchemy.orm import Session
from tomlkit import TOMLDocument

from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments.file import reader, toml_edits
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.assignments.file.toml_edits import update
from gamegrader.grader.db.models import Assignment, Course
from gamegrader.grader.files import service as files
from gamegrader.grader.files.downloads import File
from gamegrader.grader.grading.facts import DATES
from gamegrader.grader.publishing import definition
from gamegrader.grader.publishing.definition import Definition
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import BadFile
from gamegrader.grader.support.problem_types import problem_type

MEDIA_TYPE = "application/toml"

_UNREADABLE: Columns = {"options": None, "versions": None, "band": None, "rubrics": {}}


def download(db: Session, assignment: Assignment) -> File:
    text = with_revision(current(db, assignment), definition.revision(db, assignment))
    return File(f"{assignment.slug}.toml", MEDIA_TYPE, text.encode())


def current(db: Session, assignment: Assignment) -> str:
    """The published file, with its comments and layout, and every later change written into it."""
    wanted, document = (
        definition.current(db, assignment),
        toml_edits.parse(with_revision(assignment.source, None)),
    )
    # Twice, since an edit can change a default, as a rubric's points do its start.
    for _ in range(2):
        before = document.as_string()
        _edit(document, read_stored(db, assignment.course, before), wanted, assignment.course.timezone)
        if document.as_string() == before:
            break
    return document.as_string()


def with_revision(source: str, revision: str | None) -> str:
    """The file with `based_on` set to a revision, or removed if that is None."""
    if revision is None and "based_on" not in source:
        return source
    update(document := toml_edits.parse(source), {"based_on": revision})
    return document.as_string()


def read_stored(db: Session, course: Course, source: str) -> AssignmentFile | None:
    """Read a stored file, or None if it is no longer valid, as when a file it includes was replaced."""
    try:
        return reader.read(source.encode(), course.timezone, partial(files.content_named, db, course))
    except BadFile:
        return None


def _edit(document: TOMLDocument, written: AssignmentFile | None, wanted: Definition, zone: str) -> None:
    for name in DATES:
        if name in document and (not written or written.settings[name] != wanted.settings[name]):
            update(document, {name: _local_time(wanted.settings[name], zone)})
    windows: Any = document.get("window", ())
    for table, dates in zip(windows, wanted.settings["windows"], strict=True):
        if not written or dates not in written.settings["windows"]:
            update(table, {name: _local_time(dates[name], zone) for name in DATES if name in table})
    by_slug = {columns["slug"]: columns for columns in written.questions} if written else {}
    tables: Any = document["question"]
    tables_by_slug = {str(table["id"]): table for table in tables}
    for columns in wanted.questions:
        table, old = tables_by_slug[columns["slug"]], by_slug.get(columns["slug"], _UNREADABLE)
        _edit_content(table, old, columns)
        for part, rubric in columns["rubrics"].items():
            _edit_rubric(table, part, old["rubrics"].get(part, {}), rubric)


def _edit_content(table: Any, old: Columns, new: Columns) -> None:
    if "difficulty" in table and old["band"] != new["band"]:
        update(table, {"difficulty": new["band"]})
    before, after = old["versions"] or [], new["versions"] or []
    if len(before) != len(after) or old is _UNREADABLE:
        kind = problem_type(new["problem"])
        versions = [_without_defaults(kind, version) for version in after]
        content = {"instance": versions[0]} if len(versions) == 1 else {"versions": versions or None}
        options = new["options"] and _without_defaults(kind.Options, new["options"])
        update(table, {"options": options or None, "instance": None, "versions": None} | content)
    elif after:
        written = table["versions"] if "versions" in table else [table["instance"]]
        for version, old_fields, new_fields in zip(written, before, after, strict=True):
            update(version, _changed(old_fields, new_fields))
    elif changed := _changed(old["options"] or {}, new["options"] or {}):
        update(table.setdefault("options", tomlkit.inline_table()), changed)


def _without_defaults(model: type[BaseModel], values: dict[str, Any]) -> dict[str, Any]:
    return model.model_validate(values).model_dump(mode="json", exclude_defaults=True)


def _edit_rubric(table: Any, part: str, old: dict[str, Any], new: dict[str, Any]) -> None:
    changed = _changed(_rubric_keys(old), _rubric_keys(new))
    if part == EXPLAIN and changed:
        if not isinstance(table["explain"], dict):
            update(table, {"explain": {"points": table["explain"]}})
        table = table["explain"]
    # The items first: the next pass then sees whether the start still has to be said.
    if "rubric" in changed and old:
        changed.pop("rubric_start", None)
    update(table, changed)


def _rubric_keys(rubric: dict[str, Any]) -> dict[str, Any]:
    def number(points: Fraction) -> int | float:
        """Points have four places at most, and a float's shortest spelling gives them back exactly."""
        return int(points) if points.denominator == 1 else float(points)

    items = [item | {"points": number(Fraction(item["points"]))} for item in rubric.get("items", ())]
    return {"rubric": items, "rubric_start": rubric.get("start")}


def _changed(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in new.items() if old.get(name) != value}


def _local_time(moment: datetime, zone: str) -> datetime:
    """A time as the course's clocks show it, with its offset only if they show it twice."""
    local = moment.astimezone(ZoneInfo(zone))
    try:
        times.resolve(local.replace(tzinfo=None), zone)
    except ValueError:
        return local
    return local.replace(tzinfo=None)
