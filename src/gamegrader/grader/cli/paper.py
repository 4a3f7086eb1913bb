"""Commands that make papers, the template for their answers, and feedback files."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gamegrader.grader.cli.assignments import assignment
from gamegrader.grader.cli.grades import grades
from gamegrader.grader.cli.outputs import CSV, Output, check_ending, ending
from gamegrader.grader.cli.terminal import (
    assignment_arguments,
    counted,
    open_assignment,
    progress_bar,
    replacing,
    save,
    say,
)

if TYPE_CHECKING:
    from gamegrader.grader.paper.pdf_renderer import Printed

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
    from gamegrader.grader.paper.printing import Printing, papers_of
    from gamegrader.grader.support.validation import validate

    _print(course, slug, papers_of, validate(Printing, given, ""), out, given["each"])


@assignment.command()
@assignment_arguments
@click.option(
    "--out", type=Output(".xlsx", *CSV), metavar="FILE", help="xlsx or CSV. By default, standard output."
)
@section_option
def template(course: str, slug: str, out: Path | None, section: str | None) -> None:
    """Make a table in which to type the class's answers, for `grade`."""
    from gamegrader.grader.batches import sheets

    with open_assignment(course, slug) as (site, found), site.read() as db:
        save(sheets.template(db, found, section, as_workbook=ending(out) not in CSV), out)


@grades.command()
@assignment_arguments
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder, or a zip.")
@whose_options
def feedback(course: str, slug: str, out: Path, **given: Any) -> None:
    """Make a PDF for each student, with their answers, marks and feedback."""
    from gamegrader.grader.paper.feedback import feedback_of
    from gamegrader.grader.paper.printing import Whose

    _print(course, slug, feedback_of, Whose.model_validate(given), out, each=True)


def _print(
    course: str, slug: str, make: Callable[..., "Printed"], asked: object, out: Path, each: bool
) -> None:
    from gamegrader.grader.paper import pdf_renderer
    from gamegrader.grader.support import process_pool
    from gamegrader.grader.worker.sweeper import run_course_jobs

    if each:
        check_ending(out, ".zip", what="a PDF for each student goes in a folder, or")
    else:
        check_ending(out, ".pdf", what="without --each, this")
    is_folder = each and not ending(out)
    with pdf_renderer.workspace() as workspace, nullcontext() if is_folder else replacing(out) as whole:
        # The pool ends before the papers are put together, which needs memory of its own.
        with (
            open_assignment(course, slug) as (site, found),
            progress_bar("Printing") as progress,
            process_pool.every_core() as mapper,
        ):
            run_course_jobs(site, found.course)
            printed = make(site, found.id, asked, workspace, progress, mapper)
        if whole:
            printed.write(whole, each)
        else:
            for name in printed.pdfs.namelist():
                with replacing(out / name, make_folder=True) as file:
                    file.write(printed.pdfs.read(name))
    say(f"Wrote {counted(len(printed.pdfs.namelist()), 'paper')} to {out}.")
    for warning in printed.warnings:
        say(f"Warning: {warning}")


COMMANDS = ()
