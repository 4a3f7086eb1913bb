"""Commands for a course as a whole, and for its files."""

from pathlib import Path
from typing import BinaryIO

import click
from sqlalchemy import select

from gamegrader.grader.cli.database import open_course, open_site, system_user
from gamegrader.grader.cli.operations import command, parameters, run
from gamegrader.grader.cli.terminal import FILE, course_argument, echo_table, name_of, say
from gamegrader.grader.cli.totals import scheme
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.service import CourseView
from gamegrader.grader.db.models import Course
from gamegrader.grader.files import operations as files
from gamegrader.grader.support import tables
from gamegrader.grader.terms import operations as terms
from gamegrader.grader.worker.sweeper import run_course_jobs

_COPIED = "Created {new}, with dates {shift_days} days later. Importing its roster issues the problems."

course = click.Group(commands=[scheme])
course.add_command(command("edit COURSE", terms.edit, says="The details of {course} are saved."))
course.add_command(command("thaw COURSE", terms.thaw, says="{course} is not frozen."))
course.add_command(command("copy COURSE NEW=slug", terms.copy, says=_COPIED))


@course.command(params=parameters("COURSE=slug", terms.NewCourse))
def create(course: str, title: str | None, timezone: str) -> None:
    """Create a course."""
    with open_site() as site, site.write() as db:
        created = courses.create(db, system_user(), course, title, timezone)
    say(f"Created {created.slug}, with dates in {created.timezone}.")


@course.command("list")
def list_courses() -> None:
    """List courses, as CSV."""
    with open_site() as site, site.read() as db:
        echo_table(CourseView, map(CourseView.model_validate, db.scalars(select(Course).order_by(Course.id))))


@course.command()
@course_argument
def log(course: str) -> None:
    """List who changed the course's people, assignments and tokens, as CSV."""
    rows = [[event.at.isoformat(), event.actor, str(event)] for event in run(terms.list_events, course)]
    click.echo(tables.write([["at", "actor", "what"], *rows]), nl=False)


@course.command(help=terms.freeze.summary)
@course_argument
def freeze(course: str) -> None:
    with open_course(course) as context:
        run_course_jobs(context.site, context.course)
        terms.freeze.run(context)
    say(f"{course} is frozen.")


file = click.Group()
file.add_command(command("list COURSE", files.list_files))
file.add_command(
    command(
        "get COURSE DIGEST", files.get_file, help="Write a file or a student's upload to standard output."
    )
)


@file.command("add")
@course_argument
@click.argument("file", type=FILE)
@click.option("--name", help="What assignment files call it; by default its own name.")
def add_file(course: str, file: BinaryIO, name: str | None) -> None:
    """Store a file for assignments to name. `assignment publish` does so for those beside its file."""
    stored = run(files.add_file, course, data=file.read(), name=name or Path(name_of(file)).name)
    say(f"Stored {stored.name}.")
