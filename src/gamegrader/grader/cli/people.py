"""Commands for a course's people and their access."""

from pathlib import Path
from typing import BinaryIO

import click

from gamegrader.grader.cli.outputs import Output
from gamegrader.grader.cli.terminal import (
    FILE,
    ID,
    counted,
    course_argument,
    dry_run_option,
    echo_table,
    map_option,
    open_course,
    open_site,
    reading,
    save,
    say,
    system_user,
)

MOST_IDS_LISTED = 10


@click.group()
def roster() -> None:
    """Enrol and withdraw students."""


@roster.command("import")
@course_argument
@click.argument("file", type=FILE)
@click.option("--withdraw-absent", is_flag=True, help="Withdraw students who are not in the file.")
@map_option
@dry_run_option
def import_roster(
    course: str, file: BinaryIO, withdraw_absent: bool, mapped: tuple[str, ...], dry_run: bool
) -> None:
    """Merge a roster into a course, by student id."""
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.publishing import issuing
    from gamegrader.grader.rosters import merging as roster
    from gamegrader.grader.rosters import roster_file
    from gamegrader.grader.support import tables
    from gamegrader.grader.worker.sweeper import run_until_done

    with open_site(redis_url=None) as site:
        with reading(file) as data:
            listed = roster_file.read(data, tables.mapping_of(mapped))
            with site.write() as db:
                found = courses.find(db, course)
                changes = roster.merge(db, found, system_user(), listed, withdraw_absent, dry_run)
        for title, ids in (
            ("Added", changes.added),
            ("Updated", changes.updated),
            ("Withdrew", changes.withdrawn),
        ):
            if ids:
                more = ", …" if len(ids) > MOST_IDS_LISTED else "."
                say(f"{title} {counted(len(ids), 'student')}: {', '.join(ids[:MOST_IDS_LISTED])}{more}")
        for row in changes.not_enrolled:
            say(f"Line {row.line}: {row.reason}.")
        if changes.unchanged:
            say(f"{counted(changes.unchanged, 'student')} unchanged.")
        if changes.absent:
            say(f"Kept {counted(changes.absent, 'student')} not in the file; see --withdraw-absent.")
        if dry_run:
            say("This was a dry run: nothing was changed.")
        elif failures := run_until_done(site, issuing.subject(found)):
            raise click.ClickException(f"the new students' problems could not be made: {failures[0]}")


@roster.command("correct-id")
@course_argument
@click.argument("old")
@click.argument("new")
def correct_id(course: str, old: str, new: str) -> None:
    """Correct a student's id. They keep their instances and their work."""
    from gamegrader.grader.rosters import merging as roster

    with open_course(course) as (site, found), site.write() as db:
        roster.correct_id(db, found, system_user(), old, new)
    say(f"{old} is now {new}.")


@roster.command("withdraw")
@course_argument
@click.argument("person")
def withdraw_student(course: str, person: str) -> None:
    """Withdraw a student. They leave the exports and keep their records."""
    _withdraw(course, person)


@roster.command("export-student")
@course_argument
@click.argument("person")
@click.option("--out", type=Output(".zip"), required=True, metavar="FILE.zip")
def export_student(course: str, person: str, out: Path) -> None:
    """Write all that the course holds about a student: work, marks, history and uploads."""
    from gamegrader.grader.courses.directory import Directory
    from gamegrader.grader.records.data_export import export

    with open_course(course) as (site, found), site.read() as db:
        save(export(db, Directory(db, found).find_student(person, even_if_withdrawn=True)), out)


