"""A course's grades, in a number of queries that does not grow with the class."""

import json
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from gamegrader.grader import tables
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file import EXPORT_HEADINGS
from gamegrader.grader.assignments.models import Assignment, Instance
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.gradebook import rules
from gamegrader.grader.gradebook.points import Points, show
from gamegrader.grader.gradebook.rules import Entry, State
from gamegrader.grader.submissions.models import MARKED, Answer, Mark, Submission


class AssignmentGrade(BaseModel):
    points: Points
    max_points: Points
    state: State


class StudentGrades(BaseModel):
    student_id: str
    name: str
    email: str
    grades: dict[str, AssignmentGrade]


def grades(db: Session, course: Course, students: Sequence[Member]) -> list[StudentGrades]:
    published = db.scalars(assignments.of_course(course)).all()
    entries = _entries(db, published, students)
    parts = {
        a.slug: [(q.id, *part) for q in a.questions for part in q.part_points.items()] for a in published
    }

    def grade(student: Member, assignment: Assignment) -> AssignmentGrade:
        points, state = rules.total(
            rules.part_grade(worth, entries.get((student.id, question_id, part), ()))
            for question_id, part, worth in parts[assignment.slug]
        )
        return AssignmentGrade(points=points, max_points=assignment.points, state=state)

    return [
        StudentGrades(
            student_id=s.student_id,
            name=s.name,
            email=s.email,
            grades={a.slug: grade(s, a) for a in published},
        )
        for s in students
    ]


def as_csv(db: Session, course: Course) -> str:
    slugs = [assignment.slug for assignment in db.scalars(assignments.of_course(course))]
    rows = [
        [row.student_id, row.name, row.email, *map(_cell, row.grades.values())]
        for row in _of_class(db, course)
    ]
    return tables.write([[*EXPORT_HEADINGS, *slugs], *rows])


def as_json(db: Session, course: Course) -> str:
    rows = [row.model_dump(mode="json") for row in _of_class(db, course)]
    return json.dumps(rows, ensure_ascii=False, indent=2) + "\n"


def _of_class(db: Session, course: Course) -> list[StudentGrades]:
    return grades(db, course, db.scalars(courses.students(course)).all())


def _cell(grade: AssignmentGrade) -> str:
    """A number only when it is final, so that nobody files a grade that is still going to rise."""
    return {State.MISSING: "", State.MARKED: show(grade.points)}.get(grade.state, grade.state)


def _entries(
    db: Session, published: Sequence[Assignment], students: Sequence[Member]
) -> dict[tuple[int, int, str], list[Entry]]:
    any_mark = aliased(Mark)
    latest_mark = select(func.max(any_mark.id)).where(any_mark.answer_id == Answer.id).correlate(Answer)
    member_ids = [student.id for student in students] or [0]
    found = (
        select(
            Instance.member_id,
            Instance.question_id,
            Answer.part,
            Submission.batch_id,
            Mark.status,
            Mark.score,
        )
        .select_from(Answer)
        .join(Submission)
        .join(Instance)
        .outerjoin(Mark, Mark.id == latest_mark.scalar_subquery())
        .where(Instance.question_id.in_([q.id for assignment in published for q in assignment.questions]))
        .where(Instance.member_id.between(min(member_ids), max(member_ids)), Answer.handling.in_(MARKED))
    )
    entries = defaultdict(list)
    for member_id, question_id, part, batch_id, status, score in db.execute(found):
        entries[member_id, question_id, part].append(Entry(batch_id, status, score))
    return entries
