"""Reading `facts` from the database, in a number of queries that does not grow with the class."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.service import OLDEST_FIRST
from gamegrader.grader.db.models import (
    Accommodation,
    Action,
    Answer,
    Assignment,
    HandMark,
    Instance,
    Mark,
    Member,
    Question,
    Start,
    Submission,
)
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.grading.facts import (
    DATES,
    MARKED,
    Attempt,
    ByHand,
    ExtraTime,
    Marked,
    Policy,
    Pool,
    QuestionPolicy,
    Ruling,
    Sitting,
    Started,
    Student,
    Work,
)

MOST_IDS_IN_A_QUERY = 100

Column = InstrumentedAttribute[Any]
AnyRow = Sequence[Any]

_INSTANCE = [
    getattr(Instance, name) for name in ("question_id", "member_id", "id", "issue", "version", "content")
]
_ATTEMPT = Answer.id, Answer.handling, Submission.batch_id, Submission.received_at, Answer.identity
_MARK = [getattr(Mark, name) for name in Marked._fields]
ANSWER_ID, MARK_ID = 2, 2 + len(_ATTEMPT)
"""Where the answer and the mark start in a row of `answer_rows`."""
HAND_MARKS = select(
    HandMark.question_id, HandMark.identity, *(getattr(HandMark, name) for name in ByHand._fields)
).order_by(HandMark.id)
_STARTS = Prepared(
    select(Start.member_id, Start.at, Start.section).where(Start.assignment_id == bindparam("assignment"))
)
_ACCOMMODATIONS = Prepared(
    select(Accommodation.__table__).join(Member).where(Member.course_id == bindparam("course"))
)


def rulings(db: Session, assignment_id: int) -> list[Ruling]:
    live = select(*(getattr(Action, name) for name in Ruling._fields)).filter_by(
        assignment_id=assignment_id, undone_at=None
    )
    return [Ruling(*row) for row in db.execute(live.order_by(Action.id))]


def policy(db: Session, assignment: Assignment) -> Policy:
    asked = HandMark.question_id.in_([question.id for question in assignment.questions])
    return with_hand_marks(policy_without_hand_marks(db, assignment), db.execute(HAND_MARKS.where(asked)))


def with_hand_marks(rules: Policy, rows: Iterable[Sequence[Any]]) -> Policy:
    """The rows are those of `HAND_MARKS`."""
    marks: dict[int, dict[str, ByHand]] = defaultdict(dict)
    for question_id, identity, *mark in rows:
        marks[question_id][identity] = ByHand(*mark)
    questions = {
        name: question._replace(hand_marks=marks[name]) for name, question in rules.questions.items()
    }
    return rules._replace(questions=questions)


def policy_without_hand_marks(db: Session, assignment: Assignment) -> Policy:
    """All but the hand marks."""
    by_member = defaultdict(list)
    for ruling in rulings(db, assignment.id):
        by_member[ruling.member_id].append(ruling)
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
        questions={q.id: _question(assignment, q) for q in assignment.questions},
        pools={
            q.pool: Pool(
                q.pick, frozenset(other.id for other in assignment.questions if other.pool == q.pool)
            )
            for q in assignment.questions
            if q.pick
        },
        rulings=dict(by_member),
        time_limit=assignment.time_limit,
        needs_start=assignment.needs_start,
        windows={each["section"].casefold(): Sitting(*map(each.get, DATES)) for each in assignment.windows},
        accommodations={
            row[0]: ExtraTime(*row[1:]) for row in _ACCOMMODATIONS.rows(db, course=assignment.course_id)
        },
        starts=_starts(db, assignment),
    )


def _starts(db: Session, assignment: Assignment) -> dict[int, Started]:
    if not (assignment.needs_start or assignment.windows):
        return {}
    return {row[0]: Started(*row[1:]) for row in _STARTS.rows(db, assignment=assignment.id)}


def students(
    db: Session, assignment: Assignment, members: Sequence[Member], undone: int | None = None
) -> list[Student]:
    """Each member with their current instances, the answers to those, and the marks that were not undone.

    With `undone`, as they would be if that action were undone too.
    """
    instances = current_instances(db, assignment, members, undone=undone)
    answers = answer_rows(db, assignment, members, undone=undone)
    return students_from(db, assignment, members, instances, answers)


def current_instances(
    db: Session, assignment: Assignment, members: Sequence[Member], *more: Column, undone: int | None = None
) -> dict[tuple[int, int], AnyRow]:
    """By question id and member id, the columns that `students_from` needs, and then any `more`."""
    issued = select(*_INSTANCE, *more).where(_stands(Instance.issue, undone)).order_by(*OLDEST_FIRST)
    rows = db.connection().execute(of_members(issued, assignment, members)).all()
    return {row[:2]: row for row in rows}


def answer_rows(
    db: Session, assignment: Assignment, members: Sequence[Member], *more: Column, undone: int | None = None
) -> Sequence[AnyRow]:
    """A row for each mark that stands and each answer that has none, with any `more` columns at its end."""
    live_mark = (Mark.answer_id == Answer.id) & _stands(Mark.action_id, undone)
    rows = select(Instance.id, Answer.part, *_ATTEMPT, *_MARK, *more).select_from(Instance)
    rows = rows.join(Submission).join(Answer).outerjoin(Mark, live_mark)
    rows = rows.where(Answer.handling.in_(MARKED)).order_by(Answer.id, Mark.id)
    return db.connection().execute(of_members(rows, assignment, members)).all()


def students_from(
    db: Session,
    assignment: Assignment,
    members: Sequence[Member],
    instances: Mapping[tuple[int, int], AnyRow],
    answers: Iterable[AnyRow],
) -> list[Student]:
    """Puts together the rows of `current_instances` and `answer_rows`."""
    attempts: dict[int, dict[str, list[Attempt]]] = defaultdict(dict)
    marks: list[Marked] = []
    latest = None
    for row in answers:
        instance_id, part, answer_id, handling, batch_id, received_at, identity = row[:MARK_ID]
        if answer_id != latest:
            latest, marks = answer_id, []
            attempt = Attempt(answer_id, handling, batch_id, received_at, identity, marks)
            attempts[instance_id].setdefault(part, []).append(attempt)
        if row[MARK_ID]:
            marks.append(Marked._make(row[MARK_ID : MARK_ID + len(_MARK)]))
    work: dict[int, dict[int, Work]] = defaultdict(dict)
    for question_id, member_id, instance_id, issue, version, content, *_ in instances.values():
        work[member_id][question_id] = Work(issue, version, content, attempts[instance_id])
    for (question_id, member_id, issue), ids in _rounds(db, assignment, members).items():
        if (current := work[member_id].get(question_id)) and current.issue == issue:
            earlier = [current._replace(attempts=attempts[instance_id]) for instance_id in ids[:-1]]
            work[member_id][question_id] = current._replace(attempts=attempts[ids[-1]], earlier=earlier)
    return [Student(member.id, member.section, work[member.id]) for member in members]


def _rounds(
    db: Session, assignment: Assignment, members: Sequence[Member]
) -> dict[tuple[int, ...], list[int]]:
    """The ids of the instances of mastery questions, in order, by question id, member id and issue."""
    rounds = defaultdict(list)
    if drills := [question.id for question in assignment.questions if question.mastery]:
        rows = select(Instance.id, Instance.question_id, Instance.member_id, Instance.issue)
        rows = rows.where(Instance.question_id.in_(drills)).order_by(Instance.round)
        for instance_id, *whose in db.connection().execute(of_members(rows, assignment, members)):
            rounds[tuple(whose)].append(instance_id)
    return rounds


def _stands(action_id: Column, undone: int | None) -> ColumnElement[bool]:
    stands = assignments.not_undone(action_id)
    return stands & action_id.is_distinct_from(undone) if undone else stands


def of_members(query: Select[*tuple[Any, ...]], assignment: Assignment, members: Sequence[Member]) -> Any:
    """Narrows a query of instances. For many members, it may leave in some others."""
    ids = [member.id for member in members]
    whose = (
        Instance.member_id.in_(ids)
        if len(ids) <= MOST_IDS_IN_A_QUERY
        else Instance.member_id.between(min(ids), max(ids))
    )
    return query.where(Instance.question_id.in_([question.id for question in assignment.questions]), whose)


def _question(assignment: Assignment, question: Question) -> QuestionPolicy:
    penalty = assignment.retry_penalty if question.retry_penalty is None else question.retry_penalty
    return QuestionPolicy(
        id=question.id,
        worth=question.part_points,
        attempts=question.attempts or assignment.attempts,
        part_attempts=question.part_attempts,
        retry_penalty=Fraction(0) if question.mastery else penalty / 100,
        is_declaration=question.is_declaration,
        is_gate=question.gate,
        is_bonus=question.bonus,
        rubrics=question.rubrics,
        hand_marks={},
        pool=question.pool,
        mastery=question.mastery,
    )
