"""Compiling a program, and running one test of it."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from gamegrader.generators.sandbox.instance import MEMORY_BYTES, Trapped, new_instance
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

    def steps_for(self, runs: int) -> int:
        """The budget that would pay for this many such runs."""
        return max(-(-runs * self.fuel // FUEL_A_STEP) - SPARE_STEPS, 0)


class Raised(NamedTuple):
    error: str
    summary: str
    traceback: str
    printed: str


class Stopped(NamedTuple):
    """The run was given up, which says nothing about whether the program is right."""

    reason: str
    """It quotes nothing from the program, which could reveal a hidden test."""


Result = Returned | Raised | Stopped


def compiled(source: str) -> str:
    """The program's bytecode, or `SyntaxError` by the guest's grammar. None of the program is run."""
    if "error" in (reply := _compile(source)):
        raise SyntaxError(reply["error"], (None, reply["line"], reply["column"], None))
    return str(reply["code"])


def run(source: str, test: str, steps: int, prelude: str = "") -> Result:
    """Run `prelude`, the program and then `test`, which ends with an expression, in a fresh instance."""
    request = json.dumps([source, compiled(source), compiled(prelude), test])
    with new_instance() as call:
        budget, has_returned = (steps + SPARE_STEPS) * FUEL_A_STEP, False
        try:
            call("load", request, fuel=OWN_FUEL)
            has_returned, used = call("run", fuel=budget)
            report, _ = call("report", fuel=budget - used if has_returned else OWN_FUEL)
        except Trapped as trap:
            return Stopped(_BAD_RESULT if has_returned else _reason(trap, steps))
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
    match json.loads(report) if len(report) <= MAX_REPORT else None:
        # The report of an error has fuel of its own, which must not serve to compute a value.
        case {"value": value, "shown": str(shown), "printed": str(printed)} if has_returned:
            return Returned(decode(value), shown, printed, fuel)
        case {"error": str(error), "summary": str(summary), "traceback": str(lines), "printed": str(printed)}:
            return Raised(error, summary, lines, printed)
        case {"limit": str(limit)} if limit in _LIMITS:
            return Stopped(_LIMITS[limit])
    raise ValueError("not a report")


def _reason(trap: Trapped, steps: int) -> str:
    if trap.is_out_of_fuel:
        return f"the code takes more than {steps:,} steps, and may never stop"
    if "call stack exhausted" in trap.cause or "out of bounds memory" in trap.cause:
        return _TOO_DEEP
    return "the code asks for something that the sandbox lacks, such as files, the network or the date"
