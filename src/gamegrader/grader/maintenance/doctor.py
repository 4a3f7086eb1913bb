"""`gamegrader doctor`: checks of an installation, each with what to do if it fails."""

import shutil
from collections.abc import Iterator
from datetime import UTC
from importlib.util import find_spec
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from gamegrader.generators import registry
from gamegrader.generators.sandbox.cache import NoSandbox, cached_guest
from gamegrader.grader.access import accounts, campus
from gamegrader.grader.db import migrate
from gamegrader.grader.db.models import LIVE, QUEUES, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.mail import smtp
from gamegrader.grader.maintenance import metrics, sandbox
from gamegrader.grader.paper.typesetting import missing_fonts
from gamegrader.grader.support.errors import Refusal, Unavailable
from gamegrader.grader.support.times import now
from gamegrader.grader.worker.sweeper import LONGEST_HEALTHY_WAIT

LEAST_FREE, LITTLE_FREE = 20 * 2**20, 2**30
MOST_CLOCK_SECONDS = 2
_SCRIPTS = "Жαبאक漢한"

Severity = Literal["ok", "warning", "failed"]


class Finding(NamedTuple):
    severity: Severity
    subject: str
    message: str


def check_ready(site: Site) -> None:
    """Raises `Unavailable` unless a submission could be stored now. That needs no Redis and no worker."""
    with site.writer.begin() as connection:
        if migrate.revision(connection) != migrate.latest():
            raise Unavailable("another version of gamegrader has migrated the database; restart this one")
        if site.settings.database_url and connection.scalar(text("SHOW transaction_read_only")) == "on":
            raise Unavailable("the database is read-only")
    if not site.settings.database_url and _free_bytes(site) < LEAST_FREE:
        raise Unavailable("the database's disk is full")


def examine(site: Site) -> Iterator[Finding]:
    try:
        check_ready(site)
        yield Finding("ok", "database", f"{site.writer.dialect.name}, schema {migrate.latest()}")
    except Unavailable as error:
        yield Finding("failed", "database", str(error))
    with site.read() as db:
        yield from _postgresql(db) if site.settings.database_url else _sqlite(site, db)
        yield from _queues(site, db)
        yield from _content(site, db)
        yield _sandbox(sandbox.is_needed(db))
    yield _address(site)
    yield _mail(site)
    if site.settings.oidc_issuer:
        yield from _campus(site)
    fault = "numba is missing, so Hex and Go are slow"
    yield _finding(not find_spec("numba"), "warning", "solvers", fault, "compiled")
    fonts = ", ".join(missing_fonts(_SCRIPTS))
    fault = f"some names will not print without {fonts}"
    yield _finding(fonts, "warning", "fonts", fault, "the usual scripts print")


def _finding(is_wrong: object, severity: Severity, subject: str, fault: str, otherwise: str) -> Finding:
    return Finding(severity, subject, fault) if is_wrong else Finding("ok", subject, otherwise)


def _free_bytes(site: Site) -> int:
    return shutil.disk_usage(site.settings.home.expanduser()).free


def _sqlite(site: Site, db: Session) -> Iterator[Finding]:
    verdict, free = db.scalar(text("PRAGMA quick_check(1)")), _free_bytes(site)
    yield _finding(verdict != "ok", "failed", "integrity", f"{verdict}; restore a backup", "no damage")
    yield Finding("warning" if free < LITTLE_FREE else "ok", "disk", f"{free >> 20:,} MB free")


def _postgresql(db: Session) -> Iterator[Finding]:
    apart = abs((db.scalars(select(func.clock_timestamp())).one().astimezone(UTC) - now()).total_seconds())
    fault = f"this machine and the database are {apart:.0f} s apart; deadlines and leases need them in step"
    yield _finding(apart > MOST_CLOCK_SECONDS, "failed", "clock", fault, "in step with the database")
    is_unsafe = "off" in (db.scalar(text("SHOW fsync")), db.scalar(text("SHOW synchronous_commit")))
    fault = "fsync or synchronous_commit is off, so a power cut could lose accepted answers"
    yield _finding(is_unsafe, "warning", "durability", fault, "commits reach the disk")


