"""Which way of pointing suits a part, and what its script needs. It is all taken from the statement."""

import re
from collections.abc import Iterable
from typing import Any

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document, Figure, GameTree, Piles, to_svg
from gamegrader.generators.games.go.figure import GoBoard
from gamegrader.generators.games.go.notation import Effects
from gamegrader.generators.games.hex.notation import CellSets
from gamegrader.generators.games.nim.notation import NimEdge, NimEdges
from gamegrader.generators.games.pns.graph_notation import OwnGraph
from gamegrader.generators.games.pns.notation import Leaves, NodePairs, Update
from gamegrader.generators.games.tiles.figure import TileBoards
from gamegrader.generators.games.y.figure import YBoard
from gamegrader.generators.games.y.notation import YRows
from gamegrader.generators.notation import AndOr, Cell, ListOf, MoveTree, Notation, SetOf, Take, Word
from gamegrader.generators.notation.cells import ByCell, GameLine
from gamegrader.generators.notation.heap_moves import HeapPlay
from gamegrader.generators.notation.lists import OrNone
from gamegrader.generators.notation.node_labels import ByNode, NodeTallies, Windows
from gamegrader.generators.notation.node_names import LeafSet, RootMove, RootPath
from gamegrader.generators.notation.sequences import LineOrder, TilesSlid
from gamegrader.generators.notation.sizes import Spaces
from gamegrader.solvers.impartial import EqualSplit
from gamegrader.solvers.trees.nodes import Node, Tree

Widget = dict[str, Any]

LARGEST_PILE = 1_000
"""A slider cannot be set to one size among more."""


def of(problem: Problem, parts: Iterable[str]) -> dict[str, Widget | None]:
    statement = problem.statement()
    return {name: describe(problem.ask(name).notation, statement) for name in parts}


def describe(notation: Notation[Any], statement: Document) -> Widget | None:
    figure = next((block for block in statement if isinstance(block, Figure)), None)
    match notation:
        case OrNone(item=item, word=word):
            return (widget := describe(item, statement)) and widget | {"none": word}
        case LineOrder():
            return {"kind": "order", "count": len(notation.shown), "code": _listing(statement)}
        case NimEdges(item=NimEdge(node=node)):
            return {
                "kind": "graph",
                "root": node.write(tuple(sorted(node.piles, reverse=True))),
                "named": True,
            }
        case OwnGraph():
            return {"kind": "graph", "root": "A"}
        case SetOf(item=Word() as word):
            return {"kind": "pick", "mode": "set", "words": list(word.choices), "none": "none"}
        case YRows(size=size):
            return {"kind": "colours", **_board(YBoard(rows=tuple("." * (row + 1) for row in range(size))))}
    if isinstance(figure, Piles):
        return _on_piles(notation, figure)
    if isinstance(figure, TileBoards) and isinstance(notation, TilesSlid):
        words = {"none": notation.write(None), "also": notation.write(()) * notation.is_solved}
        return {"kind": "tiles", "cols": figure.cols, "tiles": figure.panels[0].tiles, **words}
    if isinstance(figure, GameTree):
        return _on_tree(notation, figure)
    if figure and figure.spots() and (found := _on_cells(notation)):
        if isinstance(figure, GoBoard) and found["kind"] == "moves":
            # A line can capture any stone, so the script draws them all.
            found["stones"] = dict.fromkeys(figure.black, "black") | dict.fromkeys(figure.white, "white")
            figure = figure.model_copy(update={"black": (), "white": ()})
        return _board(figure) | found | {"first": getattr(figure, "to_move", "")}
    return None


def _listing(statement: Document) -> dict[str, str]:
    """Lines of code by letter. The script copies lines of prose from the page, with their mathematics."""
    last = statement[-1] if statement else ""
    is_listing = isinstance(last, str) and last.startswith("```\n")
    rows = re.findall(r"(?m)^([A-Z]) \| (.*(?:\n  \| .*)*)", str(last)) if is_listing else []
    return {letter: code.replace("\n  | ", "\n   ") for letter, code in rows}


def _board(figure: Figure, only: Iterable[str] | None = None) -> Widget:
    drawing, spots = figure.drawing(), figure.spots()
    places = {name: spots[name] for name in (spots if only is None else only)}
    return {"svg": to_svg(figure), "size": [drawing.width, drawing.height], "spots": places}


def _on_piles(notation: Notation[Any], figure: Piles) -> Widget | None:
    item = notation.item if isinstance(notation, SetOf) else notation
    if not isinstance(item, Take | HeapPlay) or max(figure.sizes) > LARGEST_PILE:
        return None
    is_many, splits = item is not notation, ""
    if isinstance(item, HeapPlay):
        splits = "equal" if isinstance(item.game, EqualSplit) else "two"
    return {
        "kind": "piles",
        "sizes": list(figure.sizes),
        "many": is_many,
        "splits": splits,
        "none": "none" if is_many or splits else "",
    }


def _on_cells(notation: Notation[Any]) -> Widget | None:
    cell = getattr(notation, "cell", None) or getattr(notation, "item", notation)
    words = ["pass"] if getattr(cell, "may_pass", False) and not isinstance(notation, SetOf) else []
    match notation:
        case Cell() | Spaces():
            return {"kind": "pick", "mode": "one", "words": words}
        case CellSets():
            return {"kind": "sets"}
        case SetOf(item=Cell()):
            return {"kind": "pick", "mode": "set", "none": "none"}
        case GameLine():
            return {"kind": "pick", "mode": "list", "alternates": True, "none": "none"}
        case ListOf(item=Cell()):
            return {"kind": "pick", "mode": "list"}
        case AndOr():
            return {"kind": "expression"}
        case MoveTree():
            return {"kind": "moves", "words": words, "none": "" if words else "none"}
        case Effects(item=Word() as word, labels=labels):
            return {"kind": "labels", "only": list(labels), "choices": list(word.choices)}
        case ByCell():
            return {"kind": "labels", "example": "12", "none": "none"}
    return None


def _on_tree(notation: Notation[Any], figure: GameTree) -> Widget | None:
    tree = Tree(figure.tree)
    inner = [node.name for node in tree.inner]
    leaves = [name for name in tree.named if name not in inner]
    hashed = {name: f"#{name}" for name in leaves}

    def below(node: Node) -> list[str]:
        return [name for child in node.children for name in below(child)] if node.children else [node.name]

    match notation:
        case RootMove():
            return _board(figure, (child.name for child in tree.root.children)) | {
                "kind": "pick",
                "mode": "one",
                "typed": hashed,
            }
        case RootPath():
            return _board(figure) | {"kind": "pick", "mode": "list", "typed": hashed, "joiner": "->"}
        case LeafSet():
            covers = {node.name: below(node) for node in tree.inner}
            return _board(figure) | {
                "kind": "pick",
                "mode": "set",
                "covers": covers,
                "sign": "✂",
                "none": "none",
            }
        case Leaves():
            return _board(figure, leaves) | {"kind": "pick", "mode": "set"}
        case NodeTallies():
            return _board(figure) | {"kind": "labels", "typed": hashed, "example": "3/5"}
        case NodePairs() | Update() | Windows():
            example = "-inf, 3" if isinstance(notation, Windows) else "1, 2"
            return _board(figure, None if isinstance(notation, Update) else inner) | {
                "kind": "labels",
                "pairs": True,
                "example": example,
            }
        case ByNode():
            return _board(figure, inner) | {"kind": "labels", "example": "-3"}
    return None
