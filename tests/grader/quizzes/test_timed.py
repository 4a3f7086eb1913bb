"""Time limits, access codes, shuffling and sittings."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from io import BytesIO

import pytest
import time_machine
from playwright.sync_api import expect

from gamegrader.grader.http.context import RECEIVED_AT
from gamegrader.grader.worker import job_kinds, sweeper
from tests.grader.harness.browsing import audit, click, enter, filled, hosted, see, sign_in, watch, words_of
from tests.grader.harness.doors import (
    ANN,
    COURSE,
    ESSAY,
    JOSE,
    PDF,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    STUDENTS,
    ZOE,
    exported,
    rows,
    run,
)
from tests.paths import ROOT

PAGE, HTMX = "/courses/games/assignments/quiz", {"HX-Request": "true"}
QUESTIONS = QUIZ_FILE[QUIZ_FILE.index("[[question]]") :]
HEAD = 'slug = "quiz"\ntitle = "A quiz"\nattempts = 1\n'
TIMED = f"{HEAD}opens = 2030-01-10T09:00:00\ndue = 2030-01-10T10:00:00\ntime_limit = 20\n"
WINDOWS = """window = [
  { section = "A", opens = 2030-01-10T09:00:00, closes = 2030-01-10T10:00:00 },
  { section = "b", opens = 2030-01-11T09:00:00, closes = 2030-01-11T10:00:00 },
]
"""

default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def timed(clock, games):
    games.publish(TIMED + QUESTIONS + ESSAY)
    clock("2030-01-10 09:00")
    return games


def start(games, student=ZOE, status=200, **code):
    return games.post(student, f"{QUIZ}/start", status, **({"json": code} if code else {}))


def minutes_left(games, student=ZOE):
    return games.get(student, QUIZ)["clock"]["seconds_left"] / 60


def sweep(games, clock, time):
    clock(time)
    sweeper.sweep(games.site)
    games.work()


class Tab:
    """One showing of a question's page."""

    def __init__(self, games, question="game", student=ZOE):
        self.browser, self.address = sign_in(games, student), f"{PAGE}/questions/{question}"
        form = filled(self.browser.get(self.address).text, f"q-{question}")
        self.form, self.serial = (
            {name: text for name, text in form.items() if not name.startswith("answer.")},
            0,
        )

    def send(self, path, received_at=None, **answers):
        self.serial += 1
        form = (
            self.form | {f"answer.{part}": text for part, text in answers.items()} | {"serial": self.serial}
        )
        arrived = {RECEIVED_AT: datetime.fromisoformat(f"{received_at}-07:00")} if received_at else {}
        return self.browser.post(
            self.address + path, data=form, headers=HTMX, environ_base=arrived
        ).status_code


def test_the_server_keeps_one_clock_from_the_first_start(timed, clock):
    assert timed.get(ZOE, QUIZ)["questions"] == []
    timed.send("game", status=403, value="7/5")
    clock("2030-01-10 09:10")
    with ThreadPoolExecutor(2) as tabs:
        first, second = tabs.map(lambda _: start(timed), "ab")
    clock("2030-01-10 09:25")
    assert first == second and start(timed)["ends_at"] == first["ends_at"] == "2030-01-10T16:30:00Z"
    assert minutes_left(timed) == 5
    clock("2030-01-10 09:30:00.9")
    timed.send("game", value="7/5")
    clock("2030-01-10 09:30:01")
    assert "your time ran out" in timed.send("game", status=409, row="2/5, 3/5")["detail"]
    clock("2030-01-10 09:55")
    timed.work()
    assert exported()[ZOE] == "2"
    assert start(timed, JOSE)["seconds_left"] == 300
    clock("2030-01-10 10:00:01")
    assert "closed on" in start(timed, ANN, 409)["detail"]
    assert (timed.get(ANN, QUIZ)["questions"], timed.get(ANN, QUIZ)["solutions_are_open"]) == ([], False)


