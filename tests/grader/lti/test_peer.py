"""Against lti1p3platform, an implementation of the platform's side that was written by others."""

from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from flask import Flask, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.response import generate_next_link

from tests.grader.harness.browsing import filled, post
from tests.grader.harness.doors import QUIZ_FILE, run
from tests.grader.harness.learning_platform import COLUMNS, MEMBERS, ROLE, SCORE
from tests.grader.harness.lti_launches import Linked, hidden

TOOL = "http://127.0.0.1:8000"


class Peer(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, url, tool_keys):
        key, own = JWK.generate(kty="RSA", size=2048), Registration()
        own.set_iss(url).set_client_id("1").set_deployment_id("2").set_tool_key_set(tool_keys)
        own.set_oidc_login_url("/lti/login").set_launch_url(f"{TOOL}/lti/launch")
        own.set_deeplink_launch_url(f"{TOOL}/lti/pick").set_platform_public_key(key.export_to_pem().decode())
        self._registration = own.set_platform_private_key(key.export_to_pem(True, None).decode())

    def get_registration_by_params(self):
        return self._registration


class Login(OIDCLoginAbstract):
    _lti_message_hint = "a hint"
    set_lti_message_hint = None

    def get_redirect(self, url):
        return url


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_launches_picks_tokens_and_pages_agree_with_it(empty, clock):
    host, scores = Linked(empty, clock), []
    host.app = app = Flask(__name__)
    app.get("/mod/lti/certs.php", endpoint="keys")(lambda: peer.get_jwks())
    app.post("/mod/lti/token.php", endpoint="token")(lambda: peer.get_access_token(request.form))

    @app.get("/members/<int:page>")
    def members(page):
        assert peer.validate_token(request.authorization.token, [MEMBERS])
        following = {"Link": generate_next_link(f"{host.url}/members/{page + 1}")} if page < 3 else {}
        return {
            "members": [{"user_id": page, "roles": ["Learner"], "email": f"{page}@example.edu"}]
        }, following

    app.get("/column")(lambda: {"id": request.url})

    @app.post("/column/scores")
    def score():
        assert peer.validate_token(request.authorization.token, [SCORE, COLUMNS])
        return scores.append(request.json) or ("", 204)

    def launch(user, role, picks=False):
        browser, login = empty.app.test_client(), Login(None, peer)
        login = login.set_deeplinking_launch_url() if picks else login
        asked = browser.get(login.initiate_login(user), headers={"Sec-Fetch-Dest": "document"}).location
        message = Message(SimpleNamespace(get_data=dict(parse_qsl(urlsplit(asked).query))), peer)
        message.set_user_data(user, [f"{ROLE}#{role}"])
        message.set_resource_link_claim("a link")
        message.set_launch_context_claim("a course")
        message.set_custom_parameters_claim({"assignment": "quiz"})
        message.set_ags(f"{host.url}/columns", f"{host.url}/column").set_nrps(f"{host.url}/members/1")
        form = (message.set_dl(f"{host.url}/picked") if picks else message).lti_launch()
        return browser, browser.post(urlsplit(form["launch_url"]).path, data=form, follow_redirects=True)

    with host.hosted():
        peer = Peer(url=host.url, tool_keys=host.tool_keys())
        run("lti", "register", "moodle", host.url, "--client-id", "1", "--deployment", "2")
        staff, page = launch("prof", "Instructor")
        staff.post(
            "/lti/link",
            data={"ticket": hidden(page, "ticket"), "slug": "peer", "timezone": "UTC"},
            follow_redirects=True,
        )
        run("assignment", "publish", "peer", "-", input=QUIZ_FILE)
        browser, page = launch("prof", "Instructor", picks=True)
        page = browser.post("/lti/pick", data={"ticket": hidden(page, "ticket"), "assignment": "quiz"})
        (item,) = peer.validate_deeplinking_resp({"JWT": hidden(page, "JWT")})
        assert item["custom"] == {"assignment": "quiz"}
        preview = post(staff, "/courses/peer/platform", form="roster").location
        empty.work()
        staff.post(preview, data=filled(staff.get(preview).text))
        empty.work()
        assert run("grades", "export", "peer").stdout.count("@example.edu") == 6
        student, page = launch("3", "Learner")
        post(student, page.request.path, f"{page.request.path}/questions/game", **{"answer.value": "7/5"})
        host.wait()
    assert [(one["userId"], one["scoreGiven"]) for one in scores] == [("3", 2)]
