"""Commands for a course as a whole."""

import click

from gamegrader.grader.cli.terminal import (
    course_argument,
    echo_table,
    open_course,
    open_site,
    say,
    system_user,
)

title_option = click.option("--title", help="The name that students see.")


@click.group()
def course() -> None:
    """Create, list, freeze and copy courses."""


@course.command("create")
@course_argument
@title_option
@click.option(
    "--timezone", default="UTC", show_default=True, help="The zone of its dates, as America/Edmonton."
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

    from gamegrader.grader.courses.service import CourseView
    from gamegrader.grader.db.models import Course

    with open_site() as site, site.read() as db:
        echo_table(
            CourseView,
            [CourseView.model_validate(one) for one in db.scalars(select(Course).order_by(Course.id))],
        )


@course.command()
@course_argument
def log(course: str) -> None:
    """List who changed the course's people, assignments and tokens, as CSV."""
    from gamegrader.grader.courses.service import EventView, events
    from gamegrader.grader.support import tables

    with open_course(course) as (site, found), site.read() as db:
        rows = [[one.at.isoformat(), one.actor, str(EventView.of(one))] for one in db.scalars(events(found))]
    click.echo(tables.write([["at", "actor", "what"], *rows]), nl=False)


@course.command()
@course_argument
def freeze(course: str) -> None:
    """End the term: everything can still be read, and no grade can change."""
    from gamegrader.grader.terms import service
    from gamegrader.grader.worker.sweeper import run_course_jobs

    with open_course(course) as (site, found):
        run_course_jobs(site, found)
        with site.write() as db:
            service.freeze(db, found, system_user())
    say(f"{course} is frozen.")


@course.command()
@course_argument
def thaw(course: str) -> None:
    """Let a frozen term change again."""
    from gamegrader.grader.terms import service

    with open_course(course) as (site, found), site.write() as db:
        service.thaw(db, found, system_user())
    say(f"{course} is not frozen.")


@course.command()
@course_argument
@click.argument("new")
@title_option
@click.option("--shift-days", type=int, default=364, show_default=True, help="364 keeps the weekdays.")
def copy(course: str, new: str, title: str | None, shift_days: int) -> None:
    """Start the next term: the same staff and assignments, with later dates and no students."""
    from gamegrader.grader.terms import service

    with open_course(course) as (site, found), site.write() as db:
        service.copy(db, found, system_user(), new, title, shift_days)
    say(f"Created {new}, with dates {shift_days} days later. Importing its roster issues the problems.")


COMMANDS = (course,)
