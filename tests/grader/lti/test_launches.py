import json
import time
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import jwt
import pytest

from gamegrader.grader.lti import connection
from gamegrader.grader.lti.messages import role_of
from tests.grader.harness.browsing import post
from tests.grader.harness.doors import ANN, COURSE, JOSE, SOREN, ZOE, exported, rows, run
from tests.grader.harness.learning_platform import CLAIM, CLIENT, LTI, ROLE
from tests.grader.harness.lti_launches import STATUS, hidden

FRONT = "/courses/games"


def who(platform, user):
    """The name in the page's header, or the refusal."""
    browser, response = platform.launch(user)
    assert browser.get(FRONT).status_code == (200 if response.status_code == 200 else 401)
    return unescape(response.text)


def members(games):
    return {one["student_id"] or one["email"]: one for one in games.get("ta", f"{COURSE}/members")["items"]}


def test_a_faulty_launch_is_refused_and_signs_nobody_in(platform):
    platform.enrol("zoe", number=ZOE)
    faults = [
        ("issuer", {"iss": "https://elsewhere.example"}),
        ("audience", {"aud": "another tool"}),
        ("audience", {"aud": [CLIENT, "another tool"]}),
        ("issuer", {"iss": platform.url[:-1]}),
        ("audience", {"azp": "another tool"}),
        ("deployment ID", {f"{CLAIM}deployment_id": "another"}),
        ("expired", {"exp": int(time.time()) - 121}),
        ("clock", {"nbf": int(time.time()) + 121}),
        ("exp", {"exp": None}),
        ("nonce", {"nonce": "another"}),
        ("version", {f"{CLAIM}version": "1.1"}),
        ("sub", {"sub": None}),
        ("malformed", {f"{CLAIM}context": "text"}),
        ("names no course", {f"{CLAIM}context": None}),
        ("not set up", {f"{CLAIM}context": {"id": "another"}}),
        ("role", {f"{CLAIM}roles": [f"{ROLE}#Mentor"]}),
    ]
    for words, changed in faults:
        browser, response = platform.launch("zoe", changed=changed)
        assert words in response.text and 400 <= response.status_code < 500, changed
        assert browser.get(FRONT).status_code == 401

    browser, asked = platform.begin("zoe")
    claims, state = platform.claims(asked), asked["state"]
    good, other = platform.sign(claims), platform.begin("zoe", browser=browser)[1]["state"]
    forged = [
        ("Signature", platform.sign(claims, key="a forger's"), state),
        ("alg", jwt.encode(claims, None, "none", {"kid": platform.kid}), state),
        ("alg", jwt.encode(claims, "k" * 32, "HS256", {"kid": platform.kid}), state),
        ("malformed", "not a token", state),
        ("state", good, state[:-3]),
        ("nonce", good, other),
    ]
    for words, token, sent_state in forged:
        response = browser.post("/lti/launch", data={"id_token": token, "state": sent_state})
        assert (
            response.status_code == 403 and words in response.text and browser.get(FRONT).status_code == 401
        )
    form, cookie = {"id_token": good, "state": state}, f"lti-{asked['nonce']}"
    assert "Zoë" in browser.post("/lti/launch", data=form, follow_redirects=True).text
    thief = platform.games.app.test_client()
    thief.set_cookie(cookie, "1")
    assert "used already" in thief.post("/lti/launch", data=form).text


@pytest.mark.parametrize("seconds_ahead", [-90, 90])
def test_the_platforms_clock_may_differ_from_ours(platform, seconds_ahead):
    platform.seconds_ahead = seconds_ahead
    platform.enrol("zoe", number=ZOE)
    assert "Zoë" in platform.launch("zoe", changed={"nbf": int(time.time()) + seconds_ahead})[1].text
    assert platform.pick()["title"] == "A quiz" and "1 unchanged" in platform.sync()


def test_a_launch_begun_in_another_browser_or_long_ago_is_refused(platform):
    platform.enrol("zoe", number=ZOE)
    for delay, words in ((0, "this browser"), (601, "too old")):
        browser, asked = platform.begin("zoe")
        platform.wait(delay)
        used = browser if delay else platform.games.app.test_client()
        form = {"id_token": platform.sign(platform.claims(asked)), "state": asked["state"]}
        assert words in used.post("/lti/launch", data=form).text and used.get(FRONT).status_code == 401
    unknown = browser.get("/lti/login?iss=https://elsewhere.example&login_hint=1")
    assert unknown.status_code == 404 and "not registered" in unknown.text


