"""Stores a course of invented people with every type: `python -m tests.grader.harness.stored_course`.

It writes a backup, and beside it what that backup must always give. Neither is ever rewritten.
"""

import json
import os
import tempfile
from contextlib import closing

import tomlkit
from sqlalchemy import select

from gamegrader.generators import registry
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.grader.db import migrate
from gamegrader.grader.db.models import Instance
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.times import now
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import (
    ANN,
    CHOICE,
    COURSE,
    DECLARATION,
    ESSAY,
    JOSE,
    PDF,
    QUIZ,
    QUIZ_FILE,
    ROSTER,
    SOREN,
    ZOE,
    Games,
    rows,
    run,
)
from tests.grader.harness.exam_papers import EXAM, Exam
from tests.grader.harness.model_answers import submit
from tests.paths import ROOT

STORED = ROOT / "tests/data/stored"
EVERY, PROF, PASSWORD = f"{COURSE}/assignments/every", "prof@example.edu", "an invented password"
GIVEN, CONFIRMED = {"mode": "json", "exclude_defaults": True}, ("--reason", "a sample", "--yes")


def instances(site):
    with site.read() as db:
        return {
            f"{one.question.assignment.slug} {one.question.slug} {one.member.student_id} {one.id}": {
                "problem": one.question.problem,
                **one.load().model_dump(mode="json"),
            }
            for one in db.scalars(select(Instance))
        }


def grades():
    return rows(run("grades", "export", "games", "--by", "part").stdout)


def every_type():
    questions = [
        {"id": kind.name.replace(".", "-"), "problem": kind.name, "points": 3}
        | ({} if registry.generates(kind) else {"instance": Sampler(kind).written[0].model_dump(**GIVEN)})
        for kind in registry.built_in()
    ]
    return tomlkit.dumps({"slug": "every", "title": "Every type", "attempts": 2, "question": questions})


def answer_every_type(games):
    """One student is right, one sends that student's answers, and one has hers entered by staff."""
    key = run("assignment", "key", "games", "every").stdout
    own, by_question = next(row for row in rows(key) if row.pop("student_id") == ZOE), {}
    for column, text in own.items():
        question, _, part = column.partition(".")
        by_question.setdefault(question, {})[part] = text.removeprefix("'")
    for student in (ZOE, JOSE):
        for question, answers in by_question.items():
            games.post(student, f"{EVERY}/questions/{question}/submissions", json={"answers": answers})
    (entered,) = (row for row in rows(key) if row["student_id"] == ANN)
    entered = {column: text.removeprefix("'") for column, text in entered.items()}
    games.post("ta", f"{EVERY}/batches", json={"rows": [entered, {"student_id": "nobody"}]})
    games.work()


