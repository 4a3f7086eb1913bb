"""Registering a platform, and what its administrator must be told of us."""

import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.database import assign
from gamegrader.grader.db.models import Link, Platform
from gamegrader.grader.support.errors import NotFound, Refusal
from gamegrader.grader.support.settings import Settings

SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
SCOPES = COLUMNS, SCORE, MEMBERS
DESCRIPTION = "Personal problems on games and search, marked exactly."
CANVAS_ISSUER = "https://canvas.instructure.com"
ANY_DEPLOYMENT = "*"

_KNOWN_URLS = {
    "canvas": {
        "issuer": CANVAS_ISSUER,
        "auth_url": "{}/api/lti/authorize_redirect",
        "token_url": "{}/login/oauth2/token",
        "keys_url": "{}/api/lti/security/jwks",
    },
    "moodle": {
        "issuer": "{}",
        "auth_url": "{}/mod/lti/auth.php",
        "token_url": "{}/mod/lti/token.php",
        "keys_url": "{}/mod/lti/certs.php",
    },
}


def origin(url: str) -> str | None:
    """A URL's scheme, host and port, or None unless every parser would find the same host in it."""
    match = re.match(r"(?i)(https?://[a-z0-9.-]+)(?::(\d{1,5}))?(?:[/?#]\S*)?\Z", url)
    return match and match[1].lower() + (f":{match[2]}" if match[2] not in (None, "443") else "")


def is_secure(url: str) -> bool:
    if not origin(url):
        return False
    return url.startswith("https:") or urlsplit(url).hostname in ("localhost", "127.0.0.1")


def _secure(url: str) -> str:
    if not (origin(url) and url.isprintable()):
        raise ValueError("give a whole address, such as https://learn.example.edu")
    if not is_secure(url):
        raise ValueError("use https")
    return url


Address = Annotated[str, Field(max_length=500), AfterValidator(_secure)]


class NewPlatform(BaseModel, extra="forbid", str_strip_whitespace=True):
    kind: Literal["canvas", "moodle", "other"]
    address: Address = Field(description="Where people open it. Rosters and grades go only there.")
    client_id: str = Field(
        min_length=1, max_length=255, description="The platform gives it, once it has our URLs."
    )
    deployments: str = Field(
        min_length=1, description="Each deployment id, with spaces between, or `*` for any."
    )
    issuer: str | None = Field(None, max_length=500, description="The rest are known for Canvas and Moodle.")
    auth_url: Address | None = None
    token_url: Address | None = None
    keys_url: Address | None = None


def register(db: Session, given: NewPlatform) -> Platform:
    """Registers a platform. Registering a client id again replaces its settings, and keeps its courses."""
    address, settings = given.address.rstrip("/"), {}
    for name in _KNOWN_URLS["canvas"]:
        settings[name] = getattr(given, name) or _KNOWN_URLS.get(given.kind, {}).get(name, "").format(address)
        if not settings[name]:
            raise Refusal(f"{name}: this is needed for a platform other than Canvas and Moodle")
    same = select(Platform).filter_by(issuer=settings["issuer"], client_id=given.client_id)
    platform = db.scalar(same) or Platform(client_id=given.client_id)
    assign(platform, settings | {"address": address, "deployments": given.deployments.split()})
    platform.keys, platform.keys_asked_at = [], None
    db.add(platform)
    db.flush()
    return platform


def registered(db: Session) -> list[Platform]:
    return list(db.scalars(select(Platform).order_by(Platform.id)))


def remove(db: Session, platform_id: int) -> None:
    """Removes a platform. Its courses are unlinked, and keep their people and grades."""
    if not (platform := db.get(Platform, platform_id)):
        raise NotFound(f"there is no platform {platform_id}")
    db.execute(delete(Link).filter_by(platform_id=platform_id))
    db.delete(platform)


def find(db: Session, issuer: str, client_id: str | None) -> Platform:
    matches = [p for p in registered(db) if p.issuer == issuer and client_id in (None, p.client_id)]
    if len(matches) != 1:
        which = f"“{issuer[:200]}” with the client id “{(client_id or '')[:200]}”"
        raise NotFound(f"the platform {which} is not registered here; ask gamegrader's administrator")
    return matches[0]


def kind_of(platform: Platform) -> str:
    """`canvas`, `moodle` or `other`, by its token URL, whichever kind it was registered as."""
    paths = ((kind, urls["token_url"].format("")) for kind, urls in _KNOWN_URLS.items())
    return next((kind for kind, path in paths if platform.token_url.endswith(path)), "other")


def on_registered_host(platform: Platform, url: str) -> str:
    """Moves a Canvas service URL to the registered host, the only one that accepts our token."""
    if kind_of(platform) != "canvas" or is_registered_host(platform, url):
        return url
    service = re.fullmatch(r"https?://[^/?#]+(/api/lti/\S*)", url)
    return f"{origin(platform.address)}{service[1]}" if service else url


def is_registered_host(platform: Platform, url: str) -> bool:
    registered_urls = platform.address, platform.auth_url, platform.token_url, platform.keys_url
    return bool(origin(url)) and origin(url) in map(origin, registered_urls)


def our_urls(base_url: str) -> dict[str, str]:
    return {name: f"{base_url.rstrip('/')}/lti/{name}" for name in ("login", "launch", "pick", "jwks")}


def address_warnings(settings: Settings) -> list[str]:
    remedy = "set GAMEGRADER_BASE_URL to this server's public https address"
    return [] if settings.is_secure else [f"a real platform cannot use {settings.base_url}; {remedy}"]


def canvas_configuration(base_url: str) -> dict[str, object]:
    urls = our_urls(base_url)
    picking = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": urls["pick"]}
    opening = {"message_type": "LtiResourceLinkRequest", "target_link_uri": urls["launch"]}
    placements = [
        {"placement": "course_navigation", "windowTarget": "_blank", "default": "disabled"} | opening,
        {"placement": "assignment_selection"} | picking,
        {"placement": "link_selection"} | picking,
    ]
    return {
        "title": "gamegrader",
        "description": DESCRIPTION,
        "oidc_initiation_url": urls["login"],
        "target_link_uri": urls["launch"],
        "public_jwk_url": urls["jwks"],
        "scopes": list(SCOPES),
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": urlsplit(base_url).netloc,
                "privacy_level": "public",
                "settings": {"text": "gamegrader", "placements": placements},
            }
        ],
    }
