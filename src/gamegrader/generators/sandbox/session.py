"""Calling a program's function again and again, where each call depends on the results before it."""

import json
from contextlib import ExitStack, suppress
from typing import Any, Self

from gamegrader.generators.sandbox.instance import Call, Trapped, new_instance
from gamegrader.generators.sandbox.runner import OWN_FUEL, Result, Returned, fuel_for, load_request, metered

STEPS_A_WATCHED_LINE = 10, 250
"""Guesses at what a line costs while lines are counted. The first that is enough gives the longest view."""


class Session:
    """One program, whose globals last from call to call. After a call that fails, it is loaded afresh.

    `steps` is the budget of the program's top level.
    """

    def __init__(self, source: str, steps: int) -> None:
        self._request, self._steps = load_request(source, "None"), steps
        self._open = ExitStack()
        self._guest: Call | None = None
        self._failure_to_load: Result | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def call(self, function: str, *arguments: Any, steps: int) -> Result:
        """Call a global function on new copies of the arguments, which are as JSON has them."""
        if not (self._guest or self._failure_to_load):
            self._load()
        if self._failure_to_load:
            return self._failure_to_load
        assert self._guest
        result = metered(self._guest, steps, "call", json.dumps([function, arguments]))
        # The report of an error has fuel of its own, so nothing that it computed may be kept.
        if not isinstance(result, Returned):
            self._close()
        return result

    def busiest_line(self, function: str, *arguments: Any) -> int | None:
        """The line that runs most often as the program is loaded afresh and called, if that takes long."""
        for cost in STEPS_A_WATCHED_LINE:
            request = json.dumps([function, arguments, self._steps // cost])
            with new_instance() as guest, suppress(Trapped):
                guest("load", self._request, fuel=OWN_FUEL)
                return guest("profile", request, fuel=fuel_for(2 * self._steps))[0] or None
        return None

    def _load(self) -> None:
        self._guest = self._open.enter_context(new_instance())
        self._guest("load", self._request, fuel=OWN_FUEL)
        if not isinstance(result := metered(self._guest, self._steps, "run"), Returned):
            self._failure_to_load = result

    def _close(self) -> None:
        self._guest = None
        self._open.close()
