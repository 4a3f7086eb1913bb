"""Commands for assignments and the files that they name."""

import json
from collections.abc import Iterable
from functools import partial
from typing import BinaryIO

import click

from gamegrader.grader.assignments.file import reader as assignment_file
from gamegrader.grader.assignments.file import text_checks
from gamegrader.grader.assignments.file.json_schema import json_schema
from gamegrader.grader.authoring import assignment_sample
from gamegrader.grader.authoring.operations import Sample
from gamegrader.grader.cli import paper, scanning
from gamegrader.grader.cli.adjustments import show_movements
from gamegrader.grader.cli.database import open_assignment, open_course
from gamegrader.grader.cli.operations import command, parameters, run
from gamegrader.grader.cli.terminal import (
    assignment_arguments,
    beside,
    counted,
    name_of,
    progress_bar,
    reading,
    say,
    warn,
)
from gamegrader.grader.db.models import Assignment
from gamegrader.grader.gradebook import answer_keys
from gamegrader.grader.operations import DryRun
from gamegrader.grader.publishing import operations as publishing
from gamegrader.grader.publishing import service
from gamegrader.grader.quizzes.operations import watch_room
from gamegrader.grader.submissions.operations import Release, release
from gamegrader.grader.support import process_pool, times
from gamegrader.grader.worker.sweeper import run_course_jobs

_WITHDRAWN = "{slug} is withdrawn. `assignment restore` brings it back with all its work."

assignment = click.Group(commands=[paper.print_papers, paper.template, *scanning.COMMANDS])
assignment.add_command(command("room COURSE SLUG", watch_room))
assignment.add_command(command("download COURSE SLUG", publishing.download))
assignment.add_command(command("withdraw COURSE SLUG", publishing.withdraw, says=_WITHDRAWN))


@assignment.command(params=parameters("FILE", Sample))
@click.option("--timezone", default="UTC", show_default=True, help="The zone in which to check the dates.")
def check(file: BinaryIO, student: str, timezone: str, solution: bool) -> None:
    """Check a file, and show a sample of what a student would get. It needs no course."""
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
    warn(warnings)
    warn(f"{name} is not beside the file, so the course must have it." for name in sorted(absent))
    say(f"{name_of(file)} is valid. Generated questions are only a sample: a course draws its own.")


@assignment.command()
def schema() -> None:
    """Print the JSON Schema of the assignment file, for an editor."""
    click.echo(json.dumps(json_schema(), indent=2, ensure_ascii=False))


@assignment.command(params=parameters("COURSE FILE", DryRun))
@click.option("--based-on", metavar="REVISION", help="Refuse if it has changed since a dry run gave this.")
def publish(course: str, file: BinaryIO, dry_run: bool, based_on: str | None) -> None:
    """Give every student their own problems, or apply an edited file."""
    with open_course(course) as context, reading(file) as data:
        site, origin = context.site, service.Origin(context.actor, based_on)
        with site.read() as db:
            checked = service.read_for(db, context.course, data, partial(beside, file))
        with progress_bar("Drawing and solving") as progress, process_pool.every_core() as mapper:
            new_files = _all_beside(file, [*checked.files, *checked.included])
            prepared = service.prepare(site, context.course, checked, progress, mapper, new_files, origin)
        if not dry_run:
            with site.write() as db:
                service.commit(db, prepared, context.actor)
            run_course_jobs(site, context.course)
    report = prepared.report
    if report.is_new:
        verb = "Would publish" if dry_run else "Published"
        say(f"{verb} {report.slug} to {counted(report.students, 'student')}.")
    elif report.changes:
        say("\n  ".join([f"{'Would change' if dry_run else 'Changed'} in {report.slug}:", *report.changes]))
        show_movements(report.movements)
    else:
        say(f"{report.slug} is already published, and its settings do not differ.")
    warn(report.warnings)
    if dry_run and report.changes:
        say(f"To publish only if nothing has changed since this preview, add --based-on {report.based_on}")


def _all_beside(file: BinaryIO, names: Iterable[str]) -> dict[str, bytes]:
    return {name: data for name in names if (data := beside(file, name)) is not None}


@assignment.command(help=publishing.restore.summary)
@assignment_arguments
def restore(course: str, slug: str) -> None:
    with open_course(course) as context:
        publishing.restore.run(context, slug=slug)
        run_course_jobs(context.site, context.course)
    say(f"{slug} is restored.")


@assignment.command()
@assignment_arguments
def key(course: str, slug: str) -> None:
    """Print every student's model answers, as CSV that `grade` reads."""
    with open_assignment(course, slug) as (site, assignment):
        run_course_jobs(site, assignment.course)
        with site.read() as db:
            table = answer_keys.as_csv(db, db.get_one(Assignment, assignment.id), may_solve=True)
    click.echo(table, nl=False)


@assignment.command("release", params=parameters("COURSE SLUG", Release), help=release.summary)
def release_marks(course: str, slug: str, solutions: bool) -> None:
    run(release, course, slug=slug, solutions=solutions)
    ending = "are released to students who can no longer submit" if solutions else "are released"
    say(f"{slug}: the {'solutions' if solutions else 'marks'} {ending}.")
