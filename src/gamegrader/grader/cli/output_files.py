"""Writing a command's files. A name's ending never promises another format than the file has."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import click

from gamegrader.grader.cli.escaping import EscapedBytes
from gamegrader.grader.cli.terminal import warn
from gamegrader.grader.files.downloads import File

_FORMAT_ENDINGS = (
    ".csv .tsv .txt .json .jsonl .toml .xml .html .md .xlsx .xlsm .xls .ods .doc .docx .pdf .svg .png .jpg "
    ".jpeg .zip .tar .gz .tgz .sql"
)

CSV = ".csv", ".txt"


def ending(path: Path | None) -> str | None:
    """The ending, if it names a format. `/dev/stdout` and `games.2030-01-31` have none."""
    suffix = path.suffix.lower() if path else ""
    return suffix if suffix in _FORMAT_ENDINGS.split() else None


def check_ending(path: Path | None, *allowed: str, what: str = "this") -> None:
    if ending(path) not in (None, *allowed):
        formats = " or ".join(allowed)
        raise click.UsageError(f"{path} has the wrong ending: {what} is written as {formats}.")


class Output(click.Path):
    """A file to write, in a format with one of these endings."""

    def __init__(self, *endings: str) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self.endings = endings

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        check_ending(Path(value), *self.endings)
        return path


def save(file: File, path: Path | None) -> None:
    """To standard output, without a path."""
    if path and str(path) != "-":
        with replacing(path) as output:
            output.write(file.data)
    elif sys.stdout.isatty() and file.name.endswith((".xls", ".xlsx", ".zip")):
        raise click.UsageError(f"This is not for a terminal: add --out {file.name}.")
    else:
        click.echo(file.data, nl=False)
    warn(file.warnings)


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
