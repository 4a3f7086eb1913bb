"""Documents as plain text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from textwrap import indent

from markdown_it.tree import SyntaxTreeNode
from rich.cells import cell_len

from gamegrader.generators.documents.blocks import Block, Document, Excerpt, Figure, Table, Writing
from gamegrader.generators.documents.maths import latex
from gamegrader.generators.documents.maths.delimiters import Formula
from gamegrader.generators.documents.maths.plain import aligned, to_plain
from gamegrader.generators.documents.maths.tree import Alignment
from gamegrader.generators.documents.prose import LONGEST_REMEMBERED, alignment, shared_markdown
from gamegrader.generators.documents.student_text import passages

_RULE = "─" * 40


def to_text(document: Document) -> str:
    return "\n\n".join(map(_block, document))


def _block(block: Block) -> str:
    match block:
        case str():
            return _remembered_markdown(block) if len(block) <= LONGEST_REMEMBERED else _markdown(block)
        case Table(header=header, rows=rows):
            words = block.columns_of_words()
            return _columns(
                [header, *rows], ["left" if at in words else "right" for at in range(len(header))]
            )
        case Writing():
            return "\n\n".join(_run(passage.pieces) for passage in passages(block))
        case Excerpt(message=message, before=before, after=after):
            return f"{message}\n  {before}{after}\n  {' ' * len(before)}^"
        case Figure():
            return indent(block.sketch(), "  ")
    raise TypeError(f"no text for {type(block).__name__}")


def _markdown(text: str) -> str:
    return _prose(SyntaxTreeNode(shared_markdown().parse(text)))


_remembered_markdown = lru_cache(maxsize=4096)(_markdown)


def _columns(rows: Sequence[Sequence[str]], alignments: Sequence[Alignment]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(("  " + "  ".join(map(aligned, row, widths, alignments))).rstrip() for row in rows)


def _prose(node: SyntaxTreeNode) -> str:
    if node.type == "table":
        rows = [row.children for section in node.children for row in section.children]
        cells = [[re.sub(r"\n *", "; ", _prose(cell).strip()) for cell in row] for row in rows]
        return _columns(cells, [alignment(cell.attrs.get("style")) for cell in rows[0]])
    if node.type == "inline":
        return _run([piece for child in node.children for piece in _pieces(child)], trims=True)
    parts = [_prose(child) for child in node.children]
    match node.type:
        case "root":
            return "\n\n".join(parts)
        case "blockquote":
            return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(parts).split("\n"))
        case "hr":
            return _RULE
        case "list_item":
            return "\n".join(parts)
        case "bullet_list":
            return "\n".join(_item("- ", part) for part in parts)
        case "ordered_list":
            numbered = enumerate(parts, int(node.attrs.get("start", 1)))
            return "\n".join(_item(f"{number}. ", part) for number, part in numbered)
    return "".join(parts) if parts or not node.token else node.content.rstrip("\n")


def _item(marker: str, text: str) -> str:
    return marker + indent(text, " " * len(marker)).removeprefix(" " * len(marker))


def _pieces(node: SyntaxTreeNode) -> list[str | Formula]:
    inner = [piece for child in node.children for piece in _pieces(child)]
    match node.type:
        case "maths":
            return [node.meta["formula"]]
        case "softbreak":
            return [" "]
        case "hardbreak":
            return ["\n"]
        case "link":
            return inner if inner == [node.attrs["href"]] else [*inner, f" ({node.attrs['href']})"]
        case "image":
            return [f"[image {node.attrs['src']}: ", *inner, "]"]
    return inner or ([node.content] if node.token else [])


def _run(pieces: Sequence[str | Formula], trims: bool = False) -> str:
    """Words and formulas. A display or a grid has lines of its own, and `trims` the spaces around it."""
    runs = [""]
    for piece in pieces:
        if isinstance(piece, str):
            runs[-1] += piece
        elif (tree := latex.read(piece.latex, piece.is_display)) is None:
            runs[-1] += piece.typed
        elif "\n" in (text := to_plain(tree)) or piece.is_display:
            runs += indent(text, "  "), ""
        else:
            runs[-1] += text
    if trims and len(runs) > 1:
        runs[::2] = map(str.strip, runs[::2])
    return "\n".join(filter(None, runs))
