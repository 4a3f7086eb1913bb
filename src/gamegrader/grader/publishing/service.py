"""Publishing: every instance is drawn and solved first, and then one transaction stores them all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from pydantic import BaseModel, Field
from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.orm import Session

from gamegrader.generators.registry import nearest, problem_type
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import Allocation, AllocationRequest, Allocator, CannotIssue
from gamegrader.grader.assignments.file import reader, text_checks
from gamegrader.grader.assignments.file.includes import Fetch, no_files
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import (
    Action,
    Assignment,
    Course,
    Draft,
    Instance,
    Member,
    Question,
)
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import service as files
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.effects import Movement
from gamegrader.grader.gradebook.totals import no_weight
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.grading.totals import Scheme
from gamegrader.grader.publishing import (
    allowed_changes,
    definition,
    issuing,
)
from gamegrader.grader.publishing.plan import Plan
from gamegrader.grader.publishing.stale_copies import Comparison
from gamegrader.grader.support.errors import Conflict
from gamegrader.grader.support.process_pool import Mapper


class Report(BaseModel):
    slug: str
    is_new: bool
    students: int
    changes: list[str] = []
    warnings: list[str] = []
    movements: list[Movement] = []
    based_on: str | None = Field(None, description="The revision that the file was compared with.")


class Origin(NamedTuple):
    """Who sends a file, and what they have seen."""

    actor: str = ""
    based_on: str | None = None
    """The revision that their draft or preview was made from."""
    draft: int | None = None


class Basis(NamedTuple):
    """All that preparing relies on, and that must still hold when the result is stored."""

    revision: str
    is_in_use: bool
    """Until a student has the assignment, as in a course that was just copied, anything in it may change."""
    actions: list[int]
    """The ids of those that made instances or marks."""

    @classmethod
    def of(cls, db: Session, assignment: Assignment | None) -> Self:
        if not assignment:
            return cls(definition.UNPUBLISHED, False, [])
        is_issued = exists().where(Instance.question_id.in_([q.id for q in assignment.all_questions]))
        is_in_use = db.scalar(select(is_issued | exists().where(Action.assignment_id == assignment.id)))
        kinds = Kind.REISSUE, Kind.USE_SPARE, Kind.REGRADE
        actions = [ruling.id for ruling in loading.rulings(db, assignment.id) if ruling.kind in kinds]
        return cls(definition.revision(db, assignment), bool(is_in_use), actions)


class Prepared(NamedTuple):
    """What `prepare` passes to `commit`."""

    course: Course
    origin: Origin
    basis: Basis
    plan: Plan
    report: Report
    new_files: Mapping[str, bytes]


def read_for(db: Session, course: Course, data: bytes, beside: Fetch = no_files) -> AssignmentFile:
    """Read an assignment file for a course. It may include the course's files, or those `beside` it."""

    def fetch(name: str) -> bytes | None:
        return beside(name) or files.content_named(db, course, name)

    file = reader.read(data, course.timezone, fetch)
    replaced = find_replaced(db, course, file)
    text_checks.check(file, replaced.source if replaced else "")
    return file


def find_replaced(db: Session, course: Course, file: AssignmentFile) -> Assignment | None:
    """The assignment that the file would replace."""
    has_its_slug = func.lower(Assignment.slug) == file.settings["slug"].lower()
    return db.scalar(assignments.of_course(course, even_if_withdrawn=True).where(has_its_slug))


def check(
    db: Session, course: Course, file: AssignmentFile, new_files: Mapping[str, bytes], origin: Origin
) -> tuple[Basis, Comparison | None]:
    """Refuse a file that this course cannot take, and compare it with any assignment that it replaces."""
    courses.check_not_frozen(db, course.id)
    assignment, comparison = find_replaced(db, course, file), None
    basis = Basis.of(db, assignment)
    if assignment:
        comparison, rulings = Comparison(db, assignment, file), loading.rulings(db, assignment.id)
        comparison.check_not_stale(origin.based_on, origin.actor)
        forbidden = allowed_changes.forbidden(assignment, comparison.current, rulings, file)
        if basis.is_in_use and (faults := list(forbidden)):
            raise file.refuse(faults)
    check_files(db, course, file, new_files)
    return basis, comparison


