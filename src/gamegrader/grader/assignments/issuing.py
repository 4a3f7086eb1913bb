"""Storing instances, and making them for students who joined after publishing."""

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service
from gamegrader.grader.assignments.dealing import Deal, Dealer
from gamegrader.grader.assignments.models import AnswerKey, Assignment, Instance, Question
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.database import insert_if_absent
from gamegrader.grader.jobs.queue import Payload, Progress, Save, enqueue
from gamegrader.grader.site import Site


def subject(course: Course) -> str:
    return f"instances of course {course.id}"


def store(db: Session, question: Question, deal: Deal) -> None:
    """A student who already has an instance keeps it."""
    instances = []
    keys: dict[tuple[str, int, str], str] = {}
    for member_id, drawn, secret_number in deal.hands:
        columns = {name: value for name, value in drawn._asdict().items() if name != "keys"}
        instances.append(
            {"question_id": question.id, "member_id": member_id, "secret_number": secret_number, **columns}
        )
        keys |= {(drawn.fingerprint, drawn.problem_version, part): text for part, text in drawn.keys.items()}
    insert_if_absent(db, Instance, instances)
    # In one order everywhere, so that two transactions cannot each wait for the other's key.
    rows = [
        {"fingerprint": f, "problem_version": v, "part": p, "text": text}
        for (f, v, p), text in sorted(keys.items())
    ]
    insert_if_absent(db, AnswerKey, rows)


def request(db: Session, course: Course) -> None:
    """Queue a job for each assignment that some student lacks. Call it with the course locked."""
    for assignment in db.scalars(service.of_course(course)).all():
        if any(db.scalar(lacking(course, question).limit(1)) for question in assignment.questions):
            enqueue(db, course.id, "issue", subject(course), {"assignment": assignment.id})


def lacking(course: Course, question: Question) -> Select[Member]:
    issued = exists().where(Instance.member_id == Member.id, Instance.question_id == question.id)
    return courses.students(course).where(~issued)


def issue_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        assignment = db.get_one(Assignment, payload["assignment"])
        needs = [
            (
                question,
                students,
                db.scalars(select(Instance.likeness).filter_by(question_id=question.id)).all(),
            )
            for question in assignment.questions
            if (students := db.scalars(lacking(assignment.course, question)).all())
        ]
    dealer = Dealer(assignment.course.secret, assignment.slug, assignment.secret_digits, progress)
    for question, students, _ in needs:
        dealer.expect(question, students)
    deals = [(question, dealer.deal(question, students, taken)) for question, students, taken in needs]

    def save(db: Session) -> None:
        for question, deal in deals:
            store(db, question, deal)

    return save
