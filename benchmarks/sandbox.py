"""What the sandbox costs: one build into an empty cache, and then each test beyond the program's own work."""

import os
import tempfile
from statistics import median
from time import perf_counter

from gamegrader.generators.games.general.code_blanks import PRELUDE
from gamegrader.generators.sandbox.cache import ensure_guest
from gamegrader.generators.sandbox.instance import load_guest
from gamegrader.generators.sandbox.runner import run

RUNS = {
    "A test that returns at once": ("def f(): return 1", 200_000, 300),
    "The same, in a program of 500 lines": ("def f():\n    return 1\n" * 250, 200_000, 300),
    "A test that raises, with its traceback": ("def f(): return [][0]", 200_000, 300),
    "An endless loop, at the default steps": ("def f():\n    while True: pass", 200_000, 20),
    "An endless loop, at the most steps": ("def f():\n    while True: pass", 2_000_000, 5),
}


def seconds(function, *arguments) -> float:
    started = perf_counter()
    function(*arguments)
    return perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"XDG_CACHE_HOME": folder, "GAMEGRADER_HOME": folder}
        print(f"Building: {seconds(ensure_guest):.0f} s, {ensure_guest().stat().st_size >> 20} MB")
        print(f"Loading, once a process: {seconds(load_guest) * 1000:.0f} ms")
        for title, (program, steps, count) in RUNS.items():
            times = [seconds(run, program, "f()", steps, PRELUDE) for _ in range(count)]
            print(f"{title}: {median(times) * 1000:.1f} ms")
