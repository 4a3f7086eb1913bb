"""Erasing one student from a course.

Their member, instance, submission, answer, action and job rows are emptied and not deleted, because SQLite
would give a deleted row's id to the next, which would then inherit whatever still refers to that id.
"""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.access import accounts, campus, throttling
from gamegrader.grader.adjustments.rulings import AlsoAccept
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db import models as m
from gamegrader.grader.db.database import Base, assign
from gamegrader.grader.db.models import QUEUED, RUNNING, Column, Identity, Link, Role
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.scanning import owners
from gamegrader.grader.support.errors import Conflict
from gamegrader.grader.support.times import now

ERASED = "erased"
# Any other job may hold a name or an answer, so a new kind is erased unless it is listed.
_JOBS_OF_ROW_IDS = "mark", "batch", "issue", "solution", "scores", "mail", "collect"


def erase(db: Session, member: m.Member, actor: str) -> None:
    course = member.course
    courses.lock(db, course, even_if_frozen=True)
    assignments.hold_all(db, course)
    if db.scalar(select(exists().where(m.Job.course_id == course.id, m.Job.status.in_((QUEUED, RUNNING))))):
        raise Conflict("the course has work in progress; erase the student once the workers have finished")
    names = _identifiers(db, member)
    _erase_papers(db, member)
    _erase_work(db, member)
    _erase_uploads(db, member)
    _erase_reports(db, member)
    _erase_mentions(db, member, names)
    _erase_platform_data(db, member, names)
    _erase_batch_rows(db, member, names)
    _erase_access(db, member, names)
    blank = dict.fromkeys(("name", "family_name", "email", "username", "section", "canvas_id"), "")
    alias = f"{ERASED}-{member.id}"
    assign(member, blank | {"student_id": alias, "student_key": alias, "withdrawn_at": now()})
    courses.record(db, course, actor, "student erased", member=member.id)


def _identifiers(db: Session, member: m.Member) -> set[str]:
    """Every id and login that the student has had, except an id that is now a classmate's."""
    names = {member.student_id, member.email, member.username}
    for event in db.scalars(courses.events(member.course)):
        if event.details.get("member") == member.id:
            names.add(event.details.get("old", ""))
    accepted = courses.events(member.course).where(m.Event.actor.in_(names))
    names |= {event.details.get("login", "") for event in db.scalars(accepted)}
    others = select(m.Member.student_id).filter_by(course_id=member.course_id).where(m.Member.id != member.id)
    names -= set(db.scalars(others))
    return {name.casefold() for name in names if name}


def _erase_papers(db: Session, member: m.Member) -> None:
    for assignment in db.scalars(assignments.of_course(member.course, even_if_withdrawn=True)).all():
        if owners.has_pages_of_nobody(db, assignment):
            raise Conflict(
                f"{assignment.slug} has scanned pages that could be theirs; place them, or set them aside"
            )
        theirs = owners.codes_of(db, assignment, member)
        _delete(db, m.Transcript, m.Transcript.paper_code.in_(theirs))
        _delete(db, m.ScannedPage, m.ScannedPage.paper_code.in_(theirs))
        _delete(db, m.PrintedPaper, m.PrintedPaper.code.in_(theirs))


def _erase_work(db: Session, member: m.Member) -> None:
    instances = select(m.Instance.id).filter_by(member_id=member.id)
    submissions = select(m.Submission.id).where(m.Submission.instance_id.in_(instances))
    is_theirs = m.Answer.submission_id.in_(submissions)
    identities = set(db.scalars(select(m.Answer.identity).where(is_theirs)))
    # A classmate who gave the very same answer shares its hand mark.
    classmates = select(m.Answer.identity).where(~is_theirs, m.Answer.identity.in_(identities))
    identities -= set(db.scalars(classmates))
    questions = select(m.Instance.question_id).filter_by(member_id=member.id)
    for marking in (m.HandMark, m.Claim):
        _delete(db, marking, marking.identity.in_(identities) & marking.question_id.in_(questions))
    _delete(db, m.Mark, m.Mark.answer_id.in_(select(m.Answer.id).where(is_theirs)))
    _delete(db, m.KeySeen, m.KeySeen.instance_id.in_(instances))
    for model in (m.AnswerDraft, m.Appeal, m.Practice):
        _delete(db, model, model.member_id == member.id)
    nothing: dict[str, Any] = {"raw": "", "read_as": None, "identity": None, "files": [], "context": {}}
    _update(db, m.Answer, is_theirs, handling=Handling.NO_ATTEMPTS, **nothing)
    _update(db, m.Submission, m.Submission.id.in_(submissions), actor=ERASED, received_at=None)
    _update(db, m.Instance, m.Instance.member_id == member.id, secret_number=None)
    about_them = m.Action.member_id == member.id
    _update(db, m.Action, about_them, summary=ERASED, reason="", undo_reason=None)
    _update(db, m.Action, about_them & m.Action.undone_at.is_(None), undone_at=now(), undone_by=ERASED)


