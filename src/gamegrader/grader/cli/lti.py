"""Commands for learning platforms."""

import json

import click

from gamegrader.grader.cli.database import open_site
from gamegrader.grader.cli.terminal import ID, counted, say, warn
from gamegrader.grader.lti import keys, platforms, registration_links
from gamegrader.grader.support import tables
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.validation import validate

lti = click.Group()


@lti.command("registration-link")
def registration_link() -> None:
    """Print a secret link, which a platform's administrator pastes there to register it."""
    with open_site() as site, site.write() as db:
        link = registration_links.create(db, site.settings.base_url)
    click.echo(link)
    say(f"Keep it secret. It registers one platform, within {registration_links.LIFETIME.days} days.")
    warn(platforms.address_warnings(site.settings))


@lti.command("revoke-links")
def revoke_links() -> None:
    """Revoke every registration link that has not been used."""
    with open_site() as site, site.write() as db:
        count = registration_links.revoke_unused(db)
    say(f"Revoked {counted(count, 'link')}.")


@lti.command()
def config() -> None:
    """Print the JSON for a Canvas developer key, and the URLs for any platform."""
    base_url = Settings.from_environment().base_url
    for name, url in platforms.our_urls(base_url).items():
        say(f"{name:<8}{url}")
    click.echo(json.dumps(platforms.canvas_configuration(base_url), indent=2))


@lti.command()
@click.argument("kind", type=click.Choice(["canvas", "moodle", "other"]))
@click.argument("address")
@click.option("--client-id", required=True)
@click.option("--deployment", "deployments", multiple=True, required=True, help="Repeat it, or give *.")
@click.option("--issuer", help="This and the URLs are known for Canvas and Moodle.")
@click.option("--auth-url")
@click.option("--token-url")
@click.option("--keys-url")
@click.pass_context
def register(context: click.Context, /, deployments: tuple[str, ...], **given: str | None) -> None:
    """Register the platform at ADDRESS, or replace its settings, and print what it needs of us."""
    new = validate(platforms.NewPlatform, given | {"deployments": " ".join(deployments)}, "")
    with open_site() as site, site.write() as db:
        platform = platforms.register(db, new)
    say(f"Registered {platform.address} as platform {platform.id}.")
    context.invoke(config)


@lti.command("list")
def list_platforms() -> None:
    """List the registered platforms."""
    with open_site() as site, site.read() as db:
        rows = [
            [
                str(platform.id),
                platform.address,
                platform.issuer,
                platform.client_id,
                " ".join(platform.deployments),
            ]
            for platform in platforms.registered(db)
        ]
    click.echo(tables.write([["id", "address", "issuer", "client_id", "deployments"], *rows]), nl=False)


@lti.command()
@click.argument("platform_id", metavar="ID", type=ID)
def remove(platform_id: int) -> None:
    """Remove a platform, and unlink its courses. Their people and grades stay."""
    with open_site() as site, site.write() as db:
        platforms.remove(db, platform_id)
    say(f"Removed platform {platform_id}.")


@lti.command("rotate-key")
def rotate_key() -> None:
    """Sign with a new key. The old one stays published until the next rotation."""
    with open_site() as site, site.write() as db:
        keys.rotate(db)
    say("A new key signs from now on.")
