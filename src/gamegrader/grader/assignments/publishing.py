"""Publishing: every instance is drawn and solved first, and then one transaction stores them all."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel
from sqlalchemy.orm import Session

from gamegrader.generators.registry import NoInstance, problem_type
from gamegrader.grader.assignments import changes, issuing, service
from gamegrader.grader.assignments import file as files
from gamegrader.grader.assignments.dealing import Deal, Dealer, Mapper
from gamegrader.grader.assignments.drawing import Unfit
from gamegrader.grader.assignments.file import AssignmentFile
from gamegrader.grader.assignments.models import Assignment, Question
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Course
from gamegrader.grader.errors import Conflict
from gamegrader.grader.jobs.models import Job
from gamegrader.grader.jobs.queue import Payload, Progress, Save, enqueue
from gamegrader.grader.site import Site
from gamegrader.solvers import OverBudget


class Report(BaseModel):
    slug: str
    is_new: bool
    students: int
    changes: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Prepared:
    course: Course
    file: AssignmentFile
    replaces: str | None
    """The published file that this one was compared with."""
    deals: dict[str, Deal]
    report: Report


def prepare(
    site: Site, course: Course, file: AssignmentFile, progress: Progress, mapper: Mapper = map
) -> Prepared:
    with site.read() as db:
        published = checked_against_published(db, course, file)
        students = db.scalars(courses.students(course)).all()
    known = {question.slug for question in published.questions} if published else set()
    questions = [Question(**columns) for columns in file.questions if columns["slug"] not in known]
    dealer = Dealer(course.secret, file.settings["slug"], file.settings["secret_digits"], progress, mapper)
    for question in questions:
        dealer.expect(question, students)
    deals = {}
    for question in questions:
        try:
            deals[question.slug] = dealer.deal(question, students)
        except (Unfit, NoInstance, OverBudget) as error:
            raise file.refuse([(("question", question.position), f"cannot be issued: {error}")]) from None
    report = Report(
        slug=file.settings["slug"],
        is_new=not published,
        students=len(students),
        changes=list(changes.describe(published, file)) if published else [],
        warnings=[warning for question in questions for warning in _warnings(question, deals[question.slug])],
    )
    return Prepared(course, file, published.source if published else None, deals, report)


def commit(db: Session, prepared: Prepared, actor: str) -> None:
    course, file = prepared.course, prepared.file
    courses.lock(db, course)
    assignment = _published(db, course, file)
    if (assignment.source if assignment else None) != prepared.replaces:
        raise Conflict(
            f"someone else published {prepared.report.slug} meanwhile; publish again to see what differs"
        )
    assignment = assignment or Assignment(course_id=course.id)
    _assign(assignment, file.settings | {"source": file.source})
    db.add(assignment)
    questions = {question.slug: question for question in assignment.questions}
    for columns in file.questions:
        if deal := prepared.deals.get(columns["slug"]):
            assignment.questions.append(question := Question(**columns | {"band": deal.band}))
            db.flush()
            issuing.store(db, question, deal)
        else:
            _assign(questions[columns["slug"]], changes.editable(columns))
    courses.record(
        db, course, actor, "assignment published", source=file.source, **prepared.report.model_dump()
    )
    # Students may have joined while the instances were being drawn.
    issuing.request(db, course)


def checked_against_published(db: Session, course: Course, file: AssignmentFile) -> Assignment | None:
    published = _published(db, course, file)
    if published and (faults := list(changes.forbidden(published, file))):
        raise file.refuse(faults)
    return published


def request(db: Session, course: Course, actor: str, file: AssignmentFile, dry_run: bool) -> Job:
    checked_against_published(db, course, file)
    payload = {"course": course.id, "actor": actor, "source": file.source, "dry_run": dry_run}
    return enqueue(db, course.id, "publish", f"publishing {file.settings['slug']}", payload)


def publish_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
    prepared = prepare(site, course, files.read(payload["source"].encode(), course.timezone), progress)

    def save(db: Session) -> Payload:
        if not payload["dry_run"]:
            commit(db, prepared, payload["actor"])
        return prepared.report.model_dump()

    return save


def _published(db: Session, course: Course, file: AssignmentFile) -> Assignment | None:
    return db.scalar(service.of_course(course).where(Assignment.slug == file.settings["slug"]))


def _assign(row: Assignment | Question, columns: files.Columns) -> None:
    for name, value in columns.items():
        setattr(row, name, value)


def _warnings(question: Question, deal: Deal) -> Iterator[str]:
    if deal.repeats:
        yield f"{question.slug}: too few instances with these options; {deal.repeats} repeat a classmate's."
    if guessable := problem_type(question.problem).guessable:
        share = f"{float(guessable.share):.0%}"
        yield (
            f"{question.slug}: at the default parts and options of {question.problem}, a student who does "
            f"no work earns about {share}. {guessable.reason}"
        )
