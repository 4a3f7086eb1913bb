"""Moodle and Canvas on loopback with Dynamic Registration, checking a tool as their source does.

Each then launches only what was registered: its URLs, its scopes and the personal details that it asked for.
"""

import re
import secrets
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

from flask import abort, make_response, render_template_string, request

from tests.grader.harness.learning_platform import (
    CLAIM,
    COLUMNS,
    LTI,
    MEMBERS,
    SCORE,
    Canvas,
    LearningPlatform,
)

TOOL, PRODUCT = f"{LTI}-tool-configuration", f"{LTI}-platform-configuration"
EXTENSION = "https://canvas.instructure.com/lti/"
OPENING, PICKING = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
FRAME = """<!doctype html><iframe width=900 height=600 src="{{ address }}"></iframe><script>
addEventListener("message", ({ data, origin }) => {
  if (data.subject !== "org.imsglobal.lti.close" || origin !== {{ tool|tojson }}) return;
  document.body.textContent = "Closed";
})</script>"""


def refuse(status, body):
    abort(make_response(body, status))


class Registering(LearningPlatform):
    """`overrides` change its configuration, and `answer_overrides` its answer to a registration."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.client = self.deployment = None
        self.tools, self.registration_tokens, self.overrides, self.answer_overrides = [], {}, {}, {}
        self.app.get("/add-tool")(self._add_tool)
        self.app.get(self.configuration_path)(lambda: self.configuration() | self.overrides)
        self.app.post(self.registration_path)(self._register)

    def opens(self, link):
        """The address that its frame shows once an administrator has pasted the link."""
        self.registration_tokens[token := secrets.token_hex(8)] = secrets.token_hex(7)
        query = {"openid_configuration": self.configuration_url(token), "registration_token": token}
        return f"{link}?{urlencode(query)}"

    def message(self, kind):
        return next(message for message in self.tools[-1][TOOL]["messages"] if message["type"] == kind)

    def login(self, user, link=None):
        tool = self.tools[-1]
        assert tool["initiate_login_uri"] == f"{self.tool_url}/lti/login"
        assert tool["jwks_uri"] == f"{self.tool_url}/lti/jwks"
        target = self.message(PICKING) if link == "pick" else tool[TOOL]
        return super().login(user, link) | {"target_link_uri": target["target_link_uri"]}

    def claims(self, asked):
        assert asked["redirect_uri"] in self.tools[-1]["redirect_uris"]
        return {name: value for name, value in super().claims(asked).items() if self.shares(name)}

    def _endpoints(self, url):
        paths = {"authorization_endpoint": self.auth_path, "token_endpoint": self.token_path}
        endpoints = {name: url + path for name, path in (paths | {"jwks_uri": self.keys_path}).items()}
        return endpoints | {"issuer": self.issuer, "registration_endpoint": self.url + self.registration_path}

    def _add_tool(self):
        return render_template_string(FRAME, address=self.opens(request.args["url"]), tool=self.tool_url)

    def _register(self):
        token = request.authorization and request.authorization.token
        if token not in self.registration_tokens:
            refuse(401, "missing_registration_token")
        answer = self.accept(request.json, token)
        self.tools.append(request.json)
        return request.json | {"client_id": self.client} | answer | self.answer_overrides

    def _token(self):
        assert set(request.form["scope"].split()) <= set(self.tools[-1]["scope"].split())
        return super()._token()


class RegisteringMoodle(Registering):
    """A token registers once, and holds the client id. The deployment id is in the tool's configuration."""

    configuration_path = "/mod/lti/openid-configuration.php"
    registration_path = "/mod/lti/openid-registration.php"

    def configuration_url(self, token):
        return self.url + self.configuration_path

    def configuration(self):
        return self._endpoints(self.url) | {PRODUCT: {"product_family_code": "moodle", "version": "4.5"}}

    def accept(self, tool, token):
        if self.registration_tokens[token] == self.client:
            refuse(401, "token_already_used")
        for name in (
            "response_types",
            "initiate_login_uri",
            "redirect_uris",
            "client_name",
            "jwks_uri",
            TOOL,
        ):
            if not tool.get(name):
                refuse(400, f"missing required attribute {name}")
        checks = {
            "domain_targetlinkuri_mismatch": tool[TOOL]["domain"]
            == urlsplit(tool[TOOL]["target_link_uri"]).netloc,
            "invalid_response_types": "id_token" in tool["response_types"],
            "invalid_redirect_uris": isinstance(tool["redirect_uris"], list),
            "invalid_token_endpoint_auth_method": tool["token_endpoint_auth_method"] == "private_key_jwt",
            "invalid_application_type": tool.get("application_type", "web") == "web",
        }
        for fault in (fault for fault, holds in checks.items() if not holds):
            refuse(400, fault)
        self.client, self.deployment = self.registration_tokens[token], str(len(self.tools) + 1)
        return {TOOL: tool[TOOL] | {"deployment_id": self.deployment}}

    def shares(self, claim):
        return claim not in ("name", "email") or claim in self.tools[-1][TOOL]["claims"]