def _erase_uploads(db: Session, member: m.Member) -> None:
    digests = db.scalars(select(m.StoredFile.digest).filter_by(member_id=member.id)).all()
    _delete(db, m.StoredFile, m.StoredFile.member_id == member.id)
    _delete(db, m.Blob, m.Blob.digest.in_(digests) & ~exists().where(m.StoredFile.digest == m.Blob.digest))


def _erase_reports(db: Session, member: m.Member) -> None:
    """Empties the course's stored downloads and results, which can quote an answer and name nobody."""
    _delete(db, m.Download, m.Download.course_id == member.course_id)
    jobs = (m.Job.course_id == member.course_id) & m.Job.kind.not_in(_JOBS_OF_ROW_IDS)
    _update(db, m.Job, jobs, kind=ERASED, subject="", payload={}, result=None)
    _delete(db, m.SentForm, m.SentForm.location.startswith(f"/courses/{member.course.slug}/"))
    # The keys stay, so that a request which is sent again still does not act twice.
    in_course = select(m.Credential.id).filter_by(course_id=member.course_id)
    staff = in_course.where(m.Credential.role != Role.STUDENT)
    _update(db, m.RememberedRequest, m.RememberedRequest.credential_id.in_(staff), response=None)


def _erase_mentions(db: Session, member: m.Member, names: Collection[str]) -> None:
    for event in db.scalars(courses.events(member.course)).all():
        event.actor, event.details = _redacted(names, event.actor), _redacted(names, event.details)
    accepted = select(m.Action).filter_by(kind=AlsoAccept.kind).join(m.Assignment)
    for action in db.scalars(accepted.where(m.Assignment.course_id == member.course_id)).all():
        action.summary = AlsoAccept.whose.sub(lambda match: _redacted(names, match[0]), action.summary)


def _erase_platform_data(db: Session, member: m.Member, names: Collection[str]) -> None:
    subjects = db.scalars(select(Identity.subject).filter_by(member_id=member.id))
    is_quoted = _mention_test(member, {*names, *map(str.casefold, subjects)})
    is_named = _mention_test(member, names)
    for column in db.scalars(select(Column).join(Link).filter_by(course_id=member.course_id)).all():
        if is_quoted(column.error):
            column.error = "the platform refused a grade"
    for identity in db.scalars(select(Identity).join(Link).filter_by(course_id=member.course_id)).all():
        if identity.member_id == member.id or is_named(identity.doubt):
            db.delete(identity)


def _erase_batch_rows(db: Session, member: m.Member, names: Collection[str]) -> None:
    """Deletes their rows of answers files, and unmatched rows that mention them in some cell."""
    in_course = select(m.Batch.id).join(m.Assignment).where(m.Assignment.course_id == member.course_id)
    rows = select(m.BatchRow).where(m.BatchRow.batch_id.in_(in_course)).filter_by(member_id=None)
    is_named = _mention_test(member, names)
    # A spreadsheet drops the zeros at the start of an id.
    ids = {name.lstrip("0") for name in names}
    for row in db.scalars(rows).all():
        if row.student.casefold().lstrip("0") in ids or is_named([row.student, row.reason, row.typed]):
            db.delete(row)
    _delete(db, m.BatchRow, m.BatchRow.member_id == member.id)


def _erase_access(db: Session, member: m.Member, names: Collection[str]) -> None:
    theirs = select(m.Credential.id).filter_by(member_id=member.id)
    _delete(db, m.RememberedRequest, m.RememberedRequest.credential_id.in_(theirs))
    for model in (m.Credential, m.Email, m.Start, m.Accommodation):
        _delete(db, model, model.member_id == member.id)
    throttling.forget(db, names)
    campus.untie(db, member)
    # An account that they had before a new invitation is known only by its login.
    earlier = db.scalars(select(m.Account.id).where(m.Account.login.in_(names))).all()
    current, member.account_id = member.account_id, None
    db.flush()
    for account_id in (current, *earlier):
        accounts.delete_if_unused(db, account_id)


def _mention_test(member: m.Member, names: Collection[str]) -> Callable[[object], bool]:
    """A test of whether JSON data has one of their ids or logins, or every word of their name."""
    named = re.compile(rf"(?<![\w.@-])(?:{'|'.join(map(re.escape, names))})(?![\w@-])")
    words = set(re.findall(r"\w+", member.name.casefold()))

    def is_named(data: object) -> bool:
        text = json.dumps(data, ensure_ascii=False).casefold() if data else ""
        return bool(named.search(text) or (words and words <= set(re.findall(r"\w+", text))))

    return is_named


def _redacted(names: Collection[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(names, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(names, item) for item in value]
    return ERASED if isinstance(value, str) and value.casefold() in names else value


def _delete(db: Session, model: type[Base], which: ColumnElement[bool]) -> None:
    db.execute(delete(model).where(which), execution_options={"synchronize_session": False})


def _update(db: Session, model: type[Base], which: ColumnElement[bool], **values: Any) -> None:
    db.execute(update(model).where(which).values(values), execution_options={"synchronize_session": False})
