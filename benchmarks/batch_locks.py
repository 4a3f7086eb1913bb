"""How long a file of answers to examples/hw1.toml holds SQLite's write lock, for which students wait.

The file goes through the API as a dry run, and then to be entered. Name other class sizes to try those.
"""

import sys
import time
from contextlib import contextmanager

from invented_class import EXAMPLES, course, keys, run, save

from gamegrader.grader.app import create_app
from gamegrader.grader.jobs.sweeper import see_through
from gamegrader.grader.settings import Settings
from gamegrader.grader.site import Site


class TimedSite(Site):
    longest = 0.0

    @contextmanager
    def write(self, *arguments, **options):
        with super().write(*arguments, **options) as db:
            db.connection()
            locked = time.perf_counter()
            yield db
        self.longest = max(self.longest, time.perf_counter() - locked)

    @contextmanager
    def step(self, name):
        self.longest, started = 0.0, time.perf_counter()
        yield
        seconds = time.perf_counter() - started
        print(f"  {name}: {seconds:.1f} s, longest hold {1000 * self.longest:,.0f} ms", flush=True)


def measure(students):
    with course(students) as folder:
        run("assignment", "publish", "games", EXAMPLES / "hw1.toml")
        rows, token = keys("hw1"), run("token", "create", "games", "--role", "ta").output.strip()
        file, site = save(folder / "answers.csv", rows).read_bytes(), TimedSite(Settings.from_environment())
        client, headers = create_app(site).test_client(), {"Authorization": f"Bearer {token}"}
        print(f"{students:,} students, {students * (len(rows[0]) - 1):,} answers")
        for name, query in (("dry run", "?dry_run=true"), ("entry", "")):
            address = f"/api/v1/courses/games/assignments/hw1/batches{query}"
            with site.step(f"{name}, receiving"):
                batch = client.post(address, data=file, headers=headers).json
            with site.step(f"{name}, marking"):
                see_through(site, f"batch {batch['id']}")
        site.close()


if __name__ == "__main__":
    for size in sys.argv[1:] or (1000, 10_000):
        measure(int(size))
