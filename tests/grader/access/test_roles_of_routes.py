"""Every route of the URL map, as each kind of person. Who may use what is stated afresh here."""

import re
from html import unescape

import pytest
from sqlalchemy import select

from gamegrader.grader.db.models import Course, Instance, Job, Member, NextInstance
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import COURSE, DECLARATION, ESSAY, JOSE, PDF, QUIZ, QUIZ_FILE, ZOE, rows, run
from tests.grader.harness.model_answers import current, submit

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

TA, INSTRUCTOR, STRANGER = "ta@example.edu", "prof@example.edu", "other@example.edu"
OWNER, CLASSMATE, STAFF = {ZOE}, {JOSE}, {TA, INSTRUCTOR}
STUDENTS = OWNER | CLASSMATE
IN_COURSE = STUDENTS | STAFF
SIGNED_IN = IN_COURSE | {STRANGER}
ANYONE = SIGNED_IN | {None}

# The first that matches holds.
RULES = [
    (r"\w+ /(|static/.*|healthz|readyz|metrics|api/v1/openapi.json|lti/.*|reading/<part>)", ANYONE),
    (r"\w+ /(signin|signout|invitations|setup|reset)(/<secret>|/campus.*)?", ANYONE),
    (r"\w+ /(account|frame|api/v1/me)", SIGNED_IN),
    (r"\w+ /(new-course|platforms.*)", set()),
    (r"POST /api/v1/courses", {INSTRUCTOR, STRANGER}),
    (r"\w+ /api/v1/(problems.*|assignment-checks)", STAFF | {STRANGER}),
    (r"GET .*/(platform/grades/<slug>|marking/questions/<question>)", STAFF),
    (r"\w+ .*/scans.*", STAFF),
    (r"GET .*/(paper|paper/page)", IN_COURSE),
    (r"GET .*/(verdicts|total)|GET /api/.*/scheme", IN_COURSE),
    (r"\w+ .*/(reminders|start|clock)", STUDENTS),
    (r"\w+ .*/accommodations.*", {INSTRUCTOR}),
    (r"POST /api/.*/(add-minutes|reopen)", STAFF),
    (r"\w+ .*/practice/<int:practice_id>.*", OWNER),
    (r"GET .*/(submissions/<int:submission_id>|files/<digest>)", OWNER | STAFF),
    (r"POST .*/(<question>|submissions|uploads|<question>/draft.*)|POST /api/.*/appeals", STUDENTS),
    (
        r"GET .*/(<course>|assignments|<slug>|<question>)|GET /api/.*/appeals|.*/(attempts|practice)",
        IN_COURSE,
    ),
    (
        r"GET .*/(tokens|student-data)|GET /courses/.*/(people.*|roster|extensions|gallery|drafts.*)",
        {INSTRUCTOR},
    ),
    (r"GET /courses/.*/(files|term|scheme|platform/rosters.*|actions/<name>|in-person)", {INSTRUCTOR}),
    (r"GET /courses/.*/(activity|release|withdrawal|<question>/(key|content))", {INSTRUCTOR}),
    (r"POST /courses/.*/appeals/<int:appeal_id>", STAFF),
    (r"GET /courses/.*/<question>/(key|content)", {INSTRUCTOR}),
    (r"GET .*", STAFF),
    (
        r".*/(batches|marking.*|reply|appeals|rubric-item|export|prints?|feedback-files|fairness-checks)",
        STAFF,
    ),
    (r".*", {INSTRUCTOR}),
]
# These are read before the thing that the path names is looked for.
BODIES = {"<int:item_id>": {"points": "1"}, "reply": {"reply": "No."}, "reading": {"text": "1"}}
# Nothing has been scanned here. `tests/grader/scanning` has whose pages these show.
OF_SCANS = "/scans/|/paper|/picture|/reading$"
SECRETS = """
[[question]]
id = "big"
problem = "nim.winning-moves"
points = 1
options = { bits = 16 }

[[question]]
id = "word"
problem = "general.short"
points = 1
instance = { text = "Which word?", answer = "zugzwang", explanation = "Any move hurts." }
"""


@pytest.fixture
def lived_in(games):
    """The first of everything that a path can name is ZOE's, and nothing is released."""
    games.publish(QUIZ_FILE + SECRETS + ESSAY + DECLARATION)
    run("course", "create", "other")
    for course, person, role in (("games", TA, "ta"), ("games", INSTRUCTOR, "instructor")):
        run("staff", "add", course, person, "--role", role)
    run("staff", "add", "other", STRANGER, "--role", "instructor")
    digest = games.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"]
    games.post(ZOE, f"{QUIZ}/questions/why/submissions", json={"answers": {}, "files": {"essay": [digest]}})
    games.answer("why", JOSE, essay="A classmate's essay.")
    games.answer("word", answer="tempo")
    games.answer("big", nimsum="1", outcome="losing", moves="none")
    for student in (ZOE, JOSE):
        games.post(student, f"{QUIZ}/appeals", json={"question": "why", "text": f"The appeal of {student}."})
    games.post(TA, f"{QUIZ}/batches", data=f"student_id,game.value\n{JOSE},1234/577\nnobody,1")
    walker = Walker(games)
    post(walker.browsers[ZOE], "/courses/games/practice", problem="matrix.solve")
    post(walker.browsers[INSTRUCTOR], "/courses/games/gallery", problem="matrix.solve")
    post(walker.browsers[TA], "/courses/games/export", format="csv", by="assignment")
    games.work()
    with games.site.read() as db:
        job_id = db.scalar(select(Job.id).filter_by(kind="publish"))
    walker.values |= {"digest": digest, "job_id": job_id}
    return walker


