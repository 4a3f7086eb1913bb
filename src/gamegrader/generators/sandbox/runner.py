"""Compiling a program, and running one test of it."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from gamegrader.generators.sandbox.instance import MEMORY_BYTES, Call, Trapped, new_instance
from gamegrader.generators.sandbox.values import Value, decode

FUEL_A_STEP = 1_000
OWN_FUEL = 1_000_000_000
"""For our own work in the guest: compiling, loading, and writing a traceback."""
SPARE_STEPS = 10_000
"""Added to every budget, for a program's imports and class definitions and for handing over its result."""
MAX_REPORT = 2_000_000

_TOO_DEEP = "the code's calls are nested too deeply for the sandbox"
_BAD_RESULT = "the code's result is too large, contains itself or cannot be read"
_LIMITS = {
    "memory": f"the code needs more than {MEMORY_BYTES >> 20} MB of memory",
    "module": "the code imports a module that the sandbox lacks",
    "stack": _TOO_DEEP,
    "size": "the code uses a length or an index that is too large for the sandbox",
}


class Returned(NamedTuple):
    value: Value
    shown: str
    printed: str
    fuel: int
    line: int | None = None
    """In a session, the line on which the function returned."""
    changed_arguments: bool = False

    @property
    def steps(self) -> int:
        return -(-self.fuel // FUEL_A_STEP)

    def steps_for(self, runs: int) -> int:
        """The budget that would pay for this many such runs."""
        return max(-(-runs * self.fuel // FUEL_A_STEP) - SPARE_STEPS, 0)


class Raised(NamedTuple):
    error: str
    summary: str
    traceback: str
    printed: str
    line: int | None = None
    """The last line of the program in the traceback."""

    @property
    def is_missing_function(self) -> bool:
        """Whether a session's program has no function of the name that was called."""
        return self.error == "MissingFunction" and self.line is None


class Stopped(NamedTuple):
    """The run was given up, which says nothing about whether the program is right."""

    reason: str
    """It quotes nothing from the program, which could reveal a hidden test."""
    is_out_of_steps: bool = False


Result = Returned | Raised | Stopped


def compiled(source: str) -> str:
    """The program's bytecode, or `SyntaxError` by the guest's grammar. None of the program is run."""
    if "error" in (reply := _compile(source)):
        raise SyntaxError(reply["error"], (None, reply["line"], reply["column"], None))
    return str(reply["code"])


def run(source: str, test: str, steps: int, prelude: str = "") -> Result:
    """Run `prelude`, the program and then `test`, which ends with an expression, in a fresh instance."""
    request = load_request(source, test, prelude)
    with new_instance() as call:
        try:
            call("load", request, fuel=OWN_FUEL)
        except Trapped as trap:
            return Stopped(_reason(trap, steps))
        return metered(call, steps, "run")


def load_request(source: str, test: str, prelude: str = "") -> str:
    return json.dumps([source, compiled(source), compiled(prelude), test])


def fuel_for(steps: int) -> int:
    return (steps + SPARE_STEPS) * FUEL_A_STEP


def metered(call: Call, steps: int, entry: str, *arguments: str) -> Result:
    """Call an entry point of the guest that runs some of the program, and read its report."""
    budget, has_returned = fuel_for(steps), False
    try:
        has_returned, used = call(entry, *arguments, fuel=budget)
        report, _ = call("report", fuel=budget - used if has_returned else OWN_FUEL)
    except Trapped as trap:
        return Stopped(_BAD_RESULT) if has_returned else Stopped(_reason(trap, steps), trap.is_out_of_fuel)
    try:
        return _read(report, has_returned, used)
    except (ValueError, RecursionError):
        return Stopped(_BAD_RESULT)


@lru_cache(maxsize=256)
def _compile(source: str) -> Any:
    with new_instance() as call:
        try:
            return json.loads(call("compile", source, fuel=OWN_FUEL)[0])
        except Trapped:
            return {"error": "it is too complicated to compile", "line": 1, "column": 1}


def _read(report: str, has_returned: bool, fuel: int) -> Result:
    match told := json.loads(report) if len(report) <= MAX_REPORT else {}:
        # The report of an error has fuel of its own, which must not serve to compute a value.
        case {"value": value, "shown": str(shown), "printed": str(printed)} if has_returned:
            return Returned(decode(value), shown, printed, fuel, _line(told), told.get("changed") is True)
        case {"error": str(error), "summary": str(summary), "traceback": str(lines), "printed": str(printed)}:
            return Raised(error, summary, lines, printed, _line(told))
        case {"limit": str(limit)} if limit in _LIMITS:
            return Stopped(_LIMITS[limit])
    raise ValueError("not a report")


def _line(report: dict[str, Any]) -> int | None:
    return line if isinstance(line := report.get("line"), int) and 0 < line < MAX_REPORT else None


def _reason(trap: Trapped, steps: int) -> str:
    if trap.is_out_of_fuel:
        return f"the code takes more than {steps:,} steps, and may never stop"
    if "call stack exhausted" in trap.cause or "out of bounds memory" in trap.cause:
        return _TOO_DEEP
    return "the code asks for something that the sandbox lacks, such as files, the network or the date"
