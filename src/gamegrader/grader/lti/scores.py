"""Sending grades to a platform's column. Each pass sends whatever differs, so a lost pass does no harm."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any, NamedTuple

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.db.database import assign, insert_if_absent
from gamegrader.grader.db.job_queue import Payload, Progress, Save, add_job, unfinished
from gamegrader.grader.db.models import OUTSIDE, Column, Identity, Notice, Role, Score
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading import timing
from gamegrader.grader.grading.rules import State
from gamegrader.grader.lti import columns, platforms, reporting
from gamegrader.grader.lti.connection import PlatformError, Throttled, platform_errors
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.times import backoff, now

REST = timedelta(seconds=10)
LONGEST_OUTAGE_WAIT, LONGEST_REFUSAL_WAIT = timedelta(minutes=15), timedelta(hours=6)
BETWEEN_CHECKS = timedelta(days=1)
_ABOUT_ONE_STUDENT = 400, 403, 409, 412, 422
_NOT_SHOWN = "not shown"


class Change(NamedTuple):
    identity: Identity
    basis: str
    report: dict[str, Any] | None
    """None if the platform has it already."""


def start_due(site: Site) -> None:
    """Starts a job for each column whose grades may have changed, at most once every `REST`."""
    is_due = (Column.look_at <= now()) | exists().where(Notice.column_id == Column.id)
    is_rested = Column.rests_until <= now()
    with site.read() as db:
        due = db.scalars(select(Column).where(is_rested, is_due)).all()
    for column in due:
        with site.write() as db:
            # Only one of several sweepers moves the time.
            turn = update(Column).filter_by(id=column.id).where(is_rested).values(rests_until=now() + REST)
            if db.scalar(turn.returning(Column.id)) and not unfinished(db, subject := f"column {column.id}"):
                add_job(db, column.link.course_id, "scores", subject, {"column": column.id}, OUTSIDE)


def scores_job(site: Site, payload: Payload, progress: Progress) -> Save:
    # Scores carry the time of reading, not of sending, so a platform drops those of a worker that stalled.
    at, failure = now(), None
    with site.read() as db:
        if not (column := db.get(Column, payload["column"])):
            return lambda _: None
        noticed = db.scalars(select(Notice.id).filter_by(column_id=column.id)).all()
        comparison = _Comparison(db, column, at)
        changes = list(comparison.changes(progress))
    try:
        _send(site, column, changes, at, progress)
    except Refusal as refusal:
        failure = refusal

    def save(db: Session) -> None:
        for start in range(0, len(noticed), 1000):
            db.execute(delete(Notice).where(Notice.id.in_(noticed[start : start + 1000])))
        failures = column.failures + 1 if failure else 0
        rests_until = now() + backoff(failures, REST, LONGEST_OUTAGE_WAIT)
        retries = db.scalars(select(Score.retry_at).filter_by(column_id=column.id).where(Score.retry_at > at))
        look_at = rests_until if failure else min(filter(None, [comparison.next_deadline, *retries]))
        state = {"failures": failures, "error": failure and str(failure), "look_at": look_at}
        db.execute(update(Column).filter_by(id=column.id).values(rests_until=rests_until, **state))

    return save


class _Comparison:
    """Compares each student's grade with what the platform was last sent."""

    def __init__(self, db: Session, column: Column, at: datetime) -> None:
        self.db, self.assignment, self.at = db, column.assignment, at
        scores = db.scalars(select(Score).filter_by(column_id=column.id))
        self.scores = {score.identity_id: score for score in scores}
        linked = db.scalars(select(Identity).filter_by(link_id=column.link_id))
        # A student whose score makes the platform fail must not keep the others waiting.
        self.identities = sorted(linked, key=lambda identity: self._score(identity).failures)
        self.next_deadline = at + BETWEEN_CHECKS
        self.is_moodle = platforms.kind_of(column.link.platform) == "moodle"

    def changes(self, progress: Progress) -> Iterator[Change]:
        # These go first, since a platform may have merged the two accounts of one student.
        for identity in self.identities:
            if not identity.member and self._differs(identity, _NOT_SHOWN):
                yield self._change(identity, _NOT_SHOWN, reporting.NO_GRADE)
        linked = ((identity, identity.member) for identity in self.identities)
        enrolled = {i: m for i, m in linked if m and m.role == Role.STUDENT and not m.withdrawn_at}
        work, at = ClassWork(self.db, self.assignment, list(enrolled.values())), self.at
        for identity, member in enrolled.items():
            policy, grade = work.policy, work.grades[member.id]
            own = grade.student_policy
            for moment in filter(None, (own.sitting.opens, own.due, own.closes, timing.last_close(policy))):
                if (passed := moment + timedelta(seconds=1)) > at:
                    self.next_deadline = min(self.next_deadline, passed)
            is_shown = reporting.is_shown(policy, grade, at) and not self.assignment.withdrawn_at
            basis = reporting.basis(self.assignment, member, grade, at) if is_shown else _NOT_SHOWN
            if not self._differs(identity, basis):
                continue
            if not is_shown:
                yield self._change(identity, basis, reporting.NO_GRADE)
            elif grade.state != State.MARKING:
                yield self._change(identity, basis, reporting.report(work, member))
                progress(0, 0)

    def _differs(self, identity: Identity, basis: str) -> bool:
        score = self._score(identity)
        return basis != score.basis and not (score.retry_at and score.retry_at > self.at)

    def _change(self, identity: Identity, basis: str, report: dict[str, Any]) -> Change:
        sent = self._score(identity).sent
        if self.is_moodle:
            report = reporting.for_moodle(report, sent)
        has_it = report == (reporting.NO_GRADE if sent is None else sent)
        return Change(identity, basis, None if has_it else report)

    def _score(self, identity: Identity) -> Score:
        return self.scores.get(identity.id) or Score(basis=_NOT_SHOWN, failures=0)


