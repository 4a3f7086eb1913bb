"""Where a fault is in a plug-in's source, so that its author can go straight there."""

from contextlib import suppress
from inspect import getfile, getsourcelines
from traceback import walk_tb
from typing import Any

from gamegrader.generators.problem import Problem


def failure_message(error: Exception) -> str:
    """Describe an error that a problem type raised, after the last line of a plug-in that it came through."""
    packages = _packages(Problem) - {_package(__name__)}
    places = [
        f"{frame.f_code.co_filename}, line {line}: "
        for frame, line in walk_tb(error.__traceback__)
        if _package(frame.f_globals.get("__name__", "")) in packages
    ]
    return f"the problem type failed: {places[-1] if places else ''}{error!r}"


def located(fault: str, definition: Any) -> str:
    """The fault, after the file and line of the class or function that has it, if that is a plug-in's."""
    if _package(definition.__module__) != _package(__name__):
        with suppress(OSError, TypeError):
            return f"{getfile(definition)}, line {getsourcelines(definition)[1]}: {fault}"
    return fault


def _packages(kind: type) -> set[str]:
    """The top-level packages that define the class and all its subclasses."""
    return {_package(kind.__module__)}.union(*map(_packages, kind.__subclasses__()))


def _package(module: str) -> str:
    return module.partition(".")[0]
