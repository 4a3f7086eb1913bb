"""Publishing: every instance is drawn and solved first, and then one transaction stores them all."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session

from gamegrader.generators.registry import nearest, problem_type
from gamegrader.grader.assignments import service
from gamegrader.grader.assignments.allocation import Allocation, AllocationRequest, Allocator, CannotIssue
from gamegrader.grader.assignments.file import reader as assignment_file
from gamegrader.grader.assignments.file import text_checks, toml_edits
from gamegrader.grader.assignments.file.includes import Fetch, no_files
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import assign
from gamegrader.grader.db.job_queue import Payload, Progress, Save, batch_subject, enqueue, unfinished
from gamegrader.grader.db.models import (
    Action,
    Assignment,
    Batch,
    BatchRow,
    Course,
    Draft,
    Instance,
    Job,
    Question,
    RowStatus,
)
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import service as files
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.effects import UNSAVED, Change, Movement, predict
from gamegrader.grader.gradebook.remarking import Remarking
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.publishing import allowed_changes as changes
from gamegrader.grader.publishing import definition, differences, issuing, rewording, stale_copies
from gamegrader.grader.support.errors import Conflict
from gamegrader.grader.support.process_pool import Mapper
from gamegrader.grader.support.times import now


class Report(BaseModel):
    slug: str
    is_new: bool
    students: int
    changes: list[str]
    warnings: list[str]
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
    actions: list[int]
    """Those that made instances or marks."""


@dataclass(frozen=True)
class Prepared:
    course: Course
    file: AssignmentFile
    origin: Origin
    basis: Basis
    edits: dict[str, Columns]
    """By id, the new columns of the stored questions that stay."""
    superseded: list[str]
    allocations: dict[tuple[str, int], Allocation]
    """By question id and issue."""
    report: Report
    new_files: Mapping[str, bytes]
    remarking: Remarking | None = None


def read_for(db: Session, course: Course, data: bytes, beside: Fetch = no_files) -> AssignmentFile:
    def fetch(name: str) -> bytes | None:
        return beside(name) or files.content_named(db, course, name)

    file = assignment_file.read(data, course.timezone, fetch)
    replaced = published(db, course, file)
    text_checks.check(file, replaced.source if replaced else "")
    return file


def published(db: Session, course: Course, file: AssignmentFile) -> Assignment | None:
    """The assignment that the file would replace."""
    has_its_slug = func.lower(Assignment.slug) == file.settings["slug"].lower()
    return db.scalar(service.of_course(course, even_if_withdrawn=True).where(has_its_slug))


def check(
    db: Session, course: Course, file: AssignmentFile, new_files: Mapping[str, bytes], origin: Origin
) -> Assignment | None:
    """Refuses a file that this course cannot take, and returns the assignment that it would replace."""
    courses.check_not_frozen(db, course.id)
    if assignment := published(db, course, file):
        current, rulings = definition.current(db, assignment), loading.rulings(db, assignment.id)
        stale_copies.check(db, assignment, current, file, origin.based_on, origin.actor)
        if is_in_use(db, assignment) and (
            faults := list(changes.forbidden(assignment, current, rulings, file))
        ):
            raise file.refuse(faults)
    check_files(db, course, file, new_files)
    return assignment


def prepare(
    site: Site,
    course: Course,
    file: AssignmentFile,
    progress: Progress,
    mapper: Mapper = map,
    new_files: Mapping[str, bytes] | None = None,
    origin: Origin | None = None,
) -> Prepared:
    new_files, origin = new_files or {}, origin or Origin()
    with site.read() as db:
        assignment = check(db, course, file, new_files, origin)
        basis, students = _basis(db, assignment), db.scalars(courses.students(course)).all()
        report = Report(
            slug=file.settings["slug"],
            is_new=not assignment,
            students=len(students),
            changes=[],
            warnings=[],
            based_on=basis.revision,
        )
        superseded = []
        if assignment:
            current, is_copy = definition.current(db, assignment), bool(origin.draft or file.based_on)
            report.changes = [one.describe(course.timezone) for one in differences.between(current, file)]
            report.changes += _changed_files(db, assignment, file, new_files)
            report.warnings = list(changes.cautions(assignment, file, basis.is_in_use))
            superseded = stale_copies.superseded_after(db, assignment, current, file, is_copy)
        kept = assignment if basis.is_in_use else None
        edits = _edits(db, kept, file) if kept else {}
        shared = list(_shared_needs(db, kept, file)) if kept else []
        needs = [
            AllocationRequest(Question(**columns), students)
            for columns in file.questions
            if columns["slug"] not in edits and columns["same_instance_as"] not in edits
        ]
    dealing = partial(deal, file, course.secret, progress=progress, mapper=mapper)
    allocations = {(slug, 0): dealt for slug, dealt in dealing(needs).items()}
    allocations |= {
        (need.question.slug, issue): dealing([need])[need.question.slug] for issue, need in shared
    }
    for question in (Question(**columns) for columns in file.questions if columns["slug"] not in edits):
        report.warnings += warnings(question, allocations.get((question.slug, 0), Allocation({})))
    prepared = Prepared(course, file, origin, basis, edits, superseded, allocations, report, new_files)
    return _with_effects(site, kept.id, prepared, progress) if kept and report.changes else prepared


def _with_effects(site: Site, assignment_id: int, prepared: Prepared, progress: Progress) -> Prepared:
    """With the new marks that it needs, and whose grade it would move."""

    def edit(assignment: Assignment) -> None:
        _edit_rows(assignment, prepared)
        for question in assignment.questions:
            question.id = question.id or UNSAVED - question.position

    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        # One that is put back has missed whatever was corrected or undone meanwhile.
        before = {q.id: None if q.removed_at else q.precision for q in assignment.all_questions}
        edit(assignment)
        changed = [q.id for q in assignment.questions if before.get(q.id, q.precision) != q.precision]
        remarking = Remarking(db, assignment, Change(remarked=changed)) if changed else None
    if remarking:
        remarking.catch_up(site, progress)
    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        change = Change(edit=partial(edit, assignment))
        effects = predict(db, assignment, change, remarking.marks if remarking else {})
    if remarking:
        remarking.catch_up(site, progress)
    prepared.report.movements = effects.movements
    prepared.report.warnings += effects.warnings
    return replace(prepared, remarking=remarking)


def deal(
    file: AssignmentFile, secret: str, needs: list[AllocationRequest], progress: Progress, mapper: Mapper
) -> dict[str, Allocation]:
    try:
        return Allocator(
            secret, file.settings["slug"], file.settings["secret_digits"], progress, mapper
        ).deal(needs)
    except CannotIssue as error:
        raise file.refuse([(("question", error.position), f"cannot be issued: {error.cause}")]) from None


def commit(db: Session, prepared: Prepared, actor: str) -> Report:
    course, report = prepared.course, prepared.report
    courses.lock(db, course)
    assignment = published(db, course, prepared.file)
    if assignment:
        service.lock(db, assignment.id)
    if _basis(db, assignment) != prepared.basis:
        raise Conflict(f"{report.slug} was changed or issued meanwhile; publish again to see what differs")
    if assignment:
        _check_no_batch_is_waiting(db, assignment, prepared)
    _store(db, assignment or Assignment(course_id=course.id), prepared, actor)
    return report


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


def job_payload(db: Session, course: Course, file: AssignmentFile, origin: Origin, dry_run: bool) -> Payload:
    """What `request` takes. A file that would be refused is refused now, so call it outside a write."""
    assignment = check(db, course, file, {}, origin)
    payload = origin._asdict() | {"course": course.id, "source": file.source, "dry_run": dry_run}
    if dry_run:
        # The pages apply a preview by running its payload again, which must then find the same things.
        payload |= {"based_on": definition.revision(db, assignment), "files": _digests(db, course, file)}
        payload |= {"actions": actions_taken(db, course.id, file.source)}
    return payload


def actions_taken(db: Session, course_id: int, source: str) -> list[int]:
    """Those that stand on the file's assignment. A preview's movements hold only while they do."""
    standing = select(Action.id).filter_by(undone_at=None).join(Assignment).order_by(Action.id)
    return list(db.scalars(standing.filter_by(course_id=course_id, slug=toml_edits.parse(source)["slug"])))


def request(db: Session, course: Course, file: AssignmentFile, payload: Payload) -> Job:
    return enqueue(db, course.id, "publish", f"publishing {file.settings['slug']}", payload)


def publish_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file = read_for(db, course, payload["source"].encode())
        for name, digest in _digests(db, course, file).items():
            if payload.get("files", {}).get(name, digest) != digest:
                raise Conflict(f"{name} has been replaced since the preview; preview it again")
    origin = Origin(payload["actor"], payload.get("based_on"), payload.get("draft"))
    prepared = prepare(site, course, file, progress, origin=origin)
    if payload["dry_run"]:
        return lambda _: prepared.report.model_dump(mode="json")
    return lambda db: commit(db, prepared, payload["actor"]).model_dump(mode="json")


def warnings(question: Question, dealt: Allocation) -> Iterator[str]:
    if dealt.repeats:
        with_options = "" if question.versions else " with these options"
        yield f"{question.slug}: too few instances{with_options}; {dealt.repeats} repeat a classmate's."
    if guessable := problem_type(question.problem).guessable:
        yield (
            f"{question.slug}: at the default parts and options of {question.problem}, a student who does "
            f"no work earns about {float(guessable.share):.0%}. {guessable.reason}"
        )


def is_in_use(db: Session, assignment: Assignment) -> bool:
    """Until a student has it, as in a course that was just copied, anything in it may change."""
    issued = exists().where(Instance.question_id.in_([question.id for question in assignment.all_questions]))
    return bool(db.scalar(select(issued | exists().where(Action.assignment_id == assignment.id))))


def _edit_rows(assignment: Assignment, prepared: Prepared) -> None:
    """Gives the assignment and its questions the file's values, in memory."""
    file = prepared.file
    assign(assignment, file.settings | {"source": file.source, "superseded": prepared.superseded})
    for question in assignment.all_questions:
        assign(question, prepared.edits.get(question.slug) or {"removed_at": question.removed_at or now()})
    for columns in file.questions:
        if columns["slug"] not in prepared.edits:
            band = prepared.allocations.get((columns["slug"], 0), Allocation({})).band
            assignment.all_questions.append(Question(**columns | {"band": band}))


