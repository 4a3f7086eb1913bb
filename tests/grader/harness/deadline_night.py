"""A deadline night on loopback: real processes, and a class of invented students who are signed in."""

import json
import os
import re
import secrets
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from html import unescape
from http.client import HTTPConnection, HTTPException
from itertools import chain
from pathlib import Path
from queue import Empty, LifoQueue
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode

from itsdangerous import URLSafeTimedSerializer
from sqlalchemy import select

from gamegrader.grader.access import credentials
from gamegrader.grader.access.credentials import Kind
from gamegrader.grader.db.models import Credential, Member
from gamegrader.grader.db.site import Site
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings
from tests.grader.harness import servers
from tests.grader.harness.doors import GAMEGRADER, fetch, rows

PAGE, API = "/courses/games/assignments/hw1", "/api/v1/courses/games/assignments/hw1"
POLL_SECONDS = 0.7, 0.7, 1.5, 3, 6  # as the page does
WRONG = 0.3


class Student(NamedTuple):
    id: str
    token: str
    cookie: str
    csrf: str


class Sending(NamedTuple):
    student: Student
    question: str
    answers: dict


def command(environment, *arguments, input=None):
    done = subprocess.run(
        [*GAMEGRADER, *map(str, arguments)], env=environment, input=input, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def at_home(folder, **settings):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("GAMEGRADER_")}
    return clean | {
        f"GAMEGRADER_{name.upper()}": str(value) for name, value in {"home": folder, **settings}.items()
    }


class Class:
    """It is kept as a backup, so that each night starts from the same course."""

    def __init__(self, folder, size, homework):
        environment, self.backup = at_home(folder / "class"), folder / "class.zip"
        ids = [f"{number:07}" for number in Random(0).sample(range(10**7), size)]
        command(environment, "course", "create", "games")
        command(environment, "roster", "import", "games", "-", input="\n".join(["student_id", *ids]))
        for slug in ("hw1", "exam"):
            command(
                environment,
                "assignment",
                "publish",
                "games",
                "-",
                input=homework.replace('"hw1"', f'"{slug}"'),
            )
        self.keys, self.exam = (
            rows(command(environment, "assignment", "key", "games", s)) for s in ("hw1", "exam")
        )
        self.ta = command(environment, "token", "create", "games", "--role", "ta").strip()
        with closing(Site(Settings(home=folder / "class"))) as site:
            self.students = list(_signed_in(site))
        command(environment, "backup", self.backup)

    def sendings(self):
        """Everyone's first attempts, then their second. Three in ten are a classmate's answers."""
        rng = Random(0)
        for _ in range(2):
            found = []
            for student, key in zip(self.students, self.keys, strict=True):
                for question in dict.fromkeys(name.partition(".")[0] for name in list(key)[1:]):
                    source = rng.choice(self.keys) if rng.random() < WRONG else key
                    answers = {
                        n.partition(".")[2]: t.removeprefix("'")
                        for n, t in source.items()
                        if n.startswith(f"{question}.")
                    }
                    found.append(Sending(student, question, answers))
            yield from rng.sample(found, len(found))

    def batch(self, students):
        return json.dumps(
            {
                "rows": [
                    {name: text.removeprefix("'") for name, text in row.items()}
                    for row in self.exam[:students]
                ]
            }
        )


def _signed_in(site):
    app = create_app(site)
    cookies = app.session_interface.get_signing_serializer(app)
    with site.write() as db:
        for member in db.scalars(select(Member).order_by(Member.id)).all():
            token, session, csrf = credentials.new_secret(), credentials.new_secret(), secrets.token_hex(20)
            own = {
                "course_id": member.course_id,
                "member_id": member.id,
                "role": member.role,
                "created_by": "",
            }
            db.add_all(
                Credential(kind=k, digest=credentials.digest(s), **own)
                for k, s in ((Kind.TOKEN, token), (Kind.SESSION, session))
            )
            signed = URLSafeTimedSerializer(app.secret_key, salt="wtf-csrf-token").dumps(csrf)
            yield Student(
                member.student_id, token, cookies.dumps({"_user_id": session, "csrf_token": csrf}), signed
            )