class Walker:
    def __init__(self, games):
        self.games, self.app = games, games.app
        self.values = {"course": "games", "slug": "quiz", "question": "game", "part": "value", "place": 0}
        self.values |= {"filename": "css/theme.css", "member_id": 4, "token_id": 99}
        self.tokens = {None: "gg_unknown"} | {person: games.token(person) for person in IN_COURSE}
        self.tokens[STRANGER] = run("token", "create", "other", "--user", STRANGER).stdout.strip()
        self.browsers = {person: sign_in(games, person) for person in IN_COURSE}
        other = run("signin-link", "other", STRANGER).stdout.strip()
        self.browsers |= {None: games.app.test_client(), STRANGER: sign_in(games, STRANGER, other[21:])}

    def routes(self):
        for rule in self.app.url_map.iter_rules():
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                yield method, rule

    def open(self, person, method, rule, query="", data=None, **values):
        values = self.values | {"name": "results" if "insight" in rule.rule else "override"} | values
        # A page about one thing needs it named, or to be one that has it.
        if rule.rule.endswith("appeals/in-person"):
            query = query or f"?student={ZOE}&question=why"
        if rule.rule.endswith("<question>/key"):
            values["question"] = "word"
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(values.get(name[1], 1)), rule.rule) + query
        if path.startswith("/api/"):
            headers = {"Authorization": f"Bearer {self.tokens[person]}"}
            body = BODIES.get(rule.rule.rpartition("/")[2]) if method == "POST" else None
            return self.app.test_client().open(path, method=method, headers=headers, json=body)
        browser = self.browsers[person]
        return browser.get(path) if method == "GET" else post(browser, "/signin", path, **data or {})


def allowed(method, rule):
    return next(people for pattern, people in RULES if re.fullmatch(pattern, f"{method} {rule.rule}"))


def test_every_route_declares_who_may_use_it(empty):
    undeclared = {name for name, view in empty.app.view_functions.items() if not hasattr(view, "roles")}
    assert undeclared == {"static", "openapi.spec"}


def test_every_route_refuses_those_it_is_not_for_and_no_others(lived_in):
    routes = [(method, rule, allowed(method, rule)) for method, rule in lived_in.routes()]
    for method, rule, people in routes:
        for person in ANYONE - people:
            status = lived_in.open(person, method, rule).status_code
            assert status in ((403, 404) if person else (401,)), (method, rule.rule, person, status)
    # Each may change something, so those that would shut others out come last.
    routes.sort(key=lambda route: (route[0] != "GET", bool(re.search("freeze|signout", route[1].rule))))
    for method, rule, people in routes:
        for person in people:
            status = lived_in.open(person, method, rule).status_code
            is_unknown = status == 404 and re.search(
                f"<secret>|token_id|rosters|metrics|{OF_SCANS}", rule.rule
            )
            needs_launch = rule.rule.startswith("/lti/") and status == 403
            assert is_unknown or needs_launch or (status < 500 and status not in (401, 403, 404)), (
                method,
                rule.rule,
                person,
            )


def test_a_student_can_fetch_no_key_no_seed_and_nothing_of_a_classmate(lived_in):
    def everything(person):
        for method, rule in lived_in.routes():
            if method != "GET" and not rule.rule.endswith(("<question>", "<part>")):
                continue
            questions = ("big", "word", "why") if "<question>" in rule.rule else ("",)
            for question, query in ((q, ask) for q in questions for ask in ("", f"?student={JOSE}")):
                part = {"big": "nimsum", "word": "answer"}.get(question, "essay")
                for number in (1, 2) if "<int:" in rule.rule else (1,):
                    ids = {name: number for name in rule.arguments if name.endswith("_id")}
                    typed = {f"answer.{part}": "2"} if person == ZOE else {}
                    response = lived_in.open(
                        person, method, rule, query, typed, question=question, part=part, **ids
                    )
                    yield unescape(response.get_data().decode(errors="replace"))

    (key,) = (
        row for row in rows(run("assignment", "key", "games", "quiz").stdout) if row["student_id"] == ZOE
    )
    hidden = {key["big.moves"].partition(",")[0], "zugzwang", "Any move hurts", "Steal the strategy"}
    hidden |= {"José", JOSE, "A classmate's essay", "1234/577", "Rules out a draw"}
    with lived_in.games.site.read() as db:
        theirs = select(Instance).join(Member).where(Member.student_id == JOSE).order_by(Instance.id)
        hidden |= {
            ", ".join(map(str, one.data["piles"])) for one in db.scalars(theirs) if one.question.slug == "big"
        }
        secret = db.scalar(select(Course.secret).filter_by(slug="games"))
    by_student, by_staff = "".join(everything(ZOE)), "".join(everything(INSTRUCTOR))
    assert {text for text in hidden if text in by_student} == set()
    assert {text for text in hidden if text not in by_staff} == set()
    assert secret not in by_student + by_staff