class RegisteringCanvas(Registering, Canvas):
    """Its configuration, its sign-in and the school are on three hosts, and a token can be used again.

    With `is_newer`, it names the school's domain, takes registrations on the sign-in host, and gives one
    deployment id outside the tool's configuration.
    """

    configuration_path = "/api/lti/security/openid-configuration"
    registration_path, is_newer = "/api/lti/registrations", False
    placements = (
        (OPENING, "course_navigation account_navigation assignment_selection link_selection"),
        (PICKING, "assignment_selection link_selection editor_button"),
    )

    @contextmanager
    def hosted(self):
        with super().hosted(), self.listening() as self.shared_url, self.listening() as self.sign_in_url:
            self.universal_host = urlsplit(self.sign_in_url).netloc
            yield self

    def configuration_url(self, token):
        return f"{self.shared_url}{self.configuration_path}?registration_token={token}"

    def configuration(self):
        if request.args.get("registration_token") not in self.registration_tokens:
            refuse(401, {"error": "Access token missing"})
        product = {"product_family_code": "canvas", f"{EXTENSION}account_name": "A School"}
        configuration = self._endpoints(self.sign_in_url) | {"authorization_server": self.universal_host}
        if self.is_newer:
            product[f"{EXTENSION}account_domain"] = urlsplit(self.url).netloc
            configuration["registration_endpoint"] = self.sign_in_url + self.registration_path
        return configuration | {PRODUCT: product}

    def accept(self, tool, token):
        known = {kind: {EXTENSION + name for name in names.split()} for kind, names in self.placements}
        own, urls = tool[TOOL], [tool["initiate_login_uri"], tool["jwks_uri"], *tool["redirect_uris"]]
        checks = {
            "application_type": tool["application_type"] == "web",
            "grant_types": {"client_credentials", "implicit"} <= set(tool["grant_types"]),
            "response_types": "id_token" in tool["response_types"],
            "token_endpoint_auth_method": tool["token_endpoint_auth_method"] == "private_key_jwt",
            "client_name": tool["client_name"],
            "uris": all(re.match("https?://", url) for url in urls),
            "scopes": set(tool["scope"].split()) <= {SCORE, COLUMNS, MEMBERS},
            "domain": re.fullmatch(r"[\w.-]+(:\d+)?", own["domain"]),
            "claims": isinstance(own["claims"], list),
            "placements": all(
                set(one.get("placements", ())) <= known[one["type"]] for one in own["messages"]
            ),
        }
        if errors := [name for name, holds in checks.items() if not holds]:
            refuse(422, {"errors": errors})
        self.client, self.deployment = str(10_000_000_000_001 + len(self.tools)), "7:installed-later"
        return {"deployment_id": "6:root-account"} if self.is_newer else {}

    def shares(self, claim):
        is_public = self.tools[-1][TOOL].get(f"{EXTENSION}privacy_level") == "public"
        return is_public or claim not in ("name", "email", f"{CLAIM}lis")

    def _allow(self, *arguments):
        if request.host != urlsplit(self.url).netloc:
            abort(404)
        super()._allow(*arguments)