def _store(db: Session, assignment: Assignment, prepared: Prepared, actor: str) -> None:
    course, file = prepared.course, prepared.file
    for name, data in prepared.new_files.items():
        files.add(db, course, actor, name, data)
    pin_files(db, assignment, course, file)
    if not prepared.basis.is_in_use:
        assignment.all_questions.clear()
        db.flush()
    _edit_rows(assignment, prepared)
    db.add(assignment)
    db.flush()
    if prepared.remarking:
        prepared.remarking.store(db, ())
    for (slug, issue), dealt in prepared.allocations.items():
        issuing.store(db, service.find_question(assignment, slug), dealt, issue)
    details = {"assignment": assignment.slug, "changes": prepared.report.changes, "source": file.source}
    courses.record(db, course, actor, "published", **details)
    if prepared.origin.draft:
        base = {"based_on": definition.revision(db, assignment), "base": file.source}
        db.execute(update(Draft).filter_by(id=prepared.origin.draft).values(base))
    # Students may have joined while the instances were being drawn.
    issuing.request_for(db, assignment)


def _basis(db: Session, assignment: Assignment | None) -> Basis:
    rulings = loading.rulings(db, assignment.id) if assignment else []
    actions = [ruling.id for ruling in rulings if ruling.kind in (Kind.REISSUE, Kind.USE_SPARE, Kind.REGRADE)]
    return Basis(definition.revision(db, assignment), bool(assignment and is_in_use(db, assignment)), actions)


