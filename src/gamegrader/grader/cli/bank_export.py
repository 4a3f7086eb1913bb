"""`gamegrader bank export`."""

import secrets
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from gamegrader.grader.assignments.file import reader, text_checks
from gamegrader.grader.banks.exporting import bank, canvas, moodle, report
from gamegrader.grader.banks.exporting.variants import MOST_VARIANTS
from gamegrader.grader.cli.output_files import Output, check_ending, replacing
from gamegrader.grader.cli.terminal import FILE, beside, counted, progress_bar, reading, say, warn
from gamegrader.grader.support import process_pool

PLATFORMS = {"moodle": moodle, "canvas": canvas}


@click.command()
@click.argument("file", type=FILE)
@click.option("--format", "format_", type=click.Choice(list(PLATFORMS)), required=True)
@click.option(
    "--count",
    type=click.IntRange(1, MOST_VARIANTS),
    default=20,
    show_default=True,
    help="Variants of each question.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="An .xml for Moodle, a .zip for Canvas.",
)
@click.option("--seed", help="The same seed gives the same file. Whoever guesses it has every key.")
@click.option(
    "--keys", type=Output(".jsonl"), help="Also write each variant with its key, for `gamegrader check`."
)
def export(file: BinaryIO, format_: str, count: int, out: Path, seed: str | None, keys: Path | None) -> None:
    """Write variants of an assignment's questions for Moodle or Canvas. It needs no course."""
    platform = PLATFORMS[format_]
    check_ending(out, platform.ENDING, what=f"a bank for {platform.RULES.name}")
    if keys and keys.resolve() == out.resolve():
        raise click.UsageError("--keys and --out name the same file.")
    with (
        reading(file) as data,
        progress_bar("Drawing and solving") as progress,
        process_pool.every_core() as mapper,
    ):
        checked = reader.read(data, "UTC", partial(beside, file))
        text_checks.check(checked)
        shown = {name: content for name in checked.files if (content := beside(file, name)) is not None}
        if absent := [(at, name) for name, at in checked.files.items() if name not in shown]:
            raise checked.refuse((at, f"“{name}” is not beside the file") for at, name in absent)
        secret = seed or secrets.token_hex()
        made = bank.build(checked, shown, platform.RULES, count, secret, progress, mapper)
    say("\n".join(report.lines(made)))
    if not made.groups:
        raise click.ClickException(f"No part can go to {platform.RULES.name}, so nothing was written.")
    with replacing(out) as output:
        output.write(platform.write(made))
        if keys:
            with replacing(keys) as key_file:
                key_file.writelines(line.encode() for line in report.key_lines(made))
    warn(report.warnings(made, count))
    going = sum(len(each.forms) for each in made.questions)
    staying = sum(len(each.reasons) for each in made.questions)
    say(f"Wrote {out}, with {going} of {counted(going + staying, 'part')}.")
