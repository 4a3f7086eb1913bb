"""The widgets for answering by clicking: their descriptions, and the files that plug-ins supply for them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from gamegrader.generators import Problem
from gamegrader.generators.notation import Widget as Widget
from gamegrader.generators.plugins import by_name, load_plugins


def of(problem: Problem, parts: Iterable[str]) -> dict[str, Widget | None]:
    statement = problem.statement()
    return {name: problem.ask(name).notation.widget(statement) for name in parts}


@cache
def files() -> dict[str, Path]:
    """Scripts and style sheets by name. They are served as one folder, so any can import `./board.js`."""
    shared = (Path(__file__).parent / "static/widgets").iterdir()
    supplied = (file for plugin in load_plugins() for file in plugin.static_files)
    return by_name("widget file", ((file.name, file) for file in (*shared, *supplied)))
