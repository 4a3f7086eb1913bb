"""Documents as plain text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from textwrap import indent
from xml.etree import ElementTree

from markdown_it.tree import SyntaxTreeNode

from gamegrader.generators.documents.blocks import Block, Document, Excerpt, Figure, Table
from gamegrader.generators.documents.prose import LONGEST_REMEMBERED, mathml, shared_markdown

# A wider column is words, which read better from the left.
_WIDEST_NUMBER = 16


def to_text(document: Document) -> str:
    return "\n\n".join(map(_block, document))


def _block(block: Block) -> str:
    match block:
        case str():
            return _remembered_markdown(block) if len(block) <= LONGEST_REMEMBERED else _markdown(block)
        case Table(header=header, rows=rows):
            return _columns([header, *rows])
        case Excerpt(message=message, before=before, after=after):
            return f"{message}\n  {before}{after}\n  {' ' * len(before)}^"
        case Figure():
            return indent(block.sketch(), "  ")
    raise TypeError(f"no text for {type(block).__name__}")


def _markdown(text: str) -> str:
    return _prose(SyntaxTreeNode(shared_markdown().parse(text)))


_remembered_markdown = lru_cache(maxsize=4096)(_markdown)


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int) -> str:
        return cell.ljust(width) if width > _WIDEST_NUMBER else cell.rjust(width)

    return "\n".join(("  " + "  ".join(map(padded, row, widths))).rstrip() for row in rows)


def _prose(node: SyntaxTreeNode) -> str:
    if node.type == "table":
        return _columns(
            [[_prose(cell) for cell in row.children] for section in node.children for row in section.children]
        )
    parts = [_prose(child) for child in node.children]
    match node.type:
        case "root" | "blockquote":
            return "\n\n".join(parts)
        case "list_item":
            return "\n".join(parts)
        case "bullet_list":
            return "\n".join(_item("- ", part) for part in parts)
        case "ordered_list":
            return "\n".join(_item(f"{number}. ", part) for number, part in enumerate(parts, 1))
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "link":
            return f"{''.join(parts)} ({node.attrs['href']})"
        case "image":
            return f"[image {node.attrs['src']}: {''.join(parts)}]"
        case "math_inline" | "math_block":
            return _maths(node.content.strip())
    return "".join(parts) if parts or not node.token else node.content.rstrip("\n")


def _item(marker: str, text: str) -> str:
    return marker + indent(text, " " * len(marker)).lstrip(" ")


def _maths(latex: str) -> str:
    try:
        return _linear(ElementTree.fromstring(mathml(latex) or "")).strip()
    except ElementTree.ParseError:
        return latex


def _linear(node: ElementTree.Element) -> str:
    tag = node.tag.rpartition("}")[2]
    parts = [_linear(child) for child in node]
    if joiner := {"mfrac": "/", "msup": "^", "msub": "_"}.get(tag):
        compact = [part.replace(" ", "") for part in parts]
        return joiner.join(p if re.fullmatch(r"[\w.]+|\([^()]*\)", p) else f"({p})" for p in compact)
    if tag == "msqrt":
        return f"√({''.join(parts)})"
    if tag == "mo" and (sign := node.text or "") not in "()[]{}|/!":
        return f"{sign} " if sign in ",;" else f" {sign} "
    # A sign with nothing to its left is unary.
    return re.sub(r"(^|[(=+,·] ?) ([−+]) ", r"\1\2", "".join(parts)) if parts else node.text or ""
