"""An assignment's one definition: what was published, with every later correction, reissue and move of dates.

Corrections can be undone, so it is worked out on reading, and never stored.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from gamegrader.grader.assignments.file.reader import Columns
from gamegrader.grader.assignments.generation import fingerprint
from gamegrader.grader.db.models import Assignment, Question
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Kind, Policy, Ruling
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type

DATES = "opens", "due", "closes"
UNPUBLISHED = "none"
"""The revision of an assignment that has not been published."""

_SETTINGS = (
    *("slug", "title", "intro", "mode", *DATES, "late"),
    *("attempts", "retry_penalty", "feedback", "hide_names", "secret_digits"),
)
_NOT_IN_A_FILE = "id", "assignment_id", "issue", "removed_at", "rewordings"


class Definition(NamedTuple):
    """The values that reading an assignment file gives."""

    settings: Columns
    questions: list[Columns]


def current(db: Session, assignment: Assignment) -> Definition:
    settings = {name: getattr(assignment, name) for name in _SETTINGS}
    return Definition(settings, [columns | _read_afresh(columns) for columns in questions(db, assignment)])


def questions(db: Session, assignment: Assignment) -> list[Columns]:
    """Their columns, with every correction. No type reads them, so it is quick enough for a transaction."""
    policy = loading.standing_policy(db, assignment)
    return [_columns(question, policy) for question in assignment.questions]


def revision(db: Session, assignment: Assignment | None) -> str:
    """A short name that changes whenever the definition does. It is quick, so a transaction can check it."""
    if not assignment:
        return UNPUBLISHED
    rulings = loading.rulings(db, assignment.id)
    corrections = [ruling.id for ruling in rulings if ruling.kind in (Kind.CORRECT_KEY, Kind.RUBRIC_ITEM)]
    reissues = sorted(question.issue for question in assignment.questions)
    return digest(assignment.id, assignment.source, assignment.files, corrections, reissues)[:12]


def corrected_versions(question: Question, rulings: Sequence[Ruling]) -> list[tuple[str, dict[str, Any]]]:
    """Each version's `content`, and its fields with the corrected key but before any rewording."""
    corrected = []
    for version in question.versions or ():
        correction = rules.key_in_force(
            rulings, question.id, content := fingerprint(question.problem, version)
        )
        corrected.append((content, version | (correction.details["key"] if correction else {})))
    return corrected


def content(question: Question, rulings: Sequence[Ruling]) -> Columns:
    """A question's options, or its versions with their corrected keys and today's words."""
    stored = {"problem": question.problem, "options": question.options}
    return _read_afresh(stored | {"versions": _versions(question, rulings)})


def _versions(question: Question, rulings: Sequence[Ruling]) -> list[dict[str, Any]] | None:
    return [question.reworded(*version) for version in corrected_versions(question, rulings)] or None


def _read_afresh(columns: Columns) -> Columns:
    """So that a field which the type has gained is no change."""
    kind, options = problem_type(columns["problem"]), columns["options"]
    versions = [kind.model_validate(one).model_dump(mode="json") for one in columns["versions"] or ()]
    return {
        "options": None if options is None else kind.Options.model_validate(options).model_dump(mode="json"),
        "versions": versions or None,
    }


def _columns(question: Question, policy: Policy) -> Columns:
    rulings, rubrics = policy.rulings.get(None, ()), {}
    for part, published in question.rubrics.items():
        items = rules.rubric(policy.questions[question.id], part, rulings).items
        listed = [{"id": name, "text": text, "points": str(points)} for name, (text, points) in items.items()]
        rubrics[part] = published | {"items": listed}
    names = (column.name for column in Question.__table__.columns if column.name not in _NOT_IN_A_FILE)
    corrected = {"versions": _versions(question, rulings), "rubrics": rubrics}
    return {name: getattr(question, name) for name in names} | corrected
