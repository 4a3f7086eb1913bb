"""How long each thing that staff do holds SQLite's write lock, for which a student's answer would wait.

It is done through the API, to examples/hw1.toml with a choice question added. Name other class sizes to try.
"""

import sys
import time
from contextlib import contextmanager

from invented_class import EXAMPLES, course, keys, run, save

from gamegrader.grader.db.models import QUEUES
from gamegrader.grader.db.site import Site
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.worker import queues

HOMEWORK = (
    (EXAMPLES / "hw1.toml").read_text()
    + """
[[question]]
id = "mc"
problem = "general.choice"
points = 2
instance = { text = "Who wins Hex?", choices = ["First", "Second", "Nobody"], answer = "B" }
"""
)


class TimedSite(Site):
    longest = 0.0

    @contextmanager
    def write(self, *arguments, **options):
        with super().write(*arguments, **options) as db:
            db.connection()
            locked = time.perf_counter()
            yield db
        self.longest = max(self.longest, time.perf_counter() - locked)


def measure(students):
    with course(students) as folder:
        token = run("token", "create", "games", "--role", "instructor").output.strip()
        site = TimedSite(Settings.from_environment())
        client = create_app(site).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"

        def step(name, path, **body):
            site.longest, started = 0.0, time.perf_counter()
            response = client.post(f"/api/v1/courses/games/{path}", **body)
            while any(queues.run_next(site, queue) for queue in QUEUES):
                pass
            seconds = time.perf_counter() - started
            outcome = client.get(response.location).json if response.location else response.json
            if response.status_code >= 400 or outcome.get("status") == "failed":
                sys.exit(f"{name}: {outcome}")
            share = site.longest / seconds
            print(f"  {name}: {seconds:.1f} s, longest hold {1000 * site.longest:,.0f} ms ({share:.0%})")

        def adjust(name, kind, **fields):
            step(name, f"assignments/hw1/actions/{kind}", json={"reason": "benchmark"} | fields)

        print(f"{students:,} students")
        step("publish", "assignments", data=HOMEWORK)
        answers = save(folder / "answers.csv", keys("hw1")).read_bytes()
        step("answers file, dry run", "assignments/hw1/batches?dry_run=true", data=answers)
        step("answers file", "assignments/hw1/batches", data=answers)
        step("new tolerance", "assignments", data=HOMEWORK.replace('"saddle"', '"saddle"\ntolerance = 0.1'))
        adjust("regrade, dry run", "regrade", dry_run=True)
        adjust("regrade", "regrade")
        adjust("regrade, never lowering", "regrade", never_lower=True)
        adjust("correct a key", "correct-key", question="mc", key={"answer": "A"})
        adjust("drop a question", "drop", question="odds")
        adjust("reissue a question", "reissue", question="saddle")
        step("the roster again", "roster", data=(folder / "roster.csv").read_bytes())
        step("copy the course", "copies", json={"slug": "next", "shift_days": 364})
        site.close()


if __name__ == "__main__":
    for size in sys.argv[1:] or (1000,):
        measure(int(size))
