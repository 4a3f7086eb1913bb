"""A throwaway course of invented students, and a way to time its commands. Linux only."""

import csv
import io
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

EXAMPLES = Path(__file__).parent.parent / "examples"
GAMEGRADER = [sys.executable, "-m", "gamegrader"]


class Timed(NamedTuple):
    output: str
    seconds: float
    megabytes: int
    """The peak over all of its processes together."""
    largest: int

    def __str__(self):
        return f"{self.seconds:.1f} s, peak {self.megabytes} MB, {self.largest} MB in one process"


def resident_megabytes(pid):
    """Of a process and of each of its descendants."""
    with suppress(OSError, IndexError):
        # Libraries and fonts that processes share are divided among them.
        kilobytes = int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0])
        listed = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return [kilobytes >> 10, *chain(*map(resident_megabytes, listed.split()))]
    return [0]


def run(*arguments, status=0):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        started, sizes = time.perf_counter(), [[0]]
        with subprocess.Popen([*GAMEGRADER, *arguments], stdout=output, stderr=messages) as process:
            while process.poll() is None:
                sizes.append(resident_megabytes(process.pid))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
        seconds = time.perf_counter() - started
        output.seek(0), messages.seek(0)
        if process.returncode != status:
            sys.exit(messages.read())
        return Timed(output.read(), seconds, max(map(sum, sizes)), max(map(max, sizes)))


@contextmanager
def course(students):
    """The course `games`, on SQLite. Gives a folder for files."""
    for name in [name for name in os.environ if name.startswith("GAMEGRADER_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as home:
        os.environ["GAMEGRADER_HOME"] = home
        ids = Random(0).sample(range(10**7), students)
        save(Path(home, "roster.csv"), [{"student_id": f"{n:07}", "name": f"Student {n}"} for n in ids])
        run("course", "create", "games")
        run("roster", "import", "games", Path(home, "roster.csv"))
        yield Path(home)


def keys(slug):
    text = run("assignment", "key", "games", slug).output
    return [
        {name: cell.removeprefix("'") for name, cell in row.items()}
        for row in csv.DictReader(io.StringIO(text))
    ]


def save(path, rows):
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    return path
