"""The worker command. It is apart from `serve`, so that a health check need not load the pages."""

import os
import secrets
import threading
from collections.abc import Sequence
from functools import partial

import click
from sqlalchemy.orm import configure_mappers

from gamegrader.generators import registry
from gamegrader.grader.cli.database import open_site
from gamegrader.grader.cli.terminal import say
from gamegrader.grader.db.site import Site
from gamegrader.grader.maintenance import sandbox
from gamegrader.grader.support import logs
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.worker import process, sweeper
from gamegrader.grader.worker.supervisor import Service, supervise


@click.command()
@click.option("--check", is_flag=True, help="A health check: fail unless answers are being marked.")
def worker(check: bool) -> None:
    with open_site() as site:
        if check:
            return sweeper.check_health(site)
        prepare_to_run(site)
        say("Working. Press Ctrl-C to stop.")
        run_services(site, with_workers=True)


def prepare_to_run(site: Site) -> None:
    """Set up a process that runs until it is stopped."""
    if not hasattr(os, "fork"):
        raise Refusal("the service does not run on Windows itself; run it in WSL or in a container")
    logs.begin(site.settings.log_level)
    sandbox.build_if_needed(site)


def run_services(site: Site, with_workers: bool, others: Sequence[Service] = ()) -> None:
    # What is loaded now is shared by all the processes, and is not counted in the first job's time.
    registry.problem_types()
    configure_mappers()
    site.close()
    group = secrets.token_hex(8) if with_workers else None
    sweeping = Service("sweeper", partial(_sweep, site, group), patience_seconds=process.PATIENCE_SECONDS)
    supervise([*others, *(process.workers(site, group) if group else ()), sweeping])


def _sweep(site: Site, group: str | None) -> None:
    threading.Thread(target=sandbox.watch, args=[site], daemon=True).start()
    sweeper.sweep_forever(site, group)
