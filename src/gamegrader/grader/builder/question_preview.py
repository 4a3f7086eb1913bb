"""The builder's preview of one question, as a named student has it or would be given it."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy.orm import Session

from gamegrader.generators.documents import parse_markdown, to_html
from gamegrader.generators.marking import model_answer
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import Allocation, AllocationRequest
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Course, Instance, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import service as files
from gamegrader.grader.gradebook import loading
from gamegrader.grader.publishing import allowed_changes, service
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type

MOST_ALLOCATIONS_KEPT = 8

_recent: dict[str, Allocation] = {}


def preview_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file = service.read_for(db, course, payload["source"].encode())
        columns = file.questions[payload["place"]]
        question = Question(**columns)
        (owner,) = (other for other in file.questions if other["slug"] == question.owner)
        addresses = {name: files.address(course, row.digest) for name, row in files.named(db, course).items()}
        student = Member(id=0, student_id=payload["student"], student_key=payload["student"].casefold())
        students: Sequence[Member] = [student]
        with suppress(NotFound):
            student = Directory(db, course).find_student(payload["student"])
            students = db.scalars(courses.students(course)).all()
        issued = _issued_instance(db, course, file, owner, student)
    kind = problem_type(question.problem)
    if issued:
        # The file has today's key and words; the instance has this student's numbers and order.
        version = owner["versions"][issued.version or 0] if owner["versions"] else {}
        data = issued.data | {n: version[n] for n in (*kind.key_fields, *kind.word_fields) if n in version}
    else:
        data = _allocate(file, course, owner, students, progress).instances[student.id].solved.data
    if question.same_instance_as:
        request = AllocationRequest(question, [student], shared={student.id: Instance(data=data)})
        allocation = service.allocate(file, course.secret, [request], progress, map)[question.slug]
        data = allocation.instances[student.id].solved.data
    problem = kind.model_validate(data)
    prompts = {part: question.prompt_of(problem, part) for part in question.part_points}
    keys = {part: model_answer(problem, part) for part in question.weights}
    result = {
        "student": student.student_id,
        "is_sample": not student.id,
        "statement": to_html([*parse_markdown(question.prompt), *problem.statement()], addresses),
        "parts": [
            [to_html(parse_markdown(prompt), addresses), keys.get(part, "")]
            for part, prompt in prompts.items()
        ],
        "solution": to_html(problem.solution()),
    }
    return lambda _: result


def _issued_instance(
    db: Session, course: Course, file: AssignmentFile, columns: Columns, student: Member
) -> Instance | None:
    """The instance that the student has, if publishing these columns would leave it with them."""
    assignment = service.find_replaced(db, course, file)
    for question in assignment.all_questions if assignment else ():
        if question.slug == columns["slug"] and question.problem == columns["problem"]:
            rulings = loading.rulings(db, question.assignment_id)
            if not allowed_changes.changed_content(question, rulings, columns):
                return assignments.instances(db, [question], [student.id]).get((question.id, student.id))
    return None


def _allocate(
    file: AssignmentFile, course: Course, columns: Columns, students: Sequence[Member], progress: Progress
) -> Allocation:
    """Allocate to the whole class, as publishing does, since a draw that repeats a classmate's is made again.

    A preview follows each pause in typing, so the last few results are cached.
    """
    content = [columns[name] for name in ("slug", "weights", *allowed_changes.CONTENT)]
    people = [(student.id, student.student_id, student.student_key) for student in students]
    key = digest(course.secret, file.settings["slug"], file.settings["secret_digits"], content, people)
    if not (allocation := _recent.get(key)):
        if len(_recent) >= MOST_ALLOCATIONS_KEPT:
            _recent.clear()
        requests = [AllocationRequest(Question(**columns), students)]
        allocation = service.allocate(file, course.secret, requests, progress, map)[columns["slug"]]
        _recent[key] = allocation
    return allocation