def test_a_second_launch_keeps_the_forms_of_an_open_tab_and_ends_in_a_day(platform):
    platform.enrol("zoe", number=ZOE)
    browser, first = platform.launch("zoe")
    platform.launch("zoe", changed={"iat": int(time.time()) + 5}, browser=browser)
    answer = {"csrf_token": hidden(first, "csrf_token"), "answer.value": "7/5"}
    assert browser.post(f"{FRONT}/assignments/quiz/questions/game", data=answer).status_code == 303
    platform.wait(24 * 3600 + 1)
    assert exported()[ZOE] == "2" and browser.get(FRONT).status_code == 401


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["Learner"], "student"),
        ([f"{ROLE}#Instructor", f"{ROLE}/Instructor#TeachingAssistant"], "ta"),
        ([f"{ROLE}/instructor#TeachingAssistant", f"{ROLE}#Instructor"], "ta"),
        (
            [f"{ROLE}#Learner", "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
            "student",
        ),
        ([f"{ROLE}/Learner#Instructor"], "student"),
        ([f"{ROLE}/Instructor#Lecturer"], "instructor"),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator", f"{ROLE}#Mentor"], None),
    ],
)
def test_only_roles_in_the_course_count(roles, role):
    assert role_of(roles) == role


def test_people_are_matched_within_the_course_and_then_known_by_subject(platform):
    run("course", "create", "other")
    run("roster", "import", "other", "-", input="student_id,name,email\n777,Elsewhere,new@example.edu")
    platform.enrol("zoe", number=ZOE)
    platform.enrol("jose", email=f"U{JOSE}@EXAMPLE.edu", number="$Person.sourcedId")
    platform.enrol("new", number="777", email="new@example.edu", name="<b>New</b>\nStudent")
    platform.enrol("ta", "Instructor", "Instructor#TeachingAssistant", name="A TA")
    assert "Zoë" in who(platform, "zoe") and "José" in who(platform, "jose")
    assert (
        "<b>New</b> Student" in who(platform, "new") and members(platform.games)["777"]["role"] == "student"
    )
    platform.enrol("zoe", number=ANN, email=f"u{ANN}@example.edu")
    assert "Zoë" in who(platform, "zoe")
    browser, _ = platform.launch("ta")
    assert [browser.get(f"{FRONT}/{page}").status_code for page in ("gradebook", "people")] == [200, 403]
    assert "does not allow" in platform.launch("ta", "pick")[1].text
    platform.enrol("prof", "Instructor#TeachingAssistant")
    assert platform.launch("prof")[0].get(f"{FRONT}/people").status_code == 403
    run("roster", "withdraw", "games", ZOE)
    assert "withdrawn" in who(platform, "zoe")


def test_a_doubtful_match_waits_for_staff(platform):
    platform.enrol("zoe", number=ZOE)
    who(platform, "zoe")
    doubtful = {
        "crossed": {"number": ANN, "email": f"u{JOSE}@example.edu"},
        "second": {"number": ZOE},
        "renumbered": {"number": "999", "email": f"u{SOREN}@example.edu"},
        "staff": {"email": "prof@example.edu"},
        "namesake": {"name": "José Muestra", "email": "jm@example.edu"},
        "nameless": {},
    }
    for user, details in doubtful.items():
        platform.enrol(user, **details)
        assert "cannot tell for sure" in who(platform, user), user
    assert len(members(platform.games)) == 5
    page = platform.staff.get(STATUS).text
    assert page.count('name="person-') == 6 and f'value="{JOSE}"' in page and f'value="{ZOE}"' not in page
    refused = post(platform.staff, STATUS, form="settle", **{"person-3": ANN, "person-6": "prof@example.edu"})
    assert refused.status_code == 422 and "cannot tell" in who(platform, "crossed")
    post(platform.staff, STATUS, form="settle", **{"person-3": ANN, "person-4": ZOE, "person-8": "new"})
    assert "Ann" in who(platform, "crossed") and "Zoë" in who(platform, "second")
    assert "lti-" in who(platform, "nameless") and "cannot tell" in who(platform, "zoe")


def test_a_roster_is_paged_previewed_and_merged_as_a_file_is(platform):
    platform.enrol("zoe", number=ZOE, name="Zoë Renamed")
    platform.enrol("jose", email=f"u{JOSE}@example.edu")
    platform.enrol("withheld", email="w@example.edu", given_name="No", family_name="Number")
    platform.enrol("twin", email="w@example.edu", name="Same Address")
    platform.enrol("new", number="0099", name="New Student")
    platform.enrol("left", number=ANN, status="Inactive")
    platform.enrol("parent", "Mentor", email="p@example.edu")
    # Moodle lists non-editing teachers as learners.
    run("staff", "add", "games", "helper@example.edu", "--role", "ta")
    platform.enrol("helper", email="helper@example.edu")
    before = members(platform.games)
    assert "3 added, 1 updated, 2 withdrawn and 1 unchanged" in platform.sync(apply=False, withdraw="on")
    assert members(platform.games) == before and platform.calls.count("GET /members") == 5
    platform.sync()
    platform.games.work()
    assert {"w@example.edu", "0099", ANN} < set(exported()) and len(exported()) == 7
    assert "0 added, 0 updated, 0 withdrawn and 5 unchanged" in platform.sync()
    assert "No Number" in who(platform, "withheld") and "Same Address" in who(platform, "twin")
    platform.enrol("again", number="0099")
    assert "settle who everyone is" in platform.sync(apply=False, withdraw="on").lower()
    assert "You will be asked who these are: 0099" in platform.sync()
    platform.is_down = True
    assert "Nothing was changed, as the platform gave us no access token (503" in platform.sync(apply=False)


