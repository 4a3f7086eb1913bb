"""The roster, the staff, invitations and API tokens."""

from collections import Counter
from functools import partial

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from gamegrader.grader.access import credentials
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import INSTRUCTORS, Email, EmailKind, EmailStatus, Member, Role
from gamegrader.grader.files.downloads import File
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.mail import outbox
from gamegrader.grader.records import data_export
from gamegrader.grader.rosters import merging, roster_file
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.times import now
from gamegrader.grader.web import listing
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import go, held_upload, is_posted, kept, row_id, show, typed

blueprint = APIBlueprint("members", __name__, enable_openapi=False)


@page(blueprint, "GET POST", f"{COURSE}/people", INSTRUCTORS)
def listed(who: Caller) -> ResponseReturnValue:
    if is_posted():
        with kept("email"), site().write() as db:
            role = Role.INSTRUCTOR if typed("role") == Role.INSTRUCTOR else Role.TA
            _check_is_another(who, typed("email"))
            added = courses.add_staff(db, who.course, who.name, typed("email"), role, typed("name")[:200])
            flash(f"{added.email} is on the staff. Now invite them.")
            return go(".person", member_id=added.id)
    with site().read() as db:
        staff = (
            select(Member)
            .filter_by(course_id=who.course.id, withdrawn_at=None)
            .where(Member.role != Role.STUDENT)
        )
        found = {
            "listing": listing.students(db, who.course),
            "staff": db.scalars(staff.order_by(Member.id)).all(),
            "invitations": {
                email.member_id: email
                for email in db.scalars(outbox.of_course(who.course.id).filter_by(kind=EmailKind.INVITATION))
            },
        }
        return show("staff/people.html", has_mail=bool(site().settings.smtp_url), **found)


@page(blueprint, "GET POST", f"{COURSE}/roster", INSTRUCTORS)
def import_roster(who: Caller) -> ResponseReturnValue:
    if is_posted():
        with kept("file"):
            held, data = held_upload(who)
            students = roster_file.read(data, tables.mapping_of(filter(str.strip, typed("map").splitlines())))
            merge = partial(
                merging.merge,
                course=who.course,
                actor=who.name,
                roster=students,
                withdraw_absent=bool(typed("withdraw")),
            )
            if is_posted("apply"):
                with kept(), site().write() as db:
                    merge(db, dry_run=False, based_on=typed("based_on"))
                    flash("The roster is imported.")
                    return go(".listed")
            with site().write() as db:
                changes = merge(db, dry_run=True)
            return show("staff/roster-preview.html", changes=changes, held=held, names=students.names)
    return show("staff/roster.html")


@page(blueprint, "GET POST", f"{COURSE}/people/<int:member_id>", INSTRUCTORS)
def person(who: Caller, member_id: int) -> ResponseReturnValue:
    with site().read() as db:
        member = courses.find_member(db, who.course, member_id)
        if "export" in request.args and member.role == Role.STUDENT:
            return attachment(data_export.export(db, member))
    link = None
    if is_posted():
        with kept("new_id" if is_posted("correct") else ""), site().write() as db:
            if is_posted("withdraw"):
                _check_is_another(who, member.handle)
                courses.withdraw(db, who.course, who.name, member.handle)
                flash(f"{member.handle} is withdrawn. Their records stay.")
                return go(".listed")
            if is_posted("correct"):
                merging.correct_id(db, who.course, who.name, member.student_id, typed("new_id"))
                flash("The id is corrected.")
                return go(".person", member_id=member_id)
            if is_posted("mail") and site().settings.smtp_url:
                outbox.request(db, EmailKind.INVITATION, who.name, [member])
                return go(".person", member_id=member_id)
            if is_posted("cancel"):
                credentials.revoke_invitations(db, member)
                courses.record(db, who.course, who.name, "invitations cancelled", person=member.handle)
                flash("Their invitations no longer work.")
                return go(".person", member_id=member_id)
            link = credentials.invite(db, db.get_one(Member, member.id), who.name, site().settings.base_url)
    with site().read() as db:
        emails = db.scalars(outbox.of_course(who.course.id).filter_by(member_id=member.id)).all()
    return show(
        "staff/person.html",
        member=member,
        link=link,
        emails=emails,
        is_sending=any(map(_is_being_sent, emails)),
        has_mail=bool(site().settings.smtp_url),
    )


@page(blueprint, "GET POST", f"{COURSE}/people/emails", INSTRUCTORS)
def emails(who: Caller) -> ResponseReturnValue:
    """What became of each email, and another try for those that have not gone."""
    has_mail = bool(site().settings.smtp_url)
    with site().read() as db:
        rows = db.execute(outbox.of_course(who.course.id).add_columns(Member).join(Member)).all()
    unsent = [(email, member) for email, member in rows if email.status != EmailStatus.SENT]
    if is_posted() and has_mail:
        with site().write() as db:
            for kind in EmailKind:
                outbox.request(db, kind, who.name, [member for email, member in unsent if email.kind == kind])
        return go(".emails")
    paged = listing.Paged.of(len(unsent))
    return show(
        "staff/emails.html",
        counts=Counter(email.status for email, _ in rows),
        unsent=unsent[paged.rows],
        paged=paged,
        is_sending=any(_is_being_sent(email) for email, _ in unsent),
        has_mail=has_mail,
    )


@page(blueprint, "POST", f"{COURSE}/invitations", INSTRUCTORS)
def invite_all(who: Caller) -> ResponseReturnValue:
    """Everyone who has no password yet."""
    with site().read() as db:
        waiting = [m for m in Directory(db, who.course).members if not (m.account_id or m.withdrawn_at)]
    if is_posted("mail") and site().settings.smtp_url:
        with site().write() as db:
            outbox.request(db, EmailKind.INVITATION, who.name, waiting)
        return go(".emails")
    base_url, rows = site().settings.base_url, []
    # A transaction each, so that a large class holds up no submission.
    for one in waiting:
        with site().write() as db:
            link = credentials.invite(db, db.get_one(Member, one.id), who.name, base_url)
        rows.append([one.student_id, one.name, one.email, link])
    return attachment(
        File.csv(
            f"{who.course.slug}-invitations", tables.write([["student_id", "name", "email", "link"], *rows])
        )
    )


@page(blueprint, "GET POST", f"{COURSE}/tokens", INSTRUCTORS)
def tokens(who: Caller) -> ResponseReturnValue:
    secret = None
    if is_posted():
        with kept("person"), site().write() as db:
            if revoked := request.form.get("revoke", type=row_id):
                credentials.revoke_token(db, who.course, who.name, revoked)
                flash(f"Token {revoked} is revoked.")
                return go(".tokens")
            role = (
                None if typed("person") else Role.INSTRUCTOR if typed("role") == Role.INSTRUCTOR else Role.TA
            )
            _, secret = credentials.create_token(db, who.course, who.name, role, typed("person") or None)
    with site().read() as db:
        made = list(map(credentials.TokenView.of, db.scalars(credentials.tokens(who.course))))
    return show("staff/tokens.html", tokens=made, secret=secret)


def _is_being_sent(email: Email) -> bool:
    return email.status == EmailStatus.WAITING and (not email.error or email.due_at <= now())


def _check_is_another(who: Caller, handle: str) -> None:
    if handle.casefold() == who.name.casefold():
        raise Refusal("that is you; ask another instructor, so that the course is not left without one")
