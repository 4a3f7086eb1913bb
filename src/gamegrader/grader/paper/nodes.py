"""Turning documents into the nodes that `paper.typ` typesets. People's text is data, never Typst source."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it.tree import SyntaxTreeNode

from gamegrader.generators.documents import Block, Document, Figure, Table
from gamegrader.generators.documents.blocks import Excerpt, Writing
from gamegrader.generators.documents.maths import latex
from gamegrader.generators.documents.maths.delimiters import Formula
from gamegrader.generators.documents.maths.tree import pieces
from gamegrader.generators.documents.prose import alignment, shared_markdown
from gamegrader.generators.documents.student_text import Passage, passages
from gamegrader.generators.documents.svg import to_print_svg

Node = str | list[Any] | dict[str, Any]

POINTS_A_UNIT = 26
LONGEST_CAPTION = 500

_WRAPPERS = {"paragraph", "heading", "strong", "em", "blockquote"}
_LONG_WORD = re.compile(r"\S{40}(?=\S)")


def node(kind: str, body: Node = "", **more: Any) -> Node:
    return {"kind": kind, "body": body, **more}


def code(text: str) -> Node:
    return node("code", _breakable(text))


def of_document(document: Document, images: Mapping[str, str]) -> list[Node]:
    """`images` gives the path of each file of the course that can be printed."""
    nodes = [_block(block, tuple(images.items())) for block in document]
    for index, (block, following) in enumerate(pairwise(document)):
        if isinstance(block, str) and len(block) < LONGEST_CAPTION and isinstance(following, Figure):
            nodes[index] = node("caption", nodes[index])
    return nodes


def _block(block: Block, images: tuple[tuple[str, str], ...]) -> Node:
    match block:
        case str():
            return _markdown(block, images)
        case Table(header=header, rows=rows):
            words = block.columns_of_words()
            alignments = ["left" if column in words else "center" for column in range(len(header))]
            return node("table", [list(header), *map(list, rows)], align=alignments)
        case Writing():
            return list(map(_passage, passages(block)))
        case Excerpt(message=message, before=before, after=after):
            return [node("paragraph", message), node("code", f"{before}{after}\n{' ' * len(before)}^")]
        case Figure():
            drawing = block.drawing()
            size = {"width": drawing.width * POINTS_A_UNIT, "height": drawing.height * POINTS_A_UNIT}
            return node("figure", to_print_svg(drawing), **size)
    raise TypeError(f"no print for {type(block).__name__}")


@lru_cache(maxsize=2048)
def _markdown(text: str, images: tuple[tuple[str, str], ...]) -> Node:
    return _prose(SyntaxTreeNode(shared_markdown().parse(text)), dict(images))


def _prose(source: SyntaxTreeNode, images: Mapping[str, str]) -> Node:
    inner = [_prose(child, images) for child in source.children]
    for index, (before, piece) in enumerate(pairwise(inner), 1):
        if isinstance(before, dict) and before["kind"] == "display" and isinstance(piece, str):
            inner[index] = piece.lstrip()
    match source.type:
        case kind if kind in _WRAPPERS:
            return inner if source.hidden else node(kind, inner)
        case "bullet_list" | "ordered_list":
            return node(source.type, inner, start=int(source.attrs.get("start", 1)))
        case "table":
            alignments = [
                alignment(cell.attrs.get("style")) for cell in source.children[0].children[0].children
            ]
            return node("table", [row for section in inner for row in section], align=alignments)
        case "code_inline":
            return node("typed", source.content)
        case "fence" | "code_block":
            return code(source.content.rstrip("\n"))
        case "maths":
            return _formula(source.meta["formula"])
        case "image":
            path = images.get(unquote(str(source.attrs["src"])))
            return node("image", path) if path else f"[{source.content}]"
        case "link":
            address = str(source.attrs["href"])
            return [*inner, f" ({address})"] if urlsplit(address).scheme and inner != [address] else inner
        case "softbreak":
            return " "
        case "hardbreak" | "hr":
            return node(source.type)
        case "text":
            return source.content
    return inner


def _passage(passage: Passage) -> Node:
    body = [_breakable(piece) if isinstance(piece, str) else _formula(piece) for piece in passage.pieces]
    return node("code", body[0]) if passage.is_laid_out else node("paragraph", body)


def _breakable(text: str) -> str:
    """Typst breaks no word, so the end of a very long one would be off the page."""
    return _LONG_WORD.sub("\\g<0>\u200b", text)


def _formula(formula: Formula) -> Node:
    if (tree := latex.read(formula.latex, formula.is_display)) is None:
        return node("typed", _breakable(formula.typed))
    if formula.is_display:
        return node("display", _as_data(tree))
    return node("maths", [_as_data(piece) for piece in pieces(tree)])


def _as_data(part: Any) -> Any:
    """Part of a formula as `formulas.typ` reads it, where an item's `kind` is the name of its class."""
    if is_dataclass(part):
        values = {field.name: _as_data(getattr(part, field.name)) for field in fields(part)}
        return {"kind": type(part).__name__, **values}
    return list(map(_as_data, part)) if isinstance(part, tuple) else part
