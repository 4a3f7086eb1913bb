"""Operations on all that a course holds about one student."""

from collections.abc import Iterator

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.access.operations import Person
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import INSTRUCTORS
from gamegrader.grader.db.site import Site
from gamegrader.grader.files.downloads import File
from gamegrader.grader.maintenance import vacuum
from gamegrader.grader.operations import Context, reads, writes
from gamegrader.grader.records import data_export, erasing
from gamegrader.grader.support.errors import Refusal


class Erasure(Person):
    confirm: str = Field(description="The same id or email again. Their answers and grades will be gone.")


@reads(INSTRUCTORS)
def export_student(db: Session, context: Context, given: Person) -> File:
    """Export all that the course holds about a student: work, marks, history and uploads."""
    student = Directory(db, context.course).find_student(given.person, even_if_withdrawn=True)
    return data_export.export(db, student)


def _remove_scraps(site: Site) -> Iterator[str]:
    if vacuum.after_erasing(site):
        yield "Scraps may remain in the database file's free space."
        yield "Run `gamegrader vacuum` to remove them, at a time when nobody is submitting."


@writes(INSTRUCTORS, after=_remove_scraps)
def erase_student(db: Session, context: Context, given: Erasure) -> None:
    """Erase a student's details, answers, marks and uploads. It cannot be undone."""
    if given.confirm != given.person:
        raise Refusal("confirm: this is not the same as the person named, so nobody was erased")
    student = Directory(db, context.course).find_student(given.person, even_if_withdrawn=True)
    erasing.erase(db, student, context.actor)
