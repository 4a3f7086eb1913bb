"""Publish examples/hw1.toml, then 6×6 Hex, to 1,000 invented students; and time `--help`. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import chain
from pathlib import Path
from random import Random

STUDENTS = 1000
HW1 = Path(__file__).parent.parent / "examples/hw1.toml"
HEX = """slug = "hex"
title = "Hex"
question = [{ id = "hex", problem = "hex.winning-moves", points = 1, options = { size = 6 } }]
"""
GAMEGRADER = [sys.executable, "-m", "gamegrader"]


def resident_bytes(pid):
    """Of a process and of each of its descendants."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        listed = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return [pages * os.sysconf("SC_PAGE_SIZE"), *chain(*map(resident_bytes, listed.split()))]
    return [0]


def best_of_five(command):
    def once():
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    return min(once() for _ in range(5))


def enrol(environment):
    ids = Random(0).sample(range(10**7), STUDENTS)
    roster = "\n".join(["student_id", *(f"{number:07}" for number in ids)])
    subprocess.run([*GAMEGRADER, "course", "create", "games"], env=environment, check=True)
    subprocess.run(
        [*GAMEGRADER, "roster", "import", "games", "-"], input=roster.encode(), env=environment, check=True
    )


def publish(environment, file):
    before, peak, largest = os.times(), 0, 0
    with subprocess.Popen([*GAMEGRADER, "assignment", "publish", "games", file], env=environment) as process:
        while process.poll() is None:
            sizes = resident_bytes(process.pid)
            peak, largest = max(peak, sum(sizes)), max(largest, *sizes)
            time.sleep(0.1)
    after = os.times()
    seconds, busy = after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])
    cores = f"{busy / seconds:.2f} of {len(os.sched_getaffinity(0))} cores busy"
    print(f"{file.name}: {seconds:.0f} s, {cores}, peak {peak >> 20} MB, {largest >> 20} MB in one process")
    return process.returncode


def main():
    bare, helped = best_of_five([sys.executable, "-c", ""]), best_of_five([*GAMEGRADER, "--help"])
    print(f"--help: {helped:.2f} s, {helped / bare:.1f} times the start of bare Python")
    clean = {name: value for name, value in os.environ.items() if not name.startswith("GAMEGRADER_")}
    with tempfile.TemporaryDirectory() as home:
        environment, puzzles = clean | {"GAMEGRADER_HOME": home}, Path(home, "hex-6x6.toml")
        puzzles.write_text(HEX)
        enrol(environment)
        return publish(environment, HW1) or publish(environment, puzzles)


if __name__ == "__main__":
    sys.exit(main())
