"""Commands for assignments and the files that they name."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from gamegrader.grader.cli.adjustments import show_movements
from gamegrader.grader.cli.terminal import (
    FILE,
    assignment_arguments,
    beside,
    counted,
    course_argument,
    dry_run_option,
    echo_table,
    name_of,
    open_assignment,
    open_course,
    progress_bar,
    reading,
    say,
    system_user,
)


@click.group()
def assignment() -> None:
    """Check, publish, download and withdraw assignments, print their keys, and release marks."""


@assignment.command()
@click.argument("file", type=FILE)
@click.option("--student", default="1234567", show_default=True, help="Any student id.")
@click.option("--timezone", default="UTC", show_default=True, help="The zone in which to check the dates.")
@click.option("--solution", is_flag=True, help="Add the worked solutions.")
def check(file: BinaryIO, student: str, timezone: str, solution: bool) -> None:
    """Check a file, and show a sample of what a student would get. It needs no course."""
    from gamegrader.grader.assignments.file import reader as assignment_file
    from gamegrader.grader.assignments.file import text_checks
    from gamegrader.grader.authoring import assignment_sample
    from gamegrader.grader.support import process_pool, times

    with (
        reading(file) as data,
        progress_bar("Drawing and solving") as progress,
        process_pool.every_core() as mapper,
    ):
        checked = assignment_file.read(data, times.find_zone(timezone), partial(beside, file))
        text_checks.check(checked)
        text, warnings = assignment_sample.sample(checked, student, solution, progress, mapper)
    click.echo(text)
    absent = checked.files.keys() - _all_beside(file, checked.files).keys()
    for warning in [
        *warnings,
        *(f"{name} is not beside the file, so the course must have it." for name in sorted(absent)),
    ]:
        say(f"Warning: {warning}")
    say(f"{name_of(file)} is valid. Generated questions are only a sample: a course draws its own.")


@assignment.command()
def schema() -> None:
    """Print the JSON Schema of the assignment file, for an editor."""
    from gamegrader.grader.assignments.file.json_schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2, ensure_ascii=False))


@assignment.command()
@course_argument
@click.argument("file", type=FILE)
@dry_run_option
@click.option("--based-on", metavar="REVISION", help="Refuse if it has changed since a dry run gave this.")
def publish(course: str, file: BinaryIO, dry_run: bool, based_on: str | None) -> None:
    """Give every student their own problems, or apply an edited file."""
    from gamegrader.grader.publishing import service
    from gamegrader.grader.support import process_pool
    from gamegrader.grader.worker.sweeper import run_course_jobs

    with open_course(course) as (site, found), reading(file) as data:
        with site.read() as db:
            checked = service.read_for(db, found, data, partial(beside, file))
        with progress_bar("Drawing and solving") as progress, process_pool.every_core() as mapper:
            new_files = _all_beside(file, [*checked.files, *checked.included])
            origin = service.Origin(system_user(), based_on)
            prepared = service.prepare(site, found, checked, progress, mapper, new_files, origin)
        if not dry_run:
            with site.write() as db:
                service.commit(db, prepared, system_user())
            run_course_jobs(site, found)
    report = prepared.report
    if report.is_new:
        verb = "Would publish" if dry_run else "Published"
        say(f"{verb} {report.slug} to {counted(report.students, 'student')}.")
    elif report.changes:
        say("\n  ".join([f"{'Would change' if dry_run else 'Changed'} in {report.slug}:", *report.changes]))
        show_movements(report.movements)
    else:
        say(f"{report.slug} is already published, and its settings do not differ.")
    for warning in report.warnings:
        say(f"Warning: {warning}")
    if dry_run and report.changes:
        say(f"To publish only if nothing has changed since this preview, add --based-on {report.based_on}")


def _all_beside(file: BinaryIO, names: Iterable[str]) -> dict[str, bytes]:
    return {name: data for name in names if (data := beside(file, name)) is not None}


@assignment.command()
@assignment_arguments
def download(course: str, slug: str) -> None:
    """Print the assignment's file as it stands, with every corrected key and reissue, to edit and publish."""
    from gamegrader.grader.assignments import service as assignments
    from gamegrader.grader.publishing import source

    with open_course(course) as (site, found), site.read() as db:
        click.echo(source.download(db, assignments.find(db, found, slug)).data, nl=False)


@assignment.command()
@assignment_arguments
def withdraw(course: str, slug: str) -> None:
    """Take an assignment away from students and out of the grades. Its work stays on record."""
    from gamegrader.grader.publishing import withdrawing

    with open_course(course) as (site, found), site.write() as db:
        withdrawing.withdraw(db, found, slug, system_user())
    say(f"{slug} is withdrawn. `assignment restore` brings it back with all its work.")


@assignment.command()
@assignment_arguments
def restore(course: str, slug: str) -> None:
    """Bring back a withdrawn assignment, with its work and grades."""
    from gamegrader.grader.publishing import withdrawing
    from gamegrader.grader.worker.sweeper import run_course_jobs

    with open_course(course) as (site, found):
        with site.write() as db:
            withdrawing.restore(db, found, slug, system_user())
        run_course_jobs(site, found)
    say(f"{slug} is restored.")


@assignment.command()
@assignment_arguments
def key(course: str, slug: str) -> None:
    """Print every student's model answers, as CSV that `grade` reads."""
    from gamegrader.grader.db.models import Assignment
    from gamegrader.grader.gradebook import answer_keys
    from gamegrader.grader.worker.sweeper import run_course_jobs

    with open_assignment(course, slug) as (site, found):
        run_course_jobs(site, found.course)
        with site.read() as db:
            click.echo(answer_keys.as_csv(db, db.get_one(Assignment, found.id), may_solve=True), nl=False)


@assignment.command()
@assignment_arguments
@click.option("--solutions", is_flag=True, help="Release the worked solutions, not the marks.")
def release(course: str, slug: str, solutions: bool) -> None:
    """Let students see their marks now."""
    from gamegrader.grader.assignments import service as assignments

    with open_assignment(course, slug) as (site, found), site.write() as db:
        assignments.release(db, assignments.lock(db, found.id), system_user(), solutions)
    ending = (
        "solutions are released to students who can no longer submit" if solutions else "marks are released"
    )
    say(f"{slug}: the {ending}.")


@click.group("file")
def file_commands() -> None:
    """Store and fetch a course's files."""


@file_commands.command("add")
@course_argument
@click.argument("file", type=FILE)
@click.option("--name", help="What assignment files call it; by default its own name.")
def add_file(course: str, file: BinaryIO, name: str | None) -> None:
    """Store a file for assignments to name. `assignment publish` does so for those beside its file."""
    from gamegrader.grader.files import service as files

    with open_course(course) as (site, found), site.write() as db:
        stored = files.add(db, found, system_user(), name or Path(name_of(file)).name, file.read())
    say(f"Stored {stored.name}.")


@file_commands.command("list")
@course_argument
def list_files(course: str) -> None:
    """List the course's own files, as CSV."""
    from gamegrader.grader.files import service as files

    with open_course(course) as (site, found), site.read() as db:
        echo_table(
            files.FileView, [files.FileView.model_validate(one) for one in files.named(db, found).values()]
        )


@file_commands.command("get")
@course_argument
@click.argument("digest")
def get_file(course: str, digest: str) -> None:
    """Write a file or a student's upload to standard output."""
    from gamegrader.grader.files import service as files

    with open_course(course) as (site, found), site.read() as db:
        click.echo(files.fetch(db, found, digest, None)[1], nl=False)


COMMANDS = (assignment, file_commands)
