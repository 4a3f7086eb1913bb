"""Storing instances, and making them for students who joined after publishing."""

from collections.abc import Sequence

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import mastery, pools
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import Allocation, AllocationRequest, Allocator
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import Payload, Progress, Save, add_job
from gamegrader.grader.db.models import Assignment, Course, Instance, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import answer_keys


def subject(course: Course) -> str:
    return f"instances of course {course.id}"


def allocation_request(
    db: Session, assignment: Assignment, question: Question, students: Sequence[Member]
) -> AllocationRequest:
    """A request for more instances of a published question, which may be a copy with new content."""
    published = {q.slug: q for q in assignment.questions}

    def current(slug: str | None) -> dict[int, Instance]:
        issued = assignments.instances(db, [published[slug]]) if slug in published else {}
        return {member_id: instance for (_, member_id), instance in issued.items()}

    stored = published.get(question.slug)
    taken = db.scalars(select(Instance.likeness).filter_by(question_id=stored.id)).all() if stored else ()
    replacing, shared = current(question.slug), current(question.same_instance_as)
    return AllocationRequest(question, students, taken, replacing, shared)


def store(db: Session, question: Question, allocation: Allocation, issue: int) -> None:
    """Store instances and their keys. A student who already has an instance of this issue keeps it."""
    rows, keys = [], dict[tuple[str, int, str], str]()
    for member_id, (solved, version, secret_number) in allocation.instances.items():
        row = solved.columns() | {"question_id": question.id, "member_id": member_id, "issue": issue}
        rows.append(row | {"version": version, "secret_number": secret_number})
        keys |= solved.keys_to_store()
    insert_if_absent(db, Instance, rows)
    answer_keys.store(db, keys)
    if question.mastery:
        mastery.request(db, question.assignment.course_id, question.id, list(allocation.instances))


def request(db: Session, course: Course) -> None:
    """Queue a job for each assignment that some student lacks. Call it with the course locked."""
    for assignment in db.scalars(assignments.of_course(course, even_if_withdrawn=True)).all():
        request_for(db, assignment)


def request_for(db: Session, assignment: Assignment) -> None:
    course = assignment.course
    if any(_students_without(db, assignment).values()):
        add_job(db, course.id, "issue", subject(course), {"assignment": assignment.id})


def _students_without(db: Session, assignment: Assignment) -> dict[Question, list[Member]]:
    """For each question, those who are asked it and lack an instance of its present content."""
    course, questions, lacking = assignment.course, assignment.questions, {}
    for question in questions:
        theirs = Instance.member_id == Member.id, Instance.question_id == question.id
        issued = exists().where(
            *theirs, Instance.issue >= question.issue, assignments.not_undone(Instance.issue)
        )
        lacking[question] = list(db.scalars(courses.students(course).where(~issued)))
    if held := pools.holders(db, questions):
        asked = pools.deal(
            course.secret, assignment.slug, questions, db.scalars(courses.students(course)).all(), held
        )
        return {q: [s for s in students if s in asked[q.slug]] for q, students in lacking.items()}
    return lacking


def issue_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        assignment = db.get_one(Assignment, payload["assignment"])
        held, lacking = pools.holders(db, assignment.questions), _students_without(db, assignment)
        requests = [
            allocation_request(db, assignment, q, students) for q, students in lacking.items() if students
        ]
    allocator = Allocator(assignment.course.secret, assignment.slug, assignment.secret_digits, progress)
    allocations = allocator.allocate(requests)

    def save(db: Session) -> None:
        # One job at a time, so that two cannot each store half of a shared position.
        courses.lock(db, assignment.course, even_if_frozen=True)
        is_republished = db.get_one(Assignment, assignment.id).source != assignment.source
        if is_republished or pools.holders(db, assignment.questions) != held:
            # Its questions may have changed meanwhile, or another job has dealt from its pools.
            request(db, assignment.course)
            return
        for question in (each.question for each in requests):
            # A shared position goes with the issue that it came from, if that is undone.
            issue = max(question.issue, assignments.find_question(assignment, question.owner).issue)
            store(db, question, allocations[question.slug], issue)

    return save
