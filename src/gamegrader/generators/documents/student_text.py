"""What a student wrote for staff to read. Only its formulas are interpreted, so nothing else can be lost."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gamegrader.generators.documents.blocks import Document, Writing
from gamegrader.generators.documents.maths import delimiters, latex
from gamegrader.generators.documents.maths.delimiters import Formula
from gamegrader.generators.documents.maths.tree import Grid, depth

MOST_TYPESET = 10_000
"""The characters of LaTeX that one text may have typeset. The rest is shown as it was typed."""
LONGEST_LAID_OUT = 100
"""A longer line is prose, however it is indented, and must wrap."""

# Controls, halves of surrogate pairs, and the characters that reorder the text around them.
_UNSHOWABLE = re.compile("[\0-\b\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_HIDES_SOMETHING = re.compile(r"phantom|\\label")
_PLAIN_WORDS = re.compile(r"[A-Za-z]{2} +[A-Za-z]{2}| [A-Za-z]{2,} ")
_LAID_OUT = re.compile(r"^(?:  |```)|\S {3}", re.M)


class Passage(NamedTuple):
    """The lines between two blank ones."""

    pieces: list[str | Formula]
    is_laid_out: bool
    """Whether it is code, a board or a tree, whose characters must keep their columns."""


def written_answer(text: str) -> Document:
    """An essay, a comment or an appeal, with its maths typeset."""
    return [Writing(text=_showable(text))] if text.strip() else []


def passages(writing: Writing) -> Iterator[Passage]:
    pieces: list[str | Formula] = []
    for piece in _pieces(_showable(writing.text)):
        first, *others = re.split(r"\n *\n", piece) if isinstance(piece, str) else [piece]
        pieces.append(first)
        for other in others:
            yield _passage(pieces)
            pieces = [other]
    yield _passage(pieces)


def _showable(text: str) -> str:
    return _UNSHOWABLE.sub("\ufffd", "\n".join(text.splitlines()).expandtabs(4)).strip("\n")


def _pieces(text: str) -> Iterator[str | Formula]:
    """Formulas that can be typeset, and the runs of text around them."""
    typed, left = "", MOST_TYPESET
    for piece in delimiters.split(text):
        if isinstance(piece, str):
            typed += piece
        elif left > 0 and (left := left - _cost(piece)) >= 0 and _loses_nothing(piece):
            # A display has a line to itself already.
            yield typed.rstrip(" ").removesuffix("\n") if piece.is_display else typed
            yield piece
            typed = ""
        else:
            typed += piece.typed
    yield typed


def _cost(formula: Formula) -> int:
    """Its characters, which count three times over for each grid that is within another."""
    grids = depth(latex.read(formula.latex, formula.is_display) or (), Grid)
    return int(len(formula.typed) * 3 ** max(grids - 1, 0))


def _loses_nothing(formula: Formula) -> bool:
    is_sentence = "\\" not in formula.latex and _PLAIN_WORDS.search(formula.latex)
    if is_sentence or _HIDES_SOMETHING.search(formula.latex):
        return False
    return latex.fault(formula.latex, formula.is_display) is None


def _passage(pieces: list[str | Formula]) -> Passage:
    kept: list[str | Formula] = []
    for before, piece in zip(["", *pieces], pieces, strict=False):
        if isinstance(piece, str) and isinstance(before, Formula) and before.is_display:
            piece = piece.lstrip(" ").removeprefix("\n")
        kept += [piece] if piece else []
    match kept:
        case [str(text)]:
            lines = text.split("\n")
            is_block = len(lines) > 1 and max(map(len, lines)) <= LONGEST_LAID_OUT
            return Passage(kept, is_block and bool(_LAID_OUT.search(text)))
    return Passage(kept, False)
