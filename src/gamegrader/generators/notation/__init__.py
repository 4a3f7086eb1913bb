"""How answers are typed. A part names a notation, and its checker sees only the value."""

from gamegrader.generators.notation.and_or import AndOr, Junction, cell_sets
from gamegrader.generators.notation.base import MAX_ANSWER_LENGTH, Notation, Precision, Reading, Value
from gamegrader.generators.notation.cells import ByCell, Cell, CellOrder, GameLine, cell_name, cell_place
from gamegrader.generators.notation.combinators import before_token, sequence
from gamegrader.generators.notation.edges import Edge
from gamegrader.generators.notation.entries import Entry, by_label
from gamegrader.generators.notation.expressions import FUNCTION_NAMES, KEYWORDS, Algebra
from gamegrader.generators.notation.formulas import USUAL_RANGE, Constant, Expression, Formula, RealNumber
from gamegrader.generators.notation.heap_moves import HOW_MANY, HeapMove, HeapNotation, Take, TypedMove
from gamegrader.generators.notation.lists import Labelled, ListOf, OrNone, SetOf
from gamegrader.generators.notation.literals import MAX_NUMBER_LENGTH, write_number
from gamegrader.generators.notation.move_trees import OTHERS, Branch, Forest, MoveTree
from gamegrader.generators.notation.naturals import denotes, is_natural
from gamegrader.generators.notation.node_labels import ByNode, PairOf
from gamegrader.generators.notation.numbers import Count, Number
from gamegrader.generators.notation.outlines import MoveLine
from gamegrader.generators.notation.plain import NATURAL, NotPlain, plain_list, plain_match, plain_natural
from gamegrader.generators.notation.reader import Reader, Rule, Unreadable
from gamegrader.generators.notation.rounding import Rounded, as_probabilities, bounds, face_value
from gamegrader.generators.notation.sequences import StepSequence
from gamegrader.generators.notation.shading import Shading
from gamegrader.generators.notation.text import People, Phrase, Phrases, PhraseSet, Prose
from gamegrader.generators.notation.tokenizer import Token, tokenize
from gamegrader.generators.notation.widgets import (
    Widget,
    between_commas,
    board_widget,
    fields_widget,
    figure_widget,
)
from gamegrader.generators.notation.words import OUTCOME, YES_NO, Word

__all__ = [
    "FUNCTION_NAMES",
    "HOW_MANY",
    "KEYWORDS",
    "MAX_ANSWER_LENGTH",
    "MAX_NUMBER_LENGTH",
    "NATURAL",
    "OTHERS",
    "OUTCOME",
    "USUAL_RANGE",
    "YES_NO",
    "Algebra",
    "AndOr",
    "Branch",
    "ByCell",
    "ByNode",
    "Cell",
    "CellOrder",
    "Constant",
    "Count",
    "Edge",
    "Entry",
    "Expression",
    "Forest",
    "Formula",
    "GameLine",
    "HeapMove",
    "HeapNotation",
    "Junction",
    "Labelled",
    "ListOf",
    "MoveLine",
    "MoveTree",
    "NotPlain",
    "Notation",
    "Number",
    "OrNone",
    "PairOf",
    "People",
    "Phrase",
    "PhraseSet",
    "Phrases",
    "Precision",
    "Prose",
    "Reader",
    "Reading",
    "RealNumber",
    "Rounded",
    "Rule",
    "SetOf",
    "Shading",
    "StepSequence",
    "Take",
    "Token",
    "TypedMove",
    "Unreadable",
    "Value",
    "Widget",
    "Word",
    "as_probabilities",
    "before_token",
    "between_commas",
    "board_widget",
    "bounds",
    "by_label",
    "cell_name",
    "cell_place",
    "cell_sets",
    "denotes",
    "face_value",
    "fields_widget",
    "figure_widget",
    "is_natural",
    "plain_list",
    "plain_match",
    "plain_natural",
    "sequence",
    "tokenize",
    "write_number",
]
