"""Commands for the reports on an assignment."""

from functools import partial
from pathlib import Path

import click

from gamegrader.generators.documents import to_text
from gamegrader.grader.cli.database import open_course
from gamegrader.grader.cli.operations import parameters, run
from gamegrader.grader.cli.output_files import Output, save
from gamegrader.grader.cli.terminal import beside, course_argument, open_file, progress_bar, reading
from gamegrader.grader.insight.fairness import of_file
from gamegrader.grader.insight.operations import fairness_report, results_report, sharing_report
from gamegrader.grader.insight.report import Report
from gamegrader.grader.publishing.service import read_for
from gamegrader.grader.support import process_pool

_OPTIONS = (
    click.Option(["--json", "as_json"], is_flag=True, help="Print everything, as JSON."),
    click.Option(["--chart"], type=Output(".svg"), metavar="FILE.svg", help="Also draw it."),
)

insight = click.Group()


@insight.command(params=list(_OPTIONS))
@course_argument
@click.argument("subject", metavar="SLUG|FILE.toml")
def fairness(course: str, subject: str, as_json: bool, chart: Path | None) -> None:
    """Compare the class's problems: those published, or those that a file would give."""
    is_file = subject == "-" or "." in subject or "/" in subject
    report = _fairness_of_file(course, subject) if is_file else run(fairness_report, course, slug=subject)
    _show(report, as_json, chart)


@insight.command(params=parameters("COURSE SLUG", None, *_OPTIONS), help=results_report.summary)
def results(course: str, slug: str, as_json: bool, chart: Path | None) -> None:
    _show(run(results_report, course, slug=slug), as_json, chart)


@insight.command(params=parameters("COURSE SLUG", None, *_OPTIONS), help=sharing_report.summary)
def sharing(course: str, slug: str, as_json: bool, chart: Path | None) -> None:
    _show(run(sharing_report, course, slug=slug), as_json, chart)


def _fairness_of_file(course: str, path: str) -> Report:
    with open_course(course) as context, reading(file := open_file(path)) as data:
        with context.site.read() as db:
            checked = read_for(db, context.course, data, partial(beside, file))
        with progress_bar("Drawing and solving") as progress, process_pool.every_core() as mapper:
            return of_file(context.site, context.course, checked, progress, mapper)


def _show(report: Report, as_json: bool, chart: Path | None) -> None:
    click.echo(report.model_dump_json(indent=2) if as_json else to_text(report.document(with_ids=True)))
    if chart:
        save(report.svg(), chart)
