"""What commands share: common parameters, input files, messages on standard error, and progress bars."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import click
from pydantic import BaseModel
from rich.console import Console
from rich.progress import Progress

from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import BadFile, Refusal

ID = click.IntRange(1, 2**31 - 1)
FILE = click.File("rb")
PLAIN_UPDATES = 10
QUIET_STEPS = 200

course_argument = click.argument("course")


def assignment_arguments(command: Callable[..., Any]) -> Callable[..., Any]:
    return course_argument(click.argument("slug")(command))


def settings_given(settings: Iterable[str]) -> dict[str, object]:
    """A value is JSON if it reads as JSON, and otherwise text. A decimal keeps its digits."""
    given: dict[str, object] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"“{setting}” should be NAME=VALUE", param_hint="--set")
        try:
            given[name.strip()] = json.loads(value, parse_float=str)
        except (ValueError, RecursionError):
            given[name.strip()] = value
    return given


def echo_table(kind: type[BaseModel], rows: Iterable[BaseModel]) -> None:
    cells = [
        ["" if value is None else str(value) for value in row.model_dump(mode="json").values()]
        for row in rows
    ]
    click.echo(tables.write([list(kind.model_fields), *cells]), nl=False)


def say(message: str) -> None:
    click.echo(message, err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def open_file(path: str) -> BinaryIO:
    """Open an argument that turned out to be a file's name, with click's own errors."""
    return cast(BinaryIO, FILE(path, None, click.get_current_context()))


def name_of(file: BinaryIO) -> str:
    return str(getattr(file, "name", "<stdin>"))


@contextmanager
def reading(file: BinaryIO) -> Iterator[bytes]:
    """Faults in the file are reported under its name."""
    try:
        yield file.read()
    except BadFile as error:
        faults = "\n".join(f"{name_of(file)}, {line}" for line in str(error).split("\n"))
        raise Refusal(f"{faults}\nNothing was changed.") from None


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """A live bar on a terminal. A log gets a line for each tenth of a long task instead."""
    # The bar alone writes its escapes to the terminal. Nothing else is redirected through it.
    console, shown = Console(file=sys.__stderr__), 0

    def update(done: int, total: int) -> None:
        nonlocal shown
        bar.update(task, completed=done, total=total)
        if bar.disable and total >= QUIET_STEPS and (tenths := done * PLAIN_UPDATES // total) > shown:
            shown = tenths
            say(f"{title} [{'#' * tenths:<{PLAIN_UPDATES}}] {done * 100 // total}%")

    with Progress(
        console=console, disable=not sys.stderr.isatty(), redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task(title, total=None)
        yield update


def beside(file: BinaryIO, name: str) -> bytes | None:
    """Only from its own folder and below: a colleague's file must not publish your private ones."""
    folder = Path(name_of(file)).absolute().parent.resolve()
    try:
        path = (folder / name).resolve() if name.isprintable() else folder
        return path.read_bytes() if path.is_relative_to(folder) and path.is_file() else None
    except OSError as error:
        raise click.ClickException(str(error)) from None
