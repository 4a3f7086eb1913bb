"""Erasing one student from a course.

Their rows of member, instance, submission, answer and action stay, emptied. SQLite would give a deleted row's
id to the next, which would then inherit whatever still names that id.
"""

import json
import re
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, select, text, update
from sqlalchemy.orm import Session

from gamegrader.grader import models as m
from gamegrader.grader.adjustments.rulings import AlsoAccept
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Role
from gamegrader.grader.database import Base, assign, is_sqlite, now
from gamegrader.grader.errors import Conflict
from gamegrader.grader.gradebook.facts import Handling
from gamegrader.grader.jobs.models import QUEUED, RUNNING
from gamegrader.grader.lti.models import Identity, Link

ERASED = "erased"
_LISTS_PEOPLE = "publish", "adjust", "fairness", "print", "feedback", "invite", "members", "preview"


def erase(db: Session, member: m.Member, actor: str) -> None:
    course = member.course
    courses.lock(db, course, even_if_frozen=True)
    for assignment in db.scalars(assignments.of_course(course, even_if_withdrawn=True)).all():
        assignments.hold(db, assignment.id, shared=False)
    if db.scalar(select(exists().where(m.Job.course_id == course.id, m.Job.status.in_((QUEUED, RUNNING))))):
        raise Conflict("the course has work in progress; erase the student once the workers have finished")
    if is_sqlite(db):
        db.execute(text("PRAGMA secure_delete = ON"))
    names = _names(db, member)
    _work(db, member)
    _uploads(db, member)
    _mentions(db, member, names)
    _access(db, member)
    blank = dict.fromkeys(("name", "family_name", "email", "username", "section", "canvas_id"), "")
    alias = f"{ERASED}-{member.id}"
    assign(member, blank | {"student_id": alias, "student_key": alias, "withdrawn_at": now()})
    courses.record(db, course, actor, "student erased", member=member.id)


def _names(db: Session, member: m.Member) -> set[str]:
    """With the ids and logins that they have had, unless an id is now a classmate's."""
    names = {member.student_id, member.email, member.username}
    for event in db.scalars(courses.events(member.course)):
        if event.details.get("member") == member.id:
            names.add(event.details.get("old", ""))
    accepted = courses.events(member.course).where(m.Event.actor.in_(names))
    names |= {event.details.get("login", "") for event in db.scalars(accepted)}
    others = select(m.Member.student_id).filter_by(course_id=member.course_id).where(m.Member.id != member.id)
    names -= set(db.scalars(others))
    return {name.casefold() for name in names if name}


def _work(db: Session, member: m.Member) -> None:
    instances = select(m.Instance.id).filter_by(member_id=member.id)
    submissions = select(m.Submission.id).where(m.Submission.instance_id.in_(instances))
    is_theirs = m.Answer.submission_id.in_(submissions)
    identities = set(db.scalars(select(m.Answer.identity).where(is_theirs)))
    # A classmate who gave the very same answer shares its hand mark.
    identities -= set(
        db.scalars(select(m.Answer.identity).where(~is_theirs, m.Answer.identity.in_(identities)))
    )
    questions = select(m.Instance.question_id).filter_by(member_id=member.id)
    for marking in (m.HandMark, m.Claim):
        _delete(db, marking, marking.identity.in_(identities) & marking.question_id.in_(questions))
    _delete(db, m.Mark, m.Mark.answer_id.in_(select(m.Answer.id).where(is_theirs)))
    _delete(db, m.KeySeen, m.KeySeen.instance_id.in_(instances))
    for own in (m.Appeal, m.Practice):
        _delete(db, own, own.member_id == member.id)
    nothing: dict[str, Any] = {"raw": "", "read_as": None, "identity": None, "files": [], "context": {}}
    _empty(db, m.Answer, is_theirs, handling=Handling.NO_ATTEMPTS, **nothing)
    _empty(db, m.Submission, m.Submission.id.in_(submissions), actor=ERASED, received_at=None)
    _empty(db, m.Instance, m.Instance.member_id == member.id, secret_number=None)
    _empty(db, m.Action, m.Action.member_id == member.id, summary=ERASED, reason="", undo_reason=None)
    _empty(
        db,
        m.Action,
        (m.Action.member_id == member.id) & m.Action.undone_at.is_(None),
        undone_at=now(),
        undone_by=ERASED,
    )


