"""Operations on scanned papers."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import find_student
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import EVERYONE, STAFF, Answer, Assignment, Job, Member, Role
from gamegrader.grader.files import downloads
from gamegrader.grader.files.downloads import File
from gamegrader.grader.grading import timing
from gamegrader.grader.operations import Context, DryRun, reads, writes
from gamegrader.grader.paper.spares import Spares
from gamegrader.grader.scanning import report, settling
from gamegrader.grader.scanning.receiving import SCAN
from gamegrader.grader.scanning.report import ScanReport
from gamegrader.grader.scanning.stack import Paper
from gamegrader.grader.submissions import issued
from gamegrader.grader.support.errors import Forbidden, NotFound, Refusal
from gamegrader.grader.support.json_input import AnswerText
from gamegrader.grader.support.times import now


class Upload(DryRun):
    name: str = Field("upload", max_length=200, description="What the report calls the file.")


class Whose(BaseModel, extra="forbid"):
    student: str | None = Field(None, description="Staff name one.")


class WhichPage(Whose):
    number: int = Field(ge=1, le=999)


class Missing(BaseModel, extra="forbid"):
    student: str
    number: int = Field(ge=1, le=999)


class Placing(BaseModel, extra="forbid"):
    paper: str = Field(description="A student, or the code of a spare.")
    number: int = Field(ge=1, le=999)


class Reading(BaseModel, extra="forbid"):
    text: AnswerText = Field(description="As the student would have typed it. It is empty for a blank.")
    replaces: int | None = Field(
        None, ge=0, description="The `transcript` that you saw, or 0. Without it, only your own is replaced."
    )


class Transcription(Reading):
    student: str
    part: str = Field(description="As `QUESTION.PART`.")


class ScannedAnswer(BaseModel):
    part: str = Field(description="As `QUESTION.PART`.")
    page: int
    text: str | None = Field(
        description="What was read. None if it was left to a person, who has not typed it."
    )
    transcript: int | None = Field(description="Its id, if a person typed it.")


class ScannedPaper(BaseModel):
    student_id: str
    pages: list[int] = Field(description="Those that have a picture.")
    answers: list[ScannedAnswer]


def request_scan(
    db: Session, context: Context, assignment: Assignment, files: Sequence[File], dry_run: bool
) -> Job:
    courses.check_not_frozen(db, assignment.course_id)
    if not all(file.data for file in files):
        raise Refusal("the file is empty")
    held = [downloads.keep(db, assignment.course_id, file)["download"] for file in files]
    payload = {"assignment": assignment.id, "actor": context.actor, "dry_run": dry_run, "files": held}
    return enqueue(db, assignment.course_id, SCAN, f"scans of assignment {assignment.id}", payload)


@writes(STAFF)
def scan(db: Session, context: Context, assignment: Assignment, given: Upload, data: bytes) -> Job:
    """Read scanned papers and enter their answers, as a job whose result accounts for each page and paper."""
    return request_scan(
        db, context, assignment, [File(given.name, "application/octet-stream", data)], given.dry_run
    )


@reads(STAFF)
def read_scans(db: Session, context: Context, assignment: Assignment) -> ScanReport:
    """Account for every paper, and list the pages that wait for a person."""
    return report.of_assignment(db, assignment)


@reads(STAFF)
def page_picture(db: Session, context: Context, assignment: Assignment, page_id: int) -> File:
    """The picture of a scanned page."""
    return settling.picture(settling.find_page(db, assignment, page_id))


@writes(STAFF)
def place_page(db: Session, context: Context, assignment: Assignment, page_id: int, given: Placing) -> None:
    """Say whose a page with no readable code is, and its number."""
    courses.lock(db, assignment.course)
    page, spare = settling.find_page(db, assignment, page_id), Spares(db, assignment).find(given.paper)
    student = None if spare else find_student(db, assignment.course, given.paper)
    printed = settling.printed_for(db, assignment, student, spare.code if spare else "")
    settling.place(db, assignment, page, printed, given.number, context.actor)


@writes(STAFF)
def set_page_aside(db: Session, context: Context, assignment: Assignment, page_id: int) -> None:
    """Set a scanned page aside, so that it neither counts nor waits."""
    courses.lock(db, assignment.course)
    settling.set_aside(db, assignment, settling.find_page(db, assignment, page_id), context.actor)


@writes(STAFF)
def count_as_blank(db: Session, context: Context, assignment: Assignment, given: Missing) -> None:
    """Count a page that is missing from a student's paper as blank."""
    courses.lock(db, assignment.course)
    student = find_student(db, assignment.course, given.student)
    settling.do_without(db, assignment, student, given.number, context.actor)


