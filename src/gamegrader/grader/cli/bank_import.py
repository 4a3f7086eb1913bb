"""`gamegrader bank import`."""

from pathlib import Path
from typing import BinaryIO

import click

from gamegrader.grader.banks.importing.service import import_bank
from gamegrader.grader.banks.importing.untrusted import LARGEST_BANK
from gamegrader.grader.cli.output_files import Output, replacing, save
from gamegrader.grader.cli.terminal import FILE, counted, name_of, say
from gamegrader.grader.files.downloads import File
from gamegrader.grader.publishing.source import MEDIA_TYPE
from gamegrader.grader.support.errors import Refusal


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--out", type=Output(".toml"), help="Write it to this file, with its images beside it.")
@click.option(
    "--start", type=click.IntRange(1), default=1, metavar="N", help="Begin at the bank's question N."
)
def import_(file: BinaryIO, out: Path | None, start: int) -> None:
    """Print a Moodle XML, GIFT or Canvas QTI bank as an assignment file.

    Its images are written to the current folder. What is left out or marked differently is listed on
    standard error, and in the file's comments.
    """
    try:
        imported = import_bank(file.read(LARGEST_BANK + 1), Path(name_of(file)).name, start)
    except Refusal as refusal:
        raise Refusal(f"{name_of(file)}: {refusal}") from None
    say("\n".join(imported.report.lines()))
    if not imported.source:
        raise Refusal("no question could come in, so nothing was written")
    folder = out.parent if out else Path()
    for name, data in imported.files.items():
        with replacing(folder / name) as output:
            output.write(data)
    save(File("bank.toml", MEDIA_TYPE, imported.source.encode()), out)
    if imported.files:
        written = counted(len(imported.files), "file")
        say(f"\nWrote {written} named bank-… to {folder.resolve()}, where the assignment file must be too.")
