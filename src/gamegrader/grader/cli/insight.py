"""Commands for the reports on an assignment."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import click

from gamegrader.grader.cli.outputs import Output
from gamegrader.grader.cli.terminal import (
    FILE,
    assignment_arguments,
    beside,
    course_argument,
    open_assignment,
    open_course,
    progress_bar,
    reading,
    save,
)

if TYPE_CHECKING:
    from gamegrader.grader.insight.report import Report


def report_options(command: Callable[..., Any]) -> Callable[..., Any]:
    as_json = click.option("--json", "as_json", is_flag=True, help="Print everything, as JSON.")
    chart = click.option("--chart", type=Output(".svg"), metavar="FILE.svg", help="Also draw it.")
    return as_json(chart(command))


@click.group()
def insight() -> None:
    """See whether the variants are fair, how the class did, and who may have shared answers."""


@insight.command()
@course_argument
@click.argument("subject", metavar="SLUG|FILE.toml")
@report_options
def fairness(course: str, subject: str, as_json: bool, chart: Path | None) -> None:
    """Compare the class's problems: those published, or those that a file would give."""
    from gamegrader.grader.assignments import service as assignments
    from gamegrader.grader.insight.fairness import of_file, of_published
    from gamegrader.grader.publishing import service
    from gamegrader.grader.support import process_pool

    with open_course(course) as (site, found):
        if subject == "-" or "." in subject or "/" in subject:
            file = cast(BinaryIO, FILE(subject, None, click.get_current_context()))
            with (
                reading(file) as data,
                progress_bar("Drawing and solving") as progress,
                process_pool.every_core() as mapper,
            ):
                with site.read() as db:
                    checked = service.read_for(db, found, data, partial(beside, file))
                report = of_file(site, found, checked, progress, mapper)
        else:
            with site.read() as db:
                report = of_published(db, assignments.find(db, found, subject))
    _show(report, as_json, chart)


@insight.command()
@assignment_arguments
@report_options
def results(course: str, slug: str, as_json: bool, chart: Path | None) -> None:
    """Show each part's scores, attempts and mistakes, and compare the versions."""
    from gamegrader.grader.insight.results import of_assignment

    with open_assignment(course, slug) as (site, found), site.read() as db:
        _show(of_assignment(db, found), as_json, chart)


@insight.command()
@assignment_arguments
@report_options
def sharing(course: str, slug: str, as_json: bool, chart: Path | None) -> None:
    """List wrong answers that are right for a classmate, with the odds of that by chance."""
    from gamegrader.grader.insight.sharing import of_assignment

    with open_assignment(course, slug) as (site, found), site.read() as db:
        _show(of_assignment(db, found), as_json, chart)


def _show(report: "Report", as_json: bool, chart: Path | None) -> None:
    from gamegrader.generators.documents import to_text

    click.echo(report.model_dump_json(indent=2) if as_json else to_text(report.document()))
    if chart:
        save(report.svg(), chart)


COMMANDS = (insight,)
