"""Operations on a sitting, and on accommodations."""

from collections.abc import Mapping

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.courses.directory import find_student
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Assignment, Member
from gamegrader.grader.grading.facts import ExtraTime
from gamegrader.grader.operations import Commit, Context, DryRun, Listing, TableInput, plans, reads
from gamegrader.grader.quizzes import accommodations, accommodations_file, room
from gamegrader.grader.quizzes.accommodations import AccommodationsReport, AccommodationView
from gamegrader.grader.quizzes.room import SeatView
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import AnswerText


class Section(BaseModel, extra="forbid"):
    section: str | None = Field(None, description="By default, the whole class.")


class NewAccommodation(DryRun):
    student: str = Field(min_length=1)
    time: AnswerText = Field("1", description="Of each time limit, such as 1.5 or +50%.")
    days: AnswerText = Field("0", description="Added to each due and closing time.")


@reads(STAFF)
def watch_room(db: Session, context: Context, assignment: Assignment, given: Section) -> Listing[SeatView]:
    """List who has started, when their time ends, and how much they have answered."""
    return Listing(room.seats(db, assignment, given.section), lambda seat: seat)


@reads(INSTRUCTORS)
def list_accommodations(db: Session, context: Context) -> Listing[AccommodationView]:
    """List the students who have more time."""
    return Listing(
        list(accommodations.of_course(db, context.course).items()), lambda pair: AccommodationView.of(*pair)
    )


@plans(INSTRUCTORS)
def set_accommodation(db: Session, context: Context, given: NewAccommodation) -> Commit[AccommodationsReport]:
    """Give a student more time on every assignment, in place of what they had. By default, none."""
    try:
        extra = ExtraTime(
            accommodations_file.time_factor(given.time), accommodations_file.extra_days(given.days)
        )
    except ValueError as error:
        raise Refusal(str(error)) from None
    return _plan(db, context, {find_student(db, context.course, given.student): extra}, given.dry_run, [])


@plans(INSTRUCTORS)
def import_accommodations(
    db: Session, context: Context, data: bytes, given: TableInput
) -> Commit[AccommodationsReport]:
    """Set the accommodations in a table, all or none. Students who are not in it keep theirs."""
    wanted, notes = accommodations_file.read(db, context.course, data, given.mapping)
    return _plan(db, context, wanted, given.dry_run, notes)


def _plan(
    db: Session, context: Context, wanted: Mapping[Member, ExtraTime], dry_run: bool, notes: list[str]
) -> Commit[AccommodationsReport]:
    report = accommodations.preview(db, context.course, wanted)
    report.dry_run, report.warnings = dry_run, [*report.warnings, *notes]

    def commit(db: Session) -> AccommodationsReport:
        if report.changed and not dry_run:
            accommodations.store(db, context.course, context.actor, wanted)
        return report

    return commit
