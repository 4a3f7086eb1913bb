"""Publishing: every instance is drawn and solved first, and then one transaction stores them all."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel
from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from gamegrader.generators.registry import nearest, problem_type
from gamegrader.grader.adjustments.models import Action
from gamegrader.grader.assignments import changes, issuing, service
from gamegrader.grader.assignments import file as assignment_file
from gamegrader.grader.assignments.dealing import CannotIssue, Deal, Dealer, Mapper, Need
from gamegrader.grader.assignments.effects import Movement, watch_effects
from gamegrader.grader.assignments.file import AssignmentFile
from gamegrader.grader.assignments.including import Fetch, no_files
from gamegrader.grader.assignments.models import Assignment, Instance, Question
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Course
from gamegrader.grader.database import assign
from gamegrader.grader.errors import Conflict
from gamegrader.grader.files import service as files
from gamegrader.grader.gradebook import loading
from gamegrader.grader.jobs.models import Job
from gamegrader.grader.jobs.queue import Payload, Progress, Save, enqueue
from gamegrader.grader.site import Site


class Report(BaseModel):
    slug: str
    is_new: bool
    students: int
    changes: list[str]
    warnings: list[str]
    movements: list[Movement] = []


@dataclass(frozen=True)
class Prepared:
    course: Course
    file: AssignmentFile
    replaces: str | None
    """The published file that this one was compared with."""
    is_in_use: bool
    deals: dict[str, Deal]
    report: Report
    new_files: Mapping[str, bytes] = field(default_factory=dict)


def read_for(db: Session, course: Course, data: bytes, beside: Fetch = no_files) -> AssignmentFile:
    def fetch(name: str) -> bytes | None:
        return beside(name) or files.content_named(db, course, name)

    return assignment_file.read(data, course.timezone, fetch)


def prepare(
    site: Site,
    course: Course,
    file: AssignmentFile,
    progress: Progress,
    mapper: Mapper = map,
    new_files: Mapping[str, bytes] | None = None,
) -> Prepared:
    with site.read() as db:
        published = check(db, course, file, new_files or {})
        students = db.scalars(courses.students(course)).all()
        kept = published if published and _is_in_use(db, published) else None
        known = {question.slug for question in kept.questions} if kept else set()
        questions = [Question(**columns) for columns in file.questions if columns["slug"] not in known]
        needs = [issuing.need(db, kept, question, students) for question in questions]
        cautions = (
            list(changes.cautions(published, loading.rulings(db, published.id), file)) if published else []
        )
    deals = deal(file, course.secret, needs, progress, mapper)
    report = Report(
        slug=file.settings["slug"],
        is_new=not published,
        students=len(students),
        changes=list(changes.describe(published, file, bool(kept))) if published else [],
        warnings=cautions + [warning for one in questions for warning in warnings(one, deals[one.slug])],
    )
    return Prepared(
        course, file, published.source if published else None, bool(kept), deals, report, new_files or {}
    )


def deal(
    file: AssignmentFile, secret: str, needs: list[Need], progress: Progress, mapper: Mapper
) -> dict[str, Deal]:
    try:
        return Dealer(secret, file.settings["slug"], file.settings["secret_digits"], progress, mapper).deal(
            needs
        )
    except CannotIssue as error:
        raise file.refuse([(("question", error.position), f"cannot be issued: {error.cause}")]) from None


def commit(db: Session, prepared: Prepared, actor: str, dry_run: bool = False) -> Report:
    course, report = prepared.course, prepared.report
    courses.lock(db, course)
    assignment = _published(db, course, prepared.file)
    if (assignment.source if assignment else None) != prepared.replaces:
        raise Conflict(f"someone else published {report.slug} meanwhile; publish again to see what differs")
    if assignment:
        service.lock(db, assignment.id)
        if _is_in_use(db, assignment) != prepared.is_in_use:
            raise Conflict(f"students were given {report.slug} meanwhile; publish again")
        with watch_effects(db, assignment, dry_run) as effects:
            _store(db, assignment, prepared, actor)
        report.movements = effects.movements
        report.warnings += effects.warnings
    elif not dry_run:
        _store(db, Assignment(course_id=course.id), prepared, actor)
    return report


def check(
    db: Session, course: Course, file: AssignmentFile, new_files: Mapping[str, bytes]
) -> Assignment | None:
    """Refuses a file that this course cannot take, and returns the assignment that it would replace."""
    courses.check_not_frozen(db, course.id)
    published = _published(db, course, file)
    is_in_use = published and _is_in_use(db, published)
    if (
        published
        and is_in_use
        and (faults := list(changes.forbidden(published, loading.rulings(db, published.id), file)))
    ):
        raise file.refuse(faults)
    check_files(db, course, file, new_files)
    return published


def check_files(db: Session, course: Course, file: AssignmentFile, new_files: Mapping[str, bytes]) -> None:
    available = [*files.named(db, course), *new_files]
    if absent := [(path, name) for name, path in file.files.items() if name not in available]:
        raise file.refuse(
            (path, f"the course has no file “{name}”{nearest(name, available)}") for path, name in absent
        )


def pin_files(db: Session, assignment: Assignment, course: Course, file: AssignmentFile) -> None:
    """Files that it named before stay too, since an instance that was issued may name them."""
    stored = files.named(db, course)
    assignment.files = (assignment.files or {}) | {
        name: stored[name].digest for name in file.files if name in stored
    }


def request(db: Session, course: Course, actor: str, file: AssignmentFile, dry_run: bool) -> Job:
    check(db, course, file, {})
    payload = {"course": course.id, "actor": actor, "source": file.source, "dry_run": dry_run}
    return enqueue(db, course.id, "publish", f"publishing {file.settings['slug']}", payload)


def publish_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file = read_for(db, course, payload["source"].encode())
    prepared = prepare(site, course, file, progress)
    return lambda db: commit(db, prepared, payload["actor"], payload["dry_run"]).model_dump(mode="json")


def warnings(question: Question, dealt: Deal) -> Iterator[str]:
    if dealt.repeats:
        with_options = "" if question.versions else " with these options"
        yield f"{question.slug}: too few instances{with_options}; {dealt.repeats} repeat a classmate's."
    if guessable := problem_type(question.problem).guessable:
        yield (
            f"{question.slug}: at the default parts and options of {question.problem}, a student who does "
            f"no work earns about {float(guessable.share):.0%}. {guessable.reason}"
        )


def _store(db: Session, assignment: Assignment, prepared: Prepared, actor: str) -> None:
    course, file = prepared.course, prepared.file
    for name, data in prepared.new_files.items():
        files.add(db, course, actor, name, data)
    pin_files(db, assignment, course, file)
    assign(assignment, file.settings | {"source": file.source})
    db.add(assignment)
    if not prepared.is_in_use:
        assignment.questions.clear()
        db.flush()
    questions = {question.slug: question for question in assignment.questions}
    for columns in file.questions:
        if dealt := prepared.deals.get(columns["slug"]):
            assignment.questions.append(question := Question(**columns | {"band": dealt.band}))
            db.flush()
            issuing.store(db, question, dealt, question.issue)
        else:
            assign(questions[columns["slug"]], changes.editable(columns))
    details = {"assignment": assignment.slug, "changes": prepared.report.changes, "source": file.source}
    courses.record(db, course, actor, "published", **details)
    # Students may have joined while the instances were being drawn.
    issuing.request(db, course)


def _is_in_use(db: Session, assignment: Assignment) -> bool:
    """Until a student has it, as in a course that was just copied, anything in it may change."""
    issued = exists().where(Instance.question_id.in_([question.id for question in assignment.questions]))
    return bool(db.scalar(select(issued | exists().where(Action.assignment_id == assignment.id))))


def _published(db: Session, course: Course, file: AssignmentFile) -> Assignment | None:
    return db.scalar(
        service.of_course(course).where(func.lower(Assignment.slug) == file.settings["slug"].lower())
    )
