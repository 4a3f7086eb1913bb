"""Signed-in students open examples/hw1.toml, type, submit and wait for their verdicts.

Everything shares this machine's cores: the service, its databases, and the students. Linux only.
"""

import argparse
import json
import os
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import islice, product
from operator import call
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple
from urllib.parse import urlencode

from invented_class import EXAMPLES, GAMEGRADER, resident_megabytes
from sqlalchemy import func, select

from gamegrader.grader.db.models import QUEUED, RUNNING, Job

sys.path.insert(0, str(EXAMPLES.parent))
from tests.grader.harness.deadline_night import ByApi, ByPages, Class, Failed, Night, command, descendants
from tests.grader.harness.doors import rows

BARE = [sys.executable, str(Path(__file__).with_name("bare_route.py"))]
DOORS = {"page": ByPages, "API": ByApi}
BATCH_STUDENTS, SUBMISSIONS_A_VIEW, CLIENTS, MOST_WAITING = 1000, 5, 8, 500
RUSH, AT_ONCE, WARM_UP, TURNS = 100, 32, 200, 5
OPENING_SECONDS, FLOOR_VISITS = 10, 3000
QUIZ_STUDENTS, QUIZ_QUESTIONS, QUIZ_SECONDS, LAST_SECONDS = 500, 3, 50, 5
QUIZ_PAGE = "/courses/games/assignments/quiz"
QUIZ = 'slug = "quiz"\ntitle = "Quiz"\ntime_limit = 10\nattempts = 1\nshuffle = true\ndue = {closes}\n'
QUIZ_QUESTION = """[[question]]
id = "{id}"
problem = "matrix.solve"
points = 1
parts = ["value"]
instance = {{ matrix = [[2, -1], [1, 3]] }}
"""


class Result(NamedTuple):
    waits: list
    errors: Counter
    milliseconds: Counter
    """Of CPU for each one, by who spent it."""

    def __str__(self):
        median, slow = (quantiles(self.waits, n=20)[place] for place in (9, 18))
        shares = ", ".join(f"{name} {cpu:.1f}" for name, cpu in self.milliseconds.items())
        return (
            f"median {median:.2f} s, 95% {slow:.2f} s; errors {dict(self.errors) or 0}; ms of CPU: {shares}"
        )


@contextmanager
def night(course, mode, source=None, workers=True):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        with Night(course, mode, Path(folder), source) as running:
            running.add_web([*GAMEGRADER, "serve", *([] if workers else ["--no-workers"]), "--port"])
            if workers and mode == "scaled":
                running.add_workers()
            yield running


def seconds_of_cpu(running):
    groups = {"gamegrader": [*running.webs, running.worker], "databases": [running.postgresql, running.redis]}
    used = Counter({"students": time.process_time()})
    for name, services in groups.items():
        for first in (service.process.pid for service in services if service):
            for pid in (first, *descendants(first)):
                with suppress(OSError):
                    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
                    used[name] += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return used


def flat_out(send, items, clients=CLIENTS):
    """The rate of those that succeed. The release sometimes fails under load, which must not end the run."""
    began = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        errors = [future.exception() for future in [pool.submit(send, item) for item in items]]
    for error in filter(None, errors):
        if not isinstance(error, Failed):
            raise error
        print(f"An error in the next measure: {error}")
    return errors.count(None) / (time.perf_counter() - began)


def at_rate(running, rate, visits):
    """Each is due at its time however slow the others are, and is timed from then."""
    waits, errors = [], Counter()

    def timed(visit, due):
        try:
            visit()
            waits.append(time.perf_counter() - due)
        except Failed as failure:
            errors[str(failure)] += 1

    before, began, started = seconds_of_cpu(running), time.perf_counter(), []
    with ThreadPoolExecutor(MOST_WAITING) as pool:
        for number, visit in enumerate(visits):
            time.sleep(max(0, (due := began + number / rate) - time.perf_counter()))
            started.append(pool.submit(timed, visit, due))
    for future in started:
        future.result()
    used = seconds_of_cpu(running) - before
    return Result(waits, errors, Counter({name: 1000 * cpu / len(waits) for name, cpu in used.items()}))


