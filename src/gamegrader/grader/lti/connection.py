"""HTTP calls to a platform. pylti1p3 sets no timeout and follows any address, so we give it a session."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import urljoin

import requests
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from gamegrader.grader.db.models import Platform
from gamegrader.grader.db.site import Site
from gamegrader.grader.lti import keys, platforms
from gamegrader.grader.support.errors import Refusal

TIMEOUT_SECONDS = 10.0
LARGEST_REPLY = 32 * 2**20
"""Moodle sends a whole roster in one reply."""
LONGEST_REASON = 300
CLOCK_SKEW_SECONDS = 120
"""How far a platform's clock may be from ours."""
MALFORMED = LookupError, TypeError, ValueError, AttributeError
"""What reading a platform's JSON raises if it has the wrong shape."""


class PlatformError(Refusal):
    status = 502

    def __init__(self, reason: str, platform_status: int | None = None) -> None:
        super().__init__(reason)
        self.platform_status = platform_status
        """The status that a roster or grade service answered with, if it was reached."""


class Throttled(PlatformError):
    """The platform turned the call away unread, because of its rate limit."""


class LimitedSession(requests.Session):
    """A session with a timeout, no redirects, and a limit on the size of a reply."""

    def __init__(self, largest_reply: int) -> None:
        super().__init__()
        self.largest_reply, self.headers["User-Agent"] = largest_reply, "gamegrader"
        self.hooks["response"].append(self._read_body)

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        response = super().send(request, **options | {"timeout": TIMEOUT_SECONDS, "allow_redirects": False})
        if response.is_redirect:
            target = response.headers["Location"][:200]
            raise PlatformError(f"the platform redirected {str(request.url)[:200]} to {target}")
        if _is_rate_limit(response):
            raise Throttled("the platform has had too many calls, and wants us to wait")
        return response

    def _read_body(self, response: requests.Response, **_: Any) -> None:
        """A hook runs before requests reads the body itself, which it does with no limit."""
        body = bytearray()
        for chunk in response.iter_content(2**16):
            body += chunk
            if len(body) > self.largest_reply:
                response.close()
                raise PlatformError(f"the platform's answer is over {self.largest_reply >> 20} MB")
        response._content = bytes(body)


class PlatformSession(LimitedSession):
    """A session that calls only the platform's registered hosts."""

    def __init__(self, platform: Platform) -> None:
        super().__init__(LARGEST_REPLY)
        self.platform = platform

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        request.url = platforms.on_registered_host(self.platform, request.url or "")
        if not platforms.is_registered_host(self.platform, request.url):
            named = request.url[:200]
            raise Refusal(f"the platform named {named}, which is on none of the hosts registered for it")
        response = super().send(request, **options)
        # The library knows one spelling of a link to the next page, and would take any other for the end.
        if following := response.links.get("next"):
            response.headers["Link"] = f'<{urljoin(response.url, following["url"])}>; rel="next"'
        return response


def _is_rate_limit(response: requests.Response) -> bool:
    is_canvas_limit = response.status_code == HTTPStatus.FORBIDDEN and "Rate Limit Exceeded" in response.text
    return is_canvas_limit or response.status_code == HTTPStatus.TOO_MANY_REQUESTS


class Connector(ServiceConnector):
    def __init__(self, site: Site, platform: Platform) -> None:
        super().__init__(registration(site, platform), PlatformSession(platform))
        self._tokens: dict[str, tuple[str, float]] = {}

    def encode_jwt(self, message: dict[str, Any], private_key: str, headers: dict[str, str]) -> str:
        return super().encode_jwt(allowing_for_skew(message), private_key, headers)

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expiry = self._tokens.get(scope_key, (None, 0))
        return token if time.monotonic() < expiry else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in) / 2


def allowing_for_skew(claims: dict[str, Any]) -> dict[str, Any]:
    """Widens a token's times, so that a platform whose clock differs from ours accepts it."""
    return claims | {"iat": claims["iat"] - CLOCK_SKEW_SECONDS, "exp": claims["exp"] + CLOCK_SKEW_SECONDS}


def registration(site: Site, platform: Platform) -> Registration:
    key, tool = keys.signing(site), Registration()
    tool.set_issuer(platform.issuer).set_client_id(platform.client_id).set_auth_token_url(platform.token_url)
    return tool.set_tool_private_key(key.private_pem).set_tool_public_key(key.public_pem)


def summary(response: requests.Response) -> str:
    """A reply's status and the start of its body, on one line."""
    said = " ".join(response.text[:LONGEST_REASON].split())
    return f"{response.status_code} {response.reason}{': ' if said else ''}{said}"


@contextmanager
def platform_errors() -> Iterator[None]:
    """Turns whatever goes wrong in a call into a `PlatformError` with a message for staff."""
    try:
        yield
    except LtiServiceException as error:
        response, words = error.response, summary(error.response)
        if "Authorization" not in response.request.headers:
            raise PlatformError(f"the platform gave us no access token ({words})") from None
        raise PlatformError(f"the platform answered {words}", response.status_code) from None
    except requests.Timeout:
        raise PlatformError(f"the platform did not answer within {TIMEOUT_SECONDS:g} seconds") from None
    except requests.exceptions.SSLError:
        raise PlatformError("the platform's TLS certificate is not trusted") from None
    except requests.ConnectionError:
        raise PlatformError("the platform could not be reached") from None
    except (requests.RequestException, LtiException, *MALFORMED) as error:
        raise PlatformError(f"the platform's answer made no sense ({str(error)[:LONGEST_REASON]})") from None
