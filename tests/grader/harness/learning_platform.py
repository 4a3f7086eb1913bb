"""Learning platforms on loopback, which sign tokens and check ours.

`LearningPlatform` is as strict as Moodle: a launch is answered once, a column's address has a query, a score
must be newer than the last by a whole second, and only students can be graded. `Canvas` differs as Canvas's
source does.
"""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, jsonify, render_template_string, request
from werkzeug.serving import make_server

LTI = "https://purl.imsglobal.org/spec/lti"
CLAIM, ROLE = f"{LTI}/claim/", "http://purl.imsglobal.org/vocab/lis/v2/membership"
SCORE, COLUMNS = f"{LTI}-ags/scope/score", f"{LTI}-ags/scope/lineitem"
MEMBERS = f"{LTI}-nrps/scope/contextmembership.readonly"
CLIENT, DEPLOYMENT, PAGE_SIZE = "client-1", "deployment-1", 2
FORM = """<form method=post action="{{ to }}">{% for name, value in fields.items() %}
<input type=hidden name="{{ name }}" value="{{ value }}">{% endfor %}</form>
<script>document.forms[0].submit()</script>"""


@cache
def private_key(kid):
    return rsa.generate_private_key(65537, 2048)


class LearningPlatform:
    kind, services, graded = "moodle", "", ("FullyGraded",)
    auth_path, keys_path, token_path = "/mod/lti/auth.php", "/mod/lti/certs.php", "/mod/lti/token.php"

    def __init__(self, tool_url, tool_keys):
        self.tool_url, self.tool_keys, self.url, self.kid = tool_url, tool_keys, None, "first"
        self.client, self.deployment = CLIENT, DEPLOYMENT
        self.people, self.links, self.columns, self.scores, self.calls = {}, [], [], {}, []
        self.hints, self.tokens, self.assertions = {}, {}, set()
        self.is_down, self.before_call, self.after_call = False, lambda: None, lambda: None
        self.answer_if_deleted, self.seconds_ahead = 404, 0
        self.app = app = Flask(__name__)
        app.before_request(self._arrive)
        app.after_request(lambda response: self.after_call() or response)
        app.get("/frame/<user>/<link>")(self._frame)
        app.get(self.auth_path)(self._authorise)
        app.get(self.keys_path)(self._keys)
        app.post(self.token_path)(self._token)
        app.post("/picked")(self._picked)
        app.get(f"{self.services}/members")(self._members)
        app.route(f"{self.services}/columns", methods=["GET", "POST"])(self._columns)
        app.get(f"{self.services}/columns/<int:place>")(self._column)
        app.post(f"{self.services}/columns/<int:place>/scores")(self._score)

    @property
    def issuer(self):
        return self.url

    @property
    def services_url(self):
        return self.url

    @property
    def browsed_url(self):
        return self.url

    @contextmanager
    def hosted(self):
        with self.listening() as self.url:
            yield self

    @contextmanager
    def listening(self):
        server = make_server("127.0.0.1", 0, self.app, threaded=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            # To a browser, this name is another site than the tool's 127.0.0.1.
            yield f"http://localhost:{server.port}"
        finally:
            server.shutdown()

    def enrol(self, user, *roles, number=None, **details):
        roles = [f"{ROLE}/{role}" if "#" in role else f"{ROLE}#{role}" for role in roles or ["Learner"]]
        self.people[user] = {"roles": roles, "lis_person_sourcedid": number, **details}

    def grade(self, user, place=0):
        return self.scores.get((place, user), {}).get("scoreGiven")

    def login(self, user, link=None):
        """`link` is the place of a picked link, `pick`, or None for the course itself."""
        self.hints[hint := secrets.token_hex(8)] = user, link
        target = f"{self.tool_url}/lti/{'pick' if link == 'pick' else 'launch'}"
        ids = {"iss": self.issuer, "client_id": self.client, "lti_deployment_id": self.deployment}
        return ids | {"login_hint": user, "lti_message_hint": hint, "target_link_uri": target}

    def claims(self, asked):
        fixed = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
        }
        fixed |= {"client_id": self.client, "redirect_uri": f"{self.tool_url}/lti/launch"}
        user, link = self.hints.pop(asked["lti_message_hint"])
        assert fixed.items() <= asked.items() and asked["login_hint"] == user and asked["state"]
        person, moment = dict(self.people[user]), int(time.time()) + self.seconds_ahead
        grades = {"scope": [SCORE, COLUMNS], "lineitems": f"{self.services_url}/columns?type_id=1"}
        claims = {"iss": self.issuer, "aud": self.client, "sub": user, "nonce": asked["nonce"], "iat": moment}
        claims |= {
            "exp": moment + 60,
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}deployment_id": self.deployment,
            f"{CLAIM}roles": person.pop("roles"),
            f"{CLAIM}lis": {"person_sourcedid": person.pop("lis_person_sourcedid")},
            f"{CLAIM}context": {"id": "context-1", "title": "Games on the platform"},
            f"{LTI}-ags/claim/endpoint": grades,
            f"{LTI}-nrps/claim/namesroleservice": {"context_memberships_url": f"{self.services_url}/members"},
        }
        if link == "pick":
            settings = {"deep_link_return_url": f"{self.browsed_url}/picked", "data": "an opaque value"}
            settings |= {
                "accept_types": ["ltiResourceLink"],
                "accept_presentation_document_targets": ["iframe"],
            }
            claims[f"{LTI}-dl/claim/deep_linking_settings"] = settings
            return claims | person | {f"{CLAIM}message_type": "LtiDeepLinkingRequest"}
        if link is not None:
            claims[f"{CLAIM}custom"], grades["lineitem"] = self.links[link]
        opening = {
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}resource_link": {"id": f"{link}"},
        }
        return claims | person | opening

    def sign(self, claims, key=None):
        return jwt.encode(claims, private_key(key or self.kid), "RS256", {"kid": self.kid})

    def take_pick(self, token):
        answer = self._from_tool(token, self.issuer)
        assert answer[f"{CLAIM}message_type"] == "LtiDeepLinkingResponse" and answer["nonce"]
        assert (answer[f"{CLAIM}deployment_id"], answer[f"{LTI}-dl/claim/data"]) == (
            self.deployment,
            "an opaque value",
        )
        (item,) = answer[f"{LTI}-dl/claim/content_items"]
        assert (item["type"], item["url"]) == ("ltiResourceLink", f"{self.tool_url}/lti/launch")
        self.links.append(
            (item.get("custom"), item.get("lineItem") and self._add_column(item["lineItem"])["id"])
        )
        return item

    def _arrive(self):
        self.calls.append(f"{request.method} {request.path}")
        self.before_call()
        return ("Down for maintenance", 503) if self.is_down else None

    def _frame(self, user, link):
        asked = self.login(user, link if link == "pick" else int(link) if link.isdigit() else None)
        form = render_template_string(FORM, to=f"{self.tool_url}/lti/login", fields=asked)
        return render_template_string('<iframe width=900 height=700 srcdoc="{{ form }}"></iframe>', form=form)

    def _authorise(self):
        fields = {"id_token": self.sign(self.claims(request.args.to_dict())), "state": request.args["state"]}
        return render_template_string(FORM, to=request.args["redirect_uri"], fields=fields)

    def _keys(self):
        public = jwt.algorithms.RSAAlgorithm.to_jwk(private_key(self.kid).public_key(), as_dict=True)
        return {"keys": [public | {"kid": self.kid, "alg": "RS256"}]}

    def _from_tool(self, token, audience):
        key = jwt.PyJWKSet.from_dict(self.tool_keys())[jwt.get_unverified_header(token)["kid"]]
        claims = jwt.decode(token, key, ["RS256"], audience=audience, issuer=self.client)
        moment = time.time() + self.seconds_ahead
        assert moment - 300 < claims["iat"] <= moment < claims["exp"]
        return claims

    def _token(self):
        assertion = self._from_tool(request.form["client_assertion"], request.base_url)
        assert assertion["sub"] == self.client and assertion["jti"] not in self.assertions
        assert request.form["grant_type"] == "client_credentials"
        assert (
            request.form["client_assertion_type"] == "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        )
        self.assertions.add(assertion["jti"])
        self.tokens[token := secrets.token_hex(8)] = request.form["scope"].split()
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def _picked(self):
        return render_template_string("Added {{ title }}", title=self.take_pick(request.form["JWT"])["title"])

    def _allow(self, scope, header, media_type):
        if scope not in self.tokens.get(request.authorization.token, ()):
            abort(401)
        assert request.headers[header] == f"application/vnd.ims.{media_type}+json"

    def _paged(self, rows, wrap):
        start = request.args.get("From", 0, type=int)
        response = jsonify(wrap(rows[start : start + PAGE_SIZE]))
        if rows[start + PAGE_SIZE :]:
            following = (
                f"{request.base_url}?{urlencode({**request.args.to_dict(), 'From': start + PAGE_SIZE})}"
            )
            response.headers["Link"] = f'<{request.url}>; rel="current",<{following}>; rel="next"'
        return response

    def _members(self):
        self._allow(MEMBERS, "Accept", "lti-nrps.v2.membershipcontainer")
        members = [{"user_id": user} | person for user, person in self.people.items()]
        return self._paged(members, lambda page: {"id": request.url, "members": page})

    def _add_column(self, column):
        assert column["scoreMaximum"] > 0 and column["label"]
        self.columns.append(column | {"id": f"{self.services_url}/columns/{len(self.columns)}?type_id=1"})
        return self.columns[-1]

    def _columns(self):
        if request.method == "GET":
            self._allow(COLUMNS, "Accept", "lis.v2.lineitemcontainer")
            return self._paged(list(filter(None, self.columns)), list)
        self._allow(COLUMNS, "Content-Type", "lis.v2.lineitem")
        return self._add_column(json.loads(request.data)), 201

    def _column(self, place):
        self._allow(COLUMNS, "Accept", "lis.v2.lineitem")
        return self.columns[place] or abort(404)

    def _score(self, place):
        self._allow(SCORE, "Content-Type", "lis.v1.score")
        score = json.loads(request.data)
        assert request.args["type_id"] and "." in score["timestamp"] and score["activityProgress"]
        assert "scoreGiven" not in score or (score["scoreMaximum"] > 0 and score["submission"]["submittedAt"])
        if not self.columns[place]:
            return "No such column", self.answer_if_deleted
        if f"{ROLE}#Learner" not in self.people.get(score["userId"], {}).get("roles", ()):
            return "Incorrect score received", 400
        if score["gradingProgress"] not in self.graded:
            score.pop("scoreGiven", None)
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if second <= self.scores.get((place, score["userId"]), {}).get("second", 0):
            return "Refusing a score with an earlier timestamp", 409
        self.scores[place, score["userId"]] = score | {"second": second}
        return "", 204


class Canvas(LearningPlatform):
    """It has two host names. Launches put its services on the account's own, whichever people use."""

    kind, services, graded = "canvas", "/api/lti", ("FullyGraded", "PendingManual")
    auth_path, keys_path = "/api/lti/authorize_redirect", "/api/lti/security/jwks"
    token_path, issuer = "/login/oauth2/token", "https://canvas.instructure.com"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.own_host = self.browsed_host = "localhost"
        self.answer_if_deleted, self.is_throttled = 422, lambda: False
        self.hinted_at, self.token_hosts, self.universal_host = {}, {}, None

    @property
    def services_url(self):
        return self.url.replace("localhost", self.own_host) + self.services

    @property
    def browsed_url(self):
        return self.url.replace("localhost", self.browsed_host)

    def enrol_test_student(self, user):
        self.enrol(user, name="Test Student")
        self.people[user]["roles"].append("http://purl.imsglobal.org/vocab/lti/system/person#TestUser")

    def login(self, user, link=None):
        asked = super().login(user, link)
        self.hinted_at[asked["lti_message_hint"]] = time.time()
        return asked

    def _arrive(self):
        answer = super()._arrive()
        return ("403 Forbidden (Rate Limit Exceeded)\n", 403) if self.is_throttled() else answer

    def _authorise(self):
        if time.time() - self.hinted_at[request.args["lti_message_hint"]] > 300:
            return "Invalid lti_message_hint", 400
        return super()._authorise()

    def _token(self):
        granted = super()._token()
        self.token_hosts[granted["access_token"]] = request.host
        return granted

    def _allow(self, *arguments):
        if self.token_hosts.get(request.authorization.token, "") not in (request.host, self.universal_host):
            abort(401)
        super()._allow(*arguments)
