"""Commands for assignments and grades."""

from typing import TYPE_CHECKING, BinaryIO

import click

from gamegrader.grader.cli.courses import course_argument
from gamegrader.grader.cli.terminal import (
    FILE,
    counted,
    dry_run_option,
    name_of,
    open_site,
    progress_bar,
    reading,
    say,
    system_user,
)

if TYPE_CHECKING:
    from gamegrader.grader.batches.service import RowResult


@click.group()
def assignment() -> None:
    """Publish assignments, print their keys and release marks."""


@assignment.command()
@course_argument
@click.argument("file", type=FILE)
@dry_run_option
def publish(course: str, file: BinaryIO, dry_run: bool) -> None:
    """Give every student their own problems, or apply an edited file."""
    from gamegrader.grader.assignments import file as files
    from gamegrader.grader.assignments import issuing, pool, publishing
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.jobs.sweeper import see_through

    with open_site(redis_url=None) as site, reading(file) as data:
        with site.read() as db:
            found = courses.find(db, course)
        checked = files.read(data, found.timezone)
        with progress_bar("Drawing and solving") as progress, pool.every_core() as mapper:
            prepared = publishing.prepare(site, found, checked, progress, mapper)
        if not dry_run:
            with site.write() as db:
                publishing.commit(db, prepared, system_user())
            see_through(site, issuing.subject(found))
    report = prepared.report
    for warning in report.warnings:
        say(f"Warning: {warning}")
    if report.is_new:
        verb = "Would publish" if dry_run else "Published"
        say(f"{verb} {report.slug} to {counted(report.students, 'student')}.")
    elif report.changes:
        say("\n  ".join([f"{'Would change' if dry_run else 'Changed'} in {report.slug}:", *report.changes]))
    else:
        say(f"{report.slug} is already published, and nothing differs.")


@assignment.command()
@course_argument
@click.argument("slug")
def key(course: str, slug: str) -> None:
    """Print every student's model answers, as CSV that `grade` reads."""
    from gamegrader.grader.assignments import issuing, keys
    from gamegrader.grader.assignments import service as assignments
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.jobs.sweeper import see_through

    with open_site(redis_url=None) as site:
        with site.read() as db:
            found = courses.find(db, course)
        see_through(site, issuing.subject(found))
        with site.read() as db:
            click.echo(keys.as_csv(db, assignments.find(db, found, slug), may_solve=True), nl=False)


@assignment.command()
@course_argument
@click.argument("slug")
def release(course: str, slug: str) -> None:
    """Let students see their marks now."""
    from gamegrader.grader.assignments import service as assignments
    from gamegrader.grader.courses import service as courses

    with open_site() as site, site.write() as db:
        assignments.release_marks(db, assignments.find(db, courses.find(db, course), slug), system_user())
    say(f"The marks of {slug} are released.")


@click.command()
@course_argument
@click.argument("slug")
@click.argument("file", type=FILE)
@dry_run_option
def grade(course: str, slug: str, file: BinaryIO, dry_run: bool) -> None:
    """Mark a file of answers, and print each row's result as CSV."""
    from gamegrader.grader.assignments import issuing
    from gamegrader.grader.assignments import service as assignments
    from gamegrader.grader.batches import answers_file
    from gamegrader.grader.batches import service as batches
    from gamegrader.grader.batches.models import Batch
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.courses.directory import Directory
    from gamegrader.grader.jobs.sweeper import see_through

    with open_site(redis_url=None) as site:
        with reading(file) as data, site.read() as db:
            found = assignments.find(db, courses.find(db, course), slug)
            rows = answers_file.read(answers_file.from_csv(data), found, Directory(db, found.course))
        see_through(site, issuing.subject(found.course))
        with site.write() as db:
            batch_id = batches.create(db, found, system_user(), rows, dry_run)

        def show_progress() -> None:
            with site.read() as db:
                counts = batches.summary(db, db.get_one(Batch, batch_id)).progress
            progress(counts.done, counts.total)

        with progress_bar("Marking") as progress:
            see_through(site, batches.subject(batch_id), show_progress)
        with site.read() as db:
            results = list(map(batches.result, db.scalars(batches.rows_of(batch_id))))
    _report(name_of(file), results, dry_run)


def _report(name: str, results: list["RowResult"], dry_run: bool) -> None:
    from gamegrader.grader import tables
    from gamegrader.grader.gradebook.points import show

    table = [["line", "student", "status", "points", "note"]]
    for row in results:
        for_staff = {column: part.feedback for column, part in row.parts.items() if part.status == "review"}
        notes = [
            f"{column} awaits staff: {feedback.splitlines()[0]}" for column, feedback in for_staff.items()
        ]
        note = row.reason or " ".join(notes)
        table.append(
            [str(row.line), row.student, row.status, "" if row.points is None else show(row.points), note]
        )
        if row.status == "refused" or notes:
            say(f"{name}, line {row.line}: {note}")
    click.echo(tables.write(table), nl=False)
    counts = {
        status: sum(row.status == status for row in results) for status in ("graded", "refused", "skipped")
    }
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    ending = " This was a dry run: no grade was changed." if dry_run else ""
    say(f"{counted(len(results), 'row')}: {tally}.{ending}")
    if counts["refused"]:
        raise SystemExit(1)


@click.group()
def grades() -> None:
    """Export grades."""


@grades.command()
@course_argument
@click.option("--format", "form", type=click.Choice(["csv", "json"]), default="csv", show_default=True)
def export(course: str, form: str) -> None:
    """Print the gradebook: a row for each student, a column for each assignment."""
    from gamegrader.grader.courses import service as courses
    from gamegrader.grader.gradebook import service as gradebook

    with open_site() as site, site.read() as db:
        write = gradebook.as_csv if form == "csv" else gradebook.as_json
        click.echo(write(db, courses.find(db, course)), nl=False)


COMMANDS = (assignment, grade, grades)
