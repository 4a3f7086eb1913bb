"""An assignment's current definition: what was published, with later corrections, reissues and dates.

Corrections can be undone, so it is worked out on reading, and never stored.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.file.reader import Columns, normalised_content
from gamegrader.grader.assignments.generation import fingerprint
from gamegrader.grader.courses.service import ZONE_CHANGED
from gamegrader.grader.db.models import Assignment, Event, Question
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import DATES, Kind, Policy, Ruling
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type

UNPUBLISHED = "none"
"""The revision of an assignment that has not been published."""

_SETTINGS = (
    *("slug", "title", "category", "intro", "mode", *DATES, "late"),
    *("windows", "time_limit", "access_code", "shuffle"),
    *("attempts", "retry_penalty", "feedback", "hide_names", "secret_digits"),
)
_NOT_IN_A_FILE = "id", "assignment_id", "issue", "removed_at", "rewordings"


class Definition(NamedTuple):
    """The values that reading an up-to-date assignment file would give."""

    settings: Columns
    questions: list[Columns]


def current(db: Session, assignment: Assignment) -> Definition:
    settings = {name: getattr(assignment, name) for name in _SETTINGS}
    return Definition(settings, list(map(_normalised, questions(db, assignment))))


def questions(db: Session, assignment: Assignment) -> list[Columns]:
    """The questions' columns, with every correction. It validates nothing, so it suits a transaction."""
    policy = loading.policy_without_hand_marks(db, assignment)
    return [_columns(question, policy) for question in assignment.questions]


def revision(db: Session, assignment: Assignment | None) -> str:
    """A short digest that changes whenever the definition does. It is quick enough for a transaction."""
    if not assignment:
        return UNPUBLISHED
    rulings = loading.rulings(db, assignment.id)
    corrections = [ruling.id for ruling in rulings if ruling.kind in (Kind.CORRECT_KEY, Kind.RUBRIC_ITEM)]
    reissues = sorted(question.issue for question in assignment.questions)
    # A file's times are local, so a copy from before a change of zone would move them.
    zones = db.scalars(select(Event.id).filter_by(course_id=assignment.course_id, action=ZONE_CHANGED))
    return digest(assignment.id, assignment.source, assignment.files, corrections, reissues, *sorted(zones))[
        :12
    ]


def corrected_versions(question: Question, rulings: Sequence[Ruling]) -> Iterator[tuple[str, Columns]]:
    """Each version's `content`, and its fields with the corrected key but before any rewording."""
    for version in question.versions or ():
        content = fingerprint(question.problem, version)
        correction = rules.key_in_force(rulings, question.id, content)
        yield content, version | (correction.details["key"] if correction else {})


def content(question: Question, rulings: Sequence[Ruling]) -> Columns:
    """A question's options, or its versions with their corrected keys and today's words."""
    return normalised_content(problem_type(question.problem), question.options, _versions(question, rulings))


def _versions(question: Question, rulings: Sequence[Ruling]) -> list[Columns] | None:
    return [question.reworded(*version) for version in corrected_versions(question, rulings)] or None


def _normalised(columns: Columns) -> Columns:
    """With today's defaults, so that a field which the type has gained does not count as a change."""
    kind = problem_type(columns["problem"])
    return columns | normalised_content(kind, columns["options"], columns["versions"])


def _columns(question: Question, policy: Policy) -> Columns:
    rulings, rubrics = policy.rulings.get(None, ()), {}
    for part, published in question.rubrics.items():
        items = rules.rubric(policy.questions[question.id], part, rulings).items
        listed = [{"id": name, "text": text, "points": str(points)} for name, (text, points) in items.items()]
        rubrics[part] = published | {"items": listed}
    names = (column.name for column in Question.__table__.columns if column.name not in _NOT_IN_A_FILE)
    corrected = {"versions": _versions(question, rulings), "rubrics": rubrics}
    return {name: getattr(question, name) for name in names} | corrected