def test_saved_drafts_are_submitted_once_however_late_the_server_gets_to_them(timed, clock):
    start(timed), start(timed, JOSE)
    Tab(timed).send("/draft", value="7/5", row="(2/5,")
    essay = Tab(timed, "why")
    essay.send("/draft", essay="Steal it.")
    essay.browser.post(
        f"{essay.address}/draft/files/essay", data=essay.form | {"file": (BytesIO(PDF), "a.pdf")}
    )
    Tab(timed, "why", JOSE).send("/draft", essay="An old draft.")
    timed.answer("why", JOSE, essay="What I meant.")
    sweep(timed, clock, "2030-01-10 09:19:59")
    assert exported()[ZOE] == ""

    sweep(timed, clock, "2030-01-12 12:00")
    timed.adjust("extend", student=ANN, attempts=1)
    sweep(timed, clock, "2030-01-12 12:01")
    game, why = timed.get(ZOE, QUIZ)["questions"][2:]
    assert [part["answer"] and part["answer"]["status"] for part in game["parts"]] == [
        "correct",
        "unreadable",
        None,
    ]
    assert (game["received_at"], game["points"], why["receipt"]) == ("2030-01-10T16:20:00Z", 2, 3)
    assert (why["parts"][0]["answer"]["text"], len(why["parts"][0]["answer"]["files"])) == ("Steal it.", 1)
    assert timed.part("why", "essay", JOSE)["answer"]["text"] == "What I meant."


@pytest.mark.parametrize("path", ["/draft", ""])
def test_what_arrived_in_time_counts_even_if_an_older_draft_was_collected_first(timed, clock, path):
    start(timed)
    (tab := Tab(timed)).send("/draft", value="1")
    sweep(timed, clock, "2030-01-10 09:20:05")
    assert exported()[ZOE] == "0"
    assert tab.send(path, "2030-01-10 09:20:01", value="7/5") == 409
    assert tab.send(path, "2030-01-10 09:19:59", value="7/5") == 200
    sweep(timed, clock, "2030-01-10 09:20:10")
    assert exported()[ZOE] == "2"


@default_mode
def test_a_draft_does_not_replace_an_essay_that_is_stored_while_it_is_being_collected(clock, games):
    games.publish(TIMED.replace("attempts = 1", "attempts = 2") + ESSAY)
    clock("2030-01-10 09:00")
    start(games)
    (tab := Tab(games, "why")).send("/draft", essay="Half of")
    clock("2030-01-10 09:20:05")
    save = job_kinds.KINDS["collect"].work(games.site, {"assignment": 1, "members": [1]}, lambda *_: None)
    assert tab.send("", "2030-01-10 09:19:59", essay="All of it.") == 200
    with games.site.write() as db:
        save(db)
    sweep(games, clock, "2030-01-10 09:20:10")
    assert games.part("why", "essay")["answer"]["text"] == "All of it."


@default_mode
def test_a_draft_that_is_refused_does_not_hold_up_the_others(timed, clock, monkeypatch):
    def attach(path, field, data):
        essay.browser.post(essay.address + path, data=essay.form | {field: (BytesIO(data), "a.pdf")})

    monkeypatch.setattr("gamegrader.grader.files.service.MOST_FILES_AN_ANSWER", 1)
    start(timed)
    essay = Tab(timed, "why")
    attach("", "upload.essay", PDF), attach("/draft/files/essay", "file", PDF + b"\n")
    Tab(timed).send("/draft", value="7/5")
    sweep(timed, clock, "2030-01-10 09:20:05")
    assert timed.part("game", "value")["points"] == 2


@default_mode
def test_staff_add_minutes_reopen_and_watch_the_room(timed, clock):
    def act(name, **fields):
        return timed.post("ta", f"{QUIZ}/actions/{name}", json={"reason": "a test", **fields})

    start(timed), start(timed, JOSE)
    Tab(timed).send("/draft", value="7/5")
    clock("2030-01-10 09:20:05")
    sweeper.sweep(timed.site)
    added = act("add-minutes", minutes=2.5)
    timed.work()
    assert exported()[ZOE] == ""
    run(
        "adjust",
        "add-minutes",
        "games",
        "quiz",
        "10",
        "--student",
        JOSE,
        "--reason",
        "A dead laptop",
        "--yes",
    )
    clock("2030-01-10 09:21")
    assert (minutes_left(timed), minutes_left(timed, JOSE)) == (1.5, 11.5)

    sweep(timed, clock, "2030-01-10 09:25")
    room = {
        row["student_id"]: (row["status"], row["answered"])
        for row in rows(run("assignment", "room", "games", "quiz").stdout)
    }
    assert (room[ZOE], room[JOSE], room[ANN]) == (("finished", "1"), ("working", "0"), ("not started", "0"))

    clock("2030-01-10 11:00")
    act("reopen", student=ZOE, minutes=5)
    assert minutes_left(timed) == 5 and not timed.get(JOSE, QUIZ)["solutions_are_open"]
    Tab(timed).send("/draft", row="2/5, 3/5")
    sweep(timed, clock, "2030-01-10 11:05:05")
    assert exported()[ZOE] == "4" and timed.get(JOSE, QUIZ)["solutions_are_open"]
    assert timed.adjust("undo", action=added["action"])["movements"] == []
    assert added["description"] == "2.5 more minutes for everyone"