def visits(running, door, count, with_views, is_whole=False):
    """Students who type, submit and see the verdict. The service has been warmed up on some others.

    In a whole visit, each also opens the question first, and pauses long enough for a draft to be saved.
    """
    sendings = list(islice(running.course.sendings(), WARM_UP + count))
    if is_page := isinstance(door, ByPages):
        flat_out(door.read, {sending.student for sending in sendings})

    def prepared(number, sending):
        typing = door.typing(sending) if is_page else ()

        def visit():
            if is_whole or (with_views and number % SUBMISSIONS_A_VIEW == 0):
                door.read(sending.student, sending.question)
            if typing:
                door.type(typing)
            door.answer(sending, **(door.save_draft(sending) if is_whole else {}))

        return visit

    every = [prepared(number, sending) for number, sending in enumerate(sendings)]
    flat_out(call, every[:WARM_UP], AT_ONCE)
    if is_page:
        door.readings.clear()
    return every[WARM_UP:]


def readings(door):
    """A server that is overloaded skips “read as”."""
    return f"; read as {dict(door.readings)}" if isinstance(door, ByPages) else ""


def cpu(course, mode, asked):
    """Near full load, which decides how many the service can take. It takes turns with the release."""
    sources = {"now": None, "the release": asked.release} if asked.release else {"now": None}
    each_turn = RUSH * asked.seconds // 2 // TURNS
    for name, kind in DOORS.items():
        spent, rates = Counter(), Counter()
        with ExitStack() as stack:
            nights = {whose: stack.enter_context(night(course, mode, s)) for whose, s in sources.items()}
            doors = {whose: kind(running.webs) for whose, running in nights.items()}
            every = {w: iter(visits(nights[w], doors[w], each_turn * TURNS, False)) for w in sources}
            for _, (whose, running) in product(range(TURNS), nights.items()):
                before = seconds_of_cpu(running)
                rates[whose] += flat_out(call, islice(every[whose], each_turn), AT_ONCE) / TURNS
                used = seconds_of_cpu(running) - before
                spent[whose] += 1000 * (used.total() - used["students"]) / each_turn / TURNS
        for whose, door in doors.items():
            yield f"by {name}, {whose}: {spent[whose]:.1f} ms, {rates[whose]:.0f} a second{readings(door)}"
        if asked.release:
            yield f"by {name}: {spent['now'] / spent['the release']:.2f} of the release's CPU"


