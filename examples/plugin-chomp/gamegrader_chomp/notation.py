"""A bite, as an answer."""

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation import Cell, Widget, figure_widget


class Bite(Cell):
    """A square, as in `c2`, `bite c2` or `chomp at c2`."""

    form = "a square: its column letter, then its row number"
    syntax = """
        value: ("bite|eat|chomp" "at|from"?)? "square"? cell
    """

    def widget(self, statement: Document) -> Widget | None:
        return figure_widget("chomp-bite", first_figure(statement), mode="one")