class Night(ExitStack):
    """The service in one mode, with the class restored into it."""

    def __init__(self, course, mode, folder, **settings):
        super().__init__()
        self.course, self.mode, self.folder, self.settings = course, mode, folder, settings
        self.webs, self.postgresql, self.redis, self.worker = [], None, None, None

    def __enter__(self):
        if self.mode == "scaled":
            self.postgresql = self.enter_context(servers.postgresql(self.folder, durable=True))
            self.redis = self.enter_context(servers.redis_server())
            self.settings |= {"database_url": f"{self.postgresql.url}/postgres", "redis_url": self.redis.url}
        self.environment = at_home(self.folder / "home", **self.settings)
        command(self.environment, "restore", self.course.backup)
        self.log = self.enter_context((self.course.backup.parent / f"{self.mode}.log").open("a"))
        self.site = self.enter_context(closing(Site(Settings(home=self.folder / "home", **self.settings))))
        return self

    def add_web(self, command=(*GAMEGRADER, "serve", "--no-workers", "--port")):
        url = f"http://127.0.0.1:{(port := servers.free_port())}"
        options = {"env": self.environment, "stderr": self.log, "url": url}
        self.webs.append(
            self.enter_context(servers.Service([*command, port], lambda: fetch(f"{url}/healthz"), **options))
        )
        return self.webs[-1]

    def add_workers(self):
        self.worker = self.enter_context(
            servers.Service([*GAMEGRADER, "worker"], env=self.environment, stderr=self.log)
        )

    def grades(self):
        return rows(command(self.environment, "grades", "export", "games", "--by", "part"))


def descendants(pid):
    with suppress(OSError):
        listed = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return list(chain(*([child, *descendants(child)] for child in map(int, listed.split()))))
    return []


class Failed(Exception):
    pass


class Proxy:
    """Shares a few connections to each web process among everyone, as a reverse proxy does."""

    def __init__(self, webs):
        self.pools, self.turn = [(web.url.removeprefix("http://"), LifoQueue()) for web in webs], 0

    def ask(self, method, path, headers, body=None):
        self.turn += 1
        address, idle = self.pools[self.turn % len(self.pools)]
        try:
            connection = idle.get_nowait()
        except Empty:
            connection = HTTPConnection(address, timeout=60)
        try:
            connection.request(method, path, body and body.encode(), headers)
            response = connection.getresponse()
            text = response.read().decode()
        except (OSError, HTTPException) as error:
            connection.close()
            raise Failed(type(error).__name__) from None
        idle.put(connection) if idle.qsize() < 32 else connection.close()
        if response.status >= 300:
            raise Failed(f"status {response.status}")
        return text


class ByPages(Proxy):
    def read(self, student):
        self.ask("GET", PAGE, {"Cookie": f"gamegrader={student.cookie}"})

    def submit(self, sending, key):
        form = {f"answer.{part}": text for part, text in sending.answers.items()} | {
            "csrf_token": sending.student.csrf
        }
        return self._htmx("POST", f"{PAGE}/questions/{sending.question}", sending.student, urlencode(form))

    def poll(self, sending, last):
        """None once the verdict has been seen."""
        if not (found := re.search(r'(?s)hx-get="(.*?)".*?every (\d+)ms', last)):
            return None
        time.sleep(int(found[2]) / 1000)
        return self._htmx("GET", unescape(found[1]), sending.student)

    def _htmx(self, method, path, student, body=None):
        headers = {"Cookie": f"gamegrader={student.cookie}", "HX-Request": "true"}
        return self.ask(method, path, headers | {"Content-Type": "application/x-www-form-urlencoded"}, body)


class ByApi(Proxy):
    def read(self, student):
        self.call("GET", API, student.token)

    def submit(self, sending, key):
        body, path = (
            json.dumps({"answers": sending.answers}),
            f"{API}/questions/{sending.question}/submissions",
        )
        return self.call("POST", path, sending.student.token, body, key)

    def poll(self, sending, last):
        if last["status"] == "done":
            return None
        wait, *later = last.get("waits", POLL_SECONDS) or POLL_SECONDS[-1:]
        time.sleep(wait)
        return self.call("GET", f"/api/v1/submissions/{last['id']}", sending.student.token) | {"waits": later}

    def send_batch(self, course, students):
        return self.call(
            "POST", API.replace("hw1", "exam/batches"), course.ta, course.batch(students), "the batch"
        )["id"]

    def is_done(self, course, batch_id):
        return self.call("GET", f"/api/v1/batches/{batch_id}?limit=1", course.ta)["status"] == "done"

    def call(self, method, path, token, body=None, key=None):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        return json.loads(self.ask(method, path, headers | ({"Idempotency-Key": key} if key else {}), body))
