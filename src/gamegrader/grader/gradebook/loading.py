"""Reading `facts` from the database, in a number of queries that does not grow with the class."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.models import Action
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment, Instance, Question
from gamegrader.grader.courses.models import Member
from gamegrader.grader.gradebook.facts import (
    MARKED,
    Attempt,
    ByHand,
    Marked,
    Policy,
    QuestionPolicy,
    Ruling,
    Student,
    Work,
)
from gamegrader.grader.handmarking.models import HandMark
from gamegrader.grader.submissions.models import Answer, Mark, Submission

MOST_IDS_LISTED = 100


def rulings(db: Session, assignment_id: int) -> list[Ruling]:
    live = select(*(getattr(Action, name) for name in Ruling._fields)).filter_by(
        assignment_id=assignment_id, undone_at=None
    )
    return [Ruling(*row) for row in db.execute(live.order_by(Action.id))]


def policy(db: Session, assignment: Assignment) -> Policy:
    by_member = defaultdict(list)
    for ruling in rulings(db, assignment.id):
        by_member[ruling.member_id].append(ruling)
    hand_marks: dict[int, dict[str, ByHand]] = {question.id: {} for question in assignment.questions}
    columns = HandMark.question_id, HandMark.identity, *(getattr(HandMark, name) for name in ByHand._fields)
    found = select(*columns).where(HandMark.question_id.in_(hand_marks)).order_by(HandMark.id)
    for question_id, identity, *mark in db.execute(found):
        hand_marks[question_id][identity] = ByHand(*mark)
    late = assignment.late
    return Policy(
        timezone=assignment.course.timezone,
        opens=assignment.opens,
        due=assignment.due,
        closes=assignment.closes,
        late_per_day=Fraction(late.get("per_day") or 0) / 100,
        late_steps=[
            (Fraction(s["after_hours"]), Fraction(s["percent"]) / 100) for s in late.get("steps") or ()
        ],
        feedback=assignment.feedback,
        is_paper=assignment.mode == "paper",
        marks_released_at=assignment.marks_released_at,
        solutions_released_at=assignment.solutions_released_at,
        questions={q.id: _question(assignment, q, hand_marks[q.id]) for q in assignment.questions},
        rulings=dict(by_member),
    )


def students(db: Session, assignment: Assignment, members: Sequence[Member]) -> list[Student]:
    """Each member with their current instances, the answers to those, and the marks that were not undone."""
    attempts: dict[int, dict[str, list[Attempt]]] = defaultdict(dict)
    columns: list[Any] = [Instance.id, Answer.part, Answer.id, Answer.handling, Submission.batch_id]
    columns += Submission.received_at, Answer.identity, *(getattr(Mark, name) for name in Marked._fields)
    live_mark = (Mark.answer_id == Answer.id) & assignments.not_undone(Mark.action_id)
    answers = select(*columns).select_from(Instance).join(Submission).join(Answer).outerjoin(Mark, live_mark)
    answers = _of(answers, assignment, members).where(Answer.handling.in_(MARKED))
    attempt = None
    for row in db.connection().execute(answers.order_by(Answer.id, Mark.id)).all():
        instance_id, part, answer_id, handling, batch_id, received_at, identity, *mark = row
        if attempt is None or attempt.id != answer_id:
            attempt = Attempt(answer_id, handling, batch_id, received_at, identity, [])
            attempts[instance_id].setdefault(part, []).append(attempt)
        if mark[0]:
            attempt.marks.append(Marked(*mark))

    work: dict[int, dict[int, Work]] = defaultdict(dict)
    issued = select(Instance.id, Instance.member_id, Instance.question_id, Instance.version, Instance.content)
    issued = _of(issued, assignment, members).where(assignments.not_undone(Instance.issue))
    for instance_id, member_id, question_id, version, content in db.connection().execute(
        issued.order_by(Instance.issue)
    ):
        work[member_id][question_id] = Work(version, content, attempts[instance_id])
    return [Student(member.id, member.section, work[member.id]) for member in members]


def _of(query: Select[*tuple[Any, ...]], assignment: Assignment, members: Sequence[Member]) -> Any:
    ids = [member.id for member in members]
    whose = (
        Instance.member_id.in_(ids)
        if len(ids) <= MOST_IDS_LISTED
        else Instance.member_id.between(min(ids), max(ids))
    )
    return query.where(Instance.question_id.in_([question.id for question in assignment.questions]), whose)


def _question(assignment: Assignment, question: Question, hand_marks: dict[str, ByHand]) -> QuestionPolicy:
    penalty = assignment.retry_penalty if question.retry_penalty is None else question.retry_penalty
    return QuestionPolicy(
        id=question.id,
        worth=question.part_points,
        attempts=question.attempts or assignment.attempts,
        part_attempts=question.part_attempts,
        retry_penalty=penalty / 100,
        is_declaration=question.is_declaration,
        is_gate=question.gate,
        rubrics=question.rubrics,
        hand_marks=hand_marks,
    )
