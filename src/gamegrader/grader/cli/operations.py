"""Commands for whoever runs the service."""

from pathlib import Path

import click

from gamegrader.grader.cli.outputs import Output
from gamegrader.grader.cli.terminal import counted, database_faults, open_site, replacing, say


@click.command()
@click.argument("file", type=Output(".zip"))
def backup(file: Path) -> None:
    """Write everything to FILE, uploads and secrets included. The service may be running."""
    from gamegrader.grader.maintenance import backups

    with open_site() as site, replacing(file, mode=0o600) as output:
        rows = backups.back_up(site, output)
    say(f"Backed up {_summary(rows)}. The file holds secrets and grades, so keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
def restore(file: str) -> None:
    """Load a backup into an empty installation, on either database."""
    import shutil
    import tempfile

    from gamegrader.grader.maintenance import backups
    from gamegrader.grader.support.settings import Settings

    with click.open_file(file, "rb") as given, tempfile.TemporaryFile() as copy, database_faults():
        if file == "-":  # A zip is read from its end.
            shutil.copyfileobj(given, copy)
        rows = backups.restore(Settings.from_environment(), copy if file == "-" else given)
    say(f"Restored {_summary(rows)}.")


@click.command()
def vacuum() -> None:
    """Rewrite SQLite's files without what has been deleted. Writers wait meanwhile."""
    from gamegrader.grader.maintenance.vacuum import vacuum

    with open_site(redis_url=None) as site:
        if site.settings.database_url:
            raise click.ClickException("this is for SQLite; on PostgreSQL, run its own VACUUM FULL")
        vacuum(site)
    say("The database's files hold nothing that was deleted.")


@click.command()
def doctor() -> None:
    """Check the database, the workers and the settings. The exit status is 1 if a check fails."""
    from gamegrader.grader.maintenance.doctor import examine

    has_failed = False
    with open_site() as site:
        for grade, subject, words in examine(site):
            click.echo(f"{grade:<9}{subject:<15}{words}")
            has_failed |= grade == "failed"
    raise SystemExit(int(has_failed))


@click.command()
def build_sandbox() -> None:
    """Build the sandbox for code questions now, as for an image. Otherwise it is built when first needed."""
    from gamegrader.generators.sandbox.cache import NoSandbox, ensure_guest

    try:
        say(f"The sandbox is in {ensure_guest().parent}")
    except NoSandbox as error:
        raise click.ClickException(str(error)) from None


def _summary(rows: dict[str, int]) -> str:
    courses, answers = counted(rows["course"], "course"), counted(rows["answer"], "answer")
    return f"{courses}, {answers} and {counted(rows['blob'], 'file')}"


COMMANDS = (backup, restore, vacuum, doctor, build_sandbox)
