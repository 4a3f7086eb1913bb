"""The one queue for essays, explanations and answers under review. Identical answers are one item."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from gamegrader.generators.marking import Status
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.models import (
    Answer,
    Assignment,
    Claim,
    Course,
    HandMark,
    Instance,
    Mark,
    Member,
    Submission,
)
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Attempt
from gamegrader.grader.support.errors import Conflict, NotFound
from gamegrader.grader.support.times import now

CLAIM_DURATION = timedelta(minutes=30)


class QueueItem(NamedTuple):
    id: int
    """Of the first answer that has this identity."""
    question_id: int
    part: str
    identity: str
    copies: int


def waiting(db: Session, assignment: Assignment, question: str | None = None) -> list[QueueItem]:
    """The items that wait for a mark, question by question and oldest first."""
    wanted = [assignments.find_question(assignment, question)] if question else assignment.questions
    order = {q.id: place for place, q in enumerate(wanted)}
    policy, members = loading.policy(db, assignment), _with_unmarked_answers(db, assignment, list(order))
    answer_ids: dict[tuple[int, str, str], list[int]] = defaultdict(list)
    for student in loading.students(db, assignment, members):
        for question_id, part, attempt in _worth_marking(rules.grade(policy, student)):
            if question_id in order and attempt.identity:
                answer_ids[question_id, part, attempt.identity].append(attempt.id)
    items = [QueueItem(min(ids), *key, len(ids)) for key, ids in answer_ids.items()]
    return sorted(items, key=lambda item: (order[item.question_id], item.part, item.id))


def _worth_marking(grade: rules.Grade) -> Iterator[tuple[int, str, Attempt]]:
    """The attempts under review whose mark could raise this grade, each with its question id and part."""
    for (question_id, part), graded in grade.parts.items() if grade.state != rules.State.EXCUSED else ():
        if not graded.ruling and question_id not in rules.dropped(grade.student_policy):
            to_beat = rules.ZERO if graded.mastery and graded.score < 1 else graded.score
            for scored in graded.counting:
                if scored.status == Status.REVIEW and rules.could_raise(scored, to_beat):
                    yield question_id, part, scored.attempt


def never_entered(db: Session, assignment: Assignment) -> Counter[str]:
    """By `QUESTION.PART`, how many students await a mark that only a file can give."""
    slugs = {question.id: question.slug for question in assignment.questions}
    if not any(question.rubrics for question in assignment.questions):
        return Counter()
    entered = select(Instance.member_id).join(Submission)
    entered = entered.where(Instance.question_id.in_(slugs), Submission.batch_id.is_not(None))
    members = db.scalars(courses.students(assignment.course).where(Member.id.in_(entered))).all()
    policy = loading.policy(db, assignment)
    return Counter(
        f"{slugs[question_id]}.{part}"
        for student in loading.students(db, assignment, members)
        for (question_id, part), graded in rules.grade(policy, student).parts.items()
        if graded.awaits_entry
    )


def claim_next(
    db: Session, assignment: Assignment, items: Sequence[QueueItem], marker: str
) -> QueueItem | None:
    """Claim the first free item. Each call gives a new one, so markers who share a token do not meet."""
    courses.check_not_frozen(db, assignment.course_id)
    claimed = live_claims(db, assignment)
    for item in items:
        key = item.question_id, item.identity
        if key in claimed:
            continue
        claim = lock_claim(db, *key)
        if claim.until <= now() and not latest_mark(db, *key):
            claim.holder, claim.until, claim.handouts = marker, now() + CLAIM_DURATION, claim.handouts + 1
            return item
    return None


def live_claims(db: Session, assignment: Assignment) -> dict[tuple[int, str], Claim]:
    question_ids = [question.id for question in assignment.questions]
    live = select(Claim).where(Claim.question_id.in_(question_ids), Claim.until > now())
    return {(claim.question_id, claim.identity): claim for claim in db.scalars(live)}


def find(db: Session, course: Course, answer_id: int) -> Answer:
    answer = db.get(Answer, answer_id)
    if not answer or not answer.identity or answer.submission.instance.member.course_id != course.id:
        raise NotFound(f"there is no answer {answer_id} to mark")
    if (question := answer.submission.instance.question).removed_at:
        raise Conflict(f"{question.slug} has been removed, so its answers are not marked")
    return answer


def release(db: Session, answer: Answer, holder: str | None = None) -> None:
    """End the claim on an item: that of `holder` if one is named, and otherwise anybody's."""
    question_id = select(Instance.question_id).join(Submission).where(Submission.id == answer.submission_id)
    ending = update(Claim).where(Claim.question_id.in_(question_id), Claim.identity == answer.identity)
    db.execute((ending.filter_by(holder=holder) if holder else ending).values(until=now() - CLAIM_DURATION))


def release_all(db: Session, assignment: Assignment, holder: str) -> None:
    theirs = update(Claim).filter_by(holder=holder).where(Claim.until > now())
    in_assignment = Claim.question_id.in_([question.id for question in assignment.questions])
    db.execute(theirs.where(in_assignment).values(until=now() - CLAIM_DURATION))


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


def lock_claim(db: Session, question_id: int, identity: str) -> Claim:
    """Lock an item's claim, so that those who claim or mark the item take turns."""
    key = {"question_id": question_id, "identity": identity}
    insert_if_absent(db, Claim, [key | {"holder": "", "until": now() - CLAIM_DURATION}])
    return db.get_one(Claim, key, with_for_update=True, populate_existing=True)