def live_through_the_quiz(games):
    for student in (ZOE, JOSE, ANN):
        games.send("honour", student, accept="yes", group="none")
        games.send("mc", student, answer=games.letter(student, "mc", "First"))
        games.answer("game", student, value="1", row="?")
    games.answer("game", value="7/5")
    digest = games.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"]
    games.post(ZOE, f"{QUIZ}/questions/why/submissions", json={"files": {"essay": [digest]}})
    games.answer("why", JOSE, essay="Steal it.")
    item = games.post("ta", f"{QUIZ}/marking/next")["item"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"], "comment": "And draws?"})
    for action in (
        ("correct-key", "mc", "--set", "answer=A"),
        ("also-accept", "game", "1", "--part", "value", "--student", JOSE),
        ("override", ANN, "nim", "2.5"),
        ("extend", "--student", ANN, "--attempts", "1"),
        ("full-credit", "binary"),
        ("refund-attempts", "game", "--student", ANN),
        ("excuse", SOREN),
    ):
        run("adjust", action[0], "games", "quiz", *action[1:], *CONFIRMED)
    run("adjust", "reissue", "games", "every", "--question", "matrix-solve", "--student", JOSE, *CONFIRMED)
    run("assignment", "release", "games", "quiz")
    appeal = games.post(ZOE, f"{QUIZ}/appeals", json={"question": "why", "text": "See page 2."})
    games.post(
        "instructor", f"/api/v1/appeals/{appeal['id']}/reply", json={"reply": "Found it.", "points": 4.25}
    )
    return digest


def mend_the_quiz():
    """With new words, a new tolerance, and a question removed."""
    file = tomlkit.parse(run("assignment", "download", "games", "quiz").stdout)
    questions = {question["id"]: question for question in file["question"]}
    questions["mc"]["instance"]["text"] = "Who wins Hex, with best play?"
    questions["game"]["tolerance"] = 0.5
    file["question"].remove(questions["binary"])
    run("assignment", "publish", "games", "-", input=tomlkit.dumps(file))


def sit_a_timed_quiz(games):
    """Its dates are far off, so that the student who has started is still at work."""
    settings = 'slug = "timed"\ntitle = "Timed"\ncategory = "Quizzes"\n'
    settings += 'time_limit = 90\naccess_code = "code"\nshuffle = true\n'
    window = '[[window]]\nsection = "A"\ndue = 2130-01-01T10:00:00\n'
    run("assignment", "publish", "games", "-", input=f"{settings}{window}{CHOICE}bonus = true\n{ESSAY}")
    run(
        "course",
        "scheme",
        "games",
        "--weight",
        "Quizzes=100",
        "--drop-lowest",
        "Quizzes=1",
        "--letter",
        "P=0",
    )
    run("accommodation", "set", "games", ZOE, "--time", "1.5", "--days", "1")
    games.post(ZOE, f"{COURSE}/assignments/timed/start", json={"access_code": "code"})
    answers = {"answer": games.letter(ZOE, "mc", "Second", "timed")}
    games.post(ZOE, f"{COURSE}/assignments/timed/questions/mc/submissions", json={"answers": answers})
    run("adjust", "add-minutes", "games", "timed", "5", *CONFIRMED)
    run("adjust", "reopen", "games", "timed", JOSE, "5", *CONFIRMED)


def drill_and_draw_from_a_pool(games):
    pool = '[[pool]]\nid = "either"\npick = 1\nquestions = ["mc", "other"]\n'
    drill = '[[question]]\nid = "drill"\nproblem = "nim.pile-targets"\npoints = 6\nmastery = 3\n'
    file = f'slug = "drill"\ntitle = "Drill"\n{pool}{drill}{CHOICE}{CHOICE.replace("mc", "other")}'
    run("assignment", "publish", "games", "-", input=file)
    for student in (ZOE, ZOE, JOSE):
        games.work()
        submit(games, student, "drill", "drill")
    games.work()


def scan_a_paper(games):
    """One page, so that some answers are read, one waits in a box, and the rest are missing."""
    run("assignment", "publish", "games", "-", input=EXAM.replace('"quiz"', '"exam"'))
    games.post("ta", f"{COURSE}/assignments/exam/prints", json={"students": [ZOE]}), games.work()
    page = Exam(games).sit(ZOE, mc="B", total="13", times="13k")[1]
    games.post("ta", f"{COURSE}/assignments/exam/scans", data=page), games.work()
    reading = {"student": ZOE, "part": "steps.times", "text": "13k"}
    games.call("ta", "POST", f"{COURSE}/assignments/exam/scans/readings", json=reading), games.work()


def store(games, stem):
    run("roster", "import", "games", "-", input=ROSTER)
    files = {"every": every_type(), "quiz": QUIZ_FILE + CHOICE + ESSAY + DECLARATION}
    for text in files.values():
        run("assignment", "publish", "games", "-", input=text)
    answer_every_type(games)
    digest = live_through_the_quiz(games)
    mend_the_quiz()
    sit_a_timed_quiz(games)
    drill_and_draw_from_a_pool(games)
    scan_a_paper(games)
    run("staff", "add", "games", PROF, "--role", "instructor")
    invitation, prof = games.invitation(PROF), games.app.test_client()
    assert post(prof, invitation, login=PROF, password=PASSWORD).status_code == 303
    post(prof, "/courses/games/gallery", problem="matrix.solve")
    post(student := sign_in(games, ZOE), "/courses/games/practice", problem="matrix.solve")
    drafted = {"answer.essay": "Half a proof", "page": "a", "serial": 1}
    post(student, "/courses/games", "/courses/games/assignments/quiz/questions/why/draft", **drafted)
    games.work()
    games.send("nim", nimsum="1")  # It is still waiting for a worker when the backup is made.
    run("backup", stem.with_suffix(".zip"))
    games.work()
    expected = {
        "at": now().isoformat(),
        "cookie": student.get_cookie("gamegrader").value,
        "tokens": {person: games.token(person) for person in (ZOE, JOSE, "ta")},
        "upload": digest,
        "files": files,
        "key": run("assignment", "key", "games", "every").stdout,
        "grades": grades(),
        "instances": instances(games.site),
    }
    stem.with_suffix(".json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    STORED.mkdir(exist_ok=True)
    name = f"schema-{migrate.latest()}-types-{len(list(registry.built_in()))}"
    if (STORED / f"{name}.json").exists():
        raise SystemExit(f"{name} is stored already")
    with tempfile.TemporaryDirectory() as home:
        os.environ |= Settings(home=home).as_environment()
        with closing(Site(Settings.from_environment())) as opened:
            store(Games(opened), STORED / name)