def prepare(
    site: Site,
    course: Course,
    file: AssignmentFile,
    progress: Progress,
    mapper: Mapper = map,
    new_files: Mapping[str, bytes] | None = None,
    origin: Origin | None = None,
) -> Prepared:
    """Do the slow part of publishing, which writes nothing: check the file, and draw and solve instances."""
    new_files, origin, plan = new_files or {}, origin or Origin(), Plan(file)
    with site.read() as db:
        basis, comparison = check(db, course, file, new_files, origin)
        students = db.scalars(courses.students(course)).all()
        report = Report(
            slug=file.settings["slug"], is_new=not comparison, students=len(students), based_on=basis.revision
        )
        shared_requests = []
        if comparison:
            assignment = comparison.assignment
            report.changes = comparison.changes + _changed_files(db, assignment, file, new_files)
            report.warnings = list(allowed_changes.warnings(assignment, file, basis.is_in_use))
            plan.superseded = comparison.superseded_after(is_copy=bool(origin.draft or file.based_on))
            shared_requests = plan.keep_questions(db, assignment) if basis.is_in_use else []
    new = plan.new_questions()
    first_requests = plan.first_requests(course.secret, students)
    for issue, requests in [(0, first_requests), *((n, [each]) for n, each in shared_requests)]:
        allocations = allocate(file, course.secret, requests, progress, mapper)
        plan.allocations |= {(slug, issue): allocation for slug, allocation in allocations.items()}
    report.warnings += _empty_windows(file, students)
    if not Scheme.of(course.scheme).category(category := file.settings["category"]):
        report.warnings.append(f"{no_weight(file.settings['title'], category)}.")
    for question in new:
        report.warnings += warnings(question, plan.first_allocation(question))
    if basis.is_in_use and report.changes:
        effects = plan.predict_effects(site, assignment.id, progress)
        report.movements, report.warnings = effects.movements, report.warnings + effects.warnings
    return Prepared(course, origin, basis, plan, report, new_files)


def allocate(
    file: AssignmentFile, secret: str, requests: list[AllocationRequest], progress: Progress, mapper: Mapper
) -> dict[str, Allocation]:
    """Allocate instances of a file's questions. One that cannot be issued is refused at its line."""
    allocator = Allocator(secret, file.settings["slug"], file.settings["secret_digits"], progress, mapper)
    try:
        return allocator.allocate(requests)
    except CannotIssue as error:
        raise file.refuse([(("question", error.position), f"cannot be issued: {error.cause}")]) from None


def commit(db: Session, prepared: Prepared, actor: str) -> Report:
    """Store what was prepared, unless the assignment has changed since."""
    course, origin, basis, plan, report, new_files = prepared
    courses.lock(db, course)
    if assignment := find_replaced(db, course, plan.file):
        assignments.lock(db, assignment.id)
    if Basis.of(db, assignment) != basis:
        raise Conflict(f"{report.slug} was changed or issued meanwhile; publish again to see what differs")
    assignment = assignment or Assignment(course_id=course.id)
    plan.check_no_batch_is_waiting(db, assignment)
    for name, data in new_files.items():
        files.add(db, course, actor, name, data)
    pin_files(db, assignment, course, plan.file)
    if not basis.is_in_use:
        assignment.all_questions.clear()
        db.flush()
    plan.store(db, assignment)
    details = {"assignment": assignment.slug, "changes": report.changes, "source": assignment.source}
    courses.record(db, course, actor, "published", **details)
    if origin.draft:
        # A draft stays only if it has been edited since it was reviewed.
        db.execute(delete(Draft).filter_by(id=origin.draft, source=plan.file.source))
        base = {"based_on": definition.revision(db, assignment), "base": assignment.source}
        db.execute(update(Draft).filter_by(id=origin.draft).values(base))
    # Students may have joined while the instances were being drawn.
    issuing.request_for(db, assignment)
    return report


def check_files(db: Session, course: Course, file: AssignmentFile, new_files: Mapping[str, bytes]) -> None:
    """Refuse an assignment that shows an image or other file which the course lacks."""
    known = [*files.named(db, course), *new_files]
    if absent := [(path, name) for name, path in file.files.items() if name not in known]:
        raise file.refuse(
            (at, f"the course has no file “{name}”{nearest(name, known)}") for at, name in absent
        )


def pin_files(db: Session, assignment: Assignment, course: Course, file: AssignmentFile) -> None:
    """Record the digest of each file that it shows. Earlier ones stay, as an instance may name them."""
    assignment.files = (assignment.files or {}) | file_digests(db, course, file.files)


def _empty_windows(file: AssignmentFile, students: Sequence[Member]) -> Iterator[str]:
    sections = {student.section.casefold() for student in students}
    for window in file.settings["windows"] if students else ():
        if window["section"].casefold() not in sections:
            yield f"No student is in the section “{window['section']}”, so nobody has its sitting."


def warnings(question: Question, allocation: Allocation) -> Iterator[str]:
    """What the instructor should know of a new question: repeated instances, and marks for guessing."""
    if allocation.repeats:
        with_options = "" if question.versions else " with these options"
        yield f"{question.slug}: too few instances{with_options}; {allocation.repeats} repeat a classmate's."
    if guessable := problem_type(question.problem).guessable:
        yield (
            f"{question.slug}: at the default parts and options of {question.problem}, a student who does "
            f"no work earns about {float(guessable.share):.0%}. {guessable.reason}"
        )


def file_digests(db: Session, course: Course, names: Iterable[str]) -> dict[str, str]:
    stored = files.named(db, course)
    return {name: stored[name].digest for name in names if name in stored}


def _changed_files(
    db: Session, assignment: Assignment, file: AssignmentFile, new_files: Mapping[str, bytes]
) -> list[str]:
    digests = file_digests(db, assignment.course, file.files)
    digests |= {name: files.digest_of(data) for name, data in new_files.items()}
    changed = (name for name in file.files if assignment.files.get(name, digests[name]) != digests[name])
    return [f"{name}: a new file of that name" for name in changed]
