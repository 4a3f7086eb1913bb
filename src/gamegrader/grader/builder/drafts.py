"""Assignment files that are being written on the pages. A draft is its TOML, comments, faults and all."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.assignments.file.toml_rewriting import Values, rewrite
from gamegrader.grader.builder import documents
from gamegrader.grader.builder.merging import Clash, Merge
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import assign
from gamegrader.grader.db.models import Assignment, Course, Draft
from gamegrader.grader.db.site import Site
from gamegrader.grader.publishing import definition, source
from gamegrader.grader.support.errors import Conflict, NotFound, Unavailable
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.times import now

MOST_TRIES = 5


class SavedElsewhere(Conflict):
    """Another tab or a colleague has changed the very values that an edit changes."""

    def __init__(self, clashes: list[Clash], stored: Draft) -> None:
        super().__init__("this draft has been changed in another tab, or by a colleague")
        self.clashes, self.version = clashes, version(stored.source)
        self.document = documents.read(stored.source)


def of_course(db: Session, course: Course) -> list[Draft]:
    return list(db.scalars(select(Draft).filter_by(course_id=course.id).order_by(Draft.id.desc())))


def find(db: Session, course: Course, draft_id: int, to_change: bool = False) -> Draft:
    draft = db.get(Draft, draft_id, with_for_update=to_change or None)
    if not draft or draft.course_id != course.id:
        raise NotFound("this draft has been published or deleted")
    return draft


def version(text: str) -> str:
    """The digest by which a page says which source it shows."""
    return digest(text)


def slug_of(draft: Draft) -> str:
    return str(documents.read(draft.source).get("slug", "")).lower()


def published_as(db: Session, course: Course, slug: object) -> Assignment | None:
    has_that_slug = func.lower(Assignment.slug) == str(slug).lower()
    return db.scalar(assignments.of_course(course, even_if_withdrawn=True).where(has_that_slug))


def taken_slugs(db: Session, course: Course, besides: int | None = None) -> set[str]:
    published = db.scalars(select(Assignment.slug).filter_by(course_id=course.id))
    return {*map(str.lower, published), *(slug_of(one) for one in of_course(db, course) if one.id != besides)}


def of_file(course: Course, file: AssignmentFile) -> Draft:
    return Draft(course_id=course.id, **_columns(file.source))


def of_document(course: Course, document: Values) -> Draft:
    """The draft of a new assignment, which must not replace any that is published under its slug."""
    return Draft(course_id=course.id, based_on=definition.UNPUBLISHED, **_columns(rewrite("", document)))


def of_import(course: Course, text: str) -> Draft:
    """A question bank is always a new assignment, too."""
    return Draft(course_id=course.id, based_on=definition.UNPUBLISHED, **_columns(text))


def of_published(db: Session, assignment: Assignment) -> Draft:
    text, revision = source.current(db, assignment), definition.revision(db, assignment)
    return Draft(course_id=assignment.course_id, based_on=revision, base=text, **_columns(text))


def of_edits(db: Session, assignment: Assignment, document: Values) -> Draft:
    """Its revision is not known, so it is checked as an imported file is."""
    text = rewrite(source.with_revision(source.current(db, assignment), None), document)
    return Draft(course_id=assignment.course_id, **_columns(text))


def keep(db: Session, course: Course, new: Draft) -> Draft:
    """Store a new draft. A published assignment has only one, which is returned if it has edits."""
    courses.lock(db, course, even_if_frozen=True)
    slug = slug_of(new)
    others = of_course(db, course) if published_as(db, course, slug) else []
    others = [
        other for other in others if other.based_on != definition.UNPUBLISHED and slug_of(other) == slug
    ]
    if not others:
        db.add(new)
        return new
    kept = next((other for other in others if other.source != other.base), others[0])
    for other in others:
        if other is not kept and other.source == other.base:
            db.delete(other)
    if find(db, course, kept.id, to_change=True).source == kept.base:
        assign(kept, _columns(new.source) | {"based_on": new.based_on, "base": new.base})
    return kept


def change(
    site: Site, course: Course, draft_id: int, edit: Callable[[Session, Draft], dict[str, Any]]
) -> tuple[Draft, str]:
    """Store the columns that `edit` gives. Returns the draft, and the version that was edited.

    No lock is held while it works, so it starts again if somebody saves meanwhile.
    """
    for _ in range(MOST_TRIES):
        with site.read() as db:
            before = find(db, course, draft_id)
            columns = edit(db, before)
        if all(getattr(before, name) == value for name, value in columns.items()):
            return before, version(before.source)
        columns |= _columns(columns["source"])
        with site.write() as db:
            draft = find(db, course, draft_id, to_change=True)
            if (draft.source, draft.based_on) == (before.source, before.based_on):
                assign(draft, columns)
                return draft, version(before.source)
    raise Unavailable("this draft is being saved elsewhere; try again")


def merged(stored: Draft, base: Values, mine: Values, seen: str = "", keeps_mine: bool = True) -> Values:
    """A draft's values with an edit of `base`. A clash is refused, unless this source has been `seen`."""
    merge = Merge(keeps_mine)
    document: Values = merge.of(base, mine, documents.read(stored.source))
    if merge.clashes and seen != version(stored.source):
        raise SavedElsewhere(merge.clashes, stored)
    return document


def caught_up(db: Session, course: Course, stored: Draft, seen: str) -> dict[str, Any]:
    """A draft's columns, with what has changed in its assignment up to the revision that was `seen`."""
    mine = documents.read(source.with_revision(stored.source, None))
    assignment = published_as(db, course, mine.get("slug"))
    if not assignment or definition.revision(db, assignment) != seen:
        return {}
    base = stored.base
    if not base or documents.read(base)["slug"] != assignment.slug:
        base = source.with_revision(assignment.source, None)
    latest = source.current(db, assignment)
    both = Merge().of(documents.read(base), mine, documents.read(latest))
    return {
        "source": rewrite(latest if stored.source == base else stored.source, both),
        "based_on": seen,
        "base": latest,
    }


def _columns(text: str) -> dict[str, Any]:
    title = str(documents.read(text).get("title", "")).strip()[:200]
    return {"source": text, "title": title or "Untitled", "saved_at": now()}
