"""The queue of invitations, resets and reminders. Each is sent, recorded and retried separately.

A link is made as its message is sent, so no link is ever stored.
"""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, delete, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.access import accounts, credentials
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import is_email
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import Payload, Progress, Save, add_job, unfinished
from gamegrader.grader.db.models import OUTSIDE, Account, Email, EmailKind, EmailStatus, Member
from gamegrader.grader.db.site import Site
from gamegrader.grader.mail import reminders, smtp
from gamegrader.grader.mail.smtp import NotSent
from gamegrader.grader.support.times import backoff, now

FIRST_WAIT, LONGEST_WAIT, GIVE_UP_AFTER = timedelta(minutes=1), timedelta(minutes=15), timedelta(days=1)
# Few, so that resets and grades for platforms get their turn during a large class.
EMAILS_A_JOB = 25
SERVER_FAILURES_IN_A_ROW = 2

_INVITATION = "You are invited to {title}. Open this link to set a password. It works once, within 14 days."
_RESET = "Open this link within two hours to set a new password. If you did not ask for it, do nothing."


def request(db: Session, kind: EmailKind, actor: str, members: Sequence[Member]) -> None:
    """Queues an email for each member of one course. One that is still waiting is not doubled."""
    fresh = _fresh(actor)
    if ids := [member.id for member in members]:
        insert_if_absent(db, Email, [{"member_id": member_id, "kind": kind, **fresh} for member_id in ids])
        db.execute(update(Email).where(Email.member_id.in_(ids), Email.kind == kind).values(fresh))
        _start(db, members[0].course_id)


def queue_reminders(site: Site) -> None:
    """Queues each reminder that there is now cause for, unless it was queued before."""
    with site.read() as db:
        published = reminders.current_assignments(db) if site.settings.smtp_url else ()
        wanted = {
            (one.member.id, one.kind) for each in published for one in reminders.of_assignment(db, each)
        }
        earlier = select(Email.member_id, Email.kind).where(Email.kind.in_({kind for _, kind in wanted}))
        new = sorted(wanted - set(map(tuple, db.execute(earlier))))
    if new:
        with site.write() as db:
            insert_if_absent(
                db, Email, [{"member_id": whose, "kind": kind, **_fresh("")} for whose, kind in new]
            )


def request_reset(db: Session, login: str) -> None:
    # Every email belongs to a course. An account that is in none is reset by command.
    members = [
        member for account in accounts.named(db, login) for member in accounts.memberships(db, account)
    ]
    if members and is_email(login):
        request(db, EmailKind.RESET, members[0].handle, members[:1])


def of_course(course_id: int) -> Select[Email]:
    """Its invitations and resets."""
    return (
        select(Email)
        .where(_in_course(course_id), Email.kind.in_(list(EmailKind)))
        .order_by(Email.member_id, Email.kind)
    )


def start_due(site: Site) -> None:
    """Starts a job for each course in which an email's wait is over."""
    with site.read() as db:
        due = select(Member.course_id).join(Email).where(_is_due(), Member.withdrawn_at.is_(None)).distinct()
        idle = [
            course_id for course_id in db.scalars(due).all() if not unfinished(db, _job_subject(course_id))
        ]
    for course_id in idle:
        with site.write() as db:
            _start(db, course_id)


def mail_job(site: Site, payload: Payload, progress: Progress) -> Save:
    course_id, failures_in_a_row = payload["course"], 0
    for done in range(EMAILS_A_JOB):
        progress(done, EMAILS_A_JOB)
        if not (email := _claim(site, course_id)):
            break
        try:
            (_send if email.kind in tuple(EmailKind) else _remind)(site, email)
            failures_in_a_row = 0
        except NotSent as failure:
            failures_in_a_row += failure.affects_all
            with site.write() as db:
                _record_failure(db, _same_as(email), failure, backoff(email.tries, FIRST_WAIT, LONGEST_WAIT))
                # The server is down or wants a rest, so the others share the result without asking it.
                if failures_in_a_row >= SERVER_FAILURES_IN_A_ROW:
                    _record_failure(db, _in_course(course_id) & _is_due(), failure, FIRST_WAIT)
    return lambda db: _start(db, course_id)