@writes(STAFF)
def transcribe(db: Session, context: Context, assignment: Assignment, given: Transcription) -> None:
    """Say what an answer on a student's scanned paper is, and have the checker mark that."""
    student = find_student(db, assignment.course, given.student)
    settling.transcribe(
        db, assignment, student, given.part, given.text.strip(), context.actor, given.replaces
    )


@writes(STAFF)
def transcribe_item(db: Session, context: Context, item_id: int, given: Reading) -> None:
    """Type what a scanned answer in the marking queue says, and have the checker mark that."""
    assignment, student, column = scanned_item(db, context, item_id)
    settling.transcribe(db, assignment, student, column, given.text.strip(), context.actor, given.replaces)


@reads(STAFF)
def item_picture(db: Session, context: Context, item_id: int) -> File:
    """The picture of a scanned answer in the marking queue."""
    assignment, student, column = scanned_item(db, context, item_id)
    paper = settling.paper_of(db, assignment, student)
    if not (taken := paper.answers().get(column)):
        raise NotFound("this answer is not on the student's paper")
    return settling.picture(taken.page, paper.printed.layout["areas"][column])


@reads(EVERYONE)
def read_paper(db: Session, context: Context, assignment: Assignment, given: Whose) -> ScannedPaper:
    """What was read on a student's paper. They can see it once their marks are released."""
    paper = visible_paper(db, context, assignment, given.student)
    areas = paper.printed.layout["areas"]
    answers = [
        ScannedAnswer(
            part=column,
            page=areas[column]["place"][0],
            text=None if taken.doubt else taken.text,
            transcript=taken.transcript and taken.transcript.id,
        )
        for column, taken in paper.answers().items()
    ]
    assert paper.holder
    return ScannedPaper(student_id=paper.holder.student_id, pages=list(paper.pictures()), answers=answers)


@reads(EVERYONE)
def read_paper_page(db: Session, context: Context, assignment: Assignment, given: WhichPage) -> File:
    """The picture of one page of a student's paper."""
    return settling.picture(
        visible_paper(db, context, assignment, given.student).pictures().get(given.number)
    )


def visible_paper(db: Session, context: Context, assignment: Assignment, person: str | None) -> Paper:
    if context.role != Role.STUDENT:
        if not person:
            raise Refusal("student: name one")
        return settling.paper_of(db, assignment, find_student(db, assignment.course, person))
    student = context.member
    assert student
    if person not in (None, student.student_id):
        raise Forbidden("a student can see only their own paper")
    theirs = issued.get(db, assignment.id, student.id)
    if not timing.marks_are_released(theirs.policy(student), theirs.student_policy(student), now()):
        raise NotFound("your paper is shown with your marks")
    if (paper := settling.paper_of(db, assignment, student)).printed.is_rehearsal:
        raise NotFound(f"no paper of {student.student_id} has been scanned")
    return paper


def scanned_item(db: Session, context: Context, answer_id: int) -> tuple[Assignment, Member, str]:
    """The assignment, the student and the column of an answer."""
    answer = db.get(Answer, answer_id)
    if not answer or (instance := answer.submission.instance).member.course_id != context.course.id:
        raise NotFound(f"there is no answer {answer_id} to mark")
    return instance.question.assignment, instance.member, f"{instance.question.slug}.{answer.part}"
