"""The worker command. It is apart from `serve`, so that a health check need not load the pages."""

import signal
from contextlib import suppress

import click

from gamegrader.grader.cli.database import open_site
from gamegrader.grader.cli.terminal import say
from gamegrader.grader.db.site import Site
from gamegrader.grader.maintenance import sandbox
from gamegrader.grader.support import logs
from gamegrader.grader.worker import supervisor, sweeper


@click.command()
@click.option("--check", is_flag=True, help="A health check: fail unless answers are being marked.")
def worker(check: bool) -> None:
    if check:
        with open_site() as site:
            sweeper.check_health(site)
        return
    with open_site() as site, suppress(KeyboardInterrupt):
        prepare_to_run(site)
        with supervisor.workers(site):
            say("Working. Press Ctrl-C to stop.")
            sweeper.sweep_forever(site)


def prepare_to_run(site: Site) -> None:
    """Set up a process that runs until it is stopped."""
    logs.begin(site.settings.log_level)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sandbox.prepare(site)
