"""Commands for students who have more time."""

from typing import Any, BinaryIO

import click

from gamegrader.grader.cli.operations import command, parameters, run
from gamegrader.grader.cli.terminal import counted, echo_table, reading, say, warn
from gamegrader.grader.operations import TableInput
from gamegrader.grader.quizzes import operations as quizzes
from gamegrader.grader.quizzes.accommodations import AccommodationsReport, AccommodationView

accommodation = click.Group(commands=[command("list COURSE", quizzes.list_accommodations)])


@accommodation.command(
    "set",
    params=parameters("COURSE STUDENT", quizzes.NewAccommodation),
    help=quizzes.set_accommodation.summary,
)
def set_one(**values: Any) -> None:
    _report(run(quizzes.set_accommodation, **values))


@accommodation.command(
    "import", params=parameters("COURSE FILE", TableInput), help=quizzes.import_accommodations.summary
)
def import_file(file: BinaryIO, **values: Any) -> None:
    with reading(file) as data:
        _report(run(quizzes.import_accommodations, data=data, **values))


def _report(report: AccommodationsReport) -> None:
    echo_table(AccommodationView, report.changed)
    warn(report.warnings)
    say(f"{counted(len(report.changed), 'student')} {'would change' if report.dry_run else 'changed'}.")
