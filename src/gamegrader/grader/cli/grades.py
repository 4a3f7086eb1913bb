"""Commands that enter, export and explain grades."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

import click

from gamegrader.grader.cli.terminal import (
    FILE,
    assignment_arguments,
    counted,
    course_argument,
    dry_run_option,
    name_of,
    open_assignment,
    open_course,
    progress_bar,
    reading,
    say,
    system_user,
)

if TYPE_CHECKING:
    from gamegrader.grader.batches.service import RowResult


@click.command()
@assignment_arguments
@click.argument("file", type=FILE)
@dry_run_option
def grade(course: str, slug: str, file: BinaryIO, dry_run: bool) -> None:
    """Mark a file of answers, and print each row's result as CSV."""
    from gamegrader.grader.batches import answers_file
    from gamegrader.grader.batches import service as batches
    from gamegrader.grader.batches.models import Batch
    from gamegrader.grader.courses.directory import Directory
    from gamegrader.grader.jobs.sweeper import see_course_through, see_through

    with open_assignment(course, slug) as (site, found):
        with reading(file) as data, site.read() as db:
            rows = answers_file.read(answers_file.from_csv(data), found, Directory(db, found.course))
        see_course_through(site, found.course)
        with site.write() as db:
            batch_id = batches.create(db, found.id, system_user(), rows, dry_run)

        def show_progress() -> None:
            with site.read() as db:
                counts = batches.summary(db, db.get_one(Batch, batch_id)).progress
            progress(counts.done, counts.total)

        with progress_bar("Marking") as progress:
            see_through(site, batches.subject(batch_id), show_progress)
        with site.read() as db:
            results = list(map(batches.result, db.scalars(batches.rows_of(batch_id))))
    _report(name_of(file), results, None if dry_run else batch_id)


def _report(name: str, results: list["RowResult"], batch_id: int | None) -> None:
    from gamegrader.grader import tables
    from gamegrader.grader.gradebook.points import show

    table = [["line", "student", "status", "points", "note"]]
    for row in results:
        note, points = row.reason or " ".join(_notes(row)), "" if row.points is None else show(row.points)
        table.append([str(row.line), row.student, row.status, points, note])
        if note and row.status != "skipped":
            say(f"{name}, line {row.line}: {note}")
    click.echo(tables.write(table), nl=False)
    counts = {
        status: sum(row.status == status for row in results) for status in ("graded", "refused", "skipped")
    }
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    ending = f"This is batch {batch_id}." if batch_id else "This was a dry run: no grade was changed."
    say(f"{counted(len(results), 'row')}: {tally}. {ending}")
    if counts["refused"]:
        raise SystemExit(1)


def _notes(row: "RowResult") -> Iterator[str]:
    for column, part in row.parts.items():
        if part.status == "review":
            yield f"{column} awaits staff: {part.feedback.splitlines()[0]}"
        yield from (f"{column}: {note}" for note in part.notes)


@click.group()
def grades() -> None:
    """Export grades, and see how one came about."""


@grades.command()
@course_argument
@click.option("--format", "form", type=click.Choice(["csv", "json"]), default="csv", show_default=True)
def export(course: str, form: str) -> None:
    """Print the gradebook: a row for each student, a column for each assignment."""
    from gamegrader.grader.gradebook import service as gradebook
    from gamegrader.grader.gradebook.rules import State

    with open_course(course) as (site, found), site.read() as db:
        rows = gradebook.of_class(db, found)
        click.echo(gradebook.as_csv(db, found, rows) if form == "csv" else gradebook.as_json(rows), nl=False)
    for row in rows:
        for slug in (slug for slug, one in row.grades.items() if one.state == State.AWAITING_DECLARATION):
            say(f"{row.student_id}: {slug} is held at 0 until its declaration is complete.")


@grades.command("history")
@assignment_arguments
@click.argument("student")
@click.option("--json", "as_json", is_flag=True)
def show_history(course: str, slug: str, student: str, as_json: bool) -> None:
    """Show each answer, mark, policy and change behind a student's grade."""
    from gamegrader.grader.assignments import service as assignments
    from gamegrader.grader.courses.directory import Directory
    from gamegrader.grader.gradebook.history import as_text, history

    with open_course(course) as (site, found), site.read() as db:
        member = Directory(db, found).find_student(student, even_if_withdrawn=True)
        story = history(db, assignments.find(db, found, slug), member)
    click.echo(story.model_dump_json(indent=2) if as_json else "\n".join(as_text(story, found.timezone)))


COMMANDS = (grade, grades)