def _queues(site: Site, db: Session) -> Iterator[Finding]:
    if site.broker:
        cause = site.broker.fault()
        fault = f"it is not answering ({cause}); answers are taken, and marked once it is back"
        yield _finding(cause is not None, "failed", "redis", fault, "answering")
    for queue in QUEUES:
        depth, age, _, failed = metrics.backlog(db, queue)
        if age > LONGEST_HEALTHY_WAIT.total_seconds():
            fault = f"{depth:,} waiting, the oldest for {age / 60:.0f} minutes; is a worker running?"
            yield Finding("failed" if queue == LIVE else "warning", f"queue {queue}", fault)
        else:
            fault = f"{failed:,} given up on in the last day; the workers' log has the cause"
            yield _finding(failed, "warning", f"queue {queue}", fault, f"{depth:,} waiting")
    if metrics.platform_failures(db):
        fault = "some grades have not been taken; see each course's Platform page"
        yield Finding("warning", "platforms", fault)


def _content(site: Site, db: Session) -> Iterator[Finding]:
    missing = ", ".join(sorted(set(db.scalars(select(Question.problem))) - set(registry.problem_types())))
    fault = f"assignments need {missing}; install it"
    yield _finding(missing, "failed", "problem types", fault, "all installed")
    exists = accounts.has_administrator(db, site.settings)
    fault = "none who can sign in; `gamegrader admin-link` prints a link that makes one"
    yield _finding(not exists, "warning", "administrator", fault, "exists")


def _sandbox(is_needed: bool) -> Finding:
    try:
        is_built = bool(cached_guest())
    except NoSandbox as error:
        return Finding("failed" if is_needed else "warning", "sandbox", str(error))
    fault = "code questions need it, and it is not built; run `gamegrader build-sandbox`"
    state = "built" if is_built else "not built, and no question needs it"
    return _finding(is_needed and not is_built, "warning", "sandbox", fault, state)


def _address(site: Site) -> Finding:
    url = urlsplit(base_url := site.settings.base_url)
    if url.hostname in ("127.0.0.1", "localhost"):
        return Finding("warning", "address", "links work only on this machine; set GAMEGRADER_BASE_URL")
    if url.scheme != "https":
        return Finding("failed", "address", f"{base_url} is not https, so passwords travel in the clear")
    fault = "everyone seems to come from the proxy's address; set GAMEGRADER_PROXY"
    return _finding(not site.settings.proxy, "warning", "address", fault, base_url)


def _campus(site: Site) -> Iterator[Finding]:
    from gamegrader.grader.access import openid

    settings, subject = site.settings, "campus sign-in"
    try:
        described = openid.check(settings)
    except Refusal as error:
        yield Finding("failed", subject, error.cause if isinstance(error, openid.Refused) else str(error))
    else:
        yield Finding("ok", subject, f"the provider answers; it must allow {openid.return_url(settings)}")
        for listing, needed in {
            "code_challenge_methods": ["S256"],
            "token_endpoint_auth_methods": ["client_secret_basic"],
            "scopes": settings.oidc_scopes.split(),
            "claims": sorted({settings.oidc_claim, settings.staff_claim}),
        }.items():
            # A provider need not list any of these.
            offered = described.get(f"{listing}_supported") or needed
            if missing := ", ".join(name for name in needed if name not in offered):
                fault = f"the provider does not list {missing} in {listing}_supported"
                yield Finding("warning", subject, fault)
    with site.read() as db:
        if count := campus.count_unmatchable(db, settings):
            fault = f"{count:,} on the rosters cannot use it: students need their {settings.oidc_match}"
            yield Finding("warning", subject, f"{fault}, and staff their email")


def _mail(site: Site) -> Finding:
    if not site.settings.smtp_url:
        so = ", so staff hand out invitations" if site.settings.has_passwords else ""
        return Finding("ok", "mail", f"not set up{so}")
    try:
        with smtp.connection(site.settings):
            return Finding("ok", "mail", "the server answers")
    except Refusal as error:
        return Finding("failed", "mail", str(error))
