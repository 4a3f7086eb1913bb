"""Choices and lines, which are lettered from A in an instructor's file and shuffled for each student."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import Annotated

from pydantic import BeforeValidator

from gamegrader.generators.documents import Document, parse_markdown

ORDER = "Filled in when it is published: the file's letters, in the order that this student sees."


def _split(given: object) -> object:
    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    return sorted({str(letter).upper() for letter in listed}) if isinstance(listed, list | tuple) else listed


Letters = Annotated[tuple[str, ...], BeforeValidator(_split, json_schema_input_type=str | list[str])]
"""Written `"A C"`, `"a, c"` or as a list."""


def check_order(order: str, count: int) -> str:
    if order and count and sorted(order) != list(ascii_uppercase[:count]):
        raise ValueError(f"the order has each letter from A to {ascii_uppercase[count - 1]} once")
    return order


def lettered(items: Iterable[tuple[str, str]]) -> Document:
    """Each Markdown text after its letter."""
    return [block for letter, text in items for block in parse_markdown(f"**{letter}.**\n{text}")]