def _send(site: Site, column: Column, changes: list[Change], at: datetime, progress: Progress) -> None:
    with site.write() as db:
        if not _locked(db, column):
            return
        for change in (change for change in changes if change.report is None):
            _record(db, column, change, at, None)
    if not (column.may_create or any(change.report for change in changes)):
        return
    remote = columns.PlatformColumn(site, column, column.assignment)
    url = remote.locate()
    for done, change in enumerate(change for change in changes if change.report):
        progress(done, len(changes))
        failure = _post(remote.service, url, change, at)
        with site.write() as db:
            if not (locked := _locked(db, column)) or locked.url != url:
                return
            _record(db, column, change, at, failure)
            if failure and failure.platform_status in columns.GONE:
                columns.forget_url(db, column)
        if failure and failure.platform_status not in _ABOUT_ONE_STUDENT:
            raise failure


def _locked(db: Session, column: Column) -> Column | None:
    """Locks the column's row. None if it has gone, as when the course is unlinked while we send."""
    return db.get(Column, column.id, with_for_update={"key_share": True, "of": Column})


def _post(grades: AssignmentsGradesService, url: str, change: Change, at: datetime) -> PlatformError | None:
    grade = Grade().set_user_id(change.identity.subject).set_timestamp(reporting.stamp(at))
    try:
        with platform_errors():
            grades.put_grade(grade.set_extra_claims(change.report or {}), LineItem().set_id(url))
    except Throttled:
        raise
    except PlatformError as failure:
        return failure
    return None


def _record(db: Session, column: Column, change: Change, at: datetime, failure: PlatformError | None) -> None:
    names = {"column_id": column.id, "identity_id": change.identity.id}
    insert_if_absent(db, Score, [names])
    score = db.get_one(Score, names, with_for_update=True)
    if score.sent_at and score.sent_at > at:
        # A platform that ignores timestamps may now hold the older score, so the newer goes again.
        score.basis, score.sent = "", {}
        columns.request_sync(db, column.link)
    elif failure:
        score.failures, score.error = score.failures + 1, str(failure)
        if failure.platform_status in _ABOUT_ONE_STUDENT:
            score.retry_at = now() + backoff(score.failures, REST, LONGEST_REFUSAL_WAIT)
        elif not failure.platform_status or failure.platform_status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            # It may have arrived all the same, so we no longer know what the platform holds.
            score.basis, score.sent, score.retry_at = "", {}, None
    # “Send now” may have been pressed since we found that the platform had it.
    elif change.report or score.sent != {}:
        assign(score, {"basis": change.basis, "failures": 0, "error": None, "retry_at": None})
        assign(score, {"sent": change.report, "sent_at": at} if change.report else {})
