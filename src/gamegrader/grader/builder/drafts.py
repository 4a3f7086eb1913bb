"""Assignment files that are being written on the pages. A draft is its TOML, comments and all."""

from difflib import unified_diff
from itertools import count
from typing import Any

import tomlkit
from sqlalchemy import select
from sqlalchemy.orm import Session
from tomlkit import TOMLDocument

from gamegrader.generators import registry
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file import toml_edits
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.db.database import assign
from gamegrader.grader.db.models import Assignment, Course, Draft
from gamegrader.grader.db.site import Site
from gamegrader.grader.publishing import definition, service, source
from gamegrader.grader.support.errors import Conflict, NotFound
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.times import now

USUAL_POINTS = 4
MOST_EARLIER_KEPT = 20


class SavedElsewhere(Conflict):
    """The page that an edit comes from does not show the draft's latest save."""

    def __init__(self, opened: str, stored: Draft) -> None:
        super().__init__(
            "this draft has been saved in another tab, or by a colleague, since this page was opened"
        )
        diff = list(unified_diff(opened.splitlines(), stored.source.splitlines(), lineterm="", n=2))
        self.difference = "\n".join("…" if line.startswith("@@") else line for line in diff[3:])
        self.version = version(stored.source)


def of_course(db: Session, course: Course) -> list[Draft]:
    return list(db.scalars(select(Draft).filter_by(course_id=course.id).order_by(Draft.id.desc())))


def find(db: Session, course: Course, draft_id: int, to_change: bool = False) -> Draft:
    draft = db.get(Draft, draft_id, with_for_update=to_change or None)
    if not draft or draft.course_id != course.id:
        raise NotFound(f"there is no draft {draft_id}")
    return draft


def of_file(course: Course, file: AssignmentFile) -> Draft:
    return Draft(course_id=course.id, title=file.settings["title"], source=file.source, saved_at=now())


def of_published(db: Session, assignment: Assignment) -> Draft:
    text, revision = source.current(db, assignment), definition.revision(db, assignment)
    columns = {"title": assignment.title, "source": text, "saved_at": now()}
    return Draft(course_id=assignment.course_id, based_on=revision, base=text, **columns)


def version(text: str) -> str:
    """The digest by which a form says which source it shows."""
    return digest(text)


def as_opened(draft: Draft, opened_version: str) -> str:
    """The source that a form showed. If it is too old to be kept, the oldest that is kept stands in."""
    kept = [draft.source, *draft.earlier]
    return (
        next((text for text in kept if version(text) == opened_version), kept[-1])
        if opened_version
        else draft.source
    )


def save(
    site: Site, course: Course, draft_id: int, opened: str, edited: str, seen: str = ""
) -> AssignmentFile:
    """Store a valid edit of the source `opened`, merged with any later save that has been `seen`."""
    with site.read() as db:
        stored = find(db, course, draft_id)
        file = service.read_for(db, course, edited.encode())
        if stored.source not in (opened, file.source):
            if seen != version(stored.source):
                raise SavedElsewhere(opened, stored)
            file = service.read_for(db, course, toml_edits.merge(opened, edited, stored.source).encode())
    _replace(site, course, stored, file)
    return file


def catch_up(site: Site, course: Course, draft_id: int, seen: str) -> None:
    """Merge into a draft what has changed in its assignment, up to the revision that was `seen`."""
    with site.read() as db:
        stored = find(db, course, draft_id)
        assignment = service.find_replaced(db, course, service.read_for(db, course, stored.source.encode()))
        if not assignment or definition.revision(db, assignment) != seen:
            raise Conflict("the assignment has changed again; preview publishing to see how")
        base = stored.base
        if not base or toml_edits.parse(base)["slug"] != assignment.slug:
            base = source.with_revision(assignment.source, None)
        latest = source.current(db, assignment)
        merged = toml_edits.merge(base, source.with_revision(stored.source, None), latest)
        file = service.read_for(db, course, merged.encode())
    _replace(site, course, stored, file, based_on=seen, base=latest)


def _replace(site: Site, course: Course, as_read: Draft, file: AssignmentFile, **columns: str) -> None:
    """Store a draft's new source, unless somebody has saved another since it was read."""
    with site.write() as db:
        draft = find(db, course, as_read.id, to_change=True)
        if draft.source not in (as_read.source, file.source):
            raise SavedElsewhere(as_read.source, draft)
        if draft.source != file.source:
            draft.earlier = [draft.source, *draft.earlier][:MOST_EARLIER_KEPT]
        assign(draft, {"source": file.source, "title": file.settings["title"], "saved_at": now(), **columns})


def blank(db: Session, course: Course) -> TOMLDocument:
    taken = {row.slug.lower() for row in db.scalars(assignments.of_course(course, even_if_withdrawn=True))}
    taken |= {str(toml_edits.parse(draft.source)["slug"]).lower() for draft in of_course(db, course)}
    number = next(number for number in count(1) if f"hw{number}" not in taken)
    return tomlkit.parse(f'slug = "hw{number}"\ntitle = "Homework {number}"\n')


def questions(document: TOMLDocument) -> Any:
    return document.setdefault("question", tomlkit.aot())


def add_question(document: TOMLDocument, problem: str) -> int:
    """Add a question of a problem type at the end, and return its place."""
    kind, listed = problem_type(problem), questions(document)
    stem, taken = problem.partition(".")[2], {str(question["id"]).lower() for question in listed}
    name = next(name for name in (f"{stem}{n if n > 1 else ''}" for n in count(1)) if name not in taken)
    points = 0 if kind.is_declaration else USUAL_POINTS
    question: dict[str, Any] = {"id": name, "problem": problem, "points": points}
    if not registry.generates(kind):
        example = kind.model_validate(kind.examples[0])
        question["instance"] = example.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
    listed.append(question)
    return len(listed) - 1


def rearrange(document: TOMLDocument, place: int, step: int | None) -> None:
    """Move a question by `step`, or remove it if that is None."""
    listed = questions(document)
    question = listed.pop(place)
    if step is not None:
        listed.insert(max(place + step, 0), question)
