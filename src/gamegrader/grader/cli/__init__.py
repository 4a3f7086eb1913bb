"""The `gamegrader` command. Commands import what they need as they run, so `--help` answers at once."""

import sys
from io import TextIOWrapper
from typing import Any

import click

from gamegrader.grader.cli import (
    adjustments,
    assignments,
    courses,
    grades,
    insight,
    marking,
    operations,
    paper,
    people,
    platforms,
    problems,
    serving,
)
from gamegrader.grader.cli.escaping import escaped
from gamegrader.grader.errors import Refusal


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


# Without `color`, click would strip escape sequences from the data that goes to a file or a pipe.
@click.group(cls=Commands, context_settings={"color": True, "help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gamegrader")
def gamegrader() -> None:
    """Personal problems on games and search for every student, marked exactly."""


_OF_A_COURSE = courses, people, assignments, grades, paper, adjustments, marking, insight
for module in (problems, *_OF_A_COURSE, platforms, serving, operations):
    for command in module.COMMANDS:
        gamegrader.add_command(command)


def main() -> None:
    # Names and feedback are not ASCII, whatever the locale says.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Messages are for people wherever they are sent. Data is escaped only on its way to a terminal.
    sys.stderr = escaped(sys.stderr)
    if sys.stdout.isatty():
        sys.stdout = escaped(sys.stdout)
    gamegrader(prog_name="gamegrader")
