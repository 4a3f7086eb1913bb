"""What publishing may not change once students have an assignment, and how it edits a stored question."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from gamegrader.grader.assignments.file.dates import Faults
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.db.models import Assignment, Question, points_of
from gamegrader.grader.grading.facts import Kind, Ruling
from gamegrader.grader.publishing import definition, rewording
from gamegrader.grader.publishing.definition import Definition
from gamegrader.grader.support.problem_types import problem_type

FIXED = "students already have this question, so this cannot change"
REUSED_ID = "; a removed question had this id, so a new one needs another"
ISSUED = "students have this question; `adjust reissue` changes its content, and `adjust correct-key` its key"
NUMBERS = "students have answered to its numbers and figures, which change only by `adjust reissue`"
REISSUED = ("options", "versions", "band")
"""The content that a reissue may change."""
CONTENT = ("problem", "same_instance_as", *REISSUED)


def forbidden(
    assignment: Assignment, current: Definition, rulings: Sequence[Ruling], file: AssignmentFile
) -> Faults:
    """Each change in the file that is refused because students have the assignment."""
    stored = {question.slug: question for question in assignment.all_questions}
    rubrics = {columns["slug"]: columns["rubrics"] for columns in current.questions}
    for columns in file.questions:
        if question := stored.get(columns["slug"]):
            path = "question", columns["position"]
            key = changed_form(question, columns)
            if fault := (key, FIXED) if key else changed_content(question, rulings, columns):
                yield (*path, fault[0]), fault[1] + (REUSED_ID if question.removed_at else "")
            in_force = rubrics.get(question.slug, question.rubrics)
            yield from ((path, cause) for cause in _rubric_faults(question, in_force, rulings, columns))
    dropped = {ruling.question_id for ruling in rulings if ruling.kind == Kind.DROP}
    written = [Question(**q, id=stored[q["slug"]].id if q["slug"] in stored else 0) for q in file.questions]
    yield from _pool_faults(list(stored.values()), written)
    if points_of(written) and not points_of(written, without=dropped):
        yield ("question",), "only dropped questions would have points; undo a drop first"
    has_versions = any(len(question.versions or ()) > 1 for question in assignment.all_questions)
    if has_versions and file.settings["secret_digits"] != assignment.secret_digits:
        yield ("secret_number",), "students already have their versions, so it cannot change"
    if file.settings["slug"] != assignment.slug:
        yield ("slug",), f"differs only in case from the published “{assignment.slug}”"


def _pool_faults(stored: Sequence[Question], written: Sequence[Question]) -> Faults:
    """Who has which question is settled, so a pool can only grow, or be removed or put back whole."""
    by_slug, named = {question.slug: question for question in written}, {q.pool for q in written if q.pool}
    for old in stored:
        new = by_slug.get(old.slug)
        if not new and old.pool in named:
            yield (
                ("pool",),
                f"students have “{old.slug}” from the pool “{old.pool}”; `adjust drop` takes it out",
            )
        elif new and (new.pool, new.pick) != (old.pool, old.pick):
            cause = "students already have their questions, so its pool and that pool's “pick” cannot change"
            yield ("question", new.position), cause


def warnings(assignment: Assignment, file: AssignmentFile, is_in_use: bool) -> Iterator[str]:
    written = {columns["slug"]: columns for columns in file.questions}
    if assignment.withdrawn_at:
        yield f"{assignment.slug} is withdrawn, so students will not see it until it is restored."
    for question in assignment.questions if is_in_use else ():
        if not (columns := written.get(question.slug)):
            yield f"{question.slug}: its work stays on record, and counts again if it is put back."
            continue
        points = question.points, question.explain_points
        if question.rubrics and points != (columns["points"], columns["explain_points"]):
            yield f"{question.slug}: rubric items and hand marks are in points, and do not scale with it."


def edited_columns(question: Question, rulings: Sequence[Ruling], columns: Columns) -> Columns:
    """A stored question's new columns. Corrections are left out, so that each can still be undone."""
    rubrics = {}
    for part, rubric in columns["rubrics"].items():
        corrected, published = _corrected_items(question, part, rulings), _items(question.rubrics, part)
        items = (published.get(item["id"]) if item["id"] in corrected else item for item in rubric["items"])
        rubrics[part] = rubric | {"items": list(filter(None, items))}
    editable = {name: value for name, value in columns.items() if name not in CONTENT}
    rewordings = rewording.edits(question, rulings, columns)
    return editable | {"rubrics": rubrics, "rewordings": rewordings, "removed_at": None}


def changed_form(question: Question, columns: Columns) -> str | None:
    """The key that changes a question's type or parts. Not even a reissue may, as marks are by part."""
    for key in ("problem", "same_instance_as"):
        if getattr(question, key) != columns[key]:
            return key
    if bool(question.mastery) != bool(columns["mastery"]):
        return "mastery"
    if question.explain_points is not None and columns["explain_points"] is None:
        return "explain"
    return "parts" if set(question.weights) != set(columns["weights"]) else None


def changed_content(
    question: Question, rulings: Sequence[Ruling], columns: Columns
) -> tuple[str, str] | None:
    """The key that changes more of a question's content than its words, and why it is refused."""
    kind, content = problem_type(question.problem), definition.content(question, rulings)
    issued, written = content["versions"] or [], columns["versions"] or []
    table = "instance" if len(written) == 1 else "versions"
    if len(written) != len(issued):
        return table, ISSUED
    for versions in zip(question.versions or (), issued, written, strict=True):
        first, old, new = map(kind.stored_fields, versions)
        if old.keys() != new.keys() or any(old[n] != new[n] for n in old if not old[n].is_words):
            return table, ISSUED
        shown = (
            n for n in first if n in new and new[n].is_words and not (new[n].is_key or kind.is_declaration)
        )
        if any(rewording.loses_a_number(str(first[name].value), str(new[name].value)) for name in shown):
            return table, NUMBERS
    if content["options"] != columns["options"]:
        return "options", ISSUED
    return ("difficulty", ISSUED) if columns["band"] not in (None, question.band) else None


def _rubric_faults(
    question: Question, in_force: dict[str, Any], rulings: Sequence[Ruling], columns: Columns
) -> Iterator[str]:
    for part in in_force.keys() & columns["rubrics"].keys():
        written, corrected = _items(columns["rubrics"], part), _corrected_items(question, part, rulings)
        for name, old in _items(in_force, part).items():
            if not (new := written.get(name)):
                yield f"marks may use the rubric item “{name}”; give it 0 points instead"
            elif (
                name in corrected
                and not question.removed_at
                and _text_and_points(old) != _text_and_points(new)
            ):
                yield f"the rubric item “{name}” was changed by `adjust rubric-item`; change it there again"


def _corrected_items(question: Question, part: str, rulings: Sequence[Ruling]) -> set[str]:
    scope = Kind.RUBRIC_ITEM, question.id, part
    return {r.details["id"] for r in rulings if (r.kind, r.question_id, r.part) == scope}


def _items(rubrics: dict[str, Any], part: str) -> dict[str, dict[str, Any]]:
    return {item["id"]: item for item in rubrics.get(part, {}).get("items", ())}


def _text_and_points(item: dict[str, Any]) -> tuple[str, Fraction]:
    return item["text"], Fraction(item["points"])
