"""Commands for whoever runs the service."""

import shutil
import tempfile
from pathlib import Path

import click

from gamegrader.generators.sandbox.cache import NoSandbox, ensure_guest
from gamegrader.grader.cli.database import database_faults, open_site
from gamegrader.grader.cli.output_files import Output, replacing
from gamegrader.grader.cli.terminal import counted, say
from gamegrader.grader.maintenance import backups
from gamegrader.grader.maintenance.doctor import examine
from gamegrader.grader.maintenance.vacuum import vacuum as rewrite_database
from gamegrader.grader.support.settings import Settings


@click.command()
@click.argument("file", type=Output(".zip"))
def backup(file: Path) -> None:
    with open_site() as site, replacing(file, mode=0o600) as output:
        rows = backups.back_up(site, output)
    say(f"Backed up {_summary(rows)}. The file holds secrets and grades, so keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
def restore(file: str) -> None:
    with click.open_file(file, "rb") as given, tempfile.TemporaryFile() as copy, database_faults():
        if file == "-":  # A zip is read from its end.
            shutil.copyfileobj(given, copy)
        rows = backups.restore(Settings.from_environment(), copy if file == "-" else given)
    say(f"Restored {_summary(rows)}.")


@click.command()
def vacuum() -> None:
    with open_site(redis_url=None) as site:
        if site.settings.database_url:
            raise click.ClickException("this is for SQLite; on PostgreSQL, run its own VACUUM FULL")
        rewrite_database(site)
    say("The database's files hold nothing that was deleted.")


@click.command()
def doctor() -> None:
    has_failed = False
    with open_site() as site:
        for grade, subject, words in examine(site):
            click.echo(f"{grade:<9}{subject:<15}{words}")
            has_failed |= grade == "failed"
    raise SystemExit(int(has_failed))


@click.command()
def build_sandbox() -> None:
    try:
        say(f"The sandbox is in {ensure_guest().parent}")
    except NoSandbox as error:
        raise click.ClickException(str(error)) from None


def _summary(rows: dict[str, int]) -> str:
    courses, answers = counted(rows["course"], "course"), counted(rows["answer"], "answer")
    return f"{courses}, {answers} and {counted(rows['blob'], 'file')}"
