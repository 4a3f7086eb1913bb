"""Finds and imports plug-ins: each folder of `games`, then each entry point in `gamegrader.problems`."""

import logging
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from inspect import getfile, getsourcelines
from pathlib import Path
from pkgutil import iter_modules, walk_packages
from traceback import walk_tb
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

log = logging.getLogger(__name__)

BUILT_IN = "gamegrader.generators.games"

Item = TypeVar("Item")


class Plugin(NamedTuple):
    """What one game's folder, or one entry point, adds."""

    name: str
    members: list[Any]
    """The values of its modules' global names, without the classes that they import."""
    static_files: list[Path]
    """The scripts and style sheets of its widgets."""

    def subclasses(self, base: type, naming: str) -> list[Any]:
        """Its subclasses of `base` that set the attribute `naming`. The rest are bases of those."""
        classes = (member for member in self.members if isinstance(member, type) and issubclass(member, base))
        return [member for member in classes if naming in vars(member) or self.members == [member]]


@cache
def load_plugins() -> list[Plugin]:
    """Every plug-in that can be imported, the built-in ones first."""
    games = iter_modules(import_module(BUILT_IN).__path__, f"{BUILT_IN}.")
    plugins = [_plugin(game.name, import_module(game.name)) for game in games]
    for entry in entry_points(group="gamegrader.problems"):
        # One broken plug-in must not stop every other question from being marked.
        try:
            plugins.append(_plugin(entry.value, entry.load()))
        except Exception as error:
            log.warning("The plug-in %s was not loaded: %s", entry.value, _located(error, entry.module))
    return plugins


def by_name(noun: str, items: Iterable[tuple[str, Item]]) -> dict[str, Item]:
    """The first item of each name, so that a plug-in never replaces what is built in."""
    named: dict[str, Item] = {}
    for name, item in items:
        if named.setdefault(name, item) != item:
            log.warning(
                "The %s %s was not loaded: %s: the name is taken", noun, name, defined_at(item) or item
            )
    return named


def _plugin(name: str, target: object) -> Plugin:
    if isinstance(target, ModuleType):
        static = (Path(folder, "static") for folder in getattr(target, "__path__", ()))
        files = [file for folder in static for file in sorted(folder.glob("*")) if file.is_file()]
        return Plugin(name, list(_members(target)), files)
    if isinstance(target, type) and hasattr(target, "name") and hasattr(target, "statement"):
        return Plugin(name, [target], [])
    raise TypeError("it is neither a module nor a Problem with a name")


def _members(package: ModuleType) -> Iterator[Any]:
    below = walk_packages(getattr(package, "__path__", ()), f"{package.__name__}.")
    for module in (package, *(import_module(info.name) for info in below if "__main__" not in info.name)):
        for member in vars(module).values():
            if not isinstance(member, type) or member.__module__ == module.__name__:
                yield member


def _located(error: Exception, module: str) -> str:
    """The error, after the file and line of the plug-in's own code that it came from."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
    return f"{raised_at(error, {package_of(module)})}{type(error).__name__}: {error}"


def raised_at(error: Exception, packages: Container[str]) -> str:
    """A message's prefix: the last file and line of these packages that the error came through, if any."""
    places = [
        f"{frame.f_code.co_filename}, line {line}: "
        for frame, line in walk_tb(error.__traceback__)
        if package_of(frame.f_globals.get("__name__", "")) in packages
    ]
    return places[-1] if places else ""


def defined_at(definition: Any) -> str | None:
    """The file and line of a class or a function, or None if it has no source."""
    with suppress(OSError, TypeError):
        return f"{getfile(definition)}, line {getsourcelines(definition)[1]}"
    return None


def package_of(module: str) -> str:
    return module.partition(".")[0]
