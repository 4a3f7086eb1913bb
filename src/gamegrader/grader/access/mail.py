"""Invitations and resets by email. A job makes each link as it sends it, so no link is ever stored."""

import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from sqlalchemy.orm import Session

from gamegrader.grader.access import accounts, credentials
from gamegrader.grader.access.models import Account
from gamegrader.grader.courses.directory import is_email
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.errors import Refusal
from gamegrader.grader.jobs.models import OUTSIDE, Job
from gamegrader.grader.jobs.queue import Payload, Progress, Save, enqueue
from gamegrader.grader.settings import Settings
from gamegrader.grader.site import Site

TIMEOUT_SECONDS = 20
_INVITATION = "You are invited to {title}. Open this link to set a password. It works once, within 14 days."
_RESET = "Open this link within two hours to set a new password. If you did not ask for it, do nothing."


def request_invitations(db: Session, course: Course, actor: str, members: Sequence[Member]) -> Job:
    payload = {"actor": actor, "members": [member.id for member in members]}
    return enqueue(db, course.id, "invite", f"invitations of course {course.id}", payload, OUTSIDE)


def request_reset(db: Session, login: str) -> None:
    account = accounts.named(db, login)
    # Every job belongs to a course. An account that is in none is reset by command.
    if account and is_email(account.login) and (places := accounts.places(db, account)):
        enqueue(db, places[0].course_id, "reset", "reset", {"account": account.id}, OUTSIDE)


def invite_job(site: Site, payload: Payload, progress: Progress) -> Save:
    unsent = []
    with connection(site.settings) as server:
        for done, member_id in enumerate(payload["members"], 1):
            with site.write() as db:
                member = db.get_one(Member, member_id)
                link = credentials.invite(db, member, payload["actor"], site.settings.base_url)
                title = " ".join(member.course.title.split())
            words = _INVITATION.format(title=title)
            if not (member.email and _send(server, site.settings, member.email, title, words, link)):
                unsent.append(member.handle)
            progress(done, len(payload["members"]))
    return lambda _: {"sent": len(payload["members"]) - len(unsent), "unsent": unsent}


def reset_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.write() as db:
        account = db.get_one(Account, payload["account"])
        link = accounts.reset_link(db, account, site.settings.base_url)
    with connection(site.settings) as server:
        _send(server, site.settings, account.login, "Your gamegrader password", _RESET, link)
    return lambda _: None


def _send(server: smtplib.SMTP, settings: Settings, to: str, subject: str, words: str, link: str) -> bool:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = settings.sender, to, subject
    message["Date"], message["Message-ID"] = (
        formatdate(),
        make_msgid(domain=urlsplit(settings.base_url).hostname),
    )
    message.set_content(f"{words}\n\n{link}\n")
    try:
        server.send_message(message, to_addrs=[to])
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPNotSupportedError):
        return False
    return True


@contextmanager
def connection(settings: Settings) -> Iterator[smtplib.SMTP]:
    url, tls = urlsplit(settings.smtp_url or ""), ssl.create_default_context()
    try:
        if url.scheme == "smtps":
            server: smtplib.SMTP = smtplib.SMTP_SSL(
                url.hostname or "", url.port or 0, timeout=TIMEOUT_SECONDS, context=tls
            )
        else:
            server = smtplib.SMTP(url.hostname or "", url.port or 0, timeout=TIMEOUT_SECONDS)
        with server:
            server.ehlo()
            # A password is never sent in the clear.
            if url.scheme == "smtp" and (url.username or server.has_extn("starttls")):
                server.starttls(context=tls)
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            yield server
    except OSError as error:
        raise Refusal(f"the mail server failed: {error}") from None
