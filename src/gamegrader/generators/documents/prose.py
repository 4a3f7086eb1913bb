"""Markdown with maths, as every renderer parses it."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from gamegrader.generators.documents.maths import delimiters
from gamegrader.generators.documents.maths.delimiters import Formula
from gamegrader.generators.documents.maths.tree import Alignment

LONGEST_REMEMBERED = 2000
"""The most characters in a paragraph whose rendering is kept."""

# Unicode keeps these two for a program's own use, and Markdown refuses them as entities.
_STAND_IN = re.compile("\ufdd0(\\d+)\ufdd1")
_QUOTE_MARKS = re.compile(r"\n *(?:> ?)+")
_ALIGNMENTS: dict[object, Alignment] = {"text-align:center": "center", "text-align:right": "right"}


def plain_markdown() -> MarkdownIt:
    """Raw HTML stays text."""
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def markdown() -> MarkdownIt:
    """Formulas are set aside first, so that their bars, stars and dashes are not read as Markdown.

    Each comes back as a token of the type `maths`, with the `formula` in its `meta`.
    """
    parser = plain_markdown()
    parser.core.ruler.after("normalize", "set_formulas_aside", _set_formulas_aside)
    parser.core.ruler.push("restore_formulas", _restore_formulas)
    return parser


shared_markdown = cache(markdown)


def formulas(text: str) -> Iterator[Formula]:
    for token in shared_markdown().parse(text):
        yield from (child.meta["formula"] for child in token.children or () if child.type == "maths")


def alignment(style: object) -> Alignment:
    """Of a table's cell, from its `style` attribute."""
    return _ALIGNMENTS.get(style, "left")


def _set_formulas_aside(state: StateCore) -> None:
    found, kept, is_quoted = list[Formula](), list[str](), False
    for piece in delimiters.split(state.src.replace("\ufdd0", "\ufffd")):
        if isinstance(piece, Formula):
            kept.append(f"\ufdd0{len(found)}\ufdd1")
            found.append(piece._replace(latex=_QUOTE_MARKS.sub("\n", piece.latex)) if is_quoted else piece)
        else:
            if "\n" in piece or not kept:
                is_quoted = piece.rpartition("\n")[2].lstrip().startswith(">")
            kept.append(piece)
    state.src, state.env["formulas"] = "".join(kept), found


def _restore_formulas(state: StateCore) -> None:
    if found := state.env["formulas"]:
        state.tokens[:] = (new for token in state.tokens for new in _restored(token, found))


def _restored(token: Token, found: list[Formula]) -> Iterator[Token]:
    if token.type == "text":
        for index, piece in enumerate(_STAND_IN.split(token.content)):
            if index % 2:
                yield Token("maths", "", 0, meta={"formula": found[int(piece)]})
            elif piece:
                yield token.copy(content=piece)
        return
    # In code and in an image's description, a formula is only what was typed.
    token.content = _STAND_IN.sub(lambda number: found[int(number[1])].typed, token.content)
    if token.children:
        token.children = [new for child in token.children for new in _restored(child, found)]
    yield token
