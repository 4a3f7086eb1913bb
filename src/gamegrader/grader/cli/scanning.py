"""Commands that read scanned papers."""

from collections.abc import Sequence
from pathlib import Path

import click

from gamegrader.grader.cli.database import open_assignment, system_user
from gamegrader.grader.cli.operations import command, run
from gamegrader.grader.cli.terminal import assignment_arguments, progress_bar, say
from gamegrader.grader.scanning import operations
from gamegrader.grader.scanning.receiving import Scan
from gamegrader.grader.scanning.report import ScanReport
from gamegrader.grader.support import tables
from gamegrader.grader.worker.sweeper import run_course_jobs


@click.command()
@assignment_arguments
@click.argument(
    "files", nargs=-1, metavar="FILE...", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
def scan(course: str, slug: str, files: tuple[Path, ...], dry_run: bool) -> None:
    """Read scanned papers and enter their answers. With no file, say how the scans stand.

    It prints a line of CSV for each page and paper. The exit status is 1 while anything waits for a person.
    """
    _show(_scan(course, slug, files, dry_run) if files else run(operations.read_scans, course, slug=slug))


def _scan(course: str, slug: str, files: tuple[Path, ...], dry_run: bool) -> ScanReport:
    # Only this command needs the libraries for pictures.
    from gamegrader.grader.scanning.reading import on_every_core

    with open_assignment(course, slug) as (site, assignment):
        scanning = Scan(site, assignment.id, system_user(), dry_run)
        with on_every_core(site.settings, assignment.id) as reader:
            for path in files:
                with click.open_file(path, "rb") as file, progress_bar(f"Reading {path.name}") as progress:
                    scanning.add(file, path.name, progress, reader)
        scanning.finish()
        if not dry_run:
            run_course_jobs(site, assignment.course)
        return scanning.report()


def _show(report: ScanReport) -> None:
    rows = [["kind", "id", "source", "paper", "page", "status", "detail"]]
    for page in report.pages:
        cells = page.id, page.origin, page.paper, page.number, page.status, page.detail
        rows.append(["page", *(str(cell or "") for cell in cells)])
    for paper in report.papers:
        waiting: dict[str, Sequence[object]] = {
            "missing pages": paper.missing,
            "doubtful marks": paper.doubtful,
            "boxes to mark": paper.boxes,
        }
        detail = "; ".join(f"{what}: {' '.join(map(str, which))}" for what, which in waiting.items() if which)
        rows.append(["paper", "", "", paper.paper, "", paper.status, detail])
    click.echo(tables.write(rows), nl=False)
    for line in report.summary():
        say(line)
    if report.waits:
        say("Settle these on the assignment's Scans page.")
        raise SystemExit(1)


COMMANDS = [
    scan,
    command("place-page COURSE SLUG PAGE_ID PAPER NUMBER", operations.place_page, says="Placed."),
    command("set-page-aside COURSE SLUG PAGE_ID", operations.set_page_aside, says="Set aside."),
    command("blank-page COURSE SLUG STUDENT NUMBER", operations.count_as_blank, says="It counts as blank."),
]
