"""What publishing a file again would change, and what it may not."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction

from gamegrader.grader import lines, times
from gamegrader.grader.assignments.file import AssignmentFile, Columns, Faults
from gamegrader.grader.assignments.models import Assignment, Question
from gamegrader.grader.gradebook.points import show

ISSUED = "students already have this question, so it cannot change; add a question with a new id instead"
CONTENT = ("problem", "options", "versions", "band")
LONGEST_VALUE_SHOWN = 40


def forbidden(assignment: Assignment, file: AssignmentFile) -> Faults:
    written = {columns["slug"]: columns for columns in file.questions}
    for question in assignment.questions:
        if question.slug not in written:
            yield ("question",), f"“{question.slug}” is published, so it must stay; give it 0 points instead"
        elif key := _changed_content(question, written[question.slug]):
            yield ("question", written[question.slug]["position"], key), ISSUED
    has_versions = any(len(question.versions or ()) > 1 for question in assignment.questions)
    if has_versions and file.settings["secret_digits"] != assignment.secret_digits:
        yield ("secret_number",), "students already have their versions, so it cannot change"


def describe(assignment: Assignment, file: AssignmentFile) -> Iterator[str]:
    published = {question.slug: question for question in assignment.questions}
    zone = assignment.course.timezone
    yield from _differences(assignment, file.settings, "", zone)
    for columns in file.questions:
        if question := published.get(columns["slug"]):
            yield from _differences(
                question, editable(columns) | {"position": question.position}, f"{question.slug}.", zone
            )
        else:
            yield f"{columns['slug']}: new question"
    if list(published) != [columns["slug"] for columns in file.questions if columns["slug"] in published]:
        yield "the order of the questions changes"


def editable(columns: Columns) -> Columns:
    return {name: value for name, value in columns.items() if name not in CONTENT}


def _changed_content(question: Question, columns: Columns) -> str | None:
    """Stored content is read afresh, so that a field which its type has gained since is no change."""
    if question.problem != columns["problem"]:
        return "problem"
    kind = lines.problem_type(question.problem)
    versions = question.versions and [
        kind.model_validate(v).model_dump(mode="json") for v in question.versions
    ]
    if versions != columns["versions"]:
        return "instance" if len(columns["versions"] or ()) == 1 else "versions"
    if (
        not versions
        and kind.Options.model_validate(question.options).model_dump(mode="json") != columns["options"]
    ):
        return "options"
    if columns["band"] not in (None, question.band):
        return "difficulty"
    return "parts" if set(question.weights) != set(columns["weights"]) else None


def _differences(stored: Assignment | Question, columns: Columns, prefix: str, zone: str) -> Iterator[str]:
    for name, new in columns.items():
        if (old := getattr(stored, name)) != new:
            yield f"{prefix}{name.removeprefix('part_')}: {_spell(old, zone)} → {_spell(new, zone)}"


def _spell(value: object, zone: str) -> str:
    if isinstance(value, datetime):
        return times.local(value, zone)
    if isinstance(value, dict):
        value = ", ".join(f"{name} {amount}" for name, amount in value.items())
    text = (
        show(value) if isinstance(value, Fraction) else " ".join(str("" if value is None else value).split())
    )
    return (text if len(text) <= LONGEST_VALUE_SHOWN else f"{text[:LONGEST_VALUE_SHOWN]}…") or "none"
