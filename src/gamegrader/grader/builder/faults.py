"""Every fault of a draft at once. Reading a file stops at the first stage that fails."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from pydantic import ValidationError
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.file import checks
from gamegrader.grader.assignments.file.format import AssignmentKeys, QuestionKeys
from gamegrader.grader.assignments.file.includes import include
from gamegrader.grader.assignments.file.reader import BadKeys
from gamegrader.grader.assignments.file.toml_rewriting import Values
from gamegrader.grader.builder import changes, documents, drafts
from gamegrader.grader.db.models import Course, Draft
from gamegrader.grader.files import service as files
from gamegrader.grader.publishing import definition, service
from gamegrader.grader.publishing.stale_copies import StaleCopy
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.validation import Model, Path, explain

MOST_FAULTS = 200

_A_QUESTION = {"id": "a", "problem": "", "points": 0}
_AN_ASSIGNMENT = {"slug": "a", "title": "a", "question": [_A_QUESTION]}

Faults = list[tuple[Path, str]]


class Standing(NamedTuple):
    """What keeps a draft from being published."""

    faults: Faults
    newer_revision: str | None = None
    """Its assignment's, if that has changed since the draft was made."""
    would_change: Sequence[changes.Change] = ()


def of_draft(db: Session, course: Course, draft: Draft, actor: str) -> Standing:
    document = documents.read(draft.source)
    faults = of_document(db, course, document)
    if draft.based_on == definition.UNPUBLISHED and drafts.published_as(db, course, document.get("slug")):
        faults.append((("slug",), "a published assignment has this short name; choose another"))
    if faults:
        return Standing(faults)
    try:
        file = service.read_for(db, course, draft.source.encode())
        service.check(db, course, file, {}, service.Origin(actor, draft.based_on))
    except StaleCopy as stale:
        return Standing([], stale.revision, changes.of_publishing(db, course, file))
    except BadKeys as refusal:
        return Standing(list(refusal.causes))
    except Refusal as refusal:
        return Standing([((), str(refusal))])
    return Standing([])


def of_document(db: Session, course: Course, document: Values) -> Faults:
    """Those that need no comparison with a published assignment."""
    return list(islice(_faults(db, course, document), MOST_FAULTS))


def _faults(db: Session, course: Course, document: Values) -> Iterator[tuple[Path, str]]:
    tables, questions = document["question"], []
    settings, faults = _readable(
        AssignmentKeys, document | {"question": [_A_QUESTION] * len(tables)}, _AN_ASSIGNMENT
    )
    yield from faults
    for place, table in enumerate(tables):
        keys, faults = _readable(QuestionKeys, table, _A_QUESTION | {"id": f"question-{place}-"})
        yield from ((("question", place, *path), cause) for path, cause in faults)
        questions.append(keys)
    whole = settings.model_copy(update={"question": questions})
    missing = list(include(whole, partial(files.content_named, db, course), {}))
    yield from missing
    unread = {path for path, _ in missing}
    yield from (fault for fault in checks.faults(whole, course.timezone) if fault[0] not in unread)


def _readable(model: type[Model], table: Values, stand_ins: dict[str, Any]) -> tuple[Model, Faults]:
    """The table without its faulty keys, so that the rest can be checked, and their faults."""
    try:
        return model.model_validate(table), []
    except ValidationError as error:
        faults = list(explain(model, error))
    faulty = {path[0] for path, _ in faults}
    return model.model_validate(stand_ins | {k: v for k, v in table.items() if k not in faulty}), faults
