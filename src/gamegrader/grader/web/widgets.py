"""The widgets for answering by clicking: their descriptions, and the files that plug-ins supply for them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from gamegrader.generators import Problem
from gamegrader.generators.documents import Figure, Table, first_figure, to_html
from gamegrader.generators.notation import Count, Number, RealNumber
from gamegrader.generators.notation import Widget as Widget
from gamegrader.generators.plugins import by_name, load_plugins

# In a drawing's units. A tree has fields on its nodes, and so cannot be shrunk as a board can.
_WIDEST_BOARD_BESIDE, _WIDEST_TREE_BESIDE = 18, 12
_LOWEST_BESIDE = 2.5


class Widgets(dict[str, Widget | None]):
    """Each part's widget, and how the page is laid out for them."""

    def __init__(self, problem: Problem, parts: Iterable[str]) -> None:
        statement = problem.statement()
        notations = {name: problem.ask(name).notation for name in parts}
        super().__init__({name: notation.widget(statement) for name, notation in notations.items()})
        settings = {setting for widget in self.values() for setting in widget or ()}
        tables = (block for block in statement if isinstance(block, Table))
        shared = next(tables, None) if "on_table" in settings else first_figure(statement)

        self.is_pinned = bool(settings & {"svg", "replaces", "on_table"})
        """Whether the stage stays in view on a narrow screen too."""
        # Among an instructor's own words, a figure may be a mere illustration, or one of the choices.
        self.stage = to_html([shared]) if shared and (self.is_pinned or not problem.word_fields) else ""
        """The HTML of the block of the statement that the parts share."""
        self.is_split = bool(self.stage) and (not isinstance(shared, Figure) or self._goes_beside(shared))
        """Whether a wide screen has the stage beside the parts."""
        self.short = {
            name
            for name, notation in notations.items()
            if isinstance(notation, Count | Number) and not isinstance(notation, RealNumber)
        }
        """The parts whose answer is one number."""

    def _goes_beside(self, figure: Figure) -> bool:
        drawing = figure.drawing()
        widest = _WIDEST_TREE_BESIDE if drawing.keeps_size else _WIDEST_BOARD_BESIDE
        return drawing.width <= widest and (self.is_pinned or drawing.height >= _LOWEST_BESIDE)


def of(problem: Problem, parts: Iterable[str]) -> Widgets:
    return Widgets(problem, parts)


@cache
def files() -> dict[str, Path]:
    """Scripts and style sheets by name. They are served as one folder, so any can import `./board.js`."""
    shared = (Path(__file__).parent / "static/widgets").iterdir()
    supplied = (file for plugin in load_plugins() for file in plugin.static_files)
    return by_name("widget file", ((file.name, file) for file in (*shared, *supplied)))
