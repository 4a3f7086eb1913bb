"""Commands that make papers, the template for their answers, and feedback files."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from gamegrader.grader.cli.assignments import assignment
from gamegrader.grader.cli.grades import grades
from gamegrader.grader.cli.terminal import (
    OUTPUT,
    assignment_arguments,
    counted,
    open_assignment,
    progress_bar,
    replacing,
    save,
    say,
)

if TYPE_CHECKING:
    from gamegrader.grader.assignments.dealing import Mapper
    from gamegrader.grader.paper.press import Run

section_option = click.option("--section", help="Only this section.")


def whose_options(command: Callable[..., Any]) -> Callable[..., Any]:
    students = click.option("--student", "students", multiple=True, metavar="PERSON", help="Only these.")
    size = click.option("--paper", type=click.Choice(["a4", "letter"]), default="a4", show_default=True)
    return section_option(students(size(command)))


@assignment.command("print")
@assignment_arguments
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="A PDF; with --each, a folder or a zip."
)
@click.option("--solutions", is_flag=True, help="The markers' copies, in the same order.")
@click.option("--spares", type=int, help="How many spare papers to add. By default, those made so far.")
@click.option("--each", is_flag=True, help="A file for each paper.")
@whose_options
def print_papers(course: str, slug: str, out: Path, **given: Any) -> None:
    """Print each student's own paper, ready for two-sided printing."""
    from gamegrader.grader.assignments import pool
    from gamegrader.grader.jobs.sweeper import see_course_through
    from gamegrader.grader.paper import printing
    from gamegrader.grader.validation import validate

    asked = validate(printing.Printing, given, "")
    with (
        open_assignment(course, slug) as (site, found),
        TemporaryDirectory() as folder,
        pool.every_core() as mapper,
    ):
        see_course_through(site, found.course)
        run = printing.prepare(site, found.id, asked, Path(folder), lambda *_: None, mapper)
        _write(run, out, asked.each, mapper)


@assignment.command()
@assignment_arguments
@click.option("--out", type=OUTPUT, metavar="FILE.xlsx", help="By default, standard output.")
@section_option
def template(course: str, slug: str, out: Path | None, section: str | None) -> None:
    """Make a workbook in which to type the class's answers, for `grade`."""
    from gamegrader.grader.batches import sheets

    with open_assignment(course, slug) as (site, found), site.read() as db:
        save(sheets.template(db, found, section), out)


@grades.command()
@assignment_arguments
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder, or a zip.")
@whose_options
def feedback(course: str, slug: str, out: Path, **given: Any) -> None:
    """Make a PDF for each student, with their answers, marks and feedback."""
    from gamegrader.grader.assignments import pool
    from gamegrader.grader.paper.feedback import prepare
    from gamegrader.grader.paper.printing import Whose

    with (
        open_assignment(course, slug) as (site, found),
        TemporaryDirectory() as folder,
        pool.every_core() as mapper,
    ):
        _write(prepare(site, found.id, Whose.model_validate(given), Path(folder)), out, True, mapper)


def _write(run: "Run", out: Path, each: bool, mapper: "Mapper") -> None:
    with progress_bar("Printing") as progress:
        if each and out.suffix.lower() != ".zip":
            for name, pdf in run.pdfs(progress, mapper):
                with replacing(out / name, make_folder=True) as path:
                    path.write_bytes(pdf)
        else:
            with replacing(out) as path:
                run.write(path, each, progress, mapper)
    say(f"Wrote {counted(len(run.papers), 'paper')} to {out}.")
    for warning in run.warnings:
        say(f"Warning: {warning}")


COMMANDS = ()
