"""Statements, feedback and solutions as data, with one renderer for each medium."""

from gamegrader.generators.documents.blocks import (
    Block,
    Document,
    Figure,
    Table,
    element_type,
    first_figure,
    printable,
)
from gamegrader.generators.documents.graphs import MOST_EDGES, MOST_NODES, Graph
from gamegrader.generators.documents.html import to_html
from gamegrader.generators.documents.instructor_text import LONGEST_TEXT, Markdown, parse_markdown
from gamegrader.generators.documents.piles import Piles
from gamegrader.generators.documents.shapes import (
    SMALL,
    Circle,
    Colour,
    Drawing,
    Label,
    Line,
    Paint,
    Point,
    Polygon,
    Shape,
    hexagon,
    rectangle,
    text_width,
)
from gamegrader.generators.documents.svg import to_svg
from gamegrader.generators.documents.text import to_text
from gamegrader.generators.documents.trees import GameTree

__all__ = [
    "LONGEST_TEXT",
    "MOST_EDGES",
    "MOST_NODES",
    "SMALL",
    "Block",
    "Circle",
    "Colour",
    "Document",
    "Drawing",
    "Figure",
    "GameTree",
    "Graph",
    "Label",
    "Line",
    "Markdown",
    "Paint",
    "Piles",
    "Point",
    "Polygon",
    "Shape",
    "Table",
    "element_type",
    "first_figure",
    "hexagon",
    "parse_markdown",
    "printable",
    "rectangle",
    "text_width",
    "to_html",
    "to_svg",
    "to_text",
]
