"""The names of the files that commands write. An ending never promises another format than the file has."""

from pathlib import Path
from typing import Any

import click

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
