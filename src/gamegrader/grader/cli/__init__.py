"""The `gamegrader` command. A command's module is imported only on use, so `--help` answers at once."""

import atexit
import gc
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from gamegrader.grader.cli.escaping import escaped
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.garbage_collection import collect_seldom

COMMANDS = {
    "accommodation": ("accommodations", "Give students more time on every assignment."),
    "adjust": ("adjustments", "Extend, regrade, override and otherwise put grades right."),
    "admin-link": ("people", "Print a link that makes whoever uses it an administrator, once."),
    "appeal": ("marking", "Record and answer appeals."),
    "assignment": (
        "assignments",
        "Check, publish, download and withdraw assignments, print their keys, and release marks.",
    ),
    "backup": (
        "maintenance",
        "Write everything to FILE, uploads and secrets included. The service may be running.",
    ),
    "bank": ("bank", "Bring in a Moodle or Canvas question bank, or write one."),
    "build-sandbox": (
        "maintenance",
        "Build the sandbox for code questions now, as for an image. Otherwise it is built when first needed.",
    ),
    "check": ("problems", "Mark the answers on each line."),
    "course": ("courses", "Create, list, freeze and copy courses, and set how their totals are worked out."),
    "demo": ("serving", "Serve a sample course, with a sign-in link for each role."),
    "doctor": (
        "maintenance",
        "Check the database, the workers and the settings. The exit status is 1 if a check fails.",
    ),
    "file": ("courses", "Store and fetch a course's files."),
    "generate": ("problems", "Generate instances of a problem type."),
    "grade": ("grades", "Mark a file of answers, and print each row's result as CSV."),
    "grades": ("grades", "Export grades, and see how one came about."),
    "insight": (
        "insight",
        "See whether the variants are fair, how the class did, and who may have shared answers.",
    ),
    "invitation": ("people", "Invite people to set a password."),
    "lti": ("lti", "Register learning platforms, for LTI 1.3."),
    "marking": ("marking", "Mark essays, explanations and answers under review."),
    "problems": ("problems", "List the problem types."),
    "reset-link": ("people", "Print a link that sets a new password for an account, once."),
    "restore": ("maintenance", "Load a backup into an empty installation, on either database."),
    "roster": ("people", "Enrol and withdraw students."),
    "selftest": (
        "selftest",
        "Run the conformance test on a type, on the questions of an assignment file, or on every type.",
    ),
    "serve": ("serving", "Serve the pages and the API. Without Redis, run the workers too."),
    "show": ("problems", "Show each line's statement and figure."),
    "signin-link": ("people", "Print a link that signs in a student id or an email, once."),
    "solve": ("problems", "Add model answers to each line."),
    "staff": ("people", "Add and remove TAs and instructors."),
    "token": ("people", "Create, list and revoke API tokens."),
    "vacuum": (
        "maintenance",
        "Rewrite SQLite's files without what has been deleted. Writers wait meanwhile.",
    ),
    "worker": ("worker", "Mark answers and do other background work."),
}
"""By name: the module of this package that defines the command or group, and its help."""


class LazyCommands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        module, summary = COMMANDS[name]
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name.replace("-", "_"))
        command.help = summary
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class MainGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        summaries = [click.Command(name, help=summary) for name, (_, summary) in COMMANDS.items()]
        click.Group(commands=summaries).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


# Without `color`, click would drop some escape sequences unseen on their way to a file or a pipe.
@click.group(
    cls=MainGroup,
    commands=LazyCommands(),
    context_settings={"color": True, "help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="gamegrader")
def gamegrader() -> None:
    """Personal problems on games and search for every student, marked exactly."""


def main() -> None:
    collect_seldom()
    # Or exiting would look through every object for cycles.
    atexit.register(gc.freeze)
    sys.stdout, sys.stderr = escaped(sys.stdout), escaped(sys.stderr)
    gamegrader(prog_name="gamegrader")