def _check_no_batch_is_waiting(db: Session, assignment: Assignment, prepared: Prepared) -> None:
    """Its rows may answer a question that is about to be removed."""
    if any(question.slug not in prepared.edits for question in assignment.questions):
        waiting = select(Batch.id).filter_by(assignment_id=assignment.id).join(BatchRow)
        for batch_id in db.scalars(waiting.where(BatchRow.status == RowStatus.QUEUED).distinct()).all():
            # An upload that was killed leaves rows that no job will mark.
            if unfinished(db, batch_subject(batch_id)):
                raise Conflict(f"batch {batch_id} is still being marked; remove a question once it is done")


def _edits(db: Session, assignment: Assignment, file: AssignmentFile) -> dict[str, Columns]:
    stored = {question.slug: question for question in assignment.all_questions}
    rulings, edits = loading.rulings(db, assignment.id), {}
    for columns in file.questions:
        if question := stored.get(columns["slug"]):
            if cause := next(rewording.failures(db, question, rulings, columns), None):
                raise file.refuse([(("question", columns["position"]), cause)])
            edits[question.slug] = changes.edited(question, rulings, columns)
    return edits


def _shared_needs(
    db: Session, assignment: Assignment, file: AssignmentFile
) -> Iterator[tuple[int, AllocationRequest]]:
    """For each question that is added, or put back, on the position of one that students have.

    It gets an instance for every issue of that one, so that undoing a reissue takes both back together.
    """
    stored = {question.slug: question for question in assignment.all_questions}
    asked = {question.slug for question in assignment.questions}
    for columns in file.questions:
        if columns["slug"] not in asked and (owner := stored.get(columns["same_instance_as"])):
            by_issue: dict[int, list[Instance]] = defaultdict(list)
            live = select(Instance).filter_by(question_id=owner.id).where(service.not_undone(Instance.issue))
            for instance in db.scalars(live):
                by_issue[instance.issue].append(instance)
            for issue, instances in by_issue.items():
                shared = {instance.member_id: instance for instance in instances}
                yield (
                    issue,
                    AllocationRequest(Question(**columns), [one.member for one in instances], shared=shared),
                )


def _digests(db: Session, course: Course, file: AssignmentFile) -> dict[str, str]:
    stored = files.named(db, course)
    return {name: stored[name].digest for name in (*file.files, *file.included) if name in stored}


def _changed_files(
    db: Session, assignment: Assignment, file: AssignmentFile, new_files: Mapping[str, bytes]
) -> Sequence[str]:
    digests = _digests(db, assignment.course, file) | {n: files.digest_of(d) for n, d in new_files.items()}
    changed = (name for name in file.files if assignment.files.get(name, digests[name]) != digests[name])
    return [f"{name}: a new file of that name" for name in changed]
