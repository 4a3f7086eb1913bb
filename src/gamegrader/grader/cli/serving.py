"""Commands that serve the pages and the API until they are stopped."""

import os
from collections.abc import Callable

import click

from gamegrader.grader import demo as sample
from gamegrader.grader.access.accounts import setup_link
from gamegrader.grader.cli.database import open_site, system_user
from gamegrader.grader.cli.terminal import progress_bar, say
from gamegrader.grader.cli.worker import prepare_to_run, run_services
from gamegrader.grader.db.models import Role
from gamegrader.grader.db.site import Site
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support import process_pool
from gamegrader.grader.worker.supervisor import Service

port_option = click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@port_option
@click.option("--no-workers", is_flag=True, help="Leave the work to another `serve` or `worker`.")
def serve(host: str, port: int, no_workers: bool) -> None:
    def welcome() -> None:
        with site.write() as db:
            if link := setup_link(db, site.settings.base_url, site.settings):
                say(f"There is no administrator yet. To become the first, open {link}")

    with open_site(base_url=_base_url(port)) as site:
        _serve(
            site, host, port, with_workers=not (site.settings.redis_url or no_workers), once_listening=welcome
        )


@click.command()
@port_option
def demo(port: int) -> None:
    def welcome() -> None:
        site.close()
        # In a process of its own, since the one that forks the service must start no threads.
        with process_pool.processes(1, may_fork=True) as pool:
            links = pool.submit(_prepare_demo, port).result()
        say("The people in this course are invented. Each link works once.")
        for role, link in links.items():
            click.echo(f"{role:<11}{link}")

    with open_site(base_url=_base_url(port), log_level="warning") as site:
        _serve(site, "127.0.0.1", port, with_workers=True, once_listening=welcome)


def _prepare_demo(port: int) -> dict[Role, str]:
    with open_site(base_url=_base_url(port)) as site, progress_bar("Making the sample course") as progress:
        return sample.prepare(site, system_user(), progress)


def _base_url(port: int) -> str:
    return os.environ.get("GAMEGRADER_BASE_URL") or f"http://127.0.0.1:{port}"


def _serve(site: Site, host: str, port: int, with_workers: bool, once_listening: Callable[[], None]) -> None:
    prepare_to_run(site)
    # Only here, since gunicorn cannot be imported on Windows.
    from gamegrader.grader.server.gunicorn_server import DRAIN_SECONDS, Server, listen

    listeners = listen(host, port)
    once_listening()
    app = create_app(site)
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    web = Service(
        "web server",
        lambda: Server(app, site.settings, listeners).run(),
        DRAIN_SECONDS + 1,
        listeners=listeners,
    )
    say(f"Serving on http://{host}:{port}. Press Ctrl-C to stop.")
    run_services(site, with_workers, [web])
