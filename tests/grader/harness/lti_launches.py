"""A course beside a learning platform, as a browser without scripts reaches them."""

import re
from datetime import timedelta
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from gamegrader.grader.support.times import now
from gamegrader.grader.worker import sweeper
from tests.grader.harness.browsing import filled, post, sign_in
from tests.grader.harness.doors import run
from tests.grader.harness.learning_platform import CLIENT, DEPLOYMENT, Canvas, LearningPlatform

PROF, STATUS = "prof@example.edu", "/courses/games/platform"


def hidden(response, name):
    return unescape(re.search(rf'name="{name}" value="([^"]+)"', response.text)[1])


class Linked(LearningPlatform):
    def __init__(self, games, clock):
        super().__init__(games.site.settings.base_url, lambda: games.app.test_client().get("/lti/jwks").json)
        self.games, self.clock = games, clock

    def set_up(self):
        run("lti", "register", self.kind, self.url, "--client-id", CLIENT, "--deployment", DEPLOYMENT)
        self.link_course()

    def link_course(self):
        run("staff", "add", "games", PROF, "--role", "instructor")
        self.enrol("prof", "Instructor", email="another-address@example.edu")
        self.staff = sign_in(self.games, PROF)
        code = re.search(r'id="code">(.*?)<', post(self.staff, STATUS, form="code").text)[1]
        browser, response = self.launch("prof")
        linked = browser.post("/lti/link", data={"ticket": hidden(response, "ticket"), "code": code})
        assert linked.status_code == 303

    def begin(self, user, link=None, browser=None):
        """The browser, and what the tool asks of the platform."""
        browser = browser or self.games.app.test_client()
        asked = browser.post(
            "/lti/login", data=self.login(user, link), headers={"Sec-Fetch-Dest": "document"}
        )
        return browser, dict(parse_qsl(urlsplit(asked.location).query))

    def launch(self, user, link=None, changed=None, browser=None):
        browser, asked = self.begin(user, link, browser)
        claims = {
            name: value for name, value in (self.claims(asked) | (changed or {})).items() if value is not None
        }
        form = {"id_token": self.sign(claims), "state": asked["state"]}
        return browser, browser.post("/lti/launch", data=form, follow_redirects=True)

    def pick(self, slug="quiz"):
        browser, response = self.launch("prof", "pick")
        picked = browser.post("/lti/pick", data={"ticket": hidden(response, "ticket"), "assignment": slug})
        return self.take_pick(hidden(picked, "JWT"))

    def sync(self, apply=True, **fields):
        page = post(self.staff, STATUS, form="roster", **fields).location
        self.games.work()
        preview = self.staff.get(page).text
        assert not apply or self.staff.post(page, data=filled(preview)).status_code == 303
        return " ".join(unescape(preview).split())

    def wait(self, seconds=11):
        self.games.work()
        self.clock((now() + timedelta(seconds=seconds)).isoformat())
        sweeper.sweep(self.games.site)
        self.games.work()


class LinkedCanvas(Linked, Canvas):
    pass