@roster.command("erase-student")
@course_argument
@click.argument("person")
@click.confirmation_option(prompt="Their answers and grades will be gone for good. Erase them?")
def erase_student(course: str, person: str) -> None:
    """Erase a student's details, answers, marks and uploads. It cannot be undone."""
    from gamegrader.grader.courses.directory import Directory
    from gamegrader.grader.maintenance import vacuum
    from gamegrader.grader.records.erasing import erase

    with open_course(course) as (site, found):
        with site.write() as db:
            erase(db, Directory(db, found).find_student(person, even_if_withdrawn=True), system_user())
        say(f"{person} is erased from {course}. Backups and the learning platform keep what they have.")
        if vacuum.after_erasing(site):
            say("Scraps may remain in the database file's free space.")
            say("Run `gamegrader vacuum` to remove them, at a time when nobody is submitting.")


def _withdraw(course: str, person: str) -> None:
    from gamegrader.grader.courses import service as courses

    with open_course(course) as (site, found), site.write() as db:
        courses.withdraw(db, found, system_user(), person)
    say(f"{person} is withdrawn from {course}.")


@click.group()
def staff() -> None:
    """Add and remove TAs and instructors."""


@staff.command("add")
@course_argument
@click.argument("email")
@click.option("--role", type=click.Choice(["ta", "instructor"]), required=True)
@click.option("--name", default="")
def add_staff(course: str, email: str, role: str, name: str) -> None:
    """Add someone to a course's staff, or change their role."""
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.db.models import Role

    with open_site() as site, site.write() as db:
        courses.add_staff(db, courses.find(db, course), system_user(), email, Role(role), name)
    say(f"{email} has the role {role} in {course}.")


@staff.command("remove")
@course_argument
@click.argument("email")
def remove_staff(course: str, email: str) -> None:
    """Remove someone from the staff, which ends their sessions and their own tokens."""
    _withdraw(course, email)


@click.command("signin-link")
@course_argument
@click.argument("person")
def signin_link(course: str, person: str) -> None:
    """Print a link that signs in a student id or an email, once."""
    from gamegrader.grader.access import credentials
    from gamegrader.grader.courses import service as courses

    with open_site() as site, site.write() as db:
        link = credentials.create_link(
            db, courses.find(db, course), system_user(), person, site.settings.base_url
        )
    click.echo(link)


@click.group()
def token() -> None:
    """Create, list and revoke API tokens."""


@token.command("create")
@course_argument
@click.option("--role", type=click.Choice(["ta", "instructor"]), help="A token for a role, not a person.")
@click.option("--user", metavar="PERSON", help="A student id or an email; the token has that person's role.")
def create_token(course: str, role: str | None, user: str | None) -> None:
    """Print a new token. It cannot be shown again."""
    from gamegrader.grader.access import credentials
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.db.models import Role

    with open_site() as site, site.write() as db:
        found = courses.find(db, course)
        _, secret = credentials.create_token(db, found, system_user(), Role(role) if role else None, user)
    click.echo(secret)


@token.command("list")
@course_argument
def list_tokens(course: str) -> None:
    """List a course's tokens, as CSV."""
    from gamegrader.grader.access.credentials import TokenView, tokens

    with open_course(course) as (site, found), site.read() as db:
        echo_table(TokenView, list(map(TokenView.of, db.scalars(tokens(found)))))


@token.command("revoke")
@course_argument
@click.argument("token_id", metavar="ID", type=ID)
def revoke_token(course: str, token_id: int) -> None:
    """Revoke a token, by the id that `token list` shows."""
    from gamegrader.grader.access import credentials
    from gamegrader.grader.courses import service as courses

    with open_site() as site, site.write() as db:
        credentials.revoke_token(db, courses.find(db, course), system_user(), token_id)
    say(f"Token {token_id} is revoked.")


@click.command("reset-link")
@click.argument("login")
def reset_link(login: str) -> None:
    """Print a link that sets a new password for an account, once."""
    from gamegrader.grader.access import accounts

    with open_site(redis_url=None) as site, site.write() as db:
        if not (named := accounts.named(db, login)):
            raise click.ClickException(f"there is no account “{login}”")
        click.echo(accounts.reset_link(db, named[0], site.settings.base_url))


COMMANDS = (reset_link, roster, staff, signin_link, token)
