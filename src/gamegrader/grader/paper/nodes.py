"""Turning documents into the nodes that `paper.typ` typesets. People's text is data, never Typst source."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it.tree import SyntaxTreeNode

from gamegrader.generators.documents import Block, Document, Figure, Table
from gamegrader.generators.documents.blocks import Excerpt
from gamegrader.generators.documents.prose import shared_markdown
from gamegrader.generators.documents.svg import to_print_svg

Node = str | list[Any] | dict[str, Any]

POINTS_A_UNIT = 30
TEXT_SIZE = 11
LONGEST_CAPTION = 500

_WRAPPERS = {"paragraph", "heading", "strong", "em", "blockquote"}


def node(kind: str, body: Node = "", **more: Any) -> Node:
    return {"kind": kind, "body": body, **more}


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
            return node("table", [list(header), *map(list, rows)], align="center")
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
    match source.type:
        case kind if kind in _WRAPPERS:
            return inner if source.hidden else node(kind, inner)
        case "bullet_list" | "ordered_list":
            return node(source.type, inner, start=int(source.attrs.get("start", 1)))
        case "table":
            return node("table", [row for section in inner for row in section], align="left")
        case "code_inline":
            return node("typed", source.content)
        case "fence" | "code_block":
            return node("code", source.content.rstrip("\n"))
        case "math_inline" | "math_block":
            return _maths(source.content.strip(), source.type == "math_inline")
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


@lru_cache(maxsize=8192)
def _maths(latex: str, is_inline: bool) -> Node:
    from ziamath.zmath import Latex  # Here, to save start-up time.

    try:
        formula = Latex(latex, size=TEXT_SIZE, inline=is_inline)
        picture = formula.svgxml()
        _, top, width, height = map(float, picture.attrib["viewBox"].split())
        size = {"width": width, "height": height, "depth": top + height}
        return node("maths", formula.svg(), is_inline=is_inline, **size)
    except Exception:  # Neither ziamath nor latex2mathml has a common base for its errors.
        return node("typed", latex)
