"""The roster, the staff, invitations and API tokens."""

from collections import Counter

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from gamegrader.grader.access import operations as access
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import INSTRUCTORS, Email, EmailKind, EmailStatus, Member, Role
from gamegrader.grader.http.context import context_of, site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.mail import outbox
from gamegrader.grader.mail.operations import email_invitations
from gamegrader.grader.maintenance.operations import erase_student, export_student
from gamegrader.grader.rosters import merging, roster_file
from gamegrader.grader.rosters import operations as rosters
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.times import now
from gamegrader.grader.web import pagination
from gamegrader.grader.web.access import COURSE, page, visitor
from gamegrader.grader.web.forms import (
    held_upload,
    is_posted,
    redirect_to,
    row_id,
    show,
    showing_refusals,
    typed,
)
from gamegrader.grader.web.operations import add_form, run

blueprint = APIBlueprint("members", __name__, enable_openapi=False)


@page(blueprint, "GET", f"{COURSE}/people", INSTRUCTORS)
def listed(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        members = select(Member).filter_by(course_id=who.course.id, withdrawn_at=None).order_by(Member.id)
        invitations = outbox.of_course(who.course.id).filter_by(kind=EmailKind.INVITATION)
        return show(
            "staff/people.html",
            listing=pagination.students(db, who.course),
            staff=db.scalars(members.where(Member.role != Role.STUDENT)).all(),
            invitations={email.member_id: email for email in db.scalars(invitations)},
        )


@page(blueprint, "GET POST", f"{COURSE}/people/new", INSTRUCTORS)
def add(who: Caller) -> ResponseReturnValue:
    """With `staff` in the address, a TA or an instructor."""
    if is_posted():
        with showing_refusals("email"):
            details = {"name": typed("name"), "email": typed("email")}
            if "staff" in request.args:
                _check_is_another(who, typed("email"))
                added = run(rosters.add_staff, who, role=_role(), **details)
            else:
                added = run(
                    rosters.add_student,
                    who,
                    student_id=typed("student_id"),
                    section=typed("section"),
                    **details,
                )
            with site().read() as db:
                member = Directory(db, who.course).find(added.student_id or added.email)
            then = "They can sign in now." if site().settings.oidc_issuer else "Now invite them."
            flash(f"{member.shown_name} is in the course. {then}")
            return redirect_to(".person", member_id=member.id)
    return show("staff/add-person.html", is_staff="staff" in request.args)


@page(blueprint, "GET POST", f"{COURSE}/roster", INSTRUCTORS)
def import_roster(who: Caller) -> ResponseReturnValue:
    if is_posted():
        with showing_refusals("file"):
            held, data = held_upload(who)
            students = roster_file.read(data, tables.mapping_of(filter(str.strip, typed("map").splitlines())))
            arguments = who.course, who.name, students, bool(typed("withdraw"))
            if is_posted("apply"):
                with showing_refusals(), site().write() as db:
                    merging.merge(db, *arguments, dry_run=False, based_on=typed("based_on"))
                    flash("The roster is imported.")
                    return redirect_to(".listed")
            with site().write() as db:
                changes = merging.merge(db, *arguments, dry_run=True)
            return show("staff/roster-preview.html", changes=changes, held=held, names=students.names)
    return show("staff/roster.html")


@page(blueprint, "GET POST", f"{COURSE}/people/<int:member_id>", INSTRUCTORS)
def person(who: Caller, member_id: int) -> ResponseReturnValue:
    with site().read() as db:
        member = courses.find_member(db, who.course, member_id)
    if "export" in request.args and member.role == Role.STUDENT:
        return attachment(run(export_student, who, person=member.handle))
    link = None
    if is_posted():
        with showing_refusals("new_id" if is_posted("correct") else ""):
            if is_posted("withdraw"):
                _check_is_another(who, member.handle)
                run(rosters.withdraw, who, person=member.handle)
                flash(f"{member.shown_name} is withdrawn. Their records stay.")
                return redirect_to(".listed")
            if is_posted("details"):
                _save_details(who, member)
            elif is_posted("correct"):
                run(rosters.correct_id, who, old=member.student_id, new=typed("new_id"))
                flash("The id is corrected.")
            elif is_posted("mail") and site().settings.smtp_url:
                run(email_invitations, who, person=member.handle)
            elif is_posted("cancel"):
                run(access.cancel_invitations, who, person=member.handle)
                flash("Their invitations no longer work.")
            elif is_posted("campus"):
                if visitor().is_from_campus:
                    _check_is_another(who, member.handle)
                run(access.forget_campus_account, who, person=member.handle)
                flash("The next campus account that matches them gets this place.")
            else:
                make_link = access.create_signin_link if is_posted("signin") else access.invite
                link = run(make_link, who, person=member.handle).url
            if not link:
                return redirect_to(".person", member_id=member_id)
    with site().read() as db:
        emails = db.scalars(outbox.of_course(who.course.id).filter_by(member_id=member.id)).all()
    is_sending = any(map(_is_being_sent, emails))
    return show("staff/person.html", member=member, link=link, emails=emails, is_sending=is_sending)


add_form(
    blueprint,
    f"{COURSE}/people/erase",
    erase_student,
    title="Erase a student",
    says="The student is erased. Backups and the learning platform keep what they have.",
    then=".listed",
)


@page(blueprint, "GET POST", f"{COURSE}/people/emails", INSTRUCTORS)
def emails(who: Caller) -> ResponseReturnValue:
    """What became of each email, and another try for those that have not gone."""
    with site().read() as db:
        rows = db.execute(outbox.of_course(who.course.id).add_columns(Member).join(Member)).all()
    unsent = [(email, member) for email, member in rows if email.status != EmailStatus.SENT]
    if is_posted() and site().settings.smtp_url:
        with site().write() as db:
            for kind in EmailKind:
                outbox.request(db, kind, who.name, [member for email, member in unsent if email.kind == kind])
        return redirect_to(".emails")
    paged = pagination.Paged.of(len(unsent))
    return show(
        "staff/emails.html",
        counts=Counter(email.status for email, _ in rows),
        unsent=unsent[paged.rows],
        paged=paged,
        is_sending=any(_is_being_sent(email) for email, _ in unsent),
    )


@page(blueprint, "POST", f"{COURSE}/invitations", INSTRUCTORS)
def invite_all(who: Caller) -> ResponseReturnValue:
    """Everyone who has no password yet."""
    if is_posted("mail") and site().settings.smtp_url:
        run(email_invitations, who)
        return redirect_to(".emails")
    return attachment(access.invite_everyone(context_of(who)))


@page(blueprint, "GET POST", f"{COURSE}/tokens", INSTRUCTORS)
def tokens(who: Caller) -> ResponseReturnValue:
    secret = None
    if is_posted():
        with showing_refusals("person"):
            if revoked := request.form.get("revoke", type=row_id):
                run(access.revoke_token, who, token_id=revoked)
                flash(f"Token {revoked} is revoked.")
                return redirect_to(".tokens")
            holder = {"user": typed("person")} if typed("person") else {"role": _role()}
            secret = run(access.create_token, who, **holder).token
    return show("staff/tokens.html", tokens=run(access.list_tokens, who), secret=secret)


def _save_details(who: Caller, member: Member) -> None:
    """Only what was changed on the page, so that it undoes no colleague's change."""
    changed = {
        name: typed(name) for name in ("name", "email", "section") if typed(name) != typed(f"old_{name}")
    }
    is_new_role = typed("role") != typed("old_role")
    # A campus account loses its place when the address that it matched is changed.
    if is_new_role or ("email" in changed and visitor().is_from_campus):
        _check_is_another(who, member.handle)
    saved = run(rosters.edit_member, who, person=member.handle, **changed)
    if is_new_role:
        run(rosters.add_staff, who, email=saved.email, role=_role())
    flash("Saved.")


def _role() -> Role:
    return Role.INSTRUCTOR if typed("role") == Role.INSTRUCTOR else Role.TA


def _is_being_sent(email: Email) -> bool:
    return email.status == EmailStatus.WAITING and (not email.error or email.due_at <= now())


def _check_is_another(who: Caller, handle: str) -> None:
    if handle.casefold() == who.name.casefold():
        raise Refusal("that is you; ask another instructor, so that the course is not left without one")
