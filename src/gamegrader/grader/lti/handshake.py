"""The two steps of a launch: login and verification. PyJWT checks tokens, as pylti1p3 allows no skew."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import jwt
from pylti1p3.exception import LtiException
from pylti1p3.message_validators import get_validators
from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError

from gamegrader.grader.db.models import Platform, SpentNonce
from gamegrader.grader.db.site import Site
from gamegrader.grader.lti.connection import (
    CLOCK_SKEW_SECONDS,
    MALFORMED,
    PlatformError,
    PlatformSession,
    platform_errors,
)
from gamegrader.grader.lti.messages import CLAIM, Launch
from gamegrader.grader.lti.platforms import ANY_DEPLOYMENT
from gamegrader.grader.support.errors import Forbidden
from gamegrader.grader.support.times import now

LIFETIME = timedelta(minutes=10)
KEYS_KEPT, BETWEEN_FETCHES = timedelta(hours=1), timedelta(seconds=15)
_NO_KEY = "we do not have its public key yet, and will ask again in a few seconds"
_CAUSES: Mapping[type[Exception], str] = {
    jwt.DecodeError: "its token is malformed",
    jwt.ExpiredSignatureError: "its token has expired",
    jwt.ImmatureSignatureError: "the platform's clock is minutes ahead of ours",
    jwt.InvalidIssuerError: "its issuer is not the platform that began it",
    jwt.InvalidAudienceError: "its audience is not this tool",
    jwt.PyJWKClientError: _NO_KEY,
    jwt.PyJWKSetError: _NO_KEY,
}


class Refused(Forbidden):
    def __init__(self, cause: str) -> None:
        remedy = "Open it again from your course"
        super().__init__(f"this launch was refused: {cause}. Nobody was signed in. {remedy}")


def authorisation_url(
    platform: Platform, login: Mapping[str, str], launch_url: str, state: str, nonce: str
) -> str:
    query = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
    query |= {"client_id": platform.client_id, "redirect_uri": launch_url, "state": state, "nonce": nonce}
    query |= {name: login[name] for name in ("login_hint", "lti_message_hint") if name in login}
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


def verify(site: Site, platform_id: int, nonce: str, id_token: str) -> Launch:
    """Checks a launch's token and spends its nonce. The id and nonce are from the state that we issued."""
    with site.read() as db:
        if not (platform := db.get(Platform, platform_id)):
            raise Refused("its platform is no longer registered")
    try:
        claims = jwt.decode(
            id_token,
            _KeyClient(site, platform).get_signing_key_from_jwt(id_token).key,
            ["RS256", "RS384", "RS512"],
            {"require": ["exp", "iat", "sub"], "verify_iat": False},
            audience=platform.client_id,
            issuer=[platform.issuer],  # PyJWT 2.10.0 takes any part of a lone string.
            leeway=CLOCK_SKEW_SECONDS,
        )
        _check_message(platform, claims, nonce)
        launch = Launch.of(platform.id, claims)
    except (jwt.PyJWTError, LtiException) as error:
        raise Refused(_CAUSES.get(type(error)) or str(error)[:300].rstrip(".")) from None
    except MALFORMED:
        raise Refused("its token is malformed") from None
    try:
        with site.write() as db:
            db.execute(delete(SpentNonce).where(SpentNonce.at < now() - 2 * LIFETIME))
            db.add(SpentNonce(nonce=nonce))
    except IntegrityError:
        raise Refused("it has been used already") from None
    return launch


def _check_message(platform: Platform, claims: Mapping[str, Any], nonce: str) -> None:
    ours = platform.client_id
    if claims["aud"] not in (ours, [ours]) or claims.get("azp", ours) != ours:
        raise jwt.InvalidAudienceError
    if claims.get("nonce") != nonce:
        raise Refused("its nonce belongs to another launch")
    deployment = claims[f"{CLAIM}deployment_id"]
    if deployment not in platform.deployments and ANY_DEPLOYMENT not in platform.deployments:
        raise Refused(f"its deployment ID, “{str(deployment)[:200]}”, is not registered here")
    for validator in get_validators():  # type: ignore[no-untyped-call]
        if validator.can_validate(claims):
            validator.validate(claims)


class _KeyClient(jwt.PyJWKClient):
    """A platform's public keys, cached in the database so that launches seldom wait for it."""

    def __init__(self, site: Site, platform: Platform) -> None:
        super().__init__(platform.keys_url, cache_jwk_set=False)
        self.site, self.platform = site, platform

    def get_jwk_set(self, refresh: bool = False) -> jwt.PyJWKSet:
        platform = self.platform
        is_needed = refresh or not platform.keys
        is_old = not platform.keys_asked_at or now() - platform.keys_asked_at > KEYS_KEPT
        if (is_needed or is_old) and self._claim_fetch():
            # The keys that we have still serve while the platform is down.
            with nullcontext() if is_needed else suppress(PlatformError), platform_errors():
                listed = PlatformSession(platform).get(self.uri).json()["keys"]
                platform.keys = [key for key in listed if key.get("kty") == "RSA"]
            with self.site.write() as db:
                db.execute(update(Platform).filter_by(id=platform.id).values(keys=platform.keys))
        return jwt.PyJWKSet(platform.keys)

    def _claim_fetch(self) -> bool:
        """Whether this request may fetch the keys. Only one does, so a slow platform ties up one thread."""
        is_due = Platform.keys_asked_at.is_(None) | (Platform.keys_asked_at < now() - BETWEEN_FETCHES)
        turn = update(Platform).filter_by(id=self.platform.id).where(is_due).values(keys_asked_at=now())
        with self.site.write() as db:
            return bool(db.scalar(turn.returning(Platform.id)))
