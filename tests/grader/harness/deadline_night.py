"""A deadline night on loopback: real processes, and a class of invented students who are signed in."""

import json
import os
import re
import secrets
import socket
import sqlite3
import subprocess
import time
from collections import Counter, deque
from contextlib import ExitStack, closing, suppress
from functools import cached_property, partial
from html import unescape
from itertools import chain, cycle, repeat, takewhile
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from flask import Flask
from itsdangerous import URLSafeTimedSerializer

from gamegrader.grader.access import credentials
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.settings import Settings
from tests.grader.harness import servers
from tests.grader.harness.doors import GAMEGRADER, fetch, rows

PAGE, API = "/courses/games/assignments/hw1", "/api/v1/courses/games/assignments/hw1"
POLL_SECONDS = 0.7, 0.7, 1.5, 3, 6
WRONG, MOST_IDLE = 0.3, 32
_SIGN_IN = (
    "INSERT INTO account (id, login, password_hash, is_admin, created_at) VALUES (:id, :login, '', 0, :then)",
    "INSERT INTO account_key (digest, kind, account_id, expires_at) VALUES (:key, 'session', :id, :later)",
    "UPDATE member SET account_id = :id WHERE id = :id",
    "INSERT INTO credential (kind, digest, course_id, member_id, role, created_by, created_at)"
    " VALUES ('token', :token, 1, :id, 'student', '', :then)",
)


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


def at_home(folder, source=None, **settings):
    """With `source`, commands run the gamegrader that is in that folder."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith("GAMEGRADER_")}
    named = {f"GAMEGRADER_{name.upper()}": str(value) for name, value in {"home": folder, **settings}.items()}
    return clean | named | ({"PYTHONPATH": str(source)} if source else {})


class Class:
    """It is kept as a backup, so that each night starts from the same course."""

    def __init__(self, folder, size, homework, source=None):
        environment, self.backup = at_home(folder / "class", source), folder / "class.zip"
        run = partial(command, environment)
        ids = [f"{number:07}" for number in Random(0).sample(range(10**7), size)]
        run("course", "create", "games")
        run("roster", "import", "games", "-", input="\n".join(["student_id", *ids]))
        for slug in ("hw1", "exam"):
            run("assignment", "publish", "games", "-", input=homework.replace('"hw1"', f'"{slug}"'))
        self.keys, self.exam = (rows(run("assignment", "key", "games", slug)) for slug in ("hw1", "exam"))
        self.ta = run("token", "create", "games", "--role", "ta").strip()
        with closing(sqlite3.connect(folder / "class/gamegrader.sqlite3")) as db, db:
            self.students = list(_signed_in(db))
        run("backup", self.backup)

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


def _signed_in(db):
    """Each has a password and a token. It is plain SQL, so that it suits the last release's database too."""
    app = Flask(__name__)
    app.secret_key = secrets.token_hex(32)
    db.execute("INSERT INTO site_secret VALUES ('cookies', ?)", [app.secret_key])
    cookies = app.session_interface.get_signing_serializer(app)
    members = db.execute("SELECT id, student_id FROM member ORDER BY id").fetchall()
    for member, student_id in members:
        token, session, csrf = credentials.new_secret(), credentials.new_secret(), secrets.token_hex(20)
        values = {
            "id": member,
            "login": student_id,
            "then": "2020-01-01 00:00:00",
            "later": "2120-01-01 00:00:00",
        }
        values |= {"token": credentials.digest(token), "key": credentials.digest(session)}
        for statement in _SIGN_IN:
            db.execute(statement, values)
        signed = URLSafeTimedSerializer(app.secret_key, salt="wtf-csrf-token").dumps(csrf)
        yield Student(student_id, token, cookies.dumps({"_user_id": session, "csrf_token": csrf}), signed)


class Night(ExitStack):
    """The service in one mode, with the class restored into it."""

    def __init__(self, course, mode, folder, source=None, **settings):
        super().__init__()
        self.source = source
        self.course, self.mode, self.folder, self.settings = course, mode, folder, settings
        self.webs, self.postgresql, self.redis, self.worker = [], None, None, None

    def __enter__(self):
        if self.mode == "scaled":
            self.postgresql = self.enter_context(servers.postgresql(self.folder, durable=True))
            self.redis = self.enter_context(servers.redis_server())
            self.settings |= {"database_url": f"{self.postgresql.url}/postgres", "redis_url": self.redis.url}
        self.environment = at_home(self.folder / "home", self.source, **self.settings)
        command(self.environment, "restore", self.course.backup)
        self.log = self.enter_context((self.course.backup.parent / f"{self.mode}.log").open("a"))
        return self

    @cached_property
    def site(self):
        return self.enter_context(closing(Site(Settings(home=self.folder / "home", **self.settings))))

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


