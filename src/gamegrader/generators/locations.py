"""Where a fault is in a plug-in's source, so that its author can go straight there."""

from typing import Any

from gamegrader.generators.plugins import defined_at, package_of, raised_at
from gamegrader.generators.problem import Problem


def failure_message(error: Exception) -> str:
    """Describe an error that a problem type raised, after the last line of a plug-in that it came through."""
    packages = _packages(Problem) - {package_of(__name__)}
    return f"the problem type failed: {raised_at(error, packages)}{error!r}"


def located(fault: str, definition: Any) -> str:
    """The fault, after the file and line of the class or function that has it, if that is a plug-in's."""
    is_plugin = package_of(definition.__module__) != package_of(__name__)
    return f"{place}: {fault}" if is_plugin and (place := defined_at(definition)) else fault


def _packages(kind: type) -> set[str]:
    """The top-level packages that define the class and all its subclasses."""
    return {package_of(kind.__module__)}.union(*map(_packages, kind.__subclasses__()))
