"""What commands share: the site, messages on standard error, and progress bars."""

import getpass
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, BinaryIO

import click

from gamegrader.grader.cli.escaping import EscapedBytes
from gamegrader.grader.support.errors import BadFile, Refusal

if TYPE_CHECKING:
    from pydantic import BaseModel

    from gamegrader.grader.db.models import Assignment, Course
    from gamegrader.grader.db.site import Site
    from gamegrader.grader.files.downloads import File

ID = click.IntRange(1, 2**31 - 1)
FILE = click.File("rb")
PLAIN_UPDATES = 10
QUIET_STEPS = 200

dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
map_option = click.option(
    "--map",
    "mapped",
    multiple=True,
    metavar="HEADING=MEANING",
    help="Say what a column is; HEADING= ignores it.",
)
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


def echo_table(kind: type["BaseModel"], rows: Iterable["BaseModel"]) -> None:
    from gamegrader.grader.support import tables

    cells = [
        ["" if value is None else str(value) for value in row.model_dump(mode="json").values()]
        for row in rows
    ]
    click.echo(tables.write([list(kind.model_fields), *cells]), nl=False)


def say(message: str) -> None:
    click.echo(message, err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"user {os.getuid()}"


@contextmanager
def database_faults() -> Iterator[None]:
    from sqlalchemy.exc import DatabaseError

    try:
        yield
    except DatabaseError as error:
        raise Refusal(f"the database failed: {error.orig}") from None


@contextmanager
def open_site(**overrides: object) -> Iterator["Site"]:
    from gamegrader.grader.db.site import Site
    from gamegrader.grader.support.settings import Settings

    with database_faults(), closing(Site(Settings.from_environment().model_copy(update=overrides))) as site:
        yield site


@contextmanager
def open_course(slug: str) -> Iterator[tuple["Site", "Course"]]:
    """A command does its own jobs, so it has no use for Redis."""
    from gamegrader.grader.courses import service as courses

    with open_site(redis_url=None) as site:
        with site.read() as db:
            course = courses.find(db, slug)
        yield site, course


@contextmanager
def open_assignment(course: str, slug: str) -> Iterator[tuple["Site", "Assignment"]]:
    from gamegrader.grader.assignments import service as assignments

    with open_course(course) as (site, found):
        with site.read() as db:
            assignment = assignments.find(db, found, slug)
        yield site, assignment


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
    from rich.console import Console
    from rich.progress import Progress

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


def save(file: "File", path: Path | None) -> None:
    """To standard output, without a path."""
    if path and str(path) != "-":
        with replacing(path) as output:
            output.write(file.data)
    elif sys.stdout.isatty() and file.name.endswith((".xls", ".xlsx", ".zip")):
        raise click.UsageError(f"This is not for a terminal: add --out {file.name}.")
    else:
        click.echo(file.data, nl=False)
    for warning in file.warnings:
        say(f"Warning: {warning}")


@contextmanager
def replacing(path: Path, make_folder: bool = False, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only once it is whole.

    It has no name while it is written, so a command that is killed then leaves nothing behind.
    """
    is_device = path.exists() and not path.is_file() and not path.is_dir()
    # A link is followed and not replaced: /dev/stdout is one, to the file that the shell has opened.
    target = Path(os.path.realpath(path))
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            raise click.ClickException(f"{path} is a folder")
        with TemporaryFile(dir=None if is_device else target.parent) as whole:
            yield whole
            whole.seek(0)
            if is_device:
                with path.open("wb") as device:
                    shutil.copyfileobj(whole, EscapedBytes(device) if device.isatty() else device)
            else:
                _put_in_place(whole, target, mode)
    except OSError as error:
        raise click.ClickException(f"{path} cannot be written: {error.strerror}") from None


def _put_in_place(whole: IO[bytes], target: Path, mode: int) -> None:
    copy = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        copy.touch(mode)
        with copy.open("wb") as file:
            shutil.copyfileobj(whole, file)
        copy.replace(target)
    finally:
        copy.unlink(missing_ok=True)