class Connection:
    """As much of HTTP as our server needs. The standard client would take a tenth of the CPU from it."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.replies = self.socket.makefile("rb")

    def ask(self, method, path, headers, body):
        """The status, the text, and whether the connection stays open."""
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"{method} {path} HTTP/1.1\r\nHost: a\r\n{lines}Content-Length: {len(body)}\r\n\r\n"
        self.socket.sendall(head.encode() + body)
        head = b"".join(takewhile(bytes.strip, self.replies)).lower()
        length = int(given[1]) if (given := re.search(rb"content-length: (\d+)", head)) else 0
        if len(text := self.replies.read(length)) < length or not head:
            raise ConnectionResetError
        return int(head.split()[1]), text.decode(), b"connection: close" not in head

    def close(self):
        self.replies.close()
        self.socket.close()


class Proxy:
    """Shares connections to each server among everyone, as a reverse proxy does."""

    def __init__(self, webs):
        self.pools = cycle([(urlsplit(web.url).port, deque()) for web in webs])

    def ask(self, method, path, headers, body=None):
        port, idle = next(self.pools)
        connection = None
        with suppress(IndexError):
            connection = idle.pop()
        try:
            connection = connection or Connection(port)
            status, text, stays_open = connection.ask(method, path, headers, (body or "").encode())
        except OSError as error:
            raise Failed(type(error).__name__) from None
        idle.append(connection) if stays_open and len(idle) < MOST_IDLE else connection.close()
        if status >= 300:
            raise Failed(f"status {status}")
        return text


class ByPages(Proxy):
    """It follows the attributes that htmx would."""

    def __init__(self, webs):
        super().__init__(webs)
        self.pages, self.readings = {}, Counter()

    def read(self, student, question=None):
        path = f"{PAGE}/questions/{question}" if question else PAGE
        self.pages[student, question] = self.ask("GET", path, {"Cookie": f"gamegrader={student.cookie}"})
        return self.pages[student, question]

    def form(self, sending):
        """The release has every question on the assignment's page."""
        student, marker = sending.student, f'id="q-{sending.question}"'
        page = self.pages.get((student, None)) or self.read(student)
        if marker not in page:
            page = self.pages.get((student, sending.question)) or self.read(student, sending.question)
        return page[(start := page.index(marker)) : page.index("</form>", start)]

    def typing(self, sending):
        """The requests for “read as”: each box is read when it is half typed, and again when it is whole."""
        form = self.form(sending)
        hidden = dict(re.findall(r'name="(csrf_token|ticket)" value="(.*?)"', form))
        return [
            (unescape(address), sending.student, urlencode(hidden | {f"answer.{part}": typed}))
            for part, address in re.findall(r'name="answer\.([^"]+)"[^>]* hx-post="(.*?)"', form)
            for typed in (sending.answers[part][: -len(sending.answers[part]) // 2], sending.answers[part])
            if typed
        ]

    def type(self, requests):
        for request in requests:
            reading = self.htmx("POST", *request)
            assert "Reload" not in reading
            self.readings["skipped" if "too busy" in reading else "shown"] += 1

    def save_draft(self, sending):
        """Returns the fields with which a submission then ends the draft."""
        writer = {"page": secrets.token_hex(), **{f"seen.{part}": "none" for part in sending.answers}}
        typed = {f"answer.{part}": text for part, text in sending.answers.items()}
        body = urlencode(writer | typed | {"serial": 1, "csrf_token": sending.student.csrf})
        try:
            self.htmx("POST", f"{PAGE}/questions/{sending.question}/draft", sending.student, body)
        except Failed as failure:
            if "503" not in str(failure):
                raise
            self.readings["drafts put off"] += 1
        return writer | {"serial": 2}

    def submit(self, sending, key, **fields):
        form = {f"answer.{part}": text for part, text in sending.answers.items()}
        body = urlencode(form | fields | {"csrf_token": sending.student.csrf})
        return self.htmx("POST", f"{PAGE}/questions/{sending.question}", sending.student, body)

    def answer(self, sending, **fields):
        """Submit, and see the verdict."""
        html = self.submit(sending, None, **fields)
        while poll := re.search(r'(?s)hx-get="(.*?)".*?hx-trigger="\D*(\d+)(ms|s)', html):
            time.sleep(int(poll[2]) / (1000 if poll[3] == "ms" else 1))
            html = self.htmx("GET", unescape(poll[1]), sending.student) or html

    def htmx(self, method, path, student, body=None):
        headers = {"Cookie": f"gamegrader={student.cookie}", "HX-Request": "true", "Prefer": "wait=1"}
        return self.ask(method, path, headers | {"Content-Type": "application/x-www-form-urlencoded"}, body)


class ByApi(Proxy):
    def read(self, student, question=None):
        self.call("GET", API, student.token)

    def submit(self, sending, key, query=""):
        path = f"{API}/questions/{sending.question}/submissions{query}"
        return self.call("POST", path, sending.student.token, json.dumps({"answers": sending.answers}), key)

    def answer(self, sending):
        """Submit, and see the verdict."""
        receipt = self.submit(sending, None, "?wait=10")
        # A server that cannot wait is polled, at growing intervals.
        pauses = chain(POLL_SECONDS, repeat(POLL_SECONDS[-1]))
        while receipt["status"] != "done":
            time.sleep(next(pauses))
            receipt = self.call("GET", f"/api/v1/submissions/{receipt['id']}?wait=10", sending.student.token)

    def send_batch(self, course, students):
        return self.call(
            "POST", API.replace("hw1", "exam/batches"), course.ta, course.batch(students), "the batch"
        )["id"]

    def is_done(self, course, batch_id):
        return self.call("GET", f"/api/v1/batches/{batch_id}?limit=1", course.ta)["status"] == "done"

    def call(self, method, path, token, body=None, key=None):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        return json.loads(self.ask(method, path, headers | ({"Idempotency-Key": key} if key else {}), body))
