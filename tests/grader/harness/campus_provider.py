"""A real OpenID Connect provider on loopback, whose answers a test can change on their way out."""

import threading
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import jwt
import oidc_provider_mock
import requests
from flask import request
from oidc_provider_mock._app import AuthorizationCodeGrant, OpenIDCode
from oidc_provider_mock._storage import AuthorizationCode, storage
from werkzeug.serving import make_server

from gamegrader.grader.access.campus import RETURN_PATH


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class Provider:
    def __init__(self):
        app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
        app.before_request(self._before)
        app.after_request(self._after)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self.server.port}"
        self.http, self.challenges = requests.Session(), {}
        self.http.trust_env = False
        self.reset()

    def reset(self):
        self.before, self.rewrite, self.last = {}, {}, {}
        """By path: what to do in place of answering, what to make of its JSON, and what that last was."""

    def register(self, base_url):
        """The settings of a new client."""
        body = {"redirect_uris": [base_url + RETURN_PATH]}
        client = self.http.post(f"{self.url}/oauth2/clients", json=body).json()
        ours = {"oidc_client_id": client["client_id"], "oidc_client_secret": client["client_secret"]}
        return {"oidc_issuer": self.url, **ours}

    def knows(self, subject, email=None, **claims):
        verified = {"email": email, "email_verified": True} if email else {}
        self.http.put(f"{self.url}/users/{subject}", json=verified | claims).raise_for_status()

    def authorise(self, url, **form):
        """Fills in the provider's own form, and returns the path to which it sends the browser."""
        assert url.startswith(f"{self.url}/")
        back = self.http.post(url, data=form, allow_redirects=False).headers["Location"]
        self.challenges[query_of(back).get("code")] = query_of(url).get("code_challenge")
        return f"{urlsplit(back).path}?{urlsplit(back).query}"

    def alter_token(self, key=None, algorithm="RS256", **changes):
        """Its ID tokens get these claims, or lose those that are None, and are signed again."""

        def altered(answer):
            claims = jwt.decode(answer["id_token"], options={"verify_signature": False}) | changes
            claims = {name: value for name, value in claims.items() if value is not None}
            own_key = storage.jwk.get_private_key() if algorithm == "RS256" else None
            header = {"kid": storage.jwk.as_dict()["kid"]}
            return answer | {"id_token": jwt.encode(claims, key or own_key, algorithm, header)}

        self.rewrite["/oauth2/token"] = altered

    def _before(self):
        if instead := self.before.get(request.path):
            return instead()
        # The package ignores PKCE, so it is checked here.
        if (code := request.form.get("code", "")) in self.challenges:
            proof = urlsafe_b64encode(sha256(request.form.get("code_verifier", "").encode()).digest())
            if proof.decode().rstrip("=") != self.challenges[code]:
                return {"error": "invalid_grant"}, 400
        return None

    def _after(self, response):
        if response.is_json and response.status_code == 200:
            self.last[request.path] = self.rewrite.get(request.path, dict)(response.json)
            response.data = response.json_module.dumps(self.last[request.path])
        return response


def _save_code(grant, code, asked):
    sent = asked.payload
    whose = {"user_id": asked.user.sub, "client_id": sent.client_id, "redirect_uri": sent.redirect_uri}
    storage.store_authorization_code(
        AuthorizationCode(code=code, scope=sent.scope, nonce=sent.data.get("nonce"), **whose)
    )


@contextmanager
def _for_this_authlib():
    """The package's 0.3.4 uses hooks that authlib 1.10 no longer has. Only its own classes are changed."""
    with (
        patch.object(AuthorizationCodeGrant, "save_authorization_code", _save_code),
        patch.object(OpenIDCode, "get_client_claims", lambda *_: {"iss": request.host_url.rstrip("/")}),
        patch.object(
            OpenIDCode, "resolve_client_private_key", lambda *_: storage.jwk.as_dict(is_private=True)
        ),
    ):
        yield


@contextmanager
def running_provider():
    provider = Provider()
    threading.Thread(target=provider.server.serve_forever, args=[0.02], daemon=True).start()
    try:
        with _for_this_authlib():
            yield provider
    finally:
        provider.server.shutdown()
        provider.server.server_close()
