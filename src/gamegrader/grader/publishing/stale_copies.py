"""Refusing an edit that was made from an out-of-date copy of an assignment.

A draft or a download says which revision it is based on. A file that does not say is known to be stale by
a value that has since been replaced somewhere else: on the pages, by a correction, or by copying the term.
"""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.db.models import Assignment, Event
from gamegrader.grader.publishing import definition, differences, source
from gamegrader.grader.publishing.definition import Definition
from gamegrader.grader.publishing.differences import Difference
from gamegrader.grader.support.errors import Conflict
from gamegrader.grader.support.hashing import digest


class StaleCopy(Conflict):
    def __init__(self, assignment: Assignment, revision: str, found: Iterable[Difference]) -> None:
        self.revision, self.differences = (
            revision,
            [one.describe(assignment.course.timezone) for one in found],
        )
        lines = [
            f"{assignment.slug} has changed since this copy was made. Publishing it would change:",
            *(f"  {difference}" for difference in self.differences),
            f'Edit a fresh `assignment download`. Or, if you mean all of that, put based_on = "{revision}" '
            "at the top of the file.",
        ]
        super().__init__("\n".join(lines))

    def details(self) -> dict[str, object]:
        return {"differences": self.differences, "revision": self.revision}


def check(
    db: Session,
    assignment: Assignment,
    now: Definition,
    file: AssignmentFile,
    based_on: str | None,
    actor: str,
) -> None:
    """`based_on` is the revision that a draft or a preview saw, if the file comes from one."""
    revision, found = definition.revision(db, assignment), list(differences.between(now, file))
    if not found or (based_on or file.based_on) == revision:
        return
    if based_on or (file.based_on and not _has_published(db, assignment, file, actor)):
        raise StaleCopy(assignment, revision, found)
    replaced = superseded(db, assignment, now)
    if any(_name(one.name, one.new) in replaced for one in found):
        raise StaleCopy(assignment, revision, found)


def superseded(db: Session, assignment: Assignment, now: Definition) -> set[str]:
    """The values that a file must not bring back unawares."""
    written = source.read_stored(db, assignment.course, assignment.source)
    corrected = differences.between(written, now) if written else ()
    return {*assignment.superseded, *(_name(one.name, one.old) for one in corrected)}


def superseded_after(
    db: Session, assignment: Assignment, now: Definition, file: AssignmentFile, is_from_a_copy: bool
) -> list[str]:
    """What an edit replaces is remembered if it was made in a draft or a download, not in the original."""
    found = list(differences.between(now, file))
    replaced = superseded(db, assignment, now) | {_name(one.name, one.old) for one in found if is_from_a_copy}
    return sorted(replaced - {_name(one.name, one.new) for one in found})


def _has_published(db: Session, assignment: Assignment, file: AssignmentFile, actor: str) -> bool:
    """Whether this person last published this very download, which they may then go on editing."""
    events = select(Event.actor).filter_by(course_id=assignment.course_id, action="published")
    events = events.where(Event.details["assignment"].as_string() == assignment.slug)
    last = source.read_stored(db, assignment.course, assignment.source)
    is_same_copy = last is not None and last.based_on == file.based_on
    return is_same_copy and db.scalar(events.order_by(Event.id.desc()).limit(1)) == actor


def _name(key: str, value: object) -> str:
    return digest(key, differences.spell(value, "UTC"))
