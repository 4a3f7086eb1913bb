"""What has followed the sample class's answers: some marking, an extension and a few appeals."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import service as adjustments
from gamegrader.grader.adjustments.base import AdjustmentContext
from gamegrader.grader.adjustments.rulings import Extend
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import Assignment, Course, Member, Role
from gamegrader.grader.db.site import Site
from gamegrader.grader.demo.classwork import SENTENCES
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.hand_marking import marks, queue
from gamegrader.grader.support.times import now

MARKED = 2
COMMENTS = "Clear and complete.", "Say why each step is allowed."
ANSWERED = (
    "I counted the piles from the right. Does that matter?",
    "It does not: moves are read by pile size.",
)
OPEN = {
    (
        "homework1",
        "grundy",
        "values",
    ): "I used the mex rule, but slipped early on. Is the method worth anything?",
    ("homework2", "hex", "moves"): "I played my move out against a friend, and it won. Why is it wrong?",
}


def do(site: Site, course: Course, people: Mapping[Role, str]) -> None:
    with site.write() as db:
        published = {each.slug: each for each in db.scalars(assignments.of_course(course))}
        students, marker = db.scalars(courses.students(course)).all(), people[Role.TA]
        _mark_some(db, published["homework2"], marker)

        later = f"{now() + timedelta(days=6):%Y-%m-%d} 23:59"
        extension = Extend.model_validate(
            {"student": students[4].student_id, "due": later, "reason": "Illness"}
        )
        context = AdjustmentContext(people[Role.INSTRUCTOR])
        adjustments.apply_unless_dry_run(
            db, adjustments.plan_in_session(db, published["homework3"], extension, context)
        )

        visitor = Directory(db, course).find_student(people[Role.STUDENT])
        asked = appeals.NewAppeal(question="nim", part="moves", text=ANSWERED[0])
        appeal = appeals.open_appeal(db, published["homework1"], visitor, visitor.handle, asked)
        appeals.answer(db, course, appeal.id, marker, Role.TA, appeals.Reply(reply=ANSWERED[1]))
        for (slug, question, part), text in OPEN.items():
            student = _who_lost_points(db, published[slug], question, part)
            asked = appeals.NewAppeal(question=question, part=part, text=text)
            appeals.open_appeal(db, published[slug], student, student.handle, asked)


def _mark_some(db: Session, assignment: Assignment, marker: str) -> None:
    for item in queue.waiting(db, assignment)[:MARKED]:
        answer = queue.find(db, assignment.course, item.id)
        ticked = [name for name, texts in SENTENCES.items() if any(text in answer.raw for text in texts)]
        given = {"items": ticked, "points": 0, "comment": COMMENTS[len(ticked) < len(SENTENCES)]}
        marks.mark(db, answer, marker, marks.Marking.model_validate(given))


def _who_lost_points(db: Session, assignment: Assignment, question: str, part: str) -> Member:
    work, key = ClassWork(db, assignment), (assignments.find_question(assignment, question).id, part)
    parts = {member: work.grades[member.id].parts[key] for member in work.members[1:]}
    return min((member for member in parts if parts[member].scored), key=lambda member: parts[member].score)
