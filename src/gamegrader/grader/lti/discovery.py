"""The two calls of LTI Dynamic Registration: reading a platform's configuration, and sending it ours.

pylti1p3's helper is not used, since it posts to whatever the configuration names and checks no issuer.
"""

import re
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from gamegrader.grader.db.models import Platform
from gamegrader.grader.lti import platforms
from gamegrader.grader.lti.connection import LimitedSession, PlatformError, platform_errors, summary
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import from_json
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.validation import Model, validate

LARGEST_REPLY = 2**20
_PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_CANVAS = "https://canvas.instructure.com/lti/"

_Id = Annotated[str, Field(max_length=255, pattern=r"^[!-~]+$")]


class Request(NamedTuple):
    """What a platform adds to a registration link when it opens it."""

    openid_configuration: str
    registration_token: str


class _Product(BaseModel):
    product_family_code: str = ""
    account_domain: _Id | None = Field(None, alias=f"{_CANVAS}account_domain")


class Configuration(BaseModel):
    issuer: platforms.Address
    authorization_endpoint: platforms.Address
    token_endpoint: platforms.Address
    jwks_uri: platforms.Address
    registration_endpoint: platforms.Address
    product: _Product = Field(alias=_PLATFORM)

    @property
    def is_canvas(self) -> bool:
        return self.product.product_family_code == "canvas"

    @property
    def address(self) -> str:
        """Where its rosters and grades are. Canvas's issuer and sign-in host are shared by every school."""
        if not self.is_canvas:
            return self.issuer.rstrip("/")
        endpoint = urlsplit(self.registration_endpoint)
        return f"{endpoint.scheme}://{self.product.account_domain or endpoint.netloc}"


class _Tool(BaseModel, coerce_numbers_to_str=True):
    deployment_id: _Id | None = None


class _Client(BaseModel, coerce_numbers_to_str=True):
    client_id: _Id
    tool: _Tool = Field(_Tool(), alias=_TOOL)


def read_configuration(settings: Settings, request: Request) -> Configuration:
    url = request.openid_configuration
    _check_urls(settings, url)
    if not re.fullmatch(r"[!-~]*", request.registration_token):
        raise Refusal("the platform's registration token is malformed")
    found = _call(request, "GET", url, Configuration, "configuration")
    # Any Canvas may call itself by Instructure's issuer, whichever host it is on.
    if platforms.origin(found.issuer) != platforms.origin(url) and found.issuer != platforms.CANVAS_ISSUER:
        raise Refusal(f"the platform at {platforms.origin(url)} gives {found.issuer} as its issuer")
    # One key of ours signs for all platforms, so with another's token URL it would be sent that one's tokens.
    if platforms.origin(found.token_endpoint) != platforms.origin(found.jwks_uri):
        raise Refusal("the platform's keys and its token URL are on different hosts; register it by hand")
    endpoints = found.authorization_endpoint, found.token_endpoint, found.jwks_uri
    _check_urls(settings, found.address, found.registration_endpoint, *endpoints)
    return found


def register_tool(settings: Settings, request: Request, found: Configuration) -> Platform:
    """Adds gamegrader to the platform's tools, and returns the platform's row, which is not yet stored."""
    ours = _our_configuration(settings.base_url, found.is_canvas)
    client = _call(request, "POST", found.registration_endpoint, _Client, "registration", ours)
    return Platform(
        address=found.address,
        issuer=found.issuer,
        client_id=client.client_id,
        # Canvas names none here. It makes one each time that the tool is installed in an account or a course.
        deployments=[client.tool.deployment_id or platforms.ANY_DEPLOYMENT],
        auth_url=found.authorization_endpoint,
        token_url=found.token_endpoint,
        keys_url=found.jwks_uri,
    )


def _check_urls(settings: Settings, *urls: str) -> None:
    """Plain http on this machine is for trials. On a public server it would open the machine's own ports."""
    for url in urls:
        if not platforms.is_secure(url) or (settings.is_secure and not url.startswith("https:")):
            raise Refusal(f"the platform named “{url[:200]}”, which is not an https address")


def _call(request: Request, method: str, url: str, reply: type[Model], what: str, body: Any = None) -> Model:
    headers = {"Accept": "application/json"}
    if request.registration_token:
        headers["Authorization"] = f"Bearer {request.registration_token}"
    with platform_errors(), LimitedSession(LARGEST_REPLY) as session:
        response = session.request(method, url, headers=headers, json=body)
    if not response.ok:
        raise PlatformError(f"the platform refused our {what} request ({summary(response)})")
    try:
        return validate(reply, from_json(response.content), what)
    except ValueError:
        raise PlatformError(f"the platform's answer to our {what} request is not JSON") from None
    except Refusal as refusal:
        raise PlatformError(f"the platform's answer cannot be used ({refusal})") from None


def _our_configuration(base_url: str, is_canvas: bool) -> dict[str, Any]:
    urls = platforms.our_urls(base_url)
    opening: dict[str, Any] = {"type": "LtiResourceLinkRequest", "target_link_uri": urls["launch"]}
    picking: dict[str, Any] = {"type": "LtiDeepLinkingRequest", "target_link_uri": urls["pick"]}
    tool: dict[str, Any] = {
        "domain": urlsplit(base_url).netloc,
        "description": platforms.DESCRIPTION,
        "target_link_uri": urls["launch"],
        "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
    }
    if is_canvas:
        tool[f"{_CANVAS}privacy_level"] = "public"
        picking["placements"] = [f"{_CANVAS}assignment_selection", f"{_CANVAS}link_selection"]
        opening |= {
            "placements": [f"{_CANVAS}course_navigation"],
            f"{_CANVAS}course_navigation/default_enabled": False,
            f"{_CANVAS}display_type": "new_window",
        }
    return {
        "application_type": "web",
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": "gamegrader",
        "initiate_login_uri": urls["login"],
        "redirect_uris": [urls["launch"]],
        "jwks_uri": urls["jwks"],
        "scope": " ".join(platforms.SCOPES),
        _TOOL: tool | {"messages": [message | {"label": "gamegrader"} for message in (opening, picking)]},
    }
