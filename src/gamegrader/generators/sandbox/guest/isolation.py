"""Stand-ins for the outside world. Reaching for the real one would end the run, with no traceback."""

import io
import linecache
import random
import sys
import time
from typing import Any

# Python's usual limit, and the frames of ours that lie under a test.
RECURSION_LIMIT = 1_000 + 5


def stop_clock() -> None:
    for name in ("time", "monotonic", "perf_counter", "process_time"):
        vars(time).update({name: lambda: 0.0, f"{name}_ns": lambda: 0})
    vars(time)["sleep"] = lambda _: None


def fix_seed() -> None:
    """A generator that is given no seed gets 0."""
    usual = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        usual(self, 0 if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed()


def cut_off(printed: io.BytesIO) -> None:
    """From now on there are no files, input is empty, and output goes to `printed`."""
    sys.stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
    sys.meta_path.clear()
    sys.setrecursionlimit(RECURSION_LIMIT)
    # Programs use it for infinity, and the 32-bit one is too small for that.
    vars(sys)["maxsize"] = 2**63 - 1
    sys.set_int_max_str_digits(0)
    sys.addaudithook(_refuse_files)
    vars(linecache)["updatecache"] = lambda *_: []
    linecache.clearcache()


def _refuse_files(event: str, _: object) -> None:
    """A hook also catches the compiler, which looks for the source file when it reports an error."""
    if event == "open":
        raise PermissionError("there are no files here")
