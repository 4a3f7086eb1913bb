"""The `gamegrader` command. Commands import what they need as they run, so `--help` answers at once."""

import sys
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
from gamegrader.grader.support.errors import Refusal


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


# Without `color`, click would drop some escape sequences unseen on their way to a file or a pipe.
@click.group(cls=Commands, context_settings={"color": True, "help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gamegrader")
def gamegrader() -> None:
    """Personal problems on games and search for every student, marked exactly."""


_OF_A_COURSE = courses, people, assignments, grades, paper, adjustments, marking, insight
for module in (problems, *_OF_A_COURSE, platforms, serving, operations):
    for command in module.COMMANDS:
        gamegrader.add_command(command)


def main() -> None:
    sys.stdout, sys.stderr = escaped(sys.stdout), escaped(sys.stderr)
    gamegrader(prog_name="gamegrader")
