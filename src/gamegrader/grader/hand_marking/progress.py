"""How far the marking has come: every item, marked or waiting, and the comments that markers have used."""

from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import Answer, Assignment, HandMark, Instance, Member, Question, Submission
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, ByHand
from gamegrader.grader.hand_marking import queue

MOST_COMMENTS = 30


class Entry(NamedTuple):
    """One item, under the id of the first answer that is like it."""

    id: int
    question_id: int
    part: str
    identity: str
    students: Sequence[Member]
    points: Fraction | None = None
    """None while it waits."""
    mark: HandMark | None = None
    holder: str | None = None


def entries(db: Session, assignment: Assignment, question: Question) -> list[Entry]:
    """In the order in which they were handed in."""
    marks = {mark.identity: mark for mark in _marks(db, question)}
    waiting = {item.identity: item for item in queue.waiting(db, assignment, question.slug)}
    claims, policy = queue.live_claims(db, assignment), loading.policy_without_hand_marks(db, assignment)
    rubrics = {
        part: rules.rubric(policy.questions[question.id], part, policy.rulings.get(None, ()))
        for part in question.part_points
    }
    listed = []
    for entry in _grouped(db, question, marks.keys() | waiting.keys()):
        if mark := marks.get(entry.identity):
            worth, given = question.part_points[entry.part], ByHand(mark.id, mark.items, mark.points, "")
            points = worth * rules.hand_score(worth, rubrics[entry.part], given)
            listed.append(entry._replace(points=points, mark=mark))
        else:
            claim = claims.get((question.id, entry.identity))
            listed.append(
                entry._replace(id=waiting[entry.identity].id, holder=claim.holder if claim else None)
            )
    return sorted(listed, key=lambda entry: entry.id)


def counts(db: Session, assignment: Assignment) -> dict[int, tuple[int, int]]:
    """By question id, the items that are marked and those that wait."""
    waiting = Counter(item.question_id for item in queue.waiting(db, assignment))
    distinct = select(HandMark.question_id, func.count(HandMark.identity.distinct()))
    asked = HandMark.question_id.in_([question.id for question in assignment.questions])
    marked = dict(db.execute(distinct.where(asked).group_by(HandMark.question_id)).all())
    return {q.id: (marked.get(q.id, 0), waiting[q.id]) for q in assignment.questions}


def comments(listed: Sequence[Entry], part: str) -> list[str]:
    """The most used first, and of those the latest."""
    marks = sorted((e.mark for e in listed if e.mark and e.part == part), key=lambda mark: -mark.id)
    used = Counter(line for mark in marks for line in mark.comment.splitlines() if line.strip())
    return [line for line, _ in used.most_common(MOST_COMMENTS)]


def _marks(db: Session, question: Question) -> Sequence[HandMark]:
    return db.scalars(select(HandMark).filter_by(question_id=question.id).order_by(HandMark.id)).all()


def _grouped(db: Session, question: Question, identities: Collection[str]) -> list[Entry]:
    answers = select(Answer.id, Answer.part, Answer.identity, Member).select_from(Answer)
    answers = answers.join(Submission).join(Instance).join(Member).order_by(Answer.id)
    first: dict[str, Entry] = {}
    for answer_id, part, identity, member in db.execute(
        answers.where(Instance.question_id == question.id, Answer.handling.in_(MARKED))
    ):
        if identity and identity in identities:
            entry = first.setdefault(identity, Entry(answer_id, question.id, part, identity, []))
            if member not in entry.students:
                first[identity] = entry._replace(students=[*entry.students, member])
    return list(first.values())
