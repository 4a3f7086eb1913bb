"""Commands for a course and its people."""

from typing import BinaryIO

import click

from gamegrader.grader.cli.terminal import FILE, counted, dry_run_option, open_site, reading, say, system_user

MOST_IDS_LISTED = 10

course_argument = click.argument("course")


@click.group()
def course() -> None:
    """Create and list courses."""


@course.command("create")
@course_argument
@click.option("--title", help="The name that students see.")
@click.option(
    "--timezone", default="UTC", show_default=True, help="The zone of its dates, such as America/Edmonton."
)
def create_course(course: str, title: str | None, timezone: str) -> None:
    """Create a course."""
    from gamegrader.grader.courses import service as courses

    with open_site() as site, site.write() as db:
        created = courses.create(db, system_user(), course, title, timezone)
    say(f"Created {created.slug}, with dates in {created.timezone}.")


@course.command("list")
def list_courses() -> None:
    """List courses, as CSV."""
    from sqlalchemy import select

    from gamegrader.grader import tables
    from gamegrader.grader.courses.models import Course

    with open_site() as site, site.read() as db:
        rows = [
            [found.slug, found.title, found.timezone]
            for found in db.scalars(select(Course).order_by(Course.id))
        ]
    click.echo(tables.write([["course", "title", "timezone"], *rows]), nl=False)


@click.group()
def roster() -> None:
    """Enrol students."""


@roster.command("import")
@course_argument
@click.argument("file", type=FILE)
@click.option("--withdraw-absent", is_flag=True, help="Withdraw students who are not in the file.")
@dry_run_option
def import_roster(course: str, file: BinaryIO, withdraw_absent: bool, dry_run: bool) -> None:
    """Merge a roster into a course, by student id."""
    from gamegrader.grader.assignments import issuing
    from gamegrader.grader.courses import roster, roster_file
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.jobs.sweeper import see_through

    with open_site(redis_url=None) as site:
        with reading(file) as data, site.write() as db:
            found = courses.find(db, course)
            changes = roster.merge(db, found, system_user(), roster_file.read(data), withdraw_absent, dry_run)
        for title, ids in (
            ("Added", changes.added),
            ("Updated", changes.updated),
            ("Withdrew", changes.withdrawn),
        ):
            if ids:
                more = ", …" if len(ids) > MOST_IDS_LISTED else "."
                say(f"{title} {counted(len(ids), 'student')}: {', '.join(ids[:MOST_IDS_LISTED])}{more}")
        if changes.unchanged:
            say(f"{counted(changes.unchanged, 'student')} unchanged.")
        if changes.absent:
            say(f"Kept {counted(changes.absent, 'student')} not in the file; see --withdraw-absent.")
        if dry_run:
            say("This was a dry run: nothing was changed.")
        elif failures := see_through(site, issuing.subject(found)):
            raise click.ClickException(f"the new students' problems could not be made: {failures[0]}")


@click.group()
def staff() -> None:
    """Add TAs and instructors."""


@staff.command("add")
@course_argument
@click.argument("email")
@click.option("--role", type=click.Choice(["ta", "instructor"]), required=True)
@click.option("--name", default="")
def add_staff(course: str, email: str, role: str, name: str) -> None:
    """Add someone to a course's staff, or change their role."""
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.courses.models import Role

    with open_site() as site, site.write() as db:
        courses.add_staff(db, courses.find(db, course), system_user(), email, Role(role), name)
    say(f"{email} has the role {role} in {course}.")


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
    from gamegrader.grader.courses.models import Role

    with open_site() as site, site.write() as db:
        found = courses.find(db, course)
        _, secret = credentials.create_token(db, found, system_user(), Role(role) if role else None, user)
    click.echo(secret)


@token.command("list")
@course_argument
def list_tokens(course: str) -> None:
    """List a course's tokens, as CSV."""
    from gamegrader.grader import tables
    from gamegrader.grader.access.credentials import TokenView, tokens
    from gamegrader.grader.courses import service as courses

    with open_site() as site, site.read() as db:
        views = [
            TokenView.of(found).model_dump(mode="json")
            for found in db.scalars(tokens(courses.find(db, course)))
        ]
    rows = [[str(value or "") for value in view.values()] for view in views]
    click.echo(tables.write([list(TokenView.model_fields), *rows]), nl=False)


@token.command("revoke")
@course_argument
@click.argument("token_id", metavar="ID", type=click.IntRange(1, 2**31 - 1))
def revoke_token(course: str, token_id: int) -> None:
    """Revoke a token, by the id that `token list` shows."""
    from gamegrader.grader.access import credentials
    from gamegrader.grader.courses import service as courses

    with open_site() as site, site.write() as db:
        credentials.revoke_token(db, courses.find(db, course), system_user(), token_id)
    say(f"Token {token_id} is revoked.")


COMMANDS = (course, roster, staff, signin_link, token)
