"""The two steps of a launch. The library neither spends a nonce nor checks the whole audience, so we do."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import jwt
from pylti1p3.cookie import CookieService
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration
from pylti1p3.request import Request
from pylti1p3.session import SessionService
from pylti1p3.tool_config.abstract import ToolConfAbstract
from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError

from gamegrader.grader.database import now
from gamegrader.grader.errors import Forbidden
from gamegrader.grader.lti.connection import Failed, Line, calling
from gamegrader.grader.lti.messages import Launch
from gamegrader.grader.lti.models import Platform, SpentNonce
from gamegrader.grader.site import Site

LIFETIME = timedelta(minutes=10)
KEYS_KEPT, BETWEEN_FETCHES = timedelta(hours=1), timedelta(seconds=15)


class Refused(Forbidden):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"this launch was refused: {cause}. Nobody was signed in. Open it again from your course"
        )


def authorisation_url(
    platform: Platform, asked: Mapping[str, str], launch_url: str, state: str, nonce: str
) -> str:
    query = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
    query |= {"client_id": platform.client_id, "redirect_uri": launch_url, "state": state, "nonce": nonce}
    query |= {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


def verify(site: Site, platform_id: int, nonce: str, id_token: str) -> Launch:
    """The first two are those of the state that we gave the browser."""
    with site.read() as db:
        if not (platform := db.get(Platform, platform_id)):
            raise Refused("its platform is no longer registered")
    try:
        claims = jwt.decode(id_token, options={"verify_signature": False})
        _check_parties(platform, claims, nonce)
        keys = _keys(site, platform, jwt.get_unverified_header(id_token).get("kid"))
        _Message(id_token, _OnePlatform(platform, keys)).check()  # type: ignore[abstract]
        launch = Launch.of(platform.id, claims)
    except LtiException as error:
        is_old = isinstance(error.__cause__, jwt.ExpiredSignatureError)
        raise Refused("its token has expired" if is_old else str(error)[:300].rstrip(".")) from None
    except (jwt.PyJWTError, LookupError, TypeError, ValueError, AttributeError):
        raise Refused("its token is malformed") from None
    try:
        with site.write() as db:
            db.execute(delete(SpentNonce).where(SpentNonce.at < now() - 2 * LIFETIME))
            db.add(SpentNonce(nonce=nonce))
    except IntegrityError:
        raise Refused("it has been used already") from None
    return launch


def _check_parties(platform: Platform, claims: Mapping[str, Any], nonce: str) -> None:
    if claims.get("iss") != platform.issuer:
        raise Refused("its issuer is not the platform that began it")
    ours = platform.client_id
    if claims.get("aud") not in (ours, [ours]) or claims.get("azp", ours) != ours:
        raise Refused("its audience is not this tool")
    if claims.get("nonce") != nonce:
        raise Refused("its nonce belongs to another launch")


def _keys(site: Site, platform: Platform, kid: object) -> list[Any]:
    """One request at a time asks, so a slow platform cannot tie up the threads that take answers."""
    is_known = any(key["kid"] == kid for key in platform.keys)
    if is_known and platform.keys_asked_at and now() - platform.keys_asked_at < KEYS_KEPT:
        return platform.keys
    own = update(Platform).filter_by(id=platform.id)
    is_due = Platform.keys_asked_at.is_(None) | (Platform.keys_asked_at < now() - BETWEEN_FETCHES)
    with site.write() as db:
        if not db.scalar(own.where(is_due).values(keys_asked_at=now()).returning(Platform.id)):
            if not is_known:
                raise Refused("we do not have its public key yet, and will ask again in a few seconds")
            return platform.keys
    # A key that we already have still serves while the platform is down.
    with suppress(Failed) if is_known else nullcontext(), calling():
        listed = Line(platform).get(platform.keys_url).json()["keys"]
        platform.keys = [key for key in listed if key.get("kid") and key.get("kty") == "RSA"]
    with site.write() as db:
        db.execute(own.values(keys=platform.keys))
    return platform.keys


class _OnePlatform(ToolConfAbstract[Any]):
    def __init__(self, platform: Platform, keys: list[Any]) -> None:
        self.platform, self.keys = platform, keys

    def find_registration_by_issuer(self, iss: str, *args: Any, **kwargs: Any) -> Registration:
        return Registration().set_client_id(self.platform.client_id).set_key_set({"keys": self.keys})

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment | None:
        return Deployment() if deployment_id in self.platform.deployments else None


class _Message(MessageLaunch[Any, Any, Any, Any]):
    def __init__(self, id_token: str, platform: _OnePlatform) -> None:
        request = Request()  # type: ignore[abstract]
        cookies = CookieService()  # type: ignore[abstract]
        super().__init__(request, platform, session_service=SessionService(request), cookie_service=cookies)
        self.id_token = id_token

    def _get_request_param(self, key: str) -> str:
        return self.id_token

    def check(self) -> None:
        # A platform whose clock is a second ahead would otherwise fail every launch.
        self.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp", "iat"]})
        self.set_auto_validation(False).validate_jwt_format().validate_registration()
        self.validate_jwt_signature().validate_deployment().validate_message()