def _uploads(db: Session, member: m.Member) -> None:
    digests = db.scalars(select(m.StoredFile.digest).filter_by(member_id=member.id)).all()
    _delete(db, m.StoredFile, m.StoredFile.member_id == member.id)
    _delete(db, m.Blob, m.Blob.digest.in_(digests) & ~exists().where(m.StoredFile.digest == m.Blob.digest))
    _delete(db, m.Download, m.Download.course_id == member.course_id)


def _mentions(db: Session, member: m.Member, names: Collection[str]) -> None:
    for event in db.scalars(courses.events(member.course)).all():
        event.actor, event.details = _without(names, event.actor), _without(names, event.details)
    accepted = select(m.Action).filter_by(kind=AlsoAccept.kind).join(m.Assignment)
    for action in db.scalars(accepted.where(m.Assignment.course_id == member.course_id)).all():
        action.summary = AlsoAccept.whose.sub(lambda found: _without(names, found[0]), action.summary)
    named = re.compile(rf"(?<![\w.@-])(?:{'|'.join(map(re.escape, names))})(?![\w@-])", re.IGNORECASE)
    for job in db.scalars(
        select(m.Job).filter_by(course_id=member.course_id).where(m.Job.kind.in_(_LISTS_PEOPLE))
    ).all():
        if job.kind == "members" or named.search(json.dumps([job.payload, job.result], ensure_ascii=False)):
            db.delete(job)
    in_course = select(m.Batch.id).join(m.Assignment).where(m.Assignment.course_id == member.course_id)
    rows = select(m.BatchRow.id, m.BatchRow.student).where(m.BatchRow.batch_id.in_(in_course))
    refused = [
        row_id
        for row_id, student in db.execute(rows.filter_by(member_id=None))
        if student.casefold() in names
    ]
    _delete(db, m.BatchRow, (m.BatchRow.member_id == member.id) | m.BatchRow.id.in_(refused))
    remembered = select(m.RememberedRequest).join(m.Credential).filter_by(course_id=member.course_id)
    for request in db.scalars(remembered.where(m.Credential.role != Role.STUDENT)).all():
        if named.search(json.dumps(request.response, ensure_ascii=False)):
            db.delete(request)
    for identity in db.scalars(select(Identity).join(Link).filter_by(course_id=member.course_id)).all():
        if identity.member_id == member.id or named.search(json.dumps(identity.doubt, ensure_ascii=False)):
            db.delete(identity)


def _access(db: Session, member: m.Member) -> None:
    theirs = select(m.Credential.id).filter_by(member_id=member.id)
    _delete(db, m.RememberedRequest, m.RememberedRequest.credential_id.in_(theirs))
    _delete(db, m.Credential, m.Credential.member_id == member.id)
    account, member.account_id = db.get(m.Account, member.account_id or 0), None
    db.flush()
    if account and not (
        account.is_admin or db.scalar(select(exists().where(m.Member.account_id == account.id)))
    ):
        _delete(db, m.AccountKey, m.AccountKey.account_id == account.id)
        db.delete(account)


def _without(names: Collection[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without(names, own) for key, own in value.items()}
    if isinstance(value, list):
        return [_without(names, own) for own in value]
    return ERASED if isinstance(value, str) and value.casefold() in names else value


def _delete(db: Session, model: type[Base], which: ColumnElement[bool]) -> None:
    db.execute(delete(model).where(which), execution_options={"synchronize_session": False})


def _empty(db: Session, model: type[Base], which: ColumnElement[bool], **values: Any) -> None:
    db.execute(update(model).where(which).values(values), execution_options={"synchronize_session": False})
