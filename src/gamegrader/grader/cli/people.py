"""Commands for a course's people and their access."""

from typing import Any, BinaryIO

import click
from sqlalchemy import select

from gamegrader.grader.access import accounts
from gamegrader.grader.access import operations as access
from gamegrader.grader.cli.database import open_course, open_site
from gamegrader.grader.cli.operations import command, parameters
from gamegrader.grader.cli.output_files import Output
from gamegrader.grader.cli.terminal import counted, course_argument, reading, say
from gamegrader.grader.db.models import EmailKind, EmailStatus, Job, Member
from gamegrader.grader.mail import outbox
from gamegrader.grader.mail.operations import Recipients, email_invitations
from gamegrader.grader.maintenance.operations import erase_student, export_student
from gamegrader.grader.publishing import issuing
from gamegrader.grader.rosters import operations as rosters
from gamegrader.grader.worker.sweeper import run_until_done

MOST_IDS_LISTED = 10

_ROLE = click.Option(
    ["--role"], type=click.Choice(["ta", "instructor"]), help="A token for a role, not a person."
)
_ZIP = click.Option(["--out"], type=Output(".zip"), required=True, metavar="FILE.zip")

signin_link = command("signin-link COURSE PERSON", access.create_signin_link, prints="{result.url}")

staff = click.Group(
    commands=[
        command("add COURSE EMAIL", rosters.add_staff, says="{email} has the role {role} in {course}."),
        command(
            "remove COURSE EMAIL=person",
            rosters.withdraw,
            says="{email} is withdrawn from {course}.",
            help="Remove someone from the staff, which ends their sessions and their own tokens.",
        ),
    ]
)
token = click.Group(
    commands=[
        command("create COURSE", access.create_token, _ROLE, prints="{result.token}"),
        command("list COURSE", access.list_tokens),
        command("revoke COURSE TOKEN_ID", access.revoke_token, says="Token {token_id} is revoked."),
    ]
)
invitation = click.Group(
    commands=[
        command("create COURSE PERSON", access.invite, prints="{result.url}"),
        command("cancel COURSE PERSON", access.cancel_invitations, says="Their invitations no longer work."),
    ]
)
roster = click.Group(
    commands=[
        command("list COURSE", rosters.list_members),
        command("add COURSE STUDENT_ID", rosters.add_student, says="{student_id} is in {course}."),
        command("edit COURSE PERSON", rosters.edit_member, says="The details of {person} are saved."),
        command("correct-id COURSE OLD NEW", rosters.correct_id, says="{old} is now {new}."),
        command("withdraw COURSE PERSON", rosters.withdraw, says="{person} is withdrawn from {course}."),
        command(
            "forget-campus-account COURSE PERSON",
            access.forget_campus_account,
            says="The next campus account that matches {person} gets their place.",
        ),
        command("export-student COURSE PERSON", export_student, _ZIP),
    ]
)


@roster.command("import", params=parameters("COURSE FILE", rosters.RosterImport))
def import_roster(course: str, file: BinaryIO, **values: Any) -> None:
    """Merge a roster into a course, by student id."""
    with open_course(course) as context:
        with reading(file) as data:
            changes = rosters.import_roster.run(context, data=data, **values)
        for verb, ids in {
            "Added": changes.added,
            "Updated": changes.updated,
            "Withdrew": changes.withdrawn,
        }.items():
            if ids:
                more = ", …" if len(ids) > MOST_IDS_LISTED else "."
                say(f"{verb} {counted(len(ids), 'student')}: {', '.join(ids[:MOST_IDS_LISTED])}{more}")
        for row in changes.not_enrolled:
            say(f"Line {row.line}: {row.reason}.")
        if changes.unchanged:
            say(f"{counted(changes.unchanged, 'student')} unchanged.")
        if changes.absent:
            say(f"Kept {counted(changes.absent, 'student')} not in the file; see --withdraw-absent.")
        if values["dry_run"]:
            say("This was a dry run: nothing was changed.")
        elif failures := run_until_done(context.site, issuing.subject(context.course)):
            raise click.ClickException(f"the new students' problems could not be made: {failures[0]}")


@roster.command("erase-student", params=parameters("COURSE PERSON", None), help=erase_student.summary)
@click.confirmation_option(prompt="Their answers and grades will be gone for good. Erase them?")
def erase(course: str, person: str) -> None:
    with open_course(course) as context:
        erase_student.run(context, person=person, confirm=person)
        say(f"{person} is erased from {course}. Backups and the learning platform keep what they have.")
        for warning in erase_student.after(context.site):
            say(warning)


@invitation.command("all")
@course_argument
def invite_all(course: str) -> None:
    """Print an invitation for everyone who has no password yet, as CSV."""
    with open_course(course) as context:
        click.echo(access.invite_everyone(context).data.decode(), nl=False)


@invitation.command(params=parameters("COURSE", Recipients), help=email_invitations.summary)
def email(course: str, person: str | None) -> None:
    with open_course(course) as context:
        say(f"Sending {counted(email_invitations.run(context, person=person).queued, 'invitation')}.")
        with context.site.read() as db:
            subject = db.scalar(select(Job.subject).filter_by(course_id=context.course.id, kind="mail"))
        run_until_done(context.site, subject or "")
        emails = outbox.of_course(context.course.id).filter_by(kind=EmailKind.INVITATION)
        with context.site.read() as db:
            for email, member in db.execute(emails.add_columns(Member).join(Member)):
                if email.status != EmailStatus.SENT:
                    say(f"Not sent to {member.handle}: {email.error or 'it is waiting'}")


@click.command()
@click.argument("login")
def reset_link(login: str) -> None:
    with open_site(redis_url=None) as site, site.write() as db:
        accounts.check_passwords_are_on(site.settings)
        if not (named := accounts.named(db, login)):
            raise click.ClickException(f"there is no account “{login}”")
        click.echo(accounts.reset_link(db, named[0], site.settings.base_url))


@click.command()
def admin_link() -> None:
    with open_site(redis_url=None) as site, site.write() as db:
        click.echo(accounts.administrator_link(db, site.settings.base_url))
