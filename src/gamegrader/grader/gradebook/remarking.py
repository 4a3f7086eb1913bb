"""New marks for stored answers. They are made with no transaction open, and stored with their cause."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Select, select, tuple_
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.snapshots import (
    INSTANCE_COLUMNS,
    InstanceSnapshot,
    QuestionSnapshot,
    instance_from,
)
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import (
    Action,
    Answer,
    Assignment,
    Instance,
    Mark,
    NewMark,
    Submission,
)
from gamegrader.grader.db.prepared import insert_rows
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import loading, pending_batches
from gamegrader.grader.gradebook.checker import Checker
from gamegrader.grader.gradebook.effects import UNSAVED, Change
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, Kind, Marked, Ruling
from gamegrader.grader.support.times import now

ANSWERS_A_READ = 2000

_Waiting = tuple[int, int | None]
"""An answer's id, with that of the action which covers it, if one does."""


def is_needed(change: Change) -> bool:
    """Undoing a correction needs it too: answers that came since have never met the key that comes back."""
    kinds = (Kind.CORRECT_KEY,) if change.undone else (Kind.CORRECT_KEY, Kind.REGRADE)
    return any(action.kind in kinds for action in change.subjects)


class Remarking:
    def __init__(self, db: Session, assignment: Assignment, change: Change) -> None:
        """The questions are taken as they are in `db`, where the change may have edited them."""
        self._assignment_id, self._checker = assignment.id, Checker()
        self._questions = {question.id: QuestionSnapshot.of(question) for question in assignment.questions}
        self._answers: dict[int | None, Select[int]] = {
            UNSAVED + n: _covered(assignment, action) for n, action in enumerate(change.subjects)
        }
        if change.remarked:
            self._answers[None] = _answers(assignment, change.remarked)
        self._before = loading.rulings(db, assignment.id)
        self._after, self._is_undo = change.rulings(self._before), bool(change.undone)
        self._has_floor = any(action.details.get("never_lower") for action in change.actions)
        undone = select(Action.id).filter_by(assignment_id=assignment.id).where(Action.undone_at.is_not(None))
        self._undone = {*db.scalars(undone), *([change.undone.id] if change.undone else [])}
        self._rows: dict[int, list[dict[str, Any]]] = {}
        self._check_no_batch(db)

    @property
    def marks(self) -> Mapping[int, Sequence[Marked]]:
        """By answer id."""
        return {
            answer_id: [Marked(UNSAVED, *(row[name] for name in Marked._fields[1:])) for row in rows]
            for answer_id, rows in self._rows.items()
        }

    def catch_up(self, site: Site, progress: Progress) -> None:
        """Mark the answers that have not been met yet."""
        with site.read() as db:
            waiting = self._waiting(db)
        for start in range(0, len(waiting), ANSWERS_A_READ):
            with site.read() as db:
                answers = self._load(db, waiting[start : start + ANSWERS_A_READ])
            for done, loaded in enumerate(answers, start + 1):
                self._mark(*loaded)
                progress(done, len(waiting))

    def store(self, db: Session, actions: Sequence[Action]) -> None:
        """With the assignment locked and the actions stored. Only the last moment's answers need marking."""
        self._check_no_batch(db)
        for loaded in self._load(db, self._waiting(db)):
            self._mark(*loaded)
        ids, at = {UNSAVED + n: action.id for n, action in enumerate(actions)}, now()
        rows = [row for marks in self._rows.values() for row in marks]
        for row in rows:
            row.update(
                {name: ids.get(row[name], row[name]) for name in ("action_id", "key_id")}, marked_at=at
            )
        insert_rows(db, Mark, rows)
        self._checker.store_keys(db)

    def _waiting(self, db: Session) -> list[_Waiting]:
        return [
            (answer_id, action_id)
            for action_id, answers in self._answers.items()
            for answer_id in db.connection().scalars(answers).all()
            if answer_id not in self._rows
        ]

    def _load(
        self, db: Session, waiting: Iterable[_Waiting]
    ) -> list[tuple[Answer, InstanceSnapshot, int | None]]:
        action_ids = dict(waiting)
        chosen = select(Answer, *INSTANCE_COLUMNS).select_from(Answer).join(Submission).join(Instance)
        rows = db.execute(chosen.where(Answer.id.in_(action_ids)).order_by(Answer.id))
        answers = [
            (answer, instance_from(row, self._questions), action_ids[answer.id]) for answer, *row in rows
        ]
        self._checker.load_keys(db, [instance for _, instance, _ in answers])
        return answers

    def _mark(self, answer: Answer, instance: InstanceSnapshot, action_id: int | None) -> None:
        rows = self._rows.setdefault(answer.id, [])
        live = {mark.fact(): mark for mark in answer.marks if mark.action_id not in self._undone}

        def add(key: Ruling | None, action_id: int | None) -> None:
            content = _content(self._checker.mark(instance, answer, key))
            standing = rules.current_mark(list(live), key)
            # Most marks come out the same. One that no undo can remove need not be stored twice.
            is_lasting = standing and not standing.action_id and not self._has_floor
            if not (standing and is_lasting and content == _content(live[standing])):
                rows.append(content | {"answer_id": answer.id, "action_id": action_id})

        old_key, key = (
            rules.key_in_force(rulings, instance.question_id, instance.content)
            for rulings in (self._before, self._after)
        )
        # The mark to fall back on, which a floor needs too, even where no worker has reached the answer yet.
        fallback_key = key if self._is_undo else old_key
        if not rules.current_mark(list(live), fallback_key):
            add(fallback_key, None)
        if not action_id:
            # With every key that an undo could bring back, which would otherwise bring the old precision.
            used = {mark.key_id for mark in live}
            for ruling in (None, *self._before):
                if (ruling and ruling.id) in used:
                    add(ruling, None)
        elif not self._is_undo:
            add(key, action_id)

    def _check_no_batch(self, db: Session) -> None:
        pending_batches.check_none(db, self._assignment_id, "try again when it is done", even_dry_runs=False)


def _content(mark: Mark | NewMark) -> dict[str, Any]:
    return {name: getattr(mark, name) for name in NewMark._fields}


def _covered(assignment: Assignment, action: Action) -> Select[int]:
    questions = [
        question.id for question in assignment.questions if action.question_id in (None, question.id)
    ]
    wanted = {
        Answer.part: action.part,
        Instance.member_id: action.member_id,
        Instance.content: action.details.get("content"),
    }
    narrowed = (column == value for column, value in wanted.items() if value is not None)
    return _answers(assignment, questions).where(*narrowed)


def _answers(assignment: Assignment, question_ids: Collection[int]) -> Select[int]:
    """The ids of those that a checker marks: on replaced instances too, as a reissue can be undone."""
    parts = [
        (question.id, part)
        for question in assignment.questions
        for part in question.weights
        if question.id in question_ids and part not in question.rubrics
    ]
    query = select(Answer.id).join(Submission).join(Instance).order_by(Answer.id)
    query = query.where(Instance.question_id.in_(question_ids))
    query = query.where(tuple_(Instance.question_id, Answer.part).in_(parts))
    # One with no text is a picture from a scan.
    return query.where(Answer.handling.in_(MARKED), Answer.identity.is_not(None), Answer.raw != "")
