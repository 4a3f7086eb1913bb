"""Commands that make papers, the template for their answers, and feedback files."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from gamegrader.grader.batches import operations as batches
from gamegrader.grader.cli.database import open_assignment
from gamegrader.grader.cli.operations import parameters, run
from gamegrader.grader.cli.output_files import CSV, Output, check_ending, ending, replacing, save
from gamegrader.grader.cli.terminal import counted, progress_bar, say, warn
from gamegrader.grader.paper import pdf_renderer
from gamegrader.grader.paper.feedback import feedback_of
from gamegrader.grader.paper.pdf_renderer import PrintRun
from gamegrader.grader.paper.printing import Printing, Whose, papers_of
from gamegrader.grader.support import process_pool
from gamegrader.grader.support.validation import validate
from gamegrader.grader.worker.sweeper import run_course_jobs

_SECTION = click.Option(["--section"], help="Only this section.")


@click.command("print", params=parameters("COURSE SLUG", Printing, _SECTION))
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="A PDF; with --each, a folder or a zip."
)
def print_papers(course: str, slug: str, out: Path, **values: Any) -> None:
    """Print each student's own paper, ready for two-sided printing."""
    _print(course, slug, papers_of, validate(Printing, values, ""), out, values["each"])


@click.command(params=parameters("COURSE SLUG", Whose, _SECTION))
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder, or a zip.")
def feedback(course: str, slug: str, out: Path, **values: Any) -> None:
    """Make a PDF for each student, with their answers, marks and feedback."""
    _print(course, slug, feedback_of, Whose.model_validate(values), out, each=True)


@click.command(params=parameters("COURSE SLUG", batches.Template, without=["format"]))
@click.option(
    "--out", type=Output(".xlsx", *CSV), metavar="FILE", help="xlsx or CSV. By default, standard output."
)
def template(out: Path | None, **values: Any) -> None:
    """Make a table in which to type the class's answers, for `grade`."""
    save(run(batches.template, format="csv" if ending(out) in CSV else "xlsx", **values), out)


def _print(
    course: str, slug: str, make: Callable[..., PrintRun], options: object, out: Path, each: bool
) -> None:
    if each:
        check_ending(out, ".zip", what="a PDF for each student goes in a folder, or")
    else:
        check_ending(out, ".pdf", what="without --each, this")
    is_folder = each and not ending(out)
    with pdf_renderer.print_run() as print_run, nullcontext() if is_folder else replacing(out) as whole:
        # The pool ends before the papers are put together, which needs memory of its own.
        with (
            open_assignment(course, slug) as (site, assignment),
            progress_bar("Printing") as progress,
            process_pool.every_core() as mapper,
        ):
            run_course_jobs(site, assignment.course)
            printed = make(site, assignment.id, options, print_run, progress, mapper)
        if whole:
            printed.write(whole, each)
        else:
            for name in printed.pdfs.namelist():
                with replacing(out / name, make_folder=True) as file:
                    file.write(printed.pdfs.read(name))
    say(f"Wrote {counted(len(printed.pdfs.namelist()), 'paper')} to {out}.")
    warn(printed.warnings)