@default_mode
def test_reopening_keeps_the_limit_and_the_penalty_and_takes_added_minutes(games, clock):
    games.publish(f"{TIMED}closes = 2030-01-10T12:00:00\nlate = {{ per_day = 50 }}\n{QUESTIONS}")
    clock("2030-01-10 11:00")
    start(games), games.answer("game", value="7/5")
    clock("2030-01-10 13:00")
    games.adjust("reopen", student=ZOE, minutes=5), games.adjust("reopen", student=JOSE, minutes=600)
    games.adjust("add-minutes", minutes=3)
    start(games, JOSE), games.answer("game", JOSE, value="7/5")
    grades = exported()
    assert [(minutes_left(games, each), grades[each]) for each in (ZOE, JOSE)] == [(8, "1"), (23, "2")]


@default_mode
def test_staff_are_told_that_later_dates_do_not_restart_a_clock(timed, clock):
    start(timed)
    clock("2030-01-10 11:00")
    warned = {
        student: timed.adjust("extend", student=student, due="2030-01-11 10:00")["warnings"]
        for student in (ZOE, JOSE)
    }
    assert "Reopen" in str(warned[ZOE]) and not warned[JOSE]
    assert "Reopen" in timed.adjust("reissue", student=ZOE)["warnings"][-1]


@default_mode
def test_a_code_is_needed_once_in_any_case_and_each_student_has_a_steady_order(games):
    games.publish(f'{HEAD}access_code = "Open Sesame"\nshuffle = true\n{QUESTIONS}{ESSAY}')
    assert "ask the staff" in start(games, status=403)["detail"]
    assert "not the code" in start(games, status=403, access_code="open")["detail"]
    orders = set()
    for student in STUDENTS:
        assert start(games, student, access_code=" open  SESAME")["ends_at"] is None
        order = [question["id"] for question in games.get(student, QUIZ)["questions"]]
        assert sorted(order) == ["binary", "game", "nim", "why"]
        assert order == [each["id"] for each in games.get("ta", f"{QUIZ}?student={student}")["questions"]]
        assert (
            f"<h1>{order.index('game') + 1}. " in sign_in(games, student).get(f"{PAGE}/questions/game").text
        )
        orders.add(tuple(order))
    assert len(orders) > 1 and start(games)["started_at"]


def test_marks_wait_for_the_minutes_that_the_last_sitting_was_given(games, clock):
    run("roster", "import", "games", "-", input=f"student_id,section\n{ZOE},A\n{JOSE},B")
    games.publish(f"{HEAD}time_limit = 20\n{WINDOWS}{QUESTIONS}")
    clock("2030-01-10 09:30")
    start(games), games.answer("game", value="7/5")
    games.adjust("add-minutes", section="B", minutes=5)
    clock("2030-01-11 10:05")
    assert games.get(ZOE, QUIZ)["points"] == 0
    clock("2030-01-11 10:05:01")
    assert games.get(ZOE, QUIZ)["points"] == 2


