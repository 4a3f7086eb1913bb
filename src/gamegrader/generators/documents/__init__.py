"""Statements, feedback and solutions as data, with one renderer for each medium."""

from gamegrader.generators.documents.blocks import Block, Document, Figure, Table
from gamegrader.generators.documents.graphs import Graph
from gamegrader.generators.documents.html import to_html
from gamegrader.generators.documents.piles import Piles
from gamegrader.generators.documents.shapes import Circle, Drawing, Label, Line, Polygon
from gamegrader.generators.documents.svg import to_svg
from gamegrader.generators.documents.text import to_text
from gamegrader.generators.documents.trees import GameTree
from gamegrader.generators.documents.written import Markdown, written
from gamegrader.generators.games.go.figure import GoBoard
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.games.y.figure import YBoard

__all__ = [
    "Block",
    "Circle",
    "Document",
    "Drawing",
    "Figure",
    "GameTree",
    "GoBoard",
    "Graph",
    "HexBoard",
    "Label",
    "Line",
    "Markdown",
    "Piles",
    "Polygon",
    "Table",
    "YBoard",
    "to_html",
    "to_svg",
    "to_text",
    "written",
]