@pytest.mark.parametrize(
    "setting",
    [
        "time_limit = 20",
        'access_code = "open sesame"',
        "due = 2130-02-01T23:59:00\n[[window]]\n"
        'section = "A"\nopens = 2130-01-01T09:00:00\ndue = 2130-01-01T10:00:00',
    ],
)
def test_no_route_shows_a_question_before_a_students_start_or_sitting(lived_in, setting):
    def everything(person):
        for method, rule in lived_in.routes():
            if method == "GET" or rule.rule.endswith(("<question>", "submissions", "draft", "attempts")):
                for question in ("hidden", "hiden") if "<question>" in rule.rule else ("",):
                    query = f"?student={ZOE}" if person != ZOE else ""
                    response = lived_in.open(
                        person, method, rule, query, slug="timed", question=question, digest=digest
                    )
                    yield unescape(response.get_data().decode(errors="replace")).replace(
                        "questions/hidden", ""
                    )

    games = lived_in.games
    digest = games.post(INSTRUCTOR, f"{COURSE}/files?name=notes.txt", data=b"Sealed notes")["digest"]
    run("roster", "edit", "games", ZOE, "--section", "A")
    question = 'id = "hidden"\ntitle = "Sealed title"\nproblem = "general.short"\npoints = 1\n'
    question += 'instance = { text = "Sealed words, and [notes](notes.txt).", answer = "yes" }'
    assert (
        games.publish(
            f'slug = "timed"\ntitle = "T"\nintro = "Sealed intro"\n{setting}\n[[question]]\n{question}'
        )["status"]
        == "done"
    )
    games.post(ZOE, f"{COURSE}/assignments/timed/appeals", 403, json={"question": "hiden", "text": "?"})
    by_student, by_staff = "".join(everything(ZOE)), "".join(everything(INSTRUCTOR))
    sealed = {"Sealed title", "Sealed words", "Sealed intro", "Sealed notes", "“hidden”"}
    assert {text for text in {*sealed, "open sesame"} if text in by_student} == set()
    assert {text for text in sealed if text not in by_staff} == set()


def test_no_route_shows_a_student_the_rest_of_a_pool_or_a_round_to_come(lived_in):
    games, drawn = lived_in.games, 'variables = { n = "10000000..99999999" }, answer = "n + 1"'
    questions = [
        f'[[question]]\nid = "{name}"\ntitle = "Title {name}"\nproblem = "general.formula"\npoints = 1\n'
        f'mastery = 1\ninstance = {{ text = "Words {name}: {{{{n}}}}", {drawn} }}\n'
        for name in ("left", "right")
    ]
    pool = 'pool = [{ id = "either", pick = 1, questions = ["left", "right"] }]\n'
    games.publish(f'slug = "drill"\ntitle = "D"\n{pool}{"".join(questions)}')
    (own,) = (question["id"] for question in games.get(ZOE, f"{COURSE}/assignments/drill")["questions"])
    first = current(games, ZOE, "drill", own)[1]["answer"]
    submit(games, ZOE, "drill", own, answer="0"), games.work()
    with games.site.read() as db:
        to_come = [each.drawn["data"]["values"]["n"] for each in db.scalars(select(NextInstance))]
    other = "left" if own == "right" else "right"
    sealed = {f"Title {other}", f"Words {other}", current(games, ZOE, "drill", own)[1]["answer"], *to_come}
    fetched = "".join(
        lived_in.open(ZOE, method, rule, query, slug="drill", question=question)
        .get_data()
        .decode(errors="replace")
        for method, rule in lived_in.routes()
        if method == "GET" and "<slug>" in rule.rule
        for question in (own, other)
        for query in ("", "?round=1", "?round=2", "?round=3")
    )
    assert first in fetched and to_come and {text for text in sealed if text in fetched} == set()


def test_removing_a_person_ends_their_sessions_and_tokens(lived_in):
    course = [rule for _, rule in lived_in.routes() if rule.rule.endswith("/courses/<course>")]
    for person in (ZOE, TA):
        assert [lived_in.open(person, "GET", rule).status_code for rule in course] == [200, 200]
        lived_in.games.post(INSTRUCTOR, f"{COURSE}/withdrawals", json={"person": person})
        assert [lived_in.open(person, "GET", rule).status_code for rule in course] == [401, 401]
    run("staff", "add", "games", TA, "--role", "ta")
    assert [lived_in.open(TA, "GET", rule).status_code for rule in course] == [401, 401]