def test_each_section_has_its_sitting_and_nothing_is_released_before_the_last_closes(games, clock):
    run("roster", "import", "games", "-", input=f"student_id,section\n{ZOE},A\n{JOSE},B\n{ANN},A\n{SOREN},C")
    games.publish(HEAD + WINDOWS + QUESTIONS)
    games.get(ZOE, QUIZ, 404)
    clock("2030-01-10 09:30")
    assert games.answer("game", value="7/5")["value"]["status"] == "held"
    for later in (JOSE, SOREN):
        assert "opens on" in games.send("game", later, 403, value="7/5")["detail"]
    assert "Your sitting opens on" in words_of(sign_in(games, JOSE).get(PAGE))

    run("roster", "edit", "games", ZOE, "--section", "B")
    (
        run("assignment", "release", "games", "quiz"),
        run("assignment", "release", "games", "quiz", "--solutions"),
    )
    clock("2030-01-11 09:30")
    games.send("game", status=409, row="2/5, 3/5"), games.send("game", ANN, 409, value="7/5")
    games.answer("game", JOSE, value="7/5")
    games.get(ZOE, f"{QUIZ}/questions/game/solution", 403)
    assert games.get(ZOE, QUIZ)["points"] == 0 and games.get(ZOE, f"{COURSE}/total")["percent"] is None
    clock("2030-01-11 10:00:01")
    assert [games.get(student, QUIZ)["points"] for student in (ZOE, JOSE)] == [2, 2]
    assert games.get(ZOE, QUIZ)["solutions_are_open"]

    run("course", "copy", "games", "next", "--shift-days", "7")
    copied = run("assignment", "download", "next", "quiz").stdout
    assert "closes = 2030-01-18T10:00:00" in copied and "01-10" not in copied
    assert "→" not in run("assignment", "publish", "next", "-", input=copied).output


@default_mode
@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        (
            TIMED.replace("20\n", "60.5\n"),
            "line 6: time_limit: the limit of 60.5 minutes is longer than the 60",
        ),
        (f"{HEAD}time_limit = 61\n{WINDOWS}", "window[2]: the limit of 61"),
        (HEAD + WINDOWS.replace('"b"', '"a"'), "window[2].section: already has window 1"),
        (HEAD + 'window = [{ section = "A" }]\n', "line 4: window[1]: needs a “due” or a “closes”"),
        (HEAD + WINDOWS.replace("opens = 2030-01-10T09:00:00,", ""), "window[1]: needs an “opens” time"),
        (HEAD + WINDOWS.replace("11T10", "11T08"), "window[2].closes: is before “opens”"),
        (HEAD + 'mode = "paper"\ntime_limit = 5\n', "line 5: time_limit: is not for an assignment on paper"),
        (HEAD + "time_limit = 0\n", "line 4: time_limit: should be greater than 0"),
    ],
)
def test_bad_settings_are_refused_with_the_line_and_the_cause(mode, settings, fault):
    assert fault in run("assignment", "check", "-", input=settings + QUESTIONS, status=1).stderr


@default_mode
def test_the_example_in_a_browser_whose_own_clock_is_wrong(games, page):
    def sweep_and_work():
        sweeper.sweep(games.site)
        work()

    run("staff", "add", "games", "ta@example.edu", "--role", "ta")
    run("roster", "edit", "games", ZOE, "--section", "A")
    problems, work, games.work = watch(page), games.work, sweep_and_work
    page.add_init_script("Date.now = ((now) => () => now() + 86_400_000)(Date.now)")
    with (
        time_machine.travel(datetime.fromisoformat("2030-01-21 10:01-07:00")) as traveller,
        hosted(games) as url,
    ):
        run("assignment", "publish", "games", ROOT / "examples/quiz.toml")
        enter(page, url, ZOE)
        page.goto(quiz := f"{url}/courses/games/assignments/quiz1")
        page.get_by_label("Access code").fill("grundy")
        click(page, "Start")
        see(page, "not the code", "quiz-start")
        page.get_by_label("Access code").fill("Bouton")
        page.get_by_role("button", name="Start").dblclick()
        expect(page.get_by_role("timer")).to_contain_text("14:5")
        page.goto(f"{quiz}/questions/saddle")
        audit(page, "quiz-question")

        ends_at = games.get(ZOE, f"{COURSE}/assignments/quiz1")["clock"]["ends_at"]
        traveller.move_to(datetime.fromisoformat(ends_at).timestamp() - 5)
        page.reload()
        page.locator("#answer-saddle--value").fill("12345")
        expect(page.locator("#q-saddle")).to_contain_text("Received")
        expect(page.locator("#answer-saddle--value")).to_be_disabled()
        expect(page.locator("#answer-saddle--value")).to_have_value("12345")

        enter(page, url, "ta@example.edu")
        page.goto(f"{quiz}/room")
        see(page, "Finished", "quiz-room")
        page.get_by_role("link", name="Reopen").click()
        page.get_by_label("Minutes").fill("5")
        page.get_by_label("Reason").fill("The fire alarm")
        click(page, "Preview"), click(page, "Apply")
        see(page, "Reopened for")
    assert not problems
