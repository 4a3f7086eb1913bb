"""Finding the lines of a program that feedback points at."""

import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

_TOOL = 0


@contextmanager
def returns_of(function: Any) -> Iterator[list[int]]:
    """A list that ends up holding the line on which the function last returned. No other code is slowed."""
    monitoring, lines = vars(sys)["monitoring"], list[int]()

    def note(*_: object) -> None:
        lines[:] = [sys._getframe(1).f_lineno]

    if code := getattr(inspect.unwrap(function), "__code__", None):
        if not monitoring.get_tool(_TOOL):
            monitoring.use_tool_id(_TOOL, "gamegrader")
        monitoring.register_callback(_TOOL, monitoring.events.PY_RETURN, note)
        monitoring.set_local_events(_TOOL, code, monitoring.events.PY_RETURN)
    yield lines


class _Enough(BaseException):
    pass


def busiest_line(run: Callable[[], object], file: str, most: int) -> int:
    """Of the first `most` lines of the file that are run, the commonest. It is 0 if fewer are run."""
    lines: list[int] = []

    def note(frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            lines.append(frame.f_lineno)
        if len(lines) >= most:
            raise _Enough
        return note if frame.f_code.co_filename == file else None

    sys.settrace(note)
    with suppress(_Enough):
        run()
    sys.settrace(None)
    return Counter(lines).most_common(1)[0][0] if len(lines) >= most else 0
