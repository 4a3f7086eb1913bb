"""Choosing which questions of a pool each student gets. Their instances are the record of it."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.allocation import AllocationRequest, seed
from gamegrader.grader.db.models import Instance, Member, Question
from gamegrader.grader.support.errors import NotFound

Holders = Mapping[str, Collection[int]]
"""By the slug of a question in a pool, the ids of the members who have it."""


def by_pool(questions: Sequence[Question]) -> dict[str, list[Question]]:
    return {q.pool: [other for other in questions if other.pool == q.pool] for q in questions if q.pool}


def holders(db: Session, questions: Sequence[Question]) -> dict[str, set[int]]:
    """A question stays a student's through any reissue, and the undoing of it."""
    slugs = {question.id: question.slug for question in questions if question.pool}
    held: dict[str, set[int]] = {slug: set() for slug in slugs.values()}
    issued = select(Instance.question_id, Instance.member_id).where(Instance.question_id.in_(slugs))
    for question_id, member_id in db.execute(issued) if slugs else ():
        held[slugs[question_id]].add(member_id)
    return held


def deal(
    course_secret: str,
    assignment: str,
    questions: Sequence[Question],
    students: Sequence[Member],
    held: Holders,
) -> dict[str, list[Member]]:
    """By slug, the students who are asked each question. Newcomers to a pool get its least used questions."""
    asked = {q.slug: set(held.get(q.slug, ())) for q in questions if q.pool}

    def lot(student: Member, name: str) -> str:
        return seed(course_secret, assignment, "pool", name, student.student_key)

    for name, pool in by_pool(questions).items():
        served = set().union(*(asked[question.slug] for question in pool))
        # Neither the roster's order nor a neighbour's questions say which a student gets.
        for student in sorted((s for s in students if s.id not in served), key=lambda s: lot(s, name)):
            by_use = sorted(pool, key=lambda q: (len(asked[q.slug]), lot(student, q.slug)))
            for question in by_use[: pool[0].pick]:
                asked[question.slug].add(student.id)
    return {q.slug: [s for s in students if not q.pool or s.id in asked[q.slug]] for q in questions}


def first_requests(
    course_secret: str, assignment: str, questions: Sequence[Question], students: Sequence[Member]
) -> list[AllocationRequest]:
    """For questions that nobody has yet."""
    asked = deal(course_secret, assignment, questions, students, {})
    return [AllocationRequest(question, asked[question.slug]) for question in questions]


def check_is_asked(db: Session, question: Question, student: Member) -> None:
    if question.pool and student.id not in holders(db, [question])[question.slug]:
        raise NotFound(f"{student.student_id} was not given {question.slug}, but other questions of its pool")
