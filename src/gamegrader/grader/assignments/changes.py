"""What publishing a file again would change, and what it may not."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

from gamegrader.grader import lines, times
from gamegrader.grader.assignments.drawing import fingerprint
from gamegrader.grader.assignments.file import AssignmentFile, Columns
from gamegrader.grader.assignments.file_checks import Faults
from gamegrader.grader.assignments.models import Assignment, Question
from gamegrader.grader.gradebook import rules
from gamegrader.grader.gradebook.facts import Kind, Ruling
from gamegrader.grader.gradebook.points import show

ISSUED = "students have this question; `adjust reissue` changes its content, and `adjust correct-key` its key"
REISSUED = ("options", "versions", "band")
"""The content that a reissue may change."""
CONTENT = ("problem", "same_instance_as", *REISSUED)
LONGEST_VALUE_SHOWN = 60


def forbidden(assignment: Assignment, rulings: Sequence[Ruling], file: AssignmentFile) -> Faults:
    written = {columns["slug"]: columns for columns in file.questions}
    for question in assignment.questions:
        if not (columns := written.get(question.slug)):
            yield ("question",), f"“{question.slug}” is published, so it must stay; `adjust drop` drops it"
            continue
        path = "question", columns["position"]
        if key := changed_form(question, columns):
            yield (*path, key), "students already have this question, so this cannot change"
        elif key := changed_content(question, rulings, columns):
            yield (*path, key), ISSUED
        for part, rubric in question.rubrics.items():
            kept = {item["id"] for item in columns["rubrics"].get(part, rubric)["items"]}
            for item in rubric["items"]:
                if item["id"] not in kept:
                    yield path, f"marks may use the rubric item “{item['id']}”; give it 0 points instead"
    has_versions = any(len(question.versions or ()) > 1 for question in assignment.questions)
    if has_versions and file.settings["secret_digits"] != assignment.secret_digits:
        yield ("secret_number",), "students already have their versions, so it cannot change"
    if file.settings["slug"] != assignment.slug:
        yield ("slug",), f"differs only in case from the published “{assignment.slug}”"


def describe(assignment: Assignment, file: AssignmentFile, is_in_use: bool) -> Iterator[str]:
    published, zone = (
        {question.slug: question for question in assignment.questions},
        assignment.course.timezone,
    )
    yield from _differences(assignment, file.settings, "", zone)
    if not is_in_use:
        yield "no student has it yet, so its questions are replaced by the file's"
        return
    for columns in file.questions:
        if question := published.get(columns["slug"]):
            comparable = editable(columns) | {"position": question.position}
            yield from _differences(question, comparable, f"{question.slug}.", zone)
        else:
            yield f"{columns['slug']}: new question"
    if list(published) != [columns["slug"] for columns in file.questions if columns["slug"] in published]:
        yield "the order of the questions changes"


def cautions(assignment: Assignment, rulings: Sequence[Ruling], file: AssignmentFile) -> Iterator[str]:
    published = {question.slug: question for question in assignment.questions}
    for columns in file.questions:
        if question := published.get(columns["slug"]):
            if (question.exact, question.tolerance) != (columns["exact"], columns["tolerance"]):
                yield f"{question.slug}: answers already marked keep their marks until `adjust regrade`."
            if question.rubrics and (question.points, question.explain_points) != (
                columns["points"],
                columns["explain_points"],
            ):
                yield f"{question.slug}: rubric items and hand marks are in points, and do not scale with it."
            is_edited = any((r.kind, r.question_id) == (Kind.RUBRIC_ITEM, question.id) for r in rulings)
            if is_edited and question.rubrics != columns["rubrics"]:
                yield f"{question.slug}: an item changed by `adjust rubric-item` keeps that change."


def editable(columns: Columns) -> Columns:
    return {name: value for name, value in columns.items() if name not in CONTENT}


def changed_form(question: Question, columns: Columns) -> str | None:
    """What not even a reissue can change, because marks and rulings are kept by part."""
    for key in ("problem", "same_instance_as"):
        if getattr(question, key) != columns[key]:
            return key
    if question.explain_points is not None and columns["explain_points"] is None:
        return "explain"
    return "parts" if set(question.weights) != set(columns["weights"]) else None


def changed_content(question: Question, rulings: Sequence[Ruling], columns: Columns) -> str | None:
    """Stored content is read afresh, so that a field which its type has gained since is no change."""
    kind = lines.problem_type(question.problem)
    issued = [kind.model_validate(one).model_dump(mode="json") for one in question.versions or ()]
    written = columns["versions"] or []
    choices = zip(issued, corrected_versions(question, rulings), written, strict=False)
    if len(written) != len(issued) or any(new not in (old, corrected) for old, corrected, new in choices):
        return "instance" if len(written) == 1 else "versions"
    options = None if question.options is None else kind.Options.model_validate(question.options)
    if (options and options.model_dump(mode="json")) != columns["options"]:
        return "options"
    return "difficulty" if columns["band"] not in (None, question.band) else None


def corrected_versions(question: Question, rulings: Sequence[Ruling]) -> list[dict[str, Any]]:
    kind, versions = lines.problem_type(question.problem), []
    for version in question.versions or ():
        correction = rules.key_in_force(rulings, question.id, fingerprint(question.problem, version))
        key_fields = correction.details["key"] if correction else {}
        versions.append(kind.model_validate(version | key_fields).model_dump(mode="json"))
    return versions


def _differences(stored: Assignment | Question, columns: Columns, prefix: str, zone: str) -> Iterator[str]:
    for name, new in columns.items():
        if (old := getattr(stored, name)) != new:
            yield f"{prefix}{name.removeprefix('part_')}: {_shorten(old, zone)} → {_shorten(new, zone)}"


def _shorten(value: object, zone: str) -> str:
    text = _spell(value, zone) or "none"
    return text if len(text) <= LONGEST_VALUE_SHOWN else f"{text[:LONGEST_VALUE_SHOWN]}…"


def _spell(value: object, zone: str) -> str:
    match value:
        case datetime():
            return times.local(value, zone)
        case Fraction():
            return show(value)
        case dict():
            return ", ".join(f"{name} {_spell(inner, zone)}" for name, inner in value.items())
        case list():
            return "; ".join(_spell(inner, zone) for inner in value)
    return "" if value is None else " ".join(str(value).split())
