"""An instructor's Markdown, in which a fenced block named after a figure draws it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Annotated, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from pydantic import AfterValidator, Field, ValidationError

from gamegrader.generators.documents.blocks import Block, Document, Figure
from gamegrader.generators.documents.graphs import Graph
from gamegrader.generators.documents.piles import Piles
from gamegrader.generators.documents.prose import plain_markdown, shared_markdown
from gamegrader.generators.documents.table_limits import check_tables
from gamegrader.generators.documents.trees import GameTree
from gamegrader.generators.plugins import load_plugins
from gamegrader.generators.toml import read_toml

LONGEST_TEXT = 50_000
# Twenty characters can draw a board of 100 kB.
MOST_FIGURES_A_TEXT = 50

_ELSEWHERE = re.compile(r"\Z|[#/]|[A-Za-z][A-Za-z0-9+.-]*:")


class FigureSource(NamedTuple):
    """A fenced block that draws a figure, and the lines that it takes up."""

    kind: str
    source: str
    start: int
    end: int


def parse_markdown(text: str) -> Document:
    """The text as a document, with a figure in place of each fenced block that names one."""
    check_tables(text)
    if not (figures := figure_sources(text)):
        return [text] if text.strip() else []
    lines, done = text.replace("\r\n", "\n").split("\n"), 0
    blocks: list[Block] = []
    for figure in figures[:MOST_FIGURES_A_TEXT]:
        blocks += "\n".join(lines[done : figure.start]), _figure(figure.kind, figure.source)
        done = figure.end
    if len(figures) > MOST_FIGURES_A_TEXT:
        blocks.append(
            f"*A text may draw {MOST_FIGURES_A_TEXT} figures. The rest are shown as they were typed.*"
        )
    blocks.append("\n".join(lines[done:]))
    return [block for block in blocks if not isinstance(block, str) or block.strip()]


def figure_sources(text: str) -> list[FigureSource]:
    tokens = _block_parser().parse(text) if "```" in text or "~~~" in text else ()
    return [
        FigureSource(token.info.strip(), token.content, *token.map)
        for token in tokens
        if token.type == "fence" and token.level == 0 and token.map and token.info.strip() in _figure_types()
    ]


def files_named(document: Document) -> Iterator[str]:
    """The images and links that point at a file of the course, not at another host."""
    for block in document:
        for token in shared_markdown().parse(block) if isinstance(block, str) else ():
            for child in token.children or ():
                address = str(child.attrs.get("src") or child.attrs.get("href") or "")
                if child.type == "image" or not _ELSEWHERE.match(address):
                    yield unquote(address)


@cache
def _block_parser() -> MarkdownIt:
    """It leaves formulas where they are, so that its line numbers are the text's."""
    return plain_markdown().disable("inline")


@cache
def _figure_types() -> dict[str, type[Figure]]:
    """The figures that a text may draw, by kind: the shared ones, and those of every plug-in."""
    supplied = [figure for plugin in load_plugins() for figure in plugin.subclasses(Figure, "kind")]
    return {figure.kind: figure for figure in (*supplied, Piles, GameTree, Graph)}


def _figure(kind: str, source: str) -> Figure:
    try:
        return _figure_types()[kind].model_validate(read_toml(source), extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])
    except ValueError as error:
        cause = str(error)
    raise ValueError(f"the {kind} figure cannot be drawn: {cause}")


def _checked(text: str) -> str:
    parse_markdown(text)
    return text


Markdown = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(_checked)]
"""A field that holds an instructor's words."""
