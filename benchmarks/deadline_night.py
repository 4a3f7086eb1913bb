"""Signed-in students read, submit and poll on examples/hw1.toml, while a TA's batch of 10,000 answers runs.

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
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from statistics import quantiles

from invented_class import EXAMPLES, resident_megabytes

sys.path.insert(0, str(EXAMPLES.parent))
from tests.grader.harness.deadline_night import ByApi, ByPages, Class, Failed, Night, descendants

BARE = [sys.executable, str(Path(__file__).with_name("bare_route.py"))]
DOORS = {"pages": ByPages, "api": ByApi}
RUNS = ["accept", *(f"pages:{run}" for run in ("20:1:1", "100:1:1", "100:1:2", "100:2:1")), "api:100:2:1"]
BATCH_STUDENTS, SUBMISSIONS_A_READ, CLIENTS, MOST_WAITING = 1000, 5, 8, 300


@contextmanager
def night(course, mode, webs=1, workers=0):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        with Night(course, mode, Path(folder), workers=workers or 1) as running:
            for _ in range(webs):
                running.add_web()
            if workers:
                running.add_workers()
            yield running


def flat_out(send, items):
    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        return len(list(pool.map(send, items))) / (time.perf_counter() - began)


def accepting(course, mode):
    """With no workers. The three take turns, so that a slow minute is slow for all."""
    with night(course, mode) as running:
        sendings, rates = course.sendings(), Counter()
        doors = {name: door(running.webs) for name, door in DOORS.items()}
        bare = ByApi([running.add_web(BARE)])
        for turn in range(5):
            found = {
                n: flat_out(lambda s, door=door: door.submit(s, None), islice(sendings, 400))
                for n, door in doors.items()
            }
            found["bare"] = flat_out(
                lambda n: bare.call("POST", "/rows", "", json.dumps({"text": str(n)})), range(1000)
            )
            rates.update({name: rate / 4 for name, rate in found.items()} if turn else {})
    for name in DOORS:
        ratio = f"{rates[name] / rates['bare']:.2f} of a bare route's {rates['bare']:.0f}"
        print(f"{mode}, {name}: {rates[name]:.0f} accepted a second, {ratio}", flush=True)


def seconds_of_cpu(running):
    groups = {
        "web": running.webs,
        "workers": [running.worker],
        "databases": [running.postgresql, running.redis],
    }
    used = Counter({"students": time.process_time()})
    for name, services in groups.items():
        for pid in (
            pid for one in filter(None, services) for pid in (one.process.pid, *descendants(one.process.pid))
        ):
            with suppress(OSError):
                ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
                used[name] += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return used


def crowd(course, mode, door_name, rate, seconds, webs, workers):
    """Submissions are due at a fixed rate however slow the answers are, and a verdict is timed from then."""
    with night(course, mode, webs, workers) as running:
        door, api, sendings = DOORS[door_name](running.webs), ByApi(running.webs), course.sendings()
        waits, errors, batch_seconds = [], Counter(), []

        def student(number, sending, due):
            try:
                if number % SUBMISSIONS_A_READ == 0:
                    door.read(sending.student)
                last = door.submit(sending, None)
                while last:
                    last = door.poll(sending, last)
                waits.append(time.perf_counter() - due)
            except Failed as failure:
                errors[str(failure)] += 1

        def ta():
            batch = api.send_batch(course, BATCH_STUDENTS)
            while not api.is_done(course, batch):
                time.sleep(1)
            batch_seconds.append(time.perf_counter() - began)

        # Workers load their solvers on their first few answers, as they will have before a deadline.
        with ThreadPoolExecutor(20) as pool:
            list(pool.map(lambda one: student(0, one, 0), islice(sendings, 60)))
        waits.clear()
        before, began = seconds_of_cpu(running), time.perf_counter()
        (marker := threading.Thread(target=ta)).start()
        with ThreadPoolExecutor(MOST_WAITING) as pool:
            for number, sending in enumerate(islice(sendings, rate * seconds)):
                time.sleep(max(0, (due := began + number / rate) - time.perf_counter()))
                pool.submit(student, number, sending, due)
        elapsed, used = time.perf_counter() - began, seconds_of_cpu(running) - before
        memory = sum(sum(resident_megabytes(one.process.pid)) for one in (*running.webs, running.worker))
        marker.join()
    median, slow = (quantiles(waits, n=20)[place] for place in (9, 18))
    shares = ", ".join(f"{name} {1000 * cpu / len(waits):.1f}" for name, cpu in used.items())
    print(
        f"{mode}, {door_name}, {webs} web, {workers} worker, {rate} offered:",
        f"{len(waits) / elapsed:.0f} marked a second; verdicts median {median:.1f} s, 95% {slow:.1f} s;",
        f"errors {dict(errors) or 0}; batch {batch_seconds[0]:.0f} s; {memory} MB;",
        f"ms of CPU a submission: {shares}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--modes", nargs="+", default=["default", "scaled"])
    parser.add_argument("runs", nargs="*", help="`accept`, or DOOR:RATE:WEBS:WORKERS", default=RUNS)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        invented = Class(Path(home), asked.students, (EXAMPLES / "hw1.toml").read_text())
        for chosen in asked.modes:
            for name, *numbers in (run.split(":") for run in asked.runs):
                if name == "accept":
                    accepting(invented, chosen)
                else:
                    offered, *processes = map(int, numbers)
                    crowd(invented, chosen, name, offered, asked.seconds, *processes)
