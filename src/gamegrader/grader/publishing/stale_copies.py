"""Refusing an edit that was made from an out-of-date copy of an assignment.

A draft or a download says which revision it is based on. A file that does not say is known to be stale by
a value that has since been replaced somewhere else: on the pages, by a correction, or by copying the term.
"""

from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.db.models import Assignment, Event
from gamegrader.grader.publishing import definition, differences, source
from gamegrader.grader.support.errors import Conflict
from gamegrader.grader.support.hashing import digest


class StaleCopy(Conflict):
    def __init__(self, slug: str, revision: str, differences: list[str]) -> None:
        self.revision, self.differences = revision, differences
        lines = [
            f"{slug} has changed since this copy was made. Publishing it would change:",
            *(f"  {difference}" for difference in differences),
            f'Edit a fresh `assignment download`. Or, if you mean all of that, put based_on = "{revision}" '
            "at the top of the file.",
        ]
        super().__init__("\n".join(lines))

    def details(self) -> dict[str, object]:
        return {"differences": self.differences, "revision": self.revision}


class Comparison:
    """A file compared with the published assignment that it would replace."""

    def __init__(self, db: Session, assignment: Assignment, file: AssignmentFile) -> None:
        self.db, self.assignment, self.file = db, assignment, file
        self.current = definition.current(db, assignment)
        self.differences = list(differences.between(self.current, file))
        self.changes = [difference.describe(assignment.course.timezone) for difference in self.differences]
        self._new_values = {_value_digest(name, new) for name, _, new in self.differences}

    def check_not_stale(self, based_on: str | None, actor: str) -> None:
        """Refuse a stale file. `based_on` is the revision that its draft or preview saw, if it has one."""
        revision = definition.revision(self.db, self.assignment)
        if not self.differences or (based_on or self.file.based_on) == revision:
            return
        is_old_copy = based_on or (self.file.based_on and not self._was_last_published_by(actor))
        if is_old_copy or self._new_values & self._superseded():
            raise StaleCopy(self.assignment.slug, revision, self.changes)

    def superseded_after(self, is_copy: bool) -> list[str]:
        """The new `Assignment.superseded`. A draft or a download adds to it; the original file does not."""
        replaced = {_value_digest(name, old) for name, old, _ in self.differences if is_copy}
        return sorted((self._superseded() | replaced) - self._new_values)

    @cached_property
    def _last_file(self) -> AssignmentFile | None:
        return source.read_stored(self.db, self.assignment.course, self.assignment.source)

    def _superseded(self) -> set[str]:
        """The digests of the values that a file must not bring back unawares."""
        corrected = differences.between(self._last_file, self.current) if self._last_file else ()
        return {*self.assignment.superseded, *(_value_digest(name, old) for name, old, _ in corrected)}

    def _was_last_published_by(self, actor: str) -> bool:
        """Whether this person last published this very download, which they may then go on editing."""
        actors = select(Event.actor).filter_by(course_id=self.assignment.course_id, action="published")
        actors = actors.where(Event.details["assignment"].as_string() == self.assignment.slug)
        is_same_copy = self._last_file is not None and self._last_file.based_on == self.file.based_on
        return is_same_copy and self.db.scalar(actors.order_by(Event.id.desc()).limit(1)) == actor


def _value_digest(key: str, value: object) -> str:
    return digest(key, differences.spell(value, "UTC"))
