"""A course as its users reach it: by commands and by the API."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import cache
from urllib.parse import urljoin, urlsplit
from urllib.request import Request, urlopen

from apiflask import APIFlask
from click.testing import CliRunner

from gamegrader.grader.access import credentials
from gamegrader.grader.cli import gamegrader
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import QUEUES
from gamegrader.grader.server.app import create_app
from gamegrader.grader.worker import leases, queues
from tests.grader.harness.openapi import ADDRESS, CheckedClient, Description, is_described
from tests.grader.harness.servers import eventually, free_port, running
from tests.paths import ROOT

APIFlask.test_client_class = CheckedClient

ROSTER = (ROOT / "examples/roster.csv").read_text("utf-8")
ZOE, JOSE, ANN, SOREN = STUDENTS = "0012345", "1239156", "1700042", "1550277"
GAMEGRADER = (sys.executable, "-m", "gamegrader")

COURSE = "/api/v1/courses/games"
QUIZ = f"{COURSE}/assignments/quiz"
QUIZ_FILE = """\
slug = "quiz"
title = "A quiz"
due = 2130-02-01T23:59:00
attempts = 2

[[question]]
id = "nim"
problem = "nim.winning-moves"
points = 10
instance = { piles = [45, 43, 7] }

[[question]]
id = "binary"
problem = "nim.pile-targets"
points = 4
instance = { piles = [113, 73, 76, 99] }

[[question]]
id = "game"
problem = "matrix.solve"
points = 6
instance = { matrix = [[2, -1], [1, 3]] }
"""
CHOICE = """
[[question]]
id = "mc"
problem = "general.choice"
points = 2
instance = { text = "Who wins Hex?", choices = ["First", "Second", "Nobody"], answer = "B" }
"""
ESSAY = """
[[question]]
id = "why"
problem = "general.essay"
points = 5
instance = { text = "Why?", answer = "Steal the strategy." }
rubric = [
  { id = "steal", text = "Steals the strategy", points = 3 },
  { id = "draw", text = "Rules out a draw", points = 2 },
  { id = "vague", text = "Vague", points = -1 },
]
"""
DECLARATION = """
[[question]]
id = "honour"
problem = "general.declaration"
points = 0
gate = true
parts = ["accept", "group"]
instance = { text = "Write alone.", group_limit = 2 }
"""
PDF = b"%PDF-1.4\n1 0 obj<<>>endobj\ntrailer<<>>\n%%EOF\n"


def run(*arguments, input=None, status=0):
    result = CliRunner().invoke(gamegrader, list(map(str, arguments)), input=input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def exported(slug="quiz"):
    return {row["student_id"]: row[slug] for row in rows(run("grades", "export", "games").stdout)}


def moved(report):
    return {
        one["student_id"]: (one["before"]["points"], one["after"]["points"]) for one in report["movements"]
    }


def queued(site, queue):
    return [job.id for job in queues.waiting(site, queue)]


def work(site):
    while any(queues.run_next(site, queue) for queue in QUEUES):
        pass


class Games:
    """The course `games`. Jobs run only when a test calls `work`."""

    def __init__(self, site):
        self.site, self.app = site, create_app(site)
        self.token = cache(self.token)
        run("course", "create", "games", "--timezone", "America/Denver")

    def token(self, who):
        option = "--role" if who in ("ta", "instructor") else "--user"
        return run("token", "create", "games", option, who).stdout.strip()

    def invitation(self, person, course="games"):
        with self.site.write() as db:
            return credentials.invite(db, Directory(db, courses.find(db, course)).find(person), "a test", "")

    def call(self, who, method, path, status=None, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token(who)}"} | (headers or {})
        response = self.app.test_client().open(path, method=method, headers=headers, **options)
        assert response.status_code == status if status else response.status_code < 300, response.text
        return response

    def get(self, who, path, status=None):
        return self.call(who, "GET", path, status).json

    def post(self, who, path, status=None, **options):
        return self.call(who, "POST", path, status, **options).json

    def work(self):
        work(self.site)

    def publish(self, text):
        job = self.post("instructor", f"{COURSE}/assignments", 202, data=text)
        self.work()
        return self.get("instructor", f"/api/v1/jobs/{job['id']}")

    def adjust(self, name, slug="quiz", status=None, **fields):
        """The report, or the error of a job that failed."""
        path = f"{COURSE}/assignments/{slug}/actions/{name}"
        result = self.post("instructor", path, status, json={"reason": "a test"} | fields)
        if "progress" not in result:
            return result
        leases.run(self.site, result["id"])
        return self.get("instructor", f"/api/v1/jobs/{result['id']}")["result"]

    def letter(self, student, question, text, slug="quiz"):
        """The letter that a choice has for this student."""
        questions = self.get("ta", f"{COURSE}/assignments/{slug}?student={student}")["questions"]
        (statement,) = (one["statement"]["text"] for one in questions if one["id"] == question)
        return re.search(rf"(?m)^([A-Z])\. {text}$", statement)[1]

    def send(self, question, student=ZOE, status=202, headers=None, **answers):
        path = f"{QUIZ}/questions/{question}/submissions"
        return self.post(student, path, status, json={"answers": answers}, headers=headers)

    def answer(self, question, student=ZOE, **answers):
        receipt = self.send(question, student, **answers)
        self.work()
        return self.get(student, f"/api/v1/submissions/{receipt['id']}")["parts"]

    def part(self, question, name, student=ZOE):
        (asked,) = (one for one in self.get(student, QUIZ)["questions"] if one["id"] == question)
        return next(part for part in asked["parts"] if part["name"] == name)


@contextmanager
def served_by(games, site):
    """The same people and tokens, at another installation."""
    games.site, games.app = site, create_app(site)
    with closing(site):
        yield


def fetch(url, token="", data=None, content_type="application/json"):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": content_type}
    with urlopen(request := Request(url, data, headers), timeout=60) as response:
        media_type, body = response.headers.get_content_type(), response.read()
    if is_described(path := urlsplit(url).path):
        Description(fetch(urljoin(url, ADDRESS))).check(
            request.get_method(), path, response.status, media_type, body
        )
    return json.loads(body)


@contextmanager
def served(command=GAMEGRADER, **environment):
    """`serve`, and in scaled mode `worker` too, as real processes."""
    port, environment = free_port(), os.environ | environment
    idle = [sys.executable, "-c", ""]
    worker = [*command, "worker"] if environment.get("GAMEGRADER_REDIS_URL") else idle
    with (
        running([*command, "serve", "--port", port], env=environment) as web,
        running(worker, env=environment, stdout=subprocess.DEVNULL) as workers,
    ):
        url = f"http://127.0.0.1:{port}"
        eventually(lambda: fetch(f"{url}/healthz"))
        yield url, web if worker is idle else workers
