"""Asking the campus's OpenID Connect provider who someone is. authlib is heavy, so import this late."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.base_client.errors import InvalidIDTokenError, MismatchingIssuerError
from authlib.integrations.requests_client import OAuth2Session
from joserfc.errors import JoseError

from gamegrader.grader.access.campus import RETURN_PATH, Person
from gamegrader.grader.support.errors import Forbidden, Unavailable
from gamegrader.grader.support.settings import Settings, is_private_transport

TIMEOUT_SECONDS, CLOCK_SKEW_SECONDS, KEPT_SECONDS = 5.0, 120, 300
_TOKEN_FAULTS = {
    "expired_token": "its token has expired",
    "bad_signature": "its token has a wrong signature",
    "invalid_key_id": "its token is signed with a key that the provider does not publish",
    "exp": "its token has expired",
    "iat": "the provider's clock is minutes ahead of ours",
    "nbf": "the provider's clock is minutes ahead of ours",
    "iss": "its token is from another issuer",
    "aud": "its token is for another site",
    "azp": "its token is for another site",
    "nonce": "its token belongs to another sign-in",
}
_ERRORS = {
    "access_denied": "you or the provider cancelled it",
    "invalid_grant": "its code has expired or has been used",
    "invalid_client": "the provider does not accept this site's client id and secret",
}


class Refused(Forbidden):
    def __init__(self, cause: str) -> None:
        super().__init__(f"the sign-in was refused: {cause}")
        self.cause = cause


class Attempt(NamedTuple):
    """What a browser keeps while it is at the provider."""

    state: str
    nonce: str
    verifier: str


class _Client(OAuth2Mixin[requests.Response], OpenIDMixin, BaseApp[requests.Response]):
    client_cls = OAuth2Session


def begin(settings: Settings, ask_again: bool) -> tuple[str, Attempt]:
    """Where to send the browser. With `ask_again`, the provider does not rely on its own session."""
    with _provider_errors():
        prompt = {"prompt": "login"} if ask_again else {}
        made = _client(settings).create_authorization_url(return_url(settings), **prompt)
    return made["url"], Attempt(made["state"], made["nonce"], made["code_verifier"])


def finish(settings: Settings, attempt: Attempt, code: str) -> Person:
    """Exchanges the code that the browser brought back, and checks the token."""
    with _provider_errors():
        client = _client(settings)
        token = client.fetch_access_token(return_url(settings), code=code, code_verifier=attempt.verifier)
        if not (claims := client.parse_id_token(token, attempt.nonce, leeway=CLOCK_SKEW_SECONDS)):
            raise Refused("the provider sent no ID token")
        person = Person.of(settings, claims)
        # Many providers keep most claims out of the token.
        if not (person.student_value and person.email) and "userinfo_endpoint" in client.server_metadata:
            person = Person.of(settings, claims, client.userinfo(token={**token, "userinfo": claims}))
    return person


def check(settings: Settings) -> Mapping[str, Any]:
    """The provider's description, once it has given its keys and has not turned down our secret."""
    with _provider_errors():
        client = _discover(settings)
        if not client.fetch_jwk_set()["keys"]:
            raise Unavailable("the provider publishes no keys")
        try:
            # A provider looks at who is asking before it looks at the code.
            client.fetch_access_token(return_url(settings), code="none", code_verifier="none" * 12)
        except AuthlibBaseError as error:
            if error.error in ("invalid_client", "unauthorized_client"):
                raise
    return client.server_metadata


def return_url(settings: Settings) -> str:
    return settings.base_url.rstrip("/") + RETURN_PATH


def refusal_of(error: object) -> Refused:
    """For a provider's error code. Its description is left out: anyone can put one in an address."""
    code = error if isinstance(error, str) and re.fullmatch(r"[a-z_]{1,40}", error) else "an error"
    return Refused(_ERRORS.get(code, f"the provider answered with {code}"))


def _client(settings: Settings) -> _Client:
    """A process keeps the provider's description and keys for a few minutes."""
    return _kept(settings, int(time.monotonic() // KEPT_SECONDS))


@lru_cache(maxsize=1)
def _kept(settings: Settings, period: int) -> _Client:
    return _discover(settings)


def _discover(settings: Settings) -> _Client:
    client = _Client(
        FrameworkIntegration("campus"),
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret,
        server_metadata_url=f"{str(settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration",
        issuer=settings.oidc_issuer,
        client_kwargs={
            "scope": settings.oidc_scopes,
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    described = client.load_server_metadata()
    for name in ("authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint"):
        is_used = name in described or name != "userinfo_endpoint"
        if is_used and not is_private_transport(described.get(name, "")):
            raise Unavailable(f"the provider gives no https address as its {name}")
    return client


@contextmanager
def _provider_errors() -> Iterator[None]:
    """Says what went wrong in our own words, since a provider's can quote a secret."""
    try:
        yield
    except InvalidIDTokenError as error:
        fault = getattr(error.__cause__, "claim", None) or error.error
        raise Refused(_TOKEN_FAULTS.get(str(fault), "its token is malformed")) from None
    except MismatchingIssuerError:
        raise Unavailable(
            "the provider's issuer is not exactly GAMEGRADER_OIDC_ISSUER; even a final slash counts"
        ) from None
    except AuthlibBaseError as error:
        raise refusal_of(error.error) from None
    except requests.Timeout:
        raise Unavailable(f"the provider did not answer within {TIMEOUT_SECONDS:g} seconds") from None
    except requests.exceptions.SSLError:
        raise Unavailable("the provider's TLS certificate is not trusted") from None
    except requests.ConnectionError:
        raise Unavailable("the provider could not be reached") from None
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "")
        raise Unavailable(f"the provider answered with the status {status}") from None
    except (requests.RequestException, JoseError, LookupError, TypeError, ValueError, AttributeError):
        raise Unavailable("the provider's answer made no sense") from None
