"""Reading `facts` from the database, in a number of queries that does not grow with the class."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, case, literal, null, select, type_coerce
from sqlalchemy.orm import InstrumentedAttribute, Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import (
    Action,
    Answer,
    Assignment,
    HandMark,
    Instance,
    Mark,
    Member,
    Question,
    Submission,
)
from gamegrader.grader.grading.facts import (
    MARKED,
    Attempt,
    ByHand,
    Kind,
    Marked,
    Policy,
    QuestionPolicy,
    Ruling,
    Student,
    Work,
)

MOST_IDS_IN_A_QUERY = 100

_fraction = lru_cache(maxsize=4096)(Fraction)

Row = tuple[Any, ...]

_COLUMNS: dict[str, Any] = {
    "part": Answer.part,
    "id": Answer.id,
    "handling": Answer.handling,
    "batch_id": Submission.batch_id,
    "received_at": Submission.received_at,
    "identity": Answer.identity,
    "mark": Mark.id,
    **{name: getattr(Mark, name) for name in Marked._fields[1:]},
}
HAND_MARKS = select(
    HandMark.question_id, HandMark.identity, *(getattr(HandMark, name) for name in ByHand._fields)
).order_by(HandMark.id)


def rulings(db: Session, assignment_id: int) -> list[Ruling]:
    live = select(*(getattr(Action, name) for name in Ruling._fields)).filter_by(
        assignment_id=assignment_id, undone_at=None
    )
    return [Ruling(*row) for row in db.execute(live.order_by(Action.id))]


def policy(db: Session, assignment: Assignment) -> Policy:
    asked = HandMark.question_id.in_([question.id for question in assignment.questions])
    return with_hand_marks(standing_policy(db, assignment), db.execute(HAND_MARKS.where(asked)))


def with_hand_marks(rules: Policy, rows: Iterable[Sequence[Any]]) -> Policy:
    """The rows are those of `HAND_MARKS`."""
    marks: dict[int, dict[str, ByHand]] = defaultdict(dict)
    for question_id, identity, *mark in rows:
        marks[question_id][identity] = ByHand(*mark)
    questions = {name: one._replace(hand_marks=marks[name]) for name, one in rules.questions.items()}
    return rules._replace(questions=questions)


def standing_policy(db: Session, assignment: Assignment) -> Policy:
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
        rulings=dict(by_member),
    )


def students(
    db: Session, assignment: Assignment, members: Sequence[Member], undone: int | None = None
) -> list[Student]:
    """Each member with their current instances, the answers to those, and the marks that were not undone.

    With `undone`, as they would be if that action were undone too.
    """
    rows = _rows(db, assignment, members, _COLUMNS.values(), undone)
    return _students(
        db,
        assignment,
        members,
        lambda one: Work(one.issue, one.version, one.content, _attempts(rows[one.id])),
        undone,
    )


def students_alike(
    db: Session, assignment: Assignment, members: Sequence[Member], rules: Policy
) -> list[Student]:
    """The same for totals only, several times as fast: work that must get the same grade is one object.

    Ids, times and identities make every answer different, so each is left out wherever no rule can read it.
    """
    ruled = {(ruling.kind, ruling.question_id) for group in rules.rulings.values() for ruling in group}
    refunded, corrected, accepted = (
        [question_id for one, question_id in ruled if one == kind]
        for kind in (Kind.REFUND_ATTEMPTS, Kind.CORRECT_KEY, Kind.ALSO_ACCEPT)
    )
    recognised = accepted + [question.id for question in rules.questions.values() if question.hand_marks]
    deadline = rules.due or rules.closes
    blurred: dict[str, Any] = {
        "id": case((Instance.question_id.in_(refunded), Answer.id), else_=1),
        "received_at": case((Submission.received_at > deadline, Submission.received_at))
        if deadline
        else null(),
        "identity": case((Instance.question_id.in_(recognised), Answer.identity)),
        "mark": literal(0),
        # Text is quicker to compare than a Fraction.
        "score": type_coerce(Mark.score, Text),
    }
    rows = _rows(db, assignment, members, (_COLUMNS | blurred).values())
    shared = cache(lambda issue, version, content, own: Work(issue, version, content, _attempts(own)))

    def work(one: Any) -> Work:
        instance_id, _, question_id, issue, version, content = one
        return shared(issue, version, content if question_id in corrected else "", tuple(rows[instance_id]))

    return _students(db, assignment, members, work)


def _rows(
    db: Session,
    assignment: Assignment,
    members: Sequence[Member],
    columns: Iterable[Any],
    undone: int | None = None,
) -> dict[int, list[Row]]:
    """By instance id, a row for each mark of each answer. It starts with whether its answer is a new one."""
    live_mark = (Mark.answer_id == Answer.id) & _stands(Mark.action_id, undone)
    found = select(Instance.id, Answer.id, *(column.label(None) for column in columns))
    found = found.select_from(Instance).join(Submission).join(Answer).outerjoin(Mark, live_mark)
    found = (
        of_members(found, assignment, members).where(Answer.handling.in_(MARKED)).order_by(Answer.id, Mark.id)
    )
    rows, last_answer = defaultdict(list), None
    for row in db.connection().execute(found).all():
        rows[row[0]].append((row[1] != last_answer, *row[2:]))
        last_answer = row[1]
    return rows


def _attempts(rows: Iterable[Row]) -> dict[str, list[Attempt]]:
    attempts: dict[str, list[Attempt]] = {}
    for is_new, part, *attempt, mark_id, status, score, action_id, key_id, version in rows:
        if is_new:
            attempts.setdefault(part, []).append(Attempt._make([*attempt, []]))
        if status:
            attempts[part][-1].marks.append(
                Marked(mark_id, status, _fraction(score), action_id, key_id, version)
            )
    return attempts


def _students(
    db: Session,
    assignment: Assignment,
    members: Sequence[Member],
    work: Callable[[Any], Work],
    undone: int | None = None,
) -> list[Student]:
    issued = select(
        Instance.id,
        Instance.member_id,
        Instance.question_id,
        Instance.issue,
        Instance.version,
        Instance.content,
    )
    issued = (
        of_members(issued, assignment, members)
        .where(_stands(Instance.issue, undone))
        .order_by(Instance.issue)
    )
    current: dict[int, dict[int, Work]] = defaultdict(dict)
    for one in db.connection().execute(issued).all():
        current[one[1]][one[2]] = work(one)
    return [Student(member.id, member.section, current[member.id]) for member in members]


def _stands(action_id: InstrumentedAttribute[Any], undone: int | None) -> ColumnElement[bool]:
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
        retry_penalty=penalty / 100,
        is_declaration=question.is_declaration,
        is_gate=question.gate,
        rubrics=question.rubrics,
        hand_marks={},
    )
