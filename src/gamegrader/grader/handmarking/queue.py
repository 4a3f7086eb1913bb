"""The one queue for essays, explanations and answers under review. Identical answers are one item."""

from collections.abc import Sequence
from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from gamegrader.generators.marking import Status
from gamegrader.generators.registry import nearest
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file_format import Change
from gamegrader.grader.assignments.models import Assignment, Instance
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.database import insert_if_absent, now
from gamegrader.grader.errors import Conflict, NotFound, Refusal
from gamegrader.grader.gradebook import loading, rules
from gamegrader.grader.gradebook.facts import Rubric
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.handmarking.models import Claim, HandMark
from gamegrader.grader.submissions.models import Answer, Mark, Submission

CLAIM = timedelta(minutes=30)


class Waiting(NamedTuple):
    id: int
    """Of the first answer that has this identity."""
    question_id: int
    part: str
    identity: str
    copies: int


class Marking(BaseModel, extra="forbid"):
    items: list[str] = Field([], description="The ids of the rubric items that apply.")
    points: Change | None = Field(
        None, description="Added to what the items give; without a rubric, the mark."
    )
    comment: str = Field("", max_length=20_000, description="The student sees it with their marks.")


def waiting(db: Session, assignment: Assignment, question: str | None = None) -> list[Waiting]:
    """Question by question, oldest first. Only answers that could change a grade are here."""
    wanted = [assignments.find_question(assignment, question)] if question else assignment.questions
    order = {one.id: place for place, one in enumerate(wanted)}
    policy, members = loading.policy(db, assignment), _with_unmarked_answers(db, assignment, list(order))
    answer_ids: dict[tuple[int, str, str], list[int]] = {}
    for student in loading.students(db, assignment, members):
        grade = rules.grade(policy, student)
        for (question_id, part), graded in grade.parts.items() if grade.state != rules.State.EXCUSED else ():
            is_wanted = question_id in order and question_id not in rules.dropped(grade.terms)
            for one in graded.counting if is_wanted and not graded.ruling else ():
                if (
                    one.status == Status.REVIEW
                    and one.attempt.identity
                    and rules.could_raise(one, graded.score)
                ):
                    answer_ids.setdefault((question_id, part, one.attempt.identity), []).append(
                        one.attempt.id
                    )
    items = [Waiting(min(ids), *names, len(ids)) for names, ids in answer_ids.items()]
    return sorted(items, key=lambda item: (order[item.question_id], item.part, item.id))


def claim_next(db: Session, assignment: Assignment, items: Sequence[Waiting], marker: str) -> Waiting | None:
    """Each call gives a new item, so markers who share a token do not meet either."""
    courses.check_not_frozen(db, assignment.course_id)
    held = claims(db, assignment)
    for item in items:
        names = item.question_id, item.identity
        if names not in held and _take(db, *names, marker, even_if_own=False) and not latest_mark(db, *names):
            return item
    return None


def claims(db: Session, assignment: Assignment) -> dict[tuple[int, str], Claim]:
    asked = [question.id for question in assignment.questions]
    live = select(Claim).where(Claim.question_id.in_(asked), Claim.until > now())
    return {(claim.question_id, claim.identity): claim for claim in db.scalars(live)}


def find(db: Session, course: Course, answer_id: int) -> Answer:
    answer = db.get(Answer, answer_id)
    if not answer or not answer.identity or answer.submission.instance.member.course_id != course.id:
        raise NotFound(f"there is no answer {answer_id} to mark")
    if (question := answer.submission.instance.question).removed_at:
        raise Conflict(f"{question.slug} has been removed, so its answers are not marked")
    return answer


def release(db: Session, answer: Answer) -> None:
    question_id = select(Instance.question_id).join(Submission).where(Submission.id == answer.submission_id)
    db.execute(delete(Claim).where(Claim.question_id.in_(question_id), Claim.identity == answer.identity))


def mark(db: Session, answer: Answer, marker: str, marking: Marking) -> tuple[HandMark, Fraction, Rubric]:
    """Marking it again replaces the mark, and both stay on record."""
    question, identity = answer.submission.instance.question, answer.identity or ""
    policy = loading.policy(db, assignments.lock(db, question.assignment_id, shared=True))
    if not any(checked.status == Status.REVIEW for checked in answer.marks):
        raise Conflict("this answer was never in the queue; an instructor can override it, or also accept it")
    scheme = rules.rubric(policy.questions[question.id], answer.part, policy.rulings.get(None, ()))
    worth, points = question.part_points[answer.part], Fraction(marking.points or 0)
    for item in marking.items:
        if item not in scheme.items:
            raise Refusal(f"the rubric has no item “{item[:80]}”{nearest(item[:80], scheme.items)}")
    if not marking.items and marking.points is None:
        start = "full marks" if scheme.from_full else "0"
        raise Refusal(f"tick an item or give points; points of 0 leave the mark at {start}")
    if abs(points) > max(worth, Fraction(show(worth))):
        raise Refusal(f"points: the part is worth {show(worth)}")
    if scheme.from_full and points > 0 and not marking.items:
        raise Refusal("points: this rubric starts from full marks, so give what to subtract, such as -1")
    if not latest_mark(db, question.id, identity) and not _take(
        db, question.id, identity, marker, even_if_own=True
    ):
        raise Conflict("another marker has this item")
    given = {
        "items": list(dict.fromkeys(marking.items)),
        "points": points,
        "comment": marking.comment.strip(),
    }
    db.add(stored := HandMark(question_id=question.id, identity=identity, actor=marker, **given))
    db.flush()
    return stored, worth, scheme


def latest_mark(db: Session, question_id: int, identity: str) -> HandMark | None:
    marks = select(HandMark).filter_by(question_id=question_id, identity=identity)
    return db.scalar(marks.order_by(HandMark.id.desc()).limit(1))


def _with_unmarked_answers(db: Session, assignment: Assignment, question_ids: list[int]) -> Sequence[Member]:
    is_marked = exists().where(
        HandMark.question_id == Instance.question_id, HandMark.identity == Answer.identity
    )
    owners = select(Instance.member_id).join(Submission).join(Answer).join(Mark)
    owners = owners.where(Instance.question_id.in_(question_ids), Mark.status == Status.REVIEW, ~is_marked)
    return db.scalars(courses.students(assignment.course).where(Member.id.in_(owners))).all()


def _take(db: Session, question_id: int, identity: str, marker: str, even_if_own: bool) -> bool:
    insert_if_absent(
        db, Claim, [{"question_id": question_id, "identity": identity, "holder": "", "until": now() - CLAIM}]
    )
    is_free = (Claim.until <= now()) | (Claim.holder == marker) if even_if_own else Claim.until <= now()
    taking = update(Claim).filter_by(question_id=question_id, identity=identity).where(is_free)
    return db.scalar(taking.values(holder=marker, until=now() + CLAIM).returning(Claim.identity)) is not None