def whole(course, mode, asked):
    """By page, as `cpu`, with each question's page and a draft."""
    with night(course, mode) as running:
        door = ByPages(running.webs)
        every = visits(running, door, RUSH * asked.seconds // 2, with_views=True, is_whole=True)
        before, rate = seconds_of_cpu(running), flat_out(call, every, CLIENTS)
        used = seconds_of_cpu(running) - before
    spent = 1000 * (used.total() - used["students"]) / len(every)
    yield f"{spent:.1f} ms, {rate:.0f} a second{readings(door)}"


def accepting(course, mode, asked):
    """With no workers. The three take turns, so that a slow minute is slow for all."""
    with night(course, mode, workers=False) as running:
        sendings, rates = course.sendings(), Counter()
        doors = {name: door(running.webs) for name, door in DOORS.items()}
        bare = ByApi([running.add_web(BARE)])
        for turn in range(5):
            measured = {
                name: flat_out(lambda sending, door=door: door.submit(sending, None), islice(sendings, 400))
                for name, door in doors.items()
            }
            bodies = (json.dumps({"text": str(number)}) for number in range(1000))
            measured["bare"] = flat_out(lambda body: bare.call("POST", "/rows", "", body), bodies)
            rates.update({name: rate / 4 for name, rate in measured.items()} if turn else {})
    for name in DOORS:
        ratio = rates[name] / rates["bare"]
        yield f"by {name}: {rates[name]:.0f} a second, {ratio:.2f} of a bare route's {rates['bare']:.0f}"


def floor(course, mode, asked):
    """The same requests and statements with no sign-in, parsing, rules, templates or marking."""
    answering = "/least/5/3"
    requests = {
        "one insert": ["/rows"],
        "accepting": ["/least/3/3"],
        "by page": [*["/least/0/0"] * 4, answering],
        "by API": [answering],
    }
    with night(course, mode, workers=False) as running:
        bare = ByApi([running.add_web(BARE)])
        for name, paths in requests.items():

            def send(_, paths=paths):
                for path in paths:
                    bare.call("POST", path, "", '{"text": "1"}')

            flat_out(send, range(WARM_UP))
            before, rate = seconds_of_cpu(running), flat_out(send, range(FLOOR_VISITS))
            used = seconds_of_cpu(running) - before
            spent = 1000 * (used.total() - used["students"]) / FLOOR_VISITS
            yield f"{name}: {spent:.1f} ms, {rate:.0f} a second"


def rush(course, mode, asked):
    for name, kind in DOORS.items():
        with night(course, mode) as running:
            every, batch = (
                visits(running, door := kind(running.webs), RUSH * asked.seconds, with_views=True),
                [],
            )
            (ta := threading.Thread(target=send_batch, args=(running, batch))).start()
            result = at_rate(running, RUSH, every)
            ta.join()
            yield f"by {name}: {result}; batch {batch[0]:.0f} s; {megabytes(running)} MB{readings(door)}"


def send_batch(running, seconds):
    api, began = ByApi(running.webs), time.perf_counter()
    batch = api.send_batch(running.course, BATCH_STUDENTS)
    while not api.is_done(running.course, batch):
        time.sleep(1)
    seconds.append(time.perf_counter() - began)


def opening(course, mode, asked):
    """Nobody has opened it before."""
    for source in (None, asked.release) if asked.release else (None,):
        with night(course, mode, source) as running:
            time.sleep(OPENING_SECONDS)
            idle, door = megabytes(running), ByPages(running.webs)
            every = [lambda student=student, door=door: door.read(student) for student in course.students]
            result = at_rate(running, len(every) / OPENING_SECONDS, every)
        yield f"{'the release' if source else 'now'}: {result}; {idle} MB while it was idle"


def quiz(course, mode, asked):
    """Half the class starts within 10 s, types, and runs out of time together. Nobody presses Submit."""
    students, questions = course.students[:QUIZ_STUDENTS], [f"q{number}" for number in range(QUIZ_QUESTIONS)]
    with night(course, mode) as running:
        ends_at, door, api = int(time.time()) + QUIZ_SECONDS, ByPages(running.webs), ByApi(running.webs)
        file = QUIZ.format(closes=datetime.fromtimestamp(ends_at, UTC).isoformat())
        file += "".join(QUIZ_QUESTION.format(id=question) for question in questions)
        command(running.environment, "assignment", "publish", "games", "-", input=file)

        def draft(student, question, text, serial):
            body = urlencode(
                {"answer.value": text, "page": student.id, "serial": serial, "csrf_token": student.csrf}
            )
            door.htmx("POST", f"{QUIZ_PAGE}/questions/{question}/draft?timed=true", student, body)

        def begin(student):
            api.call("POST", f"/api/v1{QUIZ_PAGE}/start", student.token)
            door.htmx("GET", f"{QUIZ_PAGE}/questions/{questions[0]}", student)

        starts = [partial(begin, student) for student in students]
        yield f"starting: {at_rate(running, len(starts) / OPENING_SECONDS, starts)}"
        # The last question's draft is wrong until the last seconds.
        typed = [
            partial(draft, s, q, "1" if q == questions[-1] else "7/5", 1) for q in questions for s in students
        ]
        yield f"typing: {at_rate(running, RUSH, typed)}"
        time.sleep(ends_at - LAST_SECONDS - time.time())
        last = [partial(draft, student, questions[-1], "7/5", 2) for student in students]
        yield f"the last {LAST_SECONDS} s: {at_rate(running, len(last) / LAST_SECONDS, last)}"
        unfinished = select(func.count()).where(Job.status.in_((QUEUED, RUNNING)))
        time.sleep(max(0, ends_at + 4 - time.time()))
        while True:
            with running.site.glance() as db:
                if not db.scalar(unfinished):
                    break
            time.sleep(0.5)
        seconds = time.time() - ends_at
        grades = Counter(
            row["quiz"]
            for row in rows(command(running.environment, "grades", "export", "games", "--assignment", "quiz"))
        )
    lost = len(students) - grades[str(QUIZ_QUESTIONS)]
    yield f"{len(typed):,} drafts submitted and marked {seconds:.0f} s after the end; {lost} lack one"


def megabytes(running):
    return sum(sum(resident_megabytes(one.process.pid)) for one in (*running.webs, running.worker) if one)


MEASURES = {measure.__name__: measure for measure in (cpu, whole, accepting, floor, rush, opening, quiz)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--modes", nargs="+", default=["default", "scaled"])
    parser.add_argument("--measures", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--release", type=Path, help="the `src` folder of a release to measure too")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        invented = Class(Path(home), asked.students, (EXAMPLES / "hw1.toml").read_text(), asked.release)
        for chosen in asked.modes:
            for name in asked.measures:
                for line in MEASURES[name](invented, chosen, asked):
                    print(f"{chosen}, {name}, {line}", flush=True)
