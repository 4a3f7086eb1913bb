"""How answers are typed. A part names a notation, and its checker sees only the value."""

from gamegrader.generators.games.hex.and_or_notation import AndOr, Junction
from gamegrader.generators.games.pns.graph_notation import Edge
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.cells import Cell
from gamegrader.generators.notation.formulas import Expression, Formula
from gamegrader.generators.notation.heap_moves import HeapMove, Take
from gamegrader.generators.notation.lists import Labelled, ListOf, SetOf
from gamegrader.generators.notation.numbers import Count, Number
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.generators.notation.rounding import Rounded, bounds, face_value
from gamegrader.generators.notation.strategies import OTHERS, Branch, MoveTree
from gamegrader.generators.notation.words import OUTCOME, YES_NO, Word
from gamegrader.generators.notation.writing import People, Phrase, Prose

__all__ = [
    "OTHERS",
    "OUTCOME",
    "YES_NO",
    "AndOr",
    "Branch",
    "Cell",
    "Count",
    "Edge",
    "Expression",
    "Formula",
    "HeapMove",
    "Junction",
    "Labelled",
    "ListOf",
    "MoveTree",
    "Notation",
    "Number",
    "People",
    "Phrase",
    "Prose",
    "Rounded",
    "SetOf",
    "Take",
    "Unreadable",
    "Word",
    "bounds",
    "face_value",
]