def _start(db: Session, course_id: int) -> None:
    if db.scalar(_next(course_id)) and not unfinished(db, _job_subject(course_id)):
        add_job(db, course_id, "mail", _job_subject(course_id), {"course": course_id}, OUTSIDE)


def _claim(site: Site, course_id: int) -> Email | None:
    """Takes the next email that is due. Its retry is scheduled first, so a worker that dies loses nothing."""
    with site.write() as db:
        if email := db.scalar(_next(course_id).with_for_update(of=Email, skip_locked=True)):
            email.tries += 1
            email.due_at = now() + backoff(email.tries, FIRST_WAIT, LONGEST_WAIT)
    return email


def _send(site: Site, email: Email) -> None:
    if not site.settings.has_passwords:
        raise NotSent("passwords have been turned off", is_permanent=True, affects_all=False)
    base_url, is_reset = site.settings.base_url, email.kind == EmailKind.RESET
    with site.read() as db:
        member = db.get_one(Member, email.member_id)
        course, account = member.course, db.get_one(Account, member.account_id) if is_reset else None
    address = account.login if account else member.email
    smtp.check_address(address)
    with smtp.connection(site.settings) as server:
        with site.write() as db:
            if account:
                subject, words = "Your gamegrader password", _RESET
                link = accounts.reset_link(db, account, base_url)
            else:
                subject, words = course.title, _INVITATION.format(title=" ".join(course.title.split()))
                link = credentials.invitation_link(db, member, email.actor, base_url, sent_to=address)
        smtp.send(server, site.settings, address, subject, f"{words}\n\n{link}\n")
    with site.write() as db:
        _record_sent(db, email)
        if not account:
            credentials.revoke_misdirected(db, member)
            courses.record(db, course, email.actor, "invited", person=member.handle)


def _remind(site: Site, email: Email) -> None:
    """A student may have finished, or turned reminders off, while it waited."""
    with site.read() as db:
        member = db.get_one(Member, email.member_id)
        reminder, course = reminders.find(db, member, email.kind), member.course
    if reminder:
        base_url = site.settings.base_url.rstrip("/")
        turn_off = f"To turn these emails off:\n{base_url}/courses/{course.slug}/reminders"
        body = f"{reminder.words}\n\n{base_url}{reminder.path}\n\n{turn_off}\n"
        smtp.check_address(member.email)
        with smtp.connection(site.settings) as server:
            smtp.send(server, site.settings, member.email, reminder.subject, body)
    with site.write() as db:
        if reminder:
            _record_sent(db, email)
        else:
            db.execute(delete(Email).where(_same_as(email)))


def _fresh(actor: str) -> Payload:
    moments = dict.fromkeys(("requested_at", "updated_at", "due_at"), now())
    return {"actor": actor, "status": EmailStatus.WAITING, "tries": 0, "error": None, **moments}


def _record_sent(db: Session, email: Email) -> None:
    db.execute(
        update(Email).where(_same_as(email)).values(status=EmailStatus.SENT, error=None, updated_at=now())
    )


def _record_failure(db: Session, which: ColumnElement[bool], failure: NotSent, wait: timedelta) -> None:
    emails = update(Email).where(which, Email.status == EmailStatus.WAITING)
    result = {"error": str(failure), "updated_at": now(), "due_at": now() + wait}
    final = emails if failure.is_permanent else emails.where(Email.requested_at < now() - GIVE_UP_AFTER)
    db.execute(final.values(status=EmailStatus.FAILED, **result))
    db.execute(emails.values(result))


def _next(course_id: int) -> Select[Email]:
    """Selects the next email to send: resets first, as someone is waiting, then those with fewest tries."""
    order = Email.kind != EmailKind.RESET, Email.tries, Email.member_id
    return select(Email).where(_in_course(course_id), _is_due()).order_by(*order).limit(1)


def _same_as(email: Email) -> ColumnElement[bool]:
    return (Email.member_id == email.member_id) & (Email.kind == email.kind)


def _in_course(course_id: int) -> ColumnElement[bool]:
    return Email.member_id.in_(select(Member.id).filter_by(course_id=course_id, withdrawn_at=None))


def _is_due() -> ColumnElement[bool]:
    return (Email.status == EmailStatus.WAITING) & (Email.due_at <= now())


def _job_subject(course_id: int) -> str:
    return f"mail of course {course_id}"
