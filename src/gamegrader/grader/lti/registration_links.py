"""Secret links that our administrator makes, each of which lets one platform register itself."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import digest, new_secret
from gamegrader.grader.db.models import Platform, RegistrationLink
from gamegrader.grader.db.site import Site
from gamegrader.grader.lti import discovery
from gamegrader.grader.support.errors import Conflict, NotFound, Refusal
from gamegrader.grader.support.times import now

LIFETIME = timedelta(days=7)
LONGEST_ATTEMPT = timedelta(minutes=1)
"""After this, an attempt whose process died no longer holds the link."""
WAITS, WAIT_SECONDS = 250, 0.1
_SPENT = "this link is wrong, used or expired; ask gamegrader's administrator for another"


def create(db: Session, base_url: str) -> str:
    db.execute(delete(RegistrationLink).where(RegistrationLink.expires_at < now()))
    secret = new_secret()
    db.add(RegistrationLink(digest=digest(secret), expires_at=now() + LIFETIME))
    return f"{base_url.rstrip('/')}/lti/register/{secret}"


def count_unused(db: Session) -> int:
    return db.scalar(select(func.count()).where(_is_unused())) or 0


def revoke_unused(db: Session) -> int:
    return len(
        db.scalars(delete(RegistrationLink).where(_is_unused()).returning(RegistrationLink.digest)).all()
    )


def registered_by(site: Site, secret: str, request: discovery.Request) -> Platform | None:
    """The platform that this very request registered, or None if the link is unused. Otherwise it refuses."""
    with site.read() as db:
        link = db.get(RegistrationLink, digest(secret))
    if not link or link.expires_at < now() or link.request_digest not in (None, digest(repr(request))):
        raise NotFound(_SPENT)
    return link.platform


def register(site: Site, secret: str, request: discovery.Request) -> None:
    """Registers the platform, and spends the link. A repeat of the request waits for the first to end."""
    for _ in range(WAITS):
        if registered_by(site, secret, request):
            return
        with _claim(site, secret) as is_ours:
            if is_ours:
                return _attempt(site, secret, request)
        time.sleep(WAIT_SECONDS)
    raise Conflict("another registration with this link is under way; try again in a minute")


@contextmanager
def _claim(site: Site, secret: str) -> Iterator[bool]:
    """Whether this request may call the platform. Canvas would make a developer key for each that did."""
    link, until = update(RegistrationLink).filter_by(digest=digest(secret)), now() + LONGEST_ATTEMPT
    is_free = RegistrationLink.busy_until.is_(None) | (RegistrationLink.busy_until < now())
    claim = link.where(_is_unused(), is_free).values(busy_until=until)
    with site.write() as db:
        is_ours = bool(db.scalar(claim.returning(RegistrationLink.digest)))
    try:
        yield is_ours
    finally:
        if is_ours:
            with site.write() as db:
                db.execute(link.filter_by(busy_until=until).values(busy_until=None))


def _attempt(site: Site, secret: str, request: discovery.Request) -> None:
    configuration = discovery.read_configuration(site.settings, request)
    try:
        platform = discovery.register_tool(site.settings, request, configuration)
        with site.write() as db:
            _add(db, platform)
            spend = update(RegistrationLink).filter_by(digest=digest(secret)).where(_is_unused())
            spend = spend.values(platform_id=platform.id, request_digest=digest(repr(request)))
            if not db.scalar(spend.returning(RegistrationLink.digest)):
                raise NotFound(_SPENT)
    except Refusal as refusal:
        remedy = "If this added a new gamegrader to the platform's tools, delete it there"
        raise type(refusal)(f"{refusal}. {remedy}") from None


def _add(db: Session, platform: Platform) -> None:
    """The client id must be new under every issuer, or we would sign for the newcomer in another's name."""
    taken = Conflict(f"the client id “{platform.client_id}” is registered here already, and stays as it is")
    if db.scalar(select(Platform.id).filter_by(client_id=platform.client_id)):
        raise taken
    db.add(platform)
    try:
        db.flush()
    except IntegrityError:
        raise taken from None


def _is_unused() -> ColumnElement[bool]:
    return RegistrationLink.platform_id.is_(None) & (RegistrationLink.expires_at >= now())
