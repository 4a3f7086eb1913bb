"""Commands that enter, export and explain grades."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import click

from gamegrader.generators.documents import printable
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import receiving, results, spreadsheets
from gamegrader.grader.batches import service as batches
from gamegrader.grader.batches.columns import MatchedColumns
from gamegrader.grader.batches.results import RowResult
from gamegrader.grader.batches.suggesting import UnconfirmedMapping, columns_of
from gamegrader.grader.cli.database import open_assignment, open_course, system_user
from gamegrader.grader.cli.operations import parameters
from gamegrader.grader.cli.output_files import CSV, Output, check_ending, ending, save
from gamegrader.grader.cli.paper import feedback
from gamegrader.grader.cli.terminal import (
    ID,
    assignment_arguments,
    counted,
    course_argument,
    name_of,
    progress_bar,
    reading,
    say,
)
from gamegrader.grader.cli.totals import total
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.job_queue import batch_subject
from gamegrader.grader.db.models import Assignment, Batch
from gamegrader.grader.db.site import Site
from gamegrader.grader.exports import gradebook_file
from gamegrader.grader.grading.points import show
from gamegrader.grader.operations import TableInput
from gamegrader.grader.records.history import as_text, history
from gamegrader.grader.support import tables
from gamegrader.grader.worker import parallel
from gamegrader.grader.worker.sweeper import run_course_jobs, run_until_done

ENDINGS = {
    "csv": CSV,
    "json": (".json",),
    "xlsx": (".xlsx",),
    "canvas": CSV,
    "moodle": CSV,
    "blackboard": (".xls", ".tsv", ".txt"),
    "brightspace": CSV,
}
"""What a file of each export format may be called."""


@click.command(params=parameters("COURSE SLUG FILE", TableInput))
@click.option("--yes", "-y", is_flag=True, help="Accept the suggested mapping of columns.")
@click.option(
    "--refused",
    type=Output(".xlsx", *CSV),
    metavar="FILE",
    help="Write the refused rows here, as xlsx or CSV.",
)
@click.option("--revert", is_flag=True, help="Let rows bring back entries that a later batch changed.")
@click.option(
    "--based-on",
    type=ID,
    metavar="DRY_RUN",
    help="Refuse the file unless it still does what this one showed.",
)
def grade(
    course: str,
    slug: str,
    file: BinaryIO,
    map: tuple[str, ...],
    yes: bool,
    refused: Path | None,
    revert: bool,
    based_on: int | None,
    dry_run: bool,
) -> None:
    if refused and refused.resolve() == Path(name_of(file)).resolve():
        raise click.UsageError("--refused would overwrite the file of answers; give it another name.")
    with open_assignment(course, slug) as (site, assignment):

        def commit(staged: receiving.StagedBatch) -> int:
            # If this file cannot be written, nothing is entered.
            if refused:
                with site.read() as db:
                    batch = db.get_one(Batch, staged.batch_id)
                    save(
                        spreadsheets.refused_rows(db, batch, as_workbook=ending(refused) == ".xlsx"), refused
                    )
            return staged.commit().id

        with reading(file) as data:
            columns = _confirmed(site, assignment, data, tables.mapping_of(map), yes)
            run_course_jobs(site, assignment.course)
            upload = receiving.Upload(assignment.id, system_user(), columns, dry_run, revert, based_on)
            batch_id = receiving.receive(site, upload, commit)

        def show_progress() -> None:
            with site.read() as db:
                counts = batches.summary(db, db.get_one(Batch, batch_id)).progress
            progress(counts.done, counts.total)

        with parallel.on_other_cores(site, batch_subject(batch_id)), progress_bar("Marking") as progress:
            run_until_done(site, batch_subject(batch_id), show_progress)
        with site.read() as db:
            rows = db.scalars(batches.rows_of(batch_id)).all()
            shown = list(results.of_rows(db, db.get_one(Batch, batch_id), rows, explained={"review"}))
    _report(name_of(file), shown, batch_id, dry_run)


def _confirmed(
    site: Site, assignment: Assignment, data: bytes, chosen: dict[str, str], yes: bool
) -> MatchedColumns:
    try:
        with site.read() as db:
            columns = columns_of(db, assignment, data, chosen, yes)
    except UnconfirmedMapping as refusal:
        if not any(refusal.mapping.values()):
            raise
        _show_mapping("Suggested mapping:", refusal.mapping)
        if all(refusal.mapping.values()) and sys.stdin.isatty() and click.confirm("Use it?", err=True):
            return _confirmed(site, assignment, data, chosen, yes=True)
        say("Add --yes to accept it. --map HEADING=MEANING settles or changes one column.")
        raise
    if columns.mapping:
        _show_mapping("Columns read as:", columns.mapping)
    return columns


def _show_mapping(title: str, mapping: Mapping[str, str | None]) -> None:
    lines = (f"{printable(heading)} → {meaning or '?'}" for heading, meaning in mapping.items())
    say("\n  ".join([title, *lines]))


def _report(name: str, rows: list[RowResult], batch_id: int, dry_run: bool) -> None:
    table = [["line", "student", "status", "points", "note"]]
    for row in rows:
        note, points = row.reason or " ".join(_notes(row)), "" if row.points is None else show(row.points)
        table.append([str(row.line), row.student, row.status, points, note])
        if note and row.status != "skipped":
            say(f"{name}, line {row.line}: {note}")
    click.echo(tables.write(table), nl=False)
    counts = {
        status: sum(row.status == status for row in rows) for status in ("graded", "refused", "skipped")
    }
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    outcome = f"This is batch {batch_id}."
    if dry_run:
        outcome = f"This was a dry run: no grade was changed. To enter just this, use --based-on {batch_id}."
    say(f"{counted(len(rows), 'row')}: {tally}. {outcome}")
    if counts["refused"]:
        raise SystemExit(1)


def _notes(row: RowResult) -> Iterator[str]:
    for column, part in row.parts.items():
        if part.status == "review":
            yield f"{column} awaits staff: {''.join(part.feedback.splitlines()[:1])}"
        yield from (f"{column}: {note}" for note in part.notes)


grades = click.Group(commands=[feedback, total])


@grades.command()
@course_argument
@click.option(
    "--format", "form", type=click.Choice(list(ENDINGS)), help="By default, what --out ends with, or csv."
)
@click.option("--by", type=click.Choice(["assignment", "part"]), default="assignment", show_default=True)
@click.option("--assignment", "slugs", multiple=True, metavar="SLUG", help="Only these.")
@click.option(
    "--column", "columns", multiple=True, metavar="SLUG=HEADING", help="A column that the platform has."
)
@click.option("--split", is_flag=True, help="A ZIP of as many files as a platform needs to get no blank.")
@click.option("--blanks", is_flag=True, help="Erase the platform's grade where a student has none here.")
@click.option("--titles", is_flag=True, help="Head the columns with titles, and not with ids.")
@click.option("--totals", is_flag=True, help="Add each student's total for the course, and its letter.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="By default, standard output.",
)
def export(
    course: str,
    form: str | None,
    by: str,
    slugs: tuple[str, ...],
    columns: tuple[str, ...],
    split: bool,
    blanks: bool,
    titles: bool,
    totals: bool,
    out: Path | None,
) -> None:
    """Write the gradebook: a row for each student, a column for each assignment or part."""
    if split:
        check_ending(out, ".zip", what="--split")
        form = form or "csv"
    elif form:
        check_ending(out, *ENDINGS[form], what=f"--format {form}")
    else:
        check_ending(out, *CSV, ".xlsx", ".json", what="without --format, this")
        form = next((name for name, endings in ENDINGS.items() if ending(out) in endings), "csv")
    with open_course(course) as context, context.site.read() as db:
        wanted = gradebook_file.Export.of(
            form, by, slugs, columns, blanks=blanks, titles=titles, totals=totals
        )
        save(gradebook_file.export(db, context.course, wanted, split), out)


@grades.command("history")
@assignment_arguments
@click.argument("student")
@click.option("--json", "as_json", is_flag=True)
def show_history(course: str, slug: str, student: str, as_json: bool) -> None:
    """Show each answer, mark, policy and change behind a student's grade."""
    with open_course(course) as context, context.site.read() as db:
        member = Directory(db, context.course).find_student(student, even_if_withdrawn=True)
        story = history(db, assignments.find(db, context.course, slug), member)
    zone = context.course.timezone
    click.echo(story.model_dump_json(indent=2) if as_json else "\n".join(as_text(story, zone)))