def test_only_registered_hosts_are_called_and_none_for_long(platform, monkeypatch):
    def sync_from(url):
        platform.launch(
            "prof", changed={f"{LTI}-nrps/claim/namesroleservice": {"context_memberships_url": url}}
        )
        return platform.sync(apply=False)

    # The same server under a name that was not registered.
    other = platform.url.replace("localhost", "127.0.0.1")
    for url in (f"{other}/members", f"{platform.url}@{other[7:]}/members"):
        assert "none of the hosts registered" in sync_from(url)
    platform.before_call = lambda: None
    platform.app.view_functions["_members"] = lambda: ("", 302, {"Location": f"{other}/columns"})
    assert "redirected" in sync_from(f"{platform.url}/members")
    assert not {"GET /columns"} & set(platform.calls) and platform.calls.count("GET /members") == 1
    platform.app.view_functions["_members"] = lambda: ({}, {"Link": f'<{platform.url}/members>; rel="next"'})
    assert "never end" in platform.sync(apply=False)
    platform.app.view_functions["_members"] = lambda: "<html>"
    assert "made no sense" in platform.sync(apply=False)
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.05)
    platform.before_call = lambda: time.sleep(0.3)
    assert "did not answer within" in platform.sync(apply=False)


def test_either_side_can_change_its_key(platform):
    def ours():
        return [key["kid"] for key in platform.tool_keys()["keys"]]

    (first,) = ours()
    run("lti", "rotate-key")
    assert ours()[1:] == [first] and platform.pick()["title"] == "A quiz"
    run("lti", "rotate-key")
    assert len(ours()) == 2 and first not in ours() and '"d"' not in json.dumps(platform.tool_keys())
    platform.kid = "second"
    assert "do not have its public key yet" in who(platform, "prof")
    platform.wait(16)
    assert "Gradebook" in who(platform, "prof")
    platform.is_down = True
    platform.wait(7200)
    assert "Gradebook" in who(platform, "prof")


def test_keys_come_only_from_the_registered_address(platform):
    platform.kid, keys = "second", platform.app.view_functions["_keys"]
    platform.app.view_functions["_members"] = keys
    platform.app.view_functions["_keys"] = lambda: ("", 302, {"Location": f"{platform.url}/members"})
    platform.wait(16)
    assert "redirected" in who(platform, "prof") and "GET /members" not in platform.calls


def test_a_slow_platform_keeps_only_one_launch_waiting(platform):
    def launch_meanwhile():
        platform.before_call = lambda: None
        pages.append(who(platform, "prof"))

    platform.wait(7200)
    pages, platform.before_call = [], launch_meanwhile
    platform.calls.clear()
    assert "Gradebook" in who(platform, "prof") and "Gradebook" in pages[0] and len(platform.calls) == 1


def test_linking_takes_a_code_or_makes_a_course(platform):
    platform.enrol("second", "Instructor", name="Second")
    browser, response = platform.launch("second", changed={f"{CLAIM}context": {"id": "2", "title": "Next"}})
    ticket = {"ticket": hidden(response, "ticket")}
    for fields, words in (
        ({"code": "guess"}, "code is wrong"),
        ({"slug": "games", "timezone": "UTC"}, "exists"),
    ):
        assert words in browser.post("/lti/link", data=ticket | fields).text
    assert browser.post("/lti/link", data={"ticket": "forged", "slug": "x"}).status_code == 403
    made = browser.post("/lti/link", data=ticket | {"slug": "next", "timezone": "UTC"}, follow_redirects=True)
    assert "New assignment" in made.text and browser.get(FRONT).status_code == 404
    (listed,) = rows(run("lti", "list").stdout)
    run("lti", "remove", listed["id"])
    assert "linked to no learning platform" in platform.staff.get(STATUS).text


def test_first_launches_and_links_made_at_once_make_one_of_each(platform):
    platform.enrol("new", number="777")
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(lambda _: platform.launch("new")[1].status_code, range(3))) == {200}
        begun = [platform.launch("prof", changed={f"{CLAIM}context": {"id": "2"}}) for _ in range(2)]

        def link(place):
            browser, response = begun[place]
            form = {"ticket": hidden(response, "ticket"), "slug": f"new{place}", "timezone": "UTC"}
            return browser.post("/lti/link", data=form).status_code

        assert list(pool.map(link, range(2))) == [303, 303]
    assert len(members(platform.games)) == 6 and run("course", "list").stdout.count("new") == 1


def test_registration_says_what_is_wrong(empty):
    given = "--client-id", "1", "--deployment", "2"
    assert (
        "address: use https" in run("lti", "register", "canvas", "http://a.example", *given, status=1).stderr
    )
    assert (
        "issuer: this is needed"
        in run("lti", "register", "other", "https://a.example", *given, status=1).stderr
    )
    for _ in range(2):
        printed = run("lti", "register", "canvas", "https://a.example/", *given).stdout
    assert json.loads(printed)["public_jwk_url"] == "http://127.0.0.1:8000/lti/jwks"
    assert [one["issuer"] for one in rows(run("lti", "list").stdout)] == ["https://canvas.instructure.com"]
